"""A matrix product with tiles in shared memory, in Numba.

    eval "$(heddle env)"
    python3 numba_matmul.py
"""

import sys
from typing import Any

import numpy as np
from numba import cuda, float32

TILE = 16
N = 256


@cuda.jit
def matmul(a: Any, b: Any, c: Any) -> None:
    tile_a = cuda.shared.array((TILE, TILE), float32)
    tile_b = cuda.shared.array((TILE, TILE), float32)
    column, row = cuda.grid(2)
    x, y = cuda.threadIdx.x, cuda.threadIdx.y
    total = float32(0)
    for start in range(0, N, TILE):
        tile_a[y, x] = a[row, start + x]
        tile_b[y, x] = b[start + y, column]
        cuda.syncthreads()
        for k in range(TILE):
            total += tile_a[y, k] * tile_b[k, x]
        cuda.syncthreads()
    c[row, column] = total


def main() -> int:
    a, b = np.random.default_rng(1).random((2, N, N), np.float32)
    c = cuda.device_array((N, N), np.float32)
    blocks = N // TILE
    matmul[(blocks, blocks), (TILE, TILE)](cuda.to_device(a), cuda.to_device(b), c)
    agrees = np.allclose(c.copy_to_host(), a @ b, rtol=1e-4)
    print("matches the host" if agrees else "DIFFERS from the host")
    return 0 if agrees else 1


if __name__ == "__main__":
    sys.exit(main())
