
/*
 * The instructions of AVX2 and AVX-512 that plain vector code does not reach.
 * These take all lanes at once, 32 bits to a lane.
 */
#ifdef __AVX2__
#define HV_HAS_X86

/* Fetch a line to write it.  A CPU without the instruction ignores it. */
#define HV_CLAIM(at) __asm__("prefetchw (%0)" : : "r"(at))

#define HV_FETCH_LINE(at) __builtin_prefetch((void *)(at))

#define HV_X86_BITS(i, x) \
	bits |= (uint)__builtin_ia32_movmskps256(as_float8(HV_PIECE(i, x))) << 8 * i

HD_INLINE vbool
hv_bits(vint x)
{
	vbool bits = 0;

#if defined(__AVX512DQ__) && HD_LANES == 32
	bits = __builtin_ia32_cvtd2mask512(x.lo) |
	    (uint)__builtin_ia32_cvtd2mask512(x.hi) << 16;
#elif defined(__AVX512DQ__) && HD_LANES == 16
	bits = __builtin_ia32_cvtd2mask512(x);
#else
	HV_PIECES(HV_X86_BITS, x);
#endif
	return bits;
}

#if HD_LANES == 32
#define hv_byte_bits(x) ((uint)__builtin_ia32_pmovmskb256(x))
#endif

#define HV_SHUFFLE_PIECE(x, source) \
	as_uint8(__builtin_ia32_permvarsi256(as_int8(x), as_int8(source)))

#ifdef __AVX512VL__
#define HV_X86_STORE(i, at, x, mask) \
	__builtin_ia32_storedqusi256_mask((void *)(at + 32 * i), \
	    as_int8(HV_PIECE(i, x)), (uchar)(mask >> 8 * i))
#else
#define HV_X86_STORE(i, at, x, mask) \
	hv_x86_store(at + 32 * i, HV_PIECE(i, x), mask >> 8 * i & 255)

typedef uint4 __attribute__((may_alias, aligned(4))) hv_four_words;

#define HV_X86_STORE_FOUR(at, x, first) \
	*(__global hv_four_words *)(at + 4 * (first)) = \
	    HV_SHUFFLE_PIECE(x, (uint8)(0, 1, 2, 3, 0, 0, 0, 0) + (first)).lo

/*
 * AVX2's masked store is slow on AMD.  So four or more lanes side by side go as
 * two plain stores, which may overlap.
 */
HD_INLINE void
hv_x86_store(ulong at, uint8 x, uint mask)
{
	if (!mask)
		return;
	if (mask + (mask & -mask) & mask || !(mask & mask >> 3)) {
		__builtin_ia32_maskstored256((void *)at,
		    (int8)mask << (int8)(31, 30, 29, 28, 27, 26, 25, 24), as_int8(x));
		return;
	}
	HV_X86_STORE_FOUR(at, x, (uint)__builtin_ctz(mask));
	HV_X86_STORE_FOUR(at, x, 28 - (uint)__builtin_clz(mask));
}
#endif
#define HV_STORE_SOME_i32(at, x, mask) HV_PIECES(HV_X86_STORE, at, x, mask)

/*
 * A vector of several registers gives a core several chains to work on at once.
 * But with only 16 registers, LLVM finishes one chain before it starts the next.
 * This empty instruction takes four registers together, which holds them in step.
 */
#if !defined(__AVX512F__) && HD_LANES == 32
#define HV_IN_STEP_f32 hv_in_step

HD_INLINE vfloat
hv_in_step(vfloat x)
{
	float8 a = x.lo.lo, b = x.lo.hi, c = x.hi.lo, d = x.hi.hi;

	__asm__("" : "+x"(a), "+x"(b), "+x"(c), "+x"(d));
	return (vfloat)(a, b, c, d);
}
#endif

/* PoCL's own functions round in software. */
#ifdef cl_khr_fp64
#define HV_X86_ROUND(name, f, mode) \
	HD_OVERLOAD float name(float x) { return f(x); } \
	HD_OVERLOAD double name(double x) { return f(x); } \
	HD_OVERLOAD float8 name(float8 x) \
	{ \
		return __builtin_ia32_roundps256(x, mode); \
	} \
	HD_OVERLOAD double8 name(double8 x) \
	{ \
		return (double8)(as_double4(__builtin_ia32_roundpd256(x.lo, mode)), \
		    as_double4(__builtin_ia32_roundpd256(x.hi, mode))); \
	}
HV_X86_ROUND(hv_rint, rint, 8)
HV_X86_ROUND(hv_floor, floor, 9)
HV_X86_ROUND(hv_ceil, ceil, 10)
HV_X86_ROUND(hv_trunc, trunc, 11)
#undef rint
#undef floor
#undef ceil
#undef trunc
#define rint hv_rint
#define floor hv_floor
#define ceil hv_ceil
#define trunc hv_trunc
#endif

/* The same steps as for a scalar, on all lanes at once. */
#ifdef HD_RSQRT
#define HV_X86_ESTIMATE(x) __builtin_ia32_rsqrt14ps512_mask(x, (float16)0, 0xffff)
#if HD_LANES == 8
HD_RSQRT(vfloat, __builtin_ia32_rsqrt14ps256_mask(x, (float8)0, 255))
#elif HD_LANES == 16
HD_RSQRT(vfloat, HV_X86_ESTIMATE(x))
#else
HD_RSQRT(vfloat, (vfloat)(HV_X86_ESTIMATE(x.lo), HV_X86_ESTIMATE(x.hi)))
#endif
#define HV_X86_RSQRT(i, x) 1 / sqrt(HV_PIECE(i, x))
#if HD_FP64
HD_OVERLOAD vdouble hd_rsqrt(vdouble x) { return (vdouble)(HV_PIECES(HV_X86_RSQRT, x)); }
#endif
#define HV_WAY_rsqrt unused, HV_WHOLE
#endif

/* These give INT_MIN for whatever is out of range, which C leaves undefined. */
#ifndef __AVX512F__
#define HV_X86_TRUNCATE_f32(i, x) \
	as_int8(__builtin_ia32_cvttps2dq256(HV_PIECE(i, x)))
#define HV_X86_TRUNCATE_f64(i, x) \
	(int8)(as_int4(__builtin_ia32_cvttpd2dq256(HV_PIECE(i, x).lo)), \
	    as_int4(__builtin_ia32_cvttpd2dq256(HV_PIECE(i, x).hi)))
#define HV_TRUNCATE(N, x) ((vint)(HV_PIECES(HV_X86_TRUNCATE_##N, x)))
#endif

#define HV_X86_GATHER(i, base, index, scale, on) \
	as_uint8(__builtin_ia32_gatherd_d256((int8)0, (const int *)base, \
	    HV_PIECE(i, index), HV_PIECE(i, on), scale))

HD_INLINE vuint
hv_x86_gather(ulong base, vint index, int scale, vbool mask)
{
	vint on = EXPAND(mask);

	if (scale == 8)
		return (vuint)(HV_PIECES(HV_X86_GATHER, base, index, 8, on));
	if (scale == 4)
		return (vuint)(HV_PIECES(HV_X86_GATHER, base, index, 4, on));
	if (scale == 2)
		return (vuint)(HV_PIECES(HV_X86_GATHER, base, index, 2, on));
	return (vuint)(HV_PIECES(HV_X86_GATHER, base, index, 1, on));
}

#if HD_LANES == 32
#define HV_X86_PICK(i, x, source) HV_SHUFFLE_PIECE(HV_PIECE(i, x), source)

/* Bits 3 and 4 of a source choose the piece; ?: tests them as the top bit. */
HD_INLINE uint8
hv_x86_permute_piece(vuint x, int8 source)
{
	uint8 low = source << 28 ? HV_X86_PICK(1, x, source)
				 : HV_X86_PICK(0, x, source);
	uint8 high = source << 28 ? HV_X86_PICK(3, x, source)
				  : HV_X86_PICK(2, x, source);

	return source << 27 ? high : low;
}

#define HV_X86_PERMUTE(i, x, source) \
	hv_x86_permute_piece(x, as_int8(HV_PIECE(i, source)))
#define hv_permute(x, source) ((vuint)(HV_PIECES(HV_X86_PERMUTE, x, source)))
#endif

#else

#define HV_CLAIM(at) prefetch((const __global uchar *)(at), 1)
#define HV_FETCH_LINE(at) (void)0

HD_INLINE vbool
hv_bits(vint x)
{
	vuint bits = AS(vuint, x) & SPLAT(vuint, 1) << HV_LANE;
	uint8 eight = 0;

#define HV_GATHER_BITS(i, bits) eight |= HV_PIECE(i, bits)
	HV_PIECES(HV_GATHER_BITS, bits);

	uint4 four = eight.lo | eight.hi;

	return four.x | four.y | four.z | four.w;
}

#endif

#ifndef hv_byte_bits
#define hv_byte_bits(x) hv_bits(TO(vint, x))
#endif
