#!/bin/sh
# With heddlecc --clangd, an editor shows a file's own errors and no others.
# shellcheck source=common.sh
. "${top_srcdir:?}/tests/driver/common.sh"

need clangd-19
mkdir "it's"
echo '#define EXTRA 1' >"it's/extra.h"
"$HEDDLECC" --clangd -I"$PWD/it's" >.clangd
cat >tile.cuh <<'END'
template <class T> __device__ T total(T x) { return x + __shfl_down_sync(~0u, x, 1); }
END
cat >main.cu <<'END'
#include <cuda_fp16.h>
#include <extra.h>
#include <vector>
#include "tile.cuh"
__global__ void k(float *out) {
    __shared__ half tile[SIZE];
    tile[threadIdx.x] = sqrtf(min(out[0], 1.0f));
    __syncthreads();
    atomicAdd(out, total(__half2float(tile[EXTRA])));
    printf("%d\n", blockIdx.x);
}
int main() { std::vector<float> v(1); k<<<1, 32>>>(v.data()); return cudaDeviceSynchronize(); }
END
cat >compile_commands.json <<END
[{"directory": "$PWD", "file": "main.cu", "command": "nvcc -forward-unknown-to-host-compiler \
-G -DSIZE=32 -arch sm_80 --generate-code=arch=compute_80,code=[sm_80] -Xcompiler=-fPIC -ccbin g++ \
--extended-lambda -rdc=true -lineinfo -std=c++17 -x cu -c main.cu -o main.o"}]
END

# errors FILE
errors() {
	clangd-19 --check="$1" --check-locations=0 --log=error 2>&1 || :
}

prints '' errors main.cu
prints '' errors tile.cuh
echo 'int wrong = threadIdx.w;' >>main.cu
errors main.cu | grep "Line 13: no member named 'w'"
