/* See blas_legacy.sh. */
#include <cublas.h>
#include <curand.h>
#include <stdio.h>

static int failures;

#define EXPECT(condition) \
	(failures += !(condition) ? (puts("failed: " #condition), 1) : 0)

int
main(void)
{
	float values[8] = {1, 2, 3, 4};
	float *a;
	curandGenerator_t generator;

	if (cublasInit() || cublasAlloc(8, sizeof *a, (void **)&a) ||
	    cublasSetVector(8, sizeof *a, values, 1, a, 1) ||
	    curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT))
		return 1;

	cublasSgemm('t', 'n', 2, 2, 2, 1, a, 2, a, 2, 0, a + 4, 2);
	EXPECT(cublasGetError() == CUBLAS_STATUS_SUCCESS);
	cublasSgemm('x', 'n', 2, 2, 2, 1, a, 2, a, 2, 0, a + 4, 2);
	EXPECT(cublasGetError() == CUBLAS_STATUS_INVALID_VALUE);
	EXPECT(cublasGetError() == CUBLAS_STATUS_SUCCESS);
	EXPECT(cublasSasum(4, a + 4, 1) == 5 + 11 + 11 + 25);

	EXPECT(!curandGenerateUniform(generator, a, 8));
	float sum = cublasSasum(8, a, 1);
	EXPECT(sum > 1 && sum < 7);

	EXPECT(!curandDestroyGenerator(generator));
	EXPECT(!cublasFree(a) && !cublasShutdown());
	return failures != 0;
}
