/*
 * Checking a copy or a fill as the API gives it, and finding the memory at its
 * ends.  The result is a struct rt_transfer.
 */
#include "config.h"

#include "runtime/memory/memory.h"

struct rt_end
rt_end_in(const struct rt_block *block, size_t offset)
{
	struct rt_end end = {.host = block->address + offset};

	if (block->alias_of) {
		end.host = block->alias_of->address + offset;
	} else if (!block->slab) {
		return end; /* registered memory */
	} else if (block->slab->migration) {
		end.migrating = block->slab;
		end.device = block->device;
		end.buffer = block->slab->buffer;
		end.offset = end.host - block->slab->base;
	} else if (block->kind == RT_KIND_DEVICE) {
		end.device = block->device;
		end.buffer = block->slab->buffer;
		end.offset = end.host - block->slab->base;
		end.host = block->device->host_shared ||
			block->slab->storage->is_native
		    ? end.host
		    : NULL;
	}
	return end;
}

/* z * slice + y * pitch + x, or false if that overflows. */
static bool
offset_of(size_t x, size_t y, size_t z, size_t pitch, size_t slice,
    size_t *offset)
{
	return !__builtin_mul_overflow(z, slice, &z) &&
	    !__builtin_mul_overflow(y, pitch, &y) &&
	    !__builtin_add_overflow(z, y, offset) &&
	    !__builtin_add_overflow(*offset, x, offset) &&
	    *offset <= PTRDIFF_MAX;
}

static cudaError_t
resolve(struct cudaPitchedPtr pointer, struct cudaPos at,
    struct cudaExtent extent, bool must_be_known, struct rt_end *end)
{
	size_t slice = 0, start, span;

	/* One row needs no pitch, and NVIDIA's samples give it as 0. */
	if (extent.height == 1 && extent.depth == 1 && !at.y && !at.z)
		pointer.pitch = rt_max(pointer.pitch, extent.width);
	if (extent.width > pointer.pitch)
		return rt_fail(cudaErrorInvalidPitchValue,
		    "the width exceeds the pitch");
	if (!pointer.ptr || at.x > pointer.pitch - extent.width ||
	    ((extent.depth > 1 || at.z > 0) &&
		(extent.height > pointer.ysize ||
		    at.y > pointer.ysize - extent.height ||
		    __builtin_mul_overflow(pointer.pitch, pointer.ysize,
			&slice))) ||
	    !offset_of(at.x, at.y, at.z, pointer.pitch, slice, &start) ||
	    !offset_of(extent.width, extent.height - 1, extent.depth - 1,
		pointer.pitch, slice, &span))
		return rt_invalid(
		    "null pointer, or a region that does not fit");

	char *address = (char *)pointer.ptr + start;
	const struct rt_block *block = rt_block_find(address, 1);
	if (block) {
		size_t offset = address - block->address;

		if (span > block->size - offset)
			return rt_invalid(
			    "%zu bytes at %p overrun an allocation of %zu",
			    span, (void *)address, block->size);
		*end = rt_end_in(block, offset);
		end->constants = block->constant_copy ? address : NULL;
	} else if (must_be_known || rt_slab_contains(address)) {
		return rt_invalid("%p is in no allocation", (void *)address);
	} else {
		*end = (struct rt_end){.host = address, .pageable = true};
	}
	end->pitch = pointer.pitch;
	end->slice = slice;
	end->span = span;
	return cudaSuccess;
}

/* Joins rows that follow each other at both ends into one. */
static void
simplify(struct rt_transfer *transfer)
{
	size_t size = rt_transfer_size(transfer);

	if (transfer->to.span == size &&
	    (transfer->pattern_size || transfer->from.span == size))
		transfer->extent = make_cudaExtent(size, 1, 1);
}

cudaError_t
rt_copy_describe(const struct cudaMemcpy3DParms *given,
    struct rt_transfer *transfer)
{
	struct cudaMemcpy3DParms plain = *given, *copy = &plain;
	enum cudaMemcpyKind kind = copy->kind;
	cudaError_t error = rt_arrays_resolve(copy);

	*transfer = (struct rt_transfer){.extent = copy->extent};
	if ((unsigned)kind > cudaMemcpyDefault)
		return rt_fail(cudaErrorInvalidMemcpyDirection,
		    "there is no direction %d", kind);
	if (error || rt_extent_is_empty(copy->extent))
		return error;

	/* As in CUDA, the direction only rules out pageable memory. */
	error = resolve(copy->dstPtr, copy->dstPos, copy->extent,
	    kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice,
	    &transfer->to);
	if (!error)
		error = resolve(copy->srcPtr, copy->srcPos, copy->extent,
		    kind == cudaMemcpyDeviceToHost ||
			kind == cudaMemcpyDeviceToDevice,
		    &transfer->from);
	if (!error)
		simplify(transfer);
	return error;
}

cudaError_t
rt_fill_describe(const struct cudaMemsetParams *fill,
    struct rt_transfer *transfer)
{
	size_t unit = fill->elementSize;

	*transfer = (struct rt_transfer){.extent = {0, fill->height, 1},
	    .pattern_size = unit};
	if ((unit != 1 && unit != 2 && unit != 4) ||
	    (uintptr_t)fill->dst % unit ||
	    __builtin_mul_overflow(fill->width, unit, &transfer->extent.width))
		return rt_invalid("bad element size");
	if (rt_extent_is_empty(transfer->extent))
		return cudaSuccess;

	size_t pitch = fill->height > 1 ? fill->pitch : transfer->extent.width;
	if (pitch < transfer->extent.width || pitch % unit)
		return rt_invalid("bad pitch");
	for (size_t i = 0; i < RT_MAX_PATTERN; i++)
		transfer->pattern[i] =
		    (unsigned char)(fill->value >> 8 * (i % unit));

	cudaError_t error = resolve(make_cudaPitchedPtr(fill->dst, pitch, 0, 0),
	    make_cudaPos(0, 0, 0), transfer->extent, true, &transfer->to);
	if (!error)
		simplify(transfer);
	return error;
}

cudaError_t
rt_copy_check(const struct cudaMemcpy3DParms *copy)
{
	struct rt_transfer transfer;

	return rt_copy_describe(copy, &transfer);
}

cudaError_t
rt_fill_check(const struct cudaMemsetParams *fill)
{
	struct rt_transfer transfer;

	return rt_fill_describe(fill, &transfer);
}
