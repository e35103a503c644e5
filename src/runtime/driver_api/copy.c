/* Copies and fills. */
#include "config.h"

#include "runtime/driver_api/driver_api.h"

#define H_TO_D cudaMemcpyHostToDevice
#define D_TO_H cudaMemcpyDeviceToHost
#define D_TO_D cudaMemcpyDeviceToDevice

CUresult
cuMemcpy(CUdeviceptr to, CUdeviceptr from, size_t size)
{
	return RT_IN_CONTEXT(cudaMemcpy(rt_pointer(to), rt_pointer(from), size,
	    cudaMemcpyDefault));
}

CUresult
cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t size, CUstream stream)
{
	return RT_IN_CONTEXT(cudaMemcpyAsync(rt_pointer(to), rt_pointer(from),
	    size, cudaMemcpyDefault, stream));
}

CUresult
cuMemcpyHtoD(CUdeviceptr to, const void *from, size_t size)
{
	return RT_IN_CONTEXT(cudaMemcpy(rt_pointer(to), from, size, H_TO_D));
}

CUresult
cuMemcpyHtoDAsync(CUdeviceptr to, const void *from, size_t size,
    CUstream stream)
{
	return RT_IN_CONTEXT(
	    cudaMemcpyAsync(rt_pointer(to), from, size, H_TO_D, stream));
}

CUresult
cuMemcpyDtoH(void *to, CUdeviceptr from, size_t size)
{
	return RT_IN_CONTEXT(cudaMemcpy(to, rt_pointer(from), size, D_TO_H));
}

CUresult
cuMemcpyDtoHAsync(void *to, CUdeviceptr from, size_t size, CUstream stream)
{
	return RT_IN_CONTEXT(
	    cudaMemcpyAsync(to, rt_pointer(from), size, D_TO_H, stream));
}

CUresult
cuMemcpyDtoD(CUdeviceptr to, CUdeviceptr from, size_t size)
{
	return RT_IN_CONTEXT(
	    cudaMemcpy(rt_pointer(to), rt_pointer(from), size, D_TO_D));
}

CUresult
cuMemcpyDtoDAsync(CUdeviceptr to, CUdeviceptr from, size_t size,
    CUstream stream)
{
	return RT_IN_CONTEXT(cudaMemcpyAsync(rt_pointer(to), rt_pointer(from),
	    size, D_TO_D, stream));
}

/* An address is enough to tell its device, so the contexts are not needed. */
CUresult
cuMemcpyPeer(CUdeviceptr to, RT_UNUSED CUcontext toContext, CUdeviceptr from,
    RT_UNUSED CUcontext fromContext, size_t size)
{
	return cuMemcpyDtoD(to, from, size);
}

CUresult
cuMemcpyPeerAsync(CUdeviceptr to, RT_UNUSED CUcontext toContext,
    CUdeviceptr from, RT_UNUSED CUcontext fromContext, size_t size,
    CUstream stream)
{
	return cuMemcpyDtoDAsync(to, from, size, stream);
}

/* Arrays of one dimension */

CUresult
cuMemcpyHtoA(CUarray to, size_t offset, const void *from, size_t size)
{
	return RT_IN_CONTEXT(
	    cudaMemcpyToArray((cudaArray_t)to, offset, 0, from, size, H_TO_D));
}

CUresult
cuMemcpyHtoAAsync(CUarray to, size_t offset, const void *from, size_t size,
    CUstream stream)
{
	return RT_IN_CONTEXT(cudaMemcpyToArrayAsync((cudaArray_t)to, offset, 0,
	    from, size, H_TO_D, stream));
}

CUresult
cuMemcpyAtoH(void *to, CUarray from, size_t offset, size_t size)
{
	return RT_IN_CONTEXT(cudaMemcpyFromArray(to, (cudaArray_t)from, offset,
	    0, size, D_TO_H));
}

CUresult
cuMemcpyAtoHAsync(void *to, CUarray from, size_t offset, size_t size,
    CUstream stream)
{
	return RT_IN_CONTEXT(cudaMemcpyFromArrayAsync(to, (cudaArray_t)from,
	    offset, 0, size, D_TO_H, stream));
}

CUresult
cuMemcpyDtoA(CUarray to, size_t offset, CUdeviceptr from, size_t size)
{
	return RT_IN_CONTEXT(cudaMemcpyToArray((cudaArray_t)to, offset, 0,
	    rt_pointer(from), size, D_TO_D));
}

CUresult
cuMemcpyAtoD(CUdeviceptr to, CUarray from, size_t offset, size_t size)
{
	return RT_IN_CONTEXT(cudaMemcpyFromArray(rt_pointer(to),
	    (cudaArray_t)from, offset, 0, size, D_TO_D));
}

CUresult
cuMemcpyAtoA(CUarray to, size_t toOffset, CUarray from, size_t fromOffset,
    size_t size)
{
	return RT_IN_CONTEXT(cudaMemcpyArrayToArray((cudaArray_t)to, toOffset,
	    0, (cudaArray_t)from, fromOffset, 0, size, D_TO_D));
}

/* Rectangles and boxes */

/* One end of a copy, as a CUDA_MEMCPY3D has it. */
struct end {
	CUmemorytype type;
	const void *host;
	CUdeviceptr device;
	CUarray array;
	size_t pitch, rows;
	struct cudaPos at;
};

#define END_OF(copy, side) \
	((struct end){(copy)->side##MemoryType, (copy)->side##Host, \
	    (copy)->side##Device, (copy)->side##Array, (copy)->side##Pitch, \
	    (copy)->side##Height, \
	    {(copy)->side##XInBytes, (copy)->side##Y, (copy)->side##Z}})

static cudaError_t
locate(struct end end, struct cudaExtent extent, struct cudaPitchedPtr *place,
    struct cudaPos *at)
{
	struct rt_array *array;

	*at = end.at;
	if (end.type < CU_MEMORYTYPE_HOST || end.type > CU_MEMORYTYPE_UNIFIED)
		return rt_invalid("there is no memory type %d", end.type);
	if (end.type != CU_MEMORYTYPE_ARRAY) {
		/* A pitch or height that the copy does not step by may be 0. */
		*place = make_cudaPitchedPtr(end.type == CU_MEMORYTYPE_HOST
			? (void *)end.host
			: rt_pointer(end.device),
		    end.pitch ? end.pitch : end.at.x + extent.width,
		    extent.width,
		    end.rows ? end.rows : end.at.y + extent.height);
		return cudaSuccess;
	}

	cudaError_t error = rt_array_find((cudaArray_t)end.array, &array);
	if (error)
		return error;
	if (!rt_fits(end.at.y, extent.height, array->rows))
		return rt_invalid("the copy goes outside the array");
	*place = make_cudaPitchedPtr(array->block->address, array->pitch,
	    array->pitch, array->rows);
	return cudaSuccess;
}

cudaError_t
rt_copy_convert(const CUDA_MEMCPY3D *given, struct cudaMemcpy3DParms *copy)
{
	if (!given)
		return rt_null_argument();

	CUmemorytype from = given->srcMemoryType, to = given->dstMemoryType;
	*copy = (struct cudaMemcpy3DParms){
	    .extent = {given->WidthInBytes, given->Height, given->Depth},
	};
	if (from == CU_MEMORYTYPE_UNIFIED || to == CU_MEMORYTYPE_UNIFIED)
		copy->kind = cudaMemcpyDefault;
	else if (from == CU_MEMORYTYPE_HOST)
		copy->kind = to == from ? cudaMemcpyHostToHost : H_TO_D;
	else
		copy->kind = to == CU_MEMORYTYPE_HOST ? D_TO_H : D_TO_D;

	cudaError_t error = locate(END_OF(given, src), copy->extent,
	    &copy->srcPtr, &copy->srcPos);
	return error ? error
		     : locate(END_OF(given, dst), copy->extent, &copy->dstPtr,
			   &copy->dstPos);
}

static cudaError_t
copy_box(const CUDA_MEMCPY3D *given, CUstream stream, bool async)
{
	struct cudaMemcpy3DParms copy;
	cudaError_t error = rt_copy_convert(given, &copy);

	if (error)
		return error;
	return async ? cudaMemcpy3DAsync(&copy, stream) : cudaMemcpy3D(&copy);
}

#define SAME(member) .member = given->member
#define SAME_END(end) \
	SAME(end##XInBytes), SAME(end##Y), SAME(end##MemoryType), \
	    SAME(end##Host), SAME(end##Device), SAME(end##Array), \
	    SAME(end##Pitch)

static cudaError_t
copy_rectangle(const CUDA_MEMCPY2D *given, CUstream stream, bool async)
{
	if (!given)
		return rt_null_argument();
	return copy_box(&(CUDA_MEMCPY3D){SAME_END(src), SAME_END(dst),
			    SAME(WidthInBytes), SAME(Height), .Depth = 1},
	    stream, async);
}

CUresult
cuMemcpy2D(const CUDA_MEMCPY2D *copy)
{
	return RT_IN_CONTEXT(copy_rectangle(copy, NULL, false));
}

CUresult
cuMemcpy2DUnaligned(const CUDA_MEMCPY2D *copy)
{
	return RT_IN_CONTEXT(copy_rectangle(copy, NULL, false));
}

CUresult
cuMemcpy2DAsync(const CUDA_MEMCPY2D *copy, CUstream stream)
{
	return RT_IN_CONTEXT(copy_rectangle(copy, stream, true));
}

CUresult
cuMemcpy3D(const CUDA_MEMCPY3D *copy)
{
	return RT_IN_CONTEXT(copy_box(copy, NULL, false));
}

CUresult
cuMemcpy3DAsync(const CUDA_MEMCPY3D *copy, CUstream stream)
{
	return RT_IN_CONTEXT(copy_box(copy, stream, true));
}

/* The contexts of these two are where a CUDA_MEMCPY3D has reserved members. */
CUresult
cuMemcpy3DPeer(const CUDA_MEMCPY3D_PEER *copy)
{
	return RT_IN_CONTEXT(
	    copy_box((const CUDA_MEMCPY3D *)copy, NULL, false));
}

CUresult
cuMemcpy3DPeerAsync(const CUDA_MEMCPY3D_PEER *copy, CUstream stream)
{
	return RT_IN_CONTEXT(
	    copy_box((const CUDA_MEMCPY3D *)copy, stream, true));
}

/* The four fills for elements of one size. */
#define FILL(type, pitch, width, height, stream, async) \
	RT_IN_CONTEXT(rt_fill((struct cudaMemsetParams){rt_pointer(to), pitch, \
				  value, sizeof(type), width, height}, \
	    stream, async))
#define FILLS(bits, type) \
	CUresult cuMemsetD##bits(CUdeviceptr to, type value, size_t count) \
	{ \
		return FILL(type, 0, count, 1, NULL, false); \
	} \
	CUresult cuMemsetD##bits##Async(CUdeviceptr to, type value, \
	    size_t count, CUstream stream) \
	{ \
		return FILL(type, 0, count, 1, stream, true); \
	} \
	CUresult cuMemsetD2D##bits(CUdeviceptr to, size_t pitch, type value, \
	    size_t width, size_t height) \
	{ \
		return FILL(type, pitch, width, height, NULL, false); \
	} \
	CUresult cuMemsetD2D##bits##Async(CUdeviceptr to, size_t pitch, \
	    type value, size_t width, size_t height, CUstream stream) \
	{ \
		return FILL(type, pitch, width, height, stream, true); \
	}

FILLS(8, unsigned char)
FILLS(16, unsigned short)
FILLS(32, unsigned)
