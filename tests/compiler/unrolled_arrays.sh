#!/bin/sh
# In the thread form a small array stays in registers, however long the loop that
# indexes it, unless the program forbids unrolling or the registers are too few.
# shellcheck source=tests/driver/common.sh
. "${top_srcdir:?}/tests/driver/common.sh"

cat >arrays.cu <<'END'
#define KERNEL(name, pragma, more) \
    __global__ void name(float *p) { \
        float a[3] = {p[0], p[1], p[2]}, others[more] = {}; \
        others[threadIdx.x] = p[4]; \
        p[5] = others[blockIdx.x]; \
        _Pragma(pragma) for (int k = 0; k < 3; k++) \
            a[k] = powf(erfinvf(a[k]), tgammaf(a[2 - k])) + normcdff(a[k]); \
        p[3] = a[0] + a[1] * a[2]; \
    }
KERNEL(free_to, "", 200)
KERNEL(forbidden, "unroll 1", 200)
KERNEL(crowded, "", 255)
END
HEDDLE_DUMP_IR=1 "$HEDDLECC" -c arrays.cu 2>dump
awk '/^kernel/ { name = $2 " " $3 } /^object.* private .size=12 / { print name }' dump |
	sort -u >in_memory
contains in_memory 'k_forbidden thread'
contains in_memory 'k_crowded thread'
! grep 'k_free_to thread' in_memory || fail "the array is in memory"
