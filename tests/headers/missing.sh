#!/bin/sh
# A missing feature costs only the programs that use it, and they get one
# message, first, at their own line.
# shellcheck source=../driver/common.sh
. "${top_srcdir:?}/tests/driver/common.sh"

cat >common.h <<'END'
#include <cuda_egl_interop.h>
#include <cudaGL.h>
#include <cudnn.h>
#include <cusolverSp.h>
#include <nccl.h>
#include <npp.h>
static cudnnHandle_t handle;
static const char *say(cudnnStatus_t s) { return s ? cudnnGetErrorString(s) : "fine"; }
END
printf '#include "common.h"\n#include <stdio.h>\n%s\n' \
	'int main(void) { puts(say(CUDNN_STATUS_SUCCESS)); return handle != 0; }' |
	tee unused.c >unused.cu
for source in unused.c unused.cu; do
	"$HEDDLECC" "$source" -lcudnn -lnccl -lcusolver -lnppc
	prints fine ./a.out
done

# says FILE TEXT, with the source on standard input.  Line 2 is at fault.
says() {
	cat >"$1"
	refuses "$2" "$HEDDLECC" -c "$1"
	head -n 1 refusal | grep -F "$2" | grep -q "^$1:2:" ||
		fail "first is $(head -n 1 refusal)"
	prints 1 grep -c 'error: ' refusal
}

for suffix in cu cpp c; do
	says types.$suffix "cuDNN is not supported by Heddle: 'cudnnRNNMode_t'" <<'END'
#include <cudnn.h>
cudnnRNNMode_t mode;
int f(cudnnHandle_t h) { return cudnnCreate(&h) + mode + CUDNN_LSTM; }
END
done
says start.cu 'NCCL is not supported by Heddle' <<'END'
#include <nccl.h>
int f(ncclComm_t *c) { return ncclCommInitAll(c, 1, 0) + ncclGroupStart(); }
END
for suffix in cu cpp; do
	printf '\n#include <nvjpeg.h>\n' |
		says header.$suffix 'nvJPEG is not supported by Heddle'
done
says part.cu 'part of cuBLAS, that part is not supported by Heddle' <<'END'
#include <cublas_v2.h>
int f() { return cublasZhpr2(0) + cublasZhpr2(1); }
END

# The host compiler alone is told too.
refuses 'NCCL is not supported by Heddle' \
	c++ -xc++ -c -I"$top_srcdir/include" start.cu

# The user's own mistakes are not laid at Heddle's door.
echo 'cublasHandle_t h; int f() { return cublasSgemm(h) + cudaStatus; }' >own.cu
refuses "unknown type name 'cublasHandle_t'" "$HEDDLECC" -c own.cu
! grep Heddle refusal || fail "it blamed Heddle"
