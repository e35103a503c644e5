/* The direction vectors of Sobol's sequences. */
#ifndef HEDDLE_LIBS_RAND_SOBOL_H
#define HEDDLE_LIBS_RAND_SOBOL_H

#define RAND_MOST_DIMENSIONS 20000

/* With 32 bits, a sequence takes the upper halves of the first 32 vectors. */
struct rand_dimension {
	unsigned long long vectors[64];
	unsigned long long scramble; /* the first point */
};

/* The first so many, from malloc; null if there is no memory. */
__attribute__((visibility("hidden"))) struct rand_dimension *
heddle_rand_dimensions(unsigned count, int scrambled);

#endif
