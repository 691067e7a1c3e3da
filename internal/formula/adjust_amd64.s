//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// Both kernels take four times through every row, and then the next four. Y15 has all bits but the sign.
#define BEGIN \
	VPCMPEQQ Y15, Y15, Y15; \
	VPSRLQ   $1, Y15, Y15;  \
	MOVL     $(const_tileTimes/4), DX

#define FIRST_ROW \
	MOVQ BX, SI; \
	MOVQ R8, CX

#define NEXT_ROW \
	ADDQ $(8*const_tileTimes), SI; \
	DECQ CX;                       \
	JNZ  row

#define NEXT_TIMES \
	ADDQ $32, BX; \
	ADDQ $32, DI; \
	DECQ DX;      \
	JNZ  times;   \
	VZEROUPPER

// func totalAVX2(t *tileTotals, values []tileRow)
TEXT ·totalAVX2(SB), NOSPLIT, $0-32
	MOVQ         t+0(FP), DI
	MOVQ         values_base+8(FP), BX
	MOVQ         values_len+16(FP), R8
	MOVQ         $0x3ff0000000000000, AX
	VMOVQ        AX, X14
	VPBROADCASTQ X14, Y14
	BEGIN

times:
	VMOVUPD tileTotals_origin(DI), Y4
	VXORPD  Y5, Y5, Y5
	VXORPD  Y6, Y6, Y6
	VXORPD  Y7, Y7, Y7
	FIRST_ROW

row:
	// An undefined value adds 0 to each total.
	VMOVUPD (SI), Y0
	VCMPPD  $7, Y0, Y0, Y1
	VANDPD  Y1, Y14, Y2
	VADDPD  Y2, Y5, Y5
	VSUBPD  Y4, Y0, Y2
	VANDPD  Y1, Y2, Y2
	VADDPD  Y2, Y6, Y6
	VANDPD  Y15, Y0, Y2
	VANDPD  Y1, Y2, Y2
	VADDPD  Y2, Y7, Y7
	NEXT_ROW
	VMOVUPD Y5, tileTotals_count(DI)
	VMOVUPD Y6, tileTotals_sum(DI)
	VMOVUPD Y7, tileTotals_size(DI)
	NEXT_TIMES
	RET

// func adjustAVX2(a *tileAdjustments, values []tileRow)
TEXT ·adjustAVX2(SB), NOSPLIT, $0-32
	MOVQ   a+0(FP), DI
	MOVQ   values_base+8(FP), BX
	MOVQ   values_len+16(FP), R8
	VXORPD Y14, Y14, Y14
	BEGIN

times:
	VMOVUPD tileAdjustments_origin(DI), Y4
	VMOVUPD tileAdjustments_shift(DI), Y5
	VMOVUPD tileAdjustments_divisor(DI), Y6
	VMOVUPD tileAdjustments_noise(DI), Y7
	FIRST_ROW

row:
	VMOVUPD (SI), Y0
	VSUBPD  Y4, Y0, Y0
	VSUBPD  Y5, Y0, Y0
	VDIVPD  Y6, Y0, Y0
	VMULPD  Y14, Y0, Y1
	VADDPD  Y1, Y0, Y0
	VANDPD  Y15, Y0, Y1
	VCMPPD  $2, Y7, Y1, Y1
	VANDNPD Y0, Y1, Y0
	VMOVUPD Y0, (SI)
	NEXT_ROW
	NEXT_TIMES
	RET
