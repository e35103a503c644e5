/* What a builder does: see kernel/builders.c. */
#include "config.h"

#include <heddle/api/builder.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runtime/api/api.h"
#include "runtime/kernel/builders.h"

static cudaError_t
launch_dry(struct rt_kernel *kernel, dim3 grid, dim3 block)
{
	struct rt_launch launch = {.grid = grid,
	    .block = block,
	    .size = sizeof(struct launch_header) + kernel->info->parameter_size,
	    .is_dry = true};
	struct rt_stream *stream;
	cudaKernel_t handle = NULL;
	cudaError_t error = rt_kernel_handle(kernel, &handle);

	if (!error)
		error = rt_stream_find(cudaStreamLegacy, &stream);
	if (!error)
		error = rt_launch_check(kernel, grid, block, 0);
	if (error)
		return error;
	launch.function = handle;
	launch.arguments = calloc(1, launch.size);
	error = launch.arguments ? rt_launch_enqueue(stream, &launch)
				 : rt_no_memory();
	free(launch.arguments);
	return error ? error : rt_stream_wait(stream);
}

static cudaError_t
run_errands(struct rt_errands *errands)
{
	struct rt_module *module = rt_module_create();
	struct rt_device *device;
	cudaError_t error = module
	    ? rt_module_read(module, errands + 1, errands->image_size)
	    : rt_no_memory();

	rt_caller.device = errands->device;
	if (!error)
		error = rt_device_current(&device);
	for (unsigned i = 0; !error && i < errands->count; i++) {
		struct rt_errand *errand = &errands->list[i];
		pid_t nobody = 0;

		if (!atomic_compare_exchange_strong(&errand->builder, &nobody,
			getpid()))
			continue;
		/* The program's own launch will report a failure. */
		(void)launch_dry(&module->kernels[errand->kernel],
		    errands->grid, errand->block);
		errand->builder = RT_ERRAND_DONE;
	}
	return error;
}

cudaError_t
__heddleBuildAhead(int file)
{
	RT_API_CALL;
	struct stat status;
	struct rt_errands *errands = fstat(file, &status) == 0 &&
		(size_t)status.st_size > sizeof *errands
	    ? mmap(NULL, status.st_size, PROT_READ | PROT_WRITE, MAP_SHARED,
		  file, 0)
	    : MAP_FAILED;

	if (errands == MAP_FAILED)
		return rt_result(rt_invalid("the file has no errands"));

	cudaError_t error = strncmp(errands->version, PACKAGE_VERSION,
				sizeof errands->version) == 0 &&
		errands->image_size == status.st_size - sizeof *errands
	    ? run_errands(errands)
	    : rt_invalid("the errands are for another version of Heddle");

	(void)munmap(errands, status.st_size);
	return rt_result(error);
}
