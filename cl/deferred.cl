
/*
 * A worker's pending atomicAdds: see defer_atomics.c.  Each counter has one
 * place in the table, by its address.  When another counter needs that place,
 * the sum there is added to memory.
 */
#if HD_DEFERRED_SIZE == 4
typedef uint hd_count;
typedef vuint hv_count;
#define hd_add_now(at, x) hd_atomic_add_i32_global((__global uchar *)(at), x, 0)
#else
typedef ulong hd_count;
typedef vulong hv_count;
#define hd_add_now(at, x) hd_atomic_add_i64_global((__global uchar *)(at), x, 0)
#endif

#ifdef HD_APART
#define HD_PENDING 1024

typedef struct {
	ulong at[HD_PENDING];
	hd_count sums[HD_PENDING];
} hd_pending;

HD_INLINE void
hd_defer(hd_pending *p, ulong at, hd_count x)
{
	uint place = at / HD_DEFERRED_SIZE % HD_PENDING;

	if (HD_LIKELY(p->at[place] == at)) {
		p->sums[place] += x;
		return;
	}
	if (p->sums[place])
		hd_add_now(p->at[place], p->sums[place]);
	p->at[place] = at;
	p->sums[place] = x;
}

#define HD_BEGIN_DEFERRING() hd_pending pending = {{0}}
#define HD_DEFER(at, x) (hd_defer(&pending, at, x), 0)
#define HD_END_DEFERRING() \
	for (uint i = 0; i < HD_PENDING; i++) \
		if (pending.sums[i]) \
	hd_add_now(pending.at[i], pending.sums[i])
#else
#define HD_BEGIN_DEFERRING()
#define HD_DEFER(at, x) hd_add_now(at, x)
#define HD_END_DEFERRING()
#endif

HD_INLINE hd_count
hv_total(hv_count x, vbool mask)
{
	hd_count total = 0;

	x &= TO(hv_count, EXPAND(mask));
#pragma unroll
	for (uint i = 0; i < HD_LANES; i++)
		total += x[i];
	return total;
}
