/*
 * The launch protocol: how the runtime builds and calls a generated kernel.
 * cl/base.cl is the other side of it.
 *
 * Arguments, in order:
 *
 *   1. By value, a struct launch_header and then the user's parameters,
 *      parameter_size bytes.  Under HD_ARGS_IN_MEMORY, a buffer that holds the
 *      same.  Pointers travel as 64-bit addresses, so with SVM the runtime
 *      names its allocations through clSetKernelExecInfo.  The last parameters
 *      may be hidden ones: see include/heddle/device/grid_layout.h.
 *   2. Thread form with IMAGE_KERNEL_DYNAMIC_SHARED only: local memory of
 *      shared_size plus the dynamic size, and at least 16 bytes.  Not under
 *      HD_FIXED_SHARED.
 *   3. Under HD_CONSTANT_ARGUMENT, by value, constant_size bytes of the device
 *      segment from constant_start.
 *   4. Under HD_INPUTS, a null buffer.
 *   5. Under HD_ARENAS=N, N pairs of a buffer and a ulong2 that gives the
 *      address and size it stands for.  A spare pair is null and {0, 0}.
 *
 * Range: in the thread form, the grid times the block, with the block as the
 * work-group unless HD_FLAT_BLOCK or HD_FOLD makes that one row.  In the warp
 * form, one dimension of groups of one work-item.  These are the workers, which
 * share the blocks out among themselves.  A slot is the scratch memory of one
 * block.  Each worker has one, or with IMAGE_KERNEL_WAITS any equal number.
 *
 * Build macros:
 *
 *   HD_NVIDIA=SM          NVIDIA's fast paths, with SM as in 90
 *   HD_AMD                ROCm's fast paths
 *   HD_INTEL              Intel's sub-groups, of which a kernel can ask for 32
 *   HD_MESA               the ways round rusticl's faults
 *   HD_BLOCK_X, _Y, _Z    the block's shape; all or none
 *   HD_UNTOLD_GROUP       optional, in the thread form: the driver is not told that
 *                         shape as the work-group's
 *   HD_SUBGROUPS          optional, with IMAGE_KERNEL_SUBGROUPS: warps are made of
 *                         standard sub-groups, which must be 32 or 64 wide
 *   HD_FLAT_BLOCK         thread form: the work-group is one row of all the
 *                         block's threads.  Needed where sub-groups are warps,
 *                         and with HD_FOLD
 *   HD_FOLD, HD_FOLD_WIDTH  with IMAGE_NEED_FOLDING: each work-item runs HD_FOLD
 *                         threads, and the row is launch_fold_width() long
 *   HD_CONSTANT_ARGUMENT  optional, in the thread form with a constant_size
 *   HD_OWN_BUILTINS       optional, with IMAGE_KERNEL_BUILTINS: the driver does
 *                         not declare the functions of OpenCL C 1.2
 *   HD_FIXED_SHARED=N     optional, in the thread form with IMAGE_KERNEL_FIXED_SHARED:
 *                         the kernel declares N bytes for all its shared memory
 *   HD_STEP               with IMAGE_KERNEL_STEP and HD_FLAT_BLOCK: the entry is a
 *                         function that runs one thread.  It takes argument 1 and
 *                         its shared memory, both in local memory, then the numbers
 *                         of its block, its thread and its hardware barrier.  With
 *                         IMAGE_KERNEL_MEETS the block must be whole warps
 *   HD_SIMPLE_BARRIERS    thread form on PoCL
 *   HD_NO_ASSEMBLY        the thread form must have no CPU's inline assembly
 *   HD_HOST_MEMORY        on AMD: a kernel may reach memory of the host's
 *   HD_LANES              warp form: launch_lanes(), or 32 under HD_SEAMLESS.
 *                         With IMAGE_KERNEL_NARROW and IMAGE_NEED_ROWS it may be
 *                         less, unless IMAGE_KERNEL_WHOLE_WARPS
 *   HD_SEAMLESS           optional, where launch_is_seamless()
 *   HD_APART              optional: each of the parameters' apart_words is null
 *                         or points into an allocation of its own that is not
 *                         a segment
 *   HD_INPUTS             optional, in the thread form with IMAGE_KERNEL_INPUTS:
 *                         as HD_APART; and there are no arenas, and a kernel may
 *                         add any address to a null buffer.  Not with HD_STEP
 *   HD_ARENAS=N           some memory is in arenas; N is 1, 2, 4, 8 or 16
 *   HD_ARGS_IN_MEMORY     argument 1 is larger than the device allows
 *   HD_STACK_SIZE         with IMAGE_KERNEL_STACK: launch_stack_size()
 *   HD_TIGHT_MEMORY       some memory that a kernel can reach lacks LAUNCH_SLACK
 *   HD_LOOP_LINES         warp form: each trip of a loop stores its line, as 32
 *                         bits, at the start of the block's slot
 *   HD_STRICT             with arenas: an address in none, and outside the windows
 *                         that they may have, must fault
 *   HD_ROUGH_DIVISION     the device lacks -cl-fp32-correctly-rounded-divide-sqrt,
 *                         an option that is otherwise given
 */
#ifndef HEDDLE_LAUNCH_H
#define HEDDLE_LAUNCH_H

#include <stdbool.h>
#include <stdint.h>

#include "image/image.h"

/*
 * On a CPU this many bytes on either side of an allocation can be read, so
 * that a warp loads a whole vector whichever of its lanes are active.  They
 * may belong to a neighbour.
 */
#define LAUNCH_SLACK 1024

struct launch_header {
	uint64_t segments[IMAGE_SEGMENT_COUNT]; /* with IMAGE_KERNEL_DATA */
	uint64_t log; /* a struct launch_log, with IMAGE_KERNEL_LOG */
	/*
	 * With IMAGE_KERNEL_HEAP: at first its own size in bytes, then zeros.
	 */
	uint64_t heap;
	/*
	 * Warp form: a struct launch_tickets in LAUNCH_TICKET_SIZE bytes, then
	 * scratch_size bytes for each slot.  Aligned to 256, and shared with no
	 * launch that can run at the same time.
	 */
	uint64_t scratch;
	uint64_t scratch_size;
	uint32_t grid[3];
	uint32_t block[3];
	uint32_t dynamic_shared_size;
	uint32_t slots;
};

#define LAUNCH_TICKET_SIZE 256

/* All zeros at first.  A launch leaves the first two at zero again. */
struct launch_tickets {
	uint32_t drawn;	  /* each ticket stands for some blocks */
	uint32_t retired; /* workers that have finished */
	uint32_t unused[30];
	/*
	 * With IMAGE_KERNEL_WAITS, the host may call the roll by changing
	 * roll_call.  A worker whose threads have only waited since the call
	 * before adds one to answers, and gives the line of a wait.
	 */
	uint32_t roll_call;
	uint32_t answers;
	uint32_t line;
	uint32_t give_up; /* from the host: drop the blocks that wait */
};

/* Records follow the header.  The host empties the log when it has read it. */
struct launch_log {
	uint32_t used;	   /* bytes of whole records */
	uint32_t capacity; /* bytes that follow this header */
	uint32_t fault;	   /* a cudaError_t that ends the context, or 0 */
	uint32_t lost;	   /* records that did not fit */
};

/*
 * After this header, a record holds a printf format and then one item for
 * each argument that the format consumes, '*' included.  The format and each
 * %s are text with a NUL, padded to 8 bytes.  Any other item is 8 bytes: a
 * double, or an integer of which only the conversion's own width counts.
 */
struct launch_record {
	uint32_t size;	 /* with this header; a multiple of 8 */
	uint32_t stream; /* 1 for standard output, 2 for standard error */
};

/*
 * How many threads a vector of the warp form holds, or 0 if the variant cannot
 * run this block.  A kernel that cannot tell how warps are formed may take a
 * narrow block one row at a time, which keeps its accesses contiguous.
 */
static inline unsigned
launch_lanes(const struct image_kernel *kernel,
    const struct image_variant *variant, const uint32_t block[3])
{
	uint32_t rows = block[1] * block[2];
	bool whole_warps = kernel->flags & IMAGE_KERNEL_WHOLE_WARPS;

	if (!(variant->needs & IMAGE_NEED_ROWS) || block[0] % 32 == 0 ||
	    (rows == 1 && whole_warps))
		return 32;
	if (rows > 1 && (whole_warps || block[0] < 4 || block[0] * rows <= 32))
		return 0;
	return block[0] <= 8 ? 8 : block[0] <= 16 ? 16 : 32;
}

/* The work-items of a folded block.  The first thread of each is a real one. */
static inline uint32_t
launch_fold_width(const uint32_t block[3], uint32_t fold)
{
	uint32_t threads = block[0] * block[1] * block[2];

	return threads < 32 ? threads
			    : (threads + 32 * fold - 1) / (32 * fold) * 32;
}

/*
 * Whether vectors can be cut from the rows of the whole grid, with no regard to
 * its blocks, and would be fuller for it.
 */
static inline bool
launch_is_seamless(const struct image_kernel *kernel,
    const struct image_variant *variant, uint32_t block_x, uint32_t grid_x)
{
	uint64_t width = (uint64_t)block_x * grid_x;

	return kernel->flags & IMAGE_KERNEL_SEAMLESS &&
	    !(kernel->flags & IMAGE_KERNEL_WHOLE_WARPS) &&
	    variant->needs & IMAGE_NEED_ROWS && block_x % 32 && width > 32 &&
	    width < (uint64_t)1 << 31;
}

/*
 * The bytes of a thread's stack, given cudaLimitStackSize.  There is a margin
 * for frames that are larger than nvcc's, and an odd number of cache lines
 * keeps the stacks of a warp from sharing a cache set.
 */
static inline uint32_t
launch_stack_size(const struct image_kernel *kernel, uint32_t limit)
{
	uint32_t size = limit < 1024 ? 1024 : limit;

	if (!(kernel->flags & IMAGE_KERNEL_STACK))
		return 0;
	size += size < 4096 ? 3 * size : 10240 + size / 2;
	return (size + 127) / 128 * 128 + 64;
}

/*
 * The bytes of the heap, given cudaLimitMallocHeapSize.  It starts with that
 * number, in 64 bits, and is otherwise zero; cl/heap.cl does the rest.
 */
static inline uint64_t
launch_heap_size(uint64_t limit)
{
	return (limit + limit / 128 + 8191) / 4096 * 4096;
}

/* The scratch bytes of one slot: shared memory, then each warp's state. */
static inline uint64_t
launch_scratch_size(const struct image_kernel *kernel,
    const struct image_variant *variant, const uint32_t block[3],
    uint64_t lanes, uint32_t dynamic_shared_size, uint32_t stack_size)
{
	uint64_t rows = (uint64_t)block[1] * block[2];
	uint64_t warps = variant->needs & IMAGE_NEED_ROWS
	    ? (block[0] + lanes - 1) / lanes * rows
	    : (block[0] * rows + 31) / 32;
	uint64_t size = (uint64_t)3 * LAUNCH_SLACK + kernel->shared_size +
	    dynamic_shared_size +
	    warps *
		(variant->scratch_per_warp +
		    lanes * (variant->scratch_per_lane + stack_size));

	return (size + 255) / 256 * 256;
}

#endif
