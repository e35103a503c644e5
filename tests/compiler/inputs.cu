// variants: warp thread
// A kernel that only reads through one pointer still sees its own stores, if
// another pointer leads to the same memory.  See mark_inputs.c.
#include <assert.h>
#include <vector>

constexpr int N = 256;

// In place, each trip reads what the one before it wrote.
__global__ void count_up(int *out, const int *in, int n)
{
    for (int i = 1; i < n; i++)
        out[threadIdx.x * n + i] = in[threadIdx.x * n + i - 1] + 1;
}

__global__ void reverse(const int *begin, int *end)
{
    int value = begin[threadIdx.x];
    __syncthreads();
    end[-1 - (int)threadIdx.x] = value;
    __syncthreads();
    if (threadIdx.x == 0)
        end[-1] = begin[0] * 0x10000;
}

__device__ int variable[N];

__global__ void count_in_variable(const int *in)
{
    for (int i = 1; i < N; i++)
        variable[i] = in[i - 1] + 1;
}

static std::vector<int> fetch(const int *from)
{
    std::vector<int> copy(N);
    assert(cudaMemcpy(copy.data(), from, N * sizeof(int), cudaMemcpyDeviceToHost) == cudaSuccess);
    return copy;
}

int main()
{
    int *a, *b, *address;
    cudaMalloc(&a, N * sizeof(int));
    cudaMalloc(&b, N * sizeof(int));
    cudaMemset(a, 0, N * sizeof(int));
    cudaMemset(b, 0, N * sizeof(int));

    count_up<<<1, 1>>>(b, a, N);
    assert(fetch(b)[N - 1] == 1);
    count_up<<<1, 1>>>(a, a, N);
    assert(fetch(a)[N - 1] == N - 1);

    // The end of a must not pass for the start of b.
    reverse<<<1, N>>>(a, a + N);
    assert(fetch(a)[N - 1] == (N - 1) * 0x10000);

    cudaGetSymbolAddress((void **)&address, variable);
    count_in_variable<<<1, 1>>>(address);
    assert(fetch(address)[N - 1] == N - 1);
}
