#!/bin/sh
# Qualifiers after a struct's braces, where clang's warning of them is silenced.
# shellcheck source=common.sh
. "${top_srcdir:?}/tests/driver/common.sh"

mkdir headers
cat >headers/tile.h <<'END'
#define __declspec(x)
#ifndef SHARED
#define SHARED __shared__
#endif
#ifdef SILENCE
#pragma GCC diagnostic ignored "-Wattributes"
#endif
__global__ void store(int *out) {
    struct { int v; } SHARED tile;
    *out = __isShared(&tile);
}
END
cat >a.cu <<'END'
#include <cstdio>
#include <tile.h>
int main() {
    int *out;
    cudaMallocManaged(&out, sizeof *out);
    store<<<1, 1>>>(out);
    cudaDeviceSynchronize();
    printf("%d\n", *out);
}
END
prints 1 "$HEDDLE" run -isystem headers a.cu
prints 1 "$HEDDLE" run -Iheaders -w -DSHARED=__shared__ a.cu
prints 1 "$HEDDLE" run -Iheaders -DSILENCE a.cu
CPATH=headers prints 1 "$HEDDLE" run -Werror all-warnings a.cu
sed -i '1i #line 100 "generated.y"' headers/tile.h
prints 1 "$HEDDLE" run -Iheaders a.cu

printf '#include <cstdio>\ntemplate <class T> using V = T __align__(16);\n' >b.cu
refuses 'b.cu:2:' "$HEDDLECC" -c b.cu
contains refusal 'alias template cannot be aligned'
