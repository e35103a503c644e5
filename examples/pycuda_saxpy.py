"""A kernel in CUDA C, and the same sum on gpuarrays, in PyCUDA.

    eval "$(heddle env)"
    python3 pycuda_saxpy.py
"""

import sys

import numpy as np
import pycuda.autoinit  # noqa: F401 (it makes the context)
from pycuda import gpuarray
from pycuda.compiler import SourceModule

N = 100_000
BLOCK = 256
SOURCE = """
__global__ void saxpy(int n, float a, const float *x, float *y)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] += a * x[i];
}
"""


def main() -> int:
    saxpy = SourceModule(SOURCE).get_function("saxpy")
    x, y = np.random.default_rng(1).random((2, N), np.float32)
    device_x, device_y = gpuarray.to_gpu(x), gpuarray.to_gpu(y)
    by_arrays = 2 * device_x + device_y
    block, grid = (BLOCK, 1, 1), ((N + BLOCK - 1) // BLOCK, 1)
    saxpy(np.int32(N), np.float32(2), device_x, device_y, block=block, grid=grid)
    agrees = all(np.allclose(sums.get(), 2 * x + y) for sums in (device_y, by_arrays))
    print("matches the host" if agrees else "DIFFERS from the host")
    return 0 if agrees else 1


if __name__ == "__main__":
    sys.exit(main())
