// flags: -arch=sm_90
// Every kind of mma.sync, ldmatrix, stmatrix and movmatrix: a digest of what each
// lane gets.  The operands are small enough for all sums to be exact.
#include <cstdio>

#define D4 "{%0, %1, %2, %3}"
#define D2 "{%0, %1}"
#define A4 "{%4, %5, %6, %7}"
#define A2 "{%4, %5}"
#define B2 "{%8, %9}"
#define MMA(kind, d, a, b) "mma.sync.aligned." kind " " d ", " a ", " b ", " d ";"
#define FROM_SHARED(kind, d) "ldmatrix.sync.aligned.m8n8." kind ".shared.b16 " d ", [%10];"

// The text, the bits that operands may have, and the bits that are always set in
// them; then the same for the sums.
#define F16 0x83008300, 0x3c003c00
#define BF16 0x80608060, 0x3f803f80
#define F32 0x80600000, 0x3f800000
#define BYTES 0x83838383, 0x38383838
#define ANY ~0u, 0
#define CASES(X) \
	X(MMA("m16n8k16.row.col.f32.f16.f16.f32", D4, A4, B2), F16, F32) \
	X(MMA("m16n8k8.row.col.f32.f16.f16.f32", D4, A2, "{%8}"), F16, F32) \
	X(MMA("m16n8k16.row.col.f16.f16.f16.f16", D2, A4, B2), F16, F16) \
	X(MMA("m16n8k16.row.col.f32.bf16.bf16.f32", D4, A4, B2), BF16, F32) \
	X(MMA("m16n8k8.row.col.f32.tf32.tf32.f32", D4, A4, B2), 0x80601fff, 0x3f800000, F32) \
	X(MMA("m16n8k4.row.col.f32.tf32.tf32.f32", D4, A2, "{%8}"), F32, F32) \
	X(MMA("m16n8k32.row.col.f32.e4m3.e5m2.f32", D4, A4, B2), BYTES, F32) \
	X(MMA("m16n8k32.row.col.s32.s8.u8.s32", D4, A4, B2), ANY, ANY) \
	X(MMA("m16n8k16.row.col.satfinite.s32.u8.u8.s32", D4, A2, "{%8}"), ANY, 0xfffff, 0x7ff00000) \
	X(MMA("m8n8k16.row.col.s32.s8.s8.s32", D2, "{%4}", "{%8}"), ANY, ANY) \
	X(MMA("m16n8k64.row.col.s32.u4.s4.s32", D4, A4, B2), ANY, ANY) \
	X("{ .reg .f64 a, b, c, d; cvt.f64.f32 a, %4; cvt.f64.f32 b, %8;" \
	  "cvt.f64.f32 c, %0; cvt.f64.f32 d, %1;" \
	  MMA("m8n8k4.row.col.f64.f64.f64.f64", "{c, d}", "{a}", "{b}") \
	  "cvt.rn.f32.f64 %0, c; cvt.rn.f32.f64 %1, d; }", F32, F32) \
	X(FROM_SHARED("x1", "{%0}"), ANY, ANY) \
	X(FROM_SHARED("x4.trans", D4), ANY, ANY) \
	X("bar.warp.sync -1; stmatrix.sync.aligned.m8n8.x2.trans.shared.b16 [%10], " A2 ";" \
	  "bar.warp.sync -1;" FROM_SHARED("x4", D4), ANY, ANY) \
	X("movmatrix.sync.aligned.m8n8.trans.b16 %0, %4;", ANY, ANY)

#define TEXT(text, ...) text,
const char *const texts[] = {CASES(TEXT)};
const int COUNT = sizeof texts / sizeof *texts;

__managed__ unsigned digests[COUNT];

__device__ unsigned
mix(unsigned x)
{
	x = (x ^ x >> 16) * 0x7feb352d;
	return x ^ x >> 15;
}

struct Operands {
	unsigned d[4], x[6];

	__device__
	Operands(unsigned any, unsigned set, unsigned any_sum, unsigned set_sum)
	{
		unsigned seed = mix(threadIdx.x + 1);

#pragma unroll
		for (int i = 0; i < 6; i++) {
			x[i] = (seed * (0x9e3779b1 * i + 77) & any) | set;
			d[i % 4] = (seed * (0x85ebca6b * i + 5) & any_sum) | set_sum;
		}
	}
};

__global__ void
evaluate()
{
	__shared__ uint4 rows[64];
	unsigned *sum = digests, t = threadIdx.x;
	unsigned row = __cvta_generic_to_shared(&rows[t ^ 5]);

	rows[t] = {mix(t), mix(t + 64), mix(t + 128), mix(t + 192)};
	__syncthreads();
#define RUN(text, ...) \
	{ \
		Operands o(__VA_ARGS__); \
\
		asm volatile(text \
		    : "+r"(o.d[0]), "+r"(o.d[1]), "+r"(o.d[2]), "+r"(o.d[3]) \
		    : "r"(o.x[0]), "r"(o.x[1]), "r"(o.x[2]), "r"(o.x[3]), \
		    "r"(o.x[4]), "r"(o.x[5]), "r"(row) \
		    : "memory"); \
		atomicAdd(sum++, \
		    mix(o.d[0] + 3 * mix(o.d[1] + 5 * mix(o.d[2] + 7 * mix(o.d[3] + t))))); \
	}
	CASES(RUN)
}

int
main()
{
	evaluate<<<1, 64>>>();
	cudaDeviceSynchronize();
	for (int i = 0; i < COUNT; i++)
		printf("%08x %.70s\n", digests[i], texts[i]);
}
