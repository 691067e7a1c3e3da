//go:build !purego

#include "go_asm.h"
#include "textflag.h"

#define CONSTANT(value, z) \
	MOVQ         $value, AX; \
	VPBROADCASTQ AX, z

#define MIX(z) \
	VPSRLQ  $30, z, Z7; \
	VPXORQ  Z7, z, z;   \
	VPMULLQ Z14, z, z;  \
	VPSRLQ  $27, z, Z7; \
	VPXORQ  Z7, z, z;   \
	VPMULLQ Z13, z, z;  \
	VPSRLQ  $31, z, Z7; \
	VPXORQ  Z7, z, z

DATA counts<>+0(SB)/8, $1
DATA counts<>+8(SB)/8, $2
DATA counts<>+16(SB)/8, $3
DATA counts<>+24(SB)/8, $4
DATA counts<>+32(SB)/8, $5
DATA counts<>+40(SB)/8, $6
DATA counts<>+48(SB)/8, $7
DATA counts<>+56(SB)/8, $8
GLOBL counts<>(SB), RODATA|NOPTR, $64

// func belowAVX512(words *[wordsAhead]uint64, key Key, first, fraction uint64)
// Z0 steps through each word's table. Z1 is below, and Z2 level.
TEXT ·belowAVX512(SB), NOSPLIT, $0-32
	CONSTANT(const_golden, Z15)
	CONSTANT(const_firstMixer, Z14)
	CONSTANT(const_secondMixer, Z13)
	VPBROADCASTQ first+16(FP), Z0
	VPADDQ       counts<>(SB), Z0, Z0
	VPMULLQ      Z15, Z0, Z0
	VPBROADCASTQ key+8(FP), Z1
	VPADDQ       Z1, Z0, Z0
	MIX(Z0)
	VPADDQ       Z15, Z0, Z0
	MIX(Z0)
	VPXORQ       Z1, Z1, Z1
	VPTERNLOGQ   $0xff, Z2, Z2, Z2
	MOVQ         fraction+24(FP), BX
	JMP          test

digit:
	VPADDQ       Z15, Z0, Z0
	VMOVDQA64    Z0, Z3
	MIX(Z3)
	VPBROADCASTQ BX, Z4
	VPSRAQ       $63, Z4, Z4
	ADDQ         BX, BX
	VPXORQ       Z4, Z3, Z3
	VPANDQ       Z2, Z3, Z3
	VPTERNLOGQ   $0xf8, Z4, Z3, Z1
	VPXORQ       Z3, Z2, Z2
	VPTESTMQ     Z2, Z2, K1
	KORTESTB     K1, K1
	JZ           done

test:
	TESTQ BX, BX
	JNZ   digit

done:
	MOVQ      words+0(FP), DI
	VMOVDQU64 Z1, (DI)
	VZEROUPPER
	RET
