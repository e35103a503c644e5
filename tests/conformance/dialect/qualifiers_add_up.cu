// Qualifiers that differ between the declarations of one function.
#include <cstdio>
#include <vector>

template <class Kernel> void show(const char *name, Kernel kernel)
{
    int *out;
    cudaMallocManaged(&out, sizeof *out);
    *out = 0;
    kernel<<<1, 1>>>(out);
    int status = cudaDeviceSynchronize();
    printf("%s: %d %d\n", name, status, *out);
}

int five();
__device__ int five();
__host__ int five() { return 5; }
__global__ void three_declarations(int *out) { *out = five(); }

namespace shapes {
class Vec {
    int x;
public:
    __host__ __device__ Vec(int v) : x(v) {}
    friend Vec operator+(Vec, Vec);
    friend int value(Vec);
    template <class T> friend T scaled(const Vec &, T);
    friend __global__ void peek(int *);
};
__host__ __device__ Vec operator+(Vec a, Vec b) { return Vec(a.x + b.x); }
__device__ int value(Vec a) { return a.x; }
template <class U> __device__ U scaled(const Vec &a, U by) { return a.x * by; }
__global__ void peek(int *out) { *out = value(Vec(2) + Vec(4)) + scaled(Vec(10), 3) + Vec(100).x; }
}

struct Value {
    int n;
    template <class T> __device__ T as() const;
    __device__ Value &operator+=(int);
    __device__ operator int() const;
    static __device__ int zero();
    struct Inner { __host__ __device__ Inner(int); __host__ __device__ ~Inner(); int n; };
};
template <class T> T Value::as() const { return n; }
Value &Value::operator+=(int more) { n += more; return *this; }
Value::operator int() const { return n; }
int Value::zero() { return threadIdx.x; }
Value::Inner::Inner(int v) : n{v} {}
Value::Inner::~Inner() {}
__global__ void in_class_only(int *out) { Value v = {2}; v += 3; *out = v.as<int>() + v + Value::zero() + Value::Inner(7).n; }

// The body suits only the device.
struct Counter { int *total; void add(int); int get() const; };
__device__ void Counter::add(int n) { __syncthreads(); atomicAdd(total, n + threadIdx.x); }
__device__ int Counter::get() const { return __ldg(total) * 0 + *total; }
__global__ void at_definition_only(int *out) { Counter c = {out}; c.add(4); c.add(c.get()); }

template <class T> __device__ T top() { return 1; }
template <> int top<int>() { return 9; }
template long top<long>();
template <class T> __host__ __device__ int rank(T) { return 1; }
template <> __device__ int rank(char) { return 20; }
template <class T> struct Box { __device__ int size() const { return 1; } __device__ int twice(T); };
template <> int Box<char>::size() const { return 300; }
template <class U> int Box<U>::twice(U x) { return 2 * x; }
template struct Box<short>;
__global__ void specialised(int *out) { *out = top<int>() + top<long>() + rank('a') + Box<char>().size() + Box<int>().twice(1000); }

template <int N> __global__ void constant(int *out) { *out = N; }
template <> __global__ void constant<2>(int *out) { *out = -2; }
template __global__ void constant<3>(int *);

#ifdef __CUDA_ARCH__
#define BOTH __host__ __device__
#else
#define BOTH
#endif
#define DECLARE(name) int name(int)
#define ON_DEVICE(declaration) __device__ declaration
BOTH int twice(int x) { return 2 * x; }
ON_DEVICE(DECLARE(thrice));
int thrice(int x) { return 3 * x; }
typedef unsigned Count;
__host__ __device__ int halve(Count);
int halve(unsigned x) { return x / 2; }
__global__ void through_macros(int *out) { *out = twice(21) + thrice(100) + halve(2000); }

int __device__ static inline after_type() { return 1; }
int *__device__ after_star(int *p) { return p; }
void __global__ __launch_bounds__(32) any_position(int *out)
{
    __shared__ alignas(16) int tile[32];
    alignas(64) static __shared__ char bytes[3];
    int __shared__ volatile last;
    tile[1] = 6, bytes[0] = 1, last = 10;
    *after_star(out) = tile[1] + after_type() + last + (size_t)bytes % 64;
}

template <int N> struct Pack { template <class... U> __device__ Pack(U...) {} static constexpr int n = N; };
template <class... U> Pack(U...) -> Pack<sizeof...(U)>;
__global__ void deduction_guide(int *out) { Pack p(1, 2, 3); *out = p.n; }

int main()
{
    show("three declarations", three_declarations);
    show("friends", shapes::peek);
    show("in the class only", in_class_only);
    show("at the definition only", at_definition_only);
    show("specialisations", specialised);
    show("specialised kernel", constant<2>);
    show("instantiated kernel", constant<3>);
    show("macros", through_macros);
    show("positions", any_position);
    show("deduction guide", deduction_guide);
    printf("host: %d %d %d %d\n", five(), twice(4), halve(6), rank(1.0));
}
