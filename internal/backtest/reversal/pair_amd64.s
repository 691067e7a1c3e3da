//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// func skipPassingAVX2(pairs []accountPair, below, above float64) int
// The lanes are the net account's equity at each price, and then the gross account's.
TEXT ·skipPassingAVX2(SB), NOSPLIT, $0-48
	MOVQ        pairs_base+0(FP), SI
	MOVQ        pairs_len+8(FP), CX
	VMOVSD      below+24(FP), X15
	VMOVHPD     above+32(FP), X15, X15
	VINSERTF128 $1, X15, Y15, Y15
	VXORPD      Y14, Y14, Y14
	XORL        AX, AX
	JMP         test

pair:
	VMOVUPD   (SI), Y0
	VUNPCKHPD Y0, Y0, Y1
	VMOVDDUP  Y0, Y0
	VMULPD    Y15, Y1, Y1
	VADDPD    Y1, Y0, Y0
	VCMPPD    $6, Y0, Y14, Y0 // 0 is not at most the equity, which holds for NaN too
	VTESTPD   Y0, Y0
	JNZ       done
	ADDQ      $accountPair__size, SI
	INCQ      AX

test:
	CMPQ AX, CX
	JLT  pair

done:
	MOVQ AX, ret+40(FP)
	VZEROUPPER
	RET
