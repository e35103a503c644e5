/* cuSOLVER's LU factors of a dense matrix, and solving with them.  Link with -lcusolver. */
#ifndef CUSOLVERDN_H_
#define CUSOLVERDN_H_

#include "cublas_v2.h"
#include "cusolver_common.h"

typedef struct cusolverDnContext *cusolverDnHandle_t;

__HEDDLE_BEGIN_C

cusolverStatus_t cusolverDnCreate(cusolverDnHandle_t *handle);
cusolverStatus_t cusolverDnDestroy(cusolverDnHandle_t handle);
cusolverStatus_t cusolverDnSetStream(cusolverDnHandle_t handle,
    cudaStream_t stream);
cusolverStatus_t cusolverDnGetStream(cusolverDnHandle_t handle,
    cudaStream_t *stream);

/* pivots and info are on the device.  Without pivots, no rows change places. */
#define __HEDDLE_CUSOLVER_LU(S, T) \
	cusolverStatus_t cusolverDn##S##getrf_bufferSize( \
	    cusolverDnHandle_t handle, int m, int n, T *a, int lda, int *size); \
	cusolverStatus_t cusolverDn##S##getrf(cusolverDnHandle_t handle, int m, \
	    int n, T *a, int lda, T *workspace, int *pivots, int *info); \
	cusolverStatus_t cusolverDn##S##getrs(cusolverDnHandle_t handle, \
	    cublasOperation_t op, int n, int columns, const T *a, int lda, \
	    const int *pivots, T *b, int ldb, int *info);
__HEDDLE_CUSOLVER_LU(S, float)
__HEDDLE_CUSOLVER_LU(D, double)
__HEDDLE_CUSOLVER_LU(C, cuComplex)
__HEDDLE_CUSOLVER_LU(Z, cuDoubleComplex)
#undef __HEDDLE_CUSOLVER_LU

__HEDDLE_END_C

#endif
