/*
 * A triangle of a sparse matrix, analysed for work that goes row by row.  A row
 * waits for the rows that its entries' columns name.  The rows of one level wait
 * only for earlier levels, so they can be done at once.
 */
#ifndef HEDDLE_LIBS_SPARSE_TRIANGLE_H
#define HEDDLE_LIBS_SPARSE_TRIANGLE_H

#include "libs/sparse/sparse.h"

/* It has no memory before an analysis, or after one that has failed. */
struct sparse_analysis {
	struct sparse_triangle on_device; /* its arrays start at memory */
	void *memory;
	int *levels; /* the host's copy */
	int level_count, rows, count;
	int first_gap; /* the first row with no diagonal entry, or rows */
	bool sorted;   /* each entry comes after the one before it */
};

/*
 * Reads the indices of a square matrix, which waits for the handle's stream.
 * The majors are rows unless it is transposed; lower speaks of the result.
 */
SPARSE_HIDDEN cusparseStatus_t heddle_sparse_analyse(cusparseHandle_t handle,
    const struct sparse_entries *a, bool transposed, bool lower,
    struct sparse_analysis *analysis);
SPARSE_HIDDEN void heddle_sparse_forget(struct sparse_analysis *analysis);
/* Has a kernel do every level, in the precision of a's type. */
SPARSE_HIDDEN cusparseStatus_t heddle_sparse_sweep(cusparseHandle_t handle,
    const struct sparse_analysis *analysis, const char *name,
    struct sparse_job job);

#endif
