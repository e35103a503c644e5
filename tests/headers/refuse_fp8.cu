#include <cuda_fp8.h>

__global__ void
kernel(__nv_fp8_e4m3 *out) // error: 8-bit floating point is not supported
{
}
