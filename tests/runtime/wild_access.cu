// variants: default thread buffers
// An illegal access of any kind is a sticky error, and the host lives on.  On a
// CPU a reset recovers; a GPU's driver may not, so there each case has a process.
#include <cstdio>
#include <cstdlib>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define EXPECT(call, error) \
    if ((call) != (error)) { \
        printf("case %d, line %d: %s\n", which, __LINE__, #call); \
        exit(1); \
    }

enum { LOAD, STORE, ATOMIC, NONE };

__global__ void touch(int *wild, int *out, int how)
{
    int i = threadIdx.x + threadIdx.y * blockDim.x;

    if (how == LOAD)
        out[0] = wild[i];
    else if (how == STORE)
        wild[i] = i;
    else if (how == ATOMIC)
        out[0] = atomicAdd(wild, 1);
    else
        out[i] = i;
}

// The first block to arrive faults, when it has company; the others wait for it.
__global__ void strand(int *wild, int *state)
{
    volatile int *done = state + 1;

    if (atomicAdd(state, 1) == 0) {
        for (int i = 0; i < 1 << 22 && *(volatile int *)state < 2; i++)
            ;
        *(volatile int *)wild = 1;
        *done = 1;
    }
    while (!*done)
        ;
}

__global__ void wait_for(volatile int *flag)
{
    while (!*flag)
        ;
}

static int *beyond_a_file()
{
    return (int *)mmap(nullptr, 1 << 16, PROT_READ | PROT_WRITE, MAP_SHARED, fileno(tmpfile()), 0);
}

static void launch(int which, int *out, cudaStream_t stream)
{
    int *const wild[] = {nullptr, (int *)0x1230000000, (int *)0xdead00000000beec, beyond_a_file()};

    if (which < 12) {
        touch<<<100000, 64, 0, stream>>>(wild[which / 3], out, which % 3);
    } else if (which == 12) {
        touch<<<64, dim3(3, 5), 0, stream>>>(nullptr, out, STORE);
    } else if (which == 13) {
        strand<<<16, 1, 0, stream>>>(nullptr, out);
    } else {
        cudaGraph_t graph;
        cudaGraphExec_t exec;

        cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
        touch<<<64, 64, 0, stream>>>(nullptr, out, STORE);
        wait_for<<<1, 1, 0, stream>>>(out);
        cudaStreamEndCapture(stream, &graph);
        EXPECT(cudaGraphInstantiate(&exec, graph, 0), cudaSuccess);
        cudaGraphLaunch(exec, stream);
    }
}

static void run(int which)
{
    static bool called;
    cudaStream_t stream;
    int *out, last = 0;

    EXPECT(cudaMalloc(&out, 64 * sizeof *out), cudaSuccess);
    touch<<<8, 64>>>(nullptr, out, NONE);
    EXPECT(cudaMemcpy(&last, out + 63, sizeof last, cudaMemcpyDeviceToHost), cudaSuccess);
    EXPECT(last, 63);
    EXPECT(cudaMemset(out, 0, 64 * sizeof *out), cudaSuccess);
    EXPECT(cudaStreamCreate(&stream), cudaSuccess);

    launch(which, out, stream);
    cudaLaunchHostFunc(stream, [](void *) { called = true; }, nullptr);
    EXPECT(cudaStreamSynchronize(stream), cudaErrorIllegalAddress);
    EXPECT(called, false);
    EXPECT(cudaGetLastError(), cudaErrorIllegalAddress);
    EXPECT(cudaMemcpy(&last, out, sizeof last, cudaMemcpyDeviceToHost), cudaErrorIllegalAddress);
    EXPECT(cudaDeviceSynchronize(), cudaErrorIllegalAddress);
}

// Runs the function in a child, and gives its exit status.
template <class F> static int apart(F function)
{
    int status;

    if (fork() == 0)
        exit(function());
    wait(&status);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128;
}

int main()
{
    const int cases = 15;
    bool cpu = apart([] {
        cudaDeviceProp properties;
        cudaGetDeviceProperties(&properties, 0);
        return properties.integrated;
    }) == 1;

    for (int which = 0; which < cases; which++) {
        if (cpu) {
            run(which);
            if (which + 1 < cases)
                EXPECT(cudaDeviceReset(), cudaSuccess);
        } else if (which < 6 || which >= 12) {
            EXPECT(apart([=] { return run(which), 0; }), 0);
        }
    }
    return 0;
}
