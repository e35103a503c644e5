/* cuSPARSE's sorts, and its conversions between sparse formats. */
#include "config.h"

#include "libs/sparse/sparse.h"

static bool
is_base(cusparseIndexBase_t base)
{
	return (unsigned)base <= CUSPARSE_INDEX_BASE_ONE;
}

static struct sparse_entries
entries(bool compressed, int lines, int count, const int *majors,
    const int *minors, cusparseIndexBase_t base)
{
	return (struct sparse_entries){{(void *)majors, .base = base},
	    {(void *)minors, .base = base}, .lines = lines, count,
	    .compressed = compressed};
}

cusparseStatus_t
cusparseXcoo2csr(cusparseHandle_t handle, const int *rows, int count, int m,
    int *offsets, cusparseIndexBase_t base)
{
	cusparseStatus_t status = sparse_check(handle,
	    count >= 0 && m >= 0 && is_base(base) && (rows || !count) &&
		(offsets || !m));

	if (status || !offsets)
		return status;
	return heddle_sparse_launch(handle, "compress", m + 1LL, 1,
	    (struct sparse_job){
		.a = entries(false, m, count, rows, offsets, base)});
}

cusparseStatus_t
cusparseXcsr2coo(cusparseHandle_t handle, const int *offsets, int count, int m,
    int *rows, cusparseIndexBase_t base)
{
	cusparseStatus_t status = sparse_check(handle,
	    count >= 0 && m >= 0 && is_base(base) &&
		((rows && offsets) || !count));

	if (status)
		return status;
	return heddle_sparse_launch(handle, "expand", count, 1,
	    (struct sparse_job){
		.a = entries(true, m, count, offsets, rows, base)});
}

cusparseStatus_t
cusparseCreateIdentityPermutation(cusparseHandle_t handle, int count,
    int *permutation)
{
	cusparseStatus_t status =
	    sparse_check(handle, count >= 0 && (permutation || !count));

	if (status)
		return status;
	return heddle_sparse_launch(handle, "count_up", count, 1,
	    (struct sparse_job){.permutation = permutation});
}

/* Two arrays of records, and then one of indices for the sorted majors. */
static cusparseStatus_t
buffer_size(cusparseHandle_t handle, int m, int n, int count, size_t *size)
{
	cusparseStatus_t status =
	    sparse_check(handle, m >= 0 && n >= 0 && count >= 0 && size);

	if (!status)
		*size =
		    (2 * sizeof(struct sparse_record) + sizeof(int)) * count;
	return status;
}

/* Sort the job's entries, and store them as the result's. */
static cusparseStatus_t
sort(cusparseHandle_t handle, struct sparse_job job,
    struct sparse_entries result, struct sparse_record *buffer)
{
	long long count = job.a.count;
	cusparseStatus_t status = sparse_check(handle,
	    count == 0 ||
		(count > 0 && job.a.majors.data && job.a.minors.data &&
		    result.minors.data && buffer));

	if (status || count == 0)
		return status;
	job.to = buffer;
	status = heddle_sparse_launch(handle, "to_records", count, 1, job);
	for (long long run = 1; !status && run < count; run *= 2) {
		job.run = (int)run;
		job.from = job.to;
		job.to = job.to == buffer ? buffer + count : buffer;
		status = heddle_sparse_launch(handle, "merge", count, 1, job);
	}
	job.from = job.to;
	job.a = result;
	return status
	    ? status
	    : heddle_sparse_launch(handle, "from_records", count, 1, job);
}

static cusparseStatus_t
sort_in_place(cusparseHandle_t handle, bool valid, struct sparse_entries a,
    int *permutation, void *buffer)
{
	cusparseStatus_t status = sparse_check(handle, valid);

	if (status)
		return status;
	return sort(handle, (struct sparse_job){a, .permutation = permutation},
	    a, buffer);
}

#define SIZE(format) \
	cusparseStatus_t cusparseX##format##sort_bufferSizeExt( \
	    cusparseHandle_t handle, int m, int n, int count, \
	    const int *majors, const int *minors, size_t *size) \
	{ \
		(void)majors; \
		(void)minors; \
		return buffer_size(handle, m, n, count, size); \
	}
SIZE(coo)
SIZE(csr)
SIZE(csc)

#define SORTS(Major, format, lines, majors, minors) \
	cusparseStatus_t cusparseXcoosortBy##Major(cusparseHandle_t handle, \
	    int m, int n, int count, int *rows, int *columns, \
	    int *permutation, void *buffer) \
	{ \
		return sort_in_place(handle, m >= 0 && n >= 0, \
		    entries(false, lines, count, majors, minors, 0), \
		    permutation, buffer); \
	} \
	cusparseStatus_t cusparseX##format##sort(cusparseHandle_t handle, \
	    int m, int n, int count, cusparseMatDescr_t descriptor, \
	    const int *offsets, int *minors, int *permutation, void *buffer) \
	{ \
		return sort_in_place(handle, m >= 0 && n >= 0 && descriptor, \
		    entries(true, lines, count, offsets, minors, \
			cusparseGetMatIndexBase(descriptor)), \
		    permutation, buffer); \
	}
SORTS(Row, csr, m, rows, columns)
SORTS(Column, csc, n, columns, rows)

cusparseStatus_t
cusparseCsr2cscEx2_bufferSize(__HEDDLE_CUSPARSE_TO_CSC, size_t *size)
{
	(void)values, (void)offsets, (void)columns;
	(void)cscValues, (void)cscOffsets, (void)cscRows;
	(void)algorithm; /* a hint */
	if (!libs_size_of(type))
		return sparse_refuse("this type of value is not supported");
	if (!is_base(base) || (unsigned)action > CUSPARSE_ACTION_NUMERIC)
		return CUSPARSE_STATUS_INVALID_VALUE;
	return buffer_size(handle, m, n, count, size);
}

/* Sorting the entries by column makes them COO, which is then compressed. */
cusparseStatus_t
cusparseCsr2cscEx2(__HEDDLE_CUSPARSE_TO_CSC, void *buffer)
{
	bool numeric = action == CUSPARSE_ACTION_NUMERIC;
	size_t size;
	cusparseStatus_t status = cusparseCsr2cscEx2_bufferSize(handle, m, n,
	    count, values, offsets, columns, cscValues, cscOffsets, cscRows,
	    type, action, base, algorithm, &size);

	if (status)
		return status;
	if (!cscOffsets ||
	    (count && (!buffer || (numeric && !(values && cscValues)))))
		return CUSPARSE_STATUS_INVALID_VALUE;

	int *sorted = count ? (int *)((char *)buffer + size) - count : NULL;
	struct sparse_entries result =
	    entries(false, n, count, sorted, cscRows, base);
	result.values = numeric ? cscValues : NULL;
	status = sort(handle,
	    (struct sparse_job){entries(true, m, count, offsets, columns, base),
		.c.data = (void *)values, .size = (int)libs_size_of(type),
		.transposed = true},
	    result, buffer);
	return status
	    ? status
	    : cusparseXcoo2csr(handle, sorted, count, n, cscOffsets, base);
}
