//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// The bytes 0 to 63.
DATA lanes<>+0(SB)/8, $0x0706050403020100
DATA lanes<>+8(SB)/8, $0x0f0e0d0c0b0a0908
DATA lanes<>+16(SB)/8, $0x1716151413121110
DATA lanes<>+24(SB)/8, $0x1f1e1d1c1b1a1918
DATA lanes<>+32(SB)/8, $0x2726252423222120
DATA lanes<>+40(SB)/8, $0x2f2e2d2c2b2a2928
DATA lanes<>+48(SB)/8, $0x3736353433323130
DATA lanes<>+56(SB)/8, $0x3f3e3d3c3b3a3938
GLOBL lanes<>(SB), RODATA|NOPTR, $64

#define SPREAD(c, z) MOVL $c, AX; VPBROADCASTB AX, z

// What passes from one block of 64 bytes to the next.
#define BLOCK    SI
#define LEFT     CX  // bytes of the text, from BLOCK on
#define WRITTEN  DI  // bytes of the skeleton
#define INSIDE   R8  // all ones if the last block ended inside a string
#define ESCAPING R9  // 1 if it ended in a backslash that opens an escape
#define CARRYING R10 // 1 if it ended in a string that has an escape
#define DOUBTS   R11
#define DIGITS   R14 // its digits
#define LEADING  R15 // its zeros that open a number
#define POINTS   K6  // its points
#define PREVIOUS Z1  // its bytes
#define BASE     Z2  // this block's offset, in each of 32 words
#define LONG     K7  // long escapes

// STRINGS takes the quotes that are not escaped, in R13. Multiplying without carries by all ones flips every
// bit from each of them on. DX gets the strings with their quotes, and R13 the strings without.
#define STRINGS \
	VMOVQ R13, X4; VPCLMULQDQ $0, X14, X4, X4; VMOVQ X4, DX; \
	XORQ INSIDE, DX; MOVQ DX, INSIDE; SARQ $63, INSIDE; \
	ANDNQ DX, R13, AX; ORQ R13, DX; MOVQ AX, R13

// BEHIND gives z, for each byte of the block, the one n places before it.
#define BEHIND(n, z) SPREAD(64-n, z); VPADDB Z18, z, z; VPERMI2B Z0, PREVIOUS, z

// func makeSkeleton(text string, skeleton *byte, offsets *uint16, rules *rules) (size int, doubts, longEscapes uint64)
//
// A mask has one bit for each byte of the block, the first byte's lowest. The ways to find escapes and
// strings are from Langdale and Lemire, "Parsing Gigabytes of JSON per Second".
TEXT ·makeSkeleton(SB), NOSPLIT, $0-64
	VMOVDQU8 lanes<>(SB), Z18 // first, since in a shared library this takes R15
	MOVQ text_base+0(FP), BLOCK
	MOVQ text_len+8(FP), LEFT
	XORL WRITTEN, WRITTEN
	XORL INSIDE, INSIDE
	XORL ESCAPING, ESCAPING
	XORL CARRYING, CARRYING
	XORL DOUBTS, DOUBTS
	XORL DIGITS, DIGITS
	XORL LEADING, LEADING
	VPXOR X1, X1, X1
	VPXOR X2, X2, X2
	KXORQ POINTS, POINTS, POINTS
	KXORQ LONG, LONG, LONG

	VPCMPEQB X14, X14, X14
	SPREAD(0x20, Z20) // space
	SPREAD(0x22, Z21) // "
	SPREAD(0x2e, Z22) // .
	SPREAD(0x30, Z23) // 0
	SPREAD(0x31, Z24) // 1
	SPREAD(0x3a, Z25) // :
	SPREAD(0x5c, Z26) // backslash
	MOVL $64, AX
	VPBROADCASTW AX, Z27

block:
	// K1 has the bytes that are text. The load touches no others.
	MOVQ $-1, AX
	BZHIQ LEFT, AX, BX
	CMPQ LEFT, $64
	CMOVQLT BX, AX
	KMOVQ AX, K1
	VMOVDQU8.Z (BLOCK), K1, Z0
	PREFETCHT0 1024(BLOCK) // the next events

	VPCMPEQB Z21, Z0, K2
	KMOVQ K2, R13
	VPCMPEQB Z26, Z0, K2
	KMOVQ K2, R12
	MOVQ R12, AX
	ORQ CARRYING, AX
	JNZ escapes
	STRINGS

characters:
	// With a sign, both control characters and bytes that are not ASCII are less than a space.
	VPCMPB $1, Z20, Z0, K1, K2
	VPMOVB2M PREVIOUS, K3
	KORTESTQ K2, K3
	JNZ unusual

numbers:
	VMOVDQA64 Z0, PREVIOUS
	VPCMPB $5, Z23, Z0, K2     // not less than
	VPCMPB $1, Z25, Z0, K2, K4 // less than
	KMOVQ K4, BX
	MOVQ BX, R12
	SHLQ $1, DIGITS, R12       // R12 gets the bytes that follow a digit
	MOVQ BX, DIGITS

	// A zero opens a number if it follows no digit and no point. No digit may follow that one.
	KMOVQ POINTS, AX
	VPCMPEQB Z22, Z0, POINTS
	KMOVQ POINTS, DX
	SHLQ $1, AX, DX
	ORQ R12, DX
	ORQ R13, DX
	VPCMPEQB Z23, Z0, K2
	KMOVQ K2, AX
	ANDNQ AX, DX, DX
	MOVQ DX, AX
	SHLQ $1, LEADING, AX
	MOVQ DX, LEADING
	ANDQ BX, AX
	ORQ AX, DOUBTS

	// Keep all but the content of strings and the digits that follow another.
	ANDQ BX, R12
	ORQ R13, R12
	KMOVQ K1, AX
	ANDNQ AX, R12, AX
	KMOVQ AX, K2
	POPCNTQ AX, AX
	VMOVDQU8 Z24, K4, Z0
	VPCOMPRESSB.Z Z0, K2, Z4
	MOVQ skeleton+16(FP), BX
	VMOVDQU8 Z4, (BX)(WRITTEN*1)
	VPCOMPRESSB.Z Z18, K2, Z4
	VPMOVZXBW Y4, Z5
	VPADDW BASE, Z5, Z5
	MOVQ offsets+24(FP), BX
	VMOVDQU16 Z5, (BX)(WRITTEN*2)
	CMPQ AX, $32
	JLE next
	VEXTRACTI64X4 $1, Z4, Y4
	VPMOVZXBW Y4, Z5
	VPADDW BASE, Z5, Z5
	VMOVDQU16 Z5, 64(BX)(WRITTEN*2)

next:
	ADDQ AX, WRITTEN
	VPADDW Z27, BASE, BASE
	ADDQ $64, BLOCK
	SUBQ $64, LEFT
	JGT block

	MOVQ WRITTEN, size+40(FP)
	MOVQ DOUBTS, doubts+48(FP)
	KMOVQ LONG, AX
	MOVQ AX, longEscapes+56(FP)
	VZEROUPPER
	RET

escapes:
	// R12 has the backslashes. DX gets the escaped bytes: of a run of backslashes and the byte after it, every second
	// one. Adding its first bit to each run that starts at an odd place clears it, which tells the two kinds apart.
	ANDNQ R12, ESCAPING, BX
	LEAQ (ESCAPING)(BX*2), DX
	MOVQ $0x5555555555555555, AX
	ORQ DX, AX
	ANDNQ BX, AX, AX
	ADDQ BX, AX
	SETCS ESCAPING
	MOVQ $0x5555555555555555, BX
	ADDQ AX, AX
	XORQ BX, AX
	ANDQ AX, DX
	ANDNQ R13, DX, R13

	KMOVQ DX, K2
	MOVQ rules+32(FP), AX
	VMOVDQU8 rules_shortEscapes(AX), Z4
	VPERMT2B rules_shortEscapes+64(AX), Z0, Z4
	VPCMPB $4, Z4, Z0, K2, K2 // not equal
	KORQ K2, LONG, LONG
	STRINGS

	// Adding its backslashes to a string carries a bit to the byte after it. After a key, that is a colon or a space.
	NEGQ CARRYING
	ADCQ DX, R12
	MOVL $0, CARRYING
	SETCS CARRYING
	ANDNQ R12, DX, R12
	VPCMPEQB Z25, Z0, K2
	VPCMPEQB Z20, Z0, K3
	KORQ K2, K3, K2
	KMOVQ K2, AX
	ANDQ R12, AX
	ORQ AX, DOUBTS
	JMP characters

unusual:
	// In UTF-8, the first byte of a character says how many follow it, and bounds the second.
	BEHIND(1, Z5)
	SPREAD(0xc0, Z6)
	VPCMPUB $5, Z6, Z5, K2
	VPCMPB $1, Z6, Z0, K3 // 0x80 to 0xbf
	MOVQ rules+32(FP), AX
	VPERMB rules_leastSecond(AX), Z5, Z4
	VPERMB rules_mostSecond(AX), Z5, Z5
	VPMAXUB Z0, Z4, Z4
	VPMINUB Z5, Z4, Z4
	VPCMPB $4, Z4, Z0, K2, K5
	BEHIND(2, Z5)
	SPREAD(0xe0, Z6)
	VPCMPUB $5, Z6, Z5, K4
	KORQ K4, K2, K2
	BEHIND(3, Z5)
	SPREAD(0xf0, Z6)
	VPCMPUB $5, Z6, Z5, K4
	KORQ K4, K2, K2
	KXORQ K3, K2, K2
	KORQ K5, K2, K2
	VPCMPUB $1, Z20, Z0, K1, K3 // control characters
	KORQ K3, K2, K2
	KMOVQ K2, AX
	ORQ AX, DOUBTS
	JMP numbers
