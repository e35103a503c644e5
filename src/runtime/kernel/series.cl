/*
 * The kernel that runs a series: see series.c, which has the same structs.  It is
 * linked with a function for each member, and EACH_MEMBER is X(0) X(1) and so on.
 *
 * A ticket stands for a few blocks of one step.  Work-groups draw them in order,
 * and each waits until all the tickets of earlier steps are done.  Those are held
 * by groups that have started, so the groups need not all be resident.
 */
typedef struct {
	uint4 words[256];
} series_table;

/* The launch's arguments follow. */
typedef struct {
	ushort member, size; /* in words, with the arguments */
	ushort blocks, threads;
	ushort each, shared_size; /* blocks for each ticket; bytes for each */
	ushort first, end;	  /* its tickets */
} series_step;

#define X(number) \
	void hd_step_##number(__local const uint4 *, __local uchar *, uint, \
	    uint, uint);
EACH_MEMBER
#undef X

/* One word counts the tickets that are drawn, and above them those that are done. */
#define DONE (1u << 16)

#ifdef HD_NVIDIA
#define FENCE() asm volatile("fence.acq_rel.gpu;" ::: "memory")
#else
#define FENCE() mem_fence(CLK_GLOBAL_MEM_FENCE)
#endif
#define BARRIER() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

static __local const series_step *
find_step(__local const series_step *step, uint ticket)
{
	while (ticket >= step->end)
		step += step->size;
	return step;
}

/* Returns once the ticket may be run.  The last to draw clears the count. */
static uint
draw(volatile __global uint *count, bool did_one,
    __local const series_step *step, uint tickets)
{
	if (did_one)
		FENCE();

	uint seen = atomic_add(count, did_one ? DONE + 1 : 1);
	uint ticket = seen % DONE;

	if (ticket == tickets + get_num_groups(0) - 1)
		*count = 0;
	if (ticket >= tickets)
		return ticket;

	uint first = find_step(step, ticket)->first;

	for (seen += did_one ? DONE : 0; seen / DONE < first;)
		seen = *count;
	FENCE();
	return ticket;
}

static void
run(__local const series_step *step, uint ticket, __local uchar *shared)
{
	uint stride = (step->threads + 31) / 32 * 32, item = get_local_id(0);
	uint place = item < stride ? 0 : item / stride;
	uint thread = item - place * stride;
	uint block = (ticket - step->first) * step->each + place;

	if (place >= step->each || block >= step->blocks ||
	    thread >= step->threads)
		return;
	switch (step->member) {
#define X(number) \
	case number: \
		hd_step_##number((__local const uint4 *)(step + 1), \
		    shared + place * step->shared_size, block, thread, \
		    place + 1); \
		break;
		EACH_MEMBER
#undef X
	}
}

__kernel void
hd_series(series_table given, uint words, uint tickets, ulong count,
    __local uint4 *shared)
{
	__local series_table table;
	__local uint drawn;
	__local const series_step *step = (__local const series_step *)&table;
	bool alone = get_num_groups(0) == 1;

	for (uint i = get_local_id(0); i < words; i += get_local_size(0))
		table.words[i] = given.words[i];
	for (uint turn = 0;; turn++) {
		BARRIER();
		if (!get_local_id(0))
			drawn = alone ? turn
				      : draw((__global uint *)count, turn, step,
					    tickets);
		BARRIER();

		uint ticket = drawn;

		if (ticket >= tickets)
			break;
		step = find_step(step, ticket);
		run(step, ticket, (__local uchar *)shared);
	}
}
