/*
 * Run the benchmark's kernels as plain OpenCL, with no part of Heddle.  The
 * baseline gets every ordinary advantage: its arguments are set before the
 * clock starts, and it keeps OpenCL's looser division and square root.
 */
#define CL_TARGET_OPENCL_VERSION 120

#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend.h"

#define MAX_LISTED 16

static cl_device_id device_id;
static cl_context context;
static cl_command_queue queue;
static cl_program program;
static const char *kernel_directory;
static char build_options[64];

static void
check(cl_int status, const char *what)
{
	if (status != CL_SUCCESS)
		die("%s: OpenCL error %d", what, status);
}

static void
query(cl_device_id id, cl_device_info what, size_t size, void *value)
{
	check(clGetDeviceInfo(id, what, size, value, NULL), "asking a device");
}

/* 0 if the device will not do; otherwise more for a GPU. */
static int
score(cl_device_id id, const char *wanted)
{
	char name[256];
	cl_device_type type;

	query(id, CL_DEVICE_NAME, sizeof name, name);
	query(id, CL_DEVICE_TYPE, sizeof type, &type);
	if (wanted && !strstr(name, wanted))
		return 0;
	return type & CL_DEVICE_TYPE_GPU ? 2 : 1;
}

static void
choose_device(const char *wanted)
{
	cl_platform_id platforms[MAX_LISTED];
	cl_uint platform_count;
	int best = 0;

	check(clGetPlatformIDs(MAX_LISTED, platforms, &platform_count),
	    "listing platforms");
	for (cl_uint p = 0; p < platform_count && p < MAX_LISTED; p++) {
		cl_device_id ids[MAX_LISTED];
		cl_uint count;

		if (clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MAX_LISTED,
			ids, &count) != CL_SUCCESS)
			continue;
		for (cl_uint d = 0; d < count && d < MAX_LISTED; d++) {
			int points = score(ids[d], wanted);
			if (points > best) {
				best = points;
				device_id = ids[d];
			}
		}
	}
	if (!best)
		die("no OpenCL device matches \"%s\"", wanted ? wanted : "");
}

void
backend_open(struct device *device, const char *name, const char *directory)
{
	cl_platform_id platform;
	cl_device_type type;
	cl_uint lanes;
	cl_int status;
	char platform_name[120];
	char version[120];

	choose_device(name);
	query(device_id, CL_DEVICE_NAME, sizeof device->name, device->name);
	query(device_id, CL_DEVICE_TYPE, sizeof type, &type);
	query(device_id, CL_DEVICE_PLATFORM, sizeof platform, &platform);
	query(device_id, CL_DRIVER_VERSION, sizeof version, version);
	query(device_id, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, sizeof lanes,
	    &lanes);
	check(clGetPlatformInfo(platform, CL_PLATFORM_NAME,
		  sizeof platform_name, platform_name, NULL),
	    "asking a platform");
	snprintf(device->driver, sizeof device->driver, "%s %s", platform_name,
	    version);
	device->cpu = type & CL_DEVICE_TYPE_CPU;
	device->lanes = lanes;
	/* A precision of 0 prints nothing for 0. */
	snprintf(build_options, sizeof build_options, "-DNATIVE=float%.0u",
	    lanes > 1 ? lanes : 0);
	kernel_directory = directory;

	context = clCreateContext(NULL, 1, &device_id, NULL, NULL, &status);
	check(status, "creating a context");
	queue = clCreateCommandQueue(context, device_id, 0, &status);
	check(status, "creating a queue");
}

void
backend_load(const char *source)
{
	static char text[1 << 16];
	char path[4096];
	cl_int status;

	snprintf(path, sizeof path, "%s/%s.cl", kernel_directory, source);
	FILE *file = fopen(path, "r");
	if (!file)
		die("cannot open %s", path);
	size_t length = fread(text, 1, sizeof text, file);
	if (!feof(file))
		die("cannot read all of %s", path);
	fclose(file);

	const char *start = text;
	program =
	    clCreateProgramWithSource(context, 1, &start, &length, &status);
	check(status, path);
	status =
	    clBuildProgram(program, 1, &device_id, build_options, NULL, NULL);
	if (status == CL_BUILD_PROGRAM_FAILURE &&
	    clGetProgramBuildInfo(program, device_id, CL_PROGRAM_BUILD_LOG,
		sizeof text, text, NULL) == CL_SUCCESS)
		die("%s:\n%s", path, text);
	check(status, path);
}

void
backend_unload(void)
{
	check(clReleaseProgram(program), "releasing a program");
}

void
backend_allocate(struct buffer *buffer)
{
	cl_int status;

	buffer->device = clCreateBuffer(context,
	    buffer->output ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY, buffer->size,
	    NULL, &status);
	check(status, "allocating");
}

void
backend_free(struct buffer *buffer)
{
	check(clReleaseMemObject(buffer->device), "freeing");
}

void
backend_upload(struct buffer *buffer)
{
	check(clEnqueueWriteBuffer(queue, buffer->device, CL_TRUE, 0,
		  buffer->size, buffer->host, 0, NULL, NULL),
	    "uploading");
}

void
backend_download(struct buffer *buffer)
{
	check(clEnqueueReadBuffer(queue, buffer->device, CL_TRUE, 0,
		  buffer->size, buffer->host, 0, NULL, NULL),
	    "downloading");
}

static cl_int
set_argument(cl_kernel kernel, cl_uint index, const struct argument *a)
{
	switch (a->kind) {
	case ARGUMENT_INT:
		return clSetKernelArg(kernel, index, sizeof(int), &a->integer);
	case ARGUMENT_FLOAT:
		return clSetKernelArg(kernel, index, sizeof(float), &a->real);
	case ARGUMENT_SHARED:
		return clSetKernelArg(kernel, index, a->integer, NULL);
	default:
		return clSetKernelArg(kernel, index, sizeof(cl_mem),
		    &a->buffer->device);
	}
}

void
backend_prepare(struct launch *launch)
{
	cl_int status;

	launch->handle = clCreateKernel(program, launch->kernel, &status);
	check(status, launch->kernel);
	for (cl_uint i = 0; launch->arguments[i].kind != ARGUMENT_END; i++)
		check(set_argument(launch->handle, i, &launch->arguments[i]),
		    launch->kernel);
}

void
backend_release(struct launch *launch)
{
	check(clReleaseKernel(launch->handle), launch->kernel);
}

void
backend_enqueue(struct launch *launch)
{
	size_t local[] = {launch->block.x, launch->block.y, launch->block.z};
	size_t global[] = {local[0] * launch->grid.x, local[1] * launch->grid.y,
	    local[2] * launch->grid.z};
	cl_uint rank = global[2] > 1 ? 3 : global[1] > 1 ? 2 : 1;

	check(clEnqueueNDRangeKernel(queue, launch->handle, rank, NULL, global,
		  local, 0, NULL, NULL),
	    launch->kernel);
}

void
backend_finish(void)
{
	check(clFinish(queue), "running");
}

void *
opencl_queue(void)
{
	return (void *)&queue;
}
