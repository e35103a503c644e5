/* The kernels of cuSPARSE, as one module. */
#include "../common/number.cuh"
#include "job.h"

#define KERNEL(name) extern "C" __global__ void cusparse_##name(sparse_job job)
/* One in float and one in double, from a template. */
#define KERNELS(name) \
	KERNEL(s##name) \
	{ \
		name<float>(job); \
	} \
	KERNEL(d##name) \
	{ \
		name<double>(job); \
	}

DEVICE long long
thread_index()
{
	return (long long)blockIdx.x * SPARSE_BLOCK + threadIdx.x;
}

/* Indices count from 0 here, whatever their base.  The grid's y is the member. */
DEVICE long long
get(const sparse_indices &indices, long long i)
{
	i += blockIdx.y * indices.stride;
	return (indices.wide ? ((long long *)indices.data)[i]
			     : ((int *)indices.data)[i]) -
	    indices.base;
}

DEVICE void
set(const sparse_indices &indices, long long i, long long index)
{
	if (indices.wide)
		((long long *)indices.data)[i] = index + indices.base;
	else
		((int *)indices.data)[i] = index + indices.base;
}

/* The first i below count for which is_before(i) is false, or count. */
template <class Index, class Test>
DEVICE Index
search(Index count, Test is_before)
{
	Index low = 0;

	while (low < count) {
		Index middle = low + (count - low) / 2;

		if (is_before(middle))
			low = middle + 1;
		else
			count = middle;
	}
	return low;
}

DEVICE long long
line_of(const sparse_entries &a, long long entry)
{
	if (!a.compressed)
		return get(a.majors, entry);
	return search(a.lines,
	    [&](long long i) { return get(a.majors, i + 1) <= entry; });
}

/* Entries that are not compressed must be sorted. */
DEVICE long long
start_of(const sparse_entries &a, long long line)
{
	if (a.compressed)
		return get(a.majors, line);
	return search(a.count,
	    [&](long long i) { return get(a.majors, i) < line; });
}

DEVICE long long
place(const sparse_dense &x, long long i, long long j)
{
	return i * x.down + j * x.across + blockIdx.y * x.stride;
}

/* A number below rows times c's columns, in the order of c's memory. */
struct Cell {
	long long i, j;

	DEVICE
	Cell(const sparse_dense &c, long long rows, long long number)
	{
		if (c.columns == 1)
			i = number, j = 0;
		else if (c.across == 1)
			i = number / c.columns, j = number - i * c.columns;
		else
			j = number / rows, i = number - j * rows;
	}
};

#include "convert.cuh"
#include "multiply.cuh"
#include "triangle.cuh"
#include "vector.cuh"
