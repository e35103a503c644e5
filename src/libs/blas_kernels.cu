/* The kernels of cuBLAS, as one module. */
#include "blas_device.cuh"

#include "blas_gemm.cuh"
#include "blas_matrix.cuh"
#include "blas_vector.cuh"
