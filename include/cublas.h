/* cuBLAS's old API, which has no handles.  Link with -lcublas. */
#ifndef HEDDLE_CUBLAS_H
#define HEDDLE_CUBLAS_H

/* Programs test for CUDA's include guard. */
#define CUBLAS_H_

#ifdef HEDDLE_CUBLAS_V2_H
#error "cublas.h and cublas_v2.h give the same names to different functions"
#endif

#include "cublas_api.h"

#define cublasStatus cublasStatus_t

__HEDDLE_BEGIN_C

cublasStatus cublasInit(void);
cublasStatus cublasShutdown(void);
/* The status of this thread's last routine, which it then forgets. */
cublasStatus cublasGetError(void);
cublasStatus cublasGetVersion(int *version);
cublasStatus cublasAlloc(int n, int elementSize, void **memory);
cublasStatus cublasFree(void *memory);
cublasStatus cublasSetKernelStream(cudaStream_t stream);

#define __HEDDLE_CUBLAS_OLD_ROUTINES(S, s, T) \
	void cublas##S##axpy(int n, T alpha, const T *x, int incx, T *y, \
	    int incy); \
	void cublas##S##scal(int n, T alpha, T *x, int incx); \
	void cublas##S##copy(int n, const T *x, int incx, T *y, int incy); \
	void cublas##S##swap(int n, T *x, int incx, T *y, int incy); \
	T cublas##S##dot(int n, const T *x, int incx, const T *y, int incy); \
	T cublas##S##nrm2(int n, const T *x, int incx); \
	T cublas##S##asum(int n, const T *x, int incx); \
	int cublasI##s##amax(int n, const T *x, int incx); \
	int cublasI##s##amin(int n, const T *x, int incx); \
	void cublas##S##gemv(char op, int m, int n, T alpha, const T *a, \
	    int lda, const T *x, int incx, T beta, T *y, int incy); \
	void cublas##S##ger(int m, int n, T alpha, const T *x, int incx, \
	    const T *y, int incy, T *a, int lda); \
	void cublas##S##gemm(char opA, char opB, int m, int n, int k, T alpha, \
	    const T *a, int lda, const T *b, int ldb, T beta, T *c, int ldc);
__HEDDLE_CUBLAS_OLD_ROUTINES(S, s, float)
__HEDDLE_CUBLAS_OLD_ROUTINES(D, d, double)

__HEDDLE_END_C

#endif
