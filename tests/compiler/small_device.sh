#!/bin/sh
# A block of 1024 threads with 48 KB of shared memory runs on a device whose
# work-groups are smaller, by falling back to the warp form.
# shellcheck source=tests/driver/common.sh
. "${top_srcdir:?}/tests/driver/common.sh"

cat >large.cu <<'END'
#include <cstdio>
__global__ void reverse(int *sum) {
    __shared__ int cells[12 * 1024];
    for (int i = threadIdx.x; i < 12 * 1024; i += 1024) cells[i] = i;
    __syncthreads();
    atomicAdd(sum, cells[12 * 1024 - 1 - 12 * threadIdx.x]);
}
int main() {
    int *device, sum = 0;
    cudaMalloc(&device, sizeof sum);
    cudaMemset(device, 0, sizeof sum);
    reverse<<<2, 1024>>>(device);
    reverse<<<1, 1024>>>(device);
    cudaMemcpy(&sum, device, sizeof sum, cudaMemcpyDeviceToHost);
    printf("%d\n", sum);
}
END
"$HEDDLECC" -o large large.cu
export HEDDLE_FORM=thread
prints 18889728 env POCL_MAX_WORK_GROUP_SIZE=256 ./large

# Oclgrind counts as a GPU, and has 32 KB of local memory.
oclgrind=/usr/lib/oclgrind/liboclgrind-rt-icd.so
[ -e $oclgrind ] || exit 0
echo $oclgrind >oclgrind.icd
prints 18889728 env OCL_ICD_VENDORS="$PWD" ./large 2>warnings
contains warnings 'kernel reverse(int*) runs in the warp form'
prints 1 grep -c . warnings
