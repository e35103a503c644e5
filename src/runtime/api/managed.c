/* Moving managed memory ahead of time, and advice about it. */
#include "config.h"

#include "runtime/api/api.h"

static cudaError_t
check_range(const void *pointer, size_t size, int ordinal)
{
	struct rt_device *device;
	cudaError_t error = ordinal == cudaCpuDeviceId
	    ? cudaSuccess
	    : rt_device_at(ordinal, &device);

	if (!error)
		error = rt_device_current(&device);
	if (error)
		return error;

	const struct rt_block *block = rt_block_find(pointer, 1);
	if (!block || block->kind != RT_KIND_MANAGED ||
	    size > block->room - ((const char *)pointer - block->address))
		return rt_invalid("%zu bytes at %p are not managed memory",
		    size, pointer);
	return cudaSuccess;
}

static int
ordinal_of(struct cudaMemLocation location)
{
	if (location.type == cudaMemLocationTypeDevice)
		return location.id;
	return location.type > cudaMemLocationTypeDevice &&
		location.type <= cudaMemLocationTypeHostNumaCurrent
	    ? cudaCpuDeviceId
	    : cudaInvalidDeviceId;
}

cudaError_t
cudaMemPrefetchAsync(const void *pointer, size_t size, int device,
    cudaStream_t handle)
{
	RT_API_CALL;
	struct rt_stream *stream;
	cudaError_t error = rt_stream_find(handle, &stream);

	if (!error)
		error = check_range(pointer, size, device);
	if (error)
		return rt_result(error);

	struct rt_block *block = rt_block_find(pointer, 1);

	error = rt_advice_note_prefetch(block, pointer, size, device);
	if (!error &&
	    (device == cudaCpuDeviceId || device == stream->device->ordinal))
		error = rt_stream_prefetch(stream, block, pointer, size,
		    device != cudaCpuDeviceId);
	return rt_result(error);
}

cudaError_t
cudaMemPrefetchAsync_v2(const void *pointer, size_t size,
    struct cudaMemLocation location, unsigned flags, cudaStream_t stream)
{
	RT_API_CALL;
	return rt_result(flags ? rt_invalid("flags must be 0")
			       : cudaMemPrefetchAsync(pointer, size,
				     ordinal_of(location), stream));
}

cudaError_t
cudaMemAdvise(const void *pointer, size_t size, enum cudaMemoryAdvise advice,
    int device)
{
	RT_API_CALL;
	if (advice < cudaMemAdviseSetReadMostly ||
	    advice > cudaMemAdviseUnsetAccessedBy)
		return rt_result(rt_invalid("there is no advice %d", advice));

	bool names_device = advice == cudaMemAdviseSetPreferredLocation ||
	    advice >= cudaMemAdviseSetAccessedBy;
	cudaError_t error =
	    check_range(pointer, size, names_device ? device : cudaCpuDeviceId);

	return rt_result(error ? error
			       : rt_advice_take(rt_block_find(pointer, 1),
				     pointer, size, advice, device));
}

cudaError_t
cudaMemAdvise_v2(const void *pointer, size_t size, enum cudaMemoryAdvise advice,
    struct cudaMemLocation location)
{
	return cudaMemAdvise(pointer, size, advice, ordinal_of(location));
}

/* The devices in order, and then the host. */
static void
list_users(uint64_t users, int *list, size_t count)
{
	size_t used = 0;

	for (int i = 0; i <= RT_MAX_DEVICES && used < count; i++) {
		int place = i < RT_MAX_DEVICES ? i : cudaCpuDeviceId;

		if (users & rt_advice_user(place))
			list[used++] = place;
	}
	while (used < count)
		list[used++] = cudaInvalidDeviceId;
}

static enum cudaMemLocationType
type_of(int ordinal)
{
	if (ordinal == cudaInvalidDeviceId)
		return cudaMemLocationTypeInvalid;
	return ordinal == cudaCpuDeviceId ? cudaMemLocationTypeHost
					  : cudaMemLocationTypeDevice;
}

static cudaError_t
read_advice(struct rt_advice advice, enum cudaMemRangeAttribute attribute,
    int *result, size_t size)
{
	bool is_list = attribute == cudaMemRangeAttributeAccessedBy;

	if (!result)
		return rt_null_argument();
	if (is_list ? !size || size % sizeof *result : size != sizeof *result)
		return rt_invalid("attribute %d does not take %zu bytes",
		    attribute, size);
	switch (attribute) {
	case cudaMemRangeAttributeReadMostly:
		*result = advice.read_mostly;
		return cudaSuccess;
	case cudaMemRangeAttributeAccessedBy:
		list_users(advice.users, result, size / sizeof *result);
		return cudaSuccess;
	case cudaMemRangeAttributePreferredLocation:
	case cudaMemRangeAttributePreferredLocationId:
		*result = advice.preferred;
		return cudaSuccess;
	case cudaMemRangeAttributePreferredLocationType:
		*result = type_of(advice.preferred);
		return cudaSuccess;
	case cudaMemRangeAttributeLastPrefetchLocation:
	case cudaMemRangeAttributeLastPrefetchLocationId:
		*result = advice.prefetched;
		return cudaSuccess;
	case cudaMemRangeAttributeLastPrefetchLocationType:
		*result = type_of(advice.prefetched);
		return cudaSuccess;
	}
	return rt_invalid("there is no attribute %d of a range", attribute);
}

cudaError_t
cudaMemRangeGetAttributes(void **results, size_t *sizes,
    enum cudaMemRangeAttribute *attributes, size_t count, const void *pointer,
    size_t size)
{
	RT_API_CALL;
	cudaError_t error = results && sizes && attributes
	    ? check_range(pointer, size, cudaCpuDeviceId)
	    : rt_null_argument();

	for (size_t i = 0; i < count && !error; i++)
		error = read_advice(rt_advice_common(rt_block_find(pointer, 1),
					pointer, size),
		    attributes[i], results[i], sizes[i]);
	return rt_result(error);
}

cudaError_t
cudaMemRangeGetAttribute(void *result, size_t result_size,
    enum cudaMemRangeAttribute attribute, const void *pointer, size_t size)
{
	return cudaMemRangeGetAttributes(&result, &result_size, &attribute, 1,
	    pointer, size);
}

cudaError_t
cudaStreamAttachMemAsync(cudaStream_t stream, void *pointer, size_t size,
    unsigned flags)
{
	RT_API_CALL;
	struct rt_stream *found;

	if (flags != cudaMemAttachGlobal && flags != cudaMemAttachHost &&
	    flags != cudaMemAttachSingle)
		return rt_result(rt_invalid("bad flags for managed memory"));

	cudaError_t error = rt_stream_find(stream, &found);

	return rt_result(
	    error ? error : check_range(pointer, size, cudaCpuDeviceId));
}
