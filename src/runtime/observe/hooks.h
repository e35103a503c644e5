/*
 * Where the runtime tells heddle check and heddle profile what it does.  Call
 * these only if rt_tool is set, and with the lock.
 */
#ifndef HEDDLE_RUNTIME_TOOLS_HOOKS_H
#define HEDDLE_RUNTIME_TOOLS_HOOKS_H

#include <stdarg.h>

#include "image/launch.h"
#include "runtime/kernel/kernel.h"

/* calls.c */
/* Once, before any other: reads HEDDLE_TOOL. */
void rt_tool_start(void);
/* Around an outermost API call; caller is an address in its function. */
void rt_tool_enter(void *caller);
void rt_tool_leave(void);
void rt_tool_error(cudaError_t error, const char *format, va_list arguments);
/* Leaves only the devices that the tool can use. */
cudaError_t rt_tool_pick(struct rt_device **devices, int *count);

/* instrument.c: replaces the image; frees it on failure. */
cudaError_t rt_tool_instrument(struct image **image);

/* allocations.c */
/* Unused at each end of a slab under check, where pages are not whole. */
#define RT_TOOL_LEAD (64 << 10)
/* How many bytes to leave unused after an allocation. */
size_t rt_tool_margin(struct rt_device *device, size_t size);
void rt_tool_allocated(struct rt_block *block);
void rt_tool_segment(const struct rt_block *block, const struct image *image,
    uint32_t id, const char *base);
/* The user asks to free this; block is null if the runtime will refuse. */
void rt_tool_freeing(const void *pointer, const struct rt_block *block);
/* True if the tool keeps the block for now. */
bool rt_tool_released(struct rt_block *block);
void rt_tool_discard(const struct rt_device *device);

/* launches.c: the first comes before the arguments are set. */
cudaError_t rt_tool_launching(struct rt_stream *stream,
    const struct rt_kernel *kernel, const struct image_variant *variant,
    const struct rt_launch *launch);
void rt_tool_launched(struct rt_stream *stream, const struct rt_kernel *kernel,
    const struct rt_launch *launch, cl_event event);

/* timeline.c */
void rt_tool_build_begin(void);
void rt_tool_build_end(const char *name);
void rt_tool_record(bool on);

/* transfers.c: one of copy and fill is null.  These may give and take null. */
struct rt_span *rt_tool_transfer(struct rt_stream *stream,
    const struct cudaMemcpy3DParms *copy, const struct cudaMemsetParams *fill,
    cudaError_t error);
void rt_tool_transferred(struct rt_span **span);

/* Covers the rest of a function that has just checked a transfer. */
#define RT_TOOL_TRANSFER(stream, copy, fill, error) \
	__attribute__((cleanup(rt_tool_transfer_end), \
	    unused)) struct rt_span *rt_span = \
	    rt_tool ? rt_tool_transfer(stream, copy, fill, error) : NULL

static inline void
rt_tool_transfer_end(struct rt_span **span)
{
	if (*span)
		rt_tool_transferred(span);
}

/* crash.c: these two are for ordinary runs as well, on a CPU. */
void rt_crash_explain(const struct rt_fault *fault);
void rt_crash_note(const struct image_kernel *kernel);

#endif
