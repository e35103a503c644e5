/*
 * malloc and free.  The heap is a row of 16-byte cells with one bit for each,
 * and a block is a cell that gives its length and then the caller's.  Setting a
 * block's bits claims it, so no thread ever waits for another, and free
 * neighbours are one run with no further work.
 *
 * Threads draw different places to try from a counter.  That wraps within twice
 * the space in use, which leaves the rest whole for large blocks.
 *
 * Kernels of any release share one heap, so this layout must stay.
 */
#define HD_CELL 16
#define HD_NO_CELL (~0u)
/* A block this large is not put at a guessed place. */
#define HD_LARGE_CELLS 4096
/* How many places a thread tries, and how many cells on from each it looks. */
#define HD_GUESSES 24
#define HD_GUESS_REACH 64
/* How often it then searches the whole heap, while others get in its way. */
#define HD_SWEEPS 4
/* A group is the cells whose bits fill one more cell. */
#define HD_GROUP (8 * HD_CELL)
#define HD_MAX_GROUPS (1ul << 23)

typedef struct {
	ulong size; /* in bytes, with this header */
	uint used;  /* cells in blocks, or being looked for */
	uint ticket;
	uint spare[12];
} hd_heap_header;

typedef struct {
	volatile __global hd_heap_header *header;
	volatile __global uint *bits;
	uint cells;
	ulong first;   /* the offset of cell 0 */
	bool contested; /* another thread took what looked free */
} hd_heap;

/* Oclgrind 21.10 cannot run what inlining makes of a struct result. */
HD_INLINE void
hd_open_heap(hd_context cx, hd_heap *heap)
{
	heap->header = (volatile __global hd_heap_header *)HD_GLOBAL(cx.heap);
	heap->bits = (volatile __global uint *)(heap->header + 1);

	ulong room = heap->header->size - sizeof(hd_heap_header);
	uint groups = min(room / ((HD_GROUP + 1) * HD_CELL), HD_MAX_GROUPS);

	heap->cells = HD_GROUP * groups;
	heap->first = sizeof(hd_heap_header) + (ulong)HD_CELL * groups;
	heap->contested = false;
}

HD_INLINE volatile __global uint *
hd_block(const hd_heap *heap, uint cell)
{
	return (volatile __global uint *)((volatile __global uchar *)heap->header +
	    heap->first + (ulong)HD_CELL * cell);
}

/* The bits of a word that stand for cells from start up to end. */
HD_INLINE uint
hd_cells_in(uint word, uint start, uint end)
{
	return hd_first_lanes(end - 32 * word) &
	    ~hd_first_lanes(sub_sat(start, 32 * word));
}

HD_INLINE void
hd_release_cells(const hd_heap *heap, uint start, uint end)
{
	for (uint word = start / 32; start < end && 32 * word < end; word++)
		atomic_and(&heap->bits[word], ~hd_cells_in(word, start, end));
}

/* Returns 0 if the run is claimed, and otherwise where the next could start. */
HD_INLINE uint
hd_claim(hd_heap *heap, uint start, uint end)
{
	for (uint word = start / 32; 32 * word < end; word++) {
		uint bits = HD_WATCH(&heap->bits[word]);
		uint taken = bits & hd_cells_in(word, start, end);

		if (taken)
			return 32 * word + 32 - clz(bits == ~0u ? bits : taken);
	}
	for (uint word = start / 32; 32 * word < end; word++) {
		uint wanted = hd_cells_in(word, start, end);
		uint taken = atomic_or(&heap->bits[word], wanted) & wanted;

		if (taken) {
			atomic_and(&heap->bits[word], ~wanted | taken);
			hd_release_cells(heap, start, 32 * word);
			heap->contested = true;
			return 32 * word + 32 - clz(taken);
		}
	}
	return 0;
}

/* Claim the first run that starts between two cells. */
static uint
hd_search(hd_heap *heap, uint from, uint last, uint count)
{
	last = min(last, heap->cells - count);
	while (from <= last) {
		uint next = hd_claim(heap, from, from + count);

		if (!next)
			return from;
		from = next;
	}
	return HD_NO_CELL;
}

/* Claim count cells, when so many others were in use before. */
HD_INLINE uint
hd_find_block(hd_heap *heap, uint count, uint before)
{
	uint window = min(heap->cells,
	    1u << (32 - clz(max(2 * (before + count) - 1, (uint)HD_LARGE_CELLS))));
	uint cell = HD_NO_CELL, from = before;

	for (uint i = 0; i < HD_GUESSES && cell == HD_NO_CELL; i++) {
		/* Longer and longer steps get out of a crowded part. */
		uint ticket = atomic_add(&heap->header->ticket, count << i / 2);

		if (count < HD_LARGE_CELLS)
			from = ticket % window;
		cell = hd_search(heap, from, from + HD_GUESS_REACH, count);
		if (count >= HD_LARGE_CELLS)
			break;
	}
	for (uint i = 0; i < HD_SWEEPS && cell == HD_NO_CELL; i++) {
		heap->contested = false;
		cell = hd_search(heap, from, HD_NO_CELL, count);
		if (cell == HD_NO_CELL)
			cell = hd_search(heap, 0, from, count);
		if (!heap->contested)
			break;
	}
	return cell;
}

HD_OUTLINE ulong
hd_malloc(hd_context cx, ulong size)
{
	uint count = (uint)((size + HD_CELL - 1) / HD_CELL) + 1;
	hd_heap heap;

	hd_open_heap(cx, &heap);
	if (size >= (ulong)HD_CELL * heap.cells ||
	    HD_WATCH(&heap.header->used) > heap.cells - min(count, heap.cells))
		return 0;

	uint before = atomic_add(&heap.header->used, count);
	uint cell = count <= heap.cells && before <= heap.cells - count
	    ? hd_find_block(&heap, count, before)
	    : HD_NO_CELL;

	if (cell == HD_NO_CELL) {
		atomic_sub(&heap.header->used, count);
		return 0;
	}
	hd_fence_device();
	/* The second word lets free tell a block from any other bytes. */
	hd_block(&heap, cell)[0] = count;
	hd_block(&heap, cell)[1] = ~count ^ cell;
	return cx.heap + heap.first + (ulong)HD_CELL * (cell + 1);
}

HD_OUTLINE void
hd_free(hd_context cx, ulong address)
{
	hd_heap heap;

	if (!address)
		return;
	hd_open_heap(cx, &heap);

	ulong cell = (address - cx.heap - heap.first) / HD_CELL - 1;
	uint count = address % HD_CELL || cell >= heap.cells
	    ? 0
	    : atomic_xchg(hd_block(&heap, cell), 0);

	if (!count ||
	    HD_WATCH(hd_block(&heap, cell) + 1) != (~count ^ (uint)cell)) {
		hd_fail(cx, HD_ERROR_LAUNCH_FAILURE,
		    "heddle: a kernel freed memory twice, or memory that no kernel "
		    "allocated\n");
		return;
	}
	hd_fence_device();
	hd_release_cells(&heap, cell, cell + count);
	atomic_sub(&heap.header->used, count);
}
