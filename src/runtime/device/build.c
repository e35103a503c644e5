/* Having the driver build OpenCL C, and keeping what it built. */
#include "config.h"

#include <stdio.h>
#include <stdlib.h>

#include "cache/cache.h"
#include "cache/sha256.h"
#include "runtime/device/device.h"

#define CACHE_KIND "kernels"
/*
 * An entry of this size says only that the program has been built.  A costly
 * binary is made at the next build, when the driver's own cache has the code.
 */
#define MARK_SIZE 1

static void
add_to_key(struct sha256 *hash, const struct rt_build *build)
{
	sha256_add_text(hash, build->options);
	for (cl_uint i = 0; i < build->source_count; i++)
		sha256_add_text(hash, build->sources[i]);
}

static void
make_key(const struct rt_device *device, const struct rt_build *build,
    char key[SHA256_TEXT_SIZE])
{
	const char *const names[] = {PACKAGE_VERSION, device->platform_name,
	    device->platform_version, device->model, device->driver_version};
	struct sha256 hash;

	sha256_start(&hash);
	for (size_t i = 0; i < RT_COUNT(names); i++)
		sha256_add_text(&hash, names[i]);
	add_to_key(&hash, build);
	for (unsigned i = 0; i < build->part_count; i++)
		add_to_key(&hash, &build->parts[i]);
	sha256_finish(&hash, key);
}

bool
rt_build_is_cached(const struct rt_device *device, const struct rt_build *build)
{
	char key[SHA256_TEXT_SIZE];
	size_t size;

	make_key(device, build, key);

	void *entry = cache_load(CACHE_KIND, key, &size);
	bool found = entry;

	free(entry);
	return found;
}

/* Around a call in which the driver may compile. */
static void
enter_driver(const struct rt_build *build)
{
	if (!build->keeps_lock)
		rt_unlock();
}

static void
leave_driver(const struct rt_build *build)
{
	if (!build->keeps_lock)
		rt_lock();
}

/* Null if the cache has nothing that the driver accepts. */
static cl_program
load(const struct rt_device *device, const struct rt_build *build,
    const char *key, bool *is_marked)
{
	size_t size = 0;
	unsigned char *bytes = cache_load(CACHE_KIND, key, &size);
	const unsigned char *binary = bytes;

	if (bytes)
		rt_pocl_cache_repair(device, bytes, size);

	enter_driver(build);

	cl_program program = bytes && size > MARK_SIZE &&
		!(device->quirks & RT_QUIRK_NO_BINARIES)
	    ? rt_cl.CreateProgramWithBinary(device->context.id, 1, &device->id,
		  &size, &binary, NULL, NULL)
	    : NULL;

	*is_marked = bytes;
	free(bytes);
	if (program &&
	    rt_cl.BuildProgram(program, 1, &device->id, build->options, NULL,
		NULL) != CL_SUCCESS) {
		(void)rt_cl.ReleaseProgram(program);
		program = NULL;
	}
	leave_driver(build);
	return program;
}

static void
store(const struct rt_device *device, const struct rt_build *build,
    cl_program program, const char *key, bool is_marked)
{
	static const char mark[MARK_SIZE];
	size_t size = 0;

	if (device->quirks & RT_QUIRK_NO_BINARIES ||
	    (device->quirks & RT_QUIRK_COSTLY_BINARIES && !is_marked &&
		!rt_pocl_cache_is_large())) {
		if (!is_marked)
			cache_store(CACHE_KIND, key, mark, sizeof mark);
		return;
	}
	enter_driver(build);

	cl_int status = rt_cl.GetProgramInfo(program, CL_PROGRAM_BINARY_SIZES,
	    sizeof size, &size, NULL);
	unsigned char *bytes = !status && size ? malloc(size) : NULL;
	if (bytes)
		status = rt_cl.GetProgramInfo(program, CL_PROGRAM_BINARIES,
		    sizeof bytes, (void *)&bytes, NULL);
	leave_driver(build);
	if (bytes && !status)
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
	(build->is_trial ? rt_log : rt_warn)(
	    "the driver of %s could not build %s (OpenCL error %d)\noptions: %s\n%s%s",
	    device->name, build->name, status, build->options, log ? log : "",
	    log ? rt_quirks_advise(log) : "");
	free(log);
	return rt_fail(cudaErrorInvalidKernelImage, "the build failed");
}

/* The part is the build itself, or one of its parts. */
static cudaError_t
compile(const struct rt_device *device, const struct rt_build *build,
    const struct rt_build *part, cl_program *result)
{
	cl_int status;
	cl_program program = rt_cl.CreateProgramWithSource(device->context.id,
	    part->source_count, part->sources, NULL, &status);
	cudaError_t error = rt_check(status, "creating a program");

	if (error)
		return error;
	rt_pocl_cache_repair(device, NULL, 0);
	if (device->quirks & RT_QUIRK_WHOLE_LIBRARY)
		rt_pocl_library_defer();
	enter_driver(build);
	status = build->parts ? rt_cl.CompileProgram(program, 1, &device->id,
				    part->options, 0, NULL, NULL, NULL, NULL)
			      : rt_cl.BuildProgram(program, 1, &device->id,
				    part->options, NULL, NULL);
	leave_driver(build);
	error = status == CL_OUT_OF_HOST_MEMORY || status == RT_CL_FAULTED ||
		status == CL_SUCCESS
	    ? rt_check(status, "building a program")
	    : report_failure(device, build, program, status);
	if (error)
		(void)rt_cl.ReleaseProgram(program);
	else
		*result = program;
	return error;
}

static cudaError_t
link_parts(const struct rt_device *device, const struct rt_build *build,
    const cl_program *objects, cl_program *result)
{
	cl_int status;

	enter_driver(build);

	cl_program program =
	    rt_cl.LinkProgram(device->context.id, 1, &device->id, "",
		build->part_count + 1, objects, NULL, NULL, &status);

	leave_driver(build);
	if (status == CL_SUCCESS) {
		*result = program;
		return cudaSuccess;
	}

	cudaError_t error = report_failure(device, build, program, status);

	if (program)
		(void)rt_cl.ReleaseProgram(program);
	return error;
}

static cudaError_t
compile_parts(const struct rt_device *device, const struct rt_build *build,
    cl_program *result)
{
	cl_program *objects =
	    (cl_program *)calloc(build->part_count + 1, sizeof(cl_program));

	if (!objects)
		return rt_no_memory();

	cudaError_t error = compile(device, build, build, &objects[0]);

	for (unsigned i = 0; i < build->part_count && !error; i++)
		error =
		    compile(device, build, &build->parts[i], &objects[i + 1]);
	if (!error)
		error = link_parts(device, build, objects, result);
	for (unsigned i = 0; i <= build->part_count && objects[i]; i++)
		(void)rt_cl.ReleaseProgram(objects[i]);
	free((void *)objects);
	return error;
}

cudaError_t
rt_build(struct rt_device *device, const struct rt_build *build,
    cl_program *program)
{
	bool cached = !build->from_source;
	char key[SHA256_TEXT_SIZE];
	bool is_marked = false;
	uint64_t start = rt_now();
	cudaError_t error = cudaSuccess;

	if (rt_process_exiting())
		return rt_refuse(cudaErrorCudartUnloading,
		    "cannot build %s while the process exits", build->name);
	if (cached)
		make_key(device, build, key);
	if (rt_observer)
		rt_observer->building();
	device->context.holds++;
	rt_process_save();
	*program = cached ? load(device, build, key, &is_marked) : NULL;

	bool loaded = *program != NULL;
	if (!loaded)
		error = build->parts ? compile_parts(device, build, program)
				     : compile(device, build, build, program);
	if (!loaded && !error && cached)
		store(device, build, *program, key, is_marked);
	rt_process_restore();
	device->context.holds--;
	rt_process_watch_exit();
	if (rt_observer)
		rt_observer->built(build->name);
	if (!error)
		rt_log("%s %s in %.0f ms: %s", loaded ? "loaded" : "built",
		    build->name, (double)(rt_now() - start) / 1e6,
		    build->options);
	return error;
}

cudaError_t
rt_build_entry(const struct rt_device *device, const struct rt_build *build,
    cl_program program, const char *entry, cl_kernel *kernel)
{
	cl_int status;
	size_t most;

	enter_driver(build);

	cl_kernel made = rt_cl.CreateKernel(program, entry, &status);
	/* The answer needs the machine code, so the launch need not load it. */
	if (made && device->quirks & RT_QUIRK_LOADS_WAIT)
		(void)rt_cl.GetKernelWorkGroupInfo(made, device->id,
		    CL_KERNEL_WORK_GROUP_SIZE, sizeof most, &most, NULL);
	leave_driver(build);
	*kernel = made;
	return rt_check(status, "creating a kernel");
}

cudaError_t
rt_build_kernel(struct rt_device *device, const struct rt_build *build,
    const char *entry, cl_kernel *kernel)
{
	cl_program program;
	cudaError_t error = rt_build(device, build, &program);

	if (error)
		return error;
	error = rt_build_entry(device, build, program, entry, kernel);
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
	    .options = "-w",
	    .keeps_lock = true};

	return rt_build_kernel(device, &build, entry, kernel);
}
