/* How cuBLAS's kernels read a job. */
#ifndef HEDDLE_LIBS_BLAS_DEVICE_CUH
#define HEDDLE_LIBS_BLAS_DEVICE_CUH

#include "../common/number.cuh"
#include "job.h"

/* Make the kernels cublas_sNAME and cublas_dNAME; the call can use T. */
#define KERNEL_IN(Type, name, ...) \
	extern "C" __global__ void name(blas_job job) \
	{ \
		typedef Type T; \
		__VA_ARGS__(job); \
	}
#define KERNELS(name, ...) \
	KERNEL_IN(float, cublas_s##name, __VA_ARGS__) \
	KERNEL_IN(double, cublas_d##name, __VA_ARGS__)

/* A member's data, and the index there of its first element. */
struct Member {
	void *data;
	long long first;

	DEVICE
	Member(const blas_operand &operand, int member)
	    : data(operand.indirect ? ((void **)operand.data)[member]
				    : operand.data),
	      first(operand.offset + member * operand.stride)
	{
	}
};

/* A general matrix of T. */
template <class T> struct View {
	T *data;
	long long down, across;

	DEVICE
	View(const blas_operand &operand, int member = 0)
	    : View(operand, Member(operand, member))
	{
	}

	DEVICE
	View(const blas_operand &operand, Member member)
	    : data((T *)member.data + member.first), down(operand.down),
	      across(operand.across)
	{
	}

	DEVICE T &operator()(long long i, long long j = 0) const
	{
		return data[i * down + j * across];
	}
};

/* out = value + beta out.  With a beta of 0, out may hold anything. */
template <class T>
DEVICE void
blend(T &out, T value, T beta)
{
	if (beta == 0)
		out = value;
	else
		out = value + beta * out;
}

/* The first row and column of a block's part of c.  Grids have rows first. */
struct Corner {
	int row, column;

	DEVICE
	Corner(const blas_job &job, unsigned rows, unsigned columns)
	{
		unsigned per_column = (job.m + rows - 1) / rows;

		row = blockIdx.x % per_column * rows;
		column = blockIdx.x / per_column * columns;
	}
};

/* The grid's second dimension walks over the batch. */
template <void Work(const blas_job &, int)>
DEVICE void
each_member(const blas_job &job)
{
	for (unsigned member = blockIdx.y; member < job.count;
	    member += gridDim.y)
		Work(job, member);
}

#endif
