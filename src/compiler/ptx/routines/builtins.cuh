/*
 * Heddle's builtins as NVIDIA's instructions, for heddlecc -ptx.  The routine
 * real_NAME stands for __heddle_NAME.
 * These alone may use inline PTX, since LLVM's back end is what reads them.
 */
#define REAL(Result, name, parameters, ...) \
	ROUTINE(Result, real_##name) parameters \
	{ \
		return __VA_ARGS__; \
	}
#define REAL_SHUFFLE(name, mode, clamp) \
	REAL(unsigned, shuffle_##name, \
	    (unsigned mask, unsigned value, unsigned lane, unsigned width), \
	    __nvvm_shfl_sync_##mode##_i32(mask, value, lane, \
		(32 - width) << 8 | clamp))
#define INSTRUCTION(Result, constraint, text, ...) \
	({ \
		Result result; \
\
		asm(text : "=" constraint(result) : __VA_ARGS__); \
		result; \
	})

REAL(bool, vectorized, (), false)
REAL(bool, has_library, (), true)
REAL(int, cl_hd_has_cuda_math_f32, (float), 1)
REAL(int, cl_hd_has_ptx_i32, (int), 1)
REAL(unsigned, lane, (), __nvvm_read_ptx_sreg_laneid())
REAL(unsigned, dynamic_shared_size, (),
    INSTRUCTION(unsigned, "r", "mov.u32 %0, %%dynamic_smem_size;"))
REAL_SHUFFLE(index, idx, 31)
REAL_SHUFFLE(up, up, 0)
REAL_SHUFFLE(down, down, 31)
REAL_SHUFFLE(xor, bfly, 31)
REAL(unsigned, ballot, (unsigned mask, bool vote),
    __nvvm_vote_ballot_sync(mask, vote))
REAL(unsigned, active_mask, (), __nvvm_activemask())
REAL(void, sync_warp, (unsigned mask), __nvvm_bar_warp_sync(mask))
REAL(unsigned, barrier_count, (bool vote), __nvvm_bar0_popc(vote))
REAL(void, fence_block, (), __nvvm_membar_cta())
REAL(void, fence_device, (), __nvvm_membar_gl())
REAL(wide_word, clock, (), __nvvm_read_ptx_sreg_clock64())
REAL(unsigned, space, (const void *pointer),
    __nvvm_isspacep_shared(pointer) + 2 * __nvvm_isspacep_local(pointer))

extern "C" __attribute__((device, noreturn)) void __assertfail(const char *,
    const char *, unsigned, const char *, size_t);
REAL(void, assert_fail,
    (const char *text, const char *file, unsigned line, const char *function),
    __assertfail(text, file, line, function, 1))

#define REAL_FORMAT(name, pairs, type) \
	REAL(unsigned, cl_hd_##name##_nearest_f32, (float x), \
	    INSTRUCTION(unsigned short, "h", "cvt.rn." type ".f32 %0, %1;", "f"(x))) \
	REAL(unsigned, cl_hd_##name##_fma_i32, (unsigned a, unsigned b, unsigned c), \
	    INSTRUCTION(unsigned short, "h", "fma.rn." type " %0, %1, %2, %3;", \
		"h"((short)a), "h"((short)b), "h"((short)c))) \
	REAL(unsigned, cl_hd_##name##_fma2_i32, (unsigned a, unsigned b, unsigned c), \
	    INSTRUCTION(unsigned, "r", "fma.rn." type "x2 %0, %1, %2, %3;", "r"(a), \
		"r"(b), "r"(c))) \
	ROUTINE(unsigned, real_atomic_add_##pairs)(unsigned *address, unsigned x) \
	{ \
		asm volatile("atom.add.noftz." type "x2 %0, [%1], %0;" \
			     : "+r"(x) : "l"(address) : "memory"); \
		return x; \
	}
REAL_FORMAT(half, halves, "f16")
REAL_FORMAT(brain, brains, "bf16")
REAL(float, cl_hd_half_widen_i32, (unsigned bits),
    INSTRUCTION(float, "f", "cvt.f32.f16 %0, %1;", "h"((short)bits)))

#define APPROXIMATE(opcode, x) \
	INSTRUCTION(float, "f", opcode ".approx.f32 %0, %1;", "f"(x))
#define REAL_NATIVE(name, ...) \
	REAL(float, cl_native_##name##_f32, (float x), __VA_ARGS__)
REAL_NATIVE(exp, APPROXIMATE("ex2", x * 1.44269504f))
REAL_NATIVE(exp2, APPROXIMATE("ex2", x))
REAL_NATIVE(exp10, APPROXIMATE("ex2", x * 3.32192809f))
REAL_NATIVE(log, APPROXIMATE("lg2", x) * 0.693147181f)
REAL_NATIVE(log2, APPROXIMATE("lg2", x))
REAL_NATIVE(log10, APPROXIMATE("lg2", x) * 0.301029996f)
REAL_NATIVE(sin, APPROXIMATE("sin", x))
REAL_NATIVE(cos, APPROXIMATE("cos", x))
REAL(float, cl_native_divide_f32, (float a, float b),
    INSTRUCTION(float, "f", "div.approx.f32 %0, %1, %2;", "f"(a), "f"(b)))
