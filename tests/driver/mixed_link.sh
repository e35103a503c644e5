#!/bin/sh
# In a device link, each object keeps the options that it was compiled with.
# shellcheck source=common.sh
. "${top_srcdir:?}/tests/driver/common.sh"

# With a = 1 + 2^-12 and c = -(1 + 2^-11), only a fused a * a + c is not zero.
cat >unit.cu <<'END'
#define JOIN(a, b) a##b
#define OWN(a, b) JOIN(a, b)
inline __device__ float common(float a, float c) { return a * a + c; }
__device__ float NAME(float a, float c) { return common(a, c); }
__global__ void OWN(divide_, NAME)(float *p) { p[0] = p[1] / p[2]; }
__global__ void OWN(sum_, NAME)(int *p) {
    int squares[4];
    for (int i = 0; i < 4; i++) squares[i] = i * i;
    *p = 1000000 + squares[1] + squares[2] + squares[3];
}
END
cat >main.cu <<'END'
#include <cstdio>
__device__ float first(float, float), second(float, float);
__global__ void both(float a, float c, float *out) {
    out[0] = first(a, c);
    out[1] = second(a, c);
}
int main() {
    float *out;
    cudaMallocManaged(&out, 2 * sizeof *out);
    both<<<1, 1>>>(1 + 0x1p-12f, -(1 + 0x1p-11f), out);
    cudaDeviceSynchronize();
    printf("%d %d\n", out[0] != 0, out[1] != 0);
}
END
"$HEDDLECC" -dc main.cu
"$HEDDLECC" -dc -DNAME=second unit.cu -o second.o

# link OPTION: the first object has the option, and the second has none.
link() {
	"$HEDDLECC" -dc -DNAME=first "$1" unit.cu -o first.o
	rm -rf kept
	"$HEDDLECC" first.o second.o main.o --keep --keep-dir kept
}

# body KERNEL: its thread form, less the device library before it.
body() {
	sed -n '/^k_/,$p' kept/*"$1"*.thread.cl >body
	[ -s body ] || fail "no code for $1"
}

link --fmad=false
prints '0 1' ./a.out
"$HEDDLECC" --fmad=false main.o second.o first.o
prints '0 1' ./a.out

link -G
body sum_second
contains body 0xf424eu # 1000014

link --use_fast_math
body divide_first
contains body native_divide
body divide_second
! grep native_divide body || fail "fast math has spread"
