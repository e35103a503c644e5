/* Copies and fills: their time, their mistakes, and what they initialise. */
#include "config.h"

#include <string.h>

#include "runtime/observe/observe.h"

/* One end of a transfer. */
struct side {
	const char *first;
	size_t pitch, slice;
	struct rt_allocation *allocation;
};

static struct side
side_of(struct cudaPitchedPtr pointer, struct cudaPos at)
{
	struct side side = {.pitch = pointer.pitch,
	    .slice = pointer.pitch * pointer.ysize};

	side.first = (const char *)((uintptr_t)pointer.ptr + at.z * side.slice +
	    at.y * side.pitch + at.x);
	side.allocation = rt_allocation_at(side.first);
	return side;
}

static const char *
row_of(const struct side *side, size_t y, size_t z)
{
	return (const char *)((uintptr_t)side->first + z * side->slice +
	    y * side->pitch);
}

static unsigned char *
shadow_of(const struct side *side, size_t y, size_t z)
{
	const struct rt_allocation *allocation = side->allocation;

	if (!allocation || !allocation->shadow || allocation->block->internal)
		return NULL;
	return allocation->shadow +
	    (row_of(side, y, z) - allocation->block->address);
}

/* The runtime has refused the transfer; say so if this end is why. */
static void
explain(const struct side *side, struct cudaExtent extent, const char *access,
    bool must_be_known)
{
	const struct rt_block *block = rt_block_find(side->first, 1);
	size_t span = row_of(side, extent.height - 1, extent.depth - 1) -
	    side->first + extent.width;
	const char *kind = NULL;

	if (block && span > block->size - (side->first - block->address))
		kind = "out-of-bounds";
	else if (!block && rt_allocation_was_freed(side->first))
		kind = "use-after-free";
	else if (!block && rt_slab_contains(side->first))
		kind = "out-of-bounds";
	else if (!block && must_be_known)
		kind = "invalid-pointer";
	if (!kind)
		return;
	rt_journal_host_finding(kind, access, side->first, rt_stack_of_call());
	rt_journal_number("bytes", span);
	rt_journal_end();
}

static bool
is_on_device(const struct side *side)
{
	const struct rt_block *block = rt_block_find(side->first, 1);

	return block && block->kind == RT_KIND_DEVICE;
}

/* The first whole word that is not initialised; shorter gaps are padding. */
static const unsigned char *
find_gap(const unsigned char *shadow, size_t size)
{
	static const unsigned char gap[8];

	return memmem(shadow, size, gap, rt_min(size, sizeof gap));
}

static void
follow(const struct side *to, const struct side *from, struct cudaExtent extent)
{
	/* The host, or a kernel that is still running, writes unseen. */
	bool known = from && is_on_device(from) && !rt_launches_pending();
	bool leaves = !is_on_device(to);
	const char *unwritten = NULL;

	for (size_t i = 0; i < extent.height * extent.depth; i++) {
		size_t y = i % extent.height, z = i / extent.height;
		unsigned char *target = shadow_of(to, y, z);
		const unsigned char *source =
		    known ? shadow_of(from, y, z) : NULL;
		const unsigned char *gap = source && leaves && !unwritten
		    ? find_gap(source, extent.width)
		    : NULL;

		if (gap)
			unwritten = row_of(from, y, z) + (gap - source);
		if (target && source)
			memmove(target, source, extent.width);
		else if (target)
			memset(target, 1, extent.width);
	}
	if (unwritten) {
		rt_journal_host_finding("uninitialized", "read", unwritten,
		    rt_stack_of_call());
		rt_journal_end();
	}
}

static const char *
name_of(const struct side *to, const struct side *from)
{
	static const char *const names[2][2] = {{"[CUDA memcpy HtoH]",
						    "[CUDA memcpy HtoD]"},
	    {"[CUDA memcpy DtoH]", "[CUDA memcpy DtoD]"}};

	return from ? names[is_on_device(from)][is_on_device(to)]
		    : "[CUDA memset]";
}

static struct rt_span *
begin_span(struct rt_stream *stream, const char *name, struct cudaExtent extent)
{
	struct rt_span *span = rt_span_create(stream, name);
	cl_event marker;

	if (!span)
		return NULL;
	span->bytes = extent.width * extent.height * extent.depth;
	stream->references++;
	/* The transfer will fail as these do, and say so. */
	if (!rt_stream_begin(stream) && !rt_stream_mark(stream, &marker))
		span->start = rt_marker_retain(marker);
	return span;
}

/* The direction that a refused copy should have had, if that is why; or null. */
static const char *
find_direction(const struct side *to, const struct side *from,
    enum cudaMemcpyKind kind)
{
	bool to_known = rt_slab_contains(to->first);
	bool from_known = rt_slab_contains(from->first);

	if (!to->first || !from->first || to_known == from_known ||
	    kind == cudaMemcpyDefault || kind == cudaMemcpyHostToHost ||
	    kind ==
		(to_known ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost))
		return NULL;
	return to_known ? "cudaMemcpyHostToDevice" : "cudaMemcpyDeviceToHost";
}

static struct rt_span *
observe(struct rt_stream *stream, const struct cudaMemcpy3DParms *copy,
    const struct cudaMemsetParams *fill, cudaError_t error)
{
	struct cudaExtent extent = copy
	    ? copy->extent
	    : make_cudaExtent(fill->width * fill->elementSize, fill->height, 1);
	enum cudaMemcpyKind kind = copy ? copy->kind : cudaMemcpyHostToDevice;
	struct side source = {0}, *from = copy ? &source : NULL;
	struct side to = copy
	    ? side_of(copy->dstPtr, copy->dstPos)
	    : side_of(make_cudaPitchedPtr(fill->dst, fill->pitch, 0, 0),
		  make_cudaPos(0, 0, 0));

	if (!extent.width || !extent.height || !extent.depth)
		return NULL;
	if (copy)
		source = side_of(copy->srcPtr, copy->srcPos);
	if (rt_tool != RT_TOOL_CHECK)
		return error ? NULL
			     : begin_span(stream, name_of(&to, from), extent);
	if (!error) {
		follow(&to, from, extent);
		return NULL;
	}

	const char *direction = from ? find_direction(&to, from, kind) : NULL;

	if (direction) {
		rt_journal_host_finding("invalid-pointer", "copy",
		    is_on_device(&to) ? to.first : from->first,
		    rt_stack_of_call());
		rt_journal_text("direction", direction);
		rt_journal_end();
		return NULL;
	}
	explain(&to, extent, "write",
	    kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice);
	if (from)
		explain(from, extent, "read",
		    kind == cudaMemcpyDeviceToHost ||
			kind == cudaMemcpyDeviceToDevice);
	return NULL;
}

struct rt_span *
rt_transfers_begin(struct rt_stream *stream,
    const struct cudaMemcpy3DParms *copy, const struct cudaMemsetParams *fill,
    cudaError_t error)
{
	if (!copy || (!copy->srcArray && !copy->dstArray))
		return observe(stream, copy, fill, error);

	struct cudaMemcpy3DParms plain = *copy;
	return error || rt_arrays_resolve(&plain)
	    ? NULL
	    : observe(stream, &plain, NULL, cudaSuccess);
}

void
rt_transfers_end(struct rt_span *span)
{
	struct rt_stream *stream = span->stream;
	cl_event marker = NULL;

	if (!span->start || rt_stream_mark(stream, &marker))
		marker = NULL;
	rt_span_add(span, marker);
	rt_stream_release(stream);
}
