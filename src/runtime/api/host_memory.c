/* Pinned and registered host memory.  Kernels can use all of it. */
#include "config.h"

#include "runtime/api/api.h"

cudaError_t
cudaHostAlloc(void **pointer, size_t size, unsigned flags)
{
	RT_API_CALL;
	if (flags &
	    ~(cudaHostAllocPortable | cudaHostAllocMapped |
		cudaHostAllocWriteCombined))
		return rt_result(rt_invalid("bad flags for pinned memory"));
	return rt_result(rt_allocate(pointer, size, RT_KIND_PINNED, flags));
}

cudaError_t
cudaMallocHost(void **pointer, size_t size)
{
	RT_API_CALL;
	return cudaHostAlloc(pointer, size, cudaHostAllocDefault);
}

cudaError_t
cudaFreeHost(void *pointer)
{
	RT_API_CALL;
	return rt_result(rt_free(pointer, true));
}

cudaError_t
cudaHostRegister(void *pointer, size_t size, unsigned flags)
{
	RT_API_CALL;
	struct rt_device *device;
	cudaError_t error = rt_device_current(&device);

	if (error)
		return rt_result(error);
	if (!pointer || size == 0 || size > PTRDIFF_MAX || flags > 0xf)
		return rt_result(rt_invalid("bad range or flags"));

	struct rt_block *block = rt_block_find(pointer, size);
	if (block || rt_slab_contains(pointer))
		return rt_result(
		    rt_fail(block && block->kind == RT_KIND_REGISTERED
			    ? cudaErrorHostMemoryAlreadyRegistered
			    : cudaErrorInvalidValue,
			"the runtime already knows this memory"));
	return rt_result(rt_registered_create(device, pointer, size, flags));
}

static cudaError_t
find_registered(const void *pointer, struct rt_block **block)
{
	*block = rt_block_find(pointer, 1);
	if (!*block)
		return rt_fail(cudaErrorHostMemoryNotRegistered,
		    "%p is not registered", pointer);
	if ((*block)->kind != RT_KIND_REGISTERED ||
	    (*block)->address != pointer)
		return rt_invalid("%p does not start a registered range",
		    pointer);
	return cudaSuccess;
}

cudaError_t
cudaHostUnregister(void *pointer)
{
	RT_API_CALL;
	struct rt_device *device;
	struct rt_block *block;
	cudaError_t error = rt_device_current(&device);

	if (!error)
		error = find_registered(pointer, &block);
	if (!error)
		error = rt_streams_wait(block->device);
	if (!error) /* again, since other threads ran meanwhile */
		error = find_registered(pointer, &block);
	if (!error)
		rt_registered_destroy(block);
	return rt_result(error);
}

static cudaError_t
find_host_block(const void *pointer, struct rt_block **block)
{
	struct rt_device *device;
	cudaError_t error = rt_device_current(&device);

	if (error)
		return error;
	*block = rt_block_find(pointer, 1);
	return *block && (*block)->kind != RT_KIND_DEVICE
	    ? cudaSuccess
	    : rt_invalid("%p is not pinned or registered", pointer);
}

cudaError_t
cudaHostGetDevicePointer(void **device, void *host, unsigned flags)
{
	RT_API_CALL;
	struct rt_block *block;
	cudaError_t error = device && !flags
	    ? find_host_block(host, &block)
	    : rt_invalid("null result, or flags that are not 0");

	return rt_result(
	    error ? error : rt_block_device_address(block, host, device));
}

cudaError_t
cudaHostGetFlags(unsigned *flags, void *host)
{
	RT_API_CALL;
	struct rt_block *block;
	cudaError_t error =
	    flags ? find_host_block(host, &block) : rt_null_argument();

	if (!error)
		*flags = block->flags | cudaHostAllocMapped;
	return rt_result(error);
}
