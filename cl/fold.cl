
/*
 * The thread form for a block that is larger than a work-group.  The group is
 * one row of HD_FOLD_WIDTH items, and each runs HD_FOLD threads in turn.  With a
 * width of 256, item 5 runs threads 5, 261, 517 and 773.  The width is a multiple
 * of 32, so the lanes of a warp always have their turn together.
 *
 * A kernel with no pause is a loop over those threads.  Any other is the machine
 * of machine.cl, in which every thread of an item has its turn in each round.
 */

#if !HD_MACHINE

#define HD_EACH_THREAD \
	for (; fold < HD_FOLD; fold++, HD_JOIN()) \
		if (HD_THREAD < HD_THREADS)

#else

/* A thread's place is its status, its vote and where it resumes, in one word. */
#define HD_STATUS_BITS 3u
#define HD_PLACE_VOTE 4u
#define HD_PLACE_RESUME 8u

/*
 * The thread that has its turn is always states[0].  The states are rotated and
 * not indexed, so that the driver can keep them in registers.
 */
#define HD_KEPT(number) states[0].kept##number
#define HD_ROTATE() \
	do { \
		hd_state first = states[0]; \
		_Pragma("unroll") for (uint i = 1; i < HD_FOLD; i++) \
			states[i - 1] = states[i]; \
		states[HD_FOLD - 1] = first; \
	} while (0)

/* The last turns of an item may be past the block's end, and never start. */
#define HD_BEGIN_FOLDS() \
	hd_state states[HD_FOLD] = {{0}}; \
	uint votes = 0, standing = 0; \
	_Pragma("unroll") for (uint i = 0; i < HD_FOLD; i++) \
		states[i].place = i * HD_FOLD_WIDTH + HD_THREAD < HD_THREADS \
		    ? HD_POLLING \
		    : HD_EXITED

#ifdef HD_HAS_MEETINGS
#define HD_COPY_MEETING(to, from) to.meeting = from.meeting;
#else
#define HD_COPY_MEETING(to, from)
#endif

#define HD_BEGIN_TURN() \
	HD_ENTER_FRAME \
	HD_COPY_MEETING(machine, states[0]) \
	machine.status = states[0].place & HD_STATUS_BITS; \
	machine.vote = states[0].place & HD_PLACE_VOTE; \
	machine.resume = states[0].place / HD_PLACE_RESUME

/* Goes back to the dispatch until each of the item's threads has had a turn. */
#define HD_NEXT_TURN() \
	states[0].place = machine.status | machine.vote * HD_PLACE_VOTE | \
	    machine.resume * HD_PLACE_RESUME; \
	HD_COPY_MEETING(states[0], machine) \
	votes += machine.vote; \
	standing |= hd_standing(&machine); \
	HD_JOIN(); \
	HD_ROTATE(); \
	fold = fold + 1 < HD_FOLD ? fold + 1 : 0; \
	if (fold) \
	goto dispatch

#undef HD_ARRIVE
#if HD_IN_STEP
/* All threads are at one barrier or all have exited, so there is no vote. */
#define HD_ARRIVE() \
	(HD_BARRIER(), (states[0].place & HD_STATUS_BITS) != HD_EXITED)
#else
#define HD_ARRIVE() \
	(machine.sum = hd_barrier_sum(sums, &turn, votes, standing, !HD_THREAD), \
	    votes = standing = 0, machine.sum & HD_SOME_ALIVE)
#endif

#endif
