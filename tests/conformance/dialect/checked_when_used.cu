// Templates are checked when they are used, and each side checks only what it runs.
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

template <class T> struct Base { __device__ T twice(T x) { return 2 * x; } };
template <class T> struct Derived : Base<T> { __device__ T run(T x) { return twice(x); } };
__global__ void dependent_base(int *out) { Derived<int> d; *out = d.run(6); }

struct Node;
template <int N> __device__ int weight(Node *p) { return N * p->value; }
struct Node { int value; };
__global__ void completed_later(int *out) { Node n = {3}; *out = weight<2>(&n); }

template <int W> struct Row { int v[W]; template <int N> __device__ void store(int *to) const { *to += v[N]; } };
template <int W> struct Pick { template <int N> __device__ static void store(const Row<W> &r, int *to) { *to += r.v[N]; } };
template <int W> __global__ void no_keyword(int *out) { Row<W> r = {{10, 6, 6}}, *p = &r; r.store<2>(out); p->store<0>(out); Pick<W>::store<W - 2>(r, out); }

template <class T> struct View { const int size; T *data; __device__ void resize(int n) { size = n; } };
#ifdef __CUDA_ARCH__
template <int Bits> struct Limbs { static const int count = Bits / 32; static __device__ int size(int count = count) { return count; } };
#endif
__global__ void never_instantiated(int *out) { View<int> v = {5, out}; *v.data = v.size; }

template <class T> __device__ T magnitude(T x)
{
#if __CUDA_ARCH__ >= 530
    return x < 0 ? -x : x;
#else
    static_assert(sizeof(T) == 0, "needs a newer GPU");
    return x;
#endif
}
__global__ void device_branch(int *out) { *out = magnitude(-4); }

struct Fixed { int raw; };
#ifdef __CUDA_ARCH__
__device__ inline Fixed operator+(Fixed a, Fixed b) { return {__vadd2(a.raw, b.raw) == 0 ? 0 : a.raw + b.raw}; }
#else
__host__ __device__ inline Fixed operator+(Fixed a, Fixed b) { return {a.raw + b.raw}; }
#endif
static __device__ int addend;
template <int N> __global__ void add(int *out, Fixed a) { *out = (a + a).raw + N + addend; }

__device__ int inc(int x) { return x + 1; }
template <int (*F)(int)> __global__ void apply(int *out, int x) { *out = F(x); }
template <int (*F)(int)> void launch(int *out) { constexpr int start = F == &inc ? 13 : 0; apply<F><<<1, 1>>>(out, start); }

__global__ void six(int *out) { *out = 6; }
typedef void (*Kernel)(int *);
__host__ __device__ Kernel choose() { return six; }

int main()
{
    show("dependent base", dependent_base);
    show("completed later", completed_later);
    show("no template keyword", no_keyword<3>);
    show("never instantiated", never_instantiated);
    show("device branch", device_branch);
    show("kernel's address", choose());

    int *out;
    cudaMallocManaged(&out, sizeof *out);
    Fixed sum = Fixed{1} + Fixed{2};
    cudaMemcpyToSymbol(addend, &sum.raw, (sum + Fixed{1}).raw);
    add<100><<<1, 1>>>(out, sum);
    cudaDeviceSynchronize();
    printf("an operator for each side: %d\n", *out);
    launch<inc>(out);
    cudaDeviceSynchronize();
    printf("a device function's address: %d\n", *out);
}
