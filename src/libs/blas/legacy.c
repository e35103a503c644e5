/* cuBLAS's old API: a handle for each thread, made when it is first needed. */
#include "config.h"

#include <cublas.h>

#include "libs/blas/blas.h"

static _Thread_local cublasHandle_t own_handle;
static _Thread_local cublasStatus_t last_status;

cublasStatus
cublasInit(void)
{
	return own_handle ? CUBLAS_STATUS_SUCCESS
			  : cublasCreate_v2(&own_handle);
}

/* A null handle makes the routine report that it was not initialised. */
static cublasHandle_t
handle(void)
{
	return cublasInit() == CUBLAS_STATUS_SUCCESS ? own_handle : NULL;
}

cublasStatus
cublasShutdown(void)
{
	cublasStatus_t status =
	    own_handle ? cublasDestroy_v2(own_handle) : CUBLAS_STATUS_SUCCESS;

	own_handle = NULL;
	return status;
}

cublasStatus
cublasGetError(void)
{
	cublasStatus_t status = last_status;

	last_status = CUBLAS_STATUS_SUCCESS;
	return status;
}

cublasStatus
cublasGetVersion(int *version)
{
	return cublasGetVersion_v2(NULL, version);
}

cublasStatus
cublasAlloc(int n, int elementSize, void **memory)
{
	if (n <= 0 || elementSize <= 0 || !memory)
		return CUBLAS_STATUS_INVALID_VALUE;
	return cudaMalloc(memory, (size_t)n * elementSize) == cudaSuccess
	    ? CUBLAS_STATUS_SUCCESS
	    : CUBLAS_STATUS_ALLOC_FAILED;
}

cublasStatus
cublasFree(void *memory)
{
	return cudaFree(memory) == cudaSuccess ? CUBLAS_STATUS_SUCCESS
					       : CUBLAS_STATUS_INTERNAL_ERROR;
}

cublasStatus
cublasSetKernelStream(cudaStream_t stream)
{
	return cublasSetStream_v2(handle(), stream);
}

static cublasOperation_t
operation(char letter)
{
	if (letter == 'N' || letter == 'n')
		return CUBLAS_OP_N;
	if (letter && strchr("TtCc", letter))
		return CUBLAS_OP_T;
	return CUBLAS_OP_C + 1; /* which the routine refuses */
}

#define FORWARD(name, ...) (last_status = name##_v2(handle(), __VA_ARGS__))

#define REDUCE_ONE(name, T, Result) \
	Result name(int n, const T *x, int incx) \
	{ \
		Result result = 0; \
		FORWARD(name, n, x, incx, &result); \
		return result; \
	}

#define ROUTINES(S, s, T) \
	void cublas##S##axpy(int n, T alpha, const T *x, int incx, T *y, \
	    int incy) \
	{ \
		FORWARD(cublas##S##axpy, n, &alpha, x, incx, y, incy); \
	} \
	void cublas##S##scal(int n, T alpha, T *x, int incx) \
	{ \
		FORWARD(cublas##S##scal, n, &alpha, x, incx); \
	} \
	void cublas##S##copy(int n, const T *x, int incx, T *y, int incy) \
	{ \
		FORWARD(cublas##S##copy, n, x, incx, y, incy); \
	} \
	void cublas##S##swap(int n, T *x, int incx, T *y, int incy) \
	{ \
		FORWARD(cublas##S##swap, n, x, incx, y, incy); \
	} \
	T cublas##S##dot(int n, const T *x, int incx, const T *y, int incy) \
	{ \
		T result = 0; \
		FORWARD(cublas##S##dot, n, x, incx, y, incy, &result); \
		return result; \
	} \
	void cublas##S##gemv(char op, int m, int n, T alpha, const T *a, \
	    int lda, const T *x, int incx, T beta, T *y, int incy) \
	{ \
		FORWARD(cublas##S##gemv, operation(op), m, n, &alpha, a, lda, \
		    x, incx, &beta, y, incy); \
	} \
	void cublas##S##ger(int m, int n, T alpha, const T *x, int incx, \
	    const T *y, int incy, T *a, int lda) \
	{ \
		FORWARD(cublas##S##ger, m, n, &alpha, x, incx, y, incy, a, \
		    lda); \
	} \
	void cublas##S##gemm(char opA, char opB, int m, int n, int k, T alpha, \
	    const T *a, int lda, const T *b, int ldb, T beta, T *c, int ldc) \
	{ \
		FORWARD(cublas##S##gemm, operation(opA), operation(opB), m, n, \
		    k, &alpha, a, lda, b, ldb, &beta, c, ldc); \
	} \
	REDUCE_ONE(cublas##S##nrm2, T, T) \
	REDUCE_ONE(cublas##S##asum, T, T) \
	REDUCE_ONE(cublasI##s##amax, T, int) \
	REDUCE_ONE(cublasI##s##amin, T, int)
ROUTINES(S, s, float)
ROUTINES(D, d, double)
