/* cuBLAS's routines that change a vector. */
#include "config.h"

#include "libs/blas/blas.h"

enum update {
	AXPY,
	SCAL,
	COPY,
	SWAP
};

/* The same through the mix, for types that have no kernels of their own. */
static void
update_any(struct blas_call *call, enum update kind, struct blas_job job)
{
	struct libs_scalar one = blas_constant(call, 1, 0);

	if (kind == AXPY) {
		job.c = job.b;
		job.beta = one;
		heddle_blas_mix(call, job);
	} else if (kind == SWAP) {
		struct blas_operand old =
		    heddle_blas_temporary(call, job.a.type, job.m, 1);

		heddle_blas_assign(call, job.m, 1, one, job.a, old);
		heddle_blas_assign(call, job.m, 1, one, job.b, job.a);
		heddle_blas_assign(call, job.m, 1, one, old, job.b);
	} else {
		heddle_blas_assign(call, job.m, 1,
		    kind == SCAL ? job.alpha : one, job.a, job.b);
	}
}

static cublasStatus_t
update(struct blas_call call, enum update kind, cudaDataType type, int n,
    const void *alpha, const void *x, int incx, const void *y, int incy)
{
	static const char *const kernels[] = {"axpy", "scal", "copy", "swap"};

	if (call.status || n <= 0 || (kind == SCAL && incx <= 0))
		return call.status;

	struct blas_job job = {blas_vector(x, type, n, incx),
	    blas_vector(y, type, n, incy), .m = n, 1};
	if (kind == AXPY || kind == SCAL)
		job.alpha = blas_scalar(&call, alpha);
	blas_require(&call, x && y);
	if (blas_is_plain(&call, job.a))
		heddle_blas_cover(&call, kernels[kind], BLAS_CHUNK, 1,
		    libs_shape(BLAS_BLOCK, 1), job);
	else
		update_any(&call, kind, job);
	return heddle_blas_end(&call);
}

struct blas_call
heddle_blas_begin_vectors(cublasHandle_t handle, cudaDataType type, bool agree)
{
	struct blas_call call = heddle_blas_begin(handle,
	    libs_size_of(type) == 2 ? CUDA_R_32F : type);

	if (!agree || !libs_size_of(type) || type == CUDA_R_8I ||
	    type == CUDA_R_32I)
		heddle_blas_refuse(&call,
		    "vectors of these types are not supported");
	return call;
}

/* 16-bit vectors are computed in float, and others in their own type. */
static bool
suits(cudaDataType scalar, cudaDataType vector)
{
	return scalar == (libs_size_of(vector) == 2 ? CUDA_R_32F : vector);
}

cublasStatus_t
cublasAxpyEx(cublasHandle_t handle, int n, const void *alpha,
    cudaDataType typeAlpha, const void *x, cudaDataType typeX, int incx,
    void *y, cudaDataType typeY, int incy, cudaDataType arithmetic)
{
	return update(heddle_blas_begin_vectors(handle, typeX,
			  typeX == typeY && suits(typeAlpha, typeX) &&
			      arithmetic == typeAlpha),
	    AXPY, typeX, n, alpha, x, incx, y, incy);
}

cublasStatus_t
cublasScalEx(cublasHandle_t handle, int n, const void *alpha,
    cudaDataType typeAlpha, void *x, cudaDataType typeX, int incx,
    cudaDataType arithmetic)
{
	struct blas_call call = heddle_blas_begin_vectors(handle, typeX,
	    suits(arithmetic, typeX) &&
		(typeAlpha == arithmetic || typeAlpha == libs_real_of(typeX)));

	call.type = typeAlpha;
	return update(call, SCAL, typeX, n, alpha, x, incx, x, incx);
}

#define PAIR_EX(Name, KIND, Source) \
	cublasStatus_t cublas##Name##Ex(cublasHandle_t handle, int n, \
	    Source *x, cudaDataType typeX, int incx, void *y, \
	    cudaDataType typeY, int incy) \
	{ \
		return update(heddle_blas_begin_vectors(handle, typeX, \
				  typeX == typeY), \
		    KIND, typeX, n, NULL, x, incx, y, incy); \
	}
PAIR_EX(Copy, COPY, const void)
PAIR_EX(Swap, SWAP, void)

#define SCALE(name, Scalar, SCALAR, T, TYPE) \
	cublasStatus_t name(cublasHandle_t handle, int n, const Scalar *alpha, \
	    T *x, int incx) \
	{ \
		return update(heddle_blas_begin(handle, SCALAR), SCAL, TYPE, \
		    n, alpha, x, incx, x, incx); \
	}

#define ROUTINES(S, s, T, TYPE) \
	cublasStatus_t cublas##S##axpy_v2(cublasHandle_t handle, int n, \
	    const T *alpha, const T *x, int incx, T *y, int incy) \
	{ \
		return update(heddle_blas_begin(handle, TYPE), AXPY, TYPE, n, \
		    alpha, x, incx, y, incy); \
	} \
	cublasStatus_t cublas##S##copy_v2(cublasHandle_t handle, int n, \
	    const T *x, int incx, T *y, int incy) \
	{ \
		return cublasCopyEx(handle, n, x, TYPE, incx, y, TYPE, incy); \
	} \
	cublasStatus_t cublas##S##swap_v2(cublasHandle_t handle, int n, T *x, \
	    int incx, T *y, int incy) \
	{ \
		return cublasSwapEx(handle, n, x, TYPE, incx, y, TYPE, incy); \
	} \
	SCALE(cublas##S##scal_v2, T, TYPE, T, TYPE)
BLAS_TYPES(ROUTINES)
SCALE(cublasCsscal_v2, float, CUDA_R_32F, cuComplex, CUDA_C_32F)
SCALE(cublasZdscal_v2, double, CUDA_R_64F, cuDoubleComplex, CUDA_C_64F)
