
/*
 * The warp form: each work-item is a worker that runs whole blocks.  Shared
 * memory and the threads' frames are in its part of the scratch memory, so
 * every pointer is global, and is kept as a ulong.
 *
 * Workers draw blocks in order from a ticket counter, so a block may wait for
 * an earlier one: that has always started.
 */
#define HD_KERNEL __kernel __attribute__((reqd_work_group_size(1, 1, 1)))
#define HD_KERNEL_PARAMETERS HD_ARGS_PARAMETER HD_ARENA_PARAMETERS

/* As in src/image/launch.h. */
#define HD_SLACK 1024
#define HD_TICKET_SIZE 256

typedef struct {
	volatile __global uint *counters; /* tickets drawn, workers done */
	ulong blocks;
	ulong chunk; /* blocks to a ticket */
	ulong left;  /* in this chunk */
	uint workers;
	uint width, height;
	uint x, y, z;
} hd_worker;

/* Seamless, a worker's blocks are 32 wide and the kernel sees them all as one. */
#ifdef HD_SEAMLESS
#define HD_GRID_WIDTH ((args.grid[0] * BLOCK_SIZE_X + 31) / 32)
#define BLOCK_X 0u
#else
#define HD_GRID_WIDTH args.grid[0]
#define BLOCK_X worker.x
#endif
#define BLOCK_Y worker.y
#define BLOCK_Z worker.z

/* Few enough tickets to be cheap, and enough to share uneven work. */
HD_INLINE ulong
hd_chunk(ulong blocks, uint workers)
{
	ulong share = HD_VECTOR ? min(blocks / (workers * 16ul), 256ul) : 1;

	return max(share, (blocks >> 30) + 1);
}

HD_INLINE bool
hd_next_block(hd_worker *w)
{
	if (w->left) {
		w->left--;
		if (++w->x < w->width)
			return true;
		w->x = 0;
		if (++w->y < w->height)
			return true;
		w->y = 0;
		w->z++;
		return true;
	}

	ulong first = atomic_inc(&w->counters[0]) * w->chunk;

	if (first >= w->blocks) {
		if (atomic_inc(&w->counters[1]) == w->workers - 1)
			w->counters[0] = w->counters[1] = 0;
		return false;
	}
	w->left = min(w->chunk, w->blocks - first) - 1;
	w->x = first % w->width;
	w->y = first / w->width % w->height;
	w->z = first / w->width / w->height;
	return true;
}

/* The next blocks that lie side by side.  The caller leaves x at their end. */
HD_INLINE bool
hd_next_run(hd_worker *w, uint *first, uint *end)
{
	w->x--;
	if (!hd_next_block(w))
		return false;
	*first = w->x;
	*end = w->x + 1 + min(w->left, (ulong)(w->width - 1 - w->x));
	w->left -= *end - *first - 1;
	return true;
}

#if HD_ADDRESSED_PARAMETERS
#define HD_BEGIN_PARAMETERS \
	const ulong PARAMETERS = cx.states + HD_STATES * sizeof(hd_state); \
	for (uint i = 0; i < HD_PARAMETER_SIZE / 8; i++) \
		((__global hd_ulong_8 *)PARAMETERS)[i] = args.user.i64[i];
#else
#define HD_BEGIN_PARAMETERS
#endif

#ifndef HP_SITES
#define HD_BEGIN_PROBES
#endif

#define HD_BEGIN_WORKER() \
	HD_BEGIN_CONTEXT \
	hd_worker worker = {(volatile __global uint *)HD_GLOBAL(args.scratch)}; \
	worker.blocks = (ulong)HD_GRID_WIDTH * args.grid[1] * args.grid[2]; \
	worker.workers = args.workers; \
	worker.chunk = hd_chunk(worker.blocks, args.workers); \
	worker.width = HD_GRID_WIDTH; \
	worker.height = args.grid[1]; \
	cx.shared = (ulong)worker.counters + HD_TICKET_SIZE + \
	    get_global_id(0) * args.scratch_size + HD_SLACK; \
	cx.states = cx.shared + \
	    ((HD_SHARED_SIZE + args.dynamic_shared_size + HD_SLACK) & ~255ul); \
	cx.scratch_end = cx.shared - HD_SLACK + args.scratch_size; \
	HD_BEGIN_PROBES \
	HD_BEGIN_PARAMETERS
#define HD_EACH_BLOCK while (hd_next_block(&worker))

#if HD_PRIVATE_SIZE
#define HD_FRAME_MEMBER \
	uchar frame[HD_PRIVATE_SIZE * (HD_VECTOR ? HD_LANES : 1)] \
	    __attribute__((aligned(16)));
#else
#define HD_FRAME_MEMBER
#endif

#define SHARED(offset) (cx.shared + (offset))
#define FRAME(offset) ((ulong)s->frame + (offset))

HD_INLINE uint
hd_space(hd_context cx, ulong pointer)
{
	if (pointer < cx.shared || pointer >= cx.scratch_end)
		return 0;
	return pointer < cx.states ? 1 : 2;
}

#define HD_SPACE(address) hd_space(cx, (ulong)HD_GLOBAL(address))
#define HD_LOAD(T, address) (*(__global T *)HD_GLOBAL(address))
#define HD_STORE(T, address, value) HD_LOAD(T, address) = value
