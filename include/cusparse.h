/* cuSPARSE's generic API, conversions, sorts and ILU.  Link with -lcusparse. */
#ifndef HEDDLE_CUSPARSE_H
#define HEDDLE_CUSPARSE_H

/* Helper headers test for these names. */
#define CUSPARSE_H_
#define CUSPARSEAPI

#include <stdint.h>
#include <stdio.h>

#include "cuComplex.h"
#include "cuda_runtime_api.h"
#include "library_types.h"
#ifdef __cplusplus
#include "cuda_fp16.h"
#endif

#define CUSPARSE_VER_MAJOR 12
#define CUSPARSE_VER_MINOR 5
#define CUSPARSE_VER_PATCH 7
#define CUSPARSE_VERSION 12507

/* X(name after CUSPARSE_STATUS_, text), in the order of their values */
#define __HEDDLE_CUSPARSE_STATUSES(X) \
	X(SUCCESS, "success") \
	X(NOT_INITIALIZED, "initialization error") \
	X(ALLOC_FAILED, "out of memory") \
	X(INVALID_VALUE, "invalid value") \
	X(ARCH_MISMATCH, "architecture mismatch") \
	X(MAPPING_ERROR, "texture memory mapping error") \
	X(EXECUTION_FAILED, "kernel launch failure") \
	X(INTERNAL_ERROR, "internal error") \
	X(MATRIX_TYPE_NOT_SUPPORTED, "matrix type not supported") \
	X(ZERO_PIVOT, "zero pivot") \
	X(NOT_SUPPORTED, "operation not supported") \
	X(INSUFFICIENT_RESOURCES, "insufficient resources")

typedef enum {
#define __HEDDLE_STATUS(name, text) CUSPARSE_STATUS_##name,
	__HEDDLE_CUSPARSE_STATUSES(__HEDDLE_STATUS)
#undef __HEDDLE_STATUS
} cusparseStatus_t;

typedef enum {
	CUSPARSE_POINTER_MODE_HOST,
	CUSPARSE_POINTER_MODE_DEVICE
} cusparsePointerMode_t;

typedef enum {
	CUSPARSE_ACTION_SYMBOLIC,
	CUSPARSE_ACTION_NUMERIC
} cusparseAction_t;

typedef enum {
	CUSPARSE_MATRIX_TYPE_GENERAL,
	CUSPARSE_MATRIX_TYPE_SYMMETRIC,
	CUSPARSE_MATRIX_TYPE_HERMITIAN,
	CUSPARSE_MATRIX_TYPE_TRIANGULAR
} cusparseMatrixType_t;

typedef enum {
	CUSPARSE_FILL_MODE_LOWER,
	CUSPARSE_FILL_MODE_UPPER
} cusparseFillMode_t;

typedef enum {
	CUSPARSE_DIAG_TYPE_NON_UNIT,
	CUSPARSE_DIAG_TYPE_UNIT
} cusparseDiagType_t;

typedef enum {
	CUSPARSE_INDEX_BASE_ZERO,
	CUSPARSE_INDEX_BASE_ONE
} cusparseIndexBase_t;

typedef enum {
	CUSPARSE_OPERATION_NON_TRANSPOSE,
	CUSPARSE_OPERATION_TRANSPOSE,
	CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE
} cusparseOperation_t;

typedef enum {
	CUSPARSE_FORMAT_CSR = 1,
	CUSPARSE_FORMAT_CSC,
	CUSPARSE_FORMAT_COO
} cusparseFormat_t;

typedef enum {
	CUSPARSE_ORDER_COL = 1,
	CUSPARSE_ORDER_ROW
} cusparseOrder_t;

typedef enum {
	CUSPARSE_INDEX_16U = 1,
	CUSPARSE_INDEX_32I,
	CUSPARSE_INDEX_64I
} cusparseIndexType_t;

/* COO_ALG2 gives repeatable sums, and needs sorted rows.  The rest are hints. */
typedef enum {
	CUSPARSE_SPMV_ALG_DEFAULT,
	CUSPARSE_SPMV_COO_ALG1,
	CUSPARSE_SPMV_CSR_ALG1,
	CUSPARSE_SPMV_CSR_ALG2,
	CUSPARSE_SPMV_COO_ALG2,
	/* The names of CUDA 11. */
	CUSPARSE_MV_ALG_DEFAULT = 0,
	CUSPARSE_COOMV_ALG,
	CUSPARSE_CSRMV_ALG1,
	CUSPARSE_CSRMV_ALG2
} cusparseSpMVAlg_t;

typedef enum {
	CUSPARSE_SPMM_ALG_DEFAULT,
	CUSPARSE_SPMM_COO_ALG1,
	CUSPARSE_SPMM_COO_ALG2,
	CUSPARSE_SPMM_COO_ALG3,
	CUSPARSE_SPMM_CSR_ALG1,
	CUSPARSE_SPMM_COO_ALG4,
	CUSPARSE_SPMM_CSR_ALG2,
	CUSPARSE_SPMM_CSR_ALG3 = 12,
	CUSPARSE_MM_ALG_DEFAULT = 0
} cusparseSpMMAlg_t;

typedef enum {
	CUSPARSE_CSR2CSC_ALG_DEFAULT = 1,
	CUSPARSE_CSR2CSC_ALG1 = 1,
	CUSPARSE_CSR2CSC_ALG2
} cusparseCsr2CscAlg_t;

typedef enum {
	CUSPARSE_SPARSETODENSE_ALG_DEFAULT
} cusparseSparseToDenseAlg_t;
typedef enum {
	CUSPARSE_DENSETOSPARSE_ALG_DEFAULT
} cusparseDenseToSparseAlg_t;
typedef enum {
	CUSPARSE_SPSV_ALG_DEFAULT
} cusparseSpSVAlg_t;

typedef enum {
	CUSPARSE_SPSV_UPDATE_GENERAL,
	CUSPARSE_SPSV_UPDATE_DIAGONAL
} cusparseSpSVUpdate_t;

typedef enum {
	CUSPARSE_SPMAT_FILL_MODE,
	CUSPARSE_SPMAT_DIAG_TYPE
} cusparseSpMatAttribute_t;

typedef enum {
	CUSPARSE_SOLVE_POLICY_NO_LEVEL,
	CUSPARSE_SOLVE_POLICY_USE_LEVEL
} cusparseSolvePolicy_t;

typedef struct cusparseSpSVDescr *cusparseSpSVDescr_t;
typedef struct csrilu02Info *csrilu02Info_t;
typedef struct cusparseContext *cusparseHandle_t;
typedef struct cusparseMatDescr *cusparseMatDescr_t;

#define __HEDDLE_CUSPARSE_DESCRIPTOR(Kind) \
	typedef struct cusparse##Kind##Descr *cusparse##Kind##Descr_t; \
	typedef const struct cusparse##Kind##Descr \
	    *cusparseConst##Kind##Descr_t; \
	cusparseStatus_t cusparseDestroy##Kind( \
	    cusparseConst##Kind##Descr_t descriptor); \
	cusparseStatus_t cusparse##Kind##GetValues( \
	    cusparse##Kind##Descr_t descriptor, void **values); \
	cusparseStatus_t cusparse##Kind##SetValues( \
	    cusparse##Kind##Descr_t descriptor, void *values);

__HEDDLE_BEGIN_C

cusparseStatus_t cusparseCreate(cusparseHandle_t *handle);
cusparseStatus_t cusparseDestroy(cusparseHandle_t handle);
cusparseStatus_t cusparseGetVersion(cusparseHandle_t handle, int *version);
cusparseStatus_t cusparseGetProperty(libraryPropertyType property, int *value);
const char *cusparseGetErrorName(cusparseStatus_t status);
const char *cusparseGetErrorString(cusparseStatus_t status);
cusparseStatus_t cusparseSetStream(cusparseHandle_t handle,
    cudaStream_t stream);
cusparseStatus_t cusparseGetStream(cusparseHandle_t handle,
    cudaStream_t *stream);
cusparseStatus_t cusparseSetPointerMode(cusparseHandle_t handle,
    cusparsePointerMode_t mode);
cusparseStatus_t cusparseGetPointerMode(cusparseHandle_t handle,
    cusparsePointerMode_t *mode);

/* The older kind of descriptor.  The sorts read its base. */
cusparseStatus_t cusparseCreateMatDescr(cusparseMatDescr_t *descriptor);
cusparseStatus_t cusparseDestroyMatDescr(cusparseMatDescr_t descriptor);
#define __HEDDLE_CUSPARSE_PROPERTY(Name, Type) \
	cusparseStatus_t cusparseSetMat##Name(cusparseMatDescr_t descriptor, \
	    Type value); \
	Type cusparseGetMat##Name(cusparseMatDescr_t descriptor);
__HEDDLE_CUSPARSE_PROPERTY(Type, cusparseMatrixType_t)
__HEDDLE_CUSPARSE_PROPERTY(FillMode, cusparseFillMode_t)
__HEDDLE_CUSPARSE_PROPERTY(DiagType, cusparseDiagType_t)
__HEDDLE_CUSPARSE_PROPERTY(IndexBase, cusparseIndexBase_t)

/* Sparse and dense, vectors and matrices. */
__HEDDLE_CUSPARSE_DESCRIPTOR(SpVec)
__HEDDLE_CUSPARSE_DESCRIPTOR(DnVec)
__HEDDLE_CUSPARSE_DESCRIPTOR(SpMat)
__HEDDLE_CUSPARSE_DESCRIPTOR(DnMat)

/* The majors are CSR's row offsets, CSC's column offsets, or COO's rows. */
#define __HEDDLE_CUSPARSE_COMPRESSED(Format, Const, Void) \
	cusparseStatus_t cusparseCreate##Const##Format( \
	    cusparse##Const##SpMatDescr_t *matrix, int64_t rows, \
	    int64_t columns, int64_t count, Void *majors, Void *minors, \
	    Void *values, cusparseIndexType_t majorType, \
	    cusparseIndexType_t minorType, cusparseIndexBase_t base, \
	    cudaDataType type); \
	cusparseStatus_t cusparse##Const##Format##Get( \
	    cusparse##Const##SpMatDescr_t matrix, int64_t *rows, \
	    int64_t *columns, int64_t *count, Void **majors, Void **minors, \
	    Void **values, cusparseIndexType_t *majorType, \
	    cusparseIndexType_t *minorType, cusparseIndexBase_t *base, \
	    cudaDataType *type);

#define __HEDDLE_CUSPARSE_CREATORS(Const, Void) \
	__HEDDLE_CUSPARSE_COMPRESSED(Csr, Const, Void) \
	__HEDDLE_CUSPARSE_COMPRESSED(Csc, Const, Void) \
	cusparseStatus_t cusparseCreate##Const##Coo( \
	    cusparse##Const##SpMatDescr_t *matrix, int64_t rows, \
	    int64_t columns, int64_t count, Void *majors, Void *minors, \
	    Void *values, cusparseIndexType_t indexType, \
	    cusparseIndexBase_t base, cudaDataType type); \
	cusparseStatus_t cusparse##Const##CooGet( \
	    cusparse##Const##SpMatDescr_t matrix, int64_t *rows, \
	    int64_t *columns, int64_t *count, Void **majors, Void **minors, \
	    Void **values, cusparseIndexType_t *indexType, \
	    cusparseIndexBase_t *base, cudaDataType *type); \
	cusparseStatus_t cusparseCreate##Const##SpVec( \
	    cusparse##Const##SpVecDescr_t *vector, int64_t size, \
	    int64_t count, Void *indices, Void *values, \
	    cusparseIndexType_t indexType, cusparseIndexBase_t base, \
	    cudaDataType type); \
	cusparseStatus_t cusparseCreate##Const##DnVec( \
	    cusparse##Const##DnVecDescr_t *vector, int64_t size, Void *values, \
	    cudaDataType type); \
	cusparseStatus_t cusparse##Const##DnVecGet( \
	    cusparse##Const##DnVecDescr_t vector, int64_t *size, \
	    Void **values, cudaDataType *type); \
	cusparseStatus_t cusparseCreate##Const##DnMat( \
	    cusparse##Const##DnMatDescr_t *matrix, int64_t rows, \
	    int64_t columns, int64_t ld, Void *values, cudaDataType type, \
	    cusparseOrder_t order); \
	cusparseStatus_t cusparse##Const##DnMatGet( \
	    cusparse##Const##DnMatDescr_t matrix, int64_t *rows, \
	    int64_t *columns, int64_t *ld, Void **values, cudaDataType *type, \
	    cusparseOrder_t *order);
__HEDDLE_CUSPARSE_CREATORS(, void)
__HEDDLE_CUSPARSE_CREATORS(Const, const void)

cusparseStatus_t cusparseCsrSetPointers(cusparseSpMatDescr_t matrix,
    void *majors, void *minors, void *values);
cusparseStatus_t cusparseCscSetPointers(cusparseSpMatDescr_t matrix,
    void *majors, void *minors, void *values);
cusparseStatus_t cusparseCooSetPointers(cusparseSpMatDescr_t matrix,
    void *majors, void *minors, void *values);
cusparseStatus_t cusparseSpMatGetSize(cusparseConstSpMatDescr_t matrix,
    int64_t *rows, int64_t *columns, int64_t *count);
cusparseStatus_t cusparseSpMatGetFormat(cusparseConstSpMatDescr_t matrix,
    cusparseFormat_t *format);
cusparseStatus_t cusparseSpMatGetIndexBase(cusparseConstSpMatDescr_t matrix,
    cusparseIndexBase_t *base);
cusparseStatus_t cusparseSpMatGetAttribute(cusparseConstSpMatDescr_t matrix,
    cusparseSpMatAttribute_t attribute, void *value, size_t size);
cusparseStatus_t cusparseSpMatSetAttribute(cusparseSpMatDescr_t matrix,
    cusparseSpMatAttribute_t attribute, void *value, size_t size);
cusparseStatus_t cusparseCsrSetStridedBatch(cusparseSpMatDescr_t matrix,
    int members, int64_t offsetStride, int64_t entryStride);
cusparseStatus_t cusparseCooSetStridedBatch(cusparseSpMatDescr_t matrix,
    int members, int64_t stride);
cusparseStatus_t cusparseDnMatSetStridedBatch(cusparseDnMatDescr_t matrix,
    int members, int64_t stride);

/* y = alpha a x + beta y, and c = alpha a b + beta c */
#define __HEDDLE_CUSPARSE_SPMV \
	cusparseHandle_t handle, cusparseOperation_t op, const void *alpha, \
	    cusparseConstSpMatDescr_t a, cusparseConstDnVecDescr_t x, \
	    const void *beta, cusparseDnVecDescr_t y, cudaDataType arithmetic, \
	    cusparseSpMVAlg_t algorithm
#define __HEDDLE_CUSPARSE_SPMM \
	cusparseHandle_t handle, cusparseOperation_t opA, \
	    cusparseOperation_t opB, const void *alpha, \
	    cusparseConstSpMatDescr_t a, cusparseConstDnMatDescr_t b, \
	    const void *beta, cusparseDnMatDescr_t c, cudaDataType arithmetic, \
	    cusparseSpMMAlg_t algorithm
cusparseStatus_t cusparseSpMV_bufferSize(__HEDDLE_CUSPARSE_SPMV, size_t *size);
cusparseStatus_t cusparseSpMV_preprocess(__HEDDLE_CUSPARSE_SPMV, void *buffer);
cusparseStatus_t cusparseSpMV(__HEDDLE_CUSPARSE_SPMV, void *buffer);
cusparseStatus_t cusparseSpMM_bufferSize(__HEDDLE_CUSPARSE_SPMM, size_t *size);
cusparseStatus_t cusparseSpMM_preprocess(__HEDDLE_CUSPARSE_SPMM, void *buffer);
cusparseStatus_t cusparseSpMM(__HEDDLE_CUSPARSE_SPMM, void *buffer);

/* Find y from a y = alpha x, for the triangle that a's attributes name. */
#define __HEDDLE_CUSPARSE_SPSV \
	cusparseHandle_t handle, cusparseOperation_t op, const void *alpha, \
	    cusparseConstSpMatDescr_t a, cusparseConstDnVecDescr_t x, \
	    cusparseDnVecDescr_t y, cudaDataType arithmetic, \
	    cusparseSpSVAlg_t algorithm, cusparseSpSVDescr_t solver
cusparseStatus_t cusparseSpSV_createDescr(cusparseSpSVDescr_t *solver);
cusparseStatus_t cusparseSpSV_destroyDescr(cusparseSpSVDescr_t solver);
cusparseStatus_t cusparseSpSV_bufferSize(__HEDDLE_CUSPARSE_SPSV, size_t *size);
cusparseStatus_t cusparseSpSV_analysis(__HEDDLE_CUSPARSE_SPSV, void *buffer);
cusparseStatus_t cusparseSpSV_solve(__HEDDLE_CUSPARSE_SPSV);
cusparseStatus_t cusparseSpSV_updateMatrix(cusparseHandle_t handle,
    cusparseSpSVDescr_t solver, void *values, cusparseSpSVUpdate_t part);

/* Replace a matrix by its incomplete factors: L, less its diagonal of ones, and U. */
#define __HEDDLE_CUSPARSE_ILU(T) \
	cusparseHandle_t handle, int m, int count, \
	    cusparseMatDescr_t descriptor, T *values, const int *offsets, \
	    const int *columns, csrilu02Info_t info
#define __HEDDLE_CUSPARSE_FACTORS(X, T) \
	cusparseStatus_t cusparse##X##csrilu02_bufferSize( \
	    __HEDDLE_CUSPARSE_ILU(T), int *size); \
	cusparseStatus_t cusparse##X##csrilu02_bufferSizeExt( \
	    __HEDDLE_CUSPARSE_ILU(T), size_t *size); \
	cusparseStatus_t cusparse##X##csrilu02_analysis(__HEDDLE_CUSPARSE_ILU( \
							    const T), \
	    cusparseSolvePolicy_t policy, void *buffer); \
	cusparseStatus_t cusparse##X##csrilu02(__HEDDLE_CUSPARSE_ILU(T), \
	    cusparseSolvePolicy_t policy, void *buffer); \
	cusparseStatus_t cusparse##X##csrilu02_numericBoost( \
	    cusparseHandle_t handle, csrilu02Info_t info, int on, \
	    double *tolerance, T *boost);
__HEDDLE_CUSPARSE_FACTORS(S, float)
__HEDDLE_CUSPARSE_FACTORS(D, double)
__HEDDLE_CUSPARSE_FACTORS(C, cuComplex)
__HEDDLE_CUSPARSE_FACTORS(Z, cuDoubleComplex)
cusparseStatus_t cusparseCreateCsrilu02Info(csrilu02Info_t *info);
cusparseStatus_t cusparseDestroyCsrilu02Info(csrilu02Info_t info);
cusparseStatus_t cusparseXcsrilu02_zeroPivot(cusparseHandle_t handle,
    csrilu02Info_t info, int *position);

/* y = alpha x + beta y, and the dot product of x and y */
cusparseStatus_t cusparseAxpby(cusparseHandle_t handle, const void *alpha,
    cusparseConstSpVecDescr_t x, const void *beta, cusparseDnVecDescr_t y);
cusparseStatus_t cusparseSpVV_bufferSize(cusparseHandle_t handle,
    cusparseOperation_t op, cusparseConstSpVecDescr_t x,
    cusparseConstDnVecDescr_t y, const void *result, cudaDataType arithmetic,
    size_t *size);
cusparseStatus_t cusparseSpVV(cusparseHandle_t handle, cusparseOperation_t op,
    cusparseConstSpVecDescr_t x, cusparseConstDnVecDescr_t y, void *result,
    cudaDataType arithmetic, void *buffer);

cusparseStatus_t cusparseGather(cusparseHandle_t handle,
    cusparseConstDnVecDescr_t from, cusparseSpVecDescr_t to);
cusparseStatus_t cusparseScatter(cusparseHandle_t handle,
    cusparseConstSpVecDescr_t from, cusparseDnVecDescr_t to);

#define __HEDDLE_CUSPARSE_TO_DENSE \
	cusparseHandle_t handle, cusparseConstSpMatDescr_t from, \
	    cusparseDnMatDescr_t to, cusparseSparseToDenseAlg_t algorithm
#define __HEDDLE_CUSPARSE_TO_SPARSE \
	cusparseHandle_t handle, cusparseConstDnMatDescr_t from, \
	    cusparseSpMatDescr_t to, cusparseDenseToSparseAlg_t algorithm
cusparseStatus_t cusparseSparseToDense_bufferSize(__HEDDLE_CUSPARSE_TO_DENSE,
    size_t *size);
cusparseStatus_t cusparseSparseToDense(__HEDDLE_CUSPARSE_TO_DENSE,
    void *buffer);
cusparseStatus_t cusparseDenseToSparse_bufferSize(__HEDDLE_CUSPARSE_TO_SPARSE,
    size_t *size);
cusparseStatus_t cusparseDenseToSparse_analysis(__HEDDLE_CUSPARSE_TO_SPARSE,
    void *buffer);
cusparseStatus_t cusparseDenseToSparse_convert(__HEDDLE_CUSPARSE_TO_SPARSE,
    void *buffer);

#define __HEDDLE_CUSPARSE_TO_CSC \
	cusparseHandle_t handle, int m, int n, int count, const void *values, \
	    const int *offsets, const int *columns, void *cscValues, \
	    int *cscOffsets, int *cscRows, cudaDataType type, \
	    cusparseAction_t action, cusparseIndexBase_t base, \
	    cusparseCsr2CscAlg_t algorithm
cusparseStatus_t cusparseCsr2cscEx2_bufferSize(__HEDDLE_CUSPARSE_TO_CSC,
    size_t *size);
cusparseStatus_t cusparseCsr2cscEx2(__HEDDLE_CUSPARSE_TO_CSC, void *buffer);

cusparseStatus_t cusparseXcoo2csr(cusparseHandle_t handle, const int *rows,
    int count, int m, int *offsets, cusparseIndexBase_t base);
cusparseStatus_t cusparseXcsr2coo(cusparseHandle_t handle, const int *offsets,
    int count, int m, int *rows, cusparseIndexBase_t base);

/* A sort moves the permutation's elements along with the indices. */
cusparseStatus_t cusparseCreateIdentityPermutation(cusparseHandle_t handle,
    int count, int *permutation);
#define __HEDDLE_CUSPARSE_SORT(format) \
	cusparseStatus_t cusparseX##format##sort_bufferSizeExt( \
	    cusparseHandle_t handle, int m, int n, int count, \
	    const int *majors, const int *minors, size_t *size);
__HEDDLE_CUSPARSE_SORT(coo)
__HEDDLE_CUSPARSE_SORT(csr)
__HEDDLE_CUSPARSE_SORT(csc)
cusparseStatus_t cusparseXcoosortByRow(cusparseHandle_t handle, int m, int n,
    int count, int *rows, int *columns, int *permutation, void *buffer);
cusparseStatus_t cusparseXcoosortByColumn(cusparseHandle_t handle, int m, int n,
    int count, int *rows, int *columns, int *permutation, void *buffer);
cusparseStatus_t cusparseXcsrsort(cusparseHandle_t handle, int m, int n,
    int count, cusparseMatDescr_t descriptor, const int *offsets, int *columns,
    int *permutation, void *buffer);
cusparseStatus_t cusparseXcscsort(cusparseHandle_t handle, int m, int n,
    int count, cusparseMatDescr_t descriptor, const int *offsets, int *rows,
    int *permutation, void *buffer);

__HEDDLE_END_C

#undef __HEDDLE_CUSPARSE_SORT
#undef __HEDDLE_CUSPARSE_FACTORS
#undef __HEDDLE_CUSPARSE_CREATORS
#undef __HEDDLE_CUSPARSE_COMPRESSED
#undef __HEDDLE_CUSPARSE_PROPERTY
#undef __HEDDLE_CUSPARSE_DESCRIPTOR

#endif
