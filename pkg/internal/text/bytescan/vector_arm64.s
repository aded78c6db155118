//go:build !purego

#include "textflag.h"

// Each routine takes 64 bytes at a time into V0-V3, and makes of them V4-V7, in which
// a byte is all ones or all zeros. NEON has no instruction that gathers a bit of each.

// WEIGHTS gives each byte of V31 the bit that stands for it in a bitmap.
#define WEIGHTS \
	MOVD $0x8040201008040201, R5 \
	VDUP R5, V31.D2

// GATHER sums the weights of each eight bytes of V4-V7, which leaves their 64 bits in R5.
#define GATHER \
	VAND  V31.B16, V4.B16, V4.B16 \
	VAND  V31.B16, V5.B16, V5.B16 \
	VAND  V31.B16, V6.B16, V6.B16 \
	VAND  V31.B16, V7.B16, V7.B16 \
	VADDP V5.B16, V4.B16, V4.B16  \
	VADDP V7.B16, V6.B16, V6.B16  \
	VADDP V6.B16, V4.B16, V4.B16  \
	VADDP V4.B16, V4.B16, V4.B16  \
	VMOV  V4.D[0], R5

// EACH applies a test to V0-V3, and gathers what it finds.
#define EACH(test) \
	test(V0, V4) \
	test(V1, V5) \
	test(V2, V6) \
	test(V3, V7) \
	GATHER

// OR_EQUAL adds to dst the bytes of src that are those of wanted.
#define OR_EQUAL(wanted, src, dst) \
	VCMEQ wanted.B16, src.B16, V8.B16 \
	VORR  V8.B16, dst.B16, dst.B16

// AT_MOST finds the bytes of src that do not exceed those of limit.
#define AT_MOST(limit, src, dst) \
	VUMIN limit.B16, src.B16, V8.B16 \
	VCMEQ V8.B16, src.B16, dst.B16

// IN_SET finds the bytes that are one of V16-V21, or less than V22. V23 is all ones.
#define IN_SET(src, dst) \
	AT_MOST(src, V22, dst)          \
	VEOR V23.B16, dst.B16, dst.B16  \
	OR_EQUAL(V16, src, dst)         \
	OR_EQUAL(V17, src, dst)         \
	OR_EQUAL(V18, src, dst)         \
	OR_EQUAL(V19, src, dst)         \
	OR_EQUAL(V20, src, dst)         \
	OR_EQUAL(V21, src, dst)

// func mark(b Bitmap, text string, set *Set)
TEXT ·mark(SB), NOSPLIT, $0-48
	MOVD b_base+0(FP), R0
	MOVD text_base+24(FP), R3
	MOVD text_len+32(FP), R4
	MOVD set+40(FP), R1
	LSR  $6, R4
	CBZ  R4, done

	WEIGHTS
	VLD4R.P 4(R1), [V16.B16, V17.B16, V18.B16, V19.B16]
	VLD3R   (R1), [V20.B16, V21.B16, V22.B16]
	VMOVI   $0xff, V23.B16

loop:
	VLD1.P 64(R3), [V0.B16, V1.B16, V2.B16, V3.B16]
	EACH(IN_SET)
	MOVD.P R5, 8(R0)
	SUB    $1, R4
	CBNZ   R4, loop

done:
	RET

#define STOP(src, dst) \
	AT_MOST(V16, src, dst)  \
	OR_EQUAL(V17, src, dst) \
	OR_EQUAL(V18, src, dst)

#define DIGIT(src, dst) \
	VSUB V19.B16, src.B16, dst.B16 \
	AT_MOST(V20, dst, dst)

// SPACE looks up the tab and the line ends in V22, which gives 0 for a byte past its end.
#define SPACE(src, dst) \
	VTBL src.B16, [V22.B16], dst.B16 \
	OR_EQUAL(V21, src, dst)

// func index(stops, nonDigits, nonSpaces Bitmap, text string)
TEXT ·index(SB), NOSPLIT, $0-88
	MOVD stops_base+0(FP), R0
	MOVD nonDigits_base+24(FP), R1
	MOVD nonSpaces_base+48(FP), R2
	MOVD text_base+72(FP), R3
	MOVD text_len+80(FP), R4
	LSR  $6, R4
	CBZ  R4, done

	WEIGHTS
	VMOVI $0x1f, V16.B16               // the last control character
	VMOVI $0x22, V17.B16               // a quote
	VMOVI $0x5c, V18.B16               // a backslash
	VMOVI $0x30, V19.B16               // the digit 0
	VMOVI $9, V20.B16
	VMOVI $0x20, V21.B16               // a space
	VMOVQ $0, $0x0000ff0000ffff00, V22 // all ones at 9, 10 and 13

loop:
	VLD1.P 64(R3), [V0.B16, V1.B16, V2.B16, V3.B16]
	EACH(STOP)
	MOVD.P R5, 8(R0)
	EACH(DIGIT)
	MVN    R5, R5
	MOVD.P R5, 8(R1)
	EACH(SPACE)
	MVN    R5, R5
	MOVD.P R5, 8(R2)
	SUB    $1, R4
	CBNZ   R4, loop

done:
	RET
