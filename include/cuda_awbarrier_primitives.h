/* The C interface to barriers in shared memory, whose arrival and wait are apart. */
#ifndef HEDDLE_CUDA_AWBARRIER_PRIMITIVES_H
#define HEDDLE_CUDA_AWBARRIER_PRIMITIVES_H

#include <stdint.h>

#include "cuda_runtime.h"

typedef uint64_t __mbarrier_t;
typedef uint64_t __mbarrier_token_t;

static __HEDDLE_BOTH uint32_t
__mbarrier_maximum_count()
{
	return (1 << 20) - 1;
}

static __HEDDLE_DEVICE void
__mbarrier_init(__mbarrier_t *__barrier, uint32_t __count)
{
	asm volatile("mbarrier.init.b64 [%0], %1;" ::"l"(__barrier), "r"(__count)
		     : "memory");
}

static __HEDDLE_DEVICE void
__mbarrier_inval(__mbarrier_t *__barrier)
{
	asm volatile("mbarrier.inval.b64 [%0];" ::"l"(__barrier) : "memory");
}

#define __HEDDLE_ARRIVE(name, ptx) \
	static __HEDDLE_DEVICE __mbarrier_token_t name(__mbarrier_t *__barrier) \
	{ \
		__mbarrier_token_t __token; \
\
		asm volatile("mbarrier." ptx ".b64 %0, [%1];" \
			     : "=l"(__token) \
			     : "l"(__barrier) \
			     : "memory"); \
		return __token; \
	}
__HEDDLE_ARRIVE(__mbarrier_arrive, "arrive")
__HEDDLE_ARRIVE(__mbarrier_arrive_and_drop, "arrive_drop")
#undef __HEDDLE_ARRIVE

/* The second of each pair may give up at once, whatever time it is allowed. */
#define __HEDDLE_TEST(suffix, ptx, T, Operand, constraint) \
	static __HEDDLE_DEVICE bool __mbarrier_test_wait##suffix( \
	    __mbarrier_t *__barrier, T __phase) \
	{ \
		unsigned __ended; \
\
		asm volatile("{ .reg .pred p; mbarrier.test_wait" ptx \
			     ".b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }" \
			     : "=r"(__ended) \
			     : "l"(__barrier), constraint((Operand)__phase) \
			     : "memory"); \
		return __ended; \
	} \
	static __HEDDLE_DEVICE bool __mbarrier_try_wait##suffix( \
	    __mbarrier_t *__barrier, T __phase, uint32_t) \
	{ \
		return __mbarrier_test_wait##suffix(__barrier, __phase); \
	}
__HEDDLE_TEST(, "", __mbarrier_token_t, uint64_t, "l")
__HEDDLE_TEST(_parity, ".parity", bool, uint32_t, "r")
#undef __HEDDLE_TEST

#endif
