// The parts that measure.  Each prints its figure only once its result is right.
#pragma once

#include <chrono>

#include "check.cuh"

struct Timing {
    double seconds;  // for one run
    unsigned runs;   // in all, with the first, which builds and is not timed
};

// Doubles the number of runs until they take a tenth of a second.
template <typename Work>
static Timing measure(Work work) {
    using Clock = std::chrono::steady_clock;
    work();
    finish();
    for (unsigned runs = 1;; runs *= 2) {
        Clock::time_point start = Clock::now();
        for (unsigned i = 0; i < runs; i++) work();
        finish();
        double seconds = std::chrono::duration<double>(Clock::now() - start).count();
        if (seconds >= 0.1) return {seconds / runs, 2 * runs};
    }
}

__global__ void accumulate(unsigned *sums, const unsigned *terms) { sums[own_index()] += terms[own_index()]; }

static void time_bandwidth() {
    const size_t count = 32 << 20;  // more than any cache holds
    Array<unsigned> sums(count), terms(count);
    terms.fill([](size_t i) { return i; });
    Timing timing = measure([&] { accumulate<<<count / 256, 256>>>(sums.data, terms.data); });
    sums.must_be("sums", [&](size_t i) { return i * timing.runs; });
    printf("%.1f GB/s in device memory\n", 3 * count * sizeof(unsigned) / timing.seconds / 1e9);
}

constexpr unsigned SIDE = 1024, TILE = 16;

__global__ void multiply(float *c, const float *a, const float *b) {
    __shared__ float rows[TILE][TILE], columns[TILE][TILE];
    unsigned x = threadIdx.x, y = threadIdx.y;
    unsigned column = blockIdx.x * TILE + x, row = blockIdx.y * TILE + y;
    float sum = 0;
    for (unsigned start = 0; start < SIDE; start += TILE) {
        rows[y][x] = a[row * SIDE + start + x];
        columns[y][x] = b[(start + y) * SIDE + column];
        __syncthreads();
        for (unsigned k = 0; k < TILE; k++) sum += rows[y][k] * columns[k][x];
        __syncthreads();
    }
    c[row * SIDE + column] = sum;
}

// a[i][k] = i % 7 + k % 2 and b[k][j] = j % 5 + k % 2, so all sums are exact.
static void time_matmul() {
    Array<float> a(SIDE * SIDE), b(SIDE * SIDE), c(SIDE * SIDE);
    a.fill([](size_t i) { return i / SIDE % 7 + i % 2; });
    b.fill([](size_t i) { return i % SIDE % 5 + i / SIDE % 2; });
    Timing timing = measure([&] {
        multiply<<<dim3(SIDE / TILE, SIDE / TILE), dim3(TILE, TILE)>>>(c.data, a.data, b.data);
    });
    c.must_be("c", [](size_t i) {
        size_t p = i / SIDE % 7, q = i % SIDE % 5;
        return SIDE / 2 * (p * q + (p + 1) * (q + 1));
    });
    printf("%.1f GFLOP/s, in tiles of 16 x 16 floats\n", 2.0 * SIDE * SIDE * SIDE / timing.seconds / 1e9);
}

static void time_copies() {
    const size_t count = 8 << 20, size = count * sizeof(unsigned);
    Array<unsigned> device(count);
    unsigned *from, *to;
    CUDA(cudaMallocHost(&from, size));
    CUDA(cudaMallocHost(&to, size));
    for (size_t i = 0; i < count; i++) from[i] = i, to[i] = ~0u;
    Timing up = measure([&] { CUDA(cudaMemcpy(device.data, from, size, cudaMemcpyHostToDevice)); });
    Timing down = measure([&] { CUDA(cudaMemcpy(to, device.data, size, cudaMemcpyDeviceToHost)); });
    expect("to", to, count, [](size_t i) { return i; });
    printf("%.1f GB/s to the device and %.1f back, pinned\n", size / up.seconds / 1e9, size / down.seconds / 1e9);
}

__global__ void count_launch(unsigned *count) { ++*count; }

static void time_launches() {
    Array<unsigned> queued(1), awaited(1);
    Timing burst = measure([&] { count_launch<<<1, 1>>>(queued.data); });
    Timing single = measure([&] {
        count_launch<<<1, 1>>>(awaited.data);
        finish();
    });
    queued.must_be("queued", [&](size_t) { return burst.runs; });
    awaited.must_be("awaited", [&](size_t) { return single.runs; });
    printf("%.1f us each in a row, %.1f us with a wait\n", burst.seconds * 1e6, single.seconds * 1e6);
}
