#!/bin/sh
# A launch moves only the memory that it can reach and that the host has changed.
# shellcheck source=tests/drivers/common.sh
. "${top_srcdir:?}/tests/drivers/common.sh"

cat >moves.cu <<'END'
#include <cstdio>
#include <cstring>
__global__ void add_one(int *cell) { *cell += 1; }
#ifdef WAITS
__global__ void wait_for(volatile int *flag) { while (!*flag) {} }
#endif
int main() {
    const size_t size = 16 << 20;
    int *pinned, *managed, *device;
    cudaMallocHost(&pinned, size);
    cudaMallocManaged(&managed, size);
    cudaMalloc(&device, sizeof *device);
    memset(pinned, 0, size);
    memset(managed, 0, size);
    add_one<<<1, 1>>>(device);
    cudaDeviceSynchronize();
    fputs("idle\n", stderr);
    for (int i = 0; i < 10; i++)
        add_one<<<1, 1>>>(device);
    cudaDeviceSynchronize();
    fputs("first\n", stderr);
    add_one<<<1, 1>>>(managed);
    fputs("again\n", stderr);
    for (int i = 0; i < 10; i++) {
        add_one<<<1, 1>>>(managed);
        pinned[0] += cudaDeviceSynchronize() == cudaSuccess;
    }
    fputs("fetch\n", stderr);
    printf("%d %d\n", managed[0], pinned[0]);
    fputs("advice\n", stderr);
    cudaMemAdvise(managed, size, cudaMemAdviseSetReadMostly, 0);
    cudaMemPrefetchAsync(managed, size, cudaCpuDeviceId);
    cudaDeviceSynchronize();
    fputs("copied\n", stderr);
    cudaMemPrefetchAsync(managed, size, 0);
    cudaDeviceSynchronize();
    int last = managed[size / sizeof *managed - 1];
    fputs("end\n", stderr);
    return last;
}
END
"$HEDDLECC" -o moves moves.cu
"$HEDDLECC" -o waits -DWAITS moves.cu

# moves FROM TO: how many reads and writes lie between two lines of the trace.
moves() {
	sed -n "/^$1/,/^$2/p" trace | grep -cE 'layer: (read|write)' || :
}

for profile in rx7900 arc radeonsi; do
	prints "11 10" on $profile LAYER_TRACE=1 ./moves 2>trace
	prints 0 moves idle first
	prints 1 moves first again
	prints 0 moves again fetch
	prints 1 moves fetch advice
	prints 1 moves advice copied
	prints 0 moves copied end
done

# A kernel that may wait for the host keeps the memory there, or in a mirror.
prints "11 10" on rx7900 LAYER_TRACE=1 HEDDLE_LOG=1 ./waits 2>trace
contains trace "memory will not migrate"
prints 0 moves idle end
prints "11 10" on radeonsi LAYER_TRACE=1 ./waits 2>trace
prints 0 moves idle first

"$HEDDLECC" -o migration "$top_srcdir/tests/runtime/migration.cu"
for profile in rx7900 radeonsi; do
	on $profile timeout 200 ./migration || fail "migration.cu on $profile"
done
