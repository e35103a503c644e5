#!/bin/sh
# A wait that cannot end gets a message with its kernel and line.  The launch is
# ended only if nothing else could end the wait.  Each case takes five seconds,
# so they run side by side.
# shellcheck source=tests/driver/common.sh
. "${top_srcdir:?}/tests/driver/common.sh"

cat >waits.cu <<'END'
#include <cstdio>
#include <cstring>
#include <unistd.h>
__global__ void two_waits(volatile int *flag) {
    while (flag[1]) {}
    while (!flag[0]) {}
}
__global__ void crowd(unsigned *count) {
    atomicAdd(count, 1);
    while (atomicAdd(count, 0) < gridDim.x) {}
}
__global__ void forgets_volatile(int *flag) {
    while (!*flag) {}
    flag[1] = 1;
}
int main(int, char **argv) {
    bool late = !strcmp(argv[1], "late");
    int *flag;
    late ? cudaMallocManaged(&flag, 8) : cudaMalloc(&flag, 8);
    cudaMemset(flag, 0, 8);
    if (!strcmp(argv[1], "crowd"))
        crowd<<<1000000, 1>>>((unsigned *)flag);
    else if (!strcmp(argv[1], "plain"))
        forgets_volatile<<<1, 64>>>(flag);
    else
        two_waits<<<1, 64>>>(flag);
    if (late) {
        // The message comes, and then the host ends the wait after all.
        while (lseek(2, 0, SEEK_END) == 0)
            usleep(10000);
        usleep(500000);
        *(volatile int *)flag = 1;
    }
    printf("%s", cudaGetErrorName(cudaDeviceSynchronize()));
    cudaDeviceReset();
    printf(" %s\n", cudaGetErrorName(cudaMalloc(&flag, 8)));
}
END
"$HEDDLECC" waits.cu -o waits
export HEDDLE_DEVICE=cpu
for case in never crowd plain late; do
	timeout 120 ./waits $case >$case.out 2>$case.log &
done
HEDDLE_MEMORY=buffers timeout 120 ./waits never >buffers.out 2>buffers.log
wait

for case in never crowd plain buffers; do
	contains $case.out "cudaErrorLaunchTimeout cudaSuccess"
done
contains never.log "waits.cu:6: kernel two_waits(int volatile*) was ended"
contains buffers.log "waits.cu:6: kernel two_waits(int volatile*) was ended"
contains crowd.log "waits.cu:10: kernel crowd(unsigned int*) was ended"
contains plain.log "waits.cu:13: kernel forgets_volatile(int*) was ended"
contains late.log "waits.cu:6: kernel two_waits(int volatile*) may hang"
contains late.out "cudaSuccess cudaSuccess"
