/* The kernels of cuBLAS, as one module. */
#include "device.cuh"

#include "gemm.cuh"
#include "matrix.cuh"
#include "mix.cuh"
#include "solve.cuh"
#include "tensor.cuh"
#include "vector.cuh"
