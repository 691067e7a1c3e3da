//go:build !purego

#include "go_asm.h"
#include "textflag.h"

#define CONSTANT(value, z) \
	MOVQ         $(value), AX; \
	VPBROADCASTQ AX, z

// EIGHT is digitTable.eightDigits. It parts the digits into fours, then twos, then ones.
#define EIGHT(z) \
	VPMULUDQ Z22, z, Z10;   \
	VPSRLQ   $40, Z10, Z10; \
	VPMULUDQ Z21, Z10, Z11; \
	VPSUBQ   Z11, z, z;     \
	VPSLLQ   $32, z, z;     \
	VPORQ    Z10, z, z;     \
	VPMULHUW Z20, z, Z10;   \
	VPSRLW   $3, Z10, Z10;  \
	VPMULLW  Z19, Z10, Z11; \
	VPSUBW   Z11, z, z;     \
	VPSLLD   $16, z, z;     \
	VPORQ    Z10, z, z;     \
	VPMULHUW Z18, z, Z10;   \
	VPMULLW  Z17, Z10, Z11; \
	VPSUBW   Z11, z, z;     \
	VPSLLW   $8, z, z;      \
	VPORQ    Z10, z, z

// APART clears the lanes of K1 in which two floats are within the margin.
#define APART(a, b) \
	VSUBPD      b, a, Z10;     \
	VPANDQ      Z31, Z10, Z10; \
	VCMPPD.BCST $14, spelling_margin(R8), Z10, K1, K1

// The frame has these for each number. R11 counts through them.
#define LAYOUTS 0(SP)(R11*8)
#define SIGNS (8*const_mostSpelled)(SP)(R11*8)
#define FIRSTS (16*const_mostSpelled)(SP)(R11*8)
#define MIDDLES (24*const_mostSpelled)(SP)(R11*8)
#define LASTS (32*const_mostSpelled)(SP)(R11*8)
#define COUNTS (40*const_mostSpelled)(SP)(R11*8)

#define NEXT(step, label) \
	ADDQ $step, R11; \
	CMPQ R11, CX;    \
	JLT  label;      \
	XORL R11, R11

// func spellAVX512(numerals *numeral, numbers []float64, s *spelling) bool
// This is gapTable.shortest, with the scaled size as the sum of two floats. K1 has the lanes that it is sure of.
// As in the portable code, all the numbers go through one stage at a time.
TEXT ·spellAVX512(SB), 0, $7680-41
	MOVQ  numerals+0(FP), DI
	MOVQ  numbers_base+8(FP), SI
	MOVQ  numbers_len+16(FP), CX
	MOVQ  s+32(FP), R8
	LEAQ  spelling_layouts(R8), R9
	MOVL  $0xff, R10
	MOVL  $2, AX
	KMOVB AX, K6
	MOVL  $4, AX
	KMOVB AX, K7
	CONSTANT(0x7fffffffffffffff, Z31)
	CONSTANT((1<<const_fractionBits)-1, Z30)
	CONSTANT(const_bias+const_fractionBits, Z29)
	CONSTANT(10, Z28)
	CONSTANT(1, Z27)
	CONSTANT(0xcccccccd, Z26)         // a tenth, in 35 bits
	CONSTANT(10000000000000000, Z25)
	CONSTANT(100000000, Z24)
	CONSTANT(1441151881, Z23)         // 1e-8, in 57 bits
	CONSTANT(109951163, Z22)          // 1e-4, in 40 bits
	CONSTANT(10000, Z21)
	CONSTANT(5243*0x100000001, Z20)   // a hundredth, in 19 bits
	CONSTANT(100*0x100000001, Z19)
	CONSTANT(6554*0x1000100010001, Z18) // a tenth, in 16 bits
	CONSTANT(10*0x1000100010001, Z17)
	CONSTANT(0x3030303030303030, Z16)
	CONSTANT(315653, Z14)             // the logarithm of 2, in 20 bits
	CONSTANT((1<<28)-1, Z13)
	XORL R11, R11

gap:
	// Fetching each gap alone is quicker than a gather. They wait where the digits will go.
	MOVQ    (SI)(R11*8), AX
	ADDQ    AX, AX
	SHRQ    $(const_fractionBits+1), AX
	MOVQ    spelling_highs(R8)(AX*8), BX
	MOVQ    spelling_lows(R8)(AX*8), DX
	MOVQ    BX, MIDDLES
	MOVQ    DX, LASTS
	NEXT(1, gap)

shortest:
	VMOVUPD     (SI)(R11*8), Z12
	VPANDQ      Z31, Z12, Z0
	VPTESTMQ    Z30, Z0, K1
	VCMPPD.BCST $0, spelling_one(R8), Z0, K2
	KORB        K1, K2, K1
	VCMPPD.BCST $13, spelling_least(R8), Z0, K1, K1
	VCMPPD.BCST $1, spelling_most(R8), Z0, K1, K1

	// Z1 is the place in the table of gaps, Z2 and Z3 the gap, and Z4 the mantissa.
	VPSRLQ     $const_fractionBits, Z0, Z1
	VPSUBQ     Z1, Z29, Z1
	VMOVUPD    MIDDLES, Z2
	VMOVUPD    LASTS, Z3
	VPSLLQ     $const_fractionBits, Z29, Z4
	VPTERNLOGQ $0xf8, Z30, Z0, Z4

	// Z5 is the integer, and Z6 how far the scaled size is past it.
	VMULPD      Z2, Z4, Z5
	VMOVAPD     Z5, Z6
	VFMSUB231PD Z2, Z4, Z6
	VFMADD231PD Z3, Z4, Z6
	VRNDSCALEPD $9, Z6, Z7
	VSUBPD      Z7, Z6, Z6
	VCVTTPD2QQ  Z5, Z5
	VCVTTPD2QQ  Z7, Z7
	VPADDQ      Z7, Z5, Z5

	// Z7 is the integer's last digit. 2^28 ends in 6, which brings the integer within 32 bits.
	VPSRLQ   $28, Z5, Z7
	VPSLLQ   $2, Z7, Z8
	VPADDQ   Z7, Z7, Z7
	VPADDQ   Z8, Z7, Z7
	VPANDQ   Z13, Z5, Z8
	VPADDQ   Z8, Z7, Z7
	VPMULUDQ Z26, Z7, Z8
	VPSRLQ   $35, Z8, Z8
	VPMULUDQ Z28, Z8, Z8
	VPSUBQ   Z8, Z7, Z7

	// Z8 is pastTens, Z9 beforeTens, Z2 half of the gap and Z7 tens. Z5 becomes the digits.
	VCVTQQ2PD    Z7, Z8
	VADDPD       Z6, Z8, Z8
	VBROADCASTSD spelling_ten(R8), Z9
	VSUBPD       Z8, Z9, Z9
	VBROADCASTSD spelling_half(R8), Z3
	VMULPD       Z3, Z2, Z2
	VPSUBQ       Z7, Z5, Z7
	VCMPPD       $13, Z3, Z6, K2
	VPADDQ       Z27, Z5, K2, Z5
	VCMPPD       $1, Z2, Z8, K2
	VMOVDQA64    Z7, K2, Z5
	VCMPPD       $1, Z2, Z9, K2
	VPADDQ       Z28, Z7, K2, Z5
	APART(Z8, Z2)
	APART(Z9, Z2)
	APART(Z6, Z3)
	VPCMPQ       $1, Z25, Z5, K2
	VPMULLQ      Z28, Z5, K2, Z5

	// Z1 becomes the layout. The gap's places are its own place times the logarithm of 2, rounded up.
	VPMULUDQ  Z14, Z1, Z1
	VPSRLQ    $20, Z1, Z1
	VPADDQ    Z27, Z1, K2, Z1
	CONSTANT(15-const_leastExponent, Z2)
	CONSTANT(const_noLayout, Z3)
	VPSUBQ    Z1, Z2, K1, Z3
	VPTESTNMQ Z0, Z0, K2
	MOVL      $const_zeroLayout, AX
	VPBROADCASTQ AX, K2, Z3
	VCMPPD    $3, Z0, Z0, K3
	MOVL      $const_nanLayout, AX
	VPBROADCASTQ AX, K3, Z3
	VPSLLQ    $6, Z3, Z3
	VMOVDQU64 Z3, LAYOUTS
	KORB      K2, K3, K2
	KORB      K1, K2, K2
	KMOVB     K2, AX
	ANDL      AX, R10
	VPSRLQ.Z  $63, Z12, K1, Z12
	VPSLLQ    $8, Z12, Z12
	VMOVDQU64 Z12, SIGNS
	VMOVDQA64.Z Z5, K1, Z5
	VMOVDQU64 Z5, LASTS
	NEXT(8, shortest)

digits:
	// Z4 is the first digit, Z6 the next eight, and Z5 the last eight.
	VMOVDQU64   LASTS, Z5
	VCVTQQ2PD   Z5, Z6
	VMULPD.BCST spelling_perEightDigits(R8), Z6, Z6
	VCVTTPD2QQ  Z6, Z6
	VPMULUDQ    Z24, Z6, Z7
	VPSUBQ      Z7, Z5, Z5
	VPCMPQ      $5, Z24, Z5, K2
	VPSUBQ      Z24, Z5, K2, Z5
	VPADDQ      Z27, Z6, K2, Z6
	VPMULUDQ    Z23, Z6, Z4
	VPSRLQ      $57, Z4, Z4
	VPMULUDQ    Z24, Z4, Z7
	VPSUBQ      Z7, Z6, Z6
	EIGHT(Z6)
	EIGHT(Z5)

	// The zeros at the end are the high bytes of those words.
	VPLZCNTQ   Z5, Z7
	VPTESTNMQ  Z5, Z5, K2
	VPLZCNTQ.Z Z6, K2, Z8
	VPADDQ     Z8, Z7, Z7
	VPSRLQ     $3, Z7, Z7
	CONSTANT(17, Z8)
	VPSUBQ     Z7, Z8, Z7
	VMOVDQU64  Z7, COUNTS
	CONSTANT(0x2e3030, Z8) // "00."
	VPORQ      Z4, Z8, Z8
	VPORQ      Z16, Z6, Z6
	VPORQ      Z16, Z5, Z5
	VMOVDQU64  Z8, FIRSTS
	VMOVDQU64  Z6, MIDDLES
	VMOVDQU64  Z5, LASTS
	NEXT(8, digits)

numeral:
	MOVQ         LAYOUTS, BX
	ADDQ         R9, BX
	VPBROADCASTQ FIRSTS, Y0
	VPBROADCASTQ MIDDLES, K6, Y0
	VPBROADCASTQ LASTS, K7, Y0
	VMOVDQU      layout_sources(BX), Y1
	VPERMB       Y0, Y1, Y0
	VMOVDQU      Y0, (DI)
	MOVQ         COUNTS, DX
	MOVQ         layout_extra(BX), AX
	ADDQ         DX, AX
	CMPQ         DX, layout_whole(BX)
	CMOVQLS      layout_whole(BX), AX
	MOVQ         layout_ending(BX), DX
	MOVQ         DX, (DI)(AX*1)
	ADDQ         layout_endingLength(BX), AX
	ADDQ         SIGNS, AX
	MOVW         AX, numeral_length(DI)
	ADDQ         $numeral__size, DI
	NEXT(1, numeral)

	CMPL  R10, $0xff
	SETEQ ret+40(FP)
	VZEROUPPER
	RET
