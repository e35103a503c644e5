/*
 * Which memory a launch can reach, and getting the part that the host shares to
 * the device.  A launch pays nothing for the rest.
 *
 * Most kernels follow only the pointers that they are given.  Those may point far
 * outside their allocation, but not outside their arena's window, so the unit of
 * reach is the slab.
 */
#include "config.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/kernel/kernel.h"

static const void *
word_at(const struct rt_launch *launch, size_t offset)
{
	const void *word;

	memcpy((void *)&word,
	    launch->arguments + sizeof(struct launch_header) + offset,
	    sizeof word);
	return word;
}

static bool
points_into(const struct rt_slab *slab, const struct rt_launch *launch,
    size_t parameter_size)
{
	for (size_t at = 0; at + sizeof(void *) <= parameter_size;
	    at += sizeof(void *))
		if (rt_arena_claims(slab, (uintptr_t)word_at(launch, at)))
			return true;
	return false;
}

static bool
reaches(const struct rt_slab *slab, const struct rt_kernel *kernel,
    const struct rt_launch *launch)
{
	const struct image_kernel *info = kernel->info;
	const struct rt_block *managed = kernel->module->managed;

	return !(info->flags & IMAGE_KERNEL_DIRECT) ||
	    (info->flags & IMAGE_KERNEL_DATA && managed &&
		managed->slab == slab) ||
	    points_into(slab, launch, info->parameter_size);
}

void
rt_reach_find(struct rt_device *device, const struct rt_kernel *kernel,
    const struct rt_launch *launch, struct rt_reach *reach)
{
	const struct rt_memory *memory = &device->context.memory;
	const struct rt_slab *slab;

	reach->device = device;
	reach->count = 0;
	if (!memory->arena_count)
		return;
	LIST_FOREACH(slab, &memory->slabs, link)
		if ((slab->mirror || slab->migration) &&
		    reaches(slab, kernel, launch))
			reach->slabs[reach->count++] = slab;
}

static bool
has_size(const struct rt_block *block, uint64_t size)
{
	return block && block->size >= size;
}

bool
rt_reach_has_size(const struct rt_device *device,
    const struct rt_kernel *kernel, const struct rt_launch *launch,
    uint64_t size)
{
	const struct image_kernel *info = kernel->info;
	uint64_t magnitudes = device->context.memory.magnitude_mask;

	if (!magnitudes ||
	    (uint64_t)2 << (63 - __builtin_clzll(magnitudes)) <= size)
		return false;
	if (!(info->flags & IMAGE_KERNEL_DIRECT) ||
	    has_size(kernel->module->data[device->ordinal], size) ||
	    has_size(kernel->module->managed, size))
		return true;
	for (size_t at = 0; at + sizeof(void *) <= info->parameter_size;
	    at += sizeof(void *))
		if (has_size(rt_block_find(word_at(launch, at), 1), size))
			return true;
	/* A pointer that was moved out of its allocation may belong to any. */
	for (uint32_t i = 0; i < info->pointer_count; i++) {
		const void *pointer = word_at(launch, info->pointers[i]);

		if (pointer && !rt_block_find(pointer, 1))
			return true;
	}
	return false;
}

static bool
has_mirrors(const struct rt_reach *reach)
{
	for (unsigned i = 0; i < reach->count; i++)
		if (reach->slabs[i]->mirror)
			return true;
	return reach->device->context.memory.alias_count > 0;
}

static cudaError_t
enqueue_mirror_task(struct rt_stream *stream, const struct rt_reach *reach,
    cl_int (*run)(void *))
{
	if (!has_mirrors(reach))
		return cudaSuccess;

	struct rt_reach *copy = malloc(sizeof *copy);

	if (!copy)
		return rt_no_memory();
	*copy = *reach;
	return rt_task_enqueue(stream,
	    (struct rt_task){run, free, copy, false});
}

cudaError_t
rt_reach_before(struct rt_stream *stream, const struct rt_reach *reach,
    struct rt_loan **loan)
{
	for (unsigned i = 0; i < reach->count; i++)
		if (!rt_loan_add(loan, reach->slabs[i], 0,
			reach->slabs[i]->size, false))
			return rt_no_memory();

	cudaError_t error = rt_stream_lend(stream, *loan);

	return error ? error
		     : enqueue_mirror_task(stream, reach, rt_mirrors_upload);
}

cudaError_t
rt_reach_after(struct rt_stream *stream, const struct rt_reach *reach)
{
	return enqueue_mirror_task(stream, reach, rt_mirrors_download);
}
