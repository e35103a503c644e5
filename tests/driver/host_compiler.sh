#!/bin/sh
# gcc compiles the host's side of a CUDA file, and clang does where gcc cannot.
# shellcheck source=common.sh
. "${top_srcdir:?}/tests/driver/common.sh"
need g++ gcov nm

libraries=${top_builddir:?}/toolkit/lib64

# by COMPILER OPTION...: it builds, and that compiler takes the host's code.
by() {
	wanted=$1
	shift
	"$HEDDLECC" -v "$@" 2>log || { cat log; fail "cannot build $*"; }
	got=gcc
	! grep 'clang compiles the host code' log || got=clang
	[ "$got" = "$wanted" ] || fail "$got compiled $*"
}

# The host's options, which do not reach kernels, and its link with C++ files.
cat >options.cu <<'END'
#include <cstdio>
#include <random>
#include <type_traits>
template <class T, typename std::enable_if<std::is_integral<T>::value, int>::type = 0>
T doubled(T x);
static __host__ __device__ int one() { return 1; }
static __device__ int unused(int parameter) { return 0; }
__managed__ int total, mask;
__global__ void put(int n, int ignored) { if (threadIdx.x < n) total = n * one(); }
int main() {
    std::mt19937 engine(1);
    float r = std::uniform_real_distribution<float>()(engine) + 1.0f * rand() / RAND_MAX;
    int threads = 0;
#pragma omp parallel num_threads(4) reduction(+ : threads)
    threads++;
    mask = threads;
    put<<<1, 1>>>(doubled(21), 0);
    cudaDeviceSynchronize();
    printf("%d %d %d\n", total, mask, r < 2);
#ifdef CARELESS
    int forgotten;
#endif
}
END
cat >doubled.cpp <<'END'
#include <type_traits>
template <class T, typename std::enable_if<std::is_integral<T>::value, int>::type = 0>
T doubled(T x) { return 2 * x; }
template int doubled<int>(int);
END
strict='-O2 -Werror all-warnings -Xcompiler -Wall,-Wextra,-Werror,-fopenmp'
# shellcheck disable=SC2086 # the options are words
by gcc $strict -Xcompiler --coverage -c options.cu
g++ -fopenmp --coverage options.o doubled.cpp -L"$libraries" -lcudart_static \
	-lpthread -ldl
prints '42 4 1' ./a.out
gcov -t options.cu >counts
grep -q '^ *1:.*cudaDeviceSynchronize' counts || fail "no coverage of main"
# clang calls logl for each random number, and is 15 times slower.
! nm options.o | grep -w logl || fail "the generator calls logl"
# shellcheck disable=SC2086
refuses 'options.cu:21:' "$HEDDLECC" $strict -DCARELESS -c options.cu

# Each compiler's objects launch the other's kernels, and keep their variables.
cat >kernels.h <<'END'
__device__ int own = SIDE;
template <class T> __global__ void scale(T *p, T by);
namespace outer { __global__ void add(int *p); }
extern "C" __global__ void negate(int *p);
END
cat >with_gcc.cu <<'END'
#define SIDE 1
#include "kernels.h"
template <class T> __global__ void scale(T *p, T by) { *p *= by; }
template __global__ void scale(int *, int);
extern "C" __global__ void negate(int *p) { *p = own - *p; }
void from_gcc(int *p) { outer::add<<<1, 1>>>(p); }
END
cat >with_clang.cu <<'END'
#include <cstdio>
#define SIDE 2
#include "kernels.h"
__global__ void outer::add(int *p) { *p += own; }
template <class F> __global__ void apply(F f) { f(); }
void from_gcc(int *p);
int main(unsigned, char **) {
    int *p, n = 2 + (rand() < 0), zeros[n] = {0};
    cudaMallocManaged(&p, sizeof *p);
    int2 pair = make_int2(rand(), rand());
    apply<<<1, 1>>>([=] __device__ { *p = 3 + (pair.x < 0); });
    from_gcc(p);
    scale<<<1, 1>>>(p, 10);
    negate<<<1, 1>>>(p);
    cudaDeviceSynchronize();
    printf("%d\n", *p + zeros[1]);
}
END
by gcc -Xcompiler -std=c99 -c with_gcc.cu
by clang with_clang.cu with_gcc.o
contains log "with_clang.cu:10: warning: 'rand()' is in several arguments"
prints -49 ./a.out

# Mistakes that gcc cannot see are still errors.
cat >mistakes.cu <<'END'
__global__ void kernel(int) {}
__device__ int on_device() { return 1; }
int main() {
    MISTAKE;
}
END
refuses 'mistakes.cu:4:' "$HEDDLECC" -c -DMISTAKE='kernel(1)' mistakes.cu
refuses 'mistakes.cu:4:' "$HEDDLECC" -c -DMISTAKE='on_device()' mistakes.cu

# With another host compiler, clang takes it all.
write_program plain.cu
cat >other++ <<'END'
#!/bin/sh
[ "$1" != -dumpfullversion ] && exec g++ "$@"
END
chmod +x other++
by clang -ccbin ./other++ plain.cu
prints 7 ./a.out
