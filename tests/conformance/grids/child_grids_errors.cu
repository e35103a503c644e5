// flags: -rdc=true -lcudadevrt
// A failed launch is the launching thread's own error; a child's fault is the host's.
#include <cassert>
#include <cstdio>

__device__ int ran, refused, code;
__global__ void child() { atomicAdd(&ran, 1); }
__global__ __launch_bounds__(64) void bounded() { atomicAdd(&ran, 1); }

#define SHOW(what) (printf("%s: %s\n", what, cudaGetErrorName(cudaGetLastError())))

__global__ void mistakes() {
    cudaStream_t stream;
    cudaEvent_t event;
    void *memory;
    child<<<1, 2000>>>();
    child<<<1, 1>>>();
    printf("peek: %s\n", cudaGetErrorString(cudaPeekAtLastError()));
    SHOW("large block, then a good one");
    SHOW("again");
    child<<<0, 1>>>();
    SHOW("empty grid");
    child<<<dim3(1, 70000), 1>>>();
    SHOW("tall grid");
    child<<<1, 1, 1 << 20>>>();
    SHOW("shared memory");
    bounded<<<1, 128>>>();
    SHOW("launch bounds");
    cudaStreamCreateWithFlags(&stream, cudaStreamDefault);
    SHOW("blocking stream");
    cudaStreamCreateWithFlags(&stream, 8);
    SHOW("stream flags");
    cudaEventCreateWithFlags(&event, cudaEventDefault);
    SHOW("timed event");
    cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
    cudaEventRecord(event, cudaStreamTailLaunch);
    SHOW("event in the tail stream");
    cudaMalloc(&memory, 1ull << 40);
    SHOW("large allocation");
    cudaMemcpyAsync(&refused, &code, 4, cudaMemcpyHostToDevice);
    SHOW("copy from the host");
}

__global__ void own_errors() {
    child<<<threadIdx.x % 2, 1>>>();
    atomicAdd(&refused, cudaGetLastError() != cudaSuccess);
}

__global__ void many_tails(int count) {
    for (int i = 0; i < count; i++) {
        child<<<1, 1, 0, cudaStreamTailLaunch>>>();
        if (cudaError_t error = cudaGetLastError()) refused++, code = error;
    }
}

__global__ void all_at_once() {
    child<<<1, 1>>>();
    if (cudaError_t error = cudaGetLastError()) code = error;
}
__global__ void forget() { ran = ran < 6000; }

__global__ void deep(int left) {
    ran++;
    if (left) deep<<<1, 1>>>(left - 1);
    if (cudaError_t error = cudaGetLastError()) refused++, code = error;
}

__global__ void failing() { __trap(); }
__global__ void doomed() {
    failing<<<1, 1>>>();
    child<<<1, 1, 0, cudaStreamTailLaunch>>>();
}

static void report(const char *title) {
    int a, b, c, zero = 0;
    cudaError_t status = cudaDeviceSynchronize();
    cudaMemcpyFromSymbol(&a, ran, 4), cudaMemcpyToSymbol(ran, &zero, 4);
    cudaMemcpyFromSymbol(&b, refused, 4), cudaMemcpyToSymbol(refused, &zero, 4);
    cudaMemcpyFromSymbol(&c, code, 4), cudaMemcpyToSymbol(code, &zero, 4);
    printf("%s: status=%d ran=%d refused=%d code=%d\n", title, status, a, b, c);
}

int main() {
    mistakes<<<1, 1>>>();
    report("mistakes");
    own_errors<<<1, 64>>>();
    report("own errors");
    deep<<<1, 1>>>(100);
    report("deep");
    all_at_once<<<60, 100>>>();
    forget<<<1, 1>>>();
    report("all at once");
    many_tails<<<1, 1>>>(2100);
    report("tails");
    cudaDeviceSetLimit(cudaLimitDevRuntimePendingLaunchCount, 4096);
    many_tails<<<1, 1>>>(2100);
    report("tails with more room");
    doomed<<<1, 1>>>();
    printf("fault: %s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
