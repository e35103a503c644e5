// What the runtime itself costs.  Both heddlecc and nvcc build this.  Prints a
// line for each measure: its name, its unit and its value, with tabs between.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <unistd.h>
#include <vector>

#define CHECK(call) require((call) == cudaSuccess, #call)

static void require(bool holds, const char *what)
{
    if (holds)
        return;
    fprintf(stderr, "overhead: %s failed (%s)\n", what,
            cudaGetErrorString(cudaGetLastError()));
    exit(EXIT_FAILURE);
}

// Every launch leaves a mark, and main() counts them.
__global__ void mark(unsigned *count)
{
    if (blockIdx.x == gridDim.x - 1 && threadIdx.x == 0)
        atomicAdd(count, 1);
}

static unsigned *marks, expectedMarks;
static cudaStream_t stream;

static void launch(cudaStream_t where = stream, int blocks = 1)
{
    mark<<<blocks, 32, 0, where>>>(marks);
    expectedMarks++;
}

// Short and long runs must take the same time, or noise favours the short.
static int repeats = 1;

// Microseconds per item: the best of five runs, after one to warm up.
template <class Work> static double best(int items, Work work)
{
    double least = 1e30;
    for (int run = 0; run <= 5; run++) {
        auto start = std::chrono::steady_clock::now();
        for (int i = 0; i < repeats; i++) {
            work();
            CHECK(cudaDeviceSynchronize());
        }
        std::chrono::duration<double, std::micro> time =
            std::chrono::steady_clock::now() - start;
        if (run > 0)
            least = std::min(least, time.count());
    }
    return least / items / repeats;
}

static void report(const char *name, const char *unit, double value)
{
    printf("%s\t%s\t%.3f\n", name, unit, value);
    fflush(stdout);
}

static double queuedLaunches(int n, int blocks = 1)
{
    return best(n, [&] {
        for (int i = 0; i < n; i++)
            launch(stream, blocks);
    });
}

static double synchronisedLaunches(int n)
{
    return best(n, [&] {
        for (int i = 0; i < n; i++) {
            launch();
            CHECK(cudaStreamSynchronize(stream));
        }
    });
}

static double timedLaunches(int n)
{
    cudaEvent_t start, stop;
    CHECK(cudaEventCreate(&start));
    CHECK(cudaEventCreate(&stop));
    double time = best(n, [&] {
        for (int i = 0; i < n; i++) {
            CHECK(cudaEventRecord(start, stream));
            launch();
            CHECK(cudaEventRecord(stop, stream));
            CHECK(cudaEventSynchronize(stop));
        }
    });
    CHECK(cudaEventDestroy(start));
    CHECK(cudaEventDestroy(stop));
    return time;
}

static cudaGraphExec_t buildChain(int nodes)
{
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    for (int i = 0; i < nodes; i++)
        mark<<<1, 32, 0, stream>>>(marks);
    CHECK(cudaStreamEndCapture(stream, &graph));
    CHECK(cudaGraphInstantiateWithFlags(&executable, graph, 0));
    CHECK(cudaGraphDestroy(graph));
    return executable;
}

static double graphBuilding(int nodes)
{
    return best(nodes, [&] { CHECK(cudaGraphExecDestroy(buildChain(nodes))); });
}

static double graphReplay(int nodes)
{
    cudaGraphExec_t executable = buildChain(nodes);
    double time = best(nodes, [&] {
        CHECK(cudaGraphLaunch(executable, stream));
        expectedMarks += nodes;
    });
    CHECK(cudaGraphExecDestroy(executable));
    return time;
}

__global__ void spread(float *to, const float *from, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        to[i] = from[n - 1 - i] + 1;
}

__global__ void turn(float *to, const float *from)
{
    __shared__ float tile[128];
    tile[threadIdx.x] = from[blockIdx.x * 128 + threadIdx.x];
    __syncthreads();
    to[blockIdx.x * 128 + threadIdx.x] = tile[127 - threadIdx.x];
}

// A graph of 100 launches of two kernels, each of which reads the last one's n results.
static double mixedGraph(int n)
{
    const int replays = 20;
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    std::vector<float> result(n);
    float *x;
    CHECK(cudaMalloc(&x, 2 * n * sizeof *x));
    CHECK(cudaMemset(x, 0, n * sizeof *x));
    CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    for (int i = 0; i < 50; i++) {
        spread<<<n / 256, 256, 0, stream>>>(x + n, x, n);
        turn<<<n / 128, 128, 0, stream>>>(x, x + n);
    }
    CHECK(cudaStreamEndCapture(stream, &graph));
    CHECK(cudaGraphInstantiateWithFlags(&executable, graph, 0));
    float rounds = 0;
    double time = best(100 * replays, [&] {
        for (int i = 0; i < replays; i++, rounds += 50)
            CHECK(cudaGraphLaunch(executable, stream));
    });
    CHECK(cudaMemcpy(result.data(), x, n * sizeof *x, cudaMemcpyDeviceToHost));
    require(std::count(result.begin(), result.end(), rounds) == n, "the graph's sums");
    CHECK(cudaGraphExecDestroy(executable));
    CHECK(cudaGraphDestroy(graph));
    CHECK(cudaFree(x));
    return time;
}

static double mallocAndFree(int n)
{
    return best(n, [&] {
        for (int i = 0; i < n; i++) {
            void *memory;
            CHECK(cudaMalloc(&memory, 1 << 20));
            CHECK(cudaFree(memory));
        }
    });
}

static double blocks(int n)
{
    return best(n, [&] { launch(stream, n); });
}

// Allocate them all, launch once for each while they live, and free them.
static double liveAllocations(int n)
{
    std::vector<void *> live(n);
    return best(n, [&] {
        for (void *&memory : live)
            CHECK(cudaMalloc(&memory, 4096));
        for (int i = 0; i < n; i++)
            launch();
        CHECK(cudaDeviceSynchronize());
        for (void *memory : live)
            CHECK(cudaFree(memory));
    });
}

static double streams(int n)
{
    std::vector<cudaStream_t> all(n);
    for (cudaStream_t &each : all)
        CHECK(cudaStreamCreate(&each));
    double time = best(10 * n, [&] {
        for (int i = 0; i < 10 * n; i++)
            launch(all[i % n]);
    });
    for (cudaStream_t each : all)
        CHECK(cudaStreamDestroy(each));
    return time;
}

static void copies(bool pinned)
{
    const int size = 64 << 20;
    char *host, *device;
    if (pinned)
        CHECK(cudaMallocHost(&host, size));
    else
        require((host = (char *)malloc(size)), "malloc");
    CHECK(cudaMalloc(&device, size));

    memset(host, 7, size);
    double up = best(size, [&] {
        CHECK(cudaMemcpy(device, host, size, cudaMemcpyHostToDevice));
    });
    memset(host, 0, size);
    double down = best(size, [&] {
        CHECK(cudaMemcpy(host, device, size, cudaMemcpyDeviceToHost));
    });
    require(std::count(host, host + size, 7) == size, "the round trip");
    report(pinned ? "pinned copy to the device" : "pageable copy to the device",
           "GB/s", 1e-3 / up);
    report(pinned ? "pinned copy to the host" : "pageable copy to the host",
           "GB/s", 1e-3 / down);

    CHECK(cudaFree(device));
    if (pinned)
        CHECK(cudaFreeHost(host));
    else
        free(host);
}

// What a loop does that asks the device after each step whether to go on.
static double smallCopies(int n)
{
    unsigned *count, found = 0, five = 5;
    CHECK(cudaMalloc(&count, 2 * sizeof *count));
    double time = best(n, [&] {
        for (int i = 0; i < n; i++) {
            CHECK(cudaMemset(count + 1, 0, sizeof *count));
            CHECK(cudaMemcpy(count, &five, sizeof five, cudaMemcpyHostToDevice));
            mark<<<1, 32>>>(count);
            CHECK(cudaMemcpy(&found, count, sizeof found, cudaMemcpyDeviceToHost));
            require(found == 6, "the small copies");
        }
    });
    CHECK(cudaFree(count));
    return time;
}

__global__ void saxpy(int n, float a, const float *x, float *y)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] += a * x[i];
}

// A whole task: 200 launches on arrays that the host has just written, and then
// the host reads the result.
static double managedLaunches(bool synchronised)
{
    const int n = 16 << 20, launches = 200;
    double least = 1e30;
    float *x, *y;
    CHECK(cudaMallocManaged(&x, n * sizeof *x));
    CHECK(cudaMallocManaged(&y, n * sizeof *y));
    for (int run = 0; run < 3; run++) {
        std::fill(x, x + n, 1.0f);
        std::fill(y, y + n, 0.0f);
        auto start = std::chrono::steady_clock::now();
        for (int i = 0; i < launches; i++) {
            saxpy<<<n / 256, 256>>>(n, 2, x, y);
            if (synchronised)
                CHECK(cudaDeviceSynchronize());
        }
        CHECK(cudaDeviceSynchronize());
        require(std::count(y, y + n, 2.0f * launches) == n, "the managed sums");
        std::chrono::duration<double, std::micro> time =
            std::chrono::steady_clock::now() - start;
        least = std::min(least, time.count());
    }
    CHECK(cudaFree(x));
    CHECK(cudaFree(y));
    return least / launches;
}

// How many times as long a launch takes beside memory that it does not use.
static double besideIdleMemory(bool pinned)
{
    const size_t size = 256 << 20;
    double alone = synchronisedLaunches(200);
    void *idle;
    CHECK(pinned ? cudaMallocHost(&idle, size) : cudaMallocManaged(&idle, size));
    memset(idle, 1, size);
    double beside = synchronisedLaunches(200);
    CHECK(pinned ? cudaFreeHost(idle) : cudaFree(idle));
    return beside / alone;
}

static void scaling(const char *name, double (*timePerItem)(int), int items)
{
    repeats = 10;
    double few = timePerItem(items);
    repeats = 1;
    report(name, "x", timePerItem(10 * items) / few);
}

static double residentMegabytes()
{
    long pages;
    FILE *file = fopen("/proc/self/statm", "r");
    require(file && fscanf(file, "%*d %ld", &pages) == 1, "reading statm");
    fclose(file);
    return pages * sysconf(_SC_PAGESIZE) / 1e6;
}

template <class Work> static void growth(const char *name, Work work)
{
    double before = residentMegabytes();
    work();
    CHECK(cudaDeviceSynchronize());
    report(name, "MB", residentMegabytes() - before);
}

int main()
{
    cudaDeviceProp device;
    CHECK(cudaGetDeviceProperties(&device, 0));
    printf("device\t%s\n", device.name);
    CHECK(cudaStreamCreate(&stream));
    CHECK(cudaMalloc(&marks, sizeof *marks));
    CHECK(cudaMemset(marks, 0, sizeof *marks));

    report("launch, queued", "us", queuedLaunches(2000));
    report("launch, synchronised", "us", synchronisedLaunches(1000));
    report("launch, between two events", "us", timedLaunches(1000));
    report("launch of 64 blocks, queued", "us", queuedLaunches(2000, 64));
    report("fill, write, launch and read", "us", smallCopies(500));
    report("graph replay, per node", "us", graphReplay(500));
    report("the same, 4,096 threads each", "us", mixedGraph(1 << 12));
    report("the same, 65,536 threads each", "us", mixedGraph(1 << 16));
    report("the same, 262,144 threads each", "us", mixedGraph(1 << 18));
    report("malloc and free of 1 MB", "us", mallocAndFree(200));
    copies(true);
    copies(false);
    report("launch on 128 MB managed", "us", managedLaunches(false));
    report("the same, synchronised", "us", managedLaunches(true));
    report("launch beside 256 MB pinned", "x", besideIdleMemory(true));
    report("launch beside 256 MB managed", "x", besideIdleMemory(false));

    // Memory comes first: what the scaling runs free would hide its growth.
    growth("memory growth, 10M blocks", [] { launch(stream, 10000000); });
    growth("memory growth, 1M launches", [] {
        for (int i = 0; i < 1000000; i++)
            launch();
    });

    scaling("time each, 10x blocks", blocks, 1000000);
    scaling("time each, 10x live allocations", liveAllocations, 500);
    scaling("time each, 10x streams", streams, 20);
    scaling("the same, from 200", streams, 200);
    scaling("time each, 10x nodes built", graphBuilding, 500);
    scaling("time each, 10x nodes replayed", graphReplay, 500);

    unsigned found;
    CHECK(cudaMemcpy(&found, marks, sizeof found, cudaMemcpyDeviceToHost));
    require(found == expectedMarks, "counting the launches");
    CHECK(cudaGetLastError());
    return 0;
}
