/*
 * The order in which cuRAND's host API lays out its streams.  The kernels and
 * the host generators share these functions, each one stream's work.
 *
 * A generator keeps many subsequences, or streams, which take turns.  A turn of
 * XORWOW gives one value, or one pair of normal values.  A turn of Philox
 * gives four values, and may be shared between one job and the next.  The
 * position counts XORWOW's turns and Philox's values.
 */
#ifndef HEDDLE_LIBS_RAND_FILL_H
#define HEDDLE_LIBS_RAND_FILL_H

#include <heddle/random/core.h>

#define RAND_XORWOW_STREAMS 4096
#define RAND_PHILOX_STREAMS 65536

/* The doubles come last. */
#define RAND_KINDS(X) \
	X(bits) \
	X(uniform) \
	X(normal) \
	X(log_normal) \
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
	/* XORWOW: six rows of a word for each stream.  Philox: its block. */
	void *states;
	unsigned long long count, seed, position;
	unsigned long long mean_bits, deviation_bits;
	float mean, deviation;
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
		kind == RAND_uniform_double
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

/* Store the values that the words make, from index on.  -1 is past the end. */
RAND_INLINE void
rand_store(const struct rand_job *job, enum rand_kind kind,
    const unsigned *words, unsigned long long index)
{
	float floats[2];
	double doubles[2];

	if (kind == RAND_normal || kind == RAND_log_normal)
		__heddle_normal_pair(words, floats);
	if (kind == RAND_normal_double || kind == RAND_log_normal_double)
		__heddle_normal_pair_double(words, doubles);

	for (int i = 0; i < rand_together(kind); i++, index++) {
		if (index >= job->count)
			continue;
		if (kind == RAND_bits) {
			((unsigned *)job->out)[index] = words[0];
		} else if (kind == RAND_uniform) {
			((float *)job->out)[index] = __heddle_uniform(words[0]);
		} else if (kind == RAND_uniform_double) {
			((double *)job->out)[index] =
			    __heddle_uniform_double(words[0], words[1]);
		} else if (kind == RAND_normal || kind == RAND_log_normal) {
			float x = job->mean + job->deviation * floats[i];

			((float *)job->out)[index] =
			    kind == RAND_normal ? x : expf(x);
		} else {
			double x = rand_double(job->mean_bits) +
			    rand_double(job->deviation_bits) * doubles[i];

			((double *)job->out)[index] =
			    kind == RAND_normal_double ? x : exp(x);
		}
	}
}

RAND_INLINE void
rand_save(const struct rand_job *job, unsigned stream,
    const struct __heddle_xorwow *state)
{
	for (int i = 0; i < 5; i++)
		((unsigned *)job->states)[i * RAND_XORWOW_STREAMS + stream] =
		    state->v[i];
	((unsigned *)job->states)[5 * RAND_XORWOW_STREAMS + stream] = state->d;
}

/* Put a stream where position turns of one word would have left it. */
RAND_INLINE void
rand_xorwow_start(const struct rand_job *job, unsigned stream)
{
	struct __heddle_xorwow state;

	__heddle_xorwow_start(&state, job->seed, stream,
	    job->position / RAND_XORWOW_STREAMS +
		(stream < job->position % RAND_XORWOW_STREAMS));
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
		state.v[i] =
		    ((unsigned *)job->states)[i * RAND_XORWOW_STREAMS + stream];
	state.d = ((unsigned *)job->states)[5 * RAND_XORWOW_STREAMS + stream];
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

#endif
