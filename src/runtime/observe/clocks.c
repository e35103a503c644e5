/*
 * Which launches and transfers are in order, however this run happened to go.
 *
 * Each piece of work gets a number, and lies on its stream's track.  A clock has,
 * for each track, the number of the last work that is sure to have ended.  The
 * host, each stream and each marker have one, and a wait takes the greater of two:
 *
 *	fill<<<1, 32, 0, a>>>(v);	work 1		a: {1, 0}
 *	cudaEventRecord(done, a);			done: {1, 0}
 *	cudaStreamWaitEvent(b, done);			b: {1, 0}
 *	use<<<1, 32, 0, b>>>(v);	work 2		b: {1, 2}
 *
 * Two pieces are unordered if neither's clock has reached the other, and their
 * footprints are then compared.  All the host's threads share one clock.
 */
#include "config.h"

#include <stdlib.h>

#include "runtime/observe/observe.h"

#define TRACKS 64
/* How much of a track's latest work is kept, and compared with other work. */
#define KEPT 256
#define COMPARED 32

struct clock {
	uint64_t ended[TRACKS];
};

struct rt_work {
	TAILQ_ENTRY(rt_work) link;
	unsigned track;
	uint64_t number;
	struct clock clock; /* its stream's, when it began */
	struct rt_footprint footprint;
};

static struct track {
	unsigned long long stream;
	uint64_t last;			 /* the number of its latest work */
	TAILQ_HEAD(works, rt_work) work; /* the latest first */
	unsigned count;
} tracks[TRACKS];

static struct clock host;
static struct rt_table by_stream, by_marker;

/* Null for want of memory. */
static struct clock *
clock_in(struct rt_table *table, const void *key)
{
	struct clock *clock = rt_table_get(table, key);

	if (clock)
		return clock;
	clock = calloc(1, sizeof *clock);
	if (clock && rt_table_put(table, key, clock))
		return clock;
	free(clock);
	rt_journal_failure("the host is out of memory");
	return NULL;
}

static void
join(struct clock *clock, const struct clock *other)
{
	for (int i = 0; clock && other && i < TRACKS; i++)
		clock->ended[i] = rt_max(clock->ended[i], other->ended[i]);
}

static bool
has_reached(const struct clock *clock, const struct rt_work *work)
{
	return clock->ended[work->track] >= work->number;
}

static void
drop_oldest(struct track *track)
{
	struct rt_work *work = TAILQ_LAST(&track->work, works);

	TAILQ_REMOVE(&track->work, work, link);
	track->count--;
	rt_footprint_free(&work->footprint);
	free(work);
}

/* A launch that is still running may have begun before the host waited. */
static void
drop_awaited(void)
{
	for (int i = 0; i < TRACKS && !rt_launches_pending(); i++)
		while (tracks[i].count &&
		    /* NOLINTNEXTLINE(*.Malloc): it cannot follow TAILQ_REMOVE */
		    has_reached(&host, TAILQ_LAST(&tracks[i].work, works)))
			drop_oldest(&tracks[i]);
}

void
rt_clocks_mark(const struct rt_stream *stream, cl_event marker)
{
	const struct clock *now = rt_table_get(&by_stream, stream);
	struct clock *clock = clock_in(&by_marker, marker);

	/* An earlier marker may have had its address. */
	if (clock)
		*clock = now ? *now : host;
}

void
rt_clocks_follow(const struct rt_stream *stream, cl_event marker)
{
	join(stream ? clock_in(&by_stream, stream) : &host,
	    rt_table_get(&by_marker, marker));
	drop_awaited();
}

/* The stream then knows no more than the host, which all new work follows. */
void
rt_clocks_await(const struct rt_stream *stream)
{
	struct clock *clock = rt_table_get(&by_stream, stream);

	if (!clock)
		return;
	join(&host, clock);
	rt_table_remove(&by_stream, stream);
	free(clock);
	drop_awaited();
}

/* With too many streams, the one that has been idle longest is forgotten. */
static struct track *
track_for(const struct rt_stream *stream)
{
	struct track *oldest = tracks;

	for (struct track *track = tracks; track < tracks + TRACKS; track++) {
		if (track->stream == stream->id)
			return track;
		oldest = track->last < oldest->last ? track : oldest;
	}
	while (oldest->count)
		drop_oldest(oldest); /* NOLINT(*.Malloc): as above */
	TAILQ_INIT(&oldest->work);
	oldest->stream = stream->id;
	return oldest;
}

struct rt_work *
rt_work_begin(const struct rt_stream *stream)
{
	static uint64_t number;

	/* A child grid's order comes from its parent, and not from its stream. */
	if (rt_thread.steering)
		return NULL;

	struct clock *clock = clock_in(&by_stream, stream);
	struct rt_work *work = clock ? calloc(1, sizeof *work) : NULL;
	struct track *track = track_for(stream);

	if (!work) {
		rt_journal_failure("the host is out of memory");
		return NULL;
	}
	work->track = track - tracks;
	work->number = track->last = ++number;
	join(clock, &host);
	clock->ended[work->track] = work->number;
	work->clock = *clock;
	return work;
}

static void
compare(const struct rt_work *work, const struct track *track)
{
	const struct rt_work *other = TAILQ_FIRST(&track->work);

	for (int i = 0; other && i < COMPARED;
	    i++, other = TAILQ_NEXT(other, link)) {
		bool later = other->number > work->number;
		const struct rt_work *first = later ? work : other;
		const struct rt_work *second = later ? other : work;

		if (!has_reached(&second->clock, first) &&
		    rt_footprints_clash(&first->footprint, &second->footprint))
			return;
	}
}

void
rt_work_end(struct rt_work *work, struct rt_footprint *footprint)
{
	if (!work) {
		rt_footprint_free(footprint);
		return;
	}

	struct track *own = &tracks[work->track];

	work->footprint = *footprint;
	for (const struct track *track = tracks; track < tracks + TRACKS;
	    track++)
		if (track != own)
			compare(work, track);
	TAILQ_INSERT_HEAD(&own->work, work, link);
	if (++own->count > KEPT)
		drop_oldest(own);
}

void
rt_clocks_move(struct rt_stream *stream, const struct rt_transfer *transfer)
{
	struct rt_footprint footprint = {.stack = rt_stack_of_call(),
	    .call = rt_thread.call};

	/* Even one that is done at once must be waited for. */
	rt_stream_added(stream);
	rt_footprint_of_transfer(&footprint, transfer);
	rt_work_end(rt_work_begin(stream), &footprint);
}

bool
rt_work_each_unawaited(bool (*visit)(const struct rt_footprint *, void *),
    void *data)
{
	const struct rt_work *work;

	for (int i = 0; i < TRACKS; i++)
		TAILQ_FOREACH(work, &tracks[i].work, link)
			if (!has_reached(&host, work) &&
			    visit(&work->footprint, data))
				return true;
	return false;
}
