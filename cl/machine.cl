
/*
 * The thread form as a machine, for GPUs on which threads cannot otherwise wait
 * for each other.  The kernel is one loop, and each trip is a round:
 *
 *	dispatch:  each thread that can goes on from where it stopped,
 *	           as far as its next pause or its end
 *	arrive:    all threads meet at the only barrier, and share their status
 *
 * Threads at __syncthreads() stay put until no other thread is on its way.
 */
enum {
	HD_EXITED,
	HD_POLLING,
	HD_AT_BARRIER,
	HD_MEETING, /* at a warp function, which names lanes that are elsewhere */
};

/* What a round's sum holds: the votes, and what is true of any thread. */
#define HD_VOTE_BITS 0xffffu
#define HD_SOME_ALIVE 0x10000u
#define HD_SOME_ON_THEIR_WAY 0x20000u
#define HD_SOME_RAN 0x40000u

/* What a thread brings to a warp function, while it waits there. */
typedef struct {
	uint named; /* the lanes */
	uint value; /* and then the result */
	uint source; /* a shuffle's lane, or one of these two */
} hd_meeting;

#define HD_FOR_BALLOT 32
#define HD_FOR_SYNC 64

typedef struct {
	uint status, resume;
	uint bound_for; /* on its way in through loops: the pause, or 0 */
	bool vote;
	bool ran;   /* in this round, beyond trying a meeting again */
	uint sum;   /* of the last round */
	uint alive; /* the warp's lanes, as of the last round */
	hd_meeting meeting;
	bool met; /* it has its result, and need not call the warp function */
} hd_machine;

/* Where the thread goes on in this round, or ~0 if it stays put. */
HD_INLINE uint
hd_resume(hd_machine *m)
{
	bool stays = m->status == HD_EXITED ||
	    (m->status == HD_AT_BARRIER && m->sum & HD_SOME_ON_THEIR_WAY);

	m->ran = !stays && (m->status != HD_MEETING || m->met);
	return stays ? ~0u : m->resume;
}

/* The thread's flags for the round's sum. */
HD_INLINE uint
hd_standing(const hd_machine *m)
{
	bool on_its_way = m->status == HD_POLLING || m->status == HD_MEETING;

	return (m->status != HD_EXITED ? HD_SOME_ALIVE : 0) |
	    (on_its_way ? HD_SOME_ON_THEIR_WAY : 0) | (m->ran ? HD_SOME_RAN : 0);
}

/*
 * Whether a warp function must wait for lanes that it names.  After a round in
 * which no thread ran, they will never come, and it goes on without them.
 */
HD_INLINE bool
hd_lacks(hd_machine *m, uint missing)
{
	if (missing & m->alive && (m->ran || m->sum & HD_SOME_RAN))
		return true;
	m->ran = true;
	return false;
}

#if HD_SPLITS && HD_WARP_OPERATIONS
#define HD_HAS_MEETINGS
#define HD_LANES_WHERE(holds) HD_BALLOT(all, holds)
#define HD_FROM_LANE(lane, value) HD_SHUFFLE(index, all, value, lane, 32u)

/*
 * The whole warp is here at the start of a round.  Lanes that wait at the same
 * kind of function with the same mask are a group, even if they are at different
 * places in the code.  A group that has all its lanes gets its results now.
 */
#define HD_MEET() \
	do { \
		hd_meeting own = machine.meeting; \
		uint all = hd_first_lanes(HD_THREADS - (HD_THREAD & ~31u)); \
		uint rest = HD_LANES_WHERE(machine.status == HD_MEETING); \
		machine.alive = HD_LANES_WHERE(machine.status != HD_EXITED); \
		while (rest) { \
			uint leader = 31 - clz(rest); \
			uint named = HD_FROM_LANE(leader, own.named); \
			uint kind = HD_FROM_LANE(leader, own.source) & ~31u; \
			uint group = rest & \
			    HD_LANES_WHERE(own.named == named && \
				(own.source & ~31u) == kind); \
			uint votes = group & HD_LANES_WHERE(own.value != 0); \
			uint value = HD_FROM_LANE(own.source & 31, own.value); \
			if (group >> LANE & 1 && !(named & machine.alive & ~group)) { \
				machine.meeting.value = kind ? votes & named : value; \
				machine.met = true; \
			} \
			rest &= ~group; \
		} \
	} while (0)
#else
#define HD_MEET() (void)0
#endif

#define HD_BEGIN_MACHINE() hd_machine machine = {HD_POLLING}
#define HD_RESUME (machine.bound_for = hd_resume(&machine))
#define HD_STOP(why, where, yes) \
	do { \
		machine.status = why; \
		machine.resume = where; \
		machine.vote = yes; \
		if (why == HD_POLLING && HD_HAS_FAULTED()) \
			machine.status = HD_EXITED; \
		goto arrive; \
	} while (0)
#define HD_ARRIVE() \
	((machine.sum = hd_barrier_sum(sums, &turn, machine.vote, \
	      hd_standing(&machine), !HD_THREAD)) & \
	    HD_SOME_ALIVE)
#define HD_VOTES (machine.sum & HD_VOTE_BITS)
#define HD_AWAIT_LANES(where, named, value, source) \
	if (!machine.met && hd_lacks(&machine, (named) & ~HD_ACTIVE_MASK())) { \
		machine.meeting = (hd_meeting){named, value, source}; \
		HD_STOP(HD_MEETING, where, false); \
	}
/* This goes before the warp function, which it skips if there is a result. */
#define HD_UNLESS_MET machine.met ? (machine.met = false, machine.meeting.value) :
/*
 * A round costs a barrier, and other warps run without one.  So a loop is more
 * patient here than on a CPU.
 */
#define HD_YIELDS(trips, idles) ((trips) % (16 * HD_PATIENCE(idles)) == 0)
