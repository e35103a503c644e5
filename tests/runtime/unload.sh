#!/bin/sh
# Libraries that each hold a copy of the runtime come and go in one process.
# Each gets only its own kernel's fault, and none leaves the driver calling code
# that has gone.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

cat >part.cu <<'END'
__global__ void store(int *out) { *out = 1; }
extern "C" int run(int threads, int wild) {
    int *out = nullptr;
    if (!wild)
        cudaMalloc(&out, sizeof *out);
    store<<<1, threads>>>(out);
    return cudaDeviceSynchronize();
}
END
cat >main.c <<'END'
#include <assert.h>
#include <dlfcn.h>
#define RUN(library) ((int (*)(int, int))dlsym(library, "run"))
int main(void) {
    void *one = dlopen("./one.so", RTLD_NOW), *two = dlopen("./two.so", RTLD_NOW);
    assert(RUN(one)(1, 0) == 0 && RUN(two)(1, 0) == 0);
    dlclose(one);
    assert(!dlopen("./one.so", RTLD_NOW | RTLD_NOLOAD));
    assert(RUN(two)(1, 0) == 0 && RUN(two)(2, 0) == 0);
    one = dlopen("./one.so", RTLD_NOW);
    assert(RUN(one)(3, 1) == 700 && RUN(two)(2, 0) == 0);
    dlclose(two);
    dlclose(one);
    return RUN(dlopen("./two.so", RTLD_NOW))(1, 0);
}
END
"${HEDDLECC:?}" -shared -Xcompiler -fPIC part.cu -o one.so
cp one.so two.so
${CC:?} main.c -o main -ldl
HEDDLE_DEVICE=pocl timeout 120 ./main
