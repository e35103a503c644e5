/* cuFFT's plans: making one from a problem, and running it. */
#include "config.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "libs/fft/fft.h"

/* A line that Bluestein's way pads must still count its points in 32 bits. */
#define MOST_POINTS (1LL << 30)
#define MOST_ELEMENTS 0x1p44

extern const unsigned char heddle_fft_image[];
static struct libs_module module = LIBS_MODULE(heddle_fft_image);

static bool
is_double(cufftType type)
{
	return type == CUFFT_D2Z || type == CUFFT_Z2D || type == CUFFT_Z2Z;
}

/* The length of a row of the input or the output. */
static long long
row_length(const struct fft_problem *problem, enum fft_buffer side)
{
	long long n = problem->n[problem->rank - 1];
	bool halved = side == FFT_INPUT ? fft_to_real(problem->type)
					: fft_from_real(problem->type);

	return halved ? n / 2 + 1 : n;
}

static bool
is_packed(const struct fft_problem *problem)
{
	return !problem->layouts[FFT_INPUT].embed ||
	    !problem->layouts[FFT_OUTPUT].embed;
}

static cufftResult
check_layout(const struct fft_problem *problem, enum fft_buffer side)
{
	const struct fft_layout *layout = &problem->layouts[side];
	double extent = (double)layout->stride * (double)problem->n[0];

	/* What is only read may overlap itself. */
	bool written = side == FFT_OUTPUT ||
	    (fft_to_real(problem->type) && problem->rank > 1);
	if (layout->stride < 1 ||
	    (problem->batch > 1 && layout->distance < written))
		return CUFFT_INVALID_VALUE;
	for (int i = 1; i < problem->rank; i++) {
		long long needed = i == problem->rank - 1
		    ? row_length(problem, side)
		    : problem->n[i];

		if (layout->embed[i] < (written ? needed : 1))
			return CUFFT_INVALID_SIZE;
		extent *= (double)layout->embed[i];
	}
	extent += (double)layout->distance * (double)(problem->batch - 1);
	return extent > MOST_ELEMENTS ? CUFFT_INVALID_SIZE : CUFFT_SUCCESS;
}

static cufftResult
check(const struct fft_problem *problem)
{
	double elements = (double)problem->batch;

	if (!problem->n || problem->rank < 1 || problem->rank >= FFT_AXES)
		return CUFFT_INVALID_VALUE;
	if (problem->type != CUFFT_C2C && problem->type != CUFFT_Z2Z &&
	    !fft_from_real(problem->type) && !fft_to_real(problem->type))
		return CUFFT_INVALID_TYPE;
	for (int i = 0; i < problem->rank; i++) {
		if (problem->n[i] < 1 || problem->n[i] > MOST_POINTS)
			return CUFFT_INVALID_SIZE;
		elements *= (double)problem->n[i];
	}
	if (problem->batch < 1 || problem->batch > INT32_MAX ||
	    elements > MOST_ELEMENTS)
		return CUFFT_INVALID_SIZE;
	if (is_packed(problem))
		return CUFFT_SUCCESS;

	cufftResult result = check_layout(problem, FFT_INPUT);
	return result ? result : check_layout(problem, FFT_OUTPUT);
}

/* With no layout given, real rows in place are as long as the complex ones. */
static struct fft_view
view_of(const struct fft_problem *problem, enum fft_buffer side, bool in_place)
{
	const struct fft_layout *layout = &problem->layouts[side];
	bool packed = is_packed(problem);
	bool real = side == FFT_INPUT ? fft_from_real(problem->type)
				      : fft_to_real(problem->type);
	struct fft_view view = {.buffer = in_place ? FFT_OUTPUT : side};
	size_t step = packed ? 1 : layout->stride;

	for (int axis = FFT_LAST, i = problem->rank - 1; axis > 0;
	    axis--, i--) {
		view.step[axis] = step;
		view.size[axis] = axis == FFT_LAST ? row_length(problem, side)
		    : i >= 0			   ? problem->n[i]
						   : 1;
		if (!packed)
			step *= i > 0 ? layout->embed[i] : 1;
		else if (axis == FFT_LAST && real && in_place)
			step *= view.size[axis] / 2 * 2 + 2;
		else
			step *= view.size[axis];
	}
	view.size[0] = problem->batch;
	view.step[0] =
	    packed || problem->batch == 1 ? step : (size_t)layout->distance;
	return view;
}

static cufftResult
write_recipe(struct fft_plan *plan, const struct fft_problem *problem,
    bool in_place)
{
	struct fft_recipe *recipe = &plan->recipes[in_place];
	struct fft_view from = view_of(problem, FFT_INPUT, in_place);
	struct fft_view to = view_of(problem, FFT_OUTPUT, in_place);

	recipe->tables = &plan->tables;
	if (fft_from_real(problem->type))
		heddle_fft_from_real(recipe, from, to);
	else if (fft_to_real(problem->type))
		heddle_fft_to_real(recipe, from, to);
	else
		heddle_fft_complex(recipe, from, to);
	if (plan->work_size < recipe->work_size)
		plan->work_size = recipe->work_size;
	if (recipe->too_large)
		return CUFFT_INVALID_SIZE;
	return recipe->failed || plan->tables.failed ? CUFFT_ALLOC_FAILED
						     : CUFFT_SUCCESS;
}

cufftResult
heddle_fft_plan(const struct fft_problem *problem, struct fft_plan *plan)
{
	struct libs_device device;
	cufftResult result = check(problem);

	*plan = (struct fft_plan){.type = problem->type};
	if (result)
		return result;
	if (!libs_describe(&device))
		return CUFFT_SETUP_FAILED;
	if (is_double(problem->type) && !device.fp64) {
		libs_refuse("cuFFT", "the device has no double precision");
		return CUFFT_NOT_SUPPORTED;
	}
	plan->tables.element =
	    is_double(problem->type) ? sizeof(double2) : sizeof(float2);
	for (int in_place = 0; in_place < 2 && !result; in_place++) {
		plan->recipes[in_place].panels = device.vectors;
		result = write_recipe(plan, problem, in_place);
	}
	return result;
}

void
heddle_fft_forget(struct fft_plan *plan)
{
	/* This fails only if the memory went with the context. */
	if (plan->constants)
		(void)cudaFree(plan->constants);
	free(plan->tables.items);
	free(plan->recipes[0].steps);
	free(plan->recipes[1].steps);
	*plan = (struct fft_plan){0};
}

static const void *
table_at(const struct fft_plan *plan, size_t offset)
{
	return offset ? (char *)plan->constants + offset : NULL;
}

cufftResult
heddle_fft_run(const struct fft_plan *plan, void *const buffers[FFT_BUFFERS],
    int sign, cudaStream_t stream)
{
	const struct fft_recipe *recipe =
	    &plan->recipes[buffers[FFT_INPUT] == buffers[FFT_OUTPUT]];

	if (recipe->work_size && !buffers[FFT_WORK])
		return CUFFT_NO_WORKSPACE;
	for (size_t i = 0; i < recipe->count; i++) {
		const struct fft_step *step = &recipe->steps[i];
		struct fft_job job = step->job;
		char name[32];

		job.in = (char *)buffers[step->from.buffer] + step->from.offset;
		job.out = (char *)buffers[step->to.buffer] + step->to.offset;
		job.factors = table_at(plan, step->factors);
		job.order = table_at(plan, step->order);
		job.coarse = table_at(plan, step->coarse);
		job.fine = table_at(plan, step->fine);
		job.line_factors = table_at(plan, step->line_factors);
		job.sign *= sign;
		snprintf(name, sizeof name, "cufft_%c%s",
		    is_double(plan->type) ? 'd' : 's', step->kernel);
		if (libs_launch(&module, name, libs_shape(step->blocks, 1),
			step->block, &job, stream) != cudaSuccess)
			return CUFFT_EXEC_FAILED;
	}
	return CUFFT_SUCCESS;
}
