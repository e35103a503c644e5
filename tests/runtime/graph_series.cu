// A graph of small kernels gives what the same launches give in a stream.  Each
// reads what other blocks of the last one wrote, so any slip in order shows.
// On NVIDIA's GPUs these run as series; tests/drivers/series.sh checks that.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

#define EXPECT(condition) \
    if (!(condition)) \
        printf("line %d: %s\n", __LINE__, #condition), exit(1)

const unsigned N = 1 << 16;
__device__ unsigned salt;

__device__ unsigned own_index()
{
    unsigned block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    unsigned thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    return block * blockDim.x * blockDim.y * blockDim.z + thread;
}

__global__ void stir(unsigned *to, const unsigned *from, unsigned count, unsigned key)
{
    unsigned i = own_index();
    if (i < count)
        to[i] = from[count - 1 - i] * 31 + from[i * 7 % count] + key + salt;
}

__global__ void season(const unsigned *from) { salt += from[5]; }

__global__ void sweep(unsigned *to, const unsigned *from)
{
    for (unsigned i = own_index(); i < N; i += gridDim.x * blockDim.x)
        to[i] ^= from[(i + 4097) % N];
}

__global__ void reverse(unsigned *to, const unsigned *from)
{
    __shared__ unsigned first;
    extern __shared__ unsigned tile[];
    tile[threadIdx.x] = from[N - 1 - own_index()];
    if (threadIdx.x == 0)
        first = from[blockIdx.x];
    __syncthreads();
    to[own_index()] += tile[blockDim.x - 1 - threadIdx.x] * 3 + first;
}

__global__ void total(unsigned *to, const unsigned *from)
{
    unsigned sum = from[own_index()];
    for (int distance = 16; distance; distance /= 2)
        sum += __shfl_xor_sync(~0u, sum, distance);
    if (threadIdx.x % 32 == 0)
        atomicAdd(&to[5], sum);
}

// The threads that return would never reach the barrier in a series.
__global__ void leave_early(unsigned *to, const unsigned *from)
{
    __shared__ unsigned tile[64];
    if (threadIdx.x >= 64)
        return;
    tile[threadIdx.x] = from[own_index()];
    __syncthreads();
    to[own_index()] += tile[63 - threadIdx.x];
}

cudaStream_t stream, side;
cudaEvent_t crossing;
unsigned *a, *b, *c, *d, key = 1;

void one_block()
{
    for (int i = 0; i < 50; i++) {
        stir<<<1, 100, 0, stream>>>(b, a, 100, key + i);
        season<<<1, 1, 0, stream>>>(b);
        stir<<<1, dim3(5, 4, 3), 0, stream>>>(a, b, 60, i);
    }
}

void many_blocks()
{
    for (int i = 0; i < 12; i++) {
        stir<<<N / 256, 256, 0, stream>>>(b, a, N, key + i);
        season<<<1, 1, 0, stream>>>(b);
        stir<<<dim3(9, 7, 11), dim3(7, 5), 0, stream>>>(a, b, 24000, i);
        sweep<<<3, 1024, 0, stream>>>(b, a);
        if (i == 4)
            cudaMemsetAsync(b + 3, 9, 40, stream);
        if (i == 5)
            stir<<<N / 64, 256, 0, stream>>>(c, a, 2 * N, 0);
        // Too large to be a step.
        if (i == 7)
            stir<<<N, 256, 0, stream>>>(c, b, N, 0);
        sweep<<<100, 33, 0, stream>>>(a, i < 7 ? b : c);
    }
}

void follow(cudaStream_t later, cudaStream_t earlier)
{
    cudaEventRecord(crossing, earlier);
    cudaStreamWaitEvent(later, crossing);
}

void branches()
{
    follow(side, stream);
    for (int i = 0; i < 40; i++) {
        stir<<<4, 256, 0, stream>>>(i % 2 ? a : b, i % 2 ? b : a, 1000, key);
        stir<<<4, 256, 0, side>>>(i % 2 ? c : d, i % 2 ? d : c, 1000, i);
        if (i == 19) {
            follow(stream, side);
            stir<<<4, 256, 0, stream>>>(a, c, 1000, 0);
            follow(side, stream);
        }
    }
    follow(stream, side);
    stir<<<4, 256, 0, stream>>>(b, c, 1000, 0);
}

void meetings()
{
    for (int i = 0; i < 10; i++) {
        reverse<<<N / 64, 64, 64 * 4, stream>>>(b, a);
        total<<<N / 128, 128, 0, stream>>>(a + N / 2, b);
        season<<<1, 1, 0, stream>>>(a + N / 2);
        reverse<<<9, 1024, 1024 * 4, stream>>>(a, b);
        stir<<<N / 256, 256, 0, stream>>>(b, a, N, key);
        reverse<<<200, 50, 50 * 4, stream>>>(a, b);
    }
}

void leavers()
{
    for (int i = 0; i < 10; i++) {
        leave_early<<<20, 128, 0, stream>>>(b, a);
        stir<<<N / 256, 256, 0, stream>>>(a, b, N, key);
    }
}

// The four arrays, after three rounds of the work.
template <class Work> std::vector<unsigned> outcome(Work work)
{
    std::vector<unsigned> words(4 * N);
    for (unsigned i = 0; i < 4 * N; i++)
        words[i] = i * 2654435761u;
    cudaMemcpy(a, words.data(), 4 * N * sizeof *a, cudaMemcpyHostToDevice);
    cudaMemcpyToSymbol(salt, words.data(), sizeof salt);
    for (int round = 0; round < 3; round++)
        work();
    EXPECT(cudaMemcpy(words.data(), a, 4 * N * sizeof *a, cudaMemcpyDeviceToHost) == cudaSuccess);
    return words;
}

cudaGraph_t capture(void (*work)())
{
    cudaGraph_t graph;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    work();
    EXPECT(cudaStreamEndCapture(stream, &graph) == cudaSuccess);
    return graph;
}

void compare(void (*work)())
{
    cudaGraphExec_t exec;
    cudaGraphExecUpdateResultInfo update;
    auto replay = [&] { EXPECT(cudaGraphLaunch(exec, stream) == cudaSuccess); };

    EXPECT(cudaGraphInstantiate(&exec, capture(work)) == cudaSuccess);
    std::vector<unsigned> first = outcome(work);
    EXPECT(outcome(replay) == first);
    key++;
    EXPECT(cudaGraphExecUpdate(exec, capture(work), &update) == cudaSuccess);
    EXPECT(outcome(replay) != first && outcome(replay) == outcome(work));
}

void skip_one()
{
    cudaGraphExec_t exec;
    cudaGraphNode_t root;
    size_t count = 1;
    cudaGraph_t graph = capture([] { season<<<1, 1, 0, stream>>>(a), one_block(); });

    cudaGraphGetRootNodes(graph, &root, &count);
    cudaGraphInstantiate(&exec, graph);
    EXPECT(cudaGraphNodeSetEnabled(exec, root, 0) == cudaSuccess);
    EXPECT(outcome([&] { cudaGraphLaunch(exec, stream); }) == outcome(one_block));
}

int main(int argc, char **argv)
{
    auto wanted = [&](const char *name) { return argc == 1 || !strcmp(argv[1], name); };

    cudaStreamCreate(&stream);
    cudaStreamCreate(&side);
    cudaEventCreate(&crossing);
    cudaMalloc(&a, 4 * N * sizeof *a);
    b = a + N, c = b + N, d = c + N;
    if (wanted("one"))
        compare(one_block), skip_one();
    if (wanted("many"))
        compare(many_blocks);
    if (wanted("branches"))
        compare(branches);
    if (wanted("meetings"))
        compare(meetings);
    if (wanted("leavers"))
        compare(leavers);
}
