/* What the host side of cuFFT hands to its kernels, in both precisions. */
#ifndef HEDDLE_LIBS_FFT_JOB_H
#define HEDDLE_LIBS_FFT_JOB_H

/* So many trips, each of which moves on in the input, the output and a table. */
struct fft_loop {
	unsigned long long in, out;
	unsigned count, table;
};

/* What an edit makes of line x, whose transform has n points. */
enum fft_edit {
	FFT_COPY,   /* x[i] line_factors[i] for i below n, and then zeros */
	FFT_WIDEN,  /* real numbers to complex ones */
	FFT_NARROW, /* the real parts */
	FFT_MIRROR, /* a real signal's whole spectrum from its first half */
	FFT_SPLIT,  /* that half from the spectrum of the signal's pairs */
	FFT_JOIN    /* the other way */
};

/* The batch, two other dimensions, and two parts of a long line. */
#define FFT_LOOPS 5

/*
 * A job works on many lines of points.  The loops lead to each line's start,
 * and a block has several neighbours along the first of them.
 */
struct fft_job {
	const void *in;
	void *out;
	const void *factors, *order, *coarse, *fine; /* see tables.c */
	const void *line_factors; /* of an edit: one for each point */
	struct fft_loop points, loops[FFT_LOOPS];
	unsigned long long radices; /* a byte for each stage, lowest first */
	unsigned width_bits;	    /* a block has 2^width_bits lines */
	int sign;		    /* -1 for the inverse, or else 1 */
	int edit;		    /* a tile can split its results too */
	int padding;
};

/* A block's shared memory: a tile on a GPU, and each line of a CPU's panel. */
#define FFT_TILE_BYTES 32768
#define FFT_TILE_THREADS 256
#define FFT_PANEL_LINE_BYTES 1408
#define FFT_PANEL_BITS 5
#define FFT_PANEL_RADIX 8 /* the largest */

/* An edit's block covers so much of the first two loops. */
#define FFT_EDIT_WIDTH 32
#define FFT_EDIT_HEIGHT 8

#endif
