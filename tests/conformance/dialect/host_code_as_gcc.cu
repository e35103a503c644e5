// flags: -Xcompiler -fpermissive
// Host code means what it does to gcc, and launches in every form reach their kernels.
#include <cstdio>
#include <cstdlib>
#include <string>
#if __GNUC__ < 7
#error "this code needs GCC 7 or later"
#endif

static int draws;
static int next() { return ++draws; }

template <class T> struct Base { T twice(T x) { return 2 * x; } };
template <class T> struct Derived : Base<T> { T run(T x) { return twice(x); } };

#ifdef __x86_64__
#pragma GCC push_options
#pragma GCC target("sse4.1")
#include <smmintrin.h>
int host_six() { __m128i v = _mm_set1_epi32(3); return _mm_extract_epi32(_mm_mullo_epi32(v, _mm_set1_epi32(2)), 1); }
#pragma GCC pop_options
#else
int host_six() { return 6; }
#endif

__device__ int total;
namespace { static __constant__ int weights[2] = {1, 10}, spare[3]; }
template <class T> __device__ T step = T(5);

struct Pair { int a, b; };
struct Empty {};
__device__ int negate(int x) { return -x; }
__device__ int (*chosen)(int) = negate;
__global__ void plain(int n) { total += n; }
__global__ void plain(float x, int n = 3) { total += x * n; }
extern "C" __global__ void in_c(int n) { total += n * weights[1] + spare[2]; }
static __global__ void unnamed(const Pair, Empty, unsigned, int[], int (*)(int), struct Pair *__restrict__, const int n) { total += n; }
namespace outer { namespace { __global__ void hidden(Pair p, int (*f)(int)) { total += f(p.a - p.b); } } }
template <class T, class... More> static __global__ void pack(T first, More... more) { total += first + (0 + ... + more) + step<T>; }
template <class T, int N> __global__ auto trailing(T) -> typename std::enable_if<(N > 2)>::type { total += N; }
struct Early { Early() { plain<<<1, 1>>>(1000000); } } early;

int take()
{
    int value, zero = 0;
    cudaMemcpyFromSymbol(&value, total, sizeof value);
    cudaMemcpyToSymbol(total, &zero, sizeof zero);
    return cudaGetLastError() ? -1 : value;
}

template <class T> struct Launcher {
    void (*kernel)(T);
    void go(T x) { if (x) this->kernel<<<1, 1>>>(x); else (*kernel)<<<1, 1>>>(7); }
};

int main(unsigned argc, char **argv)
{
    printf("before main: %d\n", take());

#ifdef __x86_64__
    int3 p = make_int3(next(), next(), next());
#else
    int3 p = {3, 2, 1};
#endif
    printf("arguments: %d %d %d\n", p.x, p.y, p.z);

    int n = 3 + argc;
    int bins[n] = {0}, first[n] = {7, 8};
    std::string names[n] = {"a"};
    int *loose = (int *)malloc(sizeof(int));
    *loose = Derived<int>().run(3);
    printf("extensions: %d %d %d %s %d %d\n", bins[3], first[1], first[3], names[0].c_str(), *loose, host_six());

    int seven = 7, (*f)(int);
    long step_size = 50;
    cudaMemcpyFromSymbol(&f, chosen, sizeof f);
    cudaMemcpyToSymbol(spare, &seven, sizeof seven, 2 * sizeof seven);
    cudaMemcpyToSymbol(step<long>, &step_size, sizeof step_size);
    plain<<<1, 1>>>(first[0]);
    ::plain<<<1, 1>>>(2.0f);
    printf("overloads: %d\n", take());
    in_c<<<n >> 2, 1>>>(4);
    printf("extern \"C\": %d\n", take());
    unnamed<<<1, 1>>>({1, 2}, {}, 0, nullptr, nullptr, nullptr, 9);
    outer::hidden<<<dim3(1, 1), 1, 0, 0>>>(Pair{1, 21}, f);
    printf("parameters: %d\n", take());
    pack<<<1, 1>>>(1L, 'a', 2.0), trailing<Pair, 3><<<1, 1>>>({});
    printf("templates: %d\n", take());
    Launcher<int> launchers[] = {{plain}, {in_c}};
    launchers[0].go(5);
    (launchers + 1)->go(0);
    for (int i = 0; i < 2; i++) launchers[i].kernel<<<1,
        1>>>(100);
    printf("pointers: %d, line %d\n", take(), __LINE__);
}
