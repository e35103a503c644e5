/* What CUB and Thrust expect to find before they are included. */
#ifndef HEDDLE_DEVICE_CUB_SUPPORT_H
#define HEDDLE_DEVICE_CUB_SUPPORT_H

/* Under -dc CUB would otherwise compile launches from device code. */
#ifndef CUB_DISABLE_CDP
#define CUB_DISABLE_CDP
#endif
#if defined(__CUDA_ARCH__) && defined(__CUDACC_RDC__)
#define CUB_RUNTIME_FUNCTION __host__
#endif

/* CUB names this in a branch that the host never takes. */
__host__ __device__ cudaError_t __cudaDeviceSynchronizeDeprecationAvoidance();

/* Thrust names these in code that is never used.  They have no definitions. */
__device__ void *cudaGetParameterBuffer(size_t alignment, size_t size);
__device__ cudaError_t cudaLaunchDevice(void *kernel, void *parameters,
    dim3 grid, dim3 block, unsigned sharedSize, cudaStream_t stream);

#endif
