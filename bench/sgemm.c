/*
 * Time cublasSgemm beside CLBlast's SGEMM on the same device, taking turns.
 * CLBlast is opened at run time, so that nothing else depends on it.
 *
 * Usage: sgemm [SIZE]
 */
#define _POSIX_C_SOURCE 200809L

#include <cublas_v2.h>
#include <dlfcn.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "backend.h"

#define ROUNDS 5
#define CLBLAST_COLUMN_MAJOR 102
#define CLBLAST_NO_TRANSPOSE 111

/* Each matrix is a cl_mem, an offset and a leading dimension. */
typedef int clblast_sgemm(int layout, int op_a, int op_b, size_t m, size_t n,
    size_t k, float alpha, void *, size_t, size_t, void *, size_t, size_t,
    float beta, void *, size_t, size_t, void *queue, void *event);

static int n;
static struct buffer plain[3]; /* a, b and c */
static float *ours[3];
static cublasHandle_t handle;
static clblast_sgemm *theirs;

static void
run_ours(void)
{
	const float one = 1;
	const float zero = 0;

	if (cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one,
		ours[0], n, ours[1], n, &zero, ours[2], n) ||
	    cudaDeviceSynchronize())
		die("cublasSgemm failed");
}

static void
run_theirs(void)
{
	int status = theirs(CLBLAST_COLUMN_MAJOR, CLBLAST_NO_TRANSPOSE,
	    CLBLAST_NO_TRANSPOSE, n, n, n, 1, plain[0].device, 0, n,
	    plain[1].device, 0, n, 0, plain[2].device, 0, n, opencl_queue(),
	    NULL);

	if (status)
		die("CLBlastSgemm failed with %d", status);
	backend_finish();
}

static double
seconds(void (*run)(void))
{
	double start = now();

	run();
	return now() - start;
}

/* The inputs are small integers, so the sums are exact. */
static void
check(const char *who)
{
	const float *a = plain[0].host;
	const float *b = plain[1].host;
	const float *c = plain[2].host;

	for (int i = n * n - 1; i >= 0; i -= 997) {
		float sum = 0;

		for (int k = 0; k < n; k++)
			sum += a[i % n + k * n] * b[i / n * n + k];
		if (c[i] != sum)
			die("%s: result %d is %g, not %g", who, i, c[i], sum);
	}
}

static void
make_matrices(void)
{
	size_t size = sizeof(float) * n * n;
	unsigned random = 1;

	for (int m = 0; m < 3; m++) {
		float *host = malloc(size);

		if (!host || cudaMalloc((void **)&ours[m], size))
			die("out of memory");
		for (int i = 0; i < n * n; i++) {
			random = random * 1664525 + 1013904223;
			host[i] = (int)(random >> 29) - 4;
		}
		plain[m] = (struct buffer){host, NULL, size, true, true};
		backend_allocate(&plain[m]);
		backend_upload(&plain[m]);
		if (cublasSetMatrix(n, n, sizeof(float), host, n, ours[m], n))
			die("cublasSetMatrix failed");
	}
}

int
main(int argc, char **argv)
{
	struct cudaDeviceProp properties;
	struct device device;
	void *library = dlopen("libclblast.so.1", RTLD_NOW);

	if (!library || !(*(void **)&theirs = dlsym(library, "CLBlastSgemm")))
		die("%s (Debian: libclblast1)", dlerror());
	n = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 2048;
	if (n < 1 || n > 16384)
		die("the size must be from 1 to 16384");
	if (cudaGetDeviceProperties(&properties, 0) || cublasCreate(&handle))
		die("there is no device");
	backend_open(&device, properties.name, NULL);
	make_matrices();

	double best[2] = {INFINITY, INFINITY};
	for (int round = 0; round <= ROUNDS; round++) {
		best[0] = fmin(best[0], seconds(run_ours));
		best[1] = fmin(best[1], seconds(run_theirs));
	}
	backend_download(&plain[2]);
	check("CLBlast");
	if (cublasGetMatrix(n, n, sizeof(float), ours[2], n, plain[2].host, n))
		die("cublasGetMatrix failed");
	check("Heddle");

	printf("SGEMM of size %d on %s (%s)\n", n, device.name, device.driver);
	for (int i = 0; i < 2; i++)
		printf("%-8s %10.3f ms %9.1f GFLOP/s\n",
		    i ? "CLBlast" : "Heddle", best[i] * 1e3,
		    2e-9 * n * n * n / best[i]);
	printf("Heddle is %.2f times as fast\n", best[1] / best[0]);
	return EXIT_SUCCESS;
}
