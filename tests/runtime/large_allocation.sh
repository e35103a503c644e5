#!/bin/sh
# An allocation of over 4 GB slows only the launches that can reach it.
# shellcheck source=tests/driver/common.sh
. "${top_srcdir:?}/tests/driver/common.sh"

cat >large.cu <<'END'
#include <cstdio>
template <int> __global__ void blur(char *out, const char *in, int width) {
    int i = blockIdx.y * width + blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i] + in[i + 1] + 1;
}
int main() {
    char *small, *large, seen[3];
    if (cudaMalloc(&small, 4096) || cudaMalloc(&large, 4200ul << 20))
        return 77;
    cudaMemset(small, 2, 4096);
    cudaMemset(large, 3, 4096);
    fputs("apart\n", stderr);
    blur<0><<<1, 64>>>(small + 1024, small, 64);
    fputs("within\n", stderr);
    blur<1><<<1, 64>>>(small + 1088, large, 64);
    fputs("end\n", stderr);
    cudaMemcpy(seen, small + 1087, 2, cudaMemcpyDeviceToHost);
    printf("%d %d\n", seen[0], seen[1]);
}
END
"$HEDDLECC" -O2 -o large large.cu
HEDDLE_FORM=warp HEDDLE_LOG=1 ./large >output 2>log || exit
prints "5 7" cat output
sed -n '/^apart/,/^within/p' log >apart
sed -n '/^within/,/^end/p' log >within
contains apart "(warp, "
if grep -F "(warp, " within; then
	fail "indices may wrap in an allocation of that size"
fi
