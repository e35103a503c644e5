/* Allocating and freeing memory, and advice about it. */
#include "config.h"

#include "runtime/driver_api/driver_api.h"

/* So the runtime API can write an address straight into a CUdeviceptr. */
_Static_assert(sizeof(CUdeviceptr) == sizeof(void *), "addresses have 64 bits");

/* The runtime API takes an empty allocation, and this one does not. */
#define UNLESS_EMPTY(size, work) \
	((size) ? (work) : rt_invalid("an allocation cannot be empty"))

static struct cudaMemLocation
location_of(CUmemLocation location)
{
	return (struct cudaMemLocation){(enum cudaMemLocationType)location.type,
	    location.id};
}

CUresult
cuMemGetInfo(size_t *available, size_t *total)
{
	return RT_IN_CONTEXT(cudaMemGetInfo(available, total));
}

CUresult
cuMemAlloc(CUdeviceptr *pointer, size_t size)
{
	return RT_IN_CONTEXT(
	    UNLESS_EMPTY(size, cudaMalloc((void **)pointer, size)));
}

static cudaError_t
allocate_rows(CUdeviceptr *pointer, size_t *pitch, size_t width, size_t height,
    unsigned element_size)
{
	if (element_size != 4 && element_size != 8 && element_size != 16)
		return rt_invalid("an element has 4, 8 or 16 bytes");
	return UNLESS_EMPTY(width && height,
	    cudaMallocPitch((void **)pointer, pitch, width, height));
}

CUresult
cuMemAllocPitch(CUdeviceptr *pointer, size_t *pitch, size_t width,
    size_t height, unsigned elementSize)
{
	return RT_IN_CONTEXT(
	    allocate_rows(pointer, pitch, width, height, elementSize));
}

CUresult
cuMemAllocManaged(CUdeviceptr *pointer, size_t size, unsigned flags)
{
	return RT_IN_CONTEXT(UNLESS_EMPTY(size,
	    cudaMallocManaged((void **)pointer, size, flags)));
}

/* Freeing needs no context: Numba does it from whichever thread collects. */
CUresult
cuMemFree(CUdeviceptr pointer)
{
	return RT_AFTER_INIT(cudaFree(rt_pointer(pointer)));
}

/* Pinned and registered memory */

CUresult
cuMemAllocHost(void **pointer, size_t size)
{
	return RT_IN_CONTEXT(cudaMallocHost(pointer, size));
}

CUresult
cuMemHostAlloc(void **pointer, size_t size, unsigned flags)
{
	return RT_IN_CONTEXT(cudaHostAlloc(pointer, size, flags));
}

CUresult
cuMemFreeHost(void *pointer)
{
	return RT_AFTER_INIT(cudaFreeHost(pointer));
}

CUresult
cuMemHostRegister(void *pointer, size_t size, unsigned flags)
{
	return RT_IN_CONTEXT(cudaHostRegister(pointer, size, flags));
}

CUresult
cuMemHostUnregister(void *pointer)
{
	return RT_AFTER_INIT(cudaHostUnregister(pointer));
}

CUresult
cuMemHostGetDevicePointer(CUdeviceptr *device, void *host, unsigned flags)
{
	return RT_IN_CONTEXT(
	    cudaHostGetDevicePointer((void **)device, host, flags));
}

CUresult
cuMemHostGetFlags(unsigned *flags, void *host)
{
	return RT_IN_CONTEXT(cudaHostGetFlags(flags, host));
}

/* Pools */

CUresult
cuMemAllocAsync(CUdeviceptr *pointer, size_t size, CUstream stream)
{
	return RT_IN_CONTEXT(cudaMallocAsync((void **)pointer, size, stream));
}

CUresult
cuMemAllocFromPoolAsync(CUdeviceptr *pointer, size_t size, CUmemoryPool pool,
    CUstream stream)
{
	return RT_IN_CONTEXT(
	    cudaMallocFromPoolAsync((void **)pointer, size, pool, stream));
}

CUresult
cuMemFreeAsync(CUdeviceptr pointer, CUstream stream)
{
	return RT_IN_CONTEXT(cudaFreeAsync(rt_pointer(pointer), stream));
}

CUresult
cuDeviceGetDefaultMemPool(CUmemoryPool *pool, CUdevice device)
{
	return RT_AFTER_INIT(cudaDeviceGetDefaultMemPool(pool, device));
}

CUresult
cuDeviceGetMemPool(CUmemoryPool *pool, CUdevice device)
{
	return RT_AFTER_INIT(cudaDeviceGetMemPool(pool, device));
}

CUresult
cuDeviceSetMemPool(CUdevice device, CUmemoryPool pool)
{
	return RT_AFTER_INIT(cudaDeviceSetMemPool(device, pool));
}

_Static_assert(sizeof(CUmemPoolProps) == sizeof(struct cudaMemPoolProps),
    "the two are one structure");

CUresult
cuMemPoolCreate(CUmemoryPool *pool, const CUmemPoolProps *properties)
{
	return RT_AFTER_INIT(cudaMemPoolCreate(pool,
	    (const struct cudaMemPoolProps *)properties));
}

CUresult
cuMemPoolDestroy(CUmemoryPool pool)
{
	return RT_AFTER_INIT(cudaMemPoolDestroy(pool));
}

CUresult
cuMemPoolSetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute,
    void *value)
{
	return RT_AFTER_INIT(cudaMemPoolSetAttribute(pool,
	    (enum cudaMemPoolAttr)attribute, value));
}

CUresult
cuMemPoolGetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute,
    void *value)
{
	return RT_AFTER_INIT(cudaMemPoolGetAttribute(pool,
	    (enum cudaMemPoolAttr)attribute, value));
}

_Static_assert(sizeof(CUmemAccessDesc) == sizeof(struct cudaMemAccessDesc),
    "the two are one structure");

CUresult
cuMemPoolSetAccess(CUmemoryPool pool, const CUmemAccessDesc *accesses,
    size_t count)
{
	return RT_AFTER_INIT(cudaMemPoolSetAccess(pool,
	    (const struct cudaMemAccessDesc *)accesses, count));
}

CUresult
cuMemPoolTrimTo(CUmemoryPool pool, size_t keep)
{
	return RT_AFTER_INIT(cudaMemPoolTrimTo(pool, keep));
}

/* Managed memory */

CUresult
cuMemPrefetchAsync(CUdeviceptr pointer, size_t size, CUdevice device,
    CUstream stream)
{
	return RT_IN_CONTEXT(
	    cudaMemPrefetchAsync(rt_pointer(pointer), size, device, stream));
}

CUresult
cuMemPrefetchAsync_v2(CUdeviceptr pointer, size_t size, CUmemLocation location,
    unsigned flags, CUstream stream)
{
	return RT_IN_CONTEXT(cudaMemPrefetchAsync_v2(rt_pointer(pointer), size,
	    location_of(location), flags, stream));
}

CUresult
cuMemAdvise(CUdeviceptr pointer, size_t size, CUmem_advise advice,
    CUdevice device)
{
	return RT_IN_CONTEXT(cudaMemAdvise(rt_pointer(pointer), size,
	    (enum cudaMemoryAdvise)advice, device));
}

CUresult
cuMemAdvise_v2(CUdeviceptr pointer, size_t size, CUmem_advise advice,
    CUmemLocation location)
{
	return RT_IN_CONTEXT(cudaMemAdvise_v2(rt_pointer(pointer), size,
	    (enum cudaMemoryAdvise)advice, location_of(location)));
}

CUresult
cuMemRangeGetAttribute(void *result, size_t resultSize,
    CUmem_range_attribute attribute, CUdeviceptr pointer, size_t size)
{
	return RT_IN_CONTEXT(cudaMemRangeGetAttribute(result, resultSize,
	    (enum cudaMemRangeAttribute)attribute, rt_pointer(pointer), size));
}

CUresult
cuStreamAttachMemAsync(CUstream stream, CUdeviceptr pointer, size_t size,
    unsigned flags)
{
	return RT_IN_CONTEXT(
	    cudaStreamAttachMemAsync(stream, rt_pointer(pointer), size, flags));
}
