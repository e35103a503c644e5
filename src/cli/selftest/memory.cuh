// The parts that try each kind of memory, and streams.
#pragma once

#include "check.cuh"

constexpr unsigned CELLS = 1 << 16;
constexpr size_t CELL_BYTES = CELLS * sizeof(unsigned);

// The result depends on the order of the launches.
__global__ void stir(unsigned *cells, unsigned salt) { cells[own_index()] = cells[own_index()] * 3 + salt; }

static void launch_stir(unsigned *cells, unsigned salt, cudaStream_t stream = 0) {
    stir<<<CELLS / 256, 256, 0, stream>>>(cells, salt);
}

__constant__ unsigned factor;
__device__ unsigned *table[2];

__global__ void follow_table() { table[1][own_index()] = table[0][own_index()] * factor; }

static void try_device_memory() {
    Array<unsigned> from(CELLS);
    from.fill([](size_t i) { return i; });
    launch_stir(from.data, 1);
    // It takes new memory from the driver, while that launch may still be queued.
    Array<char> large(40 << 20);
    launch_stir(from.data, 2);
    Array<unsigned> to(CELLS);
    unsigned *pointers[] = {from.data, to.data}, seven = 7;
    CUDA(cudaMemcpyToSymbol(table, pointers, sizeof pointers));
    CUDA(cudaMemcpyToSymbol(factor, &seven, sizeof seven));
    follow_table<<<CELLS / 256, 256>>>();
    to.must_be("to", [](size_t i) { return (i * 9 + 5) * 7; });
}

// The host and a kernel change the same memory by turns.
static void share(unsigned *host, unsigned *device) {
    for (unsigned i = 0; i < CELLS; i++) host[i] = i;
    launch_stir(device, 1);
    finish();
    expect("first", host, CELLS, [](size_t i) { return i * 3 + 1; });
    for (unsigned i = 0; i < CELLS; i++) host[i] += 1;
    launch_stir(device, 0);
    finish();
    expect("second", host, CELLS, [](size_t i) { return i * 9 + 6; });
}

static void try_pinned() {
    unsigned *host, *device;
    CUDA(cudaHostAlloc(&host, CELL_BYTES, cudaHostAllocMapped));
    CUDA(cudaHostGetDevicePointer(&device, host, 0));
    share(host, device);
    CUDA(cudaFreeHost(host));
}

static void try_registered() {
    std::vector<unsigned> host(CELLS);
    unsigned *device;
    CUDA(cudaHostRegister(host.data(), CELL_BYTES, cudaHostRegisterMapped));
    CUDA(cudaHostGetDevicePointer(&device, host.data(), 0));
    share(host.data(), device);
    CUDA(cudaHostUnregister(host.data()));
}

static void try_managed() {
    unsigned *cells;
    CUDA(cudaMallocManaged(&cells, CELL_BYTES));
    share(cells, cells);
    CUDA(cudaFree(cells));
}

// Two streams take turns by events, and a host function sees the result.
static void try_streams() {
    struct Seen {
        unsigned *cells, last;
    } seen = {};
    Array<unsigned> cells(CELLS);
    cudaStream_t streams[2];
    cudaEvent_t done;
    unsigned wanted = 0;
    CUDA(cudaMallocHost(&seen.cells, CELL_BYTES));
    CUDA(cudaEventCreate(&done));
    for (auto &stream : streams) CUDA(cudaStreamCreate(&stream));
    for (unsigned turn = 0; turn < 20; turn++) {
        cudaStream_t stream = streams[turn % 2];
        CUDA(cudaStreamWaitEvent(stream, done));
        launch_stir(cells.data, turn, stream);
        CUDA(cudaEventRecord(done, stream));
        wanted = wanted * 3 + turn;
    }
    CUDA(cudaMemcpyAsync(seen.cells, cells.data, CELL_BYTES, cudaMemcpyDeviceToHost, streams[1]));
    CUDA(cudaLaunchHostFunc(streams[1], [](void *data) {
        Seen *seen = (Seen *)data;
        seen->last = seen->cells[CELLS - 1];
    }, &seen));
    finish();
    expect("cells", seen.cells, CELLS, [=](size_t) { return wanted; });
    expect("seen by the host function", &seen.last, 1, [=](size_t) { return wanted; });
}
