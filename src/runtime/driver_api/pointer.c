/* What can be asked of a pointer. */
#include "config.h"

#include <string.h>

#include "runtime/driver_api/driver_api.h"

#define ATTRIBUTE(name) CU_POINTER_ATTRIBUTE_##name

/* The bytes of each attribute's value, or 0 if it is not supported. */
static const unsigned char sizes[] = {
    [ATTRIBUTE(CONTEXT)] = sizeof(CUcontext),
    [ATTRIBUTE(MEMORY_TYPE)] = sizeof(unsigned),
    [ATTRIBUTE(DEVICE_POINTER)] = sizeof(CUdeviceptr),
    [ATTRIBUTE(HOST_POINTER)] = sizeof(void *),
    [ATTRIBUTE(SYNC_MEMOPS)] = sizeof(bool),
    [ATTRIBUTE(IS_MANAGED)] = sizeof(bool),
    [ATTRIBUTE(DEVICE_ORDINAL)] = sizeof(int),
    [ATTRIBUTE(IS_LEGACY_CUDA_IPC_CAPABLE)] = sizeof(bool),
    [ATTRIBUTE(RANGE_START_ADDR)] = sizeof(CUdeviceptr),
    [ATTRIBUTE(RANGE_SIZE)] = sizeof(size_t),
    [ATTRIBUTE(MAPPED)] = sizeof(bool),
    [ATTRIBUTE(ALLOWED_HANDLE_TYPES)] = sizeof(cuuint64_t),
    [ATTRIBUTE(IS_GPU_DIRECT_RDMA_CAPABLE)] = sizeof(bool),
};

static cudaError_t
find(CUdeviceptr pointer, struct rt_block **block)
{
	*block = rt_block_find(rt_pointer(pointer), 1);
	return *block
	    ? cudaSuccess
	    : rt_invalid("%p is in no allocation", rt_pointer(pointer));
}

static uint64_t
value_of(CUpointer_attribute attribute, struct rt_block *block, char *pointer)
{
	const struct rt_block *host = block->alias_of ? block->alias_of : block;
	bool on_device = block->kind == RT_KIND_DEVICE && !block->alias_of;
	const struct rt_reservation *reservation = block->reservation;
	void *address = NULL;

	switch (attribute) {
	case ATTRIBUTE(CONTEXT):
		return (uintptr_t)(block->owner
			? block->owner
			: rt_primary_context(block->device));
	case ATTRIBUTE(MEMORY_TYPE):
		return on_device || block->kind == RT_KIND_MANAGED
		    ? CU_MEMORYTYPE_DEVICE
		    : CU_MEMORYTYPE_HOST;
	case ATTRIBUTE(DEVICE_POINTER):
		(void)rt_block_device_address(block, pointer, &address);
		return (uintptr_t)address;
	case ATTRIBUTE(HOST_POINTER):
		return on_device
		    ? 0
		    : (uintptr_t)(host->address + (pointer - block->address));
	case ATTRIBUTE(IS_MANAGED):
		return block->kind == RT_KIND_MANAGED;
	case ATTRIBUTE(DEVICE_ORDINAL):
		return block->device->ordinal;
	case ATTRIBUTE(RANGE_START_ADDR):
		return (uintptr_t)(reservation ? reservation->start
					       : block->address);
	case ATTRIBUTE(RANGE_SIZE):
		return reservation ? reservation->size : block->size;
	case ATTRIBUTE(MAPPED):
		return !reservation || rt_chunk_mapped_at(pointer);
	default:
		return 0;
	}
}

/* With no block, the value is that of memory which CUDA does not know. */
static cudaError_t
store(void *result, CUpointer_attribute attribute, struct rt_block *block,
    CUdeviceptr pointer)
{
	uint64_t value = attribute == ATTRIBUTE(DEVICE_ORDINAL)
	    ? (uint64_t)CU_DEVICE_INVALID
	    : 0;

	if (!result)
		return rt_null_argument();
	if ((unsigned)attribute >= RT_COUNT(sizes) || !sizes[attribute])
		return rt_refuse(cudaErrorNotSupported,
		    "pointer attribute %d is not supported", attribute);
	if (block)
		value = value_of(attribute, block, rt_pointer(pointer));
	memcpy(result, &value, sizes[attribute]); /* the low bytes are first */
	return cudaSuccess;
}

static cudaError_t
get_one(void *value, CUpointer_attribute attribute, CUdeviceptr pointer)
{
	struct rt_block *block;
	cudaError_t error = find(pointer, &block);

	if (error)
		return error;
	if (attribute == ATTRIBUTE(HOST_POINTER) &&
	    !value_of(attribute, block, rt_pointer(pointer)))
		return rt_invalid("the host cannot reach device memory");
	return store(value, attribute, block, pointer);
}

CUresult
cuPointerGetAttribute(void *value, CUpointer_attribute attribute,
    CUdeviceptr pointer)
{
	return RT_AFTER_INIT(get_one(value, attribute, pointer));
}

static cudaError_t
get_many(unsigned count, const CUpointer_attribute *attributes, void **values,
    CUdeviceptr pointer)
{
	struct rt_block *block = rt_block_find(rt_pointer(pointer), 1);
	cudaError_t error =
	    attributes && values ? cudaSuccess : rt_null_argument();

	for (unsigned i = 0; !error && i < count; i++)
		error = store(values[i], attributes[i], block, pointer);
	return error;
}

CUresult
cuPointerGetAttributes(unsigned count, CUpointer_attribute *attributes,
    void **values, CUdeviceptr pointer)
{
	return RT_AFTER_INIT(get_many(count, attributes, values, pointer));
}

static cudaError_t
get_range(CUdeviceptr *start, size_t *size, CUdeviceptr pointer)
{
	const struct rt_block *block = rt_block_find(rt_pointer(pointer), 1);
	const struct rt_chunk *chunk = rt_chunk_mapped_at(rt_pointer(pointer));

	if (!block || (block->reservation && !chunk))
		return rt_fail(cudaErrorSymbolNotFound,
		    "%p is in no allocation", rt_pointer(pointer));
	if (start)
		*start = (uintptr_t)(chunk ? chunk->address : block->address);
	if (size)
		*size = chunk ? chunk->size : block->size;
	return cudaSuccess;
}

CUresult
cuMemGetAddressRange(CUdeviceptr *start, size_t *size, CUdeviceptr pointer)
{
	return RT_IN_CONTEXT(get_range(start, size, pointer));
}
