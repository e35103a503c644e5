
/*
 * Atomics in every space.  Each takes a value and, for "cas", what to expect.
 * An operation is defined by what it makes of the old value; where the device
 * has no instruction for it, a compare-and-swap loop applies that.
 */
#define HD_NEW_exchange(S, old, x, expected) x
#define HD_NEW_cas(S, old, x, expected) (old == expected ? x : old)
#define HD_NEW_add(S, old, x, expected) (old + x)
#define HD_NEW_sub(S, old, x, expected) (old - x)
#define HD_NEW_and(S, old, x, expected) (old & x)
#define HD_NEW_or(S, old, x, expected) (old | x)
#define HD_NEW_xor(S, old, x, expected) (old ^ x)
#define HD_NEW_umin(S, old, x, expected) (x < old ? x : old)
#define HD_NEW_umax(S, old, x, expected) (x > old ? x : old)
#define HD_NEW_smin(S, old, x, expected) ((S)x < (S)old ? x : old)
#define HD_NEW_smax(S, old, x, expected) ((S)x > (S)old ? x : old)
#define HD_NEW_inc(S, old, x, expected) (old >= x ? 0 : old + 1)
#define HD_NEW_dec(S, old, x, expected) (!old || old > x ? x : old - 1)
#define HD_NEW_add_halves(S, old, x, expected) hd_half_fma2(old, 0x3c003c00, x)
#define HD_NEW_add_brains(S, old, x, expected) hd_brain_fma2(old, 0x3f803f80, x)

/* What an atomic works on is aligned to its size, and is read in one piece. */
typedef hd_uint_4 hd_word_uint;
typedef hd_ulong_8 hd_word_ulong;
typedef hd_float_4 hd_word_float;
#if HD_FP64
typedef hd_double_8 hd_word_double;
#endif

#define HD_SWAP_uint atomic_cmpxchg
#define HD_SWAP_ulong atom_cmpxchg

/*
 * The ways to carry an operation out, as a function's body.  T is the type, U
 * its bits and S those with a sign; N is the IR's name for it.  Q is the
 * qualifier of the space, and f the device's function, which takes F.
 */
#define HD_BY_FUNCTION(op, N, T, U, S, space, Q, f, F) \
	return f((volatile Q F *)at, (F)x);
#define HD_BY_VENDOR(op, N, T, U, S, space, Q, f, F) \
	return hd_##op##_##N##_##space(at, x);
#define HD_BY_SWAP(op, N, T, U, S, space, Q, f, F) \
	return HD_SWAP_##U((volatile Q U *)at, expected, x);
#define HD_BY_LOOP(op, N, T, U, S, space, Q, f, F) \
	for (U bits = *(volatile Q hd_word_##U *)at, seen;; bits = seen) { \
		T old = as_##T(bits); \
		T next = HD_NEW_##op(S, old, x, expected); \
		seen = HD_SWAP_##U((volatile Q U *)at, bits, as_##U(next)); \
		if (seen == bits) \
			return old; \
	}
#define HD_ALONE(op, N, T, U, S, space, Q, f, F) \
	T old = *(Q hd_word_##T *)at; \
	*(Q hd_word_##T *)at = HD_NEW_##op(S, old, x, expected); \
	return old;

#define HD_ATOMIC_IN(way, op, N, T, U, S, space, Q, f, F) \
	HD_INLINE T hd_atomic_##op##_##N##_##space(Q uchar *at, T x, T expected) \
	{ \
		way(op, N, T, U, S, space, Q, f, F) \
	}

#if HD_VECTOR
/*
 * A whole warp on one word: the lanes in turn, then a single swap.  Unrolled, the
 * turns look like a reduction, on which the vectoriser of LLVM 15 can crash.
 * A word that stays the same is only read, so that cores which wait for a lock
 * do not take its line from the one that holds it.
 */
#define HD_ATOMIC_OF_WARP(op, N, T, U, S) \
	HD_INLINE v##T hv_atomic_##op##_##N(ulong address, v##T values, \
	    v##T expectations, vbool mask, bool own) \
	{ \
		LANES(T) x = {values}, expected = {expectations}, result = {0}; \
		volatile __global hd_word_##U *at = \
		    (volatile __global hd_word_##U *)address; \
		U bits; \
		T old; \
		do { \
			old = as_##T(bits = *at); \
			_Pragma("nounroll") EACH_LANE(lane, mask, \
				result.lanes[lane] = old; \
				old = HD_NEW_##op(S, old, x.lanes[lane], \
				    expected.lanes[lane]); \
			); \
			__asm__ volatile("" ::: "memory"); \
		} while (!own && as_##U(old) != bits && \
		    HD_SWAP_##U((volatile __global U *)address, bits, as_##U(old)) != \
			bits); \
		if (own) \
			*at = as_##U(old); \
		return result.vector; \
	}
#else
#define HD_ATOMIC_OF_WARP(op, N, T, U, S)
#endif

#if HD_WARP_FORM
#define HD_ATOMIC(way, op, N, T, U, S, f, F) \
	HD_ATOMIC_IN(way, op, N, T, U, S, global, __global, f, F) \
	HD_ATOMIC_IN(HD_ALONE, op, N, T, U, S, plain, __global, f, F) \
	HD_ATOMIC_OF_WARP(op, N, T, U, S)
#else
#define HD_ATOMIC(way, op, N, T, U, S, f, F) \
	HD_ATOMIC_IN(way, op, N, T, U, S, global, __global, f, F) \
	HD_ATOMIC_IN(way, op, N, T, U, S, shared, __local, f, F) \
	HD_ATOMIC_IN(HD_ALONE, op, N, T, U, S, private, __private, f, F) \
	HD_INLINE T hd_atomic_##op##_##N##_generic(hd_context cx, ulong at, T x, \
	    T expected) \
	{ \
		if (HD_IS_SHARED(at)) \
			return hd_atomic_##op##_##N##_shared(HD_SHARED(at), x, \
			    expected); \
		if (HD_IS_PRIVATE(at)) \
			return hd_atomic_##op##_##N##_private(HD_PRIVATE(at), x, \
			    expected); \
		return hd_atomic_##op##_##N##_global(HD_GLOBAL(at), x, expected); \
	}
#endif

/* The operations past the first four need an extension at 64 bits. */
#define HD_INTEGER_ATOMICS(N, U, S, prefix, extended) \
	HD_ATOMIC(HD_BY_SWAP, cas, N, U, U, S, , ) \
	HD_ATOMIC(HD_BY_FUNCTION, exchange, N, U, U, S, prefix##xchg, U) \
	HD_ATOMIC(HD_BY_FUNCTION, add, N, U, U, S, prefix##add, U) \
	HD_ATOMIC(HD_BY_FUNCTION, sub, N, U, U, S, prefix##sub, U) \
	HD_ATOMIC(extended, and, N, U, U, S, prefix##and, U) \
	HD_ATOMIC(extended, or, N, U, U, S, prefix##or, U) \
	HD_ATOMIC(extended, xor, N, U, U, S, prefix##xor, U) \
	HD_ATOMIC(extended, umin, N, U, U, S, prefix##min, U) \
	HD_ATOMIC(extended, umax, N, U, U, S, prefix##max, U) \
	HD_ATOMIC(extended, smin, N, U, U, S, prefix##min, S) \
	HD_ATOMIC(extended, smax, N, U, U, S, prefix##max, S)

HD_INTEGER_ATOMICS(i32, uint, int, atomic_, HD_BY_FUNCTION)
#if defined(cl_khr_int64_extended_atomics)
HD_INTEGER_ATOMICS(i64, ulong, long, atom_, HD_BY_FUNCTION)
#elif defined(cl_khr_int64_base_atomics)
HD_INTEGER_ATOMICS(i64, ulong, long, atom_, HD_BY_LOOP)
#endif

#ifdef HD_HAS_WRAPPING
HD_ATOMIC(HD_BY_VENDOR, inc, i32, uint, uint, int, , )
HD_ATOMIC(HD_BY_VENDOR, dec, i32, uint, uint, int, , )
#else
HD_ATOMIC(HD_BY_LOOP, inc, i32, uint, uint, int, , )
HD_ATOMIC(HD_BY_LOOP, dec, i32, uint, uint, int, , )
#endif

#if !HD_WARP_FORM
#ifdef HD_HAS_HALVES_ADD
HD_ATOMIC(HD_BY_VENDOR, add_halves, i32, uint, uint, int, , )
#else
HD_ATOMIC(HD_BY_LOOP, add_halves, i32, uint, uint, int, , )
#endif
#ifdef HD_HAS_BRAINS_ADD
HD_ATOMIC(HD_BY_VENDOR, add_brains, i32, uint, uint, int, , )
#else
HD_ATOMIC(HD_BY_LOOP, add_brains, i32, uint, uint, int, , )
#endif
#endif

#ifdef HD_HAS_FLOAT_ADD
HD_ATOMIC(HD_BY_VENDOR, add, f32, float, uint, int, , )
#else
HD_ATOMIC(HD_BY_LOOP, add, f32, float, uint, int, , )
#endif
#if HD_FP64 && defined(HD_HAS_DOUBLE_ADD)
HD_ATOMIC(HD_BY_VENDOR, add, f64, double, ulong, long, , )
#elif HD_FP64 && defined(cl_khr_int64_base_atomics)
HD_ATOMIC(HD_BY_LOOP, add, f64, double, ulong, long, , )
#endif

/* 16 bytes in one access, to or from a copy in the thread's frame. */
typedef uint4 __attribute__((may_alias)) hd_whole;

HD_INLINE void
hd_load_whole(hd_context cx, ulong address, ulong copy)
{
	uint4 value = HD_VOLATILE_LOAD(volatile hd_whole, address);

	HD_STORE(hd_whole, copy, value);
}

HD_INLINE void
hd_store_whole(hd_context cx, ulong address, ulong copy)
{
	uint4 value = HD_LOAD(hd_whole, copy);

	HD_VOLATILE_STORE(volatile hd_whole, address, value);
}
