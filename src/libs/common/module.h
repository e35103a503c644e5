/*
 * What the libraries' host sides share.  Each is an archive of its own, so this
 * is all inline.
 *
 * A library's kernels are a module file, which the build makes with heddlecc
 * and embeds.  It is loaded when a kernel is first needed.
 */
#ifndef HEDDLE_LIBS_MODULE_H
#define HEDDLE_LIBS_MODULE_H

#include <cuda_runtime_api.h>
#include <heddle.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

struct libs_module {
	const unsigned char *image;
	pthread_mutex_t lock;
	cudaLibrary_t library; /* lock */
};

#define LIBS_MODULE(image) {(image), PTHREAD_MUTEX_INITIALIZER, NULL}

/* Every kernel of the libraries takes one struct. */
static inline cudaError_t
libs_launch(struct libs_module *module, const char *name, dim3 grid, dim3 block,
    const void *argument, cudaStream_t stream)
{
	cudaError_t err = cudaSuccess;
	cudaKernel_t kernel;
	void *arguments[] = {(void *)argument};

	pthread_mutex_lock(&module->lock);
	if (!module->library)
		err = cudaLibraryLoadData(&module->library, module->image, NULL,
		    NULL, 0, NULL, NULL, 0);
	pthread_mutex_unlock(&module->lock);
	if (err == cudaSuccess)
		err = cudaLibraryGetKernel(&kernel, module->library, name);
	if (err != cudaSuccess)
		return err;
	return cudaLaunchKernel(kernel, grid, block, arguments, 0, stream);
}

/* What decides a library's choice of kernels. */
struct libs_device {
	bool vectors; /* it prefers the warp form */
	bool fp64;
	bool tensor_cores;
	int compute_units;
};

/* Of the current device; false if there is none. */
static inline bool
libs_describe(struct libs_device *device)
{
	struct heddleDeviceDescription description;
	int current;

	if (cudaGetDevice(&current) != cudaSuccess ||
	    heddleDeviceDescribe(&description, current) != cudaSuccess)
		return false;
	*device = (struct libs_device){strcmp(description.form, "warp") == 0,
	    description.fp64, description.tensorCores,
	    description.computeUnits};
	return true;
}

/* Say why a call fails that NVIDIA's library would take. */
static inline void
libs_refuse(const char *library, const char *reason)
{
	fprintf(stderr, "heddle: %s: %s\n", library, reason);
}

/* cudaMalloc, allowed even while the user is capturing a graph. */
static inline cudaError_t
libs_allocate(void **memory, size_t size)
{
	enum cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
	cudaError_t err = cudaThreadExchangeStreamCaptureMode(&mode);

	if (err != cudaSuccess)
		return err;
	err = cudaMalloc(memory, size);
	(void)cudaThreadExchangeStreamCaptureMode(&mode); /* it just worked */
	return err;
}

/* Fill new memory now, without waiting for the user's streams or captures. */
static inline cudaError_t
libs_upload(void *device, const void *host, size_t size)
{
	enum cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
	cudaError_t err = cudaThreadExchangeStreamCaptureMode(&mode);
	cudaStream_t stream;

	if (err != cudaSuccess)
		return err;
	err = cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
	if (err == cudaSuccess) {
		err = cudaMemcpyAsync(device, host, size,
		    cudaMemcpyHostToDevice, stream);
		if (err == cudaSuccess)
			err = cudaStreamSynchronize(stream);
		(void)cudaStreamDestroy(stream); /* the copy has its result */
	}
	(void)cudaThreadExchangeStreamCaptureMode(&mode); /* it just worked */
	return err;
}

static inline dim3
libs_shape(unsigned x, unsigned y)
{
	return (dim3){x, y, 1};
}

/* How many pieces of a size cover n. */
static inline unsigned long long
libs_pieces(unsigned long long n, unsigned size)
{
	return n / size + (n % size != 0);
}

/* A part of a library's version, or -1. */
static inline int
libs_version_part(int property, int major, int minor, int patch)
{
	const int parts[] = {major, minor, patch};

	return property >= 0 && property < 3 ? parts[property] : -1;
}

#endif
