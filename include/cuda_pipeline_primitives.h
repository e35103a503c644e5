/* Asynchronous copies to shared memory.  Only NVIDIA's GPUs finish them later. */
#ifndef HEDDLE_CUDA_PIPELINE_PRIMITIVES_H
#define HEDDLE_CUDA_PIPELINE_PRIMITIVES_H

#include "cuda_awbarrier_primitives.h"

#define __HEDDLE_COPY(cache, size) \
	asm volatile("cp.async." cache ".shared.global [%0], [%1], " #size ", %2;" \
		     : \
		     : "r"((unsigned)__cvta_generic_to_shared(__to)), \
		     "l"(__from), "r"((unsigned)(size - __zeros)) \
		     : "memory")

/* CUDA allows only the first three sizes. */
static __HEDDLE_DEVICE void
__pipeline_memcpy_async(void *__to, const void *__from, size_t __size,
    size_t __zeros = 0)
{
	if (__size == 4) {
		__HEDDLE_COPY("ca", 4);
	} else if (__size == 8) {
		__HEDDLE_COPY("ca", 8);
	} else if (__size == 16) {
		__HEDDLE_COPY("cg", 16);
	} else {
		__builtin_memcpy(__to, __from, __size - __zeros);
		__builtin_memset((char *)__to + __size - __zeros, 0, __zeros);
	}
}

#undef __HEDDLE_COPY

static __HEDDLE_DEVICE void
__pipeline_commit()
{
	asm volatile("cp.async.commit_group;" ::: "memory");
}

/* The instruction takes a constant, and waiting for more does no harm. */
static __HEDDLE_DEVICE void
__pipeline_wait_prior(size_t __left)
{
	if (__left >= 3)
		asm volatile("cp.async.wait_group 3;" ::: "memory");
	else if (__left == 2)
		asm volatile("cp.async.wait_group 2;" ::: "memory");
	else if (__left == 1)
		asm volatile("cp.async.wait_group 1;" ::: "memory");
	else
		asm volatile("cp.async.wait_group 0;" ::: "memory");
}

static __HEDDLE_DEVICE void
__pipeline_arrive_on(__mbarrier_t *__barrier)
{
	asm volatile("cp.async.mbarrier.arrive.b64 [%0];" ::"l"(__barrier) : "memory");
}

#endif
