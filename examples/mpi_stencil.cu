// Heat along a rod, split among MPI ranks with one device each.  After every
// step, neighbours exchange the cells at their ends: the halo.
//
//     heddlecc -ccbin mpicxx mpi_stencil.cu -o mpi_stencil
//     mpirun -n 2 ./mpi_stencil
#include <mpi.h>

#include <cmath>
#include <cstdio>
#include <utility>
#include <vector>

const int cellsPerRank = 4096, steps = 50;

static void check(cudaError_t error) {
    if (error == cudaSuccess) return;
    fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(error));
    MPI_Abort(MPI_COMM_WORLD, 1);
}

__host__ __device__ float relax(const float *cell) {
    return 0.25f * cell[-1] + 0.5f * cell[0] + 0.25f * cell[1];
}

// Cells 1 to n are this rank's; 0 and n + 1 are its neighbours'.
__global__ void step(const float *in, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x + 1;
    if (i <= n) out[i] = relax(in + i);
}

// Send one cell and receive another, through the host.  Past the ends of the
// rod the rank is MPI_PROC_NULL, and the cell stays at zero.
static void exchange(const float *send, int to, float *receive, int from) {
    float out, in = 0;
    check(cudaMemcpy(&out, send, sizeof out, cudaMemcpyDeviceToHost));
    MPI_Sendrecv(&out, 1, MPI_FLOAT, to, 0, &in, 1, MPI_FLOAT, from, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    check(cudaMemcpy(receive, &in, sizeof in, cudaMemcpyHostToDevice));
}

// The ranks of each machine share out its devices.
static void chooseDevice() {
    MPI_Comm machine;
    int place, devices;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_rank(machine, &place);
    MPI_Comm_free(&machine);
    check(cudaGetDeviceCount(&devices));
    check(cudaSetDevice(place % devices));
}

int main(int argc, char **argv) {
    int rank, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    chooseDevice();

    const int n = cellsPerRank, total = n * ranks;
    const int left = rank > 0 ? rank - 1 : MPI_PROC_NULL;
    const int right = rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL;
    std::vector<float> rod(total + 2), next(total + 2), mine(n);
    for (int i = 1; i <= total; i++) rod[i] = (float)(i * 37 % 101);

    float *in, *out;
    check(cudaMalloc(&in, (n + 2) * sizeof(float)));
    check(cudaMalloc(&out, (n + 2) * sizeof(float)));
    check(cudaMemcpy(in + 1, &rod[rank * n + 1], n * sizeof(float), cudaMemcpyHostToDevice));
    for (int s = 0; s < steps; s++) {
        exchange(in + 1, left, in + n + 1, right);
        exchange(in + n, right, in, left);
        step<<<(n + 255) / 256, 256>>>(in, out, n);
        check(cudaGetLastError());
        std::swap(in, out);
    }
    check(cudaMemcpy(mine.data(), in + 1, n * sizeof(float), cudaMemcpyDeviceToHost));
    check(cudaFree(in));
    check(cudaFree(out));

    // Each rank compares its part with the whole rod, computed on the host.
    for (int s = 0; s < steps; s++) {
        for (int i = 1; i <= total; i++) next[i] = relax(&rod[i]);
        rod.swap(next);
    }
    int wrong = 0, allWrong;
    for (int i = 0; i < n; i++) wrong += !(std::fabs(mine[i] - rod[rank * n + 1 + i]) < 1e-3f);
    MPI_Allreduce(&wrong, &allWrong, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    if (rank == 0) printf("%d ranks, %d cells, %d wrong\n", ranks, total, allWrong);
    MPI_Finalize();
    return allWrong != 0;
}
