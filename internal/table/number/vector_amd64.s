//go:build !purego

#include "textflag.h"

#define REPEAT(name, value) \
	DATA name+0(SB)/8, value;  \
	DATA name+8(SB)/8, value;  \
	DATA name+16(SB)/8, value; \
	DATA name+24(SB)/8, value; \
	GLOBL name(SB), RODATA|NOPTR, $32

REPEAT(zeroChars<>, $0x3030303030303030)
REPEAT(nines<>, $0x0909090909090909)
REPEAT(oneBytes<>, $0x0101010101010101)
REPEAT(placesAfter<>, $0x0001020304050607)
REPEAT(byTen<>, $0x010a010a010a010a)
REPEAT(byHundred<>, $0x0001006400010064)
REPEAT(tenTo4<>, $10000)
REPEAT(tenTo7<>, $10000000)
REPEAT(tenTo8<>, $100000000)
REPEAT(one<>, $1)
REPEAT(eight<>, $8)
REPEAT(sixteen<>, $16)
REPEAT(twoTo52<>, $0x4330000000000000)

DATA powers<>+0(SB)/4, $1
DATA powers<>+4(SB)/4, $10
DATA powers<>+8(SB)/4, $100
DATA powers<>+12(SB)/4, $1000
DATA powers<>+16(SB)/4, $10000
DATA powers<>+20(SB)/4, $100000
DATA powers<>+24(SB)/4, $1000000
DATA powers<>+28(SB)/4, $10000000
GLOBL powers<>(SB), RODATA|NOPTR, $32

// Each 64-bit lane is one cell. Throughout the loop:
#define ONES Y15
#define ZERO Y14
#define MARK Y13
#define WRAP Y12
#define BAD Y11
#define MARKS Y10
#define PLACES Y9
#define LENGTH Y8

// DIGITS turns the bytes of word into the number they spell, less the first skip bytes and less a decimal mark.
// It adds to MARKS, PLACES and BAD, and sets noMark to all ones where there was none.
#define DIGITS(word, skip, noMark) \
	VPSLLQ     $3, skip, skip;                 \
	VPSLLVQ    skip, ONES, skip;               \
	VPXOR      zeroChars<>(SB), word, word;    \
	VPAND      skip, word, word;               \
	VPCMPEQB   MARK, word, Y6;                 \
	VPANDN     word, Y6, word;                 \
	VPSUBUSB   nines<>(SB), word, Y7;          \
	VPOR       Y7, BAD, BAD;                   \
	VPAND      oneBytes<>(SB), Y6, Y7;         \
	VPSADBW    ZERO, Y7, Y7;                   \
	VPADDQ     Y7, MARKS, MARKS;               \
	VPAND      placesAfter<>(SB), Y6, Y7;      \
	VPSADBW    ZERO, Y7, Y7;                   \
	VPADDQ     Y7, PLACES, PLACES;             \
	VPCMPEQQ   ZERO, Y6, noMark;               \
	VPADDQ     ONES, Y6, Y7;                   \
	VPANDN     Y7, noMark, Y7;                 \
	VPAND      word, Y7, Y6;                   \
	VPXOR      Y6, word, word;                 \
	VPSLLQ     $8, Y6, Y6;                     \
	VPOR       Y6, word, word;                 \
	VPMADDUBSW byTen<>(SB), word, word;        \
	VPMADDWD   byHundred<>(SB), word, word;    \
	VPSRLQ     $32, word, Y6;                  \
	VPMULUDQ   tenTo4<>(SB), word, word;       \
	VPADDQ     Y6, word, word

// TO_FLOAT converts integers below 2^52.
#define TO_FLOAT(y) \
	VPOR   twoTo52<>(SB), y, y; \
	VSUBPD twoTo52<>(SB), y, y

// func fillAVX2(out *float64, step int, text *byte, bounds *int32, stride, n, lead, trail int, m Mark) int
TEXT ·fillAVX2(SB), NOSPLIT, $0-80
	MOVQ out+0(FP), DI
	MOVQ step+8(FP), R8
	SHLQ $3, R8
	MOVQ text+16(FP), SI
	MOVQ bounds+24(FP), BX
	MOVQ stride+32(FP), R9
	SHLQ $2, R9
	MOVQ n+40(FP), R10
	MOVQ trail+56(FP), AX
	SUBQ AX, SI
	ADDQ lead+48(FP), AX
	INCQ AX
	VMOVQ AX, X12
	VPBROADCASTQ X12, WRAP
	MOVBLZX m+64(FP), AX
	XORL $0x30, AX
	VMOVD AX, X13
	VPBROADCASTB X13, MARK
	VPCMPEQB ONES, ONES, ONES
	VPXOR ZERO, ZERO, ZERO
	XORL R11, R11

four:
	// Load the cells' bounds into Y2, their last eight bytes into Y0 and the eight before into Y1.
	LEAQ (BX)(R9*2), R12
	MOVL 4(BX), AX
	MOVL 4(BX)(R9*1), CX
	MOVL 4(R12), DX
	MOVL 4(R12)(R9*1), R13
	VMOVDQU -16(SI)(AX*1), X2
	VMOVDQU -16(SI)(CX*1), X3
	VINSERTI128 $1, -16(SI)(DX*1), Y2, Y2
	VINSERTI128 $1, -16(SI)(R13*1), Y3, Y3
	VPUNPCKHQDQ Y3, Y2, Y0
	VPUNPCKLQDQ Y3, Y2, Y1
	VMOVQ (BX), X2
	VMOVHPD (BX)(R9*1), X2, X2
	VMOVQ (R12), X3
	VMOVHPD (R12)(R9*1), X3, X3
	VINSERTI128 $1, X3, Y2, Y2
	VPSRLQ $32, Y2, LENGTH
	VPSUBD Y2, LENGTH, LENGTH
	VPBLENDD $0xaa, ZERO, LENGTH, LENGTH
	VPSUBQ WRAP, LENGTH, LENGTH

	VPXOR BAD, BAD, BAD
	VPXOR MARKS, MARKS, MARKS
	VPXOR PLACES, PLACES, PLACES
	VMOVDQU eight<>(SB), Y2
	VPCMPGTQ Y2, LENGTH, Y5
	VPSUBUSW LENGTH, Y2, Y2
	DIGITS(Y0, Y2, Y3)
	VPTEST Y5, Y5
	JNZ long
	VPERMD powers<>(SB), PLACES, Y1
	VPBLENDD $0xaa, ZERO, Y1, Y1

divide:
	// A cell has at most one mark, and a digit besides.
	VPCMPGTQ one<>(SB), MARKS, Y2
	VPCMPEQQ MARKS, LENGTH, Y3
	VPOR Y2, BAD, BAD
	VPOR Y3, BAD, BAD
	VPTEST BAD, BAD
	JNZ done

	TO_FLOAT(Y0)
	TO_FLOAT(Y1)
	VDIVPD Y1, Y0, Y0
	VEXTRACTF128 $1, Y0, X1
	VMOVLPD X0, (DI)
	VMOVHPD X0, (DI)(R8*1)
	LEAQ (DI)(R8*2), DI
	VMOVLPD X1, (DI)
	VMOVHPD X1, (DI)(R8*1)
	LEAQ (DI)(R8*2), DI
	LEAQ (BX)(R9*4), BX
	ADDQ $4, R11
	CMPQ R11, R10
	JLT four

done:
	MOVQ R11, ret+72(FP)
	VZEROUPPER
	RET

long:
	VMOVDQU sixteen<>(SB), Y2
	VPCMPGTQ Y2, LENGTH, Y5
	VPOR Y5, BAD, BAD
	VPSUBUSW LENGTH, Y2, Y2
	DIGITS(Y1, Y2, Y4)

	// The last word has seven digits if it held the mark; the divisor has eight more zeros if the first did.
	VMOVDQU tenTo7<>(SB), Y2
	VPBLENDVB Y3, tenTo8<>(SB), Y2, Y2
	VPMULUDQ Y2, Y1, Y1
	VPADDQ Y1, Y0, Y0
	VPSRLQ $52, Y0, Y2
	VPOR Y2, BAD, BAD
	VMOVDQU tenTo8<>(SB), Y2
	VPBLENDVB Y4, one<>(SB), Y2, Y2
	VPERMD powers<>(SB), PLACES, Y1
	VPMULUDQ Y2, Y1, Y1
	JMP divide
