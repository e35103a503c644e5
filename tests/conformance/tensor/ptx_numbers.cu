// flags: -arch=sm_90
// PTX on short floating types, in directed roundings and on bit fields: a digest of
// each instruction's results.
#include <cstdio>

// The operands are three words.  %0 is the result, and the rest are declared.
#define H1(op) "mov.b32 {x, _}, %1; " op " x, x; mov.b32 %0, {x, x};"
#define H2(op) "mov.b32 {x, y}, %1; " op " x, x, y; mov.b32 %0, {x, x};"
#define TO_H(op) op " x, %1; mov.b32 %0, {x, x};"
#define FROM_H(op) "mov.b32 {x, _}, %1; " op " %0, x;"
#define WIDE "mov.b64 w, {%1, %2};"
#define FOLD "mov.b64 {%0, t}, w; xor.b32 %0, %0, t;"
#define TEST(op) op "; selp.u32 %0, 1, 0, p;"
// A NaN's bits are not promised.
#define NO_NAN "testp.number.f32 p, %0; selp.b32 %0, %0, 0, p;"
#define NO_WIDE_NAN "testp.number.f64 p, w; selp.b64 w, w, 0, p;"

#define CASES(X) \
	X(H2("add.f16")) X(H2("sub.rn.ftz.f16")) X(H2("mul.sat.f16")) \
	X(H2("min.f16")) X(H2("max.NaN.bf16")) X(H2("add.rn.bf16")) \
	X("add.f16x2 %0, %1, %2;") X("mul.rn.bf16x2 %0, %1, %2;") \
	X("fma.rn.f16x2 %0, %1, %2, %3;") X("fma.rn.relu.bf16x2 %0, %1, %2, %3;") \
	X("max.ftz.f16x2 %0, %1, %2;") \
	X("and.b32 t, %1, 0xbfffbfff; neg.f16x2 %0, t;") \
	X("and.b32 t, %1, 0xbfffbfff; abs.bf16x2 %0, t;") \
	X("mov.b32 {x, y}, %1; " TEST("setp.ltu.f16 p, x, y")) \
	X("setp.ge.bf16x2 p|q, %1, %2; selp.u32 %0, 1, 0, p; @q add.u32 %0, %0, 2;") \
	X("set.gt.f16x2.f16x2 %0, %1, %2;") X("set.neu.u32.f16x2 %0, %1, %2;") \
	X(TO_H("cvt.rn.f16.f32")) X(TO_H("cvt.rz.f16.f32")) \
	X(TO_H("cvt.rm.f16.f32")) X(TO_H("cvt.rp.bf16.f32")) \
	X(TO_H("cvt.rn.satfinite.f16.f32")) X(TO_H("cvt.rn.relu.bf16.f32")) \
	X(TO_H("cvt.rn.f16.s32")) X(TO_H("cvt.rz.bf16.u32")) \
	X(WIDE "cvt.rn.f16.s64 x, w; mov.b32 %0, {x, x};") \
	X("cvt.f64.f32 w, %1; testp.number.f64 p, w; selp.b64 w, w, 0, p;" \
	  "cvt.rn.f16.f64 x, w; mov.b32 %0, {x, x};") \
	X(FROM_H("cvt.f32.f16") NO_NAN) X(FROM_H("cvt.f32.bf16") NO_NAN) \
	X(FROM_H("cvt.rni.s32.f16")) X(FROM_H("cvt.rzi.u32.bf16")) \
	X(H1("cvt.rmi.f16.f16")) X(H1("cvt.rn.bf16.f16")) \
	X("cvt.rn.f16x2.f32 %0, %1, %2;") X("cvt.rz.relu.bf16x2.f32 %0, %1, %2;") \
	X("cvt.rna.tf32.f32 %0, %1;" NO_NAN "and.b32 %0, %0, 0xffffe000;") \
	X("cvt.rn.tf32.f32 %0, %1;" NO_NAN) \
	X("cvt.rn.satfinite.e4m3x2.f32 x, %1, %2; cvt.rn.f16x2.e4m3x2 %0, x;") \
	X("cvt.rn.satfinite.e5m2x2.f16x2 x, %1; mov.b32 %0, {x, x};") \
	X("cvt.rz.f32.s32 %0, %1;") X(WIDE "cvt.rp.f64.u64 w, w;" FOLD) \
	X(WIDE "cvt.rm.f32.f64 %0, w;" NO_NAN) \
	X("add.rz.f32 %0, %1, %2;" NO_NAN) X("mul.rp.ftz.f32 %0, %1, %2;" NO_NAN) \
	X("fma.rm.f32 %0, %1, %2, %3;" NO_NAN) X("div.rz.f32 %0, %1, %2;" NO_NAN) \
	X(WIDE "sqrt.rp.f64 w, w;" NO_WIDE_NAN FOLD) \
	X("min.NaN.f32 %0, %1, %2;" NO_NAN) \
	X(TEST("testp.normal.f32 p, %1")) X(TEST("testp.finite.f32 p, %1")) \
	X("and.b32 t, %2, 63; and.b32 %0, %3, 63; bmsk.clamp.b32 %0, %0, t;") \
	X("bmsk.wrap.b32 %0, %2, %3;") X("szext.wrap.s32 %0, %1, %3;") \
	X("and.b32 t, %3, 63; szext.clamp.u32 %0, %1, t;") \
	X("prmt.b32.f4e %0, %1, %2, %3;") X("prmt.b32.b4e %0, %1, %2, %3;") \
	X("prmt.b32.rc8 %0, %1, %2, %3;") X("prmt.b32.ecl %0, %1, %2, %3;") \
	X("prmt.b32.ecr %0, %1, %2, %3;") X("prmt.b32.rc16 %0, %1, %2, %3;") \
	X("dp2a.hi.s32.u32 %0, %1, %2, %3;") \
	X("redux.sync.min.s32 %0, %1, -1;") X("redux.sync.add.u32 %0, %1, -1;") \
	X(TEST("elect.sync _|p, -1"))

#define TEXT(text) text,
const char *const texts[] = {CASES(TEXT)};
const int COUNT = sizeof texts / sizeof *texts;

__managed__ unsigned digests[COUNT];

__device__ unsigned
mix(unsigned x)
{
	x = (x ^ x >> 16) * 0x7feb352d;
	x = (x ^ x >> 15) * 0x846ca68b;
	return x ^ x >> 16;
}

// Any bits; or a float that a half could hold; or one with few digits.
__device__ unsigned
operand(unsigned seed)
{
	unsigned x = mix(seed), kind = mix(~seed) % 4;

	return kind == 0 ? x
	    : kind == 1	 ? (x & 0x87ffffff) + 0x38000000
	    : kind == 2	 ? (x & 0x8fff9000) + 0x33000000
			 : x & 0xff80fc00;
}

__global__ void
evaluate()
{
	unsigned i = blockIdx.x * blockDim.x + threadIdx.x, result, *sum = digests;
	unsigned a = operand(3 * i), b = operand(3 * i + 1), c = mix(3 * i + 2);

#define RUN(text) \
	asm volatile("{ .reg .b16 x, y; .reg .b32 t; .reg .b64 w; .reg .pred p, q;" \
		     text "}" \
		     : "=r"(result) \
		     : "r"(a), "r"(b), "r"(c)); \
	atomicAdd(sum++, mix(result + i));
	CASES(RUN)
}

int
main()
{
	evaluate<<<64, 128>>>();
	cudaDeviceSynchronize();
	for (int i = 0; i < COUNT; i++)
		printf("%08x %s\n", digests[i], texts[i]);
}
