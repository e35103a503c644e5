#!/bin/sh
# In the thread form a small array stays in registers, however long the loop that
# indexes it, unless the program forbids unrolling.
# shellcheck source=tests/driver/common.sh
. "${top_srcdir:?}/tests/driver/common.sh"

cat >arrays.cu <<'END'
#define KERNEL(name, pragma) \
    __global__ void name(float *p) { \
        float a[3] = {p[0], p[1], p[2]}; \
        _Pragma(pragma) for (int k = 0; k < 3; k++) \
            a[k] = powf(erfinvf(a[k]), tgammaf(a[2 - k])) + normcdff(a[k]); \
        p[3] = a[0] + a[1] * a[2]; \
    }
KERNEL(free_to, "")
KERNEL(forbidden, "unroll 1")
END
HEDDLE_DUMP_IR=1 "$HEDDLECC" -c arrays.cu 2>dump
awk '/^kernel/ { name = $2 " " $3 } /^object.* private/ { print name }' dump |
	sort -u >in_memory
contains in_memory 'k_forbidden thread'
! grep 'k_free_to thread' in_memory || fail "the array is in memory"
