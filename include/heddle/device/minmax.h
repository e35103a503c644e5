/* min and max, which CUDA gives host code too.  Mixed signs are unsigned. */
#ifndef HEDDLE_DEVICE_MINMAX_H
#define HEDDLE_DEVICE_MINMAX_H

#define __HEDDLE_PAIR(prefix, T, A, B, least, greatest) \
	__HEDDLE_YIELDING static __HEDDLE_BOTH T prefix##min(A a, B b) \
	{ \
		return least; \
	} \
	__HEDDLE_YIELDING static __HEDDLE_BOTH T prefix##max(A a, B b) \
	{ \
		return greatest; \
	}
#define __HEDDLE_INTEGERS(prefix, T, A, B) \
	__HEDDLE_PAIR(prefix, T, A, B, (T)a < (T)b ? (T)a : (T)b, \
	    (T)a > (T)b ? (T)a : (T)b)
#define __HEDDLE_SIGNS(T) \
	__HEDDLE_INTEGERS(, T, T, T) \
	__HEDDLE_INTEGERS(, unsigned T, unsigned T, unsigned T) \
	__HEDDLE_INTEGERS(, unsigned T, T, unsigned T) \
	__HEDDLE_INTEGERS(, unsigned T, unsigned T, T)

__HEDDLE_SIGNS(int)
__HEDDLE_SIGNS(long)
__HEDDLE_SIGNS(long long)
__HEDDLE_INTEGERS(u, unsigned, unsigned, unsigned)
__HEDDLE_INTEGERS(ll, long long, long long, long long)
__HEDDLE_INTEGERS(ull, unsigned long long, unsigned long long,
    unsigned long long)
__HEDDLE_PAIR(, float, float, float, fminf(a, b), fmaxf(a, b))
__HEDDLE_PAIR(, double, double, double, fmin(a, b), fmax(a, b))
__HEDDLE_PAIR(, double, float, double, fmin((double)a, b), fmax((double)a, b))
__HEDDLE_PAIR(, double, double, float, fmin(a, (double)b), fmax(a, (double)b))

#undef __HEDDLE_SIGNS
#undef __HEDDLE_INTEGERS
#undef __HEDDLE_PAIR

#endif
