/* cuBLASLt's matrix product, with its epilogues.  Link with -lcublasLt. */
#ifndef HEDDLE_CUBLASLT_H
#define HEDDLE_CUBLASLT_H

#include <stdint.h>
#include <stdio.h>

#include "cublas_api.h"

/* A cublasHandle_t may be cast to one. */
typedef struct cublasLtContext *cublasLtHandle_t;

/* A descriptor is made by Create, or by Init in the program's own memory. */
typedef struct {
	uint64_t data[8];
} cublasLtMatrixLayoutOpaque_t, *cublasLtMatrixLayout_t;

typedef struct {
	uint64_t data[32];
} cublasLtMatmulDescOpaque_t, *cublasLtMatmulDesc_t;

typedef struct {
	uint64_t data[8];
} cublasLtMatmulPreferenceOpaque_t, *cublasLtMatmulPreference_t;

typedef struct {
	uint64_t data[8];
} cublasLtMatmulAlgo_t;

typedef struct {
	cublasLtMatmulAlgo_t algo;
	size_t workspaceSize;
	cublasStatus_t state;
	float wavesCount;
	int reserved[4];
} cublasLtMatmulHeuristicResult_t;

typedef enum {
	CUBLASLT_ORDER_COL = 0,
	CUBLASLT_ORDER_ROW = 1
} cublasLtOrder_t;

typedef enum {
	CUBLASLT_POINTER_MODE_HOST = 0,
	CUBLASLT_POINTER_MODE_DEVICE = 1
} cublasLtPointerMode_t;

/* The bit 128 stands for the auxiliary matrix, which holds GELU's input. */
typedef enum {
	CUBLASLT_EPILOGUE_DEFAULT = 1,
	CUBLASLT_EPILOGUE_RELU = 2,
	CUBLASLT_EPILOGUE_BIAS = 4,
	CUBLASLT_EPILOGUE_RELU_BIAS = 2 | 4,
	CUBLASLT_EPILOGUE_GELU = 32,
	CUBLASLT_EPILOGUE_GELU_BIAS = 32 | 4,
	CUBLASLT_EPILOGUE_GELU_AUX = 32 | 128,
	CUBLASLT_EPILOGUE_GELU_AUX_BIAS = 32 | 128 | 4,
	CUBLASLT_EPILOGUE_DGELU = 64 | 128,
	CUBLASLT_EPILOGUE_DGELU_BGRAD = 64 | 128 | 16,
	CUBLASLT_EPILOGUE_BGRADA = 256,
	CUBLASLT_EPILOGUE_BGRADB = 512
} cublasLtEpilogue_t;

/* X(name after the prefix, value, the type that the attribute has) */
#define __HEDDLE_LT_LAYOUT_ATTRIBUTES(X) \
	X(TYPE, 0, uint32_t) \
	X(ORDER, 1, int32_t) \
	X(ROWS, 2, uint64_t) \
	X(COLS, 3, uint64_t) \
	X(LD, 4, int64_t) \
	X(BATCH_COUNT, 5, int32_t) \
	X(STRIDED_BATCH_OFFSET, 6, int64_t)

#define __HEDDLE_LT_MATMUL_ATTRIBUTES(X) \
	X(COMPUTE_TYPE, 0, int32_t) \
	X(SCALE_TYPE, 1, int32_t) \
	X(POINTER_MODE, 2, int32_t) \
	X(TRANSA, 3, int32_t) \
	X(TRANSB, 4, int32_t) \
	X(TRANSC, 5, int32_t) \
	X(EPILOGUE, 7, uint32_t) \
	X(BIAS_POINTER, 8, void *) \
	X(BIAS_BATCH_STRIDE, 10, int64_t) \
	X(EPILOGUE_AUX_POINTER, 11, void *) \
	X(EPILOGUE_AUX_LD, 12, int64_t) \
	X(EPILOGUE_AUX_BATCH_STRIDE, 13, int64_t) \
	X(SM_COUNT_TARGET, 15, int32_t) \
	X(EPILOGUE_AUX_DATA_TYPE, 22, int32_t) \
	X(FAST_ACCUM, 25, int8_t) \
	X(BIAS_DATA_TYPE, 26, int32_t)

/* Each only limits the choice of algorithm, and ours is within any limit. */
#define __HEDDLE_LT_PREFERENCE_ATTRIBUTES(X) \
	X(SEARCH_MODE, 0, uint32_t) \
	X(MAX_WORKSPACE_BYTES, 1, uint64_t) \
	X(REDUCTION_SCHEME_MASK, 3, uint32_t) \
	X(MIN_ALIGNMENT_A_BYTES, 5, uint32_t) \
	X(MIN_ALIGNMENT_B_BYTES, 6, uint32_t) \
	X(MIN_ALIGNMENT_C_BYTES, 7, uint32_t) \
	X(MIN_ALIGNMENT_D_BYTES, 8, uint32_t) \
	X(MAX_WAVES_COUNT, 9, float)

typedef enum {
#define __HEDDLE_X(name, value, Type) CUBLASLT_MATRIX_LAYOUT_##name = (value),
	__HEDDLE_LT_LAYOUT_ATTRIBUTES(__HEDDLE_X)
#undef __HEDDLE_X
} cublasLtMatrixLayoutAttribute_t;

typedef enum {
#define __HEDDLE_X(name, value, Type) CUBLASLT_MATMUL_DESC_##name = (value),
	__HEDDLE_LT_MATMUL_ATTRIBUTES(__HEDDLE_X)
#undef __HEDDLE_X
} cublasLtMatmulDescAttributes_t;

typedef enum {
#define __HEDDLE_X(name, value, Type) CUBLASLT_MATMUL_PREF_##name = (value),
	__HEDDLE_LT_PREFERENCE_ATTRIBUTES(__HEDDLE_X)
#undef __HEDDLE_X
} cublasLtMatmulPreferenceAttributes_t;

__HEDDLE_BEGIN_C

cublasStatus_t cublasLtCreate(cublasLtHandle_t *handle);
cublasStatus_t cublasLtDestroy(cublasLtHandle_t handle);
size_t cublasLtGetVersion(void);
size_t cublasLtGetCudartVersion(void);
cublasStatus_t cublasLtGetProperty(libraryPropertyType property, int *value);
const char *cublasLtGetStatusName(cublasStatus_t status);
const char *cublasLtGetStatusString(cublasStatus_t status);

#define __HEDDLE_LT_DESCRIPTOR(Name, Attribute, ...) \
	cublasStatus_t Name##Create(Name##_t *descriptor __VA_ARGS__); \
	cublasStatus_t Name##Init(Name##_t descriptor __VA_ARGS__); \
	cublasStatus_t Name##Destroy(Name##_t descriptor); \
	cublasStatus_t Name##SetAttribute(Name##_t descriptor, \
	    Attribute attribute, const void *value, size_t size); \
	cublasStatus_t Name##GetAttribute(Name##_t descriptor, \
	    Attribute attribute, void *value, size_t size, size_t *written);
__HEDDLE_LT_DESCRIPTOR(cublasLtMatrixLayout, cublasLtMatrixLayoutAttribute_t, ,
    cudaDataType type, uint64_t rows, uint64_t columns, int64_t ld)
__HEDDLE_LT_DESCRIPTOR(cublasLtMatmulDesc, cublasLtMatmulDescAttributes_t, ,
    cublasComputeType_t compute, cudaDataType scale)
__HEDDLE_LT_DESCRIPTOR(cublasLtMatmulPreference,
    cublasLtMatmulPreferenceAttributes_t, )
#undef __HEDDLE_LT_DESCRIPTOR

/* There is one algorithm, and it needs no workspace from the program. */
cublasStatus_t cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t handle,
    cublasLtMatmulDesc_t operation, cublasLtMatrixLayout_t layoutA,
    cublasLtMatrixLayout_t layoutB, cublasLtMatrixLayout_t layoutC,
    cublasLtMatrixLayout_t layoutD, cublasLtMatmulPreference_t preference,
    int wanted, cublasLtMatmulHeuristicResult_t results[], int *count);

/* d = epilogue(alpha a b + beta c) */
cublasStatus_t cublasLtMatmul(cublasLtHandle_t handle,
    cublasLtMatmulDesc_t operation, const void *alpha, const void *a,
    cublasLtMatrixLayout_t layoutA, const void *b,
    cublasLtMatrixLayout_t layoutB, const void *beta, const void *c,
    cublasLtMatrixLayout_t layoutC, void *d, cublasLtMatrixLayout_t layoutD,
    const cublasLtMatmulAlgo_t *algorithm, void *workspace,
    size_t workspaceSize, cudaStream_t stream);

__HEDDLE_END_C

#endif
