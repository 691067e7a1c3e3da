//go:build !purego

#include "textflag.h"

// BEGIN counts from 0 in AX, up to the whole steps of eight in CX values.
#define BEGIN \
	XORL AX, AX;           \
	CMPB ·HasAVX2(SB), $0; \
	JEQ  none;             \
	ANDQ $~7, CX;          \
	JLE  none

// NEXT takes another step if Y0 is all zeros.
#define NEXT \
	VPTEST Y0, Y0; \
	JNZ    done;   \
	ADDQ   $8, AX; \
	CMPQ   AX, CX; \
	JLT    step

#define LEAP(offset, leapt) \
	VMOVUPD offset(SI)(AX*8), Y2; \
	VMOVUPD offset(DI)(AX*8), Y3; \
	VMULPD  Y14, Y2, Y4;          \
	VMULPD  Y15, Y3, Y5;          \
	VCMPPD  $1, Y3, Y4, Y4;       \
	VCMPPD  $1, Y2, Y5, Y5;       \
	VORPD   Y4, Y5, leapt

// func skipNear(from, to []float64, up, down float64) int
TEXT ·skipNear(SB), NOSPLIT, $0-72
	MOVQ         from_base+0(FP), SI
	MOVQ         to_base+24(FP), DI
	MOVQ         to_len+32(FP), CX
	BEGIN
	VBROADCASTSD up+48(FP), Y14
	VBROADCASTSD down+56(FP), Y15

step:
	LEAP(0, Y0)
	LEAP(32, Y1)
	VORPD Y1, Y0, Y0
	NEXT

done:
	VZEROUPPER

none:
	MOVQ AX, ret+64(FP)
	RET

// func skipAtLeast(values []float64, least float64) int
TEXT ·skipAtLeast(SB), NOSPLIT, $0-40
	MOVQ         values_base+0(FP), SI
	MOVQ         values_len+8(FP), CX
	BEGIN
	VBROADCASTSD least+24(FP), Y15

step:
	// Predicate 6 is "not less or equal", which also holds for NaN.
	VCMPPD $6, (SI)(AX*8), Y15, Y0
	VCMPPD $6, 32(SI)(AX*8), Y15, Y1
	VORPD  Y1, Y0, Y0
	NEXT

done:
	VZEROUPPER

none:
	MOVQ AX, ret+32(FP)
	RET

// func skipRising(values []int64) int
TEXT ·skipRising(SB), NOSPLIT, $0-32
	MOVQ     values_base+0(FP), SI
	MOVQ     values_len+8(FP), CX
	DECQ     CX
	BEGIN
	VPCMPEQQ Y15, Y15, Y15

step:
	VMOVDQU  8(SI)(AX*8), Y0
	VMOVDQU  40(SI)(AX*8), Y1
	VPCMPGTQ (SI)(AX*8), Y0, Y0
	VPCMPGTQ 32(SI)(AX*8), Y1, Y1
	VPAND    Y1, Y0, Y0
	VPXOR    Y15, Y0, Y0
	NEXT

done:
	VZEROUPPER

none:
	MOVQ AX, ret+24(FP)
	RET

#define RETURNS(offset) \
	VMOVUPD (offset+8)(SI)(AX*8), Y0; \
	VDIVPD  offset(SI)(AX*8), Y0, Y0; \
	VSUBPD  Y15, Y0, Y0;              \
	VMOVUPD Y0, offset(DI)(AX*8)

// func returnsInVectors(out, prices []float64) int
TEXT ·returnsInVectors(SB), NOSPLIT, $0-56
	MOVQ         out_base+0(FP), DI
	MOVQ         out_len+8(FP), CX
	MOVQ         prices_base+24(FP), SI
	BEGIN
	MOVQ         $0x3ff0000000000000, BX
	VMOVQ        BX, X15
	VPBROADCASTQ X15, Y15

step:
	// Callers take a long column in bursts too short for the processor to foresee the next.
	PREFETCHT1 4096(SI)(AX*8)
	RETURNS(0)
	RETURNS(32)
	ADDQ       $8, AX
	CMPQ       AX, CX
	JLT        step
	VZEROUPPER

none:
	MOVQ AX, ret+48(FP)
	RET

// func prefetch(address unsafe.Pointer)
TEXT ·prefetch(SB), NOSPLIT, $0-8
	MOVQ       address+0(FP), SI
	PREFETCHT1 (SI)
	RET

#define PRODUCTS(offset) \
	VMULPD  offset(SI)(AX*8), Y15, Y0; \
	VMULPD  offset(DX)(AX*8), Y0, Y0;  \
	VMOVUPD Y0, offset(DI)(AX*8)

// func productsInVectors(out, a, b []float64, factor float64) int
TEXT ·productsInVectors(SB), NOSPLIT, $0-88
	MOVQ         out_base+0(FP), DI
	MOVQ         out_len+8(FP), CX
	MOVQ         a_base+24(FP), SI
	MOVQ         b_base+48(FP), DX
	BEGIN
	VBROADCASTSD factor+72(FP), Y15

step:
	PRODUCTS(0)
	PRODUCTS(32)
	ADDQ $8, AX
	CMPQ AX, CX
	JLT  step
	VZEROUPPER

none:
	MOVQ AX, ret+80(FP)
	RET
