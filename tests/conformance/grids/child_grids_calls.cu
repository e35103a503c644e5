// flags: -rdc=true -lcudadevrt
// The ways to name a child, the order of streams, events and tail launches,
// and the other calls that a kernel may make.
#include <cstdio>

__device__ int trail[64], steps;

__device__ void note(int mark) { trail[atomicAdd(&steps, 1)] = mark; }
__global__ void mark(int value = 99) { note(value); }
__global__ void other(int) { note(0); }
static __global__ void hidden(char a, bool b, short c, double d) { note(a + b + c + (int)d); }

struct alignas(16) Wide { float4 v; char tag; };
struct Empty {};
namespace inner {
template <class T, int Scale = 1> __global__ void sum(T a, T b) { note((int)(a + b) * Scale); }
__global__ void pick(int) { note(1); }
__global__ void pick(char, Wide w, Empty, int *p) { note((int)w.v.w + w.tag + *p); }
}
template <class F> __global__ void apply(F f) { note(f(3)); }

#define LAUNCH(kernel, ...) kernel<<<1, 1>>>(__VA_ARGS__)

__device__ int launching(int value) {
    mark<<<1, 2>>>(value);
    return value + 1;
}
__host__ __device__ void either(int value) { mark<<<1, 1>>>(value); }
template <int N> __global__ void countdown() {
    note(N);
    if constexpr (N > 0) countdown<N - 1><<<1, 1>>>();
}
__device__ int seven = 7;

__global__ void names(int which) {
    mark<<<1, 1>>>();
    hidden<<<1, 1>>>(1, true, 300, 4.5);
    inner::sum<<<1, 1>>>(1.5f, 2.5f);
    ::inner::sum<long, 10><<<dim3(1), dim3(1, 1)>>>(2, 3);
    if (which) inner::pick<<<1, 1>>>(0); else mark<<<1, 1>>>(0);
    inner::pick<<<1, 1>>>('x', Wide{{0, 0, 0, 20}, 3}, Empty{}, &seven);
    LAUNCH(mark, 41);
    void (*pointer)(int) = mark;
    if (which > 1) pointer = &other;
    pointer<<<1, 1>>>(42);
    apply<<<1, 1>>>([=](int x) { return x + which; });
    int later = launching(50);
    mark<<<1, 1>>>(later);
    either(60);
    countdown<2><<<1, 1>>>();
    int *buffer = (int *)cudaGetParameterBuffer(4, 4);
    *buffer = 70;
    cudaLaunchDevice((void *)mark, buffer, 1, 1, 0, 0);
}

__global__ void nest(int value, int depth) {
    note(value);
    if (!depth) return;
    mark<<<1, 1, 0, cudaStreamTailLaunch>>>(value + 9);
    nest<<<1, 1>>>(value * 10, depth - 1);
}

__global__ void order() {
    cudaStream_t a, b;
    cudaEvent_t done;
    cudaStreamCreateWithFlags(&a, cudaStreamNonBlocking);
    cudaStreamCreateWithFlags(&b, cudaStreamNonBlocking);
    cudaEventCreateWithFlags(&done, cudaEventDisableTiming);
    nest<<<1, 1, 0, cudaStreamTailLaunch>>>(3, 1);
    mark<<<1, 1, 0, cudaStreamTailLaunch>>>(4);
    nest<<<1, 1, 0, b>>>(1, 2);
    cudaEventRecord(done, b);
    cudaStreamWaitEvent(a, done, 0);
    mark<<<1, 1, 0, a>>>(2);
    cudaEventDestroy(done);
    cudaStreamDestroy(a);
    cudaStreamDestroy(b);
}

__device__ int leaves;
__global__ void leaf() { atomicAdd(&leaves, 1); }
__global__ void branch(int depth) {
    if (depth) branch<<<1, 3, 0, cudaStreamFireAndForget>>>(depth - 1);
    else leaf<<<2, 5, 0, cudaStreamFireAndForget>>>();
}
__global__ void count() { note(leaves); }
__global__ void tree() {
    count<<<1, 1, 0, cudaStreamTailLaunch>>>();
    branch<<<2, 3, 0, cudaStreamFireAndForget>>>(4);
}
__global__ void again(int left) {
    if (left) again<<<1, 1, 0, cudaStreamTailLaunch>>>(left - 1);
    else note(-1);
}

__global__ void show(int *v) {
    for (int i = 0; i < 8; i++) note(v[i]);
    cudaFree(v);
}
__global__ void memory() {
    int *v, device, units, version;
    size_t pending;
    note(cudaMalloc(&v, 8 * sizeof(int)));
    for (int i = 0; i < 8; i++) v[i] = i + 1;
    cudaMemsetAsync(v, 0, 2 * sizeof(int));
    cudaMemcpyAsync(v + 4, v + 1, 2 * sizeof(int), cudaMemcpyDeviceToDevice);
    cudaMemset2DAsync(v + 3, 4 * sizeof(int), 0, 1, 2);
    cudaGetDevice(&device);
    cudaDeviceGetAttribute(&units, cudaDevAttrWarpSize, device);
    cudaDeviceGetLimit(&pending, cudaLimitDevRuntimePendingLaunchCount);
    cudaRuntimeGetVersion(&version);
    note(device), note(units), note(pending), note(version > 0);
    show<<<1, 1>>>(v);
}

__global__ void speak(int depth) {
    printf("depth %d\n", depth);
    if (depth < 2) speak<<<1, 1>>>(depth + 1);
}

static void report(const char *title) {
    int marks[64], n, zero = 0;
    cudaError_t status = cudaDeviceSynchronize();
    cudaMemcpyFromSymbol(marks, trail, sizeof marks);
    cudaMemcpyFromSymbol(&n, steps, sizeof n);
    cudaMemcpyToSymbol(steps, &zero, sizeof zero);
    printf("%s (%d):", title, status);
    for (int i = 0; i < n; i++) printf(" %d", marks[i]);
    printf("\n");
}

int main() {
    names<<<1, 1>>>(1);
    either(80);
    report("names");
    order<<<1, 1>>>();
    report("order");
    tree<<<1, 1>>>();
    again<<<1, 1>>>(100);
    report("tree");
    memory<<<1, 1>>>();
    report("memory");
    speak<<<1, 1>>>(0);
    printf("launched\n");
    cudaDeviceSynchronize();

    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t exec;
    cudaStreamCreate(&stream);
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    nest<<<1, 1, 0, stream>>>(5, 1);
    mark<<<1, 1, 0, stream>>>(6);
    cudaStreamEndCapture(stream, &graph);
    cudaGraphInstantiate(&exec, graph, 0);
    cudaGraphLaunch(exec, stream);
    cudaGraphLaunch(exec, stream);
    report("graph");
}
