//go:build !purego

// The vector form of tanh_kernel.go. Throughout, DI points at the tanhKernel.

#include "go_asm.h"
#include "textflag.h"

#define EIGHT(name, value) \
	DATA name<>+0(SB)/4, value; DATA name<>+4(SB)/4, value; DATA name<>+8(SB)/4, value; DATA name<>+12(SB)/4, value; \
	DATA name<>+16(SB)/4, value; DATA name<>+20(SB)/4, value; DATA name<>+24(SB)/4, value; DATA name<>+28(SB)/4, value; \
	GLOBL name<>(SB), RODATA|NOPTR, $32

EIGHT(one, $1.0)
EIGHT(highest, $6.25)
EIGHT(lowest, $-6.25)
EIGHT(term0, $34459425.0)
EIGHT(above1, $4729725.0)
EIGHT(above2, $135135.0)
EIGHT(above3, $990.0)
EIGHT(below1, $16216200.0)
EIGHT(below2, $945945.0)
EIGHT(below3, $13860.0)
EIGHT(below4, $45.0)
EIGHT(sign, $0x80000000)
EIGHT(magnitude, $0x7FFFFFFF)

// TANH replaces Y0 by tanh32 of it, using Y1 to Y5.
#define TANH \
	VMINPS highest<>(SB), Y0, Y0; VMAXPS lowest<>(SB), Y0, Y0; \
	VMULPS Y0, Y0, Y1; VMULPS Y1, Y1, Y2; \
	VMULPS above3<>(SB), Y1, Y3; VADDPS above2<>(SB), Y3, Y3; VADDPS Y2, Y3, Y3; VMULPS Y2, Y3, Y3; \
	VMULPS above1<>(SB), Y1, Y4; VADDPS term0<>(SB), Y4, Y4; VADDPS Y4, Y3, Y3; \
	VMULPS below3<>(SB), Y1, Y4; VADDPS below2<>(SB), Y4, Y4; \
	VMULPS below4<>(SB), Y2, Y5; VADDPS Y5, Y4, Y4; VMULPS Y2, Y4, Y4; \
	VMULPS below1<>(SB), Y1, Y5; VADDPS term0<>(SB), Y5, Y5; VADDPS Y5, Y4, Y4; \
	VMULPS Y3, Y0, Y0; VDIVPS Y4, Y0, Y0

// PENALTY replaces a position by lambda times its size, using Y1.
#define PENALTY(position) \
	VANDPS magnitude<>(SB), position, position; \
	VBROADCASTSS tanhKernel_lambda(DI), Y1; VMULPS Y1, position, position

// VALUE sets Y0 to Q at a pressure and the position in Y6, using Y1 to Y6.
#define VALUE(pressure) \
	VBROADCASTSS tanhKernel_limit(DI), Y1; VMINPS Y1, Y6, Y6; \
	VXORPS sign<>(SB), Y1, Y1; VMAXPS Y1, Y6, Y6; \
	VMULPS pressure, Y6, Y0; TANH; PENALTY(Y6); VSUBPS Y6, Y0, Y0

// PAIRS sets a to the sums of neighbouring lanes of a and b, as VHADDPS does more slowly. It uses Y8.
#define PAIRS(a, b) VSHUFPS $0x88, b, a, Y8; VSHUFPS $0xDD, b, a, a; VADDPS Y8, a, a

// ROWS points R8 to R15 at the rows of the eight picks from the CXth on, using AX, BX and DX.
#define ROW(i, r) MOVL (4*i)(AX)(CX*4), r; IMULQ DX, r; LEAQ (BX)(r*4), r
#define ROWS \
	MOVQ tanhKernel_picks(DI), AX; MOVQ tanhKernel_rows(DI), BX; MOVQ (tanhKernel_theta+8)(DI), DX; \
	ROW(0, R8); ROW(1, R9); ROW(2, R10); ROW(3, R11); ROW(4, R12); ROW(5, R13); ROW(6, R14); ROW(7, R15)

// PRESSURES sets the lanes of out to theta.x of the eight rows that start AX numbers after R8 to R15.
// It needs theta in SI and its length in DX, advances AX by a row, and uses BX and Y0 to Y9.
#define TERM(r, sum) VMULPS (r)(AX*4), Y8, Y9; VADDPS Y9, sum, sum
#define PRESSURES(again, out) \
	VXORPS X0, X0, X0; VXORPS X1, X1, X1; VXORPS X2, X2, X2; VXORPS X3, X3, X3; \
	VXORPS X4, X4, X4; VXORPS X5, X5, X5; VXORPS X6, X6, X6; VXORPS X7, X7, X7; \
	XORQ BX, BX; \
again: \
	VMOVUPS (SI)(BX*4), Y8; \
	TERM(R8, Y0); TERM(R9, Y1); TERM(R10, Y2); TERM(R11, Y3); \
	TERM(R12, Y4); TERM(R13, Y5); TERM(R14, Y6); TERM(R15, Y7); \
	ADDQ $8, AX; ADDQ $8, BX; CMPQ BX, DX; JLT again; \
	PAIRS(Y0, Y1); PAIRS(Y2, Y3); PAIRS(Y4, Y5); PAIRS(Y6, Y7); PAIRS(Y0, Y2); PAIRS(Y4, Y6); \
	VPERM2F128 $0x21, Y4, Y0, Y1; VBLENDPS $0xF0, Y4, Y0, Y0; VADDPS Y1, Y0, out

// STEPS loads the replaySteps of picks i and i+4 into the halves of a register, given picks in AX and steps in BX.
#define STEPS(i, low, both) \
	MOVL (4*i)(AX)(CX*4), R8; SHLQ $4, R8; VMOVUPS (BX)(R8*1), low; \
	MOVL (4*i+16)(AX)(CX*4), R8; SHLQ $4, R8; VINSERTF128 $1, (BX)(R8*1), both, both

// PUSHED sets out to the sum of two rows' numbers from the AXth on, each times its push. It uses Y11.
#define PUSHED(r, push, s, other, out) VMULPS (r)(AX*4), push, out; VMULPS (s)(AX*4), other, Y11; VADDPS Y11, out, out

// func tanhEvaluateAVX2(k *tanhKernel, row *float32, position float32)
TEXT ·tanhEvaluateAVX2(SB), NOSPLIT, $0-20
	MOVQ   k+0(FP), DI
	MOVQ   row+8(FP), R8
	MOVQ   tanhKernel_theta(DI), SI
	XORQ   AX, AX
	VXORPS X7, X7, X7

dot:
	VMOVUPS (SI)(AX*4), Y8
	TERM(R8, Y7)
	ADDQ    $8, AX
	CMPQ    AX, (tanhKernel_theta+8)(DI)
	JLT     dot

	PAIRS(Y7, Y7)
	PAIRS(Y7, Y7)
	VPERM2F128   $0x01, Y7, Y7, Y1
	VADDPS       Y1, Y7, Y7
	VBROADCASTSS position+16(FP), Y6
	VADDPS       tanhKernel_moves(DI), Y6, Y6
	VALUE(Y7)
	VMOVUPS      Y0, tanhKernel_values(DI)
	VZEROUPPER
	RET

// func tanhUpdateAVX2(k *tanhKernel)
TEXT ·tanhUpdateAVX2(SB), NOSPLIT, $0-8
	MOVQ k+0(FP), DI
	MOVQ tanhKernel_theta(DI), SI
	XORQ CX, CX

	// Start fetching the next batch: each pick's step and the 192 bytes that two rows usually take.
	MOVQ tanhKernel_upcoming(DI), AX
	MOVQ tanhKernel_rows(DI), BX
	MOVQ tanhKernel_steps(DI), R10
	MOVQ (tanhKernel_theta+8)(DI), DX

fetch:
	ROW(0, R8)
	PREFETCHT0 (R8)
	PREFETCHT0 64(R8)
	PREFETCHT0 128(R8)
	PREFETCHT0 191(R8)
	MOVL       (AX)(CX*4), R9
	SHLQ       $4, R9
	PREFETCHT0 (R10)(R9*1)
	INCQ       CX
	CMPQ       CX, (tanhKernel_upcoming+8)(DI)
	JLT        fetch

	XORQ CX, CX

group:
	ROWS
	XORQ AX, AX
	PRESSURES(now, Y14)
	PRESSURES(next, Y15)

	// Turn eight steps into chosen (Y10), reached (Y11), reward (Y12) and discount (Y13).
	MOVQ      tanhKernel_picks(DI), AX
	MOVQ      tanhKernel_steps(DI), BX
	STEPS(0, X0, Y0)
	STEPS(1, X1, Y1)
	STEPS(2, X2, Y2)
	STEPS(3, X3, Y3)
	VUNPCKLPS Y1, Y0, Y4
	VUNPCKLPS Y3, Y2, Y5
	VUNPCKHPS Y1, Y0, Y6
	VUNPCKHPS Y3, Y2, Y7
	VUNPCKLPD Y5, Y4, Y10
	VUNPCKHPD Y5, Y4, Y11
	VUNPCKLPD Y7, Y6, Y12
	VUNPCKHPD Y7, Y6, Y13

	// Y7 becomes the best value of the next state.
	VMOVAPS Y11, Y6
	VALUE(Y15)
	VMOVAPS Y0, Y7
	MOVQ    $1, AX

action:
	VBROADCASTSS tanhKernel_moves(DI)(AX*4), Y6
	VADDPS       Y11, Y6, Y6
	VALUE(Y15)
	VMAXPS       Y7, Y0, Y7
	INCQ         AX
	CMPQ         AX, tanhKernel_actions(DI)
	JLT          action

	// Y0 becomes h, Y7 the surprise and Y2 the gradient's factor.
	VMULPS  Y14, Y10, Y0
	TANH
	VMULPS  Y13, Y7, Y7
	VADDPS  Y12, Y7, Y7
	VMOVAPS Y10, Y6
	PENALTY(Y6)
	VSUBPS  Y6, Y0, Y6
	VSUBPS  Y6, Y7, Y7
	VMULPS  Y0, Y0, Y0
	VMOVUPS one<>(SB), Y2
	VSUBPS  Y0, Y2, Y2
	MOVQ    tanhKernel_rates(DI), AX
	VMULPS  (AX)(CX*4), Y10, Y10
	VMULPS  Y10, Y2, Y2
	VMULPS  Y2, Y7, Y7
	MOVQ    tanhKernel_pushes(DI), AX
	VMOVUPS Y7, (AX)(CX*4)
	ADDQ    $8, CX
	CMPQ    CX, (tanhKernel_picks+8)(DI)
	JLT     group

	XORQ CX, CX

apply:
	ROWS
	MOVQ         tanhKernel_pushes(DI), AX
	VBROADCASTSS (AX)(CX*4), Y0
	VBROADCASTSS 4(AX)(CX*4), Y1
	VBROADCASTSS 8(AX)(CX*4), Y2
	VBROADCASTSS 12(AX)(CX*4), Y3
	VBROADCASTSS 16(AX)(CX*4), Y4
	VBROADCASTSS 20(AX)(CX*4), Y5
	VBROADCASTSS 24(AX)(CX*4), Y6
	VBROADCASTSS 28(AX)(CX*4), Y7
	XORQ         AX, AX

weights:
	PUSHED(R8, Y0, R9, Y1, Y8)
	PUSHED(R10, Y2, R11, Y3, Y9)
	VADDPS  Y9, Y8, Y8
	PUSHED(R12, Y4, R13, Y5, Y9)
	PUSHED(R14, Y6, R15, Y7, Y10)
	VADDPS  Y10, Y9, Y9
	VADDPS  Y9, Y8, Y8
	VADDPS  (SI)(AX*4), Y8, Y8
	VMOVUPS Y8, (SI)(AX*4)
	ADDQ    $8, AX
	CMPQ    AX, DX
	JLT     weights

	ADDQ $8, CX
	CMPQ CX, (tanhKernel_picks+8)(DI)
	JLT  apply
	VZEROUPPER
	RET
