// variants: default thread
// Inline PTX, against what its manual says each instruction gives.
#include <algorithm>
#include <cmath>

#include "compare.cuh"

typedef unsigned __int128 Wide;

// The cases see three words: a is any, b has any length, and c is small.
#define CASES(X) \
	X("mad.hi.s32 %0, %1, %2, %3;", ((long)(int)a * (int)b >> 32) + c) \
	X("mul24.hi.u32 %0, %1, %2;", (a & 0xffffffL) * (b & 0xffffff) >> 16) \
	X("{.reg .s64 w; .reg .b32 t<2>; mul.wide.s32 w, %1, -3;" \
	  "mov.b64 {t0, t1}, w; xor.b32 %0, t0, t1;}", \
	    (int)a * -3L ^ (int)a * -3L >> 32) \
	X("add.sat.s32 %0, %1, %2;", \
	    std::clamp<long>((long)(int)a + (int)b, INT32_MIN, INT32_MAX)) \
	X("sad.s32 %0, %1, %2, 0x10;", labs((long)(int)a - (int)b) + 16) \
	X("rem.u32 %0, %1, 1000; min.s32 %0, %0, %2;", \
	    std::min<int>(a % 1000, b)) \
	X("dp4a.s32.u32 %0, %1, 0x02000080U, %3;", \
	    (signed char)a * 128 + (signed char)(a >> 24) * 2 + c) \
	X("vabsdiff4.u32.u32.u32.add %0, %1, 0x00ff0080, %3;", \
	    abs((int)(a & 255) - 128) + (a >> 8 & 255) + 255 - (a >> 16 & 255) + \
		(a >> 24) + c) \
	X("vabsdiff2.u32.s32.u32.add %0, %1, %2, 0;", \
	    abs((short)a - (int)(b & 65535)) + abs((short)(a >> 16) - (int)(b >> 16))) \
	X("shl.b32 %0, %1, %3;", c < 32 ? a << c : 0) \
	X("shr.s32 %0, %1, %3;", (int)a >> std::min(c, 31u)) \
	X("shf.r.clamp.b32 %0, %1, %2, %3;", \
	    ((uint64_t)b << 32 | a) >> std::min(c, 32u)) \
	X("shf.l.wrap.b32 %0, %1, %2, %3;", \
	    ((uint64_t)b << 32 | a) << c % 32 >> 32) \
	X("vshl.u32.u32.u32.clamp.add %0, %1, %3, %2;", \
	    (c < 32 ? a << c : 0) + b) \
	X("lop3.b32 %0, %1, %2, %3, 0x1a;", (a & b | c) ^ a) \
	X("bfind.u32 %0, %2;", b ? 31 - __builtin_clz(b) : -1) \
	X("brev.b32 %0, %2; clz.b32 %0, %0;", b ? __builtin_ctz(b) : 32) \
	X("bfe.u32 %0, %1, 7, %3;", a >> 7 & ((1UL << c) - 1)) \
	X("bfe.s32 %0, %1, %3, 9;", (long)(int)a >> c << 55 >> 55) \
	X("bfi.b32 %0, %1, %2, %3, 11;", \
	    b & ~(0x7ffUL << c) | (a & 0x7ffUL) << c) \
	X("prmt.b32 %0, %1, %2, 0xb407;", \
	    b >> 24 | (a & 255) << 8 | (b & 255) << 16 | \
		((int)a >> 31 & 0xff000000)) \
	X("{ .reg .pred p, q; setp.lt.s32 p|q, %1, %2; /* either */\n" \
	  "@p mov.u32 %0, 5; @q selp.u32 %0, 6, 7, !p; // done\n}", \
	    (int)a < (int)b ? 5 : 6) \
	X("{ .reg .pred p; setp.ne.u32 p, %3, 3; set.hi.and.u32.u32 %0, %1, %2, p; }", \
	    -(a > b && c != 3)) \
	X("{ .reg .pred p; .reg .u32 n; mov.u32 n, %3; mov.u32 %0, 0;" \
	  "again%=: add.u32 %0, %0, n; setp.gt.s32 p, n, 0; sub.u32 n, n, 1;" \
	  "@p bra again%=; }", \
	    c *(c + 1) / 2) \
	X("cvt.sat.u8.s32 %0, %2;", std::clamp((int)b, 0, 255)) \
	X("cvt.s32.s8 %0, %1;", (signed char)a) \
	X("{ .reg .f32 x; cvt.rn.f32.u32 x, %2; fma.rn.f32 x, x, 0f3F000000, -2.5;" \
	  "cvt.rmi.s16.f32 %0, x; }", \
	    (int)std::min(floorf(fmaf(b, 0.5f, -2.5f)), 32767.0f)) \
	X("{ .reg .f32 x; .reg .pred p; mov.b32 x, %2; add.ftz.f32 x, x, 0.0;" \
	  "setp.gtu.f32 p, x, 0.0; selp.b32 %0, 1, 0, p; }", \
	    !(reinterpret<float>(b) < 0x1p-126f)) \
	X("mov.u32 %0, %%lanemask_le;", (2u << thread % 32) - 1) \
	X("{ .reg .u32 t; mov.u32 t, %%ctaid.x; mov.u32 %0, %%warpid;" \
	  "mad.lo.u32 %0, t, 2, %0; }", \
	    thread / 32) \
	X("{ .reg .pred p; mov.u32 %0, %%laneid; shfl.sync.up.b32 %0|p, %0, 3, 0x1800, -1;" \
	  "@!p add.u32 %0, %0, 100; }", \
	    thread % 8 < 3 ? thread % 32 + 100 : thread % 32 - 3) \
	X("mov.u32 %0, %%laneid; shfl.sync.idx.b32 %0, %0, %3, 0x101f, -1;", \
	    (thread & 16) + c % 16) \
	X("{ .reg .pred p; mov.u32 %0, %%laneid; setp.lt.u32 p, %0, 5;" \
	  "vote.sync.ballot.b32 %0, !p, -1; }", \
	    ~31u) \
	X("mov.u32 %0, %%laneid; and.b32 %0, %0, 3; match.any.sync.b32 %0, %0, -1;", \
	    0x11111111u << thread % 4) \
	X("{ .reg .pred p; mov.u32 %0, %%tid.x; setp.lt.u32 p, %0, 41;" \
	  "bar.red.popc.u32 %0, 0, p; }", \
	    41)

#define COUNT(text, expected) +1
const int THREADS = 256, ROW = 0 CASES(COUNT) + 10;

#define OPERANDS \
	unsigned a = mix(thread, 1), c = mix(thread, 2) % 40; \
	unsigned b = (unsigned)mix(thread, 3) >> thread % 32

__global__ void
assemble(unsigned *out, ulonglong2 *pairs)
{
	__shared__ unsigned cells[64];
	int thread = blockIdx.x * blockDim.x + threadIdx.x;
	OPERANDS;

	out += ROW * thread;
#define RUN(text, expected) \
	asm volatile(text : "=r"(*out++) : "r"(a), "r"(b), "r"(c));
	CASES(RUN)

	// The carry passes from one statement to the next.
	unsigned low = a, high = b;

	asm volatile("add.cc.u32 %0, %0, %1;" : "+r"(low) : "r"(b));
	asm volatile("madc.hi.cc.u32 %0, %1, %1, %0;" : "+r"(high) : "r"(a));
	asm volatile("addc.u32 %0, 0, %1;" : "=r"(out[0]) : "n"(-1));
	out[1] = low ^ high;

	unsigned shared = __cvta_generic_to_shared(cells);
	uint64_t x, y;

	asm volatile("st.shared.u32 [%0], %1;" ::"r"(shared + 4 * threadIdx.x),
	    "r"(a)
	    : "memory");
	asm volatile("bar.sync 0;" ::: "memory");
	asm volatile("ld.shared.v2.u32 {%0, _}, [%1+8];"
	    : "=r"(out[2])
	    : "r"(shared));
	asm volatile("st.cg.v2.u64 [%0], {%1, 7};" ::"l"(pairs + thread),
	    "l"(3UL * a)
	    : "memory");
	asm volatile("red.global.add.u64 [%0+-8], -2;" ::"l"(pairs + thread + 1)
	    : "memory");
	asm volatile("ld.cg.v2.u64 {%0, %1}, [%2];"
	    : "=l"(x), "=l"(y)
	    : "l"(pairs + thread)
	    : "memory");
	asm("mul.hi.u64 %0, %0, %1;" : "+l"(x) : "l"(y << 61));
	out[3] = x;
	asm("ld.s8 %0, [%1];"
	    : "=r"(out[4])
	    : "l"(cells + threadIdx.x)
	    : "memory");
	out[5] = __nvvm_shfl_sync_bfly_i32(~0u, thread, 5, 31);
	out[6] = __nvvm_read_ptx_sreg_lanemask_gt();
	out[7] = __nvvm_bar0_or(threadIdx.x == 9);
	out[8] = 1;
	if (thread % 3)
		asm volatile("exit;");
	out[8] = 2;
}

int
main()
{
	Buffer<unsigned> results(ROW * THREADS);
	Buffer<ulonglong2> pairs(THREADS);

	assemble<<<THREADS / 64, 64>>>(results.send(), pairs.device);
	results.receive();
	for (int thread = 0; thread < THREADS; thread++) {
		const unsigned *out = &results[ROW * thread];
		OPERANDS;
		uint64_t low = (uint64_t)a + b;
		uint64_t high = ((uint64_t)a * a >> 32) + b + (low >> 32);

#define CHECK(text, expected) \
	EXPECT(*out == (unsigned)(expected), \
	    "%s of %x, %x, %u gives %x, not %x", text, a, b, c, *out, \
	    (unsigned)(expected)); \
	out++;
		CASES(CHECK)
		CHECK("addc", (high >> 32) - 1)
		CHECK("madc", low ^ high)
		CHECK("ld.shared", mix(thread / 64 * 64 + 2, 1))
		CHECK("ld.cg", (Wide)(3UL * a) * (5UL << 61) >> 64)
		CHECK("ld.s8", (signed char)a)
		CHECK("shuffle builtin", thread ^ 5)
		CHECK("register builtin", ~1u << thread % 32)
		CHECK("barrier builtin", 1)
		CHECK("exit", thread % 3 ? 1 : 2)
	}
	return failures != 0;
}
