// flags: --default-stream per-thread
// Stream 0 is each thread's own: it can be captured, and one thread's does not
// hold up another's.
#include <atomic>
#include <cassert>
#include <thread>

__global__ void append(int *number, int digit) { *number = *number * 10 + digit; }

static std::atomic<bool> opened{false};

static void waitAtGate(void *)
{
    while (!opened)
        std::this_thread::yield();
}

int main()
{
    int *numbers, host[2];
    cudaGraph_t graph;
    cudaGraphExec_t exec;
    cudaMalloc(&numbers, sizeof host);
    cudaMemset(numbers, 0, sizeof host);
    cudaDeviceSynchronize();

    cudaStreamBeginCapture(0, cudaStreamCaptureModeGlobal);
    append<<<1, 1>>>(numbers, 1);
    cudaStreamEndCapture(0, &graph);
    cudaGraphInstantiate(&exec, graph);
    cudaLaunchHostFunc(0, waitAtGate, nullptr);
    cudaGraphLaunch(exec, 0);
    std::thread([&] {
        append<<<1, 1>>>(numbers + 1, 2);
        cudaMemcpy(host, numbers, sizeof host, cudaMemcpyDeviceToHost);
    }).join();
    assert(host[0] == 0 && host[1] == 2);

    opened = true;
    cudaMemcpy(host, numbers, sizeof host, cudaMemcpyDeviceToHost);
    assert(host[0] == 1);
    return cudaGetLastError();
}
