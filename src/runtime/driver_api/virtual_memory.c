/* Reserving addresses, and mapping memory there: see memory/reservation.c. */
#include "config.h"

#include <unistd.h>

#include "runtime/driver_api/driver_api.h"

static cudaError_t
device_at(CUmemLocation location, struct rt_device **device)
{
	if (location.type == CU_MEM_LOCATION_TYPE_DEVICE)
		return rt_device_at(location.id, device);
	if (location.type == CU_MEM_LOCATION_TYPE_INVALID ||
	    location.type > CU_MEM_LOCATION_TYPE_HOST_NUMA_CURRENT)
		return rt_invalid("bad type of location");
	return rt_refuse(cudaErrorNotSupported,
	    "mapping the host's memory, or for the host, is not supported");
}

/* Compression is a hint. */
static cudaError_t
device_for(const CUmemAllocationProp *properties, struct rt_device **device)
{
	if (!properties || properties->type != CU_MEM_ALLOCATION_TYPE_PINNED)
		return rt_invalid("null properties, or a bad type");
	if (properties->requestedHandleTypes ||
	    properties->allocFlags.gpuDirectRDMACapable ||
	    properties->allocFlags.usage)
		return rt_refuse(cudaErrorNotSupported,
		    "memory for another process, a network card or a sparse array is not supported");
	return device_at(properties->location, device);
}

static cudaError_t
get_granularity(size_t *size, const CUmemAllocationProp *properties,
    CUmemAllocationGranularity_flags flags)
{
	struct rt_device *device;
	cudaError_t error = flags > CU_MEM_ALLOC_GRANULARITY_RECOMMENDED
	    ? rt_invalid("bad flags")
	    : device_for(properties, &device);

	return error ? error : RT_GIVE(size, RT_GRANULE);
}

CUresult
cuMemGetAllocationGranularity(size_t *size,
    const CUmemAllocationProp *properties,
    CUmemAllocationGranularity_flags flags)
{
	return RT_AFTER_INIT(get_granularity(size, properties, flags));
}

/* Reservations */

/* The address that the program wants is a hint. */
static cudaError_t
reserve(CUdeviceptr *pointer, size_t size, size_t alignment, CUdeviceptr wanted,
    unsigned long long flags)
{
	struct rt_reservation *reservation;
	struct rt_device *device;

	if (!pointer || !size || (size | wanted) % sysconf(_SC_PAGESIZE) ||
	    alignment & (alignment - 1) || flags)
		return rt_invalid(
		    "null pointer, or a bad size, alignment, address or flags");

	cudaError_t error = rt_device_current(&device);
	if (!error)
		error = rt_reservation_create(device, size, alignment,
		    &reservation);
	if (!error)
		*pointer = (uintptr_t)reservation->start;
	return error;
}

CUresult
cuMemAddressReserve(CUdeviceptr *pointer, size_t size, size_t alignment,
    CUdeviceptr wanted, unsigned long long flags)
{
	return RT_AFTER_INIT(reserve(pointer, size, alignment, wanted, flags));
}

static cudaError_t
free_addresses(const char *start, size_t size)
{
	struct rt_reservation *reservation = rt_reservation_find(start);

	if (!reservation || reservation->start != start ||
	    reservation->size != size)
		return rt_invalid("%zu bytes at %p are not a reservation", size,
		    (const void *)start);
	return rt_reservation_free(reservation);
}

CUresult
cuMemAddressFree(CUdeviceptr pointer, size_t size)
{
	return RT_AFTER_INIT(free_addresses(rt_pointer(pointer), size));
}

/* Chunks */

static cudaError_t
create(CUmemGenericAllocationHandle *handle, size_t size,
    const CUmemAllocationProp *properties, unsigned long long flags)
{
	struct rt_device *device;
	struct rt_chunk *chunk;
	cudaError_t error = !handle || !size || size % RT_GRANULE || flags
	    ? rt_invalid("null pointer, or a bad size or flags")
	    : device_for(properties, &device);

	if (!error)
		error = rt_chunk_create(device, size, &chunk);
	if (!error)
		*handle = (uintptr_t)chunk->handle;
	return error;
}

CUresult
cuMemCreate(CUmemGenericAllocationHandle *memory, size_t size,
    const CUmemAllocationProp *properties, unsigned long long flags)
{
	return RT_AFTER_INIT(create(memory, size, properties, flags));
}

static cudaError_t
find(CUmemGenericAllocationHandle handle, struct rt_chunk **chunk)
{
	*chunk = rt_handle_object(RT_CHUNK, rt_pointer(handle));
	return *chunk && (*chunk)->references
	    ? cudaSuccess
	    : rt_invalid("the handle of memory is not a live one");
}

static cudaError_t
find_mapped(const void *address, struct rt_chunk **chunk)
{
	*chunk = rt_chunk_mapped_at(address);
	return *chunk ? cudaSuccess
		      : rt_invalid("nothing is mapped at %p", address);
}

static cudaError_t
release(CUmemGenericAllocationHandle handle)
{
	struct rt_chunk *chunk;
	cudaError_t error = find(handle, &chunk);

	if (!error)
		rt_chunk_release(chunk);
	return error;
}

CUresult
cuMemRelease(CUmemGenericAllocationHandle memory)
{
	return RT_AFTER_INIT(release(memory));
}

static cudaError_t
retain(CUmemGenericAllocationHandle *handle, const void *address)
{
	struct rt_chunk *chunk;
	cudaError_t error = find_mapped(address, &chunk);

	if (!error)
		error = RT_GIVE(handle, (uintptr_t)chunk->handle);
	if (!error)
		chunk->references++;
	return error;
}

CUresult
cuMemRetainAllocationHandle(CUmemGenericAllocationHandle *memory, void *address)
{
	return RT_AFTER_INIT(retain(memory, address));
}

static cudaError_t
describe(CUmemAllocationProp *properties, CUmemGenericAllocationHandle handle)
{
	struct rt_chunk *chunk;
	cudaError_t error =
	    properties ? find(handle, &chunk) : rt_null_argument();

	if (!error)
		*properties = (CUmemAllocationProp){
		    .type = CU_MEM_ALLOCATION_TYPE_PINNED,
		    .location = {CU_MEM_LOCATION_TYPE_DEVICE,
			chunk->device->ordinal},
		};
	return error;
}

CUresult
cuMemGetAllocationPropertiesFromHandle(CUmemAllocationProp *properties,
    CUmemGenericAllocationHandle memory)
{
	return RT_AFTER_INIT(describe(properties, memory));
}

/* Mapping */

static bool
reaches(const struct rt_device *device, const struct rt_reservation *home)
{
	return device == home->block->device ||
	    rt_devices_are_peers(device, home->block->device);
}

static cudaError_t
map(char *address, size_t size, size_t offset,
    CUmemGenericAllocationHandle handle, unsigned long long flags)
{
	const struct rt_reservation *home = rt_reservation_find(address);
	struct rt_chunk *chunk;
	cudaError_t error = find(handle, &chunk);

	if (error)
		return error;
	if (!size || ((uintptr_t)address | size | offset) % RT_GRANULE ||
	    !rt_fits(offset, size, chunk->size) || flags)
		return rt_invalid("bad address, size, offset or flags");
	if (size < chunk->size)
		return rt_refuse(cudaErrorNotSupported,
		    "mapping a part of a handle's memory is not supported");
	if (home && !reaches(chunk->device, home))
		return rt_refuse(cudaErrorNotSupported,
		    "memory of device %d cannot be mapped at addresses that were reserved while device %d was current",
		    chunk->device->ordinal, home->block->device->ordinal);
	return rt_chunk_map(chunk, address);
}

CUresult
cuMemMap(CUdeviceptr pointer, size_t size, size_t offset,
    CUmemGenericAllocationHandle memory, unsigned long long flags)
{
	return RT_AFTER_INIT(
	    map(rt_pointer(pointer), size, offset, memory, flags));
}

/* Fails unless whole mappings fill the range. */
static cudaError_t
check_range(const char *start, size_t size)
{
	size_t at = 0;

	do {
		const struct rt_chunk *chunk = rt_chunk_mapped_at(start + at);

		if (!chunk || chunk->address != start + at ||
		    chunk->size > size - at)
			return rt_invalid(
			    "%zu bytes at %p are not whole mappings", size,
			    (const void *)start);
		at += chunk->size;
	} while (at < size);
	return cudaSuccess;
}

static cudaError_t
unmap(const char *start, size_t size)
{
	cudaError_t error = check_range(start, size);

	if (!error) /* any of them may be copying the memory */
		error = rt_devices_wait();
	if (!error) /* again, since other threads ran meanwhile */
		error = check_range(start, size);
	for (size_t at = 0; at < size && !error;) {
		struct rt_chunk *chunk = rt_chunk_mapped_at(start + at);

		at += chunk->size;
		rt_chunk_unmap(chunk);
	}
	return error;
}

CUresult
cuMemUnmap(CUdeviceptr pointer, size_t size)
{
	return RT_AFTER_INIT(unmap(rt_pointer(pointer), size));
}

/* Access.  It is only remembered, since OpenCL cannot protect pages. */

static cudaError_t
check_access(const CUmemAccessDesc *access, const struct rt_reservation *home)
{
	struct rt_device *device;
	cudaError_t error = device_at(access->location, &device);

	if (error || access->flags == CU_MEM_ACCESS_FLAGS_PROT_NONE)
		return error;
	if (access->flags != CU_MEM_ACCESS_FLAGS_PROT_READ &&
	    access->flags != CU_MEM_ACCESS_FLAGS_PROT_READWRITE)
		return rt_invalid("bad flags of access");
	return reaches(device, home)
	    ? cudaSuccess
	    : rt_fail(cudaErrorInvalidDevice,
		  "memory can be open only to its own device and to peers");
}

static cudaError_t
set_access(const char *start, size_t size, const CUmemAccessDesc *accesses,
    size_t count)
{
	cudaError_t error = accesses && count
	    ? check_range(start, size)
	    : rt_invalid("no access is given");

	for (size_t i = 0; i < count && !error; i++)
		error = check_access(&accesses[i], rt_reservation_find(start));
	for (size_t at = 0; at < size && !error;) {
		struct rt_chunk *chunk = rt_chunk_mapped_at(start + at);

		for (size_t i = 0; i < count; i++)
			chunk->access[accesses[i].location.id] =
			    accesses[i].flags;
		at += chunk->size;
	}
	return error;
}

CUresult
cuMemSetAccess(CUdeviceptr pointer, size_t size,
    const CUmemAccessDesc *accesses, size_t count)
{
	return RT_AFTER_INIT(
	    set_access(rt_pointer(pointer), size, accesses, count));
}

static cudaError_t
get_access(unsigned long long *flags, const CUmemLocation *location,
    const void *address)
{
	struct rt_device *device;
	struct rt_chunk *chunk;
	cudaError_t error =
	    location ? device_at(*location, &device) : rt_null_argument();

	if (!error)
		error = find_mapped(address, &chunk);
	return error ? error : RT_GIVE(flags, chunk->access[device->ordinal]);
}

CUresult
cuMemGetAccess(unsigned long long *flags, const CUmemLocation *location,
    CUdeviceptr pointer)
{
	return RT_AFTER_INIT(get_access(flags, location, rt_pointer(pointer)));
}
