// The programs of commands.sh.  The argument names one.
#include <chrono>
#include <cstdio>
#include <string>
#include <thread>

__global__ void add_one(int *cell) { atomicAdd(cell, 1); }

__global__ void add_two(int *cell) { atomicAdd(cell, 2); }

struct Large { int values[700]; };
__global__ void add_last(int *cell, Large large) { *cell += large.values[699]; }

static int *cell;

static void rest(int milliseconds) { std::this_thread::sleep_for(std::chrono::milliseconds(milliseconds)); }

static cudaError_t print_cell() {
    int value = 0;
    cudaError_t error = cudaMemcpy(&value, cell, sizeof value, cudaMemcpyDeviceToHost);
    if (!error) printf("%d\n", value);
    return error;
}

static cudaError_t burst() {
    fputs("burst\n", stderr);
    for (int i = 0; i < 200; i++) add_one<<<1, 1>>>(cell);
    return print_cell();
}

static cudaError_t alone() {
    fputs("alone\n", stderr);
    add_one<<<1, 1>>>(cell);
    rest(1000);
    fputs("rested\n", stderr);
    return print_cell();
}

// Each allocation takes a new slab, while launches are still queued.
static cudaError_t grow() {
    for (int i = 0; i < 4; i++) {
        void *more;
        add_one<<<1, 1>>>(cell);
        cudaMalloc(&more, 64 << 20);
    }
    return print_cell();
}

// Where the device cannot reach the host, the runtime copies this by itself.
static cudaError_t registered() {
    static int own = 6;
    int *device;
    cudaHostRegister(&own, sizeof own, cudaHostRegisterMapped);
    cudaHostGetDevicePointer(&device, &own, 0);
    add_one<<<1, 1>>>(device);
    cudaError_t error = cudaDeviceSynchronize();
    if (!error) printf("%d\n", own);
    return error;
}

// The time of the build is left out, and that depends on the other stream's work too.
static cudaError_t timed() {
    cudaStream_t other;
    cudaEvent_t start, end;
    float time = 0;
    cudaStreamCreate(&other);
    cudaEventCreate(&start);
    cudaEventCreate(&end);
    cudaEventRecord(start);
    cudaEventSynchronize(start);
    rest(50);
    add_one<<<1, 1, 0, other>>>(cell);
    add_two<<<1, 1>>>(cell);
    cudaEventRecord(end);
    cudaEventSynchronize(end);
    cudaError_t error = cudaEventElapsedTime(&time, start, end);
    puts(time >= 49 && time < 20000 ? "plausible" : "wrong");
    return error;
}

// The layer makes one of these commands fail.  The wait must say so.
static cudaError_t fail(const std::string &wait) {
    cudaStream_t stream;
    cudaEvent_t event;
    cudaError_t error;
    int zero = 0;
    cudaStreamCreate(&stream);
    cudaEventCreate(&event);
    cudaMemsetAsync(cell, 0, sizeof *cell, stream);
    cudaMemcpyAsync(cell, &zero, sizeof zero, cudaMemcpyHostToDevice, stream);
    for (int i = 0; i < 3; i++) add_one<<<1, 1, 0, stream>>>(cell);
    cudaEventRecord(event, stream);
    if (wait == "device") return cudaDeviceSynchronize();
    if (wait == "stream") return cudaStreamSynchronize(stream);
    if (wait == "event") return cudaEventSynchronize(event);
    if (wait == "copy") return print_cell();
    while ((error = cudaStreamQuery(stream)) == cudaErrorNotReady) rest(1);
    return error;
}

static cudaError_t run(const std::string &name) {
    if (name == "burst") return burst();
    if (name == "alone") return alone();
    if (name == "grow") return grow();
    if (name == "registered") return registered();
    if (name == "timed") return timed();
    if (name != "large") return fail(name);
    Large large = {};
    large.values[699] = 6;
    add_last<<<1, 1>>>(cell, large);
    return print_cell();
}

int main(int, char **argv) {
    int zero = 0;
    cudaMalloc(&cell, sizeof *cell);
    cudaError_t error = cudaMemcpy(cell, &zero, sizeof zero, cudaMemcpyHostToDevice);
    add_one<<<1, 1>>>(cell);  // so that it has been built
    if (!error) error = cudaGetLastError();
    if (!error) error = cudaDeviceSynchronize();
    if (!error) error = run(argv[1]);
    if (error) fprintf(stderr, "%s\n", cudaGetErrorName(error));
    return error != cudaSuccess;
}
