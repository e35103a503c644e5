/*
 * Programs.  A program is one kernel as the driver built it, for one device and
 * one plan.  Each is built once, by the first thread that needs it.
 */
#include "config.h"

#include <stdio.h>
#include <stdlib.h>

#include "runtime/kernel/kernel.h"

uint64_t
rt_program_serial(void)
{
	static uint64_t last;

	return ++last;
}

bool
rt_program_describe(const struct rt_kernel *kernel,
    const struct rt_device *device, const struct rt_plan *plan,
    char options[RT_OPTIONS_SIZE], struct rt_build *build)
{
	const struct image_variant *variant = plan->variant;
	const char **sources =
	    (const char **)calloc(variant->source_count + 1, sizeof *sources);

	for (uint32_t i = 0; sources && i < variant->source_count; i++)
		sources[i] =
		    kernel->module->image->sources[variant->sources[i]];
	rt_plan_options(device, plan, options);
	*build = (struct rt_build){.sources = sources,
	    .source_count = variant->source_count,
	    .options = options,
	    .is_trial = plan->fixed_shared};
	return sources;
}

bool
rt_program_is_cached(const struct rt_kernel *kernel,
    const struct rt_device *device, const struct rt_plan *plan)
{
	char options[RT_OPTIONS_SIZE];
	struct rt_build build;
	bool cached =
	    rt_program_describe(kernel, device, plan, options, &build) &&
	    rt_build_is_cached(device, &build);

	free((void *)build.sources);
	return cached;
}

static cudaError_t
build_variant(const struct rt_kernel *kernel, struct rt_program *program)
{
	char options[RT_OPTIONS_SIZE], name[512];
	struct rt_build build;

	if (!rt_program_describe(kernel, program->device, &program->plan,
		options, &build))
		return rt_no_memory();
	snprintf(name, sizeof name, "kernel %.300s (%s, %s)",
	    kernel->info->display_name, program->plan.variant->name,
	    kernel->info->location);
	build.name = name;

	cudaError_t error = rt_build_kernel(program->device, &build,
	    kernel->info->entry, &program->kernel);
	free((void *)build.sources);
	return error;
}

static cudaError_t
build_plain(const struct rt_kernel *kernel, struct rt_program *program)
{
	cl_program whole;
	cudaError_t error = rt_plain_program(kernel->module, program->device,
	    kernel->info->location, &whole);

	return error ? error
		     : rt_build_entry(program->device, &(struct rt_build){0},
			   whole, kernel->info->entry, &program->kernel);
}

struct rt_program *
rt_program_find(const struct rt_kernel *kernel, const struct rt_device *device,
    const struct rt_plan *plan)
{
	struct rt_program *program = kernel->programs;

	while (program &&
	    (program->device != device ||
		!rt_plans_match(&program->plan, plan)))
		program = program->next;
	return program;
}

static void
remove_program(struct rt_kernel *kernel, struct rt_program *program)
{
	struct rt_program **link = &kernel->programs;

	while (*link != program)
		link = &(*link)->next;
	*link = program->next;
	rt_guard_remove(&program->guarded);
	if (program->kernel)
		(void)rt_cl.ReleaseKernel(program->kernel);
	free(program);
}

static cudaError_t
add_program(struct rt_kernel *kernel, struct rt_device *device,
    const struct rt_plan *plan, struct rt_program **result)
{
	struct rt_program *program = malloc(sizeof *program);

	if (!program)
		return rt_no_memory();
	*program = (struct rt_program){.next = kernel->programs,
	    .device = device,
	    .serial = rt_program_serial(),
	    .plan = *plan,
	    .building = true};
	kernel->programs = program;
	/* Already, since PoCL loads the code to make a binary. */
	if (device->cpu)
		rt_guard_add(&program->guarded, kernel->info);

	cudaError_t error = plan->variant ? build_variant(kernel, program)
					  : build_plain(kernel, program);
	program->building = false;
	/* Only the build tells whether this GPU and driver have that much. */
	if (error == cudaErrorInvalidKernelImage && plan->fixed_shared) {
		program->unfit = true;
		error = cudaSuccess;
	}
	/* Rejected source is remembered, so that it is reported only once. */
	if (error && error != cudaErrorInvalidKernelImage)
		remove_program(kernel, program);
	else
		*result = program;
	return error;
}

cudaError_t
rt_program_get(struct rt_kernel *kernel, struct rt_device *device,
    const struct rt_plan *plan, struct rt_program **result)
{
	cudaError_t error = cudaSuccess;

	device->context.holds++;
	kernel->module->holds++;
	while ((*result = rt_program_find(kernel, device, plan)) &&
	    (*result)->building)
		rt_pause();
	if (!*result)
		error = add_program(kernel, device, plan, result);
	else if (!(*result)->kernel && !(*result)->unfit)
		error = rt_fail(cudaErrorInvalidKernelImage,
		    "the build failed before");
	kernel->module->holds--;
	device->context.holds--;
	return error;
}

cudaError_t
rt_program_renew(const struct rt_kernel *kernel, struct rt_program *program)
{
	cl_program built;
	cl_kernel fresh;

	if (!program->launched ||
	    !(program->device->quirks & RT_QUIRK_LIVE_EXEC_INFO))
		return cudaSuccess;

	cudaError_t error =
	    rt_check(rt_cl.GetKernelInfo(program->kernel, CL_KERNEL_PROGRAM,
			 sizeof built, (void *)&built, NULL),
		"finding a kernel's program");
	if (!error)
		error = rt_build_entry(program->device,
		    &(struct rt_build){.keeps_lock = true}, built,
		    kernel->info->entry, &fresh);
	if (error)
		return error;
	/* The launches that are queued hold the old one. */
	(void)rt_cl.ReleaseKernel(program->kernel);
	program->kernel = fresh;
	return cudaSuccess;
}

bool
rt_program_fits(struct rt_program *program, const size_t group[3])
{
	const struct rt_device *device = program->device;
	size_t most = SIZE_MAX, width = 0;

	if (program->launched && program->plan.block_x)
		return true;
	if (device->quirks & RT_QUIRK_NIR)
		(void)rt_cl.GetKernelWorkGroupInfo(program->kernel, device->id,
		    CL_KERNEL_WORK_GROUP_SIZE, sizeof most, &most, NULL);
	if (group[0] * group[1] * group[2] > most)
		return false;
	if (!program->plan.subgroups)
		return true;
	(void)rt_cl.GetKernelSubGroupInfo(program->kernel, device->id,
	    CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, 3 * sizeof *group, group,
	    sizeof width, &width, NULL);
	program->narrow = width != 32 && width != 64;
	return !program->narrow;
}

void
rt_programs_discard(struct rt_kernel *kernel, const struct rt_device *device)
{
	for (struct rt_program *program = kernel->programs, *next; program;
	    program = next) {
		next = program->next;
		if (program->device == device)
			remove_program(kernel, program);
	}
}
