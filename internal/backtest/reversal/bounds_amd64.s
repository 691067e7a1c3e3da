//go:build !purego

#include "textflag.h"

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
	// The prices come in bursts too short for the processor to foresee the next.
	PREFETCHT1 8192(SI)(CX*8)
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
