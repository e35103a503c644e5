#!/bin/sh
# A printf costs nothing to threads that pass it by, and little to build.
# shellcheck source=tests/driver/common.sh
. "${top_srcdir:?}/tests/driver/common.sh"

cat >idle.cu <<'END'
#include <stdio.h>
__global__ void look(const float *p) {
    if (p[threadIdx.x] < 0)
        printf("%d is %f\n", threadIdx.x, p[threadIdx.x]);
}
END
"$HEDDLECC" --keep -c idle.cu
sed -n '/^HD_KERNEL void/,$p' idle.look.warp.cl >kernel
contains kernel hd_printf
[ "$(grep -c 'hv_scatter\|hv_store' kernel)" = 2 ] ||
	fail "it does not store just the two arguments: $(cat kernel)"
! grep _tiled kernel || fail "the stores are spelt out lane by lane"
