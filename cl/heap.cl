/*
 * malloc and free.  The heap is a row of 16-byte units with one bit for each,
 * and a block is a unit that gives its length and then the caller's.  Setting a
 * block's bits claims it, so no thread ever waits for another, and free
 * neighbours are one run with no further work.
 *
 * Threads draw different places to try from a counter.  That wraps within twice
 * the space in use, which leaves the rest whole for large blocks.
 *
 * Kernels of any release share one heap, so this layout must stay.
 */
#define HD_UNIT 16
#define HD_NO_UNIT (~0u)
#define HD_LARGE_UNITS 4096
#define HD_GUESSES 24
#define HD_SWEEPS 4

typedef struct {
	ulong size; /* in bytes, with this header */
	uint used;  /* units in blocks, or being looked for */
	uint ticket;
	uint spare[12];
} hd_heap_header;

typedef struct {
	volatile __global hd_heap_header *header;
	volatile __global uint *bits;
	uint units;
	ulong first;   /* the offset of unit 0 */
	bool contested; /* another thread took what looked free */
} hd_heap;

/* Oclgrind 21.10 cannot run what inlining makes of a struct result. */
HD_INLINE void
hd_open_heap(hd_context cx, hd_heap *heap)
{
	heap->header = (volatile __global hd_heap_header *)HD_GLOBAL(cx.heap);
	heap->bits = (volatile __global uint *)(heap->header + 1);

	/* A group is 128 units, and the unit that holds their bits. */
	ulong room = heap->header->size - sizeof(hd_heap_header);
	uint groups = min(room / (129 * HD_UNIT), 1ul << 23);

	heap->units = 128 * groups;
	heap->first = sizeof(hd_heap_header) + (ulong)HD_UNIT * groups;
	heap->contested = false;
}

HD_INLINE volatile __global uint *
hd_block(const hd_heap *heap, uint unit)
{
	return (volatile __global uint *)((volatile __global uchar *)heap->header +
	    heap->first + (ulong)HD_UNIT * unit);
}

/* The bits of a word that stand for units from start up to end. */
HD_INLINE uint
hd_units_in(uint word, uint start, uint end)
{
	return hd_first_lanes(end - 32 * word) &
	    ~hd_first_lanes(sub_sat(start, 32 * word));
}

HD_INLINE void
hd_release(const hd_heap *heap, uint start, uint end)
{
	for (uint word = start / 32; start < end && 32 * word < end; word++)
		atomic_and(&heap->bits[word], ~hd_units_in(word, start, end));
}

/* Returns 0 if the run is claimed, and otherwise where the next could start. */
HD_INLINE uint
hd_claim(hd_heap *heap, uint start, uint end)
{
	for (uint word = start / 32; 32 * word < end; word++) {
		uint bits = heap->bits[word];
		uint taken = bits & hd_units_in(word, start, end);

		if (taken)
			return 32 * word + 32 - clz(bits == ~0u ? bits : taken);
	}
	for (uint word = start / 32; 32 * word < end; word++) {
		uint wanted = hd_units_in(word, start, end);
		uint taken = atomic_or(&heap->bits[word], wanted) & wanted;

		if (taken) {
			atomic_and(&heap->bits[word], ~wanted | taken);
			hd_release(heap, start, 32 * word);
			heap->contested = true;
			return 32 * word + 32 - clz(taken);
		}
	}
	return 0;
}

/* Claim the first run that starts between two units. */
static uint
hd_search(hd_heap *heap, uint from, uint last, uint count)
{
	last = min(last, heap->units - count);
	while (from <= last) {
		uint next = hd_claim(heap, from, from + count);

		if (!next)
			return from;
		from = next;
	}
	return HD_NO_UNIT;
}

/* Before is how many units were in use. */
HD_INLINE uint
hd_find_block(hd_heap *heap, uint count, uint before)
{
	uint window = min(heap->units,
	    1u << (32 - clz(max(2 * (before + count) - 1, (uint)HD_LARGE_UNITS))));
	uint unit = HD_NO_UNIT, from = before;

	for (uint i = 0; i < HD_GUESSES && unit == HD_NO_UNIT; i++) {
		/* Longer and longer steps get out of a crowded part. */
		uint ticket = atomic_add(&heap->header->ticket, count << i / 2);

		if (count < HD_LARGE_UNITS)
			from = ticket % window;
		unit = hd_search(heap, from, from + 64, count);
		if (count >= HD_LARGE_UNITS)
			break;
	}
	for (uint i = 0; i < HD_SWEEPS && unit == HD_NO_UNIT; i++) {
		heap->contested = false;
		unit = hd_search(heap, from, HD_NO_UNIT, count);
		if (unit == HD_NO_UNIT)
			unit = hd_search(heap, 0, from, count);
		if (!heap->contested)
			break;
	}
	return unit;
}

HD_OUTLINE ulong
hd_malloc(hd_context cx, ulong size)
{
	uint count = (uint)((size + HD_UNIT - 1) / HD_UNIT) + 1;
	hd_heap heap;

	hd_open_heap(cx, &heap);
	if (size >= (ulong)HD_UNIT * heap.units ||
	    heap.header->used > heap.units - min(count, heap.units))
		return 0;

	uint before = atomic_add(&heap.header->used, count);
	uint unit = count <= heap.units && before <= heap.units - count
	    ? hd_find_block(&heap, count, before)
	    : HD_NO_UNIT;

	if (unit == HD_NO_UNIT) {
		atomic_sub(&heap.header->used, count);
		return 0;
	}
	hd_fence_device();
	hd_block(&heap, unit)[0] = count;
	hd_block(&heap, unit)[1] = ~count ^ unit;
	return cx.heap + heap.first + (ulong)HD_UNIT * (unit + 1);
}

HD_OUTLINE void
hd_free(hd_context cx, ulong address)
{
	hd_heap heap;

	if (!address)
		return;
	hd_open_heap(cx, &heap);

	ulong unit = (address - cx.heap - heap.first) / HD_UNIT - 1;
	uint count = address % HD_UNIT || unit >= heap.units
	    ? 0
	    : atomic_xchg(hd_block(&heap, unit), 0);

	if (!count || hd_block(&heap, unit)[1] != (~count ^ (uint)unit)) {
		hd_fail(cx, HD_ERROR_LAUNCH_FAILURE,
		    "heddle: a kernel freed memory twice, or memory that no kernel "
		    "allocated\n");
		return;
	}
	hd_fence_device();
	hd_release(&heap, unit, unit + count);
	atomic_sub(&heap.header->used, count);
}
