//go:build !purego

#include "textflag.h"

// MATCH sets bit i of mask where byte i of Y0:Y1 equals the bytes of wanted.
#define MATCH(wanted, mask) \
	VPCMPEQB  Y0, wanted, Y2; \
	VPCMPEQB  Y1, wanted, Y3; \
	VPMOVMSKB Y2, mask;       \
	VPMOVMSKB Y3, DX;         \
	SHLQ      $32, DX;        \
	ORQ       DX, mask

// EMIT writes the position of the lowest bit of AX, and clears the bit.
#define EMIT(slot) \
	TZCNTQ AX, DX; \
	BLSRQ  AX, AX; \
	ADDL   R8, DX; \
	MOVL   DX, slot(BX)

#define BROADCAST(x, y) \
	VMOVD        AX, x; \
	VPBROADCASTB x, y

// func indexAVX2(bounds *int32, text *byte, from, to int, separator byte, s *indexState)
TEXT ·indexAVX2(SB), NOSPLIT, $0-48
	MOVQ    bounds+0(FP), DI
	MOVQ    text+8(FP), SI
	MOVQ    from+16(FP), R8
	MOVQ    to+24(FP), R9
	MOVQ    s+40(FP), R13
	MOVQ    0(R13), R10         // found
	MOVQ    8(R13), R11         // newlines
	MOVQ    16(R13), R12        // quoted
	MOVBLZX separator+32(FP), AX
	BROADCAST(X4, Y4)
	MOVL    $0x0a, AX
	BROADCAST(X5, Y5)
	MOVL    $0x22, AX
	BROADCAST(X6, Y6)
	VPCMPEQB X7, X7, X7

block:
	VMOVDQU (SI)(R8*1), Y0
	VMOVDQU 32(SI)(R8*1), Y1
	MATCH(Y4, AX)
	MATCH(Y5, BX)
	MATCH(Y6, CX)
	ORQ     BX, AX
	POPCNTQ BX, BX
	ADDQ    BX, R11
	MOVQ    CX, DX
	ORQ     R12, DX
	JNZ     quotes

emit:
	// Twelve are written whether there are so many or not, which is cheaper than a mispredicted branch.
	LEAQ    (DI)(R10*4), BX
	POPCNTQ AX, CX
	ADDQ    CX, R10
	EMIT(0)
	EMIT(4)
	EMIT(8)
	EMIT(12)
	EMIT(16)
	EMIT(20)
	EMIT(24)
	EMIT(28)
	ADDQ    $32, BX

more:
	EMIT(0)
	EMIT(4)
	EMIT(8)
	EMIT(12)
	ADDQ  $16, BX
	TESTQ AX, AX
	JNZ   more

	ADDQ $64, R8
	CMPQ R8, R9
	JLT  block

	MOVQ R10, 0(R13)
	MOVQ R11, 8(R13)
	MOVQ R12, 16(R13)
	VZEROUPPER
	RET

quotes:
	// A carry-less product with all ones gives each bit the parity of the quotes up to it.
	VMOVQ      CX, X2
	VPCLMULQDQ $0, X7, X2, X2
	VMOVQ      X2, CX
	XORQ       CX, R12
	ANDNQ      AX, R12, AX
	SARQ       $63, R12
	JMP        emit
