
/*
 * A worker's pending atomicAdds of floats or doubles: see defer_atomics.c.  A sum
 * of them would round differently, so each is kept.  Those for one address form a
 * list, and are added to it one by one within a single compare-and-swap.
 */
#if HD_DEFERRED_REAL_SIZE == 4
typedef float hd_real;
typedef uint hd_real_bits;
#define hd_add_real_now(at, x) hd_atomic_add_f32_global((__global uchar *)(at), x, 0)
#define HD_SWAP_REAL HD_SWAP_uint
#else
typedef double hd_real;
typedef ulong hd_real_bits;
#define hd_add_real_now(at, x) hd_atomic_add_f64_global((__global uchar *)(at), x, 0)
#define HD_SWAP_REAL HD_SWAP_ulong
#endif

#ifdef HD_APART
#define HD_LISTS 1024
#define HD_TERMS 2048
#define HD_MOST_EVICTIONS (HD_TERMS / 8)
#define HD_NO_ADDRESS (~0ul)

typedef struct {
	ulong at[HD_LISTS];
	ushort first[HD_LISTS], last[HD_LISTS];
	ushort next[HD_TERMS];
	hd_real terms[HD_TERMS];
} hd_lists;

HD_INLINE void
hd_add_list(hd_lists *l, uint list)
{
	volatile __global hd_real_bits *at =
	    (volatile __global hd_real_bits *)l->at[list];
	hd_real_bits old;
	hd_real sum;

	if (l->at[list] == HD_NO_ADDRESS)
		return;
	do {
		uint i = l->first[list];

		old = *at;
		sum = AS(hd_real, old) + l->terms[i];
		while (i != l->last[list])
			sum += l->terms[i = l->next[i]];
	} while (HD_SWAP_REAL(at, old, AS(hd_real_bits, sum)) != old);
	l->at[list] = HD_NO_ADDRESS;
}

HD_OUTLINE void
hd_add_lists(hd_lists *l)
{
	for (uint i = 0; i < HD_LISTS; i++)
		hd_add_list(l, i);
}

/* Apart from the lists, so that it can stay in registers. */
typedef struct {
	uint terms;
	uint evictions; /* of a list by another address */
} hd_tally;

/* Sums that are spread so widely seldom meet, and lists only slow them. */
#define HD_ADDS_REALS_NOW (tally_of_reals.evictions > HD_MOST_EVICTIONS)

HD_INLINE void
hd_defer_real(hd_lists *l, hd_tally *tally, ulong at, hd_real x)
{
	uint list = at / sizeof x % HD_LISTS, term = tally->terms++;

	if (HD_LIKELY(l->at[list] == at)) {
		l->next[l->last[list]] = term;
	} else {
		tally->evictions += l->at[list] != HD_NO_ADDRESS;
		hd_add_list(l, list);
		l->at[list] = at;
		l->first[list] = term;
	}
	l->last[list] = term;
	l->terms[term] = x;
	if (tally->evictions > HD_MOST_EVICTIONS) {
		hd_add_lists(l);
	} else if (!HD_LIKELY(tally->terms < HD_TERMS)) {
		hd_add_lists(l);
		*tally = (hd_tally){0};
	}
}

#define HD_BEGIN_DEFERRING_REALS() \
	hd_lists lists; \
	hd_tally tally_of_reals = {0}; \
	for (uint i = 0; i < HD_LISTS; i++) \
	lists.at[i] = HD_NO_ADDRESS
#define HD_DEFER_REAL(at, x) \
	(HD_ADDS_REALS_NOW ? hd_add_real_now(at, x) \
			   : (hd_defer_real(&lists, &tally_of_reals, at, x), 0))
/* Before a whole warp adds to one address, which it does at once. */
#define HD_SETTLE_REAL(at) hd_add_list(&lists, (at) / sizeof(hd_real) % HD_LISTS)
#define HD_END_DEFERRING_REALS() hd_add_lists(&lists)
#else
#define HD_ADDS_REALS_NOW true
#define HD_BEGIN_DEFERRING_REALS()
#define HD_DEFER_REAL(at, x) hd_add_real_now(at, x)
#define HD_SETTLE_REAL(at) (void)0
#define HD_END_DEFERRING_REALS()
#endif
