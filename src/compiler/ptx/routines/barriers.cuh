/* Atomics on short values, barriers made of atomics, and copies. */

/* Marks the end of a barrier's phase for heddle check, and is a block's fence. */
__HEDDLE_SYNC void end_phase() __asm__("heddle.end_phase");

template <class T>
DEVICE T
peek(const T *address)
{
	return __atomic_load_n(address, __ATOMIC_RELAXED);
}

ROUTINE(unsigned, swap_short)(unsigned short *address, unsigned expected,
    unsigned value)
{
	return compare_and_swap(address, (unsigned short)expected,
	    (unsigned short)value);
}

ROUTINE(unsigned, add_to_short)(unsigned kind, unsigned short *address,
    unsigned value)
{
	return atomic_update(address, [=](unsigned short old) {
		return __heddle_ptx_compute_short(kind, short_add, old, value, 0);
	});
}

ROUTINE(unsigned, add_to_pair)(unsigned kind, unsigned *address, unsigned value)
{
	__HEDDLE_ON_GPU(kind == 'h' ? gpu_half::atomic_add2(address, value)
				    : gpu_brain::atomic_add2(address, value));
	return atomic_update(address, [=](unsigned old) {
		return __heddle_ptx_compute_pair(kind, short_add, old, value, 0);
	});
}

/*
 * A named barrier is one word.  Like the GPU, it counts whole warps.
 *
 *	bits 31 to 28	the phase
 *	bits 27 to 17	the votes of the last phase
 *	bits 16 to 6	the votes of this one so far
 *	bits 5 to 0	the warps that have come
 */
enum { WARPS = 63, VOTES = 2047, VOTES_AT = 6, TALLY_AT = 17, PHASE_AT = 28 };

ROUTINE(unsigned, named_barrier)(unsigned *words, unsigned number,
    unsigned threads, unsigned vote, unsigned waits)
{
	unsigned *word = &words[number % 16], before = 0, now;

	__heddle_sync_warp(~0u);

	unsigned leader = __builtin_ctz(__heddle_ballot(~0u, true));
	unsigned votes = __builtin_popcount(__heddle_ballot(~0u, vote));
	auto is_last = [=](unsigned old) {
		return 32 * ((old & WARPS) + 1) >= threads;
	};

	__heddle_fence_block();
	if (__heddle_lane() == leader) {
		before = atomic_update(word, [=](unsigned old) {
			unsigned next = old + 1 + (votes << VOTES_AT);

			return !is_last(old) ? next
			    : ((old >> PHASE_AT) + 1) << PHASE_AT |
				(next >> VOTES_AT & VOTES) << TALLY_AT;
		});
		if (is_last(before))
			end_phase();
	}
	if (!waits)
		return 0;
	before = __heddle_shuffle_index(~0u, before, leader, 32);
	do
		now = peek(word);
	while (now >> PHASE_AT == before >> PHASE_AT);
	__heddle_fence_block();
	return now >> TALLY_AT & VOTES;
}

/*
 * An mbarrier's phase ends when no arrival and no byte is still to come.  Bytes
 * may come before they are expected, so their count has a bias.
 *
 *	bit 63		the phase
 *	bits 62 to 40	the bytes to come
 *	bits 39 to 20	the arrivals that a phase expects
 *	bits 19 to 0	the arrivals to come
 */
enum : wide_word {
	ARRIVALS = 0xfffff,
	EXPECTED_AT = 20,
	BYTES_AT = 40,
	NO_BYTES = 1ull << 62,
	PHASE = 1ull << 63
};

ROUTINE(void, start_barrier)(wide_word *barrier, unsigned count)
{
	*barrier = NO_BYTES | (wide_word)count << EXPECTED_AT | count;
}

/* Nobody may arrive for the next phase before it starts, so two steps do. */
ROUTINE(wide_word, notify)(wide_word *barrier, unsigned arrivals, unsigned drops,
    int bytes)
{
	wide_word change = ((wide_word)bytes << BYTES_AT) -
	    ((wide_word)drops << EXPECTED_AT) - arrivals;

	__heddle_fence_block();

	wide_word before = __atomic_fetch_add(barrier, change, __ATOMIC_RELAXED);
	wide_word now = before + change;

	if ((now & ~(PHASE | ARRIVALS << EXPECTED_AT)) == NO_BYTES) {
		end_phase();
		__atomic_fetch_add(barrier, PHASE | (now >> EXPECTED_AT & ARRIVALS),
		    __ATOMIC_RELAXED);
	}
	return before;
}

ROUTINE(unsigned, has_ended)(const wide_word *barrier, wide_word state)
{
	bool ended = (peek(barrier) ^ state) & PHASE;

	__heddle_fence_block();
	return ended;
}

ROUTINE(unsigned, pending)(wide_word state)
{
	return state & ARRIVALS;
}

template <unsigned Size>
DEVICE void
copy(void *to, const void *from)
{
	struct alignas(Size) piece {
		unsigned words[Size / 4];
	};

	*(piece *)to = *(const piece *)from;
}

/* Bytes past those that are read become zero. */
ROUTINE(void, copy)(char *to, const char *from, unsigned size, unsigned read)
{
	if (read < size) {
#pragma nounroll
		for (unsigned i = 0; i < size; i++)
			to[i] = i < read ? from[i] : 0;
	} else if (size == 4) {
		copy<4>(to, from);
	} else if (size == 8) {
		copy<8>(to, from);
	} else {
		copy<16>(to, from);
	}
}

ROUTINE(void, copy_bulk)(char *to, const char *from, unsigned size)
{
#pragma nounroll
	for (unsigned i = 0; i < size; i += 16)
		copy<16>(to + i, from + i);
}
