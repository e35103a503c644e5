// What nvcc takes and clang does not, beyond the conformance programs.
#include <cstdio>
#include <cstdlib>
#include <sstream>

#define LAUNCH(kernel, threads) kernel << <1, \
    threads >> >

// CUDA 12 left this name free.
struct texture { int id; };

template <class T> struct Box {
    T value;
    __host__ __device__ Box(T v);
    T twice() const;
};
template <class T> Box<T>::Box(T v) : value(v) {}
template <class T> __device__ T Box<T>::twice() const { return 2 * value; }

template <class T> struct Printable;
template <class T> std::ostream &operator<<(std::ostream &, Printable<T>);
template <class T> struct Printable {
    friend std::ostream &operator<<<T>(std::ostream &, Printable<T>);
};

// Only the host calls this one.
__host__ __device__ int parse(const char *text) {
    if (*text) {
        std::istringstream in(text);
        int value;
        in >> value;
        return value;
    }
    return 0;
}

template <class T> __host__ __device__ T noise() { return rand(); }
__host__ __device__ int noisy() { return noise<int>(); }

struct Plain { __device__ Plain() = default; int value; };
struct HostMade { int value; HostMade() {} };

struct Cell { int value; __device__ Cell() : value(-1) {} };
template <class A, class B> struct Pair { A first = 1; B second = 2; };
__shared__ Cell common;

template <int N> __device__ int mirror(int v) {
    static __shared__ Pair<int, char> pairs[N], last;
    pairs[threadIdx.x].first = v;
    if (threadIdx.x == 0) last.first = 100;
    __syncthreads();
    auto read = [](int i) { return pairs[i].first; };
    return read(N - 1 - threadIdx.x) + last.first;
}

extern "C"__global__ void fill(int *out) {
    __shared__ HostMade made[2];
    if (threadIdx.x == 3) common.value = 900, made[1].value = 100 + (int)out % 4;
    int v = mirror<8>(Box<int>(threadIdx.x).twice());
#pragma unroll 4
    if (out > 0) out[threadIdx.x] = v + common.value + made[1].value;
}

main() {
    Plain plain;
    int host[8], *device;
    texture t = {parse("1100")};
    cudaMalloc(&device, sizeof host);
    LAUNCH(fill, 8)(device);
    cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost);
    for (int i = 0; i < 8; i++)
        if (host[i] != t.id + 2 * (7 - i)) return printf("%d: %d\n", i, host[i]), 1;
    return 0;
}
