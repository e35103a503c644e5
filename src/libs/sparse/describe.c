/* cuSPARSE's descriptors of vectors and matrices. */
#include "config.h"

#include <stdlib.h>

#include "libs/sparse/sparse.h"

#define INVALID CUSPARSE_STATUS_INVALID_VALUE
#define SUCCESS CUSPARSE_STATUS_SUCCESS

/* Put a copy of the contents on the heap, and its address in *out. */
static cusparseStatus_t
create(void *out, bool valid, cudaDataType type, const void *contents,
    size_t size)
{
	if (!out || !valid)
		return INVALID;
	if (!libs_size_of(type))
		return sparse_refuse("this type of value is not supported");

	void *descriptor = malloc(size);
	if (!descriptor)
		return CUSPARSE_STATUS_ALLOC_FAILED;
	memcpy(descriptor, contents, size);
	memcpy(out, &descriptor, sizeof descriptor);
	return SUCCESS;
}

cusparseStatus_t
cusparseCreateMatDescr(cusparseMatDescr_t *descriptor)
{
	struct cusparseMatDescr general = {0};

	return create(descriptor, true, CUDA_R_32F, &general, sizeof general);
}

cusparseStatus_t
cusparseDestroyMatDescr(cusparseMatDescr_t descriptor)
{
	free(descriptor);
	return SUCCESS;
}

#define PROPERTY(Name, Type, field, last) \
	cusparseStatus_t cusparseSetMat##Name(cusparseMatDescr_t descriptor, \
	    Type value) \
	{ \
		if (!descriptor || (unsigned)value > (last)) \
			return INVALID; \
		descriptor->field = value; \
		return SUCCESS; \
	} \
	Type cusparseGetMat##Name(cusparseMatDescr_t descriptor) \
	{ \
		return descriptor ? descriptor->field : 0; \
	}
PROPERTY(Type, cusparseMatrixType_t, type, CUSPARSE_MATRIX_TYPE_TRIANGULAR)
PROPERTY(FillMode, cusparseFillMode_t, fill, CUSPARSE_FILL_MODE_UPPER)
PROPERTY(DiagType, cusparseDiagType_t, diagonal, CUSPARSE_DIAG_TYPE_UNIT)
PROPERTY(IndexBase, cusparseIndexBase_t, base, CUSPARSE_INDEX_BASE_ONE)

#define DESCRIPTOR(Kind, field) \
	cusparseStatus_t cusparseDestroy##Kind( \
	    cusparseConst##Kind##Descr_t descriptor) \
	{ \
		free((void *)descriptor); \
		return SUCCESS; \
	} \
	cusparseStatus_t cusparse##Kind##GetValues( \
	    cusparse##Kind##Descr_t descriptor, void **values) \
	{ \
		if (!descriptor || !values) \
			return INVALID; \
		*values = descriptor->array.field; \
		return SUCCESS; \
	} \
	cusparseStatus_t cusparse##Kind##SetValues( \
	    cusparse##Kind##Descr_t descriptor, void *values) \
	{ \
		if (!descriptor) \
			return INVALID; \
		descriptor->array.field = values; \
		return SUCCESS; \
	}
DESCRIPTOR(SpVec, values)
DESCRIPTOR(SpMat, values)
DESCRIPTOR(DnVec, data)
DESCRIPTOR(DnMat, data)

static bool
can_index(cusparseIndexType_t type, cusparseIndexBase_t base, int64_t most)
{
	return (unsigned)base <= CUSPARSE_INDEX_BASE_ONE && most >= 0 &&
	    (type == CUSPARSE_INDEX_64I ||
		(type == CUSPARSE_INDEX_32I && most <= INT32_MAX));
}

static struct sparse_indices
indices_of(const void *data, cusparseIndexType_t type, cusparseIndexBase_t base)
{
	return (struct sparse_indices){(void *)data, 0,
	    type == CUSPARSE_INDEX_64I, base};
}

static cusparseIndexType_t
index_type(const struct sparse_indices *indices)
{
	return indices->wide ? CUSPARSE_INDEX_64I : CUSPARSE_INDEX_32I;
}

static cusparseStatus_t
create_sparse(void *out, cusparseFormat_t format, int64_t rows, int64_t columns,
    int64_t count, const void *majors, const void *minors, const void *values,
    cusparseIndexType_t major_type, cusparseIndexType_t minor_type,
    cusparseIndexBase_t base, cudaDataType type)
{
	struct cusparseSpMatDescr matrix = {
	    {indices_of(majors, major_type, base),
		indices_of(minors, minor_type, base), (void *)values,
		format == CUSPARSE_FORMAT_CSC ? columns : rows, count, type,
		.compressed = format != CUSPARSE_FORMAT_COO},
	    format, rows, columns, .members = 1};

	return create(out,
	    can_index(minor_type, base, rows) &&
		can_index(minor_type, base, columns) &&
		can_index(major_type, base, count) &&
		(count == 0 || sparse_has_entries(&matrix.array)),
	    type, &matrix, sizeof matrix);
}

cusparseStatus_t
cusparseSpMatGetSize(cusparseConstSpMatDescr_t matrix, int64_t *rows,
    int64_t *columns, int64_t *count)
{
	if (!matrix || !rows || !columns || !count)
		return INVALID;
	*rows = matrix->rows;
	*columns = matrix->columns;
	*count = matrix->array.count;
	return SUCCESS;
}

static bool
is_attribute(cusparseSpMatAttribute_t attribute, const void *value, size_t size)
{
	return (unsigned)attribute <= CUSPARSE_SPMAT_DIAG_TYPE && value &&
	    size == sizeof(unsigned);
}

cusparseStatus_t
cusparseSpMatGetAttribute(cusparseConstSpMatDescr_t matrix,
    cusparseSpMatAttribute_t attribute, void *value, size_t size)
{
	if (!matrix || !is_attribute(attribute, value, size))
		return INVALID;
	*(unsigned *)value = attribute == CUSPARSE_SPMAT_FILL_MODE
	    ? (unsigned)matrix->fill
	    : (unsigned)matrix->diagonal;
	return SUCCESS;
}

/* Each attribute is 0 or 1. */
cusparseStatus_t
cusparseSpMatSetAttribute(cusparseSpMatDescr_t matrix,
    cusparseSpMatAttribute_t attribute, void *value, size_t size)
{
	if (!matrix || !is_attribute(attribute, value, size) ||
	    *(unsigned *)value > 1)
		return INVALID;
	if (attribute == CUSPARSE_SPMAT_FILL_MODE)
		matrix->fill = *(cusparseFillMode_t *)value;
	else
		matrix->diagonal = *(cusparseDiagType_t *)value;
	return SUCCESS;
}

static cusparseStatus_t
get_sparse(cusparseConstSpMatDescr_t matrix, cusparseFormat_t format,
    int64_t *rows, int64_t *columns, int64_t *count, void **majors,
    void **minors, void **values, cusparseIndexType_t *major_type,
    cusparseIndexType_t *minor_type, cusparseIndexBase_t *base,
    cudaDataType *type)
{
	if (!matrix || matrix->format != format || !majors || !minors ||
	    !values || !major_type || !minor_type || !base || !type ||
	    cusparseSpMatGetSize(matrix, rows, columns, count))
		return INVALID;
	*majors = matrix->array.majors.data;
	*minors = matrix->array.minors.data;
	*values = matrix->array.values;
	*major_type = index_type(&matrix->array.majors);
	*minor_type = index_type(&matrix->array.minors);
	*base = matrix->array.minors.base;
	*type = matrix->array.type;
	return SUCCESS;
}

static cusparseStatus_t
create_dense(void *out, int64_t rows, int64_t columns, int64_t ld,
    const void *values, cudaDataType type, cusparseOrder_t order)
{
	bool by_rows = order == CUSPARSE_ORDER_ROW;
	struct cusparseDnMatDescr matrix = {{(void *)values, rows, columns,
						by_rows ? ld : 1,
						by_rows ? 1 : ld, .type = type},
	    order, 1};

	return create(out,
	    rows >= 0 && columns >= 0 && ld >= (by_rows ? columns : rows) &&
		(by_rows || order == CUSPARSE_ORDER_COL),
	    type, &matrix, sizeof matrix);
}

/* COO has one type of index, and the others two. */
#define FORMAT(Const, Void, Name, NAME, majorType, minorType) \
	cusparseStatus_t cusparseCreate##Const##Name( \
	    cusparse##Const##SpMatDescr_t *matrix, int64_t rows, \
	    int64_t columns, int64_t count, Void *majors, Void *minors, \
	    Void *values, Name##_TYPES(), cusparseIndexBase_t base, \
	    cudaDataType type) \
	{ \
		return create_sparse(matrix, CUSPARSE_FORMAT_##NAME, rows, \
		    columns, count, majors, minors, values, majorType, \
		    minorType, base, type); \
	} \
	cusparseStatus_t cusparse##Const##Name##Get( \
	    cusparse##Const##SpMatDescr_t matrix, int64_t *rows, \
	    int64_t *columns, int64_t *count, Void **majors, Void **minors, \
	    Void **values, Name##_TYPES(*), cusparseIndexBase_t *base, \
	    cudaDataType *type) \
	{ \
		return get_sparse(matrix, CUSPARSE_FORMAT_##NAME, rows, \
		    columns, count, (void **)majors, (void **)minors, \
		    (void **)values, majorType, minorType, base, type); \
	}
#define Csr_TYPES(star) \
	cusparseIndexType_t star major, cusparseIndexType_t star minor
#define Csc_TYPES Csr_TYPES
#define Coo_TYPES(star) cusparseIndexType_t star both

#define CREATORS(Const, Void) \
	FORMAT(Const, Void, Csr, CSR, major, minor) \
	FORMAT(Const, Void, Csc, CSC, major, minor) \
	FORMAT(Const, Void, Coo, COO, both, both) \
	cusparseStatus_t cusparseCreate##Const##SpVec( \
	    cusparse##Const##SpVecDescr_t *out, int64_t size, int64_t count, \
	    Void *indices, Void *values, cusparseIndexType_t indexType, \
	    cusparseIndexBase_t base, cudaDataType type) \
	{ \
		struct cusparseSpVecDescr vector = { \
		    {.minors = indices_of(indices, indexType, base), \
			(void *)values, \
			1, \
			count, \
			type}, \
		    size}; \
		return create(out, \
		    can_index(indexType, base, size) && count >= 0 && \
			count <= size, \
		    type, &vector, sizeof vector); \
	} \
	cusparseStatus_t cusparseCreate##Const##DnVec( \
	    cusparse##Const##DnVecDescr_t *out, int64_t size, Void *values, \
	    cudaDataType type) \
	{ \
		struct cusparseDnVecDescr vector = { \
		    {(void *)values, size, 1, 1, size, .type = type}}; \
		return create(out, size >= 0, type, &vector, sizeof vector); \
	} \
	cusparseStatus_t cusparse##Const##DnVecGet( \
	    cusparse##Const##DnVecDescr_t vector, int64_t *size, \
	    Void **values, cudaDataType *type) \
	{ \
		if (!vector || !size || !values || !type) \
			return INVALID; \
		*size = vector->array.rows; \
		*values = vector->array.data; \
		*type = vector->array.type; \
		return SUCCESS; \
	} \
	cusparseStatus_t cusparseCreate##Const##DnMat( \
	    cusparse##Const##DnMatDescr_t *matrix, int64_t rows, \
	    int64_t columns, int64_t ld, Void *values, cudaDataType type, \
	    cusparseOrder_t order) \
	{ \
		return create_dense(matrix, rows, columns, ld, values, type, \
		    order); \
	} \
	cusparseStatus_t cusparse##Const##DnMatGet( \
	    cusparse##Const##DnMatDescr_t matrix, int64_t *rows, \
	    int64_t *columns, int64_t *ld, Void **values, cudaDataType *type, \
	    cusparseOrder_t *order) \
	{ \
		if (!matrix || !rows || !columns || !ld || !values || !type || \
		    !order) \
			return INVALID; \
		*rows = matrix->array.rows; \
		*columns = matrix->array.columns; \
		*ld = matrix->array.down * matrix->array.across; \
		*values = matrix->array.data; \
		*type = matrix->array.type; \
		*order = matrix->order; \
		return SUCCESS; \
	}
CREATORS(, void)
CREATORS(Const, const void)

#define POINTERS(Name, NAME) \
	cusparseStatus_t cusparse##Name##SetPointers( \
	    cusparseSpMatDescr_t matrix, void *majors, void *minors, \
	    void *values) \
	{ \
		if (!matrix || matrix->format != CUSPARSE_FORMAT_##NAME) \
			return INVALID; \
		matrix->array.majors.data = majors; \
		matrix->array.minors.data = minors; \
		matrix->array.values = values; \
		return SUCCESS; \
	}
POINTERS(Csr, CSR)
POINTERS(Csc, CSC)
POINTERS(Coo, COO)

cusparseStatus_t
cusparseSpMatGetFormat(cusparseConstSpMatDescr_t matrix,
    cusparseFormat_t *format)
{
	if (!matrix || !format)
		return INVALID;
	*format = matrix->format;
	return SUCCESS;
}

cusparseStatus_t
cusparseSpMatGetIndexBase(cusparseConstSpMatDescr_t matrix,
    cusparseIndexBase_t *base)
{
	if (!matrix || !base)
		return INVALID;
	*base = matrix->array.minors.base;
	return SUCCESS;
}

static cusparseStatus_t
set_batch(cusparseSpMatDescr_t matrix, bool compressed, int members,
    int64_t major_stride, int64_t entry_stride)
{
	if (!matrix || matrix->array.compressed != compressed || members < 1 ||
	    major_stride < 0 || entry_stride < 0)
		return INVALID;
	matrix->members = members;
	matrix->array.majors.stride = members > 1 ? major_stride : 0;
	matrix->array.minors.stride = members > 1 ? entry_stride : 0;
	return SUCCESS;
}

cusparseStatus_t
cusparseCsrSetStridedBatch(cusparseSpMatDescr_t matrix, int members,
    int64_t offsetStride, int64_t entryStride)
{
	return set_batch(matrix, true, members, offsetStride, entryStride);
}

cusparseStatus_t
cusparseCooSetStridedBatch(cusparseSpMatDescr_t matrix, int members,
    int64_t stride)
{
	return set_batch(matrix, false, members, stride, stride);
}

cusparseStatus_t
cusparseDnMatSetStridedBatch(cusparseDnMatDescr_t matrix, int members,
    int64_t stride)
{
	if (!matrix || members < 1 || stride < 0)
		return INVALID;
	matrix->members = members;
	matrix->array.stride = members > 1 ? stride : 0;
	return SUCCESS;
}
