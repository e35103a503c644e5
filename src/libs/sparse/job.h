/*
 * What the host side of cuSPARSE hands to its kernels.
 *
 * Kernels know no formats.  An entry has a major and a minor index: its row and
 * column, or for CSC its column and row.  The host swaps a dense matrix's steps
 * to match.
 */
#ifndef HEDDLE_LIBS_SPARSE_JOB_H
#define HEDDLE_LIBS_SPARSE_JOB_H

#include "../common/number.h"

/* Of 32 bits or, if wide, 64.  The stride leads to the next member's. */
struct sparse_indices {
	void *data;
	long long stride;
	int wide, base;
};

/* If compressed, majors has each line's first entry, and else each entry's line. */
struct sparse_entries {
	struct sparse_indices majors, minors;
	void *values;
	long long lines, count;
	int type, compressed, conjugate, padding;
};

/* Element (i, j) of member b is data[i * down + j * across + b * stride]. */
struct sparse_dense {
	void *data;
	long long rows, columns, down, across, stride;
	int type, conjugate;
};

/* An entry on its way through a sort. */
struct sparse_record {
	int first, second; /* its key */
	int origin;
};

/* See triangle.h.  Entries are numbered as in the matrix, and all else from 0. */
struct sparse_triangle {
	int *order, *levels; /* the rows, and where each level starts there */
	int *entries,
	    *starts;	/* those beside the diagonal, and each row's first */
	int *columns;	/* of every entry */
	int *diagonals; /* each row's entry, or else the count plus the row */
	int first, end; /* the levels of this launch */
};

struct sparse_job {
	struct sparse_entries a;
	struct sparse_dense b, c;
	struct libs_scalar alpha, beta;
	long long threads; /* that have work */
	long long
	    *starts; /* of each line of a dense matrix, among its nonzeros */
	const struct sparse_record *from;
	struct sparse_record *to;
	int *permutation;
	unsigned long long
	    signs;	/* the bits that -0 has in a word of a value */
	int size;	/* of a value, where its type does not matter */
	int transposed; /* the minor index comes first */
	int group_bits; /* 2^group_bits threads share a line */
	int run;	/* the length of a sort's sorted runs */
	struct sparse_triangle triangle;
	unsigned *pivot; /* the first row whose pivot is 0 */
	int unit;	 /* the diagonal counts as ones */
	int boosts;	 /* small pivots are replaced */
};

#define SPARSE_BLOCK 256

#endif
