// Work beyond plain arithmetic on floats: 16-bit types, atomics, textures, math
// functions, Thrust and tensor cores.  Both heddlecc and nvcc build this.  Prints a line for
// each task: its name, "ms" and its time, with tabs between.  A wrong result
// ends the run.
#include <cmath>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <numeric>
#include <thrust/device_vector.h>
#include <thrust/scan.h>
#include <thrust/scatter.h>
#include <thrust/sort.h>
#include <vector>

#include "tasks.cuh"

constexpr int BLOCK = 256;
static int threads; // in a launch: enough to fill the device several times

template <class Prepare, class Work> static void measure(const char *name, Prepare prepare, Work work)
{
    printf("%s\tms\t%.4f\n", name, best_ms(prepare, work));
}

#include "products.cuh"

// Each thread gives a float, which must be within `tolerance` of expected(thread).
template <class Launch, class Expected>
static void per_thread(const char *name, Launch launch, Expected expected, double tolerance)
{
    thrust::device_vector<float> out(threads);
    measure(name, [] {}, [&] { launch(raw(out)); });
    for (int i = 0; i < threads; i += threads / 61)
        require(std::fabs(out[i] - expected(i)) <= tolerance * std::fabs(expected(i)), name);
}

constexpr int TRIPS = 512;

template <class T> __host__ __device__ T make(float x);
template <> __host__ __device__ half make(float x) { return __float2half(x); }
template <> __host__ __device__ half2 make(float x) { return __floats2half2_rn(x, -x); }
template <> __host__ __device__ nv_bfloat162 make(float x) { return __floats2bfloat162_rn(x, -x); }
__device__ float first(half x) { return __half2float(x); }
template <class Pair> __device__ float first(Pair x) { return __low2float(x); }
__device__ half step(half a, half b, half c) { return __hfma(a, b, c); }
template <class Pair> __device__ Pair step(Pair a, Pair b, Pair c) { return __hfma2(a, b, c); }

// x = x / 2 + c settles at 2c.
template <class T> __global__ void settle(float *out, float factor, int trips)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    T a = make<T>(factor), c = make<T>(i % 16 + 1), x[4];
    for (int k = 0; k < 4; k++)
        x[k] = make<T>(k);
    for (int trip = 0; trip < trips; trip++)
        for (int k = 0; k < 4; k++)
            x[k] = step(x[k], a, c);
    out[i] = first(x[0]) + first(x[1]) + first(x[2]) + first(x[3]);
}

template <class T> static void arithmetic(const char *name)
{
    per_thread(name, [](float *out) { settle<T><<<threads / BLOCK, BLOCK>>>(out, 0.5f, TRIPS); },
               [](int i) { return 8.0 * (i % 16 + 1); }, 0.02);
}

__global__ void increment(unsigned *words) { atomicInc(&words[threadIdx.x % 64], ~0u); }

__global__ void add_pairs(half2 *pairs, int count)
{
    atomicAdd(&pairs[(blockIdx.x * blockDim.x + threadIdx.x) % count], make<half2>(1));
}

static void atomics()
{
    thrust::device_vector<unsigned> words(threads / 256);
    auto clear = [&] { cudaMemset(raw(words), 0, words.size() * sizeof(unsigned)); };

    measure("atomicInc", clear, [&] { increment<<<threads / BLOCK, BLOCK>>>(raw(words)); });
    require(words[63] == (unsigned)threads / 64, "atomicInc");
    measure("atomicAdd of half2", clear,
            [&] { add_pairs<<<threads / BLOCK, BLOCK>>>((half2 *)raw(words), words.size()); });
    require(words.back() == 0xdc005c00, "atomicAdd of half2"); // 256 and -256
}

constexpr int SIDE = 1024, TAPS = 32;

__global__ void blur(float *out, cudaTextureObject_t picture, int taps)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
    for (int tap = 0; tap < taps; tap++)
        sum += tex2D<float>(picture, i % 512 + 0.75f * tap + 1, i / 512 % 512 + 0.25f * tap + 1);
    out[i] = sum;
}

// Filtering a slope gives the slope.
static void textures()
{
    std::vector<float> slope(SIDE * SIDE);
    for (int i = 0; i < SIDE * SIDE; i++)
        slope[i] = (i % SIDE + 0.5f) + 2 * (i / SIDE + 0.5f);

    Picture picture(slope.data(), SIDE);
    per_thread("filtered 2D texture",
               [&](float *out) { blur<<<threads / BLOCK, BLOCK>>>(out, picture.texture, TAPS); },
               [](int i) { return TAPS * (i % 512 + 2.0 * (i / 512 % 512) + 3 + 1.25 * (TAPS - 1) / 2); }, 1e-4);
}

#define FORMULA(Name, ...) \
    struct Name { \
        template <class T> __host__ __device__ static T of(T x) { return __VA_ARGS__; } \
    };
FORMULA(Growth, exp(x) + log(x) + pow(x, x))
FORMULA(Waves, sin(x) + cos(2 * x) + tanh(x) + atan2(x, x + 1) + 2)
FORMULA(Tails, erf(x) + erfc(2 * x) + cbrt(x) + 1 / sqrt(x))

template <class Formula, class T> __host__ __device__ T series(int i)
{
    T sum = 0;
    for (int k = 0; k < 32; k++)
        sum += Formula::of(T(0.25) + T(i % 100 + k) / 64);
    return sum;
}

template <class Formula, class T> __global__ void sum_series(float *out)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = series<Formula, T>(i);
}

template <class Formula, class T> static void math(const char *name)
{
    per_thread(name, [](float *out) { sum_series<Formula, T><<<threads / BLOCK, BLOCK>>>(out); },
               series<Formula, double>, 1e-5);
}

static void algorithms()
{
    std::vector<unsigned> host(threads), result(threads);
    for (int i = 0; i < threads; i++)
        host[i] = (i * 1000003ull) % threads; // a permutation, since that is prime
    thrust::device_vector<unsigned> mixed(host.begin(), host.end()), keys(threads);
    auto fetch = [&] { thrust::copy(keys.begin(), keys.end(), result.begin()); };
    auto counts_up = [&] { return result.back() == threads - 1u && std::is_sorted(result.begin(), result.end()); };

    measure("thrust::sort", [&] { keys = mixed; }, [&] { thrust::sort(keys.begin(), keys.end()); });
    fetch();
    require(counts_up(), "thrust::sort");
    measure("thrust::inclusive_scan", [] {}, [&] { thrust::inclusive_scan(mixed.begin(), mixed.end(), keys.begin()); });
    fetch();
    std::partial_sum(host.begin(), host.end(), host.begin());
    require(result == host, "thrust::inclusive_scan");
    measure("thrust::scatter", [] {}, [&] { thrust::scatter(mixed.begin(), mixed.end(), mixed.begin(), keys.begin()); });
    fetch();
    require(counts_up(), "thrust::scatter");
}

int main()
{
    threads = name_device().multiProcessorCount * 32768;
    arithmetic<half>("half arithmetic");
    arithmetic<half2>("half2 arithmetic");
    arithmetic<nv_bfloat162>("bfloat162 arithmetic");
    atomics();
    textures();
    math<Growth, float>("expf, logf, powf");
    math<Waves, float>("sinf, cosf, tanhf, atan2f");
    math<Tails, float>("erff, erfcf, cbrtf, sqrtf");
    math<Growth, double>("exp, log, pow");
    math<Waves, double>("sin, cos, tanh, atan2");
    math<Tails, double>("erf, erfc, cbrt, sqrt");
    algorithms();
    products(threads > 1 << 21 ? 4096 : 512);
}
