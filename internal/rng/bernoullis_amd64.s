//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// DIGIT is compare, with below in Y0 and level in Y1.
#define DIGIT(k) \
	VPBROADCASTQ (8*k)(DX), Y2;  \
	VMOVDQU      (32*k)(SI), Y3; \
	VPXOR        Y3, Y2, Y2;     \
	VPAND        Y2, Y3, Y3;     \
	VPAND        Y1, Y3, Y3;     \
	VPOR         Y3, Y0, Y0;     \
	VPANDN       Y1, Y2, Y1

// func compareAVX2(below, level *uint64, digits *[leading]uint64, ones [][leading][chancesInVector]uint64)
TEXT ·compareAVX2(SB), NOSPLIT, $0-48
	MOVQ below+0(FP), DI
	MOVQ level+8(FP), BX
	MOVQ digits+16(FP), DX
	MOVQ ones_base+24(FP), SI
	MOVQ ones_len+32(FP), CX

chances:
	VPXOR    Y0, Y0, Y0
	VPCMPEQQ Y1, Y1, Y1
	DIGIT(0); DIGIT(1); DIGIT(2); DIGIT(3); DIGIT(4); DIGIT(5)
	DIGIT(6); DIGIT(7); DIGIT(8); DIGIT(9); DIGIT(10); DIGIT(11)
	VMOVDQU  Y0, (DI)
	VMOVDQU  Y1, (BX)
	ADDQ     $32, DI
	ADDQ     $32, BX
	ADDQ     $(32*const_leading), SI
	DECQ     CX
	JNZ      chances
	VZEROUPPER
	RET
