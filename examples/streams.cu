// A pipeline.  The data is cut into chunks, and each chunk is copied in, worked
// on and copied out in a stream, so that one chunk's copies overlap another's
// kernel.  Expect a gain on a GPU with copy engines, and none on a CPU, where
// the same cores do all three jobs.
#include <algorithm>
#include <chrono>
#include <cstring>

#include "check.h"

const int STREAMS = 4, CHUNKS = 8, BLOCK = 256;

__host__ __device__ unsigned scramble(unsigned x, int rounds)
{
    for (int round = 0; round < rounds; round++)
        x = (x ^ x >> 15) * 2654435761u + round;
    return x;
}

__global__ void scrambleAll(unsigned *data, int rounds)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    data[i] = scramble(data[i], rounds);
}

struct Job {
    int n, rounds;
    unsigned *in, *out, *device;
    cudaStream_t streams[STREAMS];
};

// Do the job in so many chunks, and return the milliseconds that it took.
static double run(const Job &job, int chunks)
{
    int size = job.n / chunks;
    size_t bytes = size * sizeof(unsigned);
    auto start = std::chrono::steady_clock::now();
    for (int chunk = 0; chunk < chunks; chunk++) {
        cudaStream_t stream = job.streams[chunk % STREAMS];
        int first = chunk * size;
        unsigned *device = job.device + first;
        CHECK(cudaMemcpyAsync(device, job.in + first, bytes,
                              cudaMemcpyHostToDevice, stream));
        scrambleAll<<<size / BLOCK, BLOCK, 0, stream>>>(device, job.rounds);
        CHECK(cudaMemcpyAsync(job.out + first, device, bytes,
                              cudaMemcpyDeviceToHost, stream));
    }
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    auto elapsed = std::chrono::steady_clock::now() - start;
    return std::chrono::duration<double, std::milli>(elapsed).count();
}

// The best of a few runs.  Counts wrong results in a sample of the last.
static double measure(const Job &job, int chunks, int *wrong)
{
    double best = run(job, chunks);
    for (int again = 0; again < 3; again++) {
        memset(job.out, 0, job.n * sizeof(unsigned));
        best = std::min(best, run(job, chunks));
    }
    for (int i = 0; i < job.n; i += 251)
        *wrong += job.out[i] != scramble(job.in[i], job.rounds);
    return best;
}

int main()
{
    cudaDeviceProp device;
    CHECK(cudaGetDeviceProperties(&device, 0));

    // Enough arithmetic that the kernel takes about as long as a copy.
    Job job;
    int processors = device.multiProcessorCount;
    job.n = std::min(processors, 128) * (1 << 18);
    job.rounds = 4 * processors;
    size_t bytes = job.n * sizeof(unsigned);
    // Only copies from and to pinned memory are asynchronous.
    CHECK(cudaMallocHost(&job.in, bytes));
    CHECK(cudaMallocHost(&job.out, bytes));
    CHECK(cudaMalloc(&job.device, bytes));
    for (cudaStream_t &stream : job.streams)
        CHECK(cudaStreamCreate(&stream));
    for (int i = 0; i < job.n; i++)
        job.in[i] = i;

    int wrong = 0;
    double serial = measure(job, 1, &wrong);
    double pipelined = measure(job, CHUNKS, &wrong);
    printf("%s: serial %.2f ms, pipelined %.2f ms, speed-up %.2f\n",
           device.name, serial, pipelined, serial / pipelined);

    for (cudaStream_t stream : job.streams)
        CHECK(cudaStreamDestroy(stream));
    CHECK(cudaFreeHost(job.in));
    CHECK(cudaFreeHost(job.out));
    CHECK(cudaFree(job.device));
    return verdict("streams", wrong);
}
