// Qualifiers in the places where nvcc honours them and clang would drop them.
#include <cstdio>

#define SHARED __shared__
#define ALSO_SHARED SHARED
#define ALIGNED_SHARED __shared__ __align__(64)
#define DECLARE(type, name) type __shared__ name
#define DECLARE_AFTER(name) __shared__ name
#define TILE struct { int v[32]; }
#define TILE_OF(type) struct { type v[32]; }
#define SAME(...) __VA_ARGS__
#define ALIGN(bytes) __align__(bytes)
#define ALIGN16 ALIGN(16)

struct { int v; } __device__ on_device = {1};
struct Named { int v; } __constant__ constants[2] = {{2}, {3}};
union { int v; } __managed__ managed = {4};
enum Five { five = 5 } __device__ enumerated = five;
struct Wide { char v; } __device__ __align__(64) wide = {6};
namespace inner {
struct Outer { int v[32]; } __shared__ outer;
}
static_assert(sizeof(Wide) == 64, "the alignment is the struct's");

using Direct = int __align__(32);
using ByMacro = float ALIGN16;
template <class T> struct Generic { using type = T ALIGN(2 << 3); };
static_assert(alignof(Direct) == 32 && alignof(ByMacro) == 16, "aliases");
#ifdef __CUDA_ARCH__ // gcc drops this one
static_assert(alignof(Generic<int>::type) == 16, "an alias in a template");
#endif

// Counts 1 if each thread sees what its opposite stored.
__device__ int exchange(int *v)
{
    v[threadIdx.x] = threadIdx.x + 1;
    __syncthreads();
    return __isShared(v) && v[31 - threadIdx.x] == 32 - threadIdx.x;
}

template <class... Rest> __device__ int exchange(int *first, int *second, Rest... rest)
{
    int passed = exchange(first);
    return passed + exchange(second, rest...);
}

template <class T> __device__ int in_template()
{
    struct { T v[32]; } __shared__ tile;
    return exchange(tile.v);
}

__global__ void check(int *result)
{
    struct { int v[32]; } __shared__ a, b[2];
    union U { int v[32]; float f; } __shared__ c;
    static class C { public: int v[32]; }
    __shared__ d;
    struct { int v[32]; } __align__(16) __shared__ e;
    struct { int v[32]; } ALIGN16 __shared__ f;
    struct { int v[32]; } SHARED g;
    struct { int v[32]; } ALSO_SHARED h;
    struct { int v[33]; } ALIGNED_SHARED i;
    DECLARE(TILE, j);
    struct { int v[32]; } DECLARE_AFTER(k);
    TILE __shared__ l;
    TILE_OF(int) SHARED m;
    SAME(struct { int v[32]; } __shared__ n);
    struct { int v[32]; }
#if 1
    __shared__
#endif
    o;
    struct { int v[32]; } __device__ __shared__ p;
    enum Word : int {} __shared__ q[32];
    int r[32] SHARED;
    struct { int v[32]; } __attribute__((shared)) s;
    int *__shared__ pointer;
    static_assert(sizeof i == 192, "the alignment is the struct's");

    int passed = in_template<int>() + __isShared(&pointer) +
                 exchange(a.v, b[1].v, c.v, d.v, e.v, f.v, g.v, h.v, i.v, j.v, k.v, l.v,
                          m.v, n.v, o.v, p.v, (int *)q, r, s.v, inner::outer.v);
    if (threadIdx.x == 0) {
        result[0] = passed;
        result[1] = on_device.v + constants[1].v + managed.v + enumerated + wide.v;
    }
}

int main()
{
    int *result;
    Named changed[2] = {{20}, {30}};

    cudaMallocManaged(&result, 2 * sizeof *result);
    cudaMemcpyToSymbol(constants, changed, sizeof changed);
    managed.v = 400;
    check<<<1, 32>>>(result);
    if (cudaDeviceSynchronize() == cudaSuccess && result[0] == 22 && result[1] == 442)
        return 0;
    printf("%d of 22 are shared, and the sum is %d\n", result[0], result[1]);
    return 1;
}
