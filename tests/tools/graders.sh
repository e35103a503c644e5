#!/bin/sh
# What an autograder relies on: --timeout, and the JSON's statuses.
# shellcheck source=common.sh
. "${top_srcdir:?}/tests/tools/common.sh"

cat >homework.cu <<'END'
#include <cstdio>
#include <cstdlib>
#include <unistd.h>
__global__ void count(unsigned *out, unsigned step) {
    out[threadIdx.x + 32 * !step] = 0;
    for (unsigned i = 1; i < 100; i += step)
        out[threadIdx.x] = i;
}
int main(int, char **argv) {
    unsigned *out;
    cudaMalloc(&out, 32 * sizeof *out);
    printf("started\n");
    count<<<1, 32>>>(out, *argv[1] != 'l');
    cudaFree(out);
    if (*argv[1] == 'a') abort();
    if (*argv[1] == 's') sleep(100);
    return *argv[1] == 'f';
}
END
echo 'int main( {' >broken.cu

# has_status WORD STATUS ARGUMENT...
has_status() {
	word=$1 expected=$2
	shift 2
	exits "$expected" "$HEDDLE" check --json result.json "$@"
	contains result.json "\"status\": \"$word\""
}

# These also build the kernel, so that the time-outs can be short.
has_status ok 0 --timeout 300 homework.cu right
exits 1 "$HEDDLE" run --timeout=300 --strict homework.cu fail
[ "$(cat out err)" = started ] || fail "run added to the program's output"
exits 0 "$HEDDLE" profile --timeout 300 homework.cu right

has_status failed 1 homework.cu fail
has_status crash 134 homework.cu abort
has_status compile-error 1 broken.cu
has_status not-started 127 ./absent
has_status not-started 2 --timeout soon homework.cu

has_status timeout 124 --timeout 3 homework.cu loop
contains out started
contains err 'homework.cu:6: error: timeout: the time ran out in this loop of kernel count('
contains err 'launched at homework.cu:13'
contains result.json '"kind": "timeout", "severity": "error", "file": "homework.cu", "line": 6'
contains result.json '"complete": false'
names err homework.cu:5 out-of-bounds

exits 124 "$HEDDLE" run --strict --timeout 3 homework.cu loop
names err homework.cu:6 timeout
exits 124 "$HEDDLE" profile --timeout 3 --trace trace.json homework.cu sleep
contains err 'homework.cu:14: error: timeout: the time ran out with no kernel running'
contains trace.json cudaMalloc

# A sandbox with no /sys, where this machine lets us make one.
if unshare -rm mount -t tmpfs none /sys 2>/dev/null; then
	exits 0 unshare -rm sh -c 'mount -t tmpfs none /sys && exec "$@"' sh \
		"$HEDDLE" check --timeout 300 homework.cu right
	contains err 'heddle check: 0 errors, 0 warnings'
fi
