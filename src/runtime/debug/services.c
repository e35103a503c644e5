/* What a twin's thread asks of the runtime, and the faults that stop it. */
#include "config.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "runtime/debug/debug.h"

#define WARP_SIZE 32
/* A thread lets the others run after so many atomics, or so many accesses. */
#define ATOMICS_IN_A_TURN 8
#define ACCESSES_IN_A_TURN 65536
/* A twin's globals are all within this much of each other. */
#define OBJECT_REACH ((uint64_t)1 << 30)

enum space {
	IN_GLOBAL,
	IN_SHARED,
	IN_LOCAL
};

static uint64_t heap_used;

static bool
holds(uint64_t start, uint64_t extent, uint64_t address, uint64_t size)
{
	return address - start <= extent && size <= extent - (address - start);
}

static bool
is_among(const struct debug_variable *at, uint64_t address, uint64_t size)
{
	while (
	    at->start && !holds((uintptr_t)at->start, at->size, address, size))
		at++;
	return at->start;
}

static enum space
space_of(const struct rt_grid *grid, uint64_t address, uint64_t size)
{
	const struct debug_twin *twin = grid->launch.twin;
	uint64_t stack = (uintptr_t)grid->block->stacks +
	    grid->running.thread * RT_COROUTINE_STACK;

	if (holds(stack, RT_COROUTINE_STACK, address, size))
		return IN_LOCAL;
	return is_among(twin->shared, address, size) ||
		holds((uintptr_t)twin->dynamic_shared,
		    grid->header.dynamic_shared_size, address, size)
	    ? IN_SHARED
	    : IN_GLOBAL;
}

static bool
is_allocated(struct rt_grid *grid, uint64_t address, uint64_t size)
{
	struct rt_known_range range = {0};

	for (unsigned i = 0; i < RT_KNOWN_RANGES; i++)
		if (holds(grid->known[i].start, grid->known[i].size, address,
			size))
			return true;
	rt_lock();

	const struct rt_block *block = rt_block_find((void *)address, 1);

	if (block)
		range = (struct rt_known_range){(uintptr_t)block->address,
		    block->size};
	rt_unlock();
	grid->known[grid->known_count++ % RT_KNOWN_RANGES] = range;
	return holds(range.start, range.size, address, size);
}

/* Besides what has a space or an allocation. */
static bool
is_given(const struct rt_grid *grid, uint64_t address, uint64_t size)
{
	const struct debug_twin *twin = grid->launch.twin;
	const uint32_t *indices[] = {twin->thread_index, twin->block_index,
	    twin->block_size, twin->grid_size};

	for (size_t i = 0; i < RT_COUNT(indices); i++)
		if (holds((uintptr_t)indices[i], sizeof(uint3), address, size))
			return true;
	return is_among(twin->literals, address, size) ||
	    holds((uintptr_t)grid->parameters,
		grid->launch.kernel->parameter_size, address, size) ||
	    holds((uintptr_t)&grid->thread->own, sizeof grid->thread->own,
		address, size);
}

/* Stops in gdb.  The launch fails when the thread goes on. */
RT_PRINTF(3)
static uint64_t
fail(struct rt_grid *grid, cudaError_t error, const char *format, ...)
{
	const uint32_t *block = grid->launch.twin->block_index;
	const uint32_t *thread = grid->launch.twin->thread_index;
	va_list arguments;

	fflush(stdout);
	fprintf(stderr,
	    "CUDA Exception in %s, block (%u,%u,%u), thread (%u,%u,%u): ",
	    grid->name, block[0], block[1], block[2], thread[0], thread[1],
	    thread[2]);
	va_start(arguments, format);
	vfprintf(stderr, format, arguments);
	va_end(arguments);
	fputc('\n', stderr);
	grid->thread->fault = error;
	return DEBUG_STOP;
}

static uint64_t
check_access(struct rt_grid *grid, uint64_t address, uint64_t bits,
    uint64_t object, uint64_t extent)
{
	struct rt_coroutine *thread = grid->thread;
	uint64_t size = bits & (DEBUG_WRITES - 1);
	uint64_t alignment = rt_max(bits >> DEBUG_ALIGNMENT_SHIFT, 1);
	const char *kind = bits & DEBUG_WRITES ? "write" : "read";

	if (!size)
		return 0;
	if (object && !holds(object, extent, address, size))
		return fail(grid, cudaErrorIllegalAddress,
		    "a %s of %" PRIu64 " bytes at offset %" PRId64
		    " of a variable of %" PRIu64 " bytes",
		    kind, size, (int64_t)(address - object), extent);
	if (!object && space_of(grid, address, size) == IN_GLOBAL &&
	    !is_given(grid, address, size) &&
	    !is_allocated(grid, address, size))
		return fail(grid, cudaErrorIllegalAddress,
		    "a %s of %" PRIu64 " bytes at %#" PRIx64
		    ", which is not in device memory",
		    kind, size, address);
	if (address % alignment)
		return fail(grid, cudaErrorMisalignedAddress,
		    "a %s at %#" PRIx64 ", which is not a multiple of %" PRIu64,
		    kind, address, alignment);
	/* A turn at each volatile access keeps a warp's lanes in step. */
	return bits & DEBUG_VOLATILE ||
		(bits & DEBUG_ATOMIC &&
		    ++thread->atomics % ATOMICS_IN_A_TURN == 0) ||
		++thread->accesses % ACCESSES_IN_A_TURN == 0
	    ? rt_coroutine_poll(grid)
	    : 0;
}

static uint64_t
find_function(struct rt_grid *grid, uint64_t address)
{
	for (const struct debug_function *at = grid->launch.twin->functions;
	    at->code; at++)
		if (at->address == address)
			return at->code;
	return fail(grid, cudaErrorInvalidPc,
	    "a call of %#" PRIx64 ", which is not a device function", address);
}

static uint64_t
allocate(const struct rt_grid *grid, uint64_t size)
{
	struct rt_block *block = NULL;

	rt_lock();
	if (size &&
	    holds(0, grid->device->context.limits[cudaLimitMallocHeapSize],
		heap_used, size) &&
	    rt_block_allocate_internal(grid->device, RT_KIND_DEVICE, size, 0,
		&block) == cudaSuccess)
		heap_used += size;
	rt_unlock();
	return block ? (uintptr_t)block->address : 0;
}

static uint64_t
release(struct rt_grid *grid, uint64_t address)
{
	rt_lock();

	struct rt_block *block = rt_block_find((void *)address, 1);
	bool valid =
	    block && block->internal && (uintptr_t)block->address == address;

	if (valid) {
		heap_used -= block->size;
		rt_block_release(block);
	}
	rt_unlock();
	memset(grid->known, 0, sizeof grid->known);
	return valid || !address
	    ? 0
	    : fail(grid, cudaErrorIllegalAddress,
		  "a free of %#" PRIx64 ", which malloc did not give", address);
}

static uint64_t
meet(struct rt_grid *grid, enum rt_thread_state state, uint64_t request,
    const uint64_t arguments[4])
{
	struct rt_coroutine *thread = grid->thread;

	thread->state = state;
	thread->request = request;
	memcpy(thread->arguments, arguments, sizeof thread->arguments);
	return rt_coroutine_wait(grid);
}

static uint64_t
go_on(struct rt_grid *grid)
{
	if (!grid->thread->fault)
		return rt_coroutine_wait(grid);
	grid->fault = grid->thread->fault;
	rt_coroutine_exit(grid);
	return 0;
}

/* The requests that only ask for a fact. */
static uint64_t
answer(struct rt_grid *grid, uint64_t request, uint64_t argument)
{
	const struct image_kernel *kernel = grid->launch.kernel;

	switch (request) {
	case DEBUG_LANE:
		return grid->running.thread % WARP_SIZE;
	case DEBUG_DYNAMIC_SHARED_SIZE:
		return grid->header.dynamic_shared_size;
	case DEBUG_SHARED_START: /* from which shared addresses take 32 bits */
		return (uintptr_t)grid->launch.twin->dynamic_shared -
		    OBJECT_REACH;
	case DEBUG_SPACE:
		return space_of(grid, argument, 1);
	case DEBUG_CLOCK:
		return rt_now();
	case DEBUG_BARRIER_PARAMETER:
		return (uintptr_t)grid->parameters + kernel->barrier.offset;
	case DEBUG_CHILDREN_PARAMETER:
		return (uintptr_t)grid->parameters + kernel->children.offset;
	case DEBUG_THREAD_STATE:
		return (uintptr_t)&grid->thread->own;
	default:
		return fail(grid, cudaErrorNotSupported,
		    "the kernel needs a later Heddle");
	}
}

uint64_t
rt_coroutine_serve(struct rt_grid *grid, uint64_t request,
    const uint64_t arguments[4])
{
	uint64_t first = arguments[0];

	if (request >= DEBUG_SHUFFLE_INDEX && request <= DEBUG_ACTIVE_MASK)
		return meet(grid, RT_THREAD_IN_WARP, request, arguments);
	switch (request) {
	case DEBUG_RESUME:
		return go_on(grid);
	case DEBUG_ACCESS:
		return check_access(grid, first, arguments[1], arguments[2],
		    arguments[3]);
	case DEBUG_FUNCTION:
		return find_function(grid, first);
	case DEBUG_BARRIER:
		return meet(grid, RT_THREAD_AT_BARRIER, request, arguments);
	case DEBUG_FENCE:
		return rt_coroutine_poll(grid);
	case DEBUG_PRINTF:
		return rt_format_call(stdout, (const char *)first,
		    (const void *)arguments[1]);
	case DEBUG_MALLOC:
		return allocate(grid, first);
	case DEBUG_FREE:
		return release(grid, first);
	case DEBUG_ASSERT_FAIL:
		return fail(grid, cudaErrorAssert,
		    "%s:%u: assertion `%s` failed", (const char *)arguments[1],
		    (unsigned)arguments[2], (const char *)first);
	case DEBUG_TRAP:
		return fail(grid, cudaErrorLaunchFailure, "a trap");
	case DEBUG_BREAKPOINT:
		return DEBUG_STOP;
	case DEBUG_EXIT:
		rt_coroutine_exit(grid);
		return 0;
	default:
		return answer(grid, request, first);
	}
}
