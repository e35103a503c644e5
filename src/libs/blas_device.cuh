/* How cuBLAS's kernels read a job. */
#ifndef HEDDLE_LIBS_BLAS_DEVICE_CUH
#define HEDDLE_LIBS_BLAS_DEVICE_CUH

#include <utility>

#include "blas_job.h"

#define DEVICE __device__ __forceinline__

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

template <class T>
DEVICE T
value_of(const blas_scalar &scalar)
{
	T value;

	if (scalar.address)
		return *(const T *)scalar.address;
	__builtin_memcpy(&value, &scalar.bits, sizeof value);
	return value;
}

template <class T> struct View {
	T *data;
	long long down, across;

	DEVICE
	View(const blas_operand &operand, int member = 0)
	    : data(operand.indirect
		      ? ((T **)operand.data)[member]
		      : (T *)operand.data + member * operand.stride),
	      down(operand.down), across(operand.across)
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

#endif
