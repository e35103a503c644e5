/* Asynchronous copies to shared memory, which here finish at once. */
#ifndef HEDDLE_CUDA_PIPELINE_PRIMITIVES_H
#define HEDDLE_CUDA_PIPELINE_PRIMITIVES_H

#include "cuda_runtime.h"

static __HEDDLE_DEVICE void
__pipeline_memcpy_async(void *__to, const void *__from, size_t __size,
    size_t __zeros = 0)
{
	__builtin_memcpy((unsigned *)__to, (const unsigned *)__from,
	    __size - __zeros);
	__builtin_memset((char *)__to + __size - __zeros, 0, __zeros);
}

static __HEDDLE_DEVICE void
__pipeline_commit()
{
}

static __HEDDLE_DEVICE void
__pipeline_wait_prior(size_t)
{
}

#endif
