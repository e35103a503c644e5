// Device code that nvcc takes and standard C++ does not.
#include <cstdio>

template <class Kernel> void show(const char *name, Kernel kernel)
{
    int *out;
    cudaMallocManaged(&out, sizeof *out);
    *out = 0;
    kernel<<<1, 1>>>(out);
    int status = cudaDeviceSynchronize();
    printf("%s: %d %d\n", name, status, *out);
}

const float radius = 2.5f, margin = radius / 5;
const int width = 2 * radius + 1;
const double ratio = 1.5;
struct Window { int cells[(int)(ratio * 4)]; };
template <int N> struct Number { static const int value = N; };
__global__ void const_floats(int *out)
{
    __shared__ int s[width];
    const float local = 3.5f;
    s[0] = sizeof s / sizeof *s;
    *out = s[0] + 10 * Number<(int)(margin * 4)>::value + 100 * sizeof(Window) + 10000 * Number<(int)local>::value;
}

#define LANE(to) asm volatile("mov.u32 %0, %laneid;" : "=r"(to))
__global__ void inline_ptx(int *out)
{
    int r, a = 2, b = 3;
    unsigned lane, size, bare;
    asm("add.s32 %0, %1, %2;" : "=r"(r) : "r"(a) "r"(b));
    LANE(lane);
    asm("mov.u32 %0, %ntid.x; mov.u32 %1, %%tid.x;" : "=r"(size) "=r"(bare));
    *out = r + lane + 10 * size + bare;
}

__global__ void jumps(int *out)
{
    switch (*out) {
    case 0:
        int v = 6, *p = &v;
        const float half = v / 2;
        *out = *p + half;
        break;
    case 1:
        *out = 1;
    }
}

__device__ constexpr float inverse_log_two() { return 1.0f / logf(2.0f); }
__global__ void constexpr_math(int *out) { *out = (int)(1000 * inverse_log_two()); }

__device__ int sum(const int2 *p) { return p->x + p->y; }
__global__ void temporary(int *out) { *out = sum(&make_int2(2, 4)); }

struct __device_builtin__ __align__(16) Quad { unsigned a, b, c, d; };
__global__ void void_pointers(int *out)
{
    Quad q = {1, 2, 3, 4};
    void *base = &q;
    const void *end = base + sizeof q;
    base += *out ? 0 : 4;
    *out = *(int *)base + 10 * *(int *)(base + 4) + 100 * *(int *)(end - 4);
}

extern __constant__ int table[4];
__global__ void extern_constant(int *out) { *out = table[2]; }

#define UNROLL _Pragma("unroll")
constexpr int warpSize = 32;
__global__ void own_warp_size(int *out)
{
    __shared__ int partial[warpSize];
    UNROLL
    int n = 4;
    UNROLL
    for (int i = 0; i < n; i++) *out += i;
    *out += sizeof partial / sizeof *partial;
}

typedef int *__align__(16) Pointer;
enum Colour { red } __align__(16);
struct Holder { char c; Colour colour; };
__global__ void ignored_alignments(int *out) { *out = 100 * alignof(Pointer) + sizeof(Holder); }

__global__ void count(int *out) { atomicAdd(out, 1); }
#define LAUNCH(kernel, ...) kernel<<<__VA_ARGS__>>>

int main()
{
    int *out, values[4] = {0, 0, 6, 0};

    show("const floats", const_floats);
    show("inline PTX", inline_ptx);
    show("a case past an initialisation", jumps);
    show("constexpr math", constexpr_math);
    show("address of a temporary", temporary);
    show("void pointers", void_pointers);
    printf("copy to an extern symbol fails: %d\n", cudaMemcpyToSymbol(table, values, sizeof values) != cudaSuccess);
    printf("copy to a string: %d\n", cudaMemcpyToSymbol("table", values, sizeof values));
    cudaGetLastError();
    show("extern constant", extern_constant);
    show("own warpSize", own_warp_size);
    show("ignored alignments", ignored_alignments);

    cudaMallocManaged(&out, sizeof *out);
    *out = 0;
    count<<<{2, 2}, {4, 4, 1}>>>(out);
    LAUNCH(count, 3, {5, 2}, 0, 0)(out);
    cudaDeviceSynchronize();
    printf("braced dimensions: %d\nhost: %d\n", *out, (int)sizeof(Holder));
}
