// Each header defines CUDA's include guard, and brings in what CUDA's does.
#if !defined(__VECTOR_TYPES_H__) || !defined(__VECTOR_FUNCTIONS_H__) || \
    !defined(__DEVICE_LAUNCH_PARAMETERS_H__) || !defined(__TEXTURE_TYPES_H__)
#error "cuda_runtime.h lacks a guard"
#endif
static_assert(CUDA_R_32F == 0, "from library_types.h");

#include <cooperative_groups.h>
static_assert(sizeof(uint32_t) == 4 && sizeof(uintptr_t) == 8, "");

#include <cublas_v2.h>
#include <cuda.h>
#if !defined(__cuda_cuda_h__) || !defined(__CUDA_FP16_H__) || \
    !defined(CU_COMPLEX_H_) || !defined(_COOPERATIVE_GROUPS_H_)
#error "a guard is missing"
#endif

int
main()
{
	__nv_bfloat16 b = __float2bfloat16(1.5f);
	__half h = __float2half(2.25f);

	return __bfloat162float(b) + __half2float(h) != 3.75f;
}
