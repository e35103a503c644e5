/* The runtime calls on a graphics resource.  gl_api.h has those that make one. */
#ifndef HEDDLE_API_GRAPHICS_API_H
#define HEDDLE_API_GRAPHICS_API_H

typedef struct cudaGraphicsResource *cudaGraphicsResource_t;

enum cudaGraphicsRegisterFlags {
	cudaGraphicsRegisterFlagsNone = 0,
	cudaGraphicsRegisterFlagsReadOnly = 1,
	cudaGraphicsRegisterFlagsWriteDiscard = 2,
	cudaGraphicsRegisterFlagsSurfaceLoadStore = 4,
	cudaGraphicsRegisterFlagsTextureGather = 8
};

enum cudaGraphicsMapFlags {
	cudaGraphicsMapFlagsNone,
	cudaGraphicsMapFlagsReadOnly,
	cudaGraphicsMapFlagsWriteDiscard
};

enum cudaGraphicsCubeFace {
	cudaGraphicsCubeFacePositiveX,
	cudaGraphicsCubeFaceNegativeX,
	cudaGraphicsCubeFacePositiveY,
	cudaGraphicsCubeFaceNegativeY,
	cudaGraphicsCubeFacePositiveZ,
	cudaGraphicsCubeFaceNegativeZ
};

__HEDDLE_BEGIN_C

cudaError_t cudaGraphicsUnregisterResource(cudaGraphicsResource_t resource);
cudaError_t cudaGraphicsResourceSetMapFlags(cudaGraphicsResource_t resource,
    unsigned flags);
cudaError_t cudaGraphicsMapResources(int count,
    cudaGraphicsResource_t *resources, __HEDDLE_STREAM)
    __HEDDLE_STREAMED(cudaGraphicsMapResources);
cudaError_t cudaGraphicsUnmapResources(int count,
    cudaGraphicsResource_t *resources, __HEDDLE_STREAM)
    __HEDDLE_STREAMED(cudaGraphicsUnmapResources);
cudaError_t cudaGraphicsResourceGetMappedPointer(void **pointer, size_t *size,
    cudaGraphicsResource_t resource);
cudaError_t cudaGraphicsSubResourceGetMappedArray(cudaArray_t *array,
    cudaGraphicsResource_t resource, unsigned index, unsigned level);

__HEDDLE_END_C

#endif
