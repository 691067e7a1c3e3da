//go:build !purego

#include "textflag.h"

// func bookDistancesAVX2(distances []float64, levels []market.Level, mid float64)
// It takes two levels at a time.
TEXT ·bookDistancesAVX2(SB), NOSPLIT, $0-56
	MOVQ         distances_base+0(FP), DI
	MOVQ         levels_base+24(FP), SI
	MOVQ         levels_len+32(FP), CX
	VBROADCASTSD mid+48(FP), Y3

pair:
	// Later snapshots follow in memory, and an episode reads them next.
	PREFETCHT0 1280(SI)
	VMOVUPD    (SI), Y0
	VUNPCKLPD  32(SI), Y0, Y1
	VUNPCKHPD  32(SI), Y0, Y2
	VSUBPD     Y3, Y1, Y1
	VMULPD     Y2, Y1, Y1
	VPERMPD    $0xD8, Y1, Y1
	VMOVUPD    Y1, (DI)
	ADDQ       $64, SI
	ADDQ       $32, DI
	SUBQ       $2, CX
	JNZ        pair
	VZEROUPPER
	RET

// func scaleBookAVX2(scaled []float32, features, mean, gain []float64, clip float64)
// It takes four features at a time.
TEXT ·scaleBookAVX2(SB), NOSPLIT, $0-104
	MOVQ         scaled_base+0(FP), DI
	MOVQ         features_base+24(FP), SI
	MOVQ         features_len+32(FP), CX
	MOVQ         mean_base+48(FP), BX
	MOVQ         gain_base+72(FP), DX
	VBROADCASTSD clip+96(FP), Y2
	VXORPD       X3, X3, X3
	VSUBPD       Y2, Y3, Y3
	XORQ         AX, AX

four:
	VMOVUPD    (SI)(AX*8), Y0
	VSUBPD     (BX)(AX*8), Y0, Y0
	VMULPD     (DX)(AX*8), Y0, Y0
	VMINPD     Y0, Y2, Y0
	VMAXPD     Y0, Y3, Y0
	VCVTPD2PSY Y0, X0
	VMOVUPS    X0, (DI)(AX*4)
	ADDQ       $4, AX
	CMPQ       AX, CX
	JLT        four
	VZEROUPPER
	RET
