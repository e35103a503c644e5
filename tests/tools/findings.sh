#!/bin/sh
# The cases of bugs.cu, each of which has one finding or none.
# shellcheck source=common.sh
. "${top_srcdir:?}/tests/tools/common.sh"

build tests/tools/bugs.cu
exits 42 "$HEDDLE" check ./bugs status
contains err 'heddle check: 0 errors, 0 warnings'
[ "$(cat out)" = 0 ] || fail "the output is not the program's own"

try_cases bugs 25
[ "$(cat far.out)" = 0 ] || fail "a bad write was made"
contains dynamic.err 'tile, 256 bytes of shared'
contains direction.err 'these pointers need cudaMemcpyHostToDevice'
contains scalar.err 'the variable first is used before it is set'

# Without check, a wild access is still explained.
cat >wild.cu <<'END'
__global__ void scribble(int *out) { out[threadIdx.x] = 1; }
int main(int argc, char **) {
    scribble<<<1, 1>>>((int *)(argc > 1 ? 1UL << 62 : 64));
    return cudaDeviceSynchronize();
}
END
"$HEDDLECC" wild.cu -o wild
if "$HEDDLE" devices | sed -n '1,3p' | grep -q CPU; then
	refuses 'kernel scribble(int*) at wild.cu:1' ./wild
	contains refusal 'at address 0x40'
	contains refusal 'heddle check'
	[ "$(uname -m)" != x86_64 ] || refuses 'far outside any memory' ./wild far
fi
