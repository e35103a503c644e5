/*
 * The debugger's twin: an image's kernels once more, as code for the host with
 * full debug information.  heddlecc -G puts it in the object that has the image,
 * so gdb knows its lines and variables before the program starts.
 *
 * A twin uses the image's own segments and parameters, and runs one CUDA thread
 * at a time.  It gets all that it cannot do alone from the runtime:
 *
 *	result = __heddleDebug(request, a, b, c, d);
 *	while (result == DEBUG_STOP) {
 *		breakpoint instruction;
 *		result = __heddleDebug(DEBUG_RESUME, 0, 0, 0, 0);
 *	}
 *
 * That code is inlined, so that gdb stops on the user's line.  Twins are stored
 * in users' objects: add requests at the end, and change none.
 */
#ifndef HEDDLE_DEBUG_H
#define HEDDLE_DEBUG_H

#include "image/image.h"

#define DEBUG_STOP UINT64_MAX
/* Of the twin's buffer for extern __shared__ arrays. */
#define DEBUG_DYNAMIC_SIZE (256 << 10)

/* The builtins among these take what include/heddle/builtins.h says. */
enum debug_request {
	DEBUG_REGISTER, /* a debug_twin, from a constructor */
	DEBUG_UNREGISTER,
	DEBUG_RESUME,
	/* Address, size with the bits below, and its object's start and size. */
	DEBUG_ACCESS,
	DEBUG_FUNCTION, /* from a function's address in CUDA to the host's */
	DEBUG_BARRIER,
	DEBUG_SHUFFLE_INDEX,
	DEBUG_SHUFFLE_UP,
	DEBUG_SHUFFLE_DOWN,
	DEBUG_SHUFFLE_XOR,
	DEBUG_BALLOT,
	DEBUG_SYNC_WARP,
	DEBUG_ACTIVE_MASK,
	DEBUG_FENCE,
	DEBUG_LANE,
	DEBUG_DYNAMIC_SHARED_SIZE,
	DEBUG_SHARED_START,
	DEBUG_SPACE,
	DEBUG_CLOCK,
	DEBUG_BARRIER_PARAMETER,
	DEBUG_CHILDREN_PARAMETER,
	DEBUG_THREAD_STATE,
	DEBUG_PRINTF,
	DEBUG_MALLOC,
	DEBUG_FREE,
	DEBUG_ASSERT_FAIL,
	DEBUG_TRAP,
	DEBUG_BREAKPOINT,
	DEBUG_EXIT,
};

/* The bits above an access's size.  The top byte is its alignment. */
#define DEBUG_WRITES ((uint64_t)1 << 48)
#define DEBUG_VOLATILE ((uint64_t)1 << 49)
#define DEBUG_ATOMIC ((uint64_t)1 << 50)
#define DEBUG_ALIGNMENT_SHIFT 56

/* Each table ends with an entry of zeros. */
struct debug_kernel {
	const char *name;
	/* Null if it uses something that a twin lacks. */
	void (*run)(const void *parameters);
};

struct debug_function {
	uint64_t address; /* as device code knows it */
	uint64_t code;
};

struct debug_variable {
	char *start;
	uint64_t size;
};

struct debug_twin {
	uint64_t key;
	const struct debug_kernel *kernels;
	const struct debug_function *functions;
	/* What is in no segment: __shared__ variables, and literals. */
	const struct debug_variable *shared, *literals;
	/* Before a launch: takes the address of each segment. */
	void (*bind)(uint64_t device, uint64_t managed);
	uint32_t *thread_index, *block_index, *block_size, *grid_size;
	char *dynamic_shared;
	/* Where gdb finds the launch that is running, or null. */
	void **grid;
};

/* Tells which image a twin belongs to: the FNV-1a hash of its bitcode. */
static inline uint64_t
debug_key(const struct image *image)
{
	uint64_t hash = 0xcbf29ce484222325;

	for (uint32_t i = 0; i < image->unit_count; i++)
		for (uint64_t j = 0; j < image->units[i].size; j++)
			hash =
			    (hash ^ image->units[i].bitcode[j]) * 0x100000001b3;
	return hash;
}

#endif
