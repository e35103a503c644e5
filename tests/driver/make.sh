#!/bin/sh
# A Make project with separable device code, linked in every way.
# shellcheck source=common.sh
. "${top_srcdir:?}/tests/driver/common.sh"

eval "$("$HEDDLE" env)"
make -f "$project/Makefile" VPATH="$project"
for program in by_nvcc by_gxx from_archive from_shared; do
	prints 'sum 2376, calls 32' "./$program"
done

# One source, compiled twice, in one program.
cat >twice.cu <<'END'
static __device__ int value = N;
static __global__ void grow() { value *= 10; }
int NAME() {
    int host = 0;
    grow<<<1, 1>>>();
    cudaMemcpyFromSymbol(&host, value, sizeof host);
    return host;
}
END
echo 'int one(), two(); int main() { return one() != 10 || two() != 20; }' >both.cpp
nvcc -dc twice.cu -DN=1 -DNAME=one -o one.o
nvcc -dc twice.cu -DN=2 -DNAME=two -o two.o
nvcc both.cpp one.o two.o -run

refuses weigh nvcc -dlink kernels.o
refuses weigh nvcc -c "$project/kernels.cu" -o whole.o

# OpenMP in a CUDA file, with gcc's runtime ahead of LLVM's in the link.
nvcc -Xcompiler -fopenmp -c "$top_srcdir/tests/driver/openmp.cu"
g++ openmp.o -lgomp -lcudadevrt -lcudart -o threads
./threads

# The runtime's inner names are not taken from programs.
cat >names.c <<'END'
#include <cuda_runtime.h>
int image_read(void) { return 0; }
int main(void) { void *p; return cudaMalloc(&p, 4) + image_read(); }
END
nvcc names.c -run

# Libraries that a script opens and closes, with one runtime between them.
cat >plugin.cu <<'END'
static __global__ void add(int *sum) { *sum += N; }
extern "C" int visit(int **sum) {
    int host = 0;
    if (!*sum && !cudaMalloc(sum, sizeof host))
        cudaMemset(*sum, 0, sizeof host);
    add<<<1, 1>>>(*sum);
    cudaMemcpy(&host, *sum, sizeof host, cudaMemcpyDeviceToHost);
    return host;
}
END
cat >opener.c <<'END'
#include <dlfcn.h>
int main(void) {
    void *one = dlopen("./1.so", RTLD_NOW), *two = dlopen("./2.so", RTLD_NOW);
    int (*first)(int **) = dlsym(one, "visit"), (*second)(int **) = dlsym(two, "visit");
    int *sum = 0;
    return first(&sum) != 1 || dlclose(one) || second(&sum) != 3 || dlclose(two);
}
END
for n in 1 2; do
	nvcc -shared -cudart shared -Xcompiler -fPIC -DN=$n plugin.cu -o $n.so
done
cc opener.c -ldl -o opener
./opener
