/* The calls on external memory and semaphores. */
#include "config.h"

#include <fcntl.h>

#include "runtime/api/api.h"

static cudaError_t
check_import(bool is_descriptor, int descriptor, struct rt_device **device)
{
	if (!is_descriptor)
		return rt_refuse(cudaErrorNotSupported,
		    "only Vulkan's opaque file descriptors can be imported");
	return fcntl(descriptor, F_GETFD) < 0
	    ? rt_invalid("%d is not an open descriptor", descriptor)
	    : rt_device_current(device);
}

cudaError_t
cudaImportExternalMemory(cudaExternalMemory_t *memory,
    const struct cudaExternalMemoryHandleDesc *given)
{
	RT_API_CALL;
	struct rt_device *device;
	cudaError_t error = memory && given && given->size &&
		given->flags <= cudaExternalMemoryDedicated
	    ? check_import(given->type == cudaExternalMemoryHandleTypeOpaqueFd,
		  given->handle.fd, &device)
	    : rt_invalid("null pointer, no size, or bad flags");

	return rt_result(error ? error
			       : rt_external_memory_import(device,
				     given->handle.fd, given->size, memory));
}

cudaError_t
cudaExternalMemoryGetMappedBuffer(void **pointer, cudaExternalMemory_t memory,
    const struct cudaExternalMemoryBufferDesc *range)
{
	RT_API_CALL;
	return rt_result(pointer && range && !range->flags
		? rt_external_memory_map(memory, range->offset, range->size,
		      pointer)
		: rt_invalid("null pointer, or flags that are not 0"));
}

cudaError_t
cudaDestroyExternalMemory(cudaExternalMemory_t memory)
{
	RT_API_CALL;
	return rt_result(rt_external_memory_destroy(memory));
}

cudaError_t
cudaImportExternalSemaphore(cudaExternalSemaphore_t *semaphore,
    const struct cudaExternalSemaphoreHandleDesc *given)
{
	RT_API_CALL;
	if (!semaphore || !given || given->flags)
		return rt_result(
		    rt_invalid("null pointer, or flags that are not 0"));

	struct rt_device *device;
	bool is_timeline =
	    given->type == cudaExternalSemaphoreHandleTypeTimelineSemaphoreFd;
	cudaError_t error = check_import(is_timeline ||
		given->type == cudaExternalSemaphoreHandleTypeOpaqueFd,
	    given->handle.fd, &device);

	return rt_result(error ? error
			       : rt_semaphore_import(device, given->handle.fd,
				     is_timeline, semaphore));
}

cudaError_t
cudaDestroyExternalSemaphore(cudaExternalSemaphore_t semaphore)
{
	RT_API_CALL;
	return rt_result(rt_semaphore_destroy(semaphore));
}

static cudaError_t
submit(enum cudaGraphNodeType type, const cudaExternalSemaphore_t *semaphores,
    const void *parameters, unsigned count, cudaStream_t handle)
{
	const struct rt_operation operation = {.type = type,
	    .semaphores = {(cudaExternalSemaphore_t *)semaphores,
		(void *)parameters, count}};
	struct rt_stream *stream;
	cudaError_t error = rt_semaphores_check(&operation.semaphores);

	if (!error)
		error = rt_stream_find(handle, &stream);
	return error ? error : rt_operation_submit(stream, &operation);
}

cudaError_t
cudaSignalExternalSemaphoresAsync(const cudaExternalSemaphore_t *semaphores,
    const struct cudaExternalSemaphoreSignalParams *parameters, unsigned count,
    cudaStream_t stream)
{
	RT_API_CALL;
	return rt_result(submit(cudaGraphNodeTypeExtSemaphoreSignal, semaphores,
	    parameters, count, stream));
}

cudaError_t
cudaWaitExternalSemaphoresAsync(const cudaExternalSemaphore_t *semaphores,
    const struct cudaExternalSemaphoreWaitParams *parameters, unsigned count,
    cudaStream_t stream)
{
	RT_API_CALL;
	return rt_result(submit(cudaGraphNodeTypeExtSemaphoreWait, semaphores,
	    parameters, count, stream));
}
