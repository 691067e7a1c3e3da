//go:build !purego

#include "textflag.h"

// Here a block is three arrays of 32 vectors. The first holds, for each account, cash from cash and shares
// from shares; the second shares from cash and cash from shares; the third the value traded.
#define CROSS 1024
#define TRADED 2048
#define BLOCK 3072

DATA one<>+0(SB)/8, $1.0
GLOBL one<>(SB), RODATA|NOPTR, $8

// Y15 is ones, Y14 zeros, Y13 the rates, Y12 the price and Y11 its inverse.
#define PRICE(offset) \
	VBROADCASTSD offset(SI), Y12; \
	VDIVPD       Y12, Y15, Y11

// Y10 is side/price, Y9 side*price and Y8 side+rate.
#define SELL \
	VSUBPD Y11, Y14, Y10; \
	VSUBPD Y12, Y14, Y9;  \
	VSUBPD Y15, Y13, Y8

#define BUY \
	VMOVAPD Y11, Y10; \
	VMOVAPD Y12, Y9;  \
	VADDPD  Y15, Y13, Y8

// REVERSE is effect.reverse: Y2 is cash, Y3 shares, Y4 the new shares and Y3 then the value traded.
#define REVERSE(from, to) \
	VMOVUPD  (32*from)(DI), Y0;            \
	VMOVUPD  (32*from+CROSS)(DI), Y1;      \
	VBLENDPD $10, Y1, Y0, Y2;              \
	VBLENDPD $10, Y0, Y1, Y3;              \
	VMULPD   Y12, Y3, Y4;                  \
	VADDPD   Y2, Y4, Y4;                   \
	VMULPD   Y10, Y4, Y4;                  \
	VSUBPD   Y3, Y4, Y3;                   \
	VMULPD   Y9, Y3, Y3;                   \
	VMULPD   Y8, Y3, Y5;                   \
	VSUBPD   Y5, Y2, Y2;                   \
	VADDPD   (32*from+TRADED)(DI), Y3, Y3; \
	VBLENDPD $10, Y4, Y2, Y0;              \
	VBLENDPD $10, Y2, Y4, Y1;              \
	VMOVUPD  Y0, (32*to)(DI);              \
	VMOVUPD  Y1, (32*to+CROSS)(DI);        \
	VMOVUPD  Y3, (32*to+TRADED)(DI)

#define STILL(pattern) \
	VMOVUPD Y15, (32*pattern)(DI);       \
	VMOVUPD Y14, (32*pattern+CROSS)(DI); \
	VMOVUPD Y14, (32*pattern+TRADED)(DI)

// func tabulateAVX2(blocks []block, prices []float64, rate float64)
TEXT ·tabulateAVX2(SB), NOSPLIT, $0-56
	MOVQ         blocks_base+0(FP), DI
	MOVQ         blocks_len+8(FP), CX
	MOVQ         prices_base+24(FP), SI
	VMOVDDUP     rate+48(FP), X13
	VBROADCASTSD one<>(SB), Y15
	VXORPD       Y14, Y14, Y14

block:
	STILL(0); STILL(31)
	PRICE(0)
	SELL
	REVERSE(0, 30)
	BUY
	REVERSE(31, 1)
	PRICE(8)
	SELL
	REVERSE(0, 28); REVERSE(1, 29)
	BUY
	REVERSE(30, 2); REVERSE(31, 3)
	PRICE(16)
	SELL
	REVERSE(0, 24); REVERSE(1, 25); REVERSE(2, 26); REVERSE(3, 27)
	BUY
	REVERSE(28, 4); REVERSE(29, 5); REVERSE(30, 6); REVERSE(31, 7)
	PRICE(24)
	SELL
	REVERSE(0, 16); REVERSE(1, 17); REVERSE(2, 18); REVERSE(3, 19); REVERSE(4, 20); REVERSE(5, 21); REVERSE(6, 22); REVERSE(7, 23)
	BUY
	REVERSE(24, 8); REVERSE(25, 9); REVERSE(26, 10); REVERSE(27, 11); REVERSE(28, 12); REVERSE(29, 13); REVERSE(30, 14); REVERSE(31, 15)
	ADDQ $32, SI
	ADDQ $BLOCK, DI
	DECQ CX
	JNZ  block
	VZEROUPPER
	RET

// A word is kept rotated so that its pattern, times 32, is in bits 5 to 9.
#define LOAD(i, word, accounts, traded) \
	SHRXQ   R12, (8*i)(SI), word; \
	RORXQ   $59, word, word;      \
	VMOVUPD (64*i)(DI), accounts; \
	VMOVUPD (64*i+32)(DI), traded

#define STEP(word, accounts, traded) \
	ANDNL     word, R13, AX;                   \
	SHRQ      $4, word;                        \
	VMULPD    CROSS(BX)(AX*1), accounts, Y8;   \
	VMULPD    TRADED(BX)(AX*1), accounts, Y9;  \
	VMULPD    (BX)(AX*1), accounts, accounts;  \
	VPERMILPD $5, Y8, Y8;                      \
	VADDPD    Y9, traded, traded;              \
	VADDPD    Y8, accounts, accounts

#define STORE(i, accounts, traded) \
	VMOVUPD accounts, (64*i)(DI); \
	VMOVUPD traded, (64*i+32)(DI)

// func stepAVX2(stakes []Stake, words []uint64, shift uint, blocks []block)
TEXT ·stepAVX2(SB), NOSPLIT, $0-80
	MOVQ stakes_base+0(FP), DI
	MOVQ stakes_len+8(FP), CX
	MOVQ words_base+24(FP), SI
	MOVQ shift+48(FP), R12
	MOVL $~(31*32), R13
	JMP  more

group:
	LOAD(0, R8, Y0, Y4); LOAD(1, R9, Y1, Y5); LOAD(2, R10, Y2, Y6); LOAD(3, R11, Y3, Y7)
	MOVQ blocks_base+56(FP), BX
	MOVQ blocks_len+64(FP), DX

block:
	STEP(R8, Y0, Y4); STEP(R9, Y1, Y5); STEP(R10, Y2, Y6); STEP(R11, Y3, Y7)
	ADDQ $BLOCK, BX
	DECQ DX
	JNZ  block
	STORE(0, Y0, Y4); STORE(1, Y1, Y5); STORE(2, Y2, Y6); STORE(3, Y3, Y7)
	ADDQ $256, DI
	ADDQ $32, SI

more:
	SUBQ $4, CX
	JGE  group
	VZEROUPPER
	RET

// MAYBE is effect.reverse on cash in Y2, shares in Y3 and value traded in Y4. It is kept only if fill k changes
// the side, since a branch on that could not be predicted. Y5 has the sides and Y6 the changes, each in every lane.
#define MAYBE(k) \
	VBROADCASTSD (8*k)(SI), Y12; \
	VPSLLQ       $(62-k), Y5, Y8; \
	VPSLLQ       $(63-k), Y6, Y7; \
	VANDPD       Y14, Y8, Y8;    \
	VORPD        Y15, Y8, Y8;    \
	VDIVPD       Y12, Y8, Y10;   \
	VMULPD       Y12, Y8, Y9;    \
	VADDPD       Y13, Y8, Y8;    \
	VMULPD       Y12, Y3, Y11;   \
	VADDPD       Y2, Y11, Y11;   \
	VMULPD       Y10, Y11, Y11;  \
	VBLENDVPD    Y7, Y11, Y3, Y11; \
	VSUBPD       Y3, Y11, Y10;   \
	VMOVAPD      Y11, Y3;        \
	VMULPD       Y9, Y10, Y10;   \
	VADDPD       Y10, Y4, Y4;    \
	VMULPD       Y8, Y10, Y10;   \
	VSUBPD       Y10, Y2, Y2

// func stepAloneAVX2(s *Stake, word uint64, prices []float64, rate float64)
TEXT ·stepAloneAVX2(SB), NOSPLIT, $0-48
	MOVQ         s+0(FP), DI
	MOVQ         word+8(FP), AX
	MOVQ         prices_base+16(FP), SI
	MOVQ         prices_len+24(FP), CX
	VMOVDDUP     rate+40(FP), X13
	VBROADCASTSD one<>(SB), Y15
	VPCMPEQQ     Y14, Y14, Y14
	VPSLLQ       $63, Y14, Y14
	VMOVQ        AX, X5
	VPBROADCASTQ X5, Y5
	VMOVUPD      (DI), Y0
	VMOVUPD      32(DI), Y1
	JMP          more

block:
	VPSRLQ   $1, Y5, Y6
	VPXOR    Y5, Y6, Y6
	VXORPD   Y4, Y4, Y4
	VBLENDPD $10, Y4, Y15, Y2
	VBLENDPD $10, Y15, Y4, Y3
	MAYBE(0); MAYBE(1); MAYBE(2); MAYBE(3)
	VBLENDPD  $10, Y3, Y2, Y7
	VBLENDPD  $10, Y2, Y3, Y8
	VMULPD    Y0, Y4, Y4
	VMULPD    Y0, Y8, Y8
	VMULPD    Y0, Y7, Y0
	VPERMILPD $5, Y8, Y8
	VADDPD    Y4, Y1, Y1
	VADDPD    Y8, Y0, Y0
	VPSRLQ    $4, Y5, Y5
	ADDQ      $32, SI

more:
	SUBQ    $4, CX
	JGE     block
	VMOVUPD Y0, (DI)
	VMOVUPD Y1, 32(DI)
	VZEROUPPER
	RET

// func boundsAVX2(these, those []float64) (low, high float64)
// It starts with the first four of each and then works back from the end, so some prices count twice.
TEXT ·boundsAVX2(SB), NOSPLIT, $0-64
	MOVQ    these_base+0(FP), SI
	MOVQ    these_len+8(FP), CX
	MOVQ    those_base+24(FP), DI
	VMOVUPD (SI), Y2
	VMINPD  (DI), Y2, Y0
	VMAXPD  (DI), Y2, Y1

four:
	VMOVUPD -32(SI)(CX*8), Y2
	VMINPD  -32(DI)(CX*8), Y2, Y3
	VMAXPD  -32(DI)(CX*8), Y2, Y2
	VMINPD  Y3, Y0, Y0
	VMAXPD  Y2, Y1, Y1
	SUBQ    $4, CX
	CMPQ    CX, $4
	JGT     four

	VEXTRACTF128 $1, Y0, X2
	VEXTRACTF128 $1, Y1, X3
	VMINPD       X2, X0, X0
	VMAXPD       X3, X1, X1
	VPERMILPD    $1, X0, X2
	VPERMILPD    $1, X1, X3
	VMINSD       X2, X0, X0
	VMAXSD       X3, X1, X1
	VMOVSD       X0, low+48(FP)
	VMOVSD       X1, high+56(FP)
	VZEROUPPER
	RET
