// variants: default buffers
// Registered memory reaches a kernel through any pointer among its arguments,
// and a number that happens to equal its address stays that number.
#include <cstdint>
#include <cstdio>
#include <cstring>

struct Span {
    int *begin, *end;
};

struct Job {
    char tag;
    uintptr_t number;
    Span spans[2];
    double real;
};

struct Wrapped {
    uintptr_t number;
};

__global__ void work(Job job, Wrapped wrapped, double real, uintptr_t *seen)
{
    for (Span span : job.spans)
        for (int i = 0; i < span.end - span.begin && i < 2000; i++)
            span.begin[i]++;
    seen[0] = job.number;
    seen[1] = __double_as_longlong(job.real);
    seen[2] = wrapped.number;
    seen[3] = __double_as_longlong(real);
    seen[4] = job.spans[1].end - job.spans[1].begin;
}

alignas(4096) static int cells[1024];

int main()
{
    uintptr_t number = (uintptr_t)cells, *seen, result[5];
    Job job = {'j', number, {{cells, cells + 1}, {cells + 1000, cells + 1024}}, 0};
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t exec;
    void *other;
    int wrong = 0;

    memcpy(&job.real, &number, sizeof number);
    cudaMalloc(&seen, sizeof result);
    cudaStreamCreate(&stream);
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    work<<<1, 1, 0, stream>>>(job, Wrapped{number}, job.real, seen);
    cudaStreamEndCapture(stream, &graph);
    cudaGraphInstantiate(&exec, graph, 0);

    // Each registration may put the device's copy somewhere else.
    for (int round = 1; round <= 3; round++) {
        cudaHostRegister(cells, sizeof cells, cudaHostRegisterMapped);
        if (round == 1)
            work<<<1, 1, 0, stream>>>(job, Wrapped{number}, job.real, seen);
        else
            cudaGraphLaunch(exec, stream);
        wrong += cudaMemcpy(result, seen, sizeof result, cudaMemcpyDeviceToHost) != cudaSuccess;
        for (int i = 0; i < 5; i++)
            wrong += result[i] != (i < 4 ? number : 24);
        wrong += cells[0] != round || cells[1] != 0 || cells[1023] != round;
        cudaHostUnregister(cells);
        cudaMalloc(&other, sizeof cells);
    }
    printf("%d wrong\n", wrong);
    return wrong != 0;
}
