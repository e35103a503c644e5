/*
 * The order in which cuRAND's host API lays out its streams.  The kernels and
 * the host generators share these functions, each one stream's work.
 *
 * A generator keeps many subsequences, or streams, which take turns.  A turn of
 * XORWOW gives one value, or one pair of normal values.  A turn of Philox
 * gives four values, and may be shared between one job and the next.  The
 * position counts XORWOW's turns and Philox's values.  MRG32k3a goes as XORWOW
 * does.  Sobol has no turns: a job gives all its points in one dimension, and
 * then in the next.
 */
#ifndef HEDDLE_LIBS_RAND_FILL_H
#define HEDDLE_LIBS_RAND_FILL_H

#include <heddle/random/inverse.h>
#include <heddle/random/mrg.h>

#include "sobol.h"

#define RAND_XORWOW_STREAMS 4096
#define RAND_PHILOX_STREAMS 65536
#define RAND_MRG_STREAMS 81920
#define RAND_MRG_LEGACY_STREAMS 4096
#define RAND_STATE_WORDS 6

/* Those that need fp64 come last, and of them the doubles. */
#define RAND_KINDS(X) \
	X(bits) \
	X(uniform) \
	X(normal) \
	X(log_normal) \
	X(poisson) \
	X(uniform_double) \
	X(normal_double) \
	X(log_normal_double)

enum rand_kind {
#define X(name) RAND_##name,
	RAND_KINDS(X)
#undef X
};

/* Doubles travel as bits, so that float kernels run without fp64. */
struct rand_job {
	void *out;
	/*
	 * XORWOW and MRG32k3a: six rows of a word for each stream.  Philox: each
	 * one's block.  Sobol: each dimension.
	 */
	void *states;
	unsigned long long count, seed, position;
	unsigned long long mean_bits, deviation_bits;
	float mean, deviation;
	unsigned streams;
	int kind, bits, padding;
};

/* A constant kind must reduce each function to its own case. */
#define RAND_INLINE __HEDDLE_RANDOM __attribute__((always_inline))

RAND_INLINE int
rand_words(enum rand_kind kind)
{
	return kind >= RAND_uniform_double ? 2 : 1;
}

RAND_INLINE int
rand_together(enum rand_kind kind)
{
	return kind == RAND_bits || kind == RAND_uniform ||
		kind == RAND_poisson || kind == RAND_uniform_double
	    ? 1
	    : 2;
}

RAND_INLINE double
rand_double(unsigned long long bits)
{
	double value;

	__builtin_memcpy(&value, &bits, sizeof value);
	return value;
}

/* Store a value of the standard uniform or normal distribution as the kind. */
RAND_INLINE void
rand_put(const struct rand_job *job, enum rand_kind kind,
    unsigned long long index, float x)
{
	if (kind != RAND_uniform)
		x = job->mean + job->deviation * x;
	((float *)job->out)[index] = kind == RAND_log_normal ? expf(x) : x;
}

RAND_INLINE void
rand_put_double(const struct rand_job *job, enum rand_kind kind,
    unsigned long long index, double x)
{
	if (kind != RAND_uniform_double)
		x = rand_double(job->mean_bits) +
		    rand_double(job->deviation_bits) * x;
	((double *)job->out)[index] =
	    kind == RAND_log_normal_double ? exp(x) : x;
}

RAND_INLINE void
rand_put_poisson(const struct rand_job *job, unsigned long long index,
    unsigned long long point, int bits)
{
	((unsigned *)job->out)[index] =
	    __heddle_point_poisson(point, bits, rand_double(job->mean_bits));
}

/* Store the values that the words make, from index on.  -1 is past the end. */
RAND_INLINE void
rand_store(const struct rand_job *job, enum rand_kind kind,
    const unsigned *words, unsigned long long index)
{
	float floats[2] = {0};
	double doubles[2] = {0};

	if (kind == RAND_uniform)
		floats[0] = __heddle_uniform(words[0]);
	else if (kind == RAND_uniform_double)
		doubles[0] = __heddle_uniform_double(words[0], words[1]);
	else if (kind == RAND_normal || kind == RAND_log_normal)
		__heddle_normal_pair(words, floats);
	else if (kind > RAND_uniform_double)
		__heddle_normal_pair_double(words, doubles);

	for (int i = 0; i < rand_together(kind); i++, index++) {
		if (index >= job->count)
			continue;
		if (kind == RAND_bits)
			((unsigned *)job->out)[index] = words[0];
		else if (kind == RAND_poisson)
			rand_put_poisson(job, index,
			    (unsigned long long)words[0] << 32, 32);
		else if (kind < RAND_poisson)
			rand_put(job, kind, index, floats[i]);
		else
			rand_put_double(job, kind, index, doubles[i]);
	}
}

RAND_INLINE unsigned *
rand_word(const struct rand_job *job, unsigned stream, int i)
{
	return (unsigned *)job->states + i * job->streams + stream;
}

/* How many of the turns before the position were this stream's. */
RAND_INLINE unsigned long long
rand_turns_taken(const struct rand_job *job, unsigned stream)
{
	return job->position / job->streams +
	    (stream < job->position % job->streams);
}

RAND_INLINE void
rand_save(const struct rand_job *job, unsigned stream,
    const struct __heddle_xorwow *state)
{
	for (int i = 0; i < 5; i++)
		*rand_word(job, stream, i) = state->v[i];
	*rand_word(job, stream, 5) = state->d;
}

/* Put a stream where position turns of one word would have left it. */
RAND_INLINE void
rand_xorwow_start(const struct rand_job *job, unsigned stream)
{
	struct __heddle_xorwow state;

	__heddle_xorwow_start(&state, job->seed, stream,
	    rand_turns_taken(job, stream));
	rand_save(job, stream, &state);
}

/* Take the given turn of this job, and that stream's later ones. */
RAND_INLINE void
rand_xorwow_fill(const struct rand_job *job, enum rand_kind kind, unsigned turn)
{
	unsigned stream = (job->position + turn) % RAND_XORWOW_STREAMS;
	unsigned together = rand_together(kind);
	struct __heddle_xorwow state;

	for (int i = 0; i < 5; i++)
		state.v[i] = *rand_word(job, stream, i);
	state.d = *rand_word(job, stream, 5);
	for (unsigned long long index = turn * together; index < job->count;
	    index += RAND_XORWOW_STREAMS * together) {
		unsigned words[4] = {0};

		for (unsigned i = 0; i < together * rand_words(kind); i++)
			words[i] = __heddle_xorwow_next(&state);
		rand_store(job, kind, words, index);
	}
	rand_save(job, stream, &state);
}

RAND_INLINE void
rand_philox_start(const struct rand_job *job, unsigned stream)
{
	unsigned long long turns = job->position / 4;

	((unsigned long long *)job->states)[stream] =
	    turns / RAND_PHILOX_STREAMS +
	    (stream < turns % RAND_PHILOX_STREAMS);
}

RAND_INLINE void
rand_philox_fill(const struct rand_job *job, enum rand_kind kind, unsigned turn)
{
	unsigned stream = (job->position / 4 + turn) % RAND_PHILOX_STREAMS;
	unsigned taken = job->position % 4; /* by the last job */
	unsigned long long block = ((unsigned long long *)job->states)[stream];
	int blocks = rand_words(kind);

	for (unsigned long long at = 4 * turn; at < taken + job->count;
	    at += 4 * RAND_PHILOX_STREAMS) {
		unsigned words[8];

		for (int i = 0; i < blocks; i++)
			__heddle_philox(job->seed, stream, block + i,
			    words + 4 * i);
		for (int i = 0; i < 4; i += rand_together(kind))
			rand_store(job, kind, words + i * blocks,
			    at + i - taken);
		if (at + 4 <= taken + job->count)
			block += blocks;
	}
	((unsigned long long *)job->states)[stream] = block;
}

RAND_INLINE void
rand_mrg_save(const struct rand_job *job, unsigned stream,
    const struct __heddle_mrg *state)
{
	for (int i = 0; i < RAND_STATE_WORDS; i++)
		*rand_word(job, stream, i) = state->last[i / 3][i % 3];
}

RAND_INLINE void
rand_mrg_start(const struct rand_job *job, unsigned stream)
{
	struct __heddle_mrg state;

	__heddle_mrg_start(&state, job->seed, stream,
	    rand_turns_taken(job, stream));
	rand_mrg_save(job, stream, &state);
}

/* These two read the kind from the job.  Only whether it needs fp64 is fixed. */
RAND_INLINE void
rand_mrg_fill(const struct rand_job *job, int fp64, unsigned turn)
{
	enum rand_kind kind = (enum rand_kind)job->kind;
	unsigned stream = (job->position + turn) % job->streams;
	unsigned together = rand_together(kind);
	struct __heddle_mrg state;

	for (int i = 0; i < RAND_STATE_WORDS; i++)
		state.last[i / 3][i % 3] = *rand_word(job, stream, i);
	for (unsigned long long index = turn * together; index < job->count;
	    index += job->streams * together) {
		unsigned a = __heddle_mrg_next(&state);
		unsigned b = together == 2 ? __heddle_mrg_next(&state) : a;

		if (!fp64 && kind == RAND_bits) {
			((unsigned *)job->out)[index] = __heddle_mrg_bits(a);
		} else if (!fp64) {
			float x[2] = {__heddle_mrg_uniform(a),
			    __heddle_mrg_uniform(b)};

			if (together == 2)
				__heddle_box_muller(x[0], x[1], x);
			for (unsigned i = 0; i < together; i++)
				rand_put(job, kind, index + i, i ? x[1] : x[0]);
		} else if (kind == RAND_poisson) {
			rand_put_poisson(job, index,
			    (unsigned long long)__heddle_mrg_bits(a) << 32, 32);
		} else {
			double x[2] = {__heddle_mrg_uniform_double(a),
			    __heddle_mrg_uniform_double(b)};

			if (together == 2)
				__heddle_box_muller_double(x[0], x[1], x);
			for (unsigned i = 0; i < together; i++)
				rand_put_double(job, kind, index + i,
				    i ? x[1] : x[0]);
		}
	}
	rand_mrg_save(job, stream, &state);
}

/* The job's ith point in a dimension.  Its count is for each dimension. */
RAND_INLINE void
rand_sobol_fill(const struct rand_job *job, int fp64, unsigned dimension,
    unsigned long long i)
{
	const struct rand_dimension *d =
	    (const struct rand_dimension *)job->states + dimension;
	enum rand_kind kind = (enum rand_kind)job->kind;
	unsigned long long mask = ~0ULL >> (64 - job->bits);
	unsigned long long number = (job->position + i) & mask;
	unsigned long long index = dimension * job->count + i,
			   point = d->scramble;

	if (i >= job->count)
		return;
	for (int k = 0; number; k++, number /= 2)
		point ^= (number ^ number / 2) % 2 ? d->vectors[k] : 0;
	if (!fp64 && kind == RAND_bits && job->bits == 64)
		((unsigned long long *)job->out)[index] = point;
	else if (!fp64 && kind == RAND_bits)
		((unsigned *)job->out)[index] = point >> 32;
	else if (!fp64)
		rand_put(job, kind, index,
		    kind == RAND_uniform ? __heddle_uniform(point >> 32)
					 : __heddle_point_normal(point));
	else if (kind == RAND_poisson)
		rand_put_poisson(job, index, point, job->bits);
	else
		rand_put_double(job, kind, index,
		    kind == RAND_uniform_double
			? __heddle_point_uniform(point, job->bits)
			: __heddle_point_normal_double(point, job->bits));
}

#endif
