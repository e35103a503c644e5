/* The runtime calls for CUDA arrays, textures and surfaces. */
#ifndef HEDDLE_API_TEXTURE_API_H
#define HEDDLE_API_TEXTURE_API_H

#include "../../cuda_runtime_api.h"
#include "../../texture_types.h"

__HEDDLE_BEGIN_C

struct cudaChannelFormatDesc cudaCreateChannelDesc(
    int x, int y, int z, int w, enum cudaChannelFormatKind kind);

/* Arrays */

cudaError_t cudaMallocArray(cudaArray_t *array,
    const struct cudaChannelFormatDesc *format, size_t width,
    size_t height __HEDDLE_DEFAULT(0), unsigned flags __HEDDLE_DEFAULT(0));
cudaError_t cudaMalloc3DArray(cudaArray_t *array,
    const struct cudaChannelFormatDesc *format, struct cudaExtent extent,
    unsigned flags __HEDDLE_DEFAULT(0));
cudaError_t cudaFreeArray(cudaArray_t array);
cudaError_t cudaArrayGetInfo(struct cudaChannelFormatDesc *format,
    struct cudaExtent *extent, unsigned *flags, cudaArray_t array);
cudaError_t cudaGetChannelDesc(
    struct cudaChannelFormatDesc *format, cudaArray_const_t array);

/* Copies; x and width are in bytes. */

cudaError_t cudaMemcpyToArray(cudaArray_t array, size_t x, size_t y,
    const void *from, size_t size, enum cudaMemcpyKind kind)
    __HEDDLE_STREAMED(cudaMemcpyToArray);
cudaError_t cudaMemcpyToArrayAsync(cudaArray_t array, size_t x, size_t y,
    const void *from, size_t size, enum cudaMemcpyKind kind,
    cudaStream_t stream __HEDDLE_DEFAULT(0))
    __HEDDLE_STREAMED(cudaMemcpyToArrayAsync);
cudaError_t cudaMemcpyFromArray(void *to, cudaArray_const_t array, size_t x,
    size_t y, size_t size, enum cudaMemcpyKind kind)
    __HEDDLE_STREAMED(cudaMemcpyFromArray);
cudaError_t cudaMemcpyFromArrayAsync(void *to, cudaArray_const_t array, size_t x,
    size_t y, size_t size, enum cudaMemcpyKind kind,
    cudaStream_t stream __HEDDLE_DEFAULT(0))
    __HEDDLE_STREAMED(cudaMemcpyFromArrayAsync);
cudaError_t cudaMemcpyArrayToArray(cudaArray_t to, size_t toX, size_t toY,
    cudaArray_const_t array, size_t fromX, size_t fromY, size_t size,
    enum cudaMemcpyKind kind __HEDDLE_DEFAULT(cudaMemcpyDeviceToDevice))
    __HEDDLE_STREAMED(cudaMemcpyArrayToArray);
cudaError_t cudaMemcpy2DToArray(cudaArray_t array, size_t x, size_t y,
    const void *from, size_t pitch, size_t width, size_t height,
    enum cudaMemcpyKind kind) __HEDDLE_STREAMED(cudaMemcpy2DToArray);
cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t array, size_t x, size_t y,
    const void *from, size_t pitch, size_t width, size_t height,
    enum cudaMemcpyKind kind, cudaStream_t stream __HEDDLE_DEFAULT(0))
    __HEDDLE_STREAMED(cudaMemcpy2DToArrayAsync);
cudaError_t cudaMemcpy2DFromArray(void *to, size_t pitch,
    cudaArray_const_t array, size_t x, size_t y, size_t width, size_t height,
    enum cudaMemcpyKind kind) __HEDDLE_STREAMED(cudaMemcpy2DFromArray);
cudaError_t cudaMemcpy2DFromArrayAsync(void *to, size_t pitch,
    cudaArray_const_t array, size_t x, size_t y, size_t width, size_t height,
    enum cudaMemcpyKind kind, cudaStream_t stream __HEDDLE_DEFAULT(0))
    __HEDDLE_STREAMED(cudaMemcpy2DFromArrayAsync);
cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t to, size_t toX, size_t toY,
    cudaArray_const_t array, size_t fromX, size_t fromY, size_t width,
    size_t height,
    enum cudaMemcpyKind kind __HEDDLE_DEFAULT(cudaMemcpyDeviceToDevice))
    __HEDDLE_STREAMED(cudaMemcpy2DArrayToArray);

/* Objects */

cudaError_t cudaCreateTextureObject(cudaTextureObject_t *object,
    const struct cudaResourceDesc *resource,
    const struct cudaTextureDesc *sampling,
    const struct cudaResourceViewDesc *view);
cudaError_t cudaDestroyTextureObject(cudaTextureObject_t object);
cudaError_t cudaGetTextureObjectResourceDesc(
    struct cudaResourceDesc *resource, cudaTextureObject_t object);
cudaError_t cudaGetTextureObjectTextureDesc(
    struct cudaTextureDesc *sampling, cudaTextureObject_t object);
cudaError_t cudaCreateSurfaceObject(
    cudaSurfaceObject_t *object, const struct cudaResourceDesc *resource);
cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t object);
cudaError_t cudaGetSurfaceObjectResourceDesc(
    struct cudaResourceDesc *resource, cudaSurfaceObject_t object);

/* References */

cudaError_t cudaBindTexture(size_t *offset,
    const struct textureReference *reference, const void *memory,
    const struct cudaChannelFormatDesc *format,
    size_t size __HEDDLE_DEFAULT(UINT_MAX));
cudaError_t cudaBindTexture2D(size_t *offset,
    const struct textureReference *reference, const void *memory,
    const struct cudaChannelFormatDesc *format, size_t width, size_t height,
    size_t pitch);
cudaError_t cudaBindTextureToArray(const struct textureReference *reference,
    cudaArray_const_t array, const struct cudaChannelFormatDesc *format);
cudaError_t cudaUnbindTexture(const struct textureReference *reference);
cudaError_t cudaGetTextureAlignmentOffset(
    size_t *offset, const struct textureReference *reference);
cudaError_t cudaGetTextureReference(
    const struct textureReference **reference, const void *symbol);
cudaError_t cudaBindSurfaceToArray(const struct surfaceReference *reference,
    cudaArray_const_t array, const struct cudaChannelFormatDesc *format);

/* What the compiler calls. */

void __cudaRegisterTexture(void **module, char *shadow, char *deviceAddress,
    const char *name, int type, int normalized, int external);
void __cudaRegisterSurface(void **module, char *shadow, char *deviceAddress,
    const char *name, int type, int external);

__HEDDLE_END_C

#endif
