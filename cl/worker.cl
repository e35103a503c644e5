
/*
 * The warp form: each work-item is a worker that runs whole blocks.  Shared
 * memory and the threads' frames are in its part of the scratch memory, so
 * every pointer is global, and is kept as a ulong.
 *
 * Workers draw blocks in order from a ticket counter.  A worker runs each to
 * its end, unless the kernel may wait: see residents.cl.
 */
#define HD_KERNEL __kernel __attribute__((reqd_work_group_size(1, 1, 1)))
#define HD_KERNEL_PARAMETERS HD_ARGS_PARAMETER HD_ARENA_PARAMETERS

/* As in src/image/launch.h. */
#define HD_SLACK 1024
#define HD_TICKET_SIZE 256

/* struct launch_tickets. */
typedef struct {
	uint drawn, retired;
	uint unused[30];
	uint roll_call, answers, line, give_up;
} hd_tickets;

typedef struct {
	volatile __global hd_tickets *tickets;
	ulong blocks;
	ulong chunk; /* blocks to a ticket */
	ulong left;  /* in this chunk */
	uint width, height;
	uint x, y, z; /* the last block that it drew */
} hd_worker;

/* What the threads of a kernel that may wait tell their worker. */
typedef struct {
	bool unfinished; /* the block has stopped because its threads wait */
	bool moved;	 /* a thread has done more than wait */
	uint line;	 /* of the last wait */
} hd_progress;

/*
 * A seamless launch is cut into blocks 32 wide, whatever its own blocks are.
 * The kernel sees each row of the grid as block 0, with a long threadIdx.x.
 */
#ifdef HD_SEAMLESS
#define HD_GRID_WIDTH ((args.grid[0] * BLOCK_SIZE_X + 31) / 32)
#define BLOCK_X 0u
#else
#define HD_GRID_WIDTH args.grid[0]
#define BLOCK_X HD_BLOCK.x
#endif
#define BLOCK_Y HD_BLOCK.y
#define BLOCK_Z HD_BLOCK.z

#define HD_TICKETS_PER_WORKER 16ul
#define HD_MAX_CHUNK 256ul
/* So that the 32-bit counter cannot wrap, even in the largest grid. */
#define HD_TICKET_BITS 30

/*
 * How many blocks one ticket stands for.  There should be few enough tickets to
 * be cheap, and enough to share uneven work.  But a block that others may wait
 * for must not lie unstarted in a chunk.
 */
HD_INLINE ulong
hd_chunk(ulong blocks, uint workers)
{
#if HD_VECTOR && !HD_WAITS
	ulong share = min(blocks / (workers * HD_TICKETS_PER_WORKER), HD_MAX_CHUNK);
#else
	ulong share = 1;
#endif

	return max(share, (blocks >> HD_TICKET_BITS) + 1);
}

HD_INLINE bool
hd_draw_block(hd_worker *w)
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

	ulong first = atomic_inc(&w->tickets->drawn) * w->chunk;

	if (first >= w->blocks)
		return false;
	w->left = min(w->chunk, w->blocks - first) - 1;
	w->x = first % w->width;
	w->y = first / w->width % w->height;
	w->z = first / w->width / w->height;
	return true;
}

/* The last worker to finish leaves the counters ready for another launch. */
HD_INLINE void
hd_retire(hd_worker *w)
{
	if (atomic_inc(&w->tickets->retired) == get_global_size(0) - 1)
		w->tickets->drawn = w->tickets->retired = 0;
}

HD_INLINE bool
hd_next_block(hd_worker *w)
{
	if (hd_draw_block(w))
		return true;
	hd_retire(w);
	return false;
}

/*
 * Draw the next blocks that lie side by side, from first up to end.  The caller
 * steps w->x through them, and so leaves it one past the last.
 */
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
#define HD_BEGIN_PARAMETERS const ulong PARAMETERS = 0;
#endif

/* probes/metrics.cl may leave blocks out. */
#define HD_ADMITS_BLOCK true

#ifndef HP_SITES
#define HD_DECLARE_PROBES
#define HD_ENTER_PROBES(slot) (void)0
#endif

/*
 * A slot is the scratch memory of one block: slack, shared memory, slack, and
 * then the states, aligned to 256.
 */
#define HD_SLOT(slot) \
	((ulong)worker.tickets + HD_TICKET_SIZE + (slot) * args.scratch_size)
#define HD_ENTER_SLOT(slot) \
	(cx.shared = HD_SLOT(slot) + HD_SLACK, \
	    cx.states = cx.shared + \
		((HD_SHARED_SIZE + args.dynamic_shared_size + HD_SLACK) & ~255ul), \
	    cx.scratch_end = HD_SLOT(slot) + args.scratch_size, \
	    HD_ENTER_PROBES(slot))

#define HD_BEGIN_WORKER() \
	HD_BEGIN_CONTEXT \
	hd_worker worker = { \
	    (volatile __global hd_tickets *)HD_GLOBAL(args.scratch)}; \
	worker.blocks = (ulong)HD_GRID_WIDTH * args.grid[1] * args.grid[2]; \
	worker.chunk = hd_chunk(worker.blocks, args.slots); \
	worker.width = HD_GRID_WIDTH; \
	worker.height = args.grid[1]; \
	HD_DECLARE_PROBES \
	HD_BEGIN_BLOCKS \
	HD_BEGIN_PARAMETERS

#if !HD_WAITS
#define HD_BEGIN_BLOCKS HD_ENTER_SLOT(get_global_id(0));
#define HD_EACH_BLOCK while (hd_next_block(&worker)) if (HD_ADMITS_BLOCK)
#define HD_BLOCK worker
#define HD_IS_NEW_BLOCK true
#define HD_PROGRESS 0
#endif

#if HD_PRIVATE_SIZE
#define HD_FRAME_MEMBER \
	uchar frame[HD_PRIVATE_SIZE * (HD_VECTOR ? HD_LANES : 1)] \
	    __attribute__((aligned(HD_VECTOR ? 64 : 16)));
#else
#define HD_FRAME_MEMBER
#endif

/* For a time-out to report. */
#ifdef HD_LOOP_LINES
#define HD_TRIP(line) (*(volatile __global uint *)(cx.shared - HD_SLACK) = (line))
#else
#define HD_TRIP(line) (void)0
#endif

#define SHARED(offset) (cx.shared + (offset))
#define FRAME(offset) ((ulong)s->frame + (offset))

/* 0 for global memory, 1 for shared and 2 for private. */
HD_INLINE uint
hd_space(hd_context cx, ulong pointer)
{
	if (pointer < cx.shared || pointer >= cx.scratch_end)
		return 0;
	return pointer < cx.states ? 1 : 2;
}

#define HD_SPACE(address) hd_space(cx, (ulong)HD_GLOBAL(address))
#define HD_LOAD_BY(read, T, address) read((__global T *)HD_GLOBAL(address))
#define HD_STORE_BY(write, T, address, value) \
	write((__global T *)HD_GLOBAL(address), value)
