/* The runtime calls on OpenGL's objects.  GLuint and GLenum are unsigned. */
#ifndef HEDDLE_API_GL_API_H
#define HEDDLE_API_GL_API_H

#include "../../cuda_runtime_api.h"

enum cudaGLDeviceList {
	cudaGLDeviceListAll = 1,
	cudaGLDeviceListCurrentFrame,
	cudaGLDeviceListNextFrame
};

enum cudaGLMapFlags {
	cudaGLMapFlagsNone,
	cudaGLMapFlagsReadOnly,
	cudaGLMapFlagsWriteDiscard
};

__HEDDLE_BEGIN_C

cudaError_t cudaGraphicsGLRegisterBuffer(cudaGraphicsResource_t *resource,
    unsigned buffer, unsigned flags);
cudaError_t cudaGraphicsGLRegisterImage(cudaGraphicsResource_t *resource,
    unsigned image, unsigned target, unsigned flags);
cudaError_t cudaGLGetDevices(unsigned *count, int *devices, unsigned room,
    enum cudaGLDeviceList list);

/* Deprecated in CUDA. */
cudaError_t cudaGLSetGLDevice(int device);
cudaError_t cudaGLRegisterBufferObject(unsigned buffer);
cudaError_t cudaGLUnregisterBufferObject(unsigned buffer);
cudaError_t cudaGLSetBufferObjectMapFlags(unsigned buffer, unsigned flags);
cudaError_t cudaGLMapBufferObject(void **pointer, unsigned buffer);
cudaError_t cudaGLMapBufferObjectAsync(void **pointer, unsigned buffer,
    cudaStream_t stream);
cudaError_t cudaGLUnmapBufferObject(unsigned buffer);
cudaError_t cudaGLUnmapBufferObjectAsync(unsigned buffer, cudaStream_t stream);

__HEDDLE_END_C

#endif
