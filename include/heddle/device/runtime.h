/*
 * The calls of the runtime API that device code may make.
 *
 * cuda_runtime_api.h declares each for both sides, and the device pass gets
 * these bodies.  Overloads for the device would make &cudaFree ambiguous.
 */
#ifndef HEDDLE_DEVICE_RUNTIME_H
#define HEDDLE_DEVICE_RUNTIME_H

/* The handle is the address of the condition. */
static __HEDDLE_DEVICE void
cudaGraphSetConditional(cudaGraphConditionalHandle handle, unsigned value)
{
	*(unsigned *)handle = value;
}

#ifdef __CUDA_ARCH__
namespace __heddle {

static __HEDDLE_DEVICE cudaError_t
require(bool holds)
{
	return keep_error(holds ? cudaSuccess : cudaErrorInvalidValue);
}

template <class T>
__HEDDLE_DEVICE cudaError_t
answer(T *result, typename identity<T>::type value, bool is_valid = true)
{
	if (result && is_valid)
		*result = value;
	return require(result && is_valid);
}

static __HEDDLE_DEVICE __heddle_queue *
own_queue()
{
	return __heddle_children_parameter()->queue;
}

/* A stream or an event is only a number, above those that CUDA reserves. */
template <class Handle>
__HEDDLE_DEVICE cudaError_t
new_handle(Handle *result, bool is_valid)
{
	return answer(result,
	    (Handle)(0x100ull + atomicAdd(&own_queue()->handles, 1u)), is_valid);
}

/* The tail and fire-and-forget streams take no events, and cannot go. */
static __HEDDLE_DEVICE bool
is_ordinary(cudaStream_t stream)
{
	return stream != cudaStreamTailLaunch &&
	    stream != cudaStreamFireAndForget;
}

static __HEDDLE_DEVICE cudaError_t
request_transfer(__heddle_request_kind kind, const __heddle_transfer &transfer,
    cudaStream_t stream)
{
	if (!transfer.width || !transfer.height || !transfer.depth)
		return cudaSuccess;
	if (!transfer.to.address || transfer.to.pitch < transfer.width ||
	    (kind == __heddle_request_copy &&
		(!transfer.from.address || transfer.from.pitch < transfer.width)))
		return require(false);

	__heddle_request *request = new_request(sizeof transfer);

	if (!request)
		return cudaErrorLaunchPendingCountExceeded;
	*(__heddle_transfer *)(request + 1) = transfer;
	submit(request, kind, (unsigned long long)stream);
	return cudaSuccess;
}

static __HEDDLE_DEVICE unsigned long long
address_in(cudaPitchedPtr whole, cudaPos place)
{
	return (unsigned long long)whole.ptr +
	    (place.z * whole.ysize + place.y) * whole.pitch + place.x;
}

} // namespace __heddle

extern "C" {

/* Errors */

__HEDDLE_BOTH cudaError_t
cudaPeekAtLastError(void)
{
	return (cudaError_t)__heddle_thread_state()->last_error;
}

__HEDDLE_BOTH cudaError_t
cudaGetLastError(void)
{
	cudaError_t error = cudaPeekAtLastError();

	__heddle_thread_state()->last_error = cudaSuccess;
	return error;
}

#define __HEDDLE_NAME(name, value, text) error == name ? #name:
#define __HEDDLE_TEXT(name, value, text) error == name ? text:

__HEDDLE_BOTH const char *
cudaGetErrorName(cudaError_t error)
{
	return __HEDDLE_ERRORS(__HEDDLE_NAME) "unrecognized error code";
}

__HEDDLE_BOTH const char *
cudaGetErrorString(cudaError_t error)
{
	return __HEDDLE_ERRORS(__HEDDLE_TEXT) "unrecognized error code";
}

#undef __HEDDLE_NAME
#undef __HEDDLE_TEXT

/* The device */

__HEDDLE_BOTH cudaError_t
cudaRuntimeGetVersion(int *version)
{
	return __heddle::answer(version, CUDART_VERSION);
}

__HEDDLE_BOTH cudaError_t
cudaGetDevice(int *device)
{
	return __heddle::answer(device, __heddle::own_queue()->device);
}

__HEDDLE_BOTH cudaError_t
cudaGetDeviceCount(int *count)
{
	return __heddle::answer(count, __heddle::own_queue()->device_count);
}

/* A kernel can ask only about its own device. */
__HEDDLE_BOTH cudaError_t
cudaDeviceGetAttribute(int *value, cudaDeviceAttr attribute, int device)
{
	const __heddle_queue *queue = __heddle::own_queue();
	int found = (unsigned)attribute < __HEDDLE_QUEUE_ATTRIBUTES
	    ? queue->attributes[attribute]
	    : -1;

	return device == queue->device
	    ? __heddle::answer(value, found, found != -1)
	    : __heddle::keep_error(cudaErrorInvalidDevice);
}

__HEDDLE_BOTH cudaError_t
cudaDeviceGetLimit(size_t *value, cudaLimit limit)
{
	return (unsigned)limit <= cudaLimitPersistingL2CacheSize
	    ? __heddle::answer(value, __heddle::own_queue()->limits[limit])
	    : __heddle::keep_error(cudaErrorUnsupportedLimit);
}

__HEDDLE_BOTH cudaError_t
cudaDeviceGetCacheConfig(cudaFuncCache *config)
{
	return __heddle::answer(config,
	    (cudaFuncCache)__heddle::own_queue()->cache_config);
}

__HEDDLE_BOTH cudaError_t
cudaDeviceGetSharedMemConfig(cudaSharedMemConfig *config)
{
	return __heddle::answer(config, cudaSharedMemBankSizeFourByte);
}

/* Memory: these two use the heap of malloc. */

__HEDDLE_BOTH cudaError_t
cudaMalloc(void **pointer, size_t size)
{
	if (!pointer)
		return __heddle::require(false);
	*pointer = size ? malloc(size) : nullptr;
	return __heddle::keep_error(
	    *pointer || !size ? cudaSuccess : cudaErrorMemoryAllocation);
}

__HEDDLE_BOTH cudaError_t
cudaFree(void *pointer)
{
	free(pointer);
	return cudaSuccess;
}

__HEDDLE_BOTH cudaError_t
cudaMemcpy3DAsync(const cudaMemcpy3DParms *copy, cudaStream_t stream)
{
	if (!copy || copy->srcArray || copy->dstArray)
		return __heddle::require(false);
	if (copy->kind != cudaMemcpyDeviceToDevice &&
	    copy->kind != cudaMemcpyDefault)
		return __heddle::keep_error(cudaErrorInvalidMemcpyDirection);
	return __heddle::request_transfer(__heddle_request_copy,
	    {{__heddle::address_in(copy->dstPtr, copy->dstPos),
		 copy->dstPtr.pitch, copy->dstPtr.ysize},
		{__heddle::address_in(copy->srcPtr, copy->srcPos),
		    copy->srcPtr.pitch, copy->srcPtr.ysize},
		copy->extent.width, copy->extent.height, copy->extent.depth, 0},
	    stream);
}

__HEDDLE_BOTH cudaError_t
cudaMemcpy2DAsync(void *to, size_t toPitch, const void *from, size_t fromPitch,
    size_t width, size_t height, cudaMemcpyKind kind, cudaStream_t stream)
{
	cudaMemcpy3DParms copy = {nullptr, {0, 0, 0},
	    {(void *)from, fromPitch, width, height}, nullptr, {0, 0, 0},
	    {to, toPitch, width, height}, {width, height, 1}, kind};

	return cudaMemcpy3DAsync(&copy, stream);
}

__HEDDLE_BOTH cudaError_t
cudaMemcpyAsync(void *to, const void *from, size_t size, cudaMemcpyKind kind,
    cudaStream_t stream)
{
	return cudaMemcpy2DAsync(to, size, from, size, size, 1, kind, stream);
}

__HEDDLE_BOTH cudaError_t
cudaMemset3DAsync(cudaPitchedPtr to, int value, cudaExtent extent,
    cudaStream_t stream)
{
	return __heddle::request_transfer(__heddle_request_fill,
	    {{(unsigned long long)to.ptr, to.pitch, to.ysize}, {0, 0, 0},
		extent.width, extent.height, extent.depth, (unsigned char)value},
	    stream);
}

__HEDDLE_BOTH cudaError_t
cudaMemset2DAsync(void *to, size_t pitch, int value, size_t width,
    size_t height, cudaStream_t stream)
{
	return cudaMemset3DAsync({to, pitch, width, height}, value,
	    {width, height, 1}, stream);
}

__HEDDLE_BOTH cudaError_t
cudaMemsetAsync(void *to, int value, size_t size, cudaStream_t stream)
{
	return cudaMemset2DAsync(to, size, value, size, 1, stream);
}

/* Streams and events */

__HEDDLE_BOTH cudaError_t
cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags)
{
	return __heddle::new_handle(stream, flags <= cudaStreamNonBlocking);
}

__HEDDLE_BOTH cudaError_t
cudaStreamDestroy(cudaStream_t stream)
{
	return __heddle::require(stream && __heddle::is_ordinary(stream));
}

__HEDDLE_BOTH cudaError_t
cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags)
{
	return __heddle::new_handle(event, flags == cudaEventDisableTiming);
}

__HEDDLE_BOTH cudaError_t
cudaEventDestroy(cudaEvent_t event)
{
	return __heddle::require(event != nullptr);
}

/*
 * A grid that waits for any event has its requests carried out one by one, in
 * the order in which they were made.  So a record need not be noted.
 */
__HEDDLE_BOTH cudaError_t
cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags)
{
	return __heddle::require(
	    event && __heddle::is_ordinary(stream) && !flags);
}

__HEDDLE_BOTH cudaError_t
cudaEventRecord(cudaEvent_t event, cudaStream_t stream)
{
	return cudaEventRecordWithFlags(event, stream, 0);
}

__HEDDLE_BOTH cudaError_t
cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags)
{
	if (!event || !__heddle::is_ordinary(stream) || flags)
		return __heddle::require(false);

	__heddle_request *request = __heddle::new_request(0);

	if (!request)
		return cudaErrorLaunchPendingCountExceeded;
	__heddle::submit(request, __heddle_request_wait,
	    (unsigned long long)stream);
	return cudaSuccess;
}
}
#endif

#endif
