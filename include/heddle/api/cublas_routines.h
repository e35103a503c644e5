/*
 * The routines of cublas_api.h.  In their names S is float, D double, C and Z
 * their complex forms, and H half.
 */
#ifndef HEDDLE_API_CUBLAS_ROUTINES_H
#define HEDDLE_API_CUBLAS_ROUTINES_H

#define __HEDDLE_CUBLAS_TRIANGLE \
	cublasFillMode_t fill, cublasOperation_t op, cublasDiagType_t diagonal
#define __HEDDLE_ROUTINE(name, ...) \
	cublasStatus_t cublas##name(cublasHandle_t handle, __VA_ARGS__);

#define __HEDDLE_VECTORS(S, s, SizeS, T, Real) \
	__HEDDLE_ROUTINE(S##axpy_v2, int n, const T *alpha, const T *x, \
	    int incx, T *y, int incy) \
	__HEDDLE_ROUTINE(S##scal_v2, int n, const T *alpha, T *x, int incx) \
	__HEDDLE_ROUTINE(S##copy_v2, int n, const T *x, int incx, T *y, \
	    int incy) \
	__HEDDLE_ROUTINE(S##swap_v2, int n, T *x, int incx, T *y, int incy) \
	__HEDDLE_ROUTINE(SizeS##nrm2_v2, int n, const T *x, int incx, \
	    Real *result) \
	__HEDDLE_ROUTINE(SizeS##asum_v2, int n, const T *x, int incx, \
	    Real *result) \
	__HEDDLE_ROUTINE(I##s##amax_v2, int n, const T *x, int incx, \
	    int *result) \
	__HEDDLE_ROUTINE(I##s##amin_v2, int n, const T *x, int incx, int *result)

/* For complex numbers the suffix c conjugates one vector, and u does not. */
#define __HEDDLE_PAIRS(S, suffix, T) \
	__HEDDLE_ROUTINE(S##dot##suffix, int n, const T *x, int incx, \
	    const T *y, int incy, T *result) \
	__HEDDLE_ROUTINE(S##ger##suffix, int m, int n, const T *alpha, \
	    const T *x, int incx, const T *y, int incy, T *a, int lda)

#define __HEDDLE_GEMM(name, T) \
	cublasStatus_t cublas##name(__HEDDLE_CUBLAS_PRODUCT, const T *alpha, \
	    const T *a, int lda, const T *b, int ldb, const T *beta, T *c, \
	    int ldc);

#define __HEDDLE_BATCHES(S, T) \
	cublasStatus_t cublas##S##gemmBatched(__HEDDLE_CUBLAS_PRODUCT, \
	    const T *alpha, const T *const a[], int lda, const T *const b[], \
	    int ldb, const T *beta, T *const c[], int ldc, int count); \
	cublasStatus_t cublas##S##gemmStridedBatched(__HEDDLE_CUBLAS_PRODUCT, \
	    const T *alpha, const T *a, int lda, long long strideA, \
	    const T *b, int ldb, long long strideB, const T *beta, T *c, \
	    int ldc, long long strideC, int count);

#define __HEDDLE_GENERAL(S, T) \
	__HEDDLE_ROUTINE(S##gemv_v2, cublasOperation_t op, int m, int n, \
	    const T *alpha, const T *a, int lda, const T *x, int incx, \
	    const T *beta, T *y, int incy) \
	__HEDDLE_ROUTINE(S##geam, cublasOperation_t opA, cublasOperation_t opB, \
	    int m, int n, const T *alpha, const T *a, int lda, const T *beta, \
	    const T *b, int ldb, T *c, int ldc) \
	__HEDDLE_ROUTINE(S##dgmm, cublasSideMode_t side, int m, int n, \
	    const T *a, int lda, const T *x, int incx, T *c, int ldc) \
	__HEDDLE_GEMM(S##gemm_v2, T) \
	__HEDDLE_BATCHES(S, T)

/* The word is sy for symmetric matrices, and he for Hermitian ones. */
#define __HEDDLE_SYMMETRIC(S, word, T, Scalar) \
	__HEDDLE_ROUTINE(S##word##mv_v2, cublasFillMode_t fill, int n, \
	    const T *alpha, const T *a, int lda, const T *x, int incx, \
	    const T *beta, T *y, int incy) \
	__HEDDLE_ROUTINE(S##word##mm_v2, cublasSideMode_t side, \
	    cublasFillMode_t fill, int m, int n, const T *alpha, const T *a, \
	    int lda, const T *b, int ldb, const T *beta, T *c, int ldc) \
	__HEDDLE_ROUTINE(S##word##rk_v2, cublasFillMode_t fill, \
	    cublasOperation_t op, int n, int k, const Scalar *alpha, \
	    const T *a, int lda, const Scalar *beta, T *c, int ldc)

#define __HEDDLE_TRIANGULAR(S, T) \
	__HEDDLE_ROUTINE(S##trmv_v2, __HEDDLE_CUBLAS_TRIANGLE, int n, \
	    const T *a, int lda, T *x, int incx) \
	__HEDDLE_ROUTINE(S##trsv_v2, __HEDDLE_CUBLAS_TRIANGLE, int n, \
	    const T *a, int lda, T *x, int incx) \
	__HEDDLE_ROUTINE(S##trmm_v2, cublasSideMode_t side, \
	    __HEDDLE_CUBLAS_TRIANGLE, int m, int n, const T *alpha, const T *a, \
	    int lda, const T *b, int ldb, T *c, int ldc) \
	__HEDDLE_ROUTINE(S##trsm_v2, cublasSideMode_t side, \
	    __HEDDLE_CUBLAS_TRIANGLE, int m, int n, const T *alpha, const T *a, \
	    int lda, T *b, int ldb) \
	__HEDDLE_ROUTINE(S##trsmBatched, cublasSideMode_t side, \
	    __HEDDLE_CUBLAS_TRIANGLE, int m, int n, const T *alpha, \
	    const T *const a[], int lda, T *const b[], int ldb, int count)

/* info is one number on the host for getrs, and else an array on the device. */
#define __HEDDLE_LU(S, T) \
	__HEDDLE_ROUTINE(S##getrfBatched, int n, T *const a[], int lda, \
	    int *pivots, int *info, int count) \
	__HEDDLE_ROUTINE(S##getrsBatched, cublasOperation_t op, int n, \
	    int columns, const T *const a[], int lda, const int *pivots, \
	    T *const b[], int ldb, int *info, int count) \
	__HEDDLE_ROUTINE(S##getriBatched, int n, const T *const a[], int lda, \
	    const int *pivots, T *const c[], int ldc, int *info, int count) \
	__HEDDLE_ROUTINE(S##matinvBatched, int n, const T *const a[], int lda, \
	    T *const c[], int ldc, int *info, int count)

#define __HEDDLE_ALL(S, s, SizeS, T, Real) \
	__HEDDLE_VECTORS(S, s, SizeS, T, Real) \
	__HEDDLE_GENERAL(S, T) \
	__HEDDLE_SYMMETRIC(S, sy, T, T) \
	__HEDDLE_TRIANGULAR(S, T) \
	__HEDDLE_LU(S, T)

#define __HEDDLE_COMPLEX(S, real, T, Real) \
	__HEDDLE_ROUTINE(S##real##scal_v2, int n, const Real *alpha, T *x, \
	    int incx) \
	__HEDDLE_PAIRS(S, u_v2, T) \
	__HEDDLE_PAIRS(S, c_v2, T) \
	__HEDDLE_SYMMETRIC(S, he, T, Real) \
	__HEDDLE_GEMM(S##gemm3m, T)

#define __HEDDLE_SINGLE_EX(S, T) \
	cublasStatus_t cublas##S##gemmEx(__HEDDLE_CUBLAS_PRODUCT, \
	    const T *alpha, const void *a, cudaDataType typeA, int lda, \
	    const void *b, cudaDataType typeB, int ldb, const T *beta, void *c, \
	    cudaDataType typeC, int ldc);

__HEDDLE_ALL(S, s, S, float, float)
__HEDDLE_ALL(D, d, D, double, double)
__HEDDLE_ALL(C, c, Sc, cuComplex, float)
__HEDDLE_ALL(Z, z, Dz, cuDoubleComplex, double)
__HEDDLE_PAIRS(S, _v2, float)
__HEDDLE_PAIRS(D, _v2, double)
__HEDDLE_COMPLEX(C, s, cuComplex, float)
__HEDDLE_COMPLEX(Z, d, cuDoubleComplex, double)
__HEDDLE_GEMM(Hgemm, __HEDDLE_CUBLAS_HALF)
__HEDDLE_BATCHES(H, __HEDDLE_CUBLAS_HALF)
__HEDDLE_SINGLE_EX(S, float)
__HEDDLE_SINGLE_EX(C, cuComplex)

cublasStatus_t cublasGemmEx(__HEDDLE_CUBLAS_GEMM_EX,
    cublasComputeType_t compute, cublasGemmAlgo_t algorithm);
cublasStatus_t cublasGemmBatchedEx(__HEDDLE_CUBLAS_BATCHED_EX,
    cublasComputeType_t compute, cublasGemmAlgo_t algorithm);
cublasStatus_t cublasGemmStridedBatchedEx(__HEDDLE_CUBLAS_STRIDED_EX,
    cublasComputeType_t compute, cublasGemmAlgo_t algorithm);

#define __HEDDLE_X const void *x, cudaDataType typeX, int incx
#define __HEDDLE_Y void *y, cudaDataType typeY, int incy
#define __HEDDLE_RESULT \
	void *result, cudaDataType typeResult, cudaDataType arithmetic
__HEDDLE_ROUTINE(AxpyEx, int n, const void *alpha, cudaDataType typeAlpha,
    __HEDDLE_X, __HEDDLE_Y, cudaDataType arithmetic)
__HEDDLE_ROUTINE(ScalEx, int n, const void *alpha, cudaDataType typeAlpha,
    void *x, cudaDataType typeX, int incx, cudaDataType arithmetic)
__HEDDLE_ROUTINE(CopyEx, int n, __HEDDLE_X, __HEDDLE_Y)
__HEDDLE_ROUTINE(SwapEx, int n, void *x, cudaDataType typeX, int incx,
    __HEDDLE_Y)
__HEDDLE_ROUTINE(DotEx, int n, __HEDDLE_X, const __HEDDLE_Y, __HEDDLE_RESULT)
__HEDDLE_ROUTINE(DotcEx, int n, __HEDDLE_X, const __HEDDLE_Y, __HEDDLE_RESULT)
__HEDDLE_ROUTINE(Nrm2Ex, int n, __HEDDLE_X, __HEDDLE_RESULT)
__HEDDLE_ROUTINE(AsumEx, int n, __HEDDLE_X, __HEDDLE_RESULT)
__HEDDLE_ROUTINE(IamaxEx, int n, __HEDDLE_X, int *result)
__HEDDLE_ROUTINE(IaminEx, int n, __HEDDLE_X, int *result)

#undef __HEDDLE_RESULT
#undef __HEDDLE_Y
#undef __HEDDLE_X
#undef __HEDDLE_SINGLE_EX
#undef __HEDDLE_COMPLEX
#undef __HEDDLE_ALL
#undef __HEDDLE_LU
#undef __HEDDLE_TRIANGULAR
#undef __HEDDLE_SYMMETRIC
#undef __HEDDLE_GENERAL
#undef __HEDDLE_BATCHES
#undef __HEDDLE_GEMM
#undef __HEDDLE_PAIRS
#undef __HEDDLE_VECTORS
#undef __HEDDLE_ROUTINE

#endif
