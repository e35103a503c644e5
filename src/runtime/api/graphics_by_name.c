/*
 * The cudaGL calls: choosing a device, and the interop of CUDA 2, in which a
 * buffer goes by its OpenGL name.  Old courses still use it.
 */
#include "config.h"

#include "heddle/api/gl_api.h"
#include "runtime/api/api.h"
#include "runtime/opengl/opengl.h"

cudaError_t
cudaGLSetGLDevice(int device)
{
	RT_API_CALL;
	return cudaSetDevice(device);
}

/* Every device copies alike, so the answer is the one that is in use. */
cudaError_t
cudaGLGetDevices(unsigned *count, int *devices, unsigned room,
    enum cudaGLDeviceList list)
{
	RT_API_CALL;
	cudaError_t error =
	    count && (devices || !room) ? rt_gl_begin() : rt_null_argument();

	if (!error &&
	    (list < cudaGLDeviceListAll || list > cudaGLDeviceListNextFrame))
		error = rt_invalid("there is no list %d", list);
	if (!error && room)
		error = cudaGetDevice(devices);
	if (!error)
		*count = 1;
	return rt_result(error);
}

cudaError_t
cudaGLRegisterBufferObject(unsigned buffer)
{
	RT_API_CALL;
	cudaGraphicsResource_t resource;

	return cudaGraphicsGLRegisterBuffer(&resource, buffer, 0);
}

cudaError_t
cudaGLUnregisterBufferObject(unsigned buffer)
{
	RT_API_CALL;
	return cudaGraphicsUnregisterResource(rt_graphics_of_buffer(buffer));
}

cudaError_t
cudaGLSetBufferObjectMapFlags(unsigned buffer, unsigned flags)
{
	RT_API_CALL;
	return cudaGraphicsResourceSetMapFlags(rt_graphics_of_buffer(buffer),
	    flags);
}

cudaError_t
cudaGLMapBufferObjectAsync(void **pointer, unsigned buffer, cudaStream_t stream)
{
	RT_API_CALL;
	cudaGraphicsResource_t resource = rt_graphics_of_buffer(buffer);
	cudaError_t error = pointer
	    ? cudaGraphicsMapResources(1, &resource, stream)
	    : rt_null_argument();

	return rt_result(error ? error
			       : cudaGraphicsResourceGetMappedPointer(pointer,
				     NULL, resource));
}

cudaError_t
cudaGLMapBufferObject(void **pointer, unsigned buffer)
{
	RT_API_CALL;
	return cudaGLMapBufferObjectAsync(pointer, buffer, NULL);
}

cudaError_t
cudaGLUnmapBufferObjectAsync(unsigned buffer, cudaStream_t stream)
{
	RT_API_CALL;
	cudaGraphicsResource_t resource = rt_graphics_of_buffer(buffer);

	return cudaGraphicsUnmapResources(1, &resource, stream);
}

cudaError_t
cudaGLUnmapBufferObject(unsigned buffer)
{
	RT_API_CALL;
	return cudaGLUnmapBufferObjectAsync(buffer, NULL);
}
