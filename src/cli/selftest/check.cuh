// What the parts share.  The first wrong result ends a part.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <vector>

#define CUDA(call) check_call(call, #call)

static void check_call(cudaError_t error, const char *call) {
    if (error == cudaSuccess) return;
    printf("%s gave %s\n", call, cudaGetErrorName(error));
    exit(1);
}

static void finish() {
    CUDA(cudaGetLastError());
    CUDA(cudaDeviceSynchronize());
}

// After a launch that needs what some devices lack.  The runtime has said what.
static void skip_if_refused() {
    if (cudaPeekAtLastError() == cudaErrorNoKernelImageForDevice) exit(77);
}

template <typename T, typename Wanted>
static void expect(const char *what, const T *values, size_t count, Wanted wanted) {
    for (size_t i = 0; i < count; i++) {
        if (values[i] == (T)wanted(i)) continue;
        printf("%s[%zu] is %.17g, not %.17g\n", what, i, (double)values[i], (double)(T)wanted(i));
        exit(1);
    }
}

// Device memory, which starts as zeros.
template <typename T>
struct Array {
    T *data;
    size_t count;

    explicit Array(size_t count) : count(count) {
        CUDA(cudaMalloc(&data, count * sizeof(T)));
        CUDA(cudaMemset(data, 0, count * sizeof(T)));
    }
    Array(const Array &) = delete;
    ~Array() { cudaFree(data); }

    template <typename Value>
    void fill(Value value) {
        std::vector<T> host(count);
        for (size_t i = 0; i < count; i++) host[i] = (T)value(i);
        CUDA(cudaMemcpy(data, host.data(), count * sizeof(T), cudaMemcpyHostToDevice));
    }

    template <typename Wanted>
    void must_be(const char *what, Wanted wanted) {
        std::vector<T> host(count);
        finish();
        CUDA(cudaMemcpy(host.data(), data, count * sizeof(T), cudaMemcpyDeviceToHost));
        expect(what, host.data(), count, wanted);
    }
};

static __device__ unsigned own_index() { return blockIdx.x * blockDim.x + threadIdx.x; }
