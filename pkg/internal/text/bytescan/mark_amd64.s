//go:build !purego

#include "textflag.h"

// MARK32 sets a bit in dst for each of 32 bytes that is one of Y8-Y13 or less
// than Y14. The comparison is signed, so Y15 flips the top bit of both sides.
#define MARK32(src, dst) \
	VMOVDQU   src, Y0     \
	VPXOR     Y0, Y15, Y1 \
	VPCMPGTB  Y1, Y14, Y1 \
	VPCMPEQB  Y0, Y8, Y2  \
	VPCMPEQB  Y0, Y9, Y3  \
	VPCMPEQB  Y0, Y10, Y4 \
	VPCMPEQB  Y0, Y11, Y5 \
	VPCMPEQB  Y0, Y12, Y6 \
	VPCMPEQB  Y0, Y13, Y7 \
	VPOR      Y2, Y3, Y2  \
	VPOR      Y4, Y5, Y4  \
	VPOR      Y6, Y7, Y6  \
	VPOR      Y1, Y2, Y1  \
	VPOR      Y4, Y6, Y4  \
	VPOR      Y1, Y4, Y1  \
	VPMOVMSKB Y1, dst

// func markAVX2(b []uint64, text string, set *Set)
TEXT ·markAVX2(SB), NOSPLIT, $0-48
	MOVQ  b_base+0(FP), DI
	MOVQ  b_len+8(FP), CX
	MOVQ  text_base+24(FP), SI
	MOVQ  set+40(FP), DX
	TESTQ CX, CX
	JZ    done

	MOVL         $0x80, AX
	VMOVD        AX, X0
	VPBROADCASTB X0, Y15
	VPBROADCASTB 0(DX), Y8
	VPBROADCASTB 1(DX), Y9
	VPBROADCASTB 2(DX), Y10
	VPBROADCASTB 3(DX), Y11
	VPBROADCASTB 4(DX), Y12
	VPBROADCASTB 5(DX), Y13
	VPBROADCASTB 6(DX), Y14
	VPXOR        Y14, Y15, Y14

loop:
	MARK32(0(SI), AX)
	MARK32(32(SI), BX)
	MOVL AX, 0(DI)
	MOVL BX, 4(DI)
	ADDQ $64, SI
	ADDQ $8, DI
	DECQ CX
	JNZ  loop
	VZEROUPPER

done:
	RET
