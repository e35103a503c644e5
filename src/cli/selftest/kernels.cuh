// The parts that try what a kernel can do.
#pragma once

#include <cmath>
#include <string>
#include <unistd.h>

#include "check.cuh"

__global__ void whole_warps(unsigned *sums, unsigned *votes) {
    unsigned i = own_index(), sum = i;
    for (int step = 16; step; step /= 2) sum += __shfl_xor_sync(~0u, sum, step);
    sums[i] = sum;
    votes[i] = __ballot_sync(~0u, threadIdx.x % 32 <= i / 32);
}

__global__ void second_warp(unsigned *out) {
    if (threadIdx.x / 32 == 1) out[blockIdx.x * 32 + threadIdx.x % 32] = __shfl_down_sync(~0u, threadIdx.x, 3);
}

static void try_warps() {
    Array<unsigned> sums(1024), votes(1024), moved(256);
    whole_warps<<<8, 128>>>(sums.data, votes.data);
    sums.must_be("sums", [](size_t i) { return i / 32 * 1024 + 496; });
    votes.must_be("votes", [](size_t i) { return (2ull << i / 32) - 1; });
    second_warp<<<8, 128>>>(moved.data);
    moved.must_be("moved", [](size_t i) { return 32 + i % 32 + (i % 32 < 29 ? 3 : 0); });
}

__global__ void scan(unsigned *out) {
    __shared__ unsigned sums[256];
    unsigned t = threadIdx.x;
    sums[t] = t;
    for (unsigned step = 1; step < 256; step *= 2) {
        __syncthreads();
        unsigned before = t >= step ? sums[t - step] : 0;
        __syncthreads();
        sums[t] += before;
    }
    out[own_index()] = sums[t];
}

__global__ void reverse_some(unsigned *out, unsigned count) {
    __shared__ unsigned values[256];
    if (threadIdx.x >= count) return;
    values[threadIdx.x] = threadIdx.x;
    __syncthreads();
    out[blockIdx.x * count + threadIdx.x] = values[count - 1 - threadIdx.x];
}

static void try_barriers() {
    Array<unsigned> sums(16 * 256), reversed(16 * 100);
    scan<<<16, 256>>>(sums.data);
    sums.must_be("sums", [](size_t i) { return i % 256 * (i % 256 + 1) / 2; });
    reverse_some<<<16, 256>>>(reversed.data, 100);
    reversed.must_be("reversed", [](size_t i) { return 99 - i % 100; });
}

// Each block waits for the one that drew the ticket before its own.
__global__ void chain(volatile unsigned *sums, unsigned *tickets) {
    if (threadIdx.x > 0) return;
    unsigned ticket = atomicAdd(tickets, 1), before = 0;
    while (ticket > 0 && !(before = sums[ticket - 1])) continue;
    sums[ticket] = before + ticket + 1;
    __threadfence();
}

__global__ void take_turns(unsigned *lock, volatile unsigned *count) {
    while (atomicCAS(lock, 0, 1) != 0) continue;
    __threadfence();
    *count = *count + 1;
    __threadfence();
    atomicExch(lock, 0);
}

static void try_waits() {
    Array<unsigned> sums(64), tickets(1), lock(1), count(1);
    chain<<<64, 32>>>(sums.data, tickets.data);
    sums.must_be("sums", [](size_t i) { return (i + 1) * (i + 2) / 2; });
    take_turns<<<4, 64>>>(lock.data, count.data);
    count.must_be("count", [](size_t) { return 256; });
}

__global__ void tally(unsigned *bins, float *total, int *largest) {
    __shared__ unsigned own[16];
    if (threadIdx.x < 16) own[threadIdx.x] = 0;
    __syncthreads();
    atomicAdd(&own[threadIdx.x % 16], threadIdx.x % 16);
    __syncthreads();
    if (threadIdx.x < 16) atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
    atomicAdd(total, 0.5f);
    atomicMax(largest, (int)own_index());
}

static void try_atomics() {
    Array<unsigned> bins(16);
    Array<float> total(1);
    Array<int> largest(1);
    tally<<<16, 256>>>(bins.data, total.data, largest.data);
    bins.must_be("bins", [](size_t i) { return i * 256; });
    total.must_be("total", [](size_t) { return 2048; });
    largest.must_be("largest", [](size_t) { return 4095; });
}

__global__ void add_wide(unsigned long long *total) { atomicAdd(total, 3000000000ull); }

static void try_wide_atomics() {
    Array<unsigned long long> total(1);
    add_wide<<<16, 256>>>(total.data);
    skip_if_refused();
    total.must_be("total", [](size_t) { return 4096 * 3000000000ull; });
}

__global__ void transpose(unsigned *out) {
    __shared__ unsigned tile[32][33];
    unsigned x = threadIdx.x, y = threadIdx.y;
    tile[y][x] = blockIdx.x * 1024 + y * 32 + x;
    __syncthreads();
    out[blockIdx.x * 1024 + y * 32 + x] = tile[x][y];
}

static void try_large_blocks() {
    Array<unsigned> out(8 * 1024);
    transpose<<<8, dim3(32, 32)>>>(out.data);
    out.must_be("out", [](size_t i) { return i / 1024 * 1024 + i % 32 * 32 + i / 32 % 32; });
}

__global__ void say(int number) {
    if (threadIdx.x == 5) printf("%s %d %.2f %llx", "thread", number + threadIdx.x, 1.25f, 1ull << 40);
}

static void try_printf() {
    const std::string wanted = "thread -2 1.25 10000000000";
    char said[64] = "";
    FILE *file = tmpfile();
    int saved = dup(STDOUT_FILENO);
    if (!file || saved < 0 || dup2(fileno(file), STDOUT_FILENO) < 0) {
        perror("redirecting the output");
        exit(1);
    }
    say<<<1, 32>>>(-7);
    cudaError_t error = cudaDeviceSynchronize();
    fflush(stdout);
    dup2(saved, STDOUT_FILENO);
    check_call(error, "cudaDeviceSynchronize()");
    finish();
    rewind(file);
    if (fgets(said, sizeof said, file) && said == wanted) return;
    printf("it printed '%s', not '%s'\n", said, wanted.c_str());
    exit(1);
}

// Division and the root are correctly rounded, so the host's must be the same.
__global__ void roots(double *out) { out[own_index()] = sqrt(own_index() / 3.0); }

static void try_double() {
    Array<double> out(256);
    roots<<<2, 128>>>(out.data);
    skip_if_refused();
    out.must_be("out", [](size_t i) { return std::sqrt(i / 3.0); });
}
