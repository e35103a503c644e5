// flags: -Xcompiler -fopenmp
// OpenMP threads in a CUDA file really run, and each can launch.
#include <omp.h>

__global__ void mark(int *seen, int thread) { seen[thread] = thread + 1; }

int main() {
    int *seen;
    cudaMallocManaged(&seen, 3 * sizeof *seen);
    cudaMemset(seen, 0, 3 * sizeof *seen);
#pragma omp parallel num_threads(3)
    mark<<<1, 1>>>(seen, omp_get_thread_num());
    cudaDeviceSynchronize();
    return seen[0] != 1 || seen[1] != 2 || seen[2] != 3;
}
