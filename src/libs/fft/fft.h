/*
 * The host side of cuFFT.  A plan turns its problem into a recipe: a list of
 * kernel launches between the input, the output and a work area.
 *
 *   api.c     the calls, and the handles
 *   plan.c    checking a problem, and running its recipe
 *   recipe.c  dimensions, real data, and lengths with large prime factors
 *   steps.c   one launch: its loops and its blocks
 *   tables.c  the constants that the kernels read
 */
#ifndef HEDDLE_LIBS_FFT_H
#define HEDDLE_LIBS_FFT_H

#include <cufft.h>

#include "libs/common/module.h"
#include "libs/fft/job.h"

/* The batch, and then three dimensions, of which unused ones come first. */
#define FFT_AXES 4
#define FFT_LAST (FFT_AXES - 1)

enum fft_buffer {
	FFT_INPUT,
	FFT_OUTPUT,
	FFT_WORK,
	FFT_BUFFERS
};

/* An array in a buffer.  The offset is in bytes, and the steps in elements. */
struct fft_view {
	enum fft_buffer buffer;
	size_t offset;
	size_t size[FFT_AXES], step[FFT_AXES];
};

/* tables.c says what a, b, c and d mean for each kind. */
struct fft_table {
	enum {
		FFT_FACTORS,
		FFT_ORDER,
		FFT_PRODUCTS,
		FFT_POWERS,
		FFT_CHIRP,
		FFT_CHIRP_SPECTRUM
	} kind;
	size_t a, b, c, d;
	size_t offset;
};

/* The tables of a plan, which lie one after another on the device. */
struct fft_tables {
	size_t element; /* the size of a complex number */
	struct fft_table *items;
	size_t count, size;
	bool failed;
};

/* A launch, less the addresses.  Tables are offsets, and 0 is none. */
struct fft_step {
	struct fft_view from, to;
	struct fft_job job;
	size_t factors, order, coarse, fine, line_factors;
	const char *kernel;
	unsigned blocks;
	dim3 block;
};

struct fft_recipe {
	struct fft_tables *tables;
	bool panels; /* the device prefers the warp form */
	bool too_large, failed;
	size_t work_used, work_size;
	struct fft_step *steps;
	size_t count;
};

/* A transform as the user gave it, with a layout for its input and output. */
struct fft_problem {
	cufftType type;
	int rank;
	const long long *n;
	long long batch;
	struct fft_layout {
		const long long *embed;
		long long stride, distance;
	} layouts[2];
};

struct fft_plan {
	cufftType type;
	struct fft_recipe recipes[2]; /* out of place, and in place */
	struct fft_tables tables;
	void *constants; /* the tables, once they are on the device */
	size_t work_size;
};

static inline bool
fft_from_real(cufftType type)
{
	return type == CUFFT_R2C || type == CUFFT_D2Z;
}

static inline bool
fft_to_real(cufftType type)
{
	return type == CUFFT_C2R || type == CUFFT_Z2D;
}

#pragma GCC visibility push(hidden)

/* The plan must be forgotten even if this fails. */
cufftResult heddle_fft_plan(const struct fft_problem *problem,
    struct fft_plan *plan);
void heddle_fft_forget(struct fft_plan *plan);
cufftResult heddle_fft_run(const struct fft_plan *plan,
    void *const buffers[FFT_BUFFERS], int sign, cudaStream_t stream);

/* The real side's view has the transform's size, and steps in real numbers. */
void heddle_fft_complex(struct fft_recipe *recipe, struct fft_view from,
    struct fft_view to);
void heddle_fft_from_real(struct fft_recipe *recipe, struct fft_view from,
    struct fft_view to);
void heddle_fft_to_real(struct fft_recipe *recipe, struct fft_view from,
    struct fft_view to);

/* The most points that a pass takes, if its lines are contiguous or not. */
size_t heddle_fft_longest(const struct fft_recipe *recipe, bool contiguous);
/* A pass of so many points, after passes whose points multiply to done. */
void heddle_fft_pass(struct fft_recipe *recipe, struct fft_view from,
    struct fft_view to, int axis, size_t done, size_t points, int sign);
void heddle_fft_edit(struct fft_recipe *recipe, enum fft_edit edit,
    struct fft_view from, struct fft_view to, int axis, size_t factors);
/* Split the last step's results, in that step itself if it can. */
void heddle_fft_split(struct fft_recipe *recipe, struct fft_view pairs,
    struct fft_view to, size_t factors);

/* Returns the table's offset.  Nothing is computed before the upload. */
size_t heddle_fft_table(struct fft_tables *tables, struct fft_table table);
cufftResult heddle_fft_upload(const struct fft_tables *tables, void **device);

#pragma GCC visibility pop

#endif
