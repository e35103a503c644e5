/*
 * cuBLAS's routines that make one number of a vector.  The kernels take real
 * vectors, so a complex one is seen as a real one of twice the length.
 */
#include "config.h"

#include <limits.h>

#include "libs/blas/blas.h"

/* A block of a reduction takes at least this many elements. */
#define LEAST_SHARE (16 * BLAS_BLOCK)
/* The partial results, and then the final one before and after conversion. */
#define PARTIALS_SIZE (BLAS_MAX_PARTIALS * BLAS_PARTIAL_SIZE)
#define WORKSPACE_SIZE (PARTIALS_SIZE + 2 * sizeof(double2))

enum reduction {
	DOT,
	NRM2,
	ASUM,
	AMAX,
	AMIN
};

static void
launch(struct blas_call *call, enum reduction kind, struct blas_job job)
{
	static const char *const kernels[] = {"dot", "nrm2", "asum", "amax",
	    "amin"};
	dim3 block = libs_shape(BLAS_BLOCK, 1);

	job.n = LEAST_SHARE *
	    libs_pieces(job.m ? job.m : 1, LEAST_SHARE * BLAS_MAX_PARTIALS);
	unsigned blocks = libs_pieces(job.m, job.n);
	if (blocks > 1) {
		heddle_blas_launch(call, kernels[kind], blocks, block, job);
		job.k = blocks;
	}
	heddle_blas_launch(call, kernels[kind], 1, block, job);
}

static struct blas_operand
real_copy(struct blas_call *call, int n, struct libs_scalar factor,
    struct blas_operand x)
{
	bool complex = libs_is_complex(x.type);
	struct blas_operand copy = heddle_blas_temporary(call,
	    complex ? blas_complex(call) : call->real, n, 1);

	heddle_blas_assign(call, n, 1, factor, x, copy);
	return complex ? blas_as_real(copy) : copy;
}

static struct blas_operand
made_real(struct blas_call *call, int n, struct blas_operand x)
{
	if (blas_is_plain(call, x))
		return x;
	if (libs_is_complex(x.type) && x.down == 1 && !x.conjugate)
		return blas_as_real(x);
	return real_copy(call, n, blas_constant(call, 1, 0), x);
}

/* BLAS compares complex numbers by |re| + |im|. */
static struct blas_operand
magnitudes(struct blas_call *call, int n, struct blas_operand x)
{
	struct libs_scalar one = blas_constant(call, 1, 0);
	struct blas_operand re = real_copy(call, n, one, x);
	struct blas_operand im = blas_part(re, 1, 0);

	heddle_blas_apply(call, BLAS_MAGNITUDE, 2 * n, 1, re);
	re.down = im.down = 2;
	heddle_blas_mix(call, (struct blas_job){re, im, re, one, one, n, 1});
	return re;
}

/* As real vectors, conj(x) . y is x y's real part, and i conj(x) . y the other. */
static void
reduce_any(struct blas_call *call, enum reduction kind, struct blas_job job)
{
	bool complex = libs_is_complex(job.a.type);
	struct blas_operand x = job.a;
	int n = job.m;

	if (complex && n > INT_MAX / 2) {
		heddle_blas_refuse(call, "the vectors are too long");
		return;
	}
	x.conjugate ^= complex && kind == DOT;
	if (complex && kind >= AMAX) {
		job.a = magnitudes(call, n, x);
	} else {
		job.a = made_real(call, n, x);
		job.m *= 1 + complex;
	}
	job.b = kind == DOT ? made_real(call, n, job.b) : job.a;
	launch(call, kind, job);
	if (complex && kind == DOT) {
		job.a = real_copy(call, n, blas_constant(call, 0, 1), x);
		job.c.offset++;
		launch(call, kind, job);
	}
}

static cublasStatus_t
reduce(struct blas_call call, enum reduction kind, int n, struct blas_operand x,
    struct blas_operand y, void *result, cudaDataType type)
{
	/* To a routine on one vector, a step that is not positive empties it. */
	if (n < 0 || (kind != DOT && x.down <= 0))
		n = 0;
	if (!blas_require(&call, result && (n == 0 || (x.data && y.data))))
		return call.status;

	char *partials = heddle_blas_scratch(&call, WORKSPACE_SIZE);
	if (!partials)
		return call.status;

	bool narrow = libs_size_of(type) == 2;
	void *wide = partials + PARTIALS_SIZE;
	void *out = call.scalars_on_device ? result : (double2 *)wide + 1;
	reduce_any(&call, kind,
	    (struct blas_job){x, y, {.data = narrow ? wide : out}, .m = n,
		.partials = partials});
	if (narrow)
		heddle_blas_assign(&call, 1, 1, blas_constant(&call, 1, 0),
		    blas_vector(wide, call.real, 1, 1),
		    blas_vector(out, type, 1, 1));
	if (!call.status && out != result &&
	    (cudaMemcpyAsync(result, out, libs_size_of(type), cudaMemcpyDefault,
		 call.stream) != cudaSuccess ||
		cudaStreamSynchronize(call.stream) != cudaSuccess))
		call.status = CUBLAS_STATUS_EXECUTION_FAILED;
	return heddle_blas_end(&call);
}

#define DOT_EX(Name, conjugated) \
	cublasStatus_t cublas##Name##Ex(cublasHandle_t handle, int n, \
	    const void *x, cudaDataType typeX, int incx, const void *y, \
	    cudaDataType typeY, int incy, void *result, \
	    cudaDataType typeResult, cudaDataType arithmetic) \
	{ \
		struct blas_operand first = blas_vector(x, typeX, n, incx); \
\
		first.conjugate = (conjugated); \
		return reduce(heddle_blas_begin_vectors(handle, typeX, \
				  typeY == typeX && typeResult == typeX && \
				      libs_real_of(arithmetic) == \
					  libs_real_of(typeX)), \
		    DOT, n, first, blas_vector(y, typeY, n, incy), result, \
		    typeX); \
	}
DOT_EX(Dot, false)
DOT_EX(Dotc, true)

static cublasStatus_t
reduce_one(cublasHandle_t handle, enum reduction kind, int n, const void *x,
    cudaDataType type, int incx, void *result, cudaDataType result_type)
{
	struct blas_operand vector = blas_vector(x, type, n, incx);
	cudaDataType size = libs_is_complex(type) ? libs_real_of(type) : type;

	return reduce(heddle_blas_begin_vectors(handle, type,
			  kind >= AMAX || result_type == size),
	    kind, n, vector, vector, result, result_type);
}

/* The arithmetic follows from the vector's type. */
#define SIZE_EX(Name, KIND) \
	cublasStatus_t cublas##Name##Ex(cublasHandle_t handle, int n, \
	    const void *x, cudaDataType typeX, int incx, void *result, \
	    cudaDataType typeResult, cudaDataType arithmetic) \
	{ \
		if (handle && libs_real_of(arithmetic) != libs_real_of(typeX)) \
			return CUBLAS_STATUS_NOT_SUPPORTED; \
		return reduce_one(handle, KIND, n, x, typeX, incx, result, \
		    typeResult); \
	}
SIZE_EX(Nrm2, NRM2)
SIZE_EX(Asum, ASUM)

#define PLACE_EX(Name, KIND) \
	cublasStatus_t cublas##Name##Ex(cublasHandle_t handle, int n, \
	    const void *x, cudaDataType typeX, int incx, int *result) \
	{ \
		return reduce_one(handle, KIND, n, x, typeX, incx, result, \
		    CUDA_R_32I); \
	}
PLACE_EX(Iamax, AMAX)
PLACE_EX(Iamin, AMIN)

#define DOT_OF(name, Name, T, TYPE) \
	cublasStatus_t name(cublasHandle_t handle, int n, const T *x, \
	    int incx, const T *y, int incy, T *result) \
	{ \
		return cublas##Name##Ex(handle, n, x, TYPE, incx, y, TYPE, \
		    incy, result, TYPE, TYPE); \
	}
DOT_OF(cublasSdot_v2, Dot, float, CUDA_R_32F)
DOT_OF(cublasDdot_v2, Dot, double, CUDA_R_64F)
DOT_OF(cublasCdotu_v2, Dot, cuComplex, CUDA_C_32F)
DOT_OF(cublasCdotc_v2, Dotc, cuComplex, CUDA_C_32F)
DOT_OF(cublasZdotu_v2, Dot, cuDoubleComplex, CUDA_C_64F)
DOT_OF(cublasZdotc_v2, Dotc, cuDoubleComplex, CUDA_C_64F)

#define ONE(name, KIND, T, TYPE, Result, RESULT) \
	cublasStatus_t name(cublasHandle_t handle, int n, const T *x, \
	    int incx, Result *result) \
	{ \
		return reduce_one(handle, KIND, n, x, TYPE, incx, result, \
		    RESULT); \
	}
#define ROUTINES(S, s, T, TYPE, Real) \
	ONE(cublas##S##nrm2_v2, NRM2, T, TYPE, Real, libs_real_of(TYPE)) \
	ONE(cublas##S##asum_v2, ASUM, T, TYPE, Real, libs_real_of(TYPE)) \
	ONE(cublasI##s##amax_v2, AMAX, T, TYPE, int, CUDA_R_32I) \
	ONE(cublasI##s##amin_v2, AMIN, T, TYPE, int, CUDA_R_32I)
ROUTINES(S, s, float, CUDA_R_32F, float)
ROUTINES(D, d, double, CUDA_R_64F, double)
ROUTINES(Sc, c, cuComplex, CUDA_C_32F, float)
ROUTINES(Dz, z, cuDoubleComplex, CUDA_C_64F, double)
