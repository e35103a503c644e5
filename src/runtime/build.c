/* Having the driver build OpenCL C, and keeping what it built. */
#include "config.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cache/cache.h"
#include "cache/sha256.h"
#include "runtime/module.h"
#include "runtime/pocl_cache.h"
#include "runtime/tools/hooks.h"

#define CACHE_KIND "kernels"
/*
 * Where binaries are costly, only a program that keeps being built gets one.
 * Until then its entry is a byte for each build so far.
 */
#define BUILDS_WITHOUT_BINARY 2

static void
make_key(const struct rt_device *device, const struct rt_build *build,
    char key[SHA256_TEXT_SIZE])
{
	const char *const parts[] = {PACKAGE_VERSION, device->platform_name,
	    device->platform_version, device->name, device->driver_version,
	    build->options};
	struct sha256 hash;

	sha256_start(&hash);
	for (size_t i = 0; i < RT_COUNT(parts); i++)
		sha256_add_text(&hash, parts[i]);
	for (cl_uint i = 0; i < build->source_count; i++)
		sha256_add_text(&hash, build->sources[i]);
	sha256_finish(&hash, key);
}

/* Null if the cache has nothing that the driver accepts. */
static cl_program
load(const struct rt_device *device, const char *key, const char *options,
    size_t *builds)
{
	size_t size = 0;
	unsigned char *bytes = cache_load(CACHE_KIND, key, &size);
	const unsigned char *binary = bytes;

	if (bytes)
		rt_pocl_cache_repair(device, bytes, size);

	cl_program program = bytes && size > BUILDS_WITHOUT_BINARY
	    ? rt_cl.CreateProgramWithBinary(device->context.id, 1, &device->id,
		  &size, &binary, NULL, NULL)
	    : NULL;

	*builds = bytes ? size : 0;
	free(bytes);
	if (program &&
	    rt_cl.BuildProgram(program, 1, &device->id, options, NULL, NULL) !=
		CL_SUCCESS) {
		(void)rt_cl.ReleaseProgram(program);
		return NULL;
	}
	return program;
}

static void
store(const struct rt_device *device, cl_program program, const char *key,
    size_t builds)
{
	static const char tally[BUILDS_WITHOUT_BINARY];
	size_t size = 0;

	if (device->quirks & RT_QUIRK_COSTLY_BINARIES &&
	    builds < sizeof tally && !rt_pocl_cache_is_large()) {
		cache_store(CACHE_KIND, key, tally, builds + 1);
		return;
	}
	if (rt_cl.GetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size,
		&size, NULL) != CL_SUCCESS ||
	    size == 0)
		return;

	unsigned char *bytes = malloc(size);
	if (bytes &&
	    rt_cl.GetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof bytes,
		(void *)&bytes, NULL) == CL_SUCCESS)
		cache_store(CACHE_KIND, key, bytes, size);
	free(bytes);
}

static cudaError_t
report_failure(const struct rt_device *device, const struct rt_build *build,
    cl_program program, cl_int status)
{
	size_t size = 0;

	(void)rt_cl.GetProgramBuildInfo(program, device->id,
	    CL_PROGRAM_BUILD_LOG, 0, NULL, &size);

	char *log = calloc(size + 1, 1);
	if (log && size)
		(void)rt_cl.GetProgramBuildInfo(program, device->id,
		    CL_PROGRAM_BUILD_LOG, size, log, NULL);
	rt_warn(
	    "the driver of %s could not build %s (OpenCL error %d)\noptions: %s\n%s",
	    device->name, build->name, status, build->options, log ? log : "");
	free(log);
	return rt_fail(cudaErrorInvalidKernelImage, "the build failed");
}

static cudaError_t
compile(const struct rt_device *device, const struct rt_build *build,
    cl_program *result)
{
	cl_int status;
	cl_program program = rt_cl.CreateProgramWithSource(device->context.id,
	    build->source_count, build->sources, NULL, &status);
	cudaError_t error = rt_check(status, "creating a program");

	if (error)
		return error;
	rt_pocl_cache_repair(device, NULL, 0);
	status = rt_cl.BuildProgram(program, 1, &device->id, build->options,
	    NULL, NULL);
	error = status == CL_OUT_OF_HOST_MEMORY || status == CL_SUCCESS
	    ? rt_check(status, "building a program")
	    : report_failure(device, build, program, status);
	if (error)
		(void)rt_cl.ReleaseProgram(program);
	else
		*result = program;
	return error;
}

cudaError_t
rt_build(struct rt_device *device, const struct rt_build *build,
    cl_program *program)
{
	bool cached =
	    !build->from_source && !(device->quirks & RT_QUIRK_NO_BINARIES);
	char key[SHA256_TEXT_SIZE];
	size_t builds = 0;
	uint64_t start = rt_now();
	cudaError_t error = cudaSuccess;

	if (rt_process_exiting())
		return rt_refuse(cudaErrorCudartUnloading,
		    "cannot build %s while the process exits", build->name);
	if (cached)
		make_key(device, build, key);
	if (rt_tool)
		rt_tool_build_begin();
	rt_process_save();
	*program = cached ? load(device, key, build->options, &builds) : NULL;

	bool loaded = *program != NULL;
	if (!loaded)
		error = compile(device, build, program);
	if (!loaded && !error && cached)
		store(device, *program, key, builds);
	rt_process_restore();
	rt_process_watch_exit();
	if (rt_tool)
		rt_tool_build_end(build->name);
	if (!error)
		rt_log("%s %s in %.0f ms: %s", loaded ? "loaded" : "built",
		    build->name, (double)(rt_now() - start) / 1e6,
		    build->options);
	return error;
}

static cudaError_t
create_kernel(cl_program program, const char *entry, cl_kernel *kernel)
{
	cl_int status;

	*kernel = rt_cl.CreateKernel(program, entry, &status);
	return rt_check(status, "creating a kernel");
}

static cudaError_t
build_kernel(struct rt_device *device, const struct rt_build *build,
    const char *entry, cl_kernel *kernel)
{
	cl_program program;
	cudaError_t error = rt_build(device, build, &program);

	if (error)
		return error;
	error = create_kernel(program, entry, kernel);
	(void)rt_cl.ReleaseProgram(program); /* the kernel holds it */
	return error;
}

cudaError_t
rt_build_helper(struct rt_device *device, const char *source, const char *entry,
    cl_kernel *kernel)
{
	struct rt_build build = {.name = entry,
	    .sources = &source,
	    .source_count = 1,
	    .options = "-w"};

	return build_kernel(device, &build, entry, kernel);
}

static cudaError_t
build_variant(const struct rt_kernel *kernel, struct rt_program *program)
{
	const struct image_variant *variant = program->plan.variant;
	const char **sources =
	    (const char **)calloc(variant->source_count + 1, sizeof *sources);
	char options[RT_OPTIONS_SIZE], name[512];

	if (!sources)
		return rt_no_memory();
	for (uint32_t i = 0; i < variant->source_count; i++)
		sources[i] =
		    kernel->module->image->sources[variant->sources[i]];
	rt_variant_options(program->device, &program->plan, options);
	snprintf(name, sizeof name, "kernel %.300s (%s, %s)",
	    kernel->info->display_name, variant->name, kernel->info->location);

	struct rt_build build = {name, sources, variant->source_count, options,
	    false};
	cudaError_t error = build_kernel(program->device, &build,
	    kernel->info->entry, &program->kernel);
	free((void *)sources);
	return error;
}

static cudaError_t
build_plain(const struct rt_kernel *kernel, struct rt_program *program)
{
	cl_program whole;
	cudaError_t error = rt_plain_program(kernel->module, program->device,
	    kernel->info->location, &whole);

	return error
	    ? error
	    : create_kernel(whole, kernel->info->entry, &program->kernel);
}

static bool
same_plan(const struct rt_plan *a, const struct rt_plan *b)
{
	return a->variant == b->variant &&
	    memcmp(a->block, b->block, sizeof a->block) == 0 &&
	    a->lanes == b->lanes && a->seamless == b->seamless &&
	    a->apart == b->apart && a->arenas == b->arenas &&
	    a->stack_size == b->stack_size &&
	    a->arguments_in_memory == b->arguments_in_memory &&
	    a->constant_argument == b->constant_argument &&
	    a->tight_memory == b->tight_memory &&
	    a->host_memory == b->host_memory && a->flat_block == b->flat_block;
}

struct rt_program *
rt_program_find(const struct rt_kernel *kernel, const struct rt_device *device,
    const struct rt_plan *plan)
{
	struct rt_program *program = kernel->programs;

	while (program &&
	    (program->device != device || !same_plan(&program->plan, plan)))
		program = program->next;
	return program;
}

cudaError_t
rt_program_get(struct rt_kernel *kernel, struct rt_device *device,
    const struct rt_plan *plan, struct rt_program **result)
{
	struct rt_program *program = rt_program_find(kernel, device, plan);

	*result = program;
	if (program)
		return program->kernel ? cudaSuccess
				       : rt_fail(cudaErrorInvalidKernelImage,
					     "the build failed before");
	program = malloc(sizeof *program);
	if (!program)
		return rt_no_memory();
	*program = (struct rt_program){.next = kernel->programs,
	    .device = device,
	    .plan = *plan};

	cudaError_t error = plan->variant ? build_variant(kernel, program)
					  : build_plain(kernel, program);
	/* Source that the driver rejects is remembered, and reported only once.
	 */
	if (error && error != cudaErrorInvalidKernelImage) {
		free(program);
		return error;
	}
	*result = kernel->programs = program;
	return error;
}

void
rt_programs_discard(struct rt_kernel *kernel, const struct rt_device *device)
{
	for (struct rt_program **link = &kernel->programs; *link;) {
		struct rt_program *program = *link;

		if (program->device != device) {
			link = &program->next;
			continue;
		}
		*link = program->next;
		if (program->kernel)
			(void)rt_cl.ReleaseKernel(program->kernel);
		free(program);
	}
}
