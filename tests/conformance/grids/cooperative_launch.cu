// The grid as a group: both halves of its barrier, its limit, and the ways to launch it.
#include <cooperative_groups.h>
#include <cstdio>
namespace cg = cooperative_groups;

__device__ int cells[2][8192], wrong, valid;

// Each round reads what a thread far away wrote in the round before.
__global__ void rotate(int rounds) {
    cg::grid_group grid = cg::this_grid();
    int n = grid.num_threads() < 8192 ? grid.num_threads() : 8192, me = grid.thread_rank();
    for (int round = 0; round < rounds; round++) {
        if (me < n) cells[round % 2][me] = me + round;
        if (round % 3 == 0) {
            cg::sync(grid);
        } else if (round % 3 == 1) {
            auto token = grid.barrier_arrive();
            grid.barrier_wait(std::move(token));
        } else {
            grid.sync();
        }
        if (me < n && cells[round % 2][n - 1 - me] != n - 1 - me + round) atomicAdd(&wrong, 1);
    }
}

__global__ void ask() {
    cg::grid_group grid = cg::this_grid();
    if (grid.thread_rank() == grid.size() - 1)
        valid = grid.is_valid() * 1000 + grid.dim_threads().x * 10 + grid.thread_index().y;
}

static void report(const char *title, cudaError_t launched) {
    int a = -1, b = -1;
    cudaError_t status = cudaDeviceSynchronize();
    cudaMemcpyFromSymbol(&a, wrong, 4);
    cudaMemcpyFromSymbol(&b, valid, 4);
    printf("%s: launched=%d status=%d wrong=%d valid=%d\n", title, launched, status, a, b);
}

int main() {
    int rounds = 7, units, each;
    void *arguments[] = {&rounds};
    cudaStream_t streams[2];
    cudaStreamCreate(&streams[0]), cudaStreamCreate(&streams[1]);

    ask<<<dim3(2, 2), dim3(4, 3)>>>();
    report("plain", cudaGetLastError());
    report("cooperative", cudaLaunchCooperativeKernel(ask, dim3(2, 2), dim3(4, 3), nullptr));
    report("a grid for any GPU", cudaLaunchCooperativeKernel(rotate, dim3(5, 4, 4), dim3(10, 5), arguments));

    cudaDeviceGetAttribute(&units, cudaDevAttrMultiProcessorCount, 0);
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, rotate, 256, 0);
    report("one too many", cudaLaunchCooperativeKernel(rotate, units * each + 1, 256, arguments));
    printf("last error: %d\n", cudaGetLastError());

    cudaLaunchAttribute attribute;
    attribute.id = cudaLaunchAttributeCooperative;
    attribute.val.cooperative = 1;
    cudaLaunchConfig_t config = {dim3(units * each), dim3(256), 0, streams[0], &attribute, 1};
    report("attribute", cudaLaunchKernelEx(&config, rotate, 4));

    cudaGraph_t graph;
    cudaGraphExec_t exec;
    cudaStreamBeginCapture(streams[1], cudaStreamCaptureModeGlobal);
    cudaLaunchCooperativeKernel(rotate, units, 256, arguments, 0, streams[1]);
    cudaStreamEndCapture(streams[1], &graph);
    cudaGraphInstantiate(&exec, graph, 0);
    cudaGraphLaunch(exec, streams[1]);
    report("graph", cudaGraphLaunch(exec, streams[1]));
}
