// Whole tasks, each beside the serial C++ that a user might write in its place.
// Prints a line for each: its name, "x" and how many times as fast it is, with
// tabs between.  A wrong result ends the run.
#include <cmath>
#include <numeric>
#include <thrust/device_vector.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <vector>

#include "tasks.cuh"

static void compare(const char *name, double ours, double theirs)
{
    printf("%s\tx\t%.3f\n", name, theirs / ours);
    fflush(stdout);
}

template <class T> static std::vector<T> fetch(const thrust::device_vector<T> &vector)
{
    std::vector<T> copy(vector.size());
    thrust::copy(vector.begin(), vector.end(), copy.begin());
    return copy;
}

template <class T> static std::vector<T> noise(size_t count, int bits)
{
    std::vector<T> values(count);
    unsigned state = 1;
    for (T &value : values)
        value = (state = state * 1664525 + 1013904223) >> (32 - bits);
    return values;
}

static void algorithms()
{
    const std::vector<unsigned> input = noise<unsigned>(1 << 21, 32);
    std::vector<unsigned> host(input.size());
    thrust::device_vector<unsigned> mixed(input.begin(), input.end()), keys(input.size());

    compare("thrust::sort, std::sort",
            best_ms([&] { keys = mixed; }, [&] { thrust::sort(keys.begin(), keys.end()); }),
            best_ms([&] { host = input; }, [&] { std::sort(host.begin(), host.end()); }));
    require(fetch(keys) == host, "thrust::sort");
    compare("thrust's scan, std::partial_sum",
            best_ms([&] { thrust::inclusive_scan(mixed.begin(), mixed.end(), keys.begin()); }),
            best_ms([&] { std::partial_sum(input.begin(), input.end(), host.begin()); }));
    require(fetch(keys) == host, "thrust::inclusive_scan");
}

constexpr int BLOCK = 256;

__global__ void locked_dot(const float *a, const float *b, int n, int *lock, float *total)
{
    __shared__ float sums[BLOCK];
    float sum = 0;
    for (int i = blockIdx.x * BLOCK + threadIdx.x; i < n; i += gridDim.x * BLOCK)
        sum += a[i] * b[i];
    sums[threadIdx.x] = sum;
    __syncthreads();
    for (int half = BLOCK / 2; half; half /= 2) {
        if (threadIdx.x < half)
            sums[threadIdx.x] += sums[threadIdx.x + half];
        __syncthreads();
    }
    if (threadIdx.x == 0) {
        while (atomicCAS(lock, 0, 1) != 0)
            continue;
        *(volatile float *)total = *(volatile float *)total + sums[0];
        __threadfence();
        atomicExch(lock, 0);
    }
}

static void spin_lock()
{
    const int n = 1 << 22;
    const std::vector<float> input = noise<float>(n, 1);
    thrust::device_vector<float> a(input.begin(), input.end()), total(1);
    thrust::device_vector<int> lock(1);
    volatile float sum;

    compare("a block sum under a spin lock",
            best_ms([&] { total[0] = 0; },
                    [&] { locked_dot<<<n / BLOCK / 4, BLOCK>>>(raw(a), raw(a), n, raw(lock), raw(total)); }),
            best_ms([&] { sum = std::inner_product(input.begin(), input.end(), input.begin(), 0.0f); }));
    require(total[0] == sum, "the sum under a lock");
}

constexpr int SIDE = 1024;

// Where a picture that is turned by about 30 degrees finds the pixel (x, y).
__host__ __device__ float2 turned(int x, int y)
{
    return {0.875f * x - 0.5f * y + 300, 0.5f * x + 0.875f * y - 200};
}

__global__ void turn(float *out, cudaTextureObject_t picture)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    float2 at = turned(x, y);
    out[y * SIDE + x] = tex2D<float>(picture, at.x + 0.5f, at.y + 0.5f);
}

static float bilinear(const std::vector<float> &picture, float2 at)
{
    float u = std::clamp(at.x, 0.0f, SIDE - 1.0f), v = std::clamp(at.y, 0.0f, SIDE - 1.0f);
    int x = u, y = v, right = x < SIDE - 1, down = y < SIDE - 1 ? SIDE : 0;
    const float *p = &picture[y * SIDE + x];
    u -= x, v -= y;
    return (1 - v) * ((1 - u) * p[0] + u * p[right]) + v * ((1 - u) * p[down] + u * p[down + right]);
}

static void textures()
{
    const std::vector<float> input = noise<float>(SIDE * SIDE, 8);
    std::vector<float> host(input.size());
    thrust::device_vector<float> out(input.size());
    Picture picture(input.data(), SIDE);

    compare("filtered 2D texture",
            best_ms([&] { turn<<<dim3(SIDE / 16, SIDE / 16), dim3(16, 16)>>>(raw(out), picture.texture); }),
            best_ms([&] {
                for (int y = 0; y < SIDE; y++)
                    for (int x = 0; x < SIDE; x++)
                        host[y * SIDE + x] = bilinear(input, turned(x, y));
            }));
    require(fetch(out) == host, "the turned picture");
}

// C = A B.  Each of a block's 16 x 16 threads works out EACH x EACH elements.
template <int EACH, int DEPTH> __global__ void multiply(const float *a, const float *b, float *c, int n)
{
    constexpr int TILE = 16 * EACH;
    __shared__ float rows[TILE][DEPTH], columns[DEPTH][TILE];
    int x = threadIdx.x % 16 * EACH, y = threadIdx.x / 16 * EACH;
    float sums[EACH][EACH] = {};
    a += blockIdx.y * TILE * n, b += blockIdx.x * TILE, c += blockIdx.y * TILE * n + blockIdx.x * TILE;
    for (int start = 0; start < n; start += DEPTH) {
        for (int i = threadIdx.x; i < TILE * DEPTH; i += BLOCK) {
            rows[i / DEPTH][i % DEPTH] = a[i / DEPTH * n + start + i % DEPTH];
            columns[i / TILE][i % TILE] = b[(start + i / TILE) * n + i % TILE];
        }
        __syncthreads();
        for (int k = 0; k < DEPTH; k++) {
            float left[EACH], right[EACH];
            for (int i = 0; i < EACH; i++)
                left[i] = rows[y + i][k], right[i] = columns[k][x + i];
            for (int i = 0; i < EACH; i++)
                for (int j = 0; j < EACH; j++)
                    sums[i][j] += left[i] * right[j];
        }
        __syncthreads();
    }
    for (int i = 0; i < EACH; i++)
        for (int j = 0; j < EACH; j++)
            c[(y + i) * n + x + j] = sums[i][j];
}

__global__ void multiply_simply(const float *a, const float *b, float *c, int n)
{
    __shared__ float rows[16][16], columns[16][16];
    int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * 16 + y, column = blockIdx.x * 16 + x;
    float sum = 0;
    for (int start = 0; start < n; start += 16) {
        rows[y][x] = a[row * n + start + x];
        columns[y][x] = b[(start + y) * n + column];
        __syncthreads();
        for (int k = 0; k < 16; k++)
            sum += rows[y][k] * columns[k][x];
        __syncthreads();
    }
    c[row * n + column] = sum;
}

// This one's yardstick is the simpler kernel.
static void register_tiles()
{
    const int n = 512;
    const std::vector<float> input = noise<float>(n * n, 4);
    thrust::device_vector<float> a(input.begin(), input.end()), fast(n * n), simple(n * n);

    compare("SGEMM 8x8, simple tiles",
            best_ms([&] { multiply<8, 8><<<dim3(n / 128, n / 128), BLOCK>>>(raw(a), raw(a), raw(fast), n); }),
            best_ms([&] { multiply_simply<<<dim3(n / 16, n / 16), dim3(16, 16)>>>(raw(a), raw(a), raw(simple), n); }));
    require(fetch(fast) == fetch(simple), "SGEMM");
}

int main()
{
    name_device();
    algorithms();
    spin_lock();
    textures();
    register_tiles();
}
