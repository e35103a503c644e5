/*
 * The ways in which drivers give out memory: one row of the table for each.  To
 * add one, add its id in device/device.h and its row here, and let
 * device/storage_choice.c pick it.
 */
#include "config.h"

#include <sys/mman.h>
#include <unistd.h>

#include "runtime/memory/memory.h"

/* These three are also in cl/base.cl. */
#define ARENA_WINDOW ((uint64_t)1 << 40)
/* These lie above AddressSanitizer's shadow memory, and below the program. */
#define FIRST_WINDOW 32
#define END_OF_WINDOWS 80
/* Intel's driver allows 4 GB at most, unless it is given this flag. */
#define MEM_FLAGS_INTEL 0x10001
#define UNRESTRICTED_SIZE_INTEL ((cl_mem_flags)1 << 23)

static const char locator_source[] =
    "__kernel void locate(__global ulong *result, __global char *buffer)\n"
    "{ *result = (ulong)buffer; }\n";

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
ask_for_large_pages(char *base, size_t size)
{
	size_t page = sysconf(_SC_PAGESIZE);
	size_t skip = -(uintptr_t)base % page;

	(void)madvise(base + skip, (size - skip) / page * page, MADV_HUGEPAGE);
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
allocate_svm(struct rt_slab *slab, bool fine)
{
	slab->base = rt_cl.SVMAlloc(slab->device->context.id,
	    CL_MEM_READ_WRITE | (fine ? CL_MEM_SVM_FINE_GRAIN_BUFFER : 0),
	    slab->size, 0);
	if (slab->base && slab->device->host_shared)
		ask_for_large_pages(slab->base, slab->size);
	return slab->base != NULL;
}

static bool
acquire_fine_svm(struct rt_slab *slab)
{
	return allocate_svm(slab, true);
}

/* It is a buffer too, since only buffers have copies of rectangles. */
static bool
acquire_svm(struct rt_slab *slab)
{
	return allocate_svm(slab, slab->device->host_shared) &&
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
 * so that a kernel knows whose a pointer is even far outside the arena.
 */
static void *
reserve(size_t size, int protection)
{
	for (uint64_t window = FIRST_WINDOW; window < END_OF_WINDOWS;
	    window++) {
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
acquire_native(struct rt_slab *slab)
{
	slab->base = slab->device->strict
	    ? reserve(slab->size, PROT_READ | PROT_WRITE)
	    : map(slab->size, PROT_READ | PROT_WRITE, 0);
	if (slab->base)
		ask_for_large_pages(slab->base, slab->size);
	return slab->base != NULL;
}

bool
rt_memory_is_apart(const struct rt_device *device)
{
	const struct rt_memory *memory = &device->context.memory;
	const struct rt_slab *slab;
	int count;

	/* Another device's pinned memory could lie anywhere. */
	if (!device->strict || !LIST_EMPTY(&memory->registered) ||
	    rt_device_count(&count) || count > 1)
		return false;
	LIST_FOREACH(slab, &memory->slabs, link)
		if ((uintptr_t)slab->base / ARENA_WINDOW < FIRST_WINDOW ||
		    (uintptr_t)slab->base / ARENA_WINDOW >= END_OF_WINDOWS)
			return false;
	return true;
}

static bool
create_arena_buffer(struct rt_slab *slab)
{
	const cl_uint zero = 0;

	/* A CPU's queue stands still while kernels occupy all its threads. */
	if (slab->device->native) {
		slab->backing = map(slab->size, PROT_READ | PROT_WRITE, 0);
		if (slab->backing)
			ask_for_large_pages(slab->backing, slab->size);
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
acquire_pinned(struct rt_slab *slab)
{
	return rt_pin(slab->device, (void **)&slab->base, slab->size,
		   &slab->buffer) == CL_SUCCESS;
}

static bool
acquire_arena(struct rt_slab *slab)
{
	if (slab->device->context.memory.arena_count >= RT_MAX_ARENAS)
		return false;
	slab->base = reserve(slab->size,
	    slab->storage->is_mirrored ? PROT_READ | PROT_WRITE : PROT_NONE);
	return slab->base && create_arena_buffer(slab);
}

static bool
acquire_mirrored(struct rt_slab *slab)
{
	if (acquire_arena(slab))
		slab->mirror = rt_mirror_create(slab->device, slab->base,
		    slab->size, slab, 0);
	return slab->mirror != NULL;
}

static bool
acquire_migrating(struct rt_slab *slab)
{
	if (acquire_arena(slab))
		slab->migration = rt_migration_create(slab);
	return slab->migration != NULL;
}

/* As hd_belongs in cl/base.cl. */
bool
rt_arena_claims(const struct rt_slab *slab, uint64_t address)
{
	uint64_t base = (uintptr_t)slab->base;

	return base % ARENA_WINDOW == ARENA_WINDOW / 2
	    ? (address ^ base) < ARENA_WINDOW
	    : address - base <= slab->size;
}

static cl_mem_flags
size_flags(const struct rt_slab *slab)
{
	return slab->size > slab->device->max_allocation
	    ? UNRESTRICTED_SIZE_INTEL
	    : 0;
}

static bool
acquire_host_usm(struct rt_slab *slab)
{
	const cl_mem_properties_intel outsize[] = {MEM_FLAGS_INTEL,
	    size_flags(slab), 0};

	slab->base = slab->device->usm.allocate_host(slab->device->context.id,
	    size_flags(slab) ? outsize : NULL, slab->size, 0, NULL);
	return slab->base != NULL;
}

static bool
acquire_device_usm(struct rt_slab *slab)
{
	const struct rt_device *device = slab->device;
	const cl_mem_properties_intel outsize[] = {MEM_FLAGS_INTEL,
	    size_flags(slab), 0};

	slab->base = device->usm.allocate_device(device->context.id, device->id,
	    size_flags(slab) ? outsize : NULL, slab->size, 0, NULL);
	return slab->base &&
	    create_buffer(slab, CL_MEM_USE_HOST_PTR | size_flags(slab),
		slab->base);
}

static void
release_buffer(struct rt_slab *slab)
{
	if (slab->buffer)
		(void)rt_cl.ReleaseMemObject(slab->buffer);
}

static void
release_svm(struct rt_slab *slab)
{
	release_buffer(slab);
	if (slab->base)
		rt_cl.SVMFree(slab->device->context.id, slab->base);
}

static void
release_usm(struct rt_slab *slab)
{
	release_buffer(slab);
	if (slab->base)
		(void)slab->device->usm.free(slab->device->context.id,
		    slab->base);
}

static void
release_pinned(struct rt_slab *slab)
{
	if (slab->buffer)
		rt_unpin(slab->device, slab->base, slab->buffer);
}

static void
release_mapping(struct rt_slab *slab)
{
	rt_mirror_destroy(slab->mirror);
	rt_migration_destroy(slab->migration);
	release_buffer(slab);
	if (slab->base)
		munmap(slab->base, slab->size);
	if (slab->backing)
		munmap(slab->backing, slab->size);
}

const struct rt_storage rt_storages[RT_STORAGE_COUNT] = {
    [RT_STORAGE_SVM] = {.name = "svm",
	.acquire = acquire_svm,
	.release = release_svm,
	.is_svm = true},
    [RT_STORAGE_DEVICE_USM] = {.name = "usm",
	.acquire = acquire_device_usm,
	.release = release_usm,
	.is_usm = true},
    [RT_STORAGE_FLAT] = {.name = "flat",
	.acquire = acquire_flat,
	.release = release_buffer},
    [RT_STORAGE_ARENA] = {.name = "buffers",
	.acquire = acquire_arena,
	.release = release_mapping,
	.is_arena = true},
    [RT_STORAGE_FINE_SVM] = {.name = "shared",
	.acquire = acquire_fine_svm,
	.release = release_svm,
	.is_svm = true},
    [RT_STORAGE_HOST_USM] = {.name = "shared",
	.acquire = acquire_host_usm,
	.release = release_usm,
	.is_usm = true},
    [RT_STORAGE_PINNED] = {.name = "shared",
	.acquire = acquire_pinned,
	.release = release_pinned,
	.is_pinned = true},
    [RT_STORAGE_MIRRORED] = {.name = "mirrored",
	.acquire = acquire_mirrored,
	.release = release_mapping,
	.is_arena = true,
	.is_mirrored = true},
    [RT_STORAGE_MIGRATING] = {.name = "migrating",
	.acquire = acquire_migrating,
	.release = release_mapping,
	.is_arena = true},
    [RT_STORAGE_NATIVE] = {.name = "shared",
	.acquire = acquire_native,
	.release = release_mapping,
	.is_native = true},
};
