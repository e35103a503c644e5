/*
 * What a case is written with.  A case makes its buffers, records its
 * launches, calls measure(), and compares its outputs with the host's answers.
 * The CUDA and OpenCL executables share the cases, so both do the same work.
 */
#ifndef BENCH_HARNESS_H
#define BENCH_HARNESS_H

#include "backend.h"

/* X(name, source file, group).  The basic twelve have a mean of their own. */
#define CASES(X) \
	X(limit_bandwidth, limits, limit) \
	X(limit_fma, limits, limit) \
	X(saxpy, saxpy, basic) \
	X(matmul_naive, matmul_naive, basic) \
	X(matmul_tiled, matmul_tiled, basic) \
	X(reduce_tree, reduce_tree, basic) \
	X(scan, scan, basic) \
	X(stencil, stencil, basic) \
	X(convolution, convolution, basic) \
	X(transpose, transpose, basic) \
	X(histogram, histogram, basic) \
	X(mandelbrot, mandelbrot, basic) \
	X(nbody, nbody, basic) \
	X(gather, gather, basic) \
	X(reduce_shuffle, reduce_shuffle, further) \
	X(float_atomics, float_atomics, further) \
	X(spmv, spmv, further) \
	X(bitonic, bitonic, further) \
	X(black_scholes, black_scholes, further) \
	X(sgemm_float4, sgemm_float4, further) \
	X(softmax, softmax, further) \
	X(jacobi_double, jacobi_double, further) \
	X(raytrace, raytrace, further) \
	X(life, life, further) \
	X(kmeans, kmeans, further)

#define DECLARE_CASE(name, source, group) void case_##name(void);
CASES(DECLARE_CASE)

/* The size that suits the device. */
int sized(int cpu, int gpu);
int native_lanes(void);

/* The same sequence for each case in every run. */
unsigned random_below(unsigned limit);
float random_between(float low, float high);

/*
 * These return zeroed host memory that lives until the case ends.  All but
 * scratch() have a twin on the device, for which the host address stands.
 */
void *scratch(size_t count, size_t size);
void *input(size_t count, size_t size);
void *output(size_t count, size_t size); /* starts with every bit set */
void *updated(size_t count, size_t size);
float *random_floats(size_t count, float low, float high); /* an input */
struct buffer *buffer_of(const void *host);

#define INT(v) {.kind = ARGUMENT_INT, .integer = (v)}
#define FLOAT(v) {.kind = ARGUMENT_FLOAT, .real = (v)}
#define BUFFER(p) {.kind = ARGUMENT_BUFFER, .buffer = buffer_of(p)}
#define SHARED(bytes) {.kind = ARGUMENT_SHARED, .integer = (bytes)}
#define CONSTANT(p, name) \
	{.kind = ARGUMENT_CONSTANT, .buffer = buffer_of(p), .symbol = (name)}
#define SHAPE(x, y, z) ((struct shape){(x), (y), (z)})
#define LINE(x) SHAPE(x, 1, 1)

/* Record a launch with enough blocks to cover so many threads. */
#define LAUNCH(kernel, threads, block, ...) \
	record(kernel, threads, block, \
	    (struct argument[MAX_ARGUMENTS + 1]){__VA_ARGS__})
void record(const char *kernel, struct shape threads, struct shape block,
    const struct argument *arguments);

/* Time the launches.  Outputs then hold the results of one run. */
void measure(void);

/* The bytes that must move and the arithmetic that must be done. */
void work(double bytes, double flops);

/*
 * The step with which to check n results that cost so many operations each:
 * 1 where the host can afford it, and otherwise odd.
 */
int check_step(int n, double cost);
void expect(long index, double got, double wanted, double tolerance);
/* Let this share of the results differ, where rounding decides a branch. */
void tolerate(double share);

#endif
