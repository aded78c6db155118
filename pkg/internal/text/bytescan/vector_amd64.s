//go:build !purego

#include "textflag.h"

// SPLAT fills dst with a byte.
#define SPLAT(c, dst) \
	MOVL         c, AX  \
	VMOVD        AX, X0 \
	VPBROADCASTB X0, dst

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

// func markAVX2(b Bitmap, text string, set *Set)
TEXT ·markAVX2(SB), NOSPLIT, $0-48
	MOVQ b_base+0(FP), DI
	MOVQ text_base+24(FP), SI
	MOVQ text_len+32(FP), CX
	MOVQ set+40(FP), DX
	SHRQ $6, CX
	JZ   done

	SPLAT($0x80, Y15)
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

// spaces has each byte of white space at the place of its four low bits.
DATA  spaces<>+0(SB)/8, $0x0000000000000020
DATA  spaces<>+8(SB)/8, $0x00000d00000a0900
GLOBL spaces<>(SB), RODATA|NOPTR, $16

// INDEX32 fills four bytes of each bitmap, from offset on.
//
// Flipping the bit 0x02 makes a quote the byte next above the control characters, so one
// comparison finds both. Adding 128-'0' makes the digits the ten least of the signed bytes.
#define INDEX32(src, offset) \
	VMOVDQU   src, Y0               \
	VPXOR     Y0, Y8, Y1            \
	VPCMPGTB  Y1, Y9, Y1            \
	VPCMPEQB  Y0, Y10, Y2           \
	VPOR      Y1, Y2, Y1            \
	VPMOVMSKB Y1, AX                \
	MOVL      AX, offset(R8)(DI*8)  \
	VPADDB    Y0, Y11, Y1           \
	VPCMPGTB  Y12, Y1, Y1           \
	VPMOVMSKB Y1, AX                \
	MOVL      AX, offset(R9)(DI*8)  \
	VPSHUFB   Y0, Y13, Y1           \
	VPCMPEQB  Y0, Y1, Y1            \
	VPMOVMSKB Y1, AX                \
	NOTL      AX                    \
	MOVL      AX, offset(R10)(DI*8)

// func indexAVX2(stops, nonDigits, nonSpaces Bitmap, text string)
TEXT ·indexAVX2(SB), NOSPLIT, $0-88
	MOVQ stops_base+0(FP), R8
	MOVQ nonDigits_base+24(FP), R9
	MOVQ nonSpaces_base+48(FP), R10
	MOVQ text_base+72(FP), SI
	MOVQ text_len+80(FP), CX
	SHRQ $6, CX
	JZ   done

	SPLAT($(0x02+128), Y8) // with the top bit, since the comparison is signed
	SPLAT($(0x21+128), Y9)
	SPLAT($0x5c, Y10)      // a backslash
	SPLAT($(128-0x30), Y11)
	SPLAT($(128+9), Y12)
	VBROADCASTI128 spaces<>(SB), Y13
	XORL           DI, DI

loop:
	INDEX32(0(SI), 0)
	INDEX32(32(SI), 4)
	ADDQ $64, SI
	INCQ DI
	CMPQ DI, CX
	JNE  loop
	VZEROUPPER

done:
	RET
