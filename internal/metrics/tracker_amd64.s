//go:build !purego

#include "go_asm.h"
#include "textflag.h"

#define ADD(value, field) \
	VADDPD  field(DI), value, Y12; \
	VMOVUPD Y12, field(DI)

// UNLESS_ZERO clears the lanes of a value in which its divisor was zero.
#define UNLESS_ZERO(divisor, value) \
	VCMPPD  $0, Y14, divisor, Y12; \
	VANDNPD value, Y12, value

// func addInStepAVX2(groups []group, benchmark float64)
// Y15 is ones, Y14 zeros, Y13 the benchmark, Y0 equity, Y1 the last equity and Y2 the return.
TEXT ·addInStepAVX2(SB), NOSPLIT, $0-32
	MOVQ         groups_base+0(FP), DI
	MOVQ         groups_len+8(FP), CX
	VBROADCASTSD benchmark+24(FP), Y13
	MOVQ         $0x3FF0000000000000, AX
	VMOVQ        AX, X15
	VPBROADCASTQ X15, Y15
	VXORPD       Y14, Y14, Y14

group:
	VMOVUPD group_equity(DI), Y0
	VMOVUPD group_last(DI), Y1
	VMOVUPD Y0, group_last(DI)
	VMOVUPD Y0, group_joinedAt(DI)
	VDIVPD  Y1, Y0, Y2
	VSUBPD  Y15, Y2, Y2
	UNLESS_ZERO(Y1, Y2)
	ADD(Y2, group_sum)
	ADD(Y2, group_ownSum)
	VMULPD  Y2, Y2, Y3
	ADD(Y3, group_squares)
	ADD(Y3, group_ownSquares)
	VMULPD  Y13, Y2, Y3
	ADD(Y3, group_cross)
	VMINPD  Y2, Y14, Y3
	VMULPD  Y3, Y3, Y3
	ADD(Y3, group_downside)

	VMOVUPD group_peak(DI), Y3
	VMAXPD  Y0, Y3, Y3
	VMOVUPD Y3, group_peak(DI)
	VDIVPD  Y3, Y0, Y3
	VMOVUPD group_lowest(DI), Y4
	VMINPD  Y3, Y4, Y4
	VMOVUPD Y4, group_lowest(DI)

	VMOVUPD group_held(DI), Y3
	VDIVPD  Y0, Y3, Y3
	UNLESS_ZERO(Y0, Y3)
	VMOVUPD Y3, group_held(DI)
	ADD(Y3, group_exposure)

	VMOVUPD group_traded(DI), Y3
	ADD(Y3, group_tradedSum)
	VADDPD  Y3, Y3, Y3
	VADDPD  Y0, Y1, Y4
	VDIVPD  Y4, Y3, Y3
	UNLESS_ZERO(Y4, Y3)
	VMOVUPD Y3, group_traded(DI)
	ADD(Y3, group_turnover)

	ADDQ $group__size, DI
	DECQ CX
	JNZ  group
	VZEROUPPER
	RET
