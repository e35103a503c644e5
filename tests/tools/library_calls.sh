#!/bin/sh
# A library's kernels are Heddle's own: the tools show the user's call, and give
# no GPU's figures for them.
# shellcheck source=common.sh
. "${top_srcdir:?}/tests/tools/common.sh"

cat >calls.cu <<'END'
#include <cusparse.h>
int main()
{
	int *rows, *offsets;
	cusparseHandle_t handle;
	cudaMalloc(&rows, 1024), cudaMalloc(&offsets, 8);
	cudaMemset(rows, 0, 1024);
	cusparseCreate(&handle);
	cusparseXcoo2csr(handle, rows, 256, 3, offsets, CUSPARSE_INDEX_BASE_ZERO);
	return cudaDeviceSynchronize();
}
END
"$HEDDLECC" calls.cu -o calls -lcusparse
exits 1 "$HEDDLE" check --ignore leak ./calls
names err calls.cu:9 out-of-bounds

exits 0 "$HEDDLE" profile --gpu A100 ./calls
contains err "1 not counted, since NVIDIA's library has other kernels"
! grep 'limited by\|sectors' err || fail "figures for a library's kernel"
