/*
 * Reservations of addresses, and the chunks that a program maps into them.
 *
 * OpenCL cannot put memory at a chosen address.  So a reservation is a block of
 * ordinary device memory, and a chunk's bytes lie where it was last mapped.  They
 * stay there after it is unmapped, since it is usually released next.  They move
 * to the host only when the place is needed, or the chunk is mapped elsewhere.
 */
#include "config.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "runtime/memory/memory.h"

static LIST_HEAD(, rt_reservation) reservations;
/* On each device, the bytes of the chunks that are not mapped. */
static size_t loose_bytes[RT_MAX_DEVICES];

static size_t
whole_granules(size_t size)
{
	return size / RT_GRANULE * RT_GRANULE;
}

/*
 * Programs reserve more than the device has, and then map from the start.  They
 * get a shorter block, which on a GPU must leave room for their other memory.
 */
static size_t
usable_size(const struct rt_device *device, size_t size, size_t alignment)
{
	size_t room = device->native
	    ? device->memory_size
	    : rt_pool_available(device, RT_POOL_DEVICE);

	room = whole_granules(room - rt_min(room, alignment));
	if (size <= room)
		return rt_round_up(size, RT_GRANULE);
	return device->native ? room : whole_granules(room / 2);
}

cudaError_t
rt_reservation_create(struct rt_device *device, size_t size, size_t alignment,
    struct rt_reservation **result)
{
	struct rt_block *block = NULL;

	alignment = rt_max(alignment, RT_GRANULE);

	size_t usable = usable_size(device, size, alignment);
	/* A driver may also have a limit for one allocation. */
	while (usable &&
	    rt_block_allocate_internal(device, RT_KIND_DEVICE,
		usable + alignment, 0, &block))
		usable = whole_granules(usable / 2);
	if (!block)
		return rt_fail(cudaErrorMemoryAllocation,
		    "no room for a reservation on %s", device->name);

	struct rt_reservation *reservation = calloc(1,
	    sizeof *reservation +
		usable / RT_GRANULE * sizeof(struct rt_chunk *));
	if (!reservation) {
		rt_block_release(block);
		return rt_no_memory();
	}
	reservation->block = block;
	reservation->start =
	    block->address + -(uintptr_t)block->address % alignment;
	reservation->size = size;
	reservation->usable = usable;
	block->reservation = reservation;
	device->context.memory.unmapped_bytes += usable;
	LIST_INSERT_HEAD(&reservations, reservation, link);
	*result = reservation;
	return cudaSuccess;
}

static void
destroy_if_unused(struct rt_reservation *reservation)
{
	if (!reservation->freed || reservation->occupied)
		return;
	LIST_REMOVE(reservation, link);
	reservation->block->device->context.memory.unmapped_bytes -=
	    reservation->usable;
	reservation->block->reservation = NULL;
	rt_block_release(reservation->block);
	free(reservation);
}

struct rt_reservation *
rt_reservation_find(const void *address)
{
	const struct rt_block *block = rt_block_find(address, 1);
	struct rt_reservation *found = block ? block->reservation : NULL;

	return found && !found->freed &&
		(uintptr_t)address - (uintptr_t)found->start < found->usable
	    ? found
	    : NULL;
}

static struct rt_chunk **
granule_at(struct rt_reservation *reservation, const char *address)
{
	return &reservation
		    ->granules[(address - reservation->start) / RT_GRANULE];
}

struct rt_chunk *
rt_chunk_mapped_at(const void *address)
{
	struct rt_reservation *reservation = rt_reservation_find(address);
	struct rt_chunk *chunk =
	    reservation ? *granule_at(reservation, address) : NULL;

	return chunk && chunk->mapped ? chunk : NULL;
}

/* Gives the chunk's granules to it, or to none. */
static void
assign_granules(struct rt_chunk *chunk, struct rt_chunk *owner)
{
	for (size_t at = 0; at < chunk->size; at += RT_GRANULE)
		*granule_at(chunk->home, chunk->address + at) = owner;
}

static void
leave_home(struct rt_chunk *chunk)
{
	struct rt_reservation *home = chunk->home;
	char *host = rt_block_on_host(home->block);

	if (host && home->block->device->native)
		(void)madvise(host + (chunk->address - home->block->address),
		    chunk->size, MADV_DONTNEED);
	assign_granules(chunk, NULL);
	home->occupied -= chunk->size;
	chunk->home = NULL;
	destroy_if_unused(home);
}

static cudaError_t
save(struct rt_chunk *chunk)
{
	const struct rt_block *block = chunk->home->block;
	void *bytes = malloc(chunk->size);
	cudaError_t error = bytes
	    ? rt_check(rt_block_read(block, chunk->address - block->address,
			   bytes, chunk->size),
		  "saving unmapped memory")
	    : rt_no_memory();

	if (error) {
		free(bytes);
		return error;
	}
	chunk->saved = bytes;
	leave_home(chunk);
	return cudaSuccess;
}

/* Fails if a chunk is mapped in the range, and may then have saved others. */
static cudaError_t
vacate(struct rt_reservation *reservation, const char *address, size_t size,
    bool saving)
{
	cudaError_t error = cudaSuccess;

	for (size_t at = 0; at < size && !error; at += RT_GRANULE) {
		struct rt_chunk *chunk = *granule_at(reservation, address + at);

		if (chunk && chunk->mapped)
			error = rt_invalid("memory is mapped at %p",
			    (void *)chunk->address);
		else if (chunk && saving)
			error = save(chunk);
	}
	return error;
}

cudaError_t
rt_reservation_free(struct rt_reservation *reservation)
{
	/* A few bytes should not keep a large block. */
	cudaError_t error =
	    vacate(reservation, reservation->start, reservation->usable,
		reservation->occupied < reservation->usable / 2);

	if (!error) {
		reservation->freed = true;
		destroy_if_unused(reservation);
	}
	return error;
}

cudaError_t
rt_chunk_create(struct rt_device *device, size_t size, struct rt_chunk **result)
{
	size_t room = rt_pool_available(device, RT_POOL_DEVICE) +
	    (device->native ? 0 : device->context.memory.unmapped_bytes);

	if (!rt_fits(loose_bytes[device->ordinal], size, room))
		return rt_fail(cudaErrorMemoryAllocation,
		    "no room for %zu bytes on %s", size, device->name);

	struct rt_chunk *chunk = malloc(sizeof *chunk);
	void *handle = chunk ? rt_handle_create(RT_CHUNK, chunk) : NULL;
	if (!handle) {
		free(chunk);
		return rt_no_memory();
	}
	*chunk = (struct rt_chunk){.handle = handle,
	    .device = device,
	    .size = size,
	    .references = 1};
	loose_bytes[device->ordinal] += size;
	*result = chunk;
	return cudaSuccess;
}

static void
destroy_if_unheld(struct rt_chunk *chunk)
{
	if (chunk->references || chunk->mapped)
		return;
	if (chunk->home)
		leave_home(chunk);
	loose_bytes[chunk->device->ordinal] -= chunk->size;
	rt_handle_destroy(chunk->handle);
	free(chunk->saved);
	free(chunk);
}

void
rt_chunk_release(struct rt_chunk *chunk)
{
	chunk->references--;
	destroy_if_unheld(chunk);
}

/* Brings an unmapped chunk's bytes to an address. */
static cudaError_t
move(struct rt_chunk *chunk, struct rt_reservation *home, char *address)
{
	cudaError_t error = vacate(home, address, chunk->size, true);

	if (!error && chunk->home)
		error = save(chunk);
	if (!error && chunk->saved)
		error = rt_check(rt_block_write(home->block,
				     address - home->block->address,
				     chunk->saved, chunk->size),
		    "restoring unmapped memory");
	if (error)
		return error;
	free(chunk->saved);
	chunk->saved = NULL;
	chunk->home = home;
	chunk->address = address;
	home->occupied += chunk->size;
	assign_granules(chunk, chunk);
	return cudaSuccess;
}

/* The error for a range that is not in the usable part of a reservation. */
static cudaError_t
refuse_range(const char *address, size_t size)
{
	const struct rt_reservation *reservation;

	LIST_FOREACH(reservation, &reservations, link)
		if (!reservation->freed &&
		    rt_fits((uintptr_t)address - (uintptr_t)reservation->start,
			size, reservation->size))
			return rt_refuse(cudaErrorMemoryAllocation,
			    "only the first %zu bytes of this reservation of %zu can be mapped",
			    reservation->usable, reservation->size);
	return rt_invalid("%zu bytes at %p are in no reservation", size,
	    (const void *)address);
}

cudaError_t
rt_chunk_map(struct rt_chunk *chunk, char *address)
{
	struct rt_reservation *home = rt_reservation_find(address);

	if (!home ||
	    !rt_fits(address - home->start, chunk->size,
		rt_min(home->usable, home->size)))
		return refuse_range(address, chunk->size);
	if (chunk->mapped && !rt_chunk_mapped_at(address))
		return rt_refuse(cudaErrorNotSupported,
		    "mapping memory at two addresses at once is not supported");

	cudaError_t error =
	    !chunk->mapped && chunk->home == home && chunk->address == address
	    ? cudaSuccess
	    : move(chunk, home, address);
	if (error)
		return error;
	chunk->mapped = true;
	home->block->device->context.memory.unmapped_bytes -= chunk->size;
	loose_bytes[chunk->device->ordinal] -= chunk->size;
	return cudaSuccess;
}

void
rt_chunk_unmap(struct rt_chunk *chunk)
{
	chunk->mapped = false;
	memset(chunk->access, 0, sizeof chunk->access);
	chunk->home->block->device->context.memory.unmapped_bytes +=
	    chunk->size;
	loose_bytes[chunk->device->ordinal] += chunk->size;
	destroy_if_unheld(chunk);
}

void
rt_reservations_discard(const struct rt_device *device)
{
	struct rt_reservation *reservation = LIST_FIRST(&reservations);

	for (struct rt_reservation *next; reservation; reservation = next) {
		next = LIST_NEXT(reservation, link);
		if (reservation->block->device != device)
			continue;
		for (size_t i = 0; i < reservation->usable / RT_GRANULE;) {
			struct rt_chunk *chunk = reservation->granules[i];

			i += chunk ? chunk->size / RT_GRANULE : 1;
			if (!chunk)
				continue;
			if (!chunk->mapped)
				loose_bytes[chunk->device->ordinal] -=
				    chunk->size;
			rt_handle_destroy(chunk->handle);
			free(chunk);
		}
		LIST_REMOVE(reservation, link);
		free(reservation);
	}
}
