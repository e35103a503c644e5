/* The copy and fill calls of the API, each put in the most general form. */
#include "config.h"

#include "runtime/api/api.h"

static cudaError_t
copy(struct cudaMemcpy3DParms parameters, cudaStream_t handle, bool async)
{
	struct rt_stream *stream;
	cudaError_t error = rt_stream_find(handle, &stream);

	if (error || !stream->capture)
		return error ? error
			     : rt_copy_issue(stream, &parameters, async);
	error =
	    async ? rt_copy_check(&parameters) : rt_capture_forbid_in(stream);
	return error
	    ? error
	    : rt_operation_submit(stream,
		  &(struct rt_operation){.type = cudaGraphNodeTypeMemcpy,
		      .copy = parameters});
}

static struct cudaMemcpy3DParms
planar(void *to, size_t toPitch, const void *from, size_t fromPitch,
    size_t width, size_t height, enum cudaMemcpyKind kind)
{
	return (struct cudaMemcpy3DParms){
	    .dstPtr = {to, toPitch, width, height},
	    .srcPtr = {(void *)from, fromPitch, width, height},
	    .extent = {width, height, 1},
	    .kind = kind,
	};
}

struct cudaMemcpy3DParms
rt_copy_linear(void *to, const void *from, size_t size,
    enum cudaMemcpyKind kind)
{
	return planar(to, size, from, size, size, 1, kind);
}

cudaError_t
cudaMemcpy(void *to, const void *from, size_t size, enum cudaMemcpyKind kind)
{
	RT_API_CALL;
	return rt_result(
	    copy(rt_copy_linear(to, from, size, kind), NULL, false));
}

cudaError_t
cudaMemcpyAsync(void *to, const void *from, size_t size,
    enum cudaMemcpyKind kind, cudaStream_t stream)
{
	RT_API_CALL;
	return rt_result(
	    copy(rt_copy_linear(to, from, size, kind), stream, true));
}

static cudaError_t
check_devices(int first, int second)
{
	struct rt_device *device;
	cudaError_t error = rt_device_at(first, &device);

	return error ? error : rt_device_at(second, &device);
}

cudaError_t
cudaMemcpyPeer(void *to, int toDevice, const void *from, int fromDevice,
    size_t size)
{
	RT_API_CALL;
	cudaError_t error = check_devices(toDevice, fromDevice);

	return rt_result(error
		? error
		: cudaMemcpy(to, from, size, cudaMemcpyDeviceToDevice));
}

cudaError_t
cudaMemcpyPeerAsync(void *to, int toDevice, const void *from, int fromDevice,
    size_t size, cudaStream_t stream)
{
	RT_API_CALL;
	cudaError_t error = check_devices(toDevice, fromDevice);

	return rt_result(error ? error
			       : cudaMemcpyAsync(to, from, size,
				     cudaMemcpyDeviceToDevice, stream));
}

cudaError_t
cudaMemcpy2D(void *to, size_t toPitch, const void *from, size_t fromPitch,
    size_t width, size_t height, enum cudaMemcpyKind kind)
{
	RT_API_CALL;
	return rt_result(
	    copy(planar(to, toPitch, from, fromPitch, width, height, kind),
		NULL, false));
}

cudaError_t
cudaMemcpy2DAsync(void *to, size_t toPitch, const void *from, size_t fromPitch,
    size_t width, size_t height, enum cudaMemcpyKind kind, cudaStream_t stream)
{
	RT_API_CALL;
	return rt_result(
	    copy(planar(to, toPitch, from, fromPitch, width, height, kind),
		stream, true));
}

cudaError_t
cudaMemcpy3D(const struct cudaMemcpy3DParms *parameters)
{
	RT_API_CALL;
	return rt_result(
	    parameters ? copy(*parameters, NULL, false) : rt_null_argument());
}

cudaError_t
cudaMemcpy3DAsync(const struct cudaMemcpy3DParms *parameters,
    cudaStream_t stream)
{
	RT_API_CALL;
	return rt_result(
	    parameters ? copy(*parameters, stream, true) : rt_null_argument());
}

static struct cudaMemsetParams
bytes(void *to, size_t pitch, int value, size_t width, size_t height)
{
	return (struct cudaMemsetParams){.dst = to,
	    .pitch = pitch,
	    .value = (unsigned char)value,
	    .elementSize = 1,
	    .width = width,
	    .height = height};
}

cudaError_t
rt_fill(struct cudaMemsetParams parameters, cudaStream_t handle, bool async)
{
	struct rt_stream *stream;
	cudaError_t error = rt_stream_find(handle, &stream);

	if (error || !stream->capture)
		return error ? error
			     : rt_fill_issue(stream, &parameters, async);
	error = rt_fill_check(&parameters);
	return error
	    ? error
	    : rt_operation_submit(stream,
		  &(struct rt_operation){.type = cudaGraphNodeTypeMemset,
		      .fill = parameters});
}

static cudaError_t
fill_volume(struct cudaPitchedPtr to, int value, struct cudaExtent extent,
    cudaStream_t stream, bool async)
{
	/* A copy onto itself has the same bounds, so nothing is half done. */
	struct cudaMemcpy3DParms whole = {.srcPtr = to,
	    .dstPtr = to,
	    .extent = extent,
	    .kind = cudaMemcpyDeviceToDevice};
	cudaError_t error = extent.width > to.pitch
	    ? rt_invalid("the width exceeds the pitch")
	    : rt_copy_check(&whole);

	if (error || !extent.width || !extent.height)
		return error;
	if (extent.height == to.ysize)
		extent = make_cudaExtent(extent.width,
		    extent.height * extent.depth, 1);
	for (size_t z = 0; z < extent.depth && !error; z++)
		error =
		    rt_fill(bytes((char *)to.ptr + z * to.pitch * to.ysize,
				to.pitch, value, extent.width, extent.height),
			stream, async);
	return error;
}

cudaError_t
cudaMemset(void *to, int value, size_t size)
{
	RT_API_CALL;
	return rt_result(rt_fill(bytes(to, size, value, size, 1), NULL, false));
}

cudaError_t
cudaMemsetAsync(void *to, int value, size_t size, cudaStream_t stream)
{
	RT_API_CALL;
	return rt_result(
	    rt_fill(bytes(to, size, value, size, 1), stream, true));
}

cudaError_t
cudaMemset2D(void *to, size_t pitch, int value, size_t width, size_t height)
{
	RT_API_CALL;
	return rt_result(
	    rt_fill(bytes(to, pitch, value, width, height), NULL, false));
}

cudaError_t
cudaMemset2DAsync(void *to, size_t pitch, int value, size_t width,
    size_t height, cudaStream_t stream)
{
	RT_API_CALL;
	return rt_result(
	    rt_fill(bytes(to, pitch, value, width, height), stream, true));
}

cudaError_t
cudaMemset3D(struct cudaPitchedPtr to, int value, struct cudaExtent extent)
{
	RT_API_CALL;
	return rt_result(fill_volume(to, value, extent, NULL, false));
}

cudaError_t
cudaMemset3DAsync(struct cudaPitchedPtr to, int value, struct cudaExtent extent,
    cudaStream_t stream)
{
	RT_API_CALL;
	return rt_result(fill_volume(to, value, extent, stream, true));
}
