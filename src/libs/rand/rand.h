/*
 * cuRAND's host API.  generator.c has a generator's settings, generate.c its
 * values, and fill.h their order.
 */
#ifndef HEDDLE_LIBS_RAND_H
#define HEDDLE_LIBS_RAND_H

#include <curand.h>

#include "libs/common/module.h"
#include "libs/rand/fill.h"

enum rand_family {
	RAND_XORWOW,
	RAND_PHILOX,
	RAND_MRG,
	RAND_SOBOL
};

struct curandGenerator_st {
	enum rand_family family;
	bool on_host, fp64, scrambled;
	int bits;	  /* of a value */
	unsigned streams; /* or, for Sobol, dimensions */
	bool started;	  /* the states follow from the seed and the position */
	unsigned long long seed, position;
	/*
	 * Where a new seed starts.  As in cuRAND, it moves on by the turns
	 * taken, even for Philox, whose position counts values.
	 */
	unsigned long long offset;
	void *states;
	cudaStream_t stream;
};

static inline size_t
rand_states_size(enum rand_family family, unsigned streams)
{
	if (family == RAND_SOBOL)
		return streams * sizeof(struct rand_dimension);
	return streams *
	    (family == RAND_PHILOX ? sizeof(unsigned long long)
				   : RAND_STATE_WORDS * sizeof(unsigned));
}

#endif
