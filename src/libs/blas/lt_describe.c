/* cuBLASLt's handles and descriptors.  A handle is one of cuBLAS's. */
#include "config.h"

#include <stdlib.h>

#include "libs/blas/lt.h"

cublasStatus_t
cublasLtCreate(cublasLtHandle_t *handle)
{
	cublasHandle_t made;

	if (!handle)
		return CUBLAS_STATUS_INVALID_VALUE;

	cublasStatus_t status = cublasCreate_v2(&made);
	*handle = (cublasLtHandle_t)made;
	return status;
}

cublasStatus_t
cublasLtDestroy(cublasLtHandle_t handle)
{
	return cublasDestroy_v2((cublasHandle_t)handle);
}

size_t
cublasLtGetVersion(void)
{
	return CUBLAS_VERSION;
}

size_t
cublasLtGetCudartVersion(void)
{
	return CUDART_VERSION;
}

cublasStatus_t
cublasLtGetProperty(libraryPropertyType property, int *value)
{
	return cublasGetProperty(property, value);
}

const char *
cublasLtGetStatusName(cublasStatus_t status)
{
	return cublasGetStatusName(status);
}

const char *
cublasLtGetStatusString(cublasStatus_t status)
{
	return cublasGetStatusString(status);
}

/* Where an attribute is kept; null if there is no such one. */
struct field {
	void *address;
	size_t size;
};

static cublasStatus_t
set(struct field field, const void *value, size_t size)
{
	if (!field.address || !value || size != field.size)
		return CUBLAS_STATUS_INVALID_VALUE;
	memcpy(field.address, value, size);
	return CUBLAS_STATUS_SUCCESS;
}

/* A size of 0 asks for the size. */
static cublasStatus_t
get(struct field field, void *value, size_t size, size_t *written)
{
	if (!field.address || (size ? !value || size != field.size : !written))
		return CUBLAS_STATUS_INVALID_VALUE;
	if (size)
		memcpy(value, field.address, size);
	if (written)
		*written = field.size;
	return CUBLAS_STATUS_SUCCESS;
}

#define FIND(name, value, Type) \
	if (fields && attribute == (value)) \
		return (struct field){&fields->name, sizeof(Type)};

/* The last arguments are the parameters of Create and Init, after a comma. */
#define DESCRIPTOR(Name, Attribute, tag, ATTRIBUTES, first, ...) \
	_Static_assert(sizeof(struct tag) <= sizeof(Name##Opaque_t), \
	    "too large"); \
	static struct field find_##tag(struct tag *fields, int attribute) \
	{ \
		ATTRIBUTES(FIND) \
		return (struct field){0}; \
	} \
	cublasStatus_t Name##Init(Name##_t descriptor __VA_ARGS__) \
	{ \
		if (!descriptor) \
			return CUBLAS_STATUS_INVALID_VALUE; \
		*(struct tag *)descriptor = first; \
		return CUBLAS_STATUS_SUCCESS; \
	} \
	cublasStatus_t Name##Create(Name##_t *descriptor __VA_ARGS__) \
	{ \
		if (!descriptor) \
			return CUBLAS_STATUS_INVALID_VALUE; \
		if (!(*descriptor = calloc(1, sizeof **descriptor))) \
			return CUBLAS_STATUS_ALLOC_FAILED; \
		*(struct tag *)*descriptor = first; \
		return CUBLAS_STATUS_SUCCESS; \
	} \
	cublasStatus_t Name##Destroy(Name##_t descriptor) \
	{ \
		free(descriptor); \
		return CUBLAS_STATUS_SUCCESS; \
	} \
	cublasStatus_t Name##SetAttribute(Name##_t descriptor, \
	    Attribute attribute, const void *value, size_t size) \
	{ \
		return set(find_##tag((struct tag *)descriptor, attribute), \
		    value, size); \
	} \
	cublasStatus_t Name##GetAttribute(Name##_t descriptor, \
	    Attribute attribute, void *value, size_t size, size_t *written) \
	{ \
		return get(find_##tag((struct tag *)descriptor, attribute), \
		    value, size, written); \
	}

DESCRIPTOR(cublasLtMatrixLayout, cublasLtMatrixLayoutAttribute_t, lt_layout,
    __HEDDLE_LT_LAYOUT_ATTRIBUTES,
    ((struct lt_layout){type, CUBLASLT_ORDER_COL, rows, columns, ld, 1, 0}), ,
    cudaDataType type, uint64_t rows, uint64_t columns, int64_t ld)

DESCRIPTOR(cublasLtMatmulDesc, cublasLtMatmulDescAttributes_t, lt_matmul,
    __HEDDLE_LT_MATMUL_ATTRIBUTES,
    ((struct lt_matmul){compute, scale, .EPILOGUE = CUBLASLT_EPILOGUE_DEFAULT,
	.EPILOGUE_AUX_DATA_TYPE = LT_SAME_TYPE,
	.BIAS_DATA_TYPE = LT_SAME_TYPE}),
    , cublasComputeType_t compute, cudaDataType scale)

DESCRIPTOR(cublasLtMatmulPreference, cublasLtMatmulPreferenceAttributes_t,
    lt_preference, __HEDDLE_LT_PREFERENCE_ATTRIBUTES,
    ((struct lt_preference){0, 0, 7, 256, 256, 256, 256, 0}), )
