/*
 * The grammar of the generated kernels.  A production is CUDA text in which
 * $ and a letter stand for another choice; generate.c lists the letters.
 */
#ifndef HEDDLE_FUZZ_GRAMMAR_H
#define HEDDLE_FUZZ_GRAMMAR_H

/* The threads that agree on a value, or that run a statement together. */
enum level {
	THREAD,
	MASKED, /* the live lanes in a mask */
	WARP,
	BLOCK,
};

/* A kernel has a random few of these, which keeps it small. */
enum feature {
	FLOATS = 1 << 0,
	STRUCTS = 1 << 1,
	ARRAYS = 1 << 2,
	POINTERS = 1 << 3,
	SHARED = 1 << 4,
	ATOMICS = 1 << 5,
	WARPS = 1 << 6,
	RETURNS = 1 << 7,
	GOTOS = 1 << 8,
	INTRINSICS = 1 << 9,
	WRAPPING = 1 << 10,
	CALLS = 1 << 11,
	HABITS = 1 << 12, /* undefined in C++, but sure under nvcc */
	WAITS = 1 << 13,
	FEATURE_COUNT = 14,
	/* Not features: a production that recurses, or that needs a loop. */
	NESTS = 1 << FEATURE_COUNT,
	IN_LOOP = NESTS << 1,
};

/*
 * An expression is the same across at least its level, if its parts are.  A
 * statement needs its level to run it together.
 */
struct production {
	unsigned weight; /* 0 ends a table */
	enum level level;
	unsigned features;
	const char *text;
};

/* expressions.c */
extern const struct production integers[], conditions[], reals[], linears[],
    wrappings[], indices[], pointers[], targets[], cells[], layouts[];

/* statements.c */
extern const struct production declarations[], statements[], digests[];

#endif
