/* Getting memory from the driver, in each of the ways that drivers allow. */
#include "config.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "runtime/kernel/kernel.h"

/* As HD_WINDOW in cl/base.cl. */
#define ARENA_WINDOW ((uint64_t)1 << 40)

static const char locator_source[] =
    "__kernel void locate(__global ulong *result, __global char *buffer)\n"
    "{ *result = (ulong)buffer; }\n";

static uint64_t generation;

cudaError_t
rt_storage_choose(struct rt_device *device)
{
	const char *wanted = rt_setting("HEDDLE_MEMORY");
	bool wants_svm = wanted && strcmp(wanted, "svm") == 0;
	bool may_address = !wanted || wants_svm;
	cl_device_svm_capabilities svm = 0;
	enum rt_storage *storage = device->storage;

	if (rt_cl.SVMAlloc)
		rt_device_query(device, CL_DEVICE_SVM_CAPABILITIES, &svm,
		    sizeof svm);
	device->native = device->cpu && svm & CL_DEVICE_SVM_FINE_GRAIN_BUFFER;
	if (may_address && svm & CL_DEVICE_SVM_FINE_GRAIN_BUFFER) {
		storage[RT_POOL_DEVICE] = RT_STORAGE_SVM;
		storage[RT_POOL_HOST] = RT_STORAGE_FINE_SVM;
		device->host_shared = device->cpu;
	} else if (may_address && svm &&
	    device->quirks & RT_QUIRK_FLAT_ADDRESSES) {
		storage[RT_POOL_DEVICE] =
		    wants_svm ? RT_STORAGE_SVM : RT_STORAGE_FLAT;
		storage[RT_POOL_HOST] = RT_STORAGE_PINNED;
	} else if (wants_svm) {
		return rt_refuse(cudaErrorInitializationError,
		    "HEDDLE_MEMORY=svm, but %s has no SVM that the host can use while kernels run",
		    device->name);
	} else {
		storage[RT_POOL_DEVICE] = RT_STORAGE_ARENA;
		/*
		 * A mirror would hide the host's writes from a running kernel.
		 */
		storage[RT_POOL_HOST] =
		    device->native ? RT_STORAGE_NATIVE : RT_STORAGE_MIRRORED;
	}
	return cudaSuccess;
}

cl_int
rt_pin(struct rt_device *device, void **host, size_t size, cl_mem *buffer)
{
	cl_int status;

	*buffer = rt_cl.CreateBuffer(device->context.id,
	    *host ? CL_MEM_USE_HOST_PTR : CL_MEM_ALLOC_HOST_PTR, size, *host,
	    &status);
	if (status != CL_SUCCESS)
		return status;
	*host = rt_cl.EnqueueMapBuffer(device->context.queue, *buffer, CL_TRUE,
	    *host ? CL_MAP_READ : CL_MAP_WRITE_INVALIDATE_REGION, 0, size, 0,
	    NULL, NULL, &status);
	if (status != CL_SUCCESS) {
		(void)rt_cl.ReleaseMemObject(*buffer);
		*buffer = NULL;
	}
	return status;
}

/* After a fault these calls fail, and the context's end frees the memory. */
void
rt_unpin(struct rt_device *device, void *host, cl_mem buffer)
{
	(void)rt_cl.EnqueueUnmapMemObject(device->context.queue, buffer, host,
	    0, NULL, NULL);
	(void)rt_cl.Finish(device->context.queue);
	(void)rt_cl.ReleaseMemObject(buffer);
}

static bool
create_buffer(struct rt_slab *slab, cl_mem_flags flags, void *host)
{
	slab->buffer = rt_cl.CreateBuffer(slab->device->context.id, flags,
	    slab->size, host, NULL);
	return slab->buffer != NULL;
}

/* Large pages make first touches, and strides across an array, cheaper. */
static void
ask_for_large_pages(const struct rt_slab *slab)
{
	size_t page = sysconf(_SC_PAGESIZE);
	size_t skip = -(uintptr_t)slab->base % page;

	(void)madvise(slab->base + skip, (slab->size - skip) / page * page,
	    MADV_HUGEPAGE);
}

/* Null on failure. */
static char *
map(size_t size, int protection, int flags)
{
	void *base = mmap(NULL, size, protection,
	    MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);

	return base == MAP_FAILED ? NULL : base;
}

static bool
acquire_native(struct rt_slab *slab)
{
	slab->base = map(slab->size, PROT_READ | PROT_WRITE, 0);
	if (slab->base)
		ask_for_large_pages(slab);
	return slab->base != NULL;
}

static bool
acquire_svm(struct rt_slab *slab)
{
	struct rt_device *device = slab->device;
	bool fine = slab->storage == RT_STORAGE_FINE_SVM || device->host_shared;

	slab->base = rt_cl.SVMAlloc(device->context.id,
	    CL_MEM_READ_WRITE | (fine ? CL_MEM_SVM_FINE_GRAIN_BUFFER : 0),
	    slab->size, 0);
	if (!slab->base)
		return false;
	if (device->host_shared)
		ask_for_large_pages(slab);
	/* Only buffers have copies of rectangles. */
	return slab->storage == RT_STORAGE_FINE_SVM ||
	    create_buffer(slab, CL_MEM_USE_HOST_PTR, slab->base);
}

static bool
acquire_flat(struct rt_slab *slab)
{
	struct rt_context *context = &slab->device->context;
	cl_kernel *locator = &context->memory.locator;
	const size_t one = 1;

	if (!*locator &&
	    rt_build_helper(slab->device, locator_source, "locate", locator))
		return false;

	cl_mem result =
	    rt_cl.CreateBuffer(context->id, 0, sizeof slab->base, NULL, NULL);
	bool located = result && create_buffer(slab, CL_MEM_READ_WRITE, NULL) &&
	    !rt_cl.SetKernelArg(*locator, 0, sizeof result, &result) &&
	    !rt_cl.SetKernelArg(*locator, 1, sizeof slab->buffer,
		&slab->buffer) &&
	    !rt_cl.EnqueueNDRangeKernel(context->queue, *locator, 1, NULL, &one,
		&one, 0, NULL, NULL) &&
	    !rt_cl.EnqueueReadBuffer(context->queue, result, CL_TRUE, 0,
		sizeof slab->base, &slab->base, 0, NULL, NULL);
	if (result)
		(void)rt_cl.ReleaseMemObject(result);
	return located;
}

/*
 * Addresses for an arena: if possible in the middle of a window of their own,
 * so that a kernel knows whose a pointer is even far outside the arena.  The
 * windows tried lie above AddressSanitizer's shadow and below the program.
 */
static void *
reserve(size_t size, int protection)
{
	for (uint64_t window = 32; window < 80; window++) {
		uintptr_t middle = window * ARENA_WINDOW + ARENA_WINDOW / 2;
		void *base = mmap((void *)middle, size, protection,
		    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

		if (base == MAP_FAILED)
			return NULL;
		if ((uintptr_t)base == middle)
			return base;
		munmap(base, size);
	}
	return map(size, protection, MAP_NORESERVE);
}

static bool
create_arena_buffer(struct rt_slab *slab)
{
	const cl_uint zero = 0;

	/* A CPU's queue stands still while kernels occupy all its threads. */
	if (slab->device->native) {
		slab->backing = map(slab->size, PROT_READ | PROT_WRITE, 0);
		return slab->backing &&
		    create_buffer(slab, CL_MEM_USE_HOST_PTR, slab->backing);
	}
	/*
	 * Drivers allocate on first use, too late for us to learn of failure.
	 */
	return create_buffer(slab, CL_MEM_READ_WRITE, NULL) &&
	    !rt_cl.EnqueueWriteBuffer(slab->device->context.queue, slab->buffer,
		CL_TRUE, 0, sizeof zero, &zero, 0, NULL, NULL);
}

static bool
acquire_arena(struct rt_slab *slab)
{
	struct rt_device *device = slab->device;
	bool mirrored = slab->storage == RT_STORAGE_MIRRORED;

	if (device->context.memory.arena_count >= RT_MAX_ARENAS)
		return false;
	slab->base =
	    reserve(slab->size, mirrored ? PROT_READ | PROT_WRITE : PROT_NONE);
	if (!slab->base || !create_arena_buffer(slab))
		return false;
	if (mirrored)
		slab->mirror = rt_mirror_create(device, slab->base, slab->size,
		    slab->buffer, 0);
	return !mirrored || slab->mirror;
}

static bool
acquire(struct rt_slab *slab)
{
	switch (slab->storage) {
	case RT_STORAGE_SVM:
	case RT_STORAGE_FINE_SVM:
		return acquire_svm(slab);
	case RT_STORAGE_NATIVE:
		return acquire_native(slab);
	case RT_STORAGE_FLAT:
		return acquire_flat(slab);
	case RT_STORAGE_PINNED:
		return rt_pin(slab->device, (void **)&slab->base, slab->size,
			   &slab->buffer) == CL_SUCCESS;
	default:
		return acquire_arena(slab);
	}
}

/* Gives back as much as acquire got. */
static void
release(struct rt_slab *slab)
{
	rt_mirror_destroy(slab->mirror);
	if (slab->buffer && slab->storage == RT_STORAGE_PINNED)
		rt_unpin(slab->device, slab->base, slab->buffer);
	else if (slab->buffer)
		(void)rt_cl.ReleaseMemObject(slab->buffer);
	if (slab->base &&
	    (slab->storage == RT_STORAGE_SVM ||
		slab->storage == RT_STORAGE_FINE_SVM))
		rt_cl.SVMFree(slab->device->context.id, slab->base);
	if (slab->base &&
	    (slab->storage == RT_STORAGE_ARENA ||
		slab->storage == RT_STORAGE_MIRRORED ||
		slab->storage == RT_STORAGE_NATIVE))
		munmap(slab->base, slab->size);
	if (slab->backing)
		munmap(slab->backing, slab->size);
	free(slab);
}

struct rt_slab *
rt_slab_create(struct rt_device *device, enum rt_pool_id pool, size_t size)
{
	struct rt_memory *memory = &device->context.memory;
	struct rt_slab *slab = calloc(1, sizeof *slab);

	if (!slab)
		return NULL;
	slab->device = device;
	slab->pool = pool;
	/* PoCL before 7 gives a quarter of memory at most. */
	slab->storage = device->native && size > device->max_allocation
	    ? RT_STORAGE_NATIVE
	    : device->storage[pool];
	slab->size = size;
	if (!acquire(slab)) {
		release(slab);
		return NULL;
	}
	LIST_INSERT_HEAD(&memory->slabs, slab, link);
	memory->slab_count++;
	memory->arena_count += slab->storage != RT_STORAGE_NATIVE;
	memory->pools[pool].slab_bytes += size;
	memory->generation = ++generation;
	return slab;
}

void
rt_slab_destroy(struct rt_slab *slab)
{
	struct rt_memory *memory = &slab->device->context.memory;

	LIST_REMOVE(slab, link);
	memory->slab_count--;
	memory->arena_count -= slab->storage != RT_STORAGE_NATIVE;
	memory->pools[slab->pool].slab_bytes -= slab->size;
	memory->generation = ++generation;
	release(slab);
}

bool
rt_slab_contains(const void *address)
{
	int count;

	(void)rt_device_count(&count); /* 0 on failure */
	for (int i = 0; i < count; i++) {
		struct rt_device *device;
		struct rt_slab *slab;

		if (rt_device_at(i, &device))
			break;
		LIST_FOREACH(slab, &device->context.memory.slabs, link)
			if ((uintptr_t)address - (uintptr_t)slab->base <
			    slab->size)
				return true;
	}
	return false;
}
