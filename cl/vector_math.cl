
/*
 * Arithmetic on vectors that is more than an operator.  Lanes that are not
 * active hold anything, so nothing here may trap.
 */
#define HV_CALL1(i, f, a) f(HV_PIECE(i, a))
#define HV_CALL2(i, f, a, b) f(HV_PIECE(i, a), HV_PIECE(i, b))
#define HV_CALL3(i, f, a, b, c) f(HV_PIECE(i, a), HV_PIECE(i, b), HV_PIECE(i, c))
#define HV_MAP1(V, f, a) ((V)(HV_PIECES(HV_CALL1, f, a)))
#define HV_MAP2(V, f, a, b) ((V)(HV_PIECES(HV_CALL2, f, a, b)))
#define HV_MAP3(V, f, a, b, c) ((V)(HV_PIECES(HV_CALL3, f, a, b, c)))

#if defined(__FMA__) || defined(__aarch64__)
/* With the instruction, contraction is certain. */
#define HV_FMA(N, V) \
	HD_INLINE V hv_fma_##N(V a, V b, V c) \
	{ \
		_Pragma("OPENCL FP_CONTRACT ON") return a * b + c; \
	}
#else
#define HV_FMA(N, V) \
	HD_INLINE V hv_fma_##N(V a, V b, V c) \
	{ \
		return HV_MAP3(V, fma, a, b, c); \
	}
#endif
HV_FMA(f32, vfloat)
#if HD_FP64
HV_FMA(f64, vdouble)
#endif

#define HV_BY_LANE2(name, T, shortcut) \
	HD_OUTLINE v##T hv_##name(v##T a, v##T b) \
	{ \
		LANES(T) x = {a}, y = {b}; \
		shortcut \
		for (uint i = 0; i < HD_LANES; i++) \
			x.lanes[i] = hd_##name(x.lanes[i], y.lanes[i]); \
		return x.vector; \
	}

#ifdef cl_khr_fp64
/* A double holds the quotient of 32-bit numbers well enough to truncate. */
HD_INLINE vuint
hv_udiv_i32(vuint a, vuint b)
{
	vint small = b <= 1;
	vdouble divisor = TO(vdouble, small ? SPLAT(vuint, 2) : b);
	vuint quotient = AS(vuint, TO(vint, TO(vdouble, a) / divisor));

	return small ? a | AS(vuint, b == 0) : quotient;
}

HD_INLINE vuint
hv_sdiv_i32(vuint a, vuint b)
{
	vint small = b + 1 <= 1;
	vdouble divisor = TO(vdouble, small ? SPLAT(vint, 1) : AS(vint, b));
	vuint quotient = AS(vuint, TO(vint, TO(vdouble, AS(vint, a)) / divisor));

	return small ? -a | AS(vuint, b == 0) : quotient;
}

#define hv_urem_i32(a, b) ((a) - hv_udiv_i32(a, b) * (b) | AS(vuint, (b) == 0))
#define hv_srem_i32(a, b) ((a) - hv_sdiv_i32(a, b) * (b) | AS(vuint, (b) == 0))

/* The reciprocal errs upwards, by too little to reach the next integer. */
#define HV_TIMES_RECIPROCAL(W, a, b) \
	AS(vuint, TO(vint, TO(vdouble, AS(W, a)) * ((1 + 0x1p-40) / (b))))
#else
HV_BY_LANE2(udiv_i32, uint, )
HV_BY_LANE2(urem_i32, uint, )
HV_BY_LANE2(sdiv_i32, uint, )
HV_BY_LANE2(srem_i32, uint, )
#endif

/* Most 64-bit numbers are small. */
#define HV_IF_NARROW(f) \
	if (!BITS((a | b - 1) >> 31 != 0)) \
		return TO(vulong, f(TO(vuint, a), TO(vuint, b)));
HV_BY_LANE2(udiv_i64, ulong, HV_IF_NARROW(hv_udiv_i32))
HV_BY_LANE2(urem_i64, ulong, HV_IF_NARROW(hv_urem_i32))
HV_BY_LANE2(sdiv_i64, ulong, HV_IF_NARROW(hv_udiv_i32))
HV_BY_LANE2(srem_i64, ulong, HV_IF_NARROW(hv_urem_i32))

/* A uniform divisor may turn out constant once the block's shape is known. */
#define HV_BY(name, T, W, op, shortcut) \
	HD_INLINE v##T hv_##name##_by(v##T a, T b) \
	{ \
		if (__builtin_constant_p(b) && b - 1 < INT_MAX) \
			return AS(v##T, AS(W, a) op AS(W, SPLAT(v##T, b))); \
		shortcut \
		return hv_##name##_rarely(a, b); \
	}
#define HV_DIVISIONS_BY(N, T, S, quotient, remainder) \
	HV_DIVISION_BY(udiv_##N, T, v##T, /, quotient) \
	HV_DIVISION_BY(urem_##N, T, v##T, %, remainder) \
	HV_DIVISION_BY(sdiv_##N, T, v##S, /, quotient) \
	HV_DIVISION_BY(srem_##N, T, v##S, %, remainder)
#define HV_DIVISION_BY(name, T, W, op, shortcut) \
	HD_OUTLINE v##T hv_##name##_rarely(v##T a, T b) \
	{ \
		return hv_##name(a, SPLAT(v##T, b)); \
	} \
	HV_BY(name, T, W, op, shortcut(W))

#define HV_NO_SHORTCUT(W)
#ifdef cl_khr_fp64
#define HV_IF_PLAIN(result) \
	if (HD_LIKELY((int)b > 1)) \
		return result;
#define HV_QUOTIENT(W) HV_IF_PLAIN(HV_TIMES_RECIPROCAL(W, a, b))
#define HV_REMAINDER(W) HV_IF_PLAIN(a - HV_TIMES_RECIPROCAL(W, a, b) * b)
HV_DIVISIONS_BY(i32, uint, int, HV_QUOTIENT, HV_REMAINDER)
#else
HV_DIVISIONS_BY(i32, uint, int, HV_NO_SHORTCUT, HV_NO_SHORTCUT)
#endif
HV_DIVISIONS_BY(i64, ulong, long, HV_NO_SHORTCUT, HV_NO_SHORTCUT)

#define HV_CONVERT_BY_LANE(name, T, F) \
	HD_OUTLINE v##T hv_##name(v##F a) \
	{ \
		LANES(F) x = {a}; \
		LANES(T) y; \
		for (uint i = 0; i < HD_LANES; i++) \
			y.lanes[i] = hd_##name(x.lanes[i]); \
		return y.vector; \
	}

/* As in scalar.cl.  An unsigned result of 2^31 or more converts less 2^32. */
#define HV_CONVERSIONS(N, F, nan) \
	HD_INLINE vuint hv_signed_i32_##N(v##F x) \
	{ \
		vint y = TO(vint, x > -0x1p31f & x < 0x1p31f ? x : -0x1p31f); \
		y ^= TO(vint, x >= 0x1p31f); \
		return AS(vuint, TO(vint, x != x) ? SPLAT(vint, nan) : y); \
	} \
	HD_INLINE vuint hv_unsigned_i32_##N(v##F x) \
	{ \
		v##F inside = x > 0.0f & x < 0x1p32f ? x : 0.0f; \
		vint high = TO(vint, inside >= 0x1p31f); \
		vint y = TO(vint, inside >= 0x1p31f ? inside - 0x1p31f : inside); \
		y |= high & INT_MIN | TO(vint, x >= 0x1p32f); \
		return AS(vuint, TO(vint, x != x) ? SPLAT(vint, nan) : y); \
	} \
	HV_CONVERT_BY_LANE(signed_i64_##N, ulong, F) \
	HV_CONVERT_BY_LANE(unsigned_i64_##N, ulong, F)
HV_CONVERSIONS(f32, float, 0)
#if HD_FP64
HV_CONVERSIONS(f64, double, INT_MIN)
#endif
