/* Sorting a triangle's rows into levels, on the host, and launching those. */
#include "config.h"

#include <limits.h>
#include <stdlib.h>

#include "libs/sparse/triangle.h"

/* Levels up to this size share a launch of one block, which is cheaper. */
#define NARROW (4 * SPARSE_BLOCK)

/* Counted from 0.  Fails for an index above most. */
static cusparseStatus_t
read_indices(cusparseHandle_t handle, const struct sparse_indices *from,
    size_t count, long long most, int *to)
{
	size_t size = from->wide ? sizeof(long long) : sizeof(int);
	void *copy = malloc(count * size + 1);
	cusparseStatus_t status = copy
	    ? sparse_copy(handle, copy, from->data, count * size, true)
	    : CUSPARSE_STATUS_ALLOC_FAILED;

	for (size_t i = 0; i < count && !status; i++) {
		long long index =
		    from->wide ? ((long long *)copy)[i] : ((int *)copy)[i];

		if (index < from->base || index - from->base > most)
			status = CUSPARSE_STATUS_INVALID_VALUE;
		else
			to[i] = (int)(index - from->base);
	}
	free(copy);
	return status;
}

/* Each entry's major index.  The offsets need room for one more than the lines. */
static cusparseStatus_t
read_majors(cusparseHandle_t handle, const struct sparse_entries *a,
    int *offsets, int *majors)
{
	if (!a->compressed || !a->count)
		return read_indices(handle, &a->majors, a->count, a->lines - 1,
		    majors);

	cusparseStatus_t status =
	    read_indices(handle, &a->majors, a->lines + 1, a->count, offsets);
	if (status)
		return status;
	if (offsets[0] != 0 || offsets[a->lines] != a->count)
		return CUSPARSE_STATUS_INVALID_VALUE;
	for (int line = 0; line < a->lines; line++) {
		if (offsets[line] > offsets[line + 1])
			return CUSPARSE_STATUS_INVALID_VALUE;
		for (int i = offsets[line]; i < offsets[line + 1]; i++)
			majors[i] = line;
	}
	return CUSPARSE_STATUS_SUCCESS;
}

/* Sorts the numbers below count by their keys, less those whose key is negative. */
static void
group(const int *keys, int count, int groups, int *starts, int *members)
{
	memset(starts, 0, (groups + 1UL) * sizeof *starts);
	for (int i = 0; i < count; i++)
		if (keys[i] >= 0)
			starts[keys[i]]++;
	for (int i = 0; i < groups; i++)
		starts[i + 1] += starts[i];
	for (int i = count - 1; i >= 0; i--)
		if (keys[i] >= 0)
			members[--starts[keys[i]]] = i;
}

/* How many numbers lay_out uses. */
static size_t
size_of(const struct sparse_analysis *s)
{
	return 4UL * s->rows + 2UL * s->count + 2;
}

static struct sparse_triangle
lay_out(const struct sparse_analysis *s, int *memory)
{
	struct sparse_triangle t = {.order = memory};

	t.levels = t.order + s->rows;
	t.starts = t.levels + s->rows + 1;
	t.diagonals = t.starts + s->rows + 1;
	t.entries = t.diagonals + s->rows;
	t.columns = t.entries + s->count;
	return t;
}

/* Overwrites the rows of the entries that are not beside the diagonal. */
static cusparseStatus_t
find_entries(struct sparse_analysis *s, const struct sparse_triangle *t,
    int *rows, bool lower)
{
	s->sorted = true;
	for (int i = 1; i < s->count; i++)
		s->sorted &= rows[i] != rows[i - 1]
		    ? rows[i] > rows[i - 1]
		    : t->columns[i] > t->columns[i - 1];
	for (int row = 0; row < s->rows; row++)
		t->diagonals[row] = s->count + row;
	for (int i = 0; i < s->count; i++) {
		int row = rows[i], column = t->columns[i];

		if (row == column && t->diagonals[row] < s->count)
			return CUSPARSE_STATUS_INVALID_VALUE;
		if (row == column)
			t->diagonals[row] = i;
		if (lower ? column >= row : column <= row)
			rows[i] = -1;
	}
	while (s->first_gap < s->rows && t->diagonals[s->first_gap] < s->count)
		s->first_gap++;
	group(rows, s->count, s->rows, t->starts, t->entries);
	return CUSPARSE_STATUS_SUCCESS;
}

static void
find_levels(struct sparse_analysis *s, const struct sparse_triangle *t,
    int *level_of, bool lower)
{
	for (int n = 0; n < s->rows; n++) {
		int row = lower ? n : s->rows - 1 - n, level = 0;

		for (int i = t->starts[row]; i < t->starts[row + 1]; i++) {
			int awaited = level_of[t->columns[t->entries[i]]];

			level = awaited < level ? level : awaited + 1;
		}
		level_of[row] = level;
		if (level == s->level_count)
			s->level_count++;
	}
	group(level_of, s->rows, s->level_count, t->levels, t->order);
}

static cusparseStatus_t
publish(cusparseHandle_t handle, struct sparse_analysis *s, int *host)
{
	size_t size = size_of(s) * sizeof *host;

	s->levels = calloc(s->level_count + 1UL, sizeof *host);
	if (!s->levels || libs_allocate(&s->memory, size) != cudaSuccess)
		return CUSPARSE_STATUS_ALLOC_FAILED;
	memcpy(s->levels, lay_out(s, host).levels,
	    (s->level_count + 1UL) * sizeof *host);
	s->on_device = lay_out(s, s->memory);
	return sparse_copy(handle, s->memory, host, size, true);
}

cusparseStatus_t
heddle_sparse_analyse(cusparseHandle_t handle, const struct sparse_entries *a,
    bool transposed, bool lower, struct sparse_analysis *analysis)
{
	heddle_sparse_forget(analysis);
	if (a->count >= INT_MAX - a->lines)
		return sparse_refuse("the triangle is too large");

	struct sparse_analysis s = {.rows = (int)a->lines,
	    .count = (int)a->count};
	/* After the triangle come each entry's row, and each row's level. */
	int *host = calloc(size_of(&s) + s.count + s.rows, sizeof *host);
	if (!host)
		return CUSPARSE_STATUS_ALLOC_FAILED;

	struct sparse_triangle t = lay_out(&s, host);
	int *rows = host + size_of(&s);
	cusparseStatus_t status =
	    read_majors(handle, a, t.starts, transposed ? t.columns : rows);
	if (!status)
		status = read_indices(handle, &a->minors, a->count,
		    a->lines - 1, transposed ? rows : t.columns);
	if (!status)
		status = find_entries(&s, &t, rows, lower);
	if (!status) {
		find_levels(&s, &t, rows + s.count, lower);
		status = publish(handle, &s, host);
	}
	free(host);
	if (status)
		heddle_sparse_forget(&s);
	else
		*analysis = s;
	return status;
}

void
heddle_sparse_forget(struct sparse_analysis *s)
{
	if (s->memory)
		(void)cudaFree(s->memory); /* a fault is sticky */
	free(s->levels);
	s->levels = s->memory = NULL;
}

static int
width_of(const struct sparse_analysis *s, int level)
{
	return s->levels[level + 1] - s->levels[level];
}

cusparseStatus_t
heddle_sparse_sweep(cusparseHandle_t handle, const struct sparse_analysis *s,
    const char *name, struct sparse_job job)
{
	cusparseStatus_t status = CUSPARSE_STATUS_SUCCESS;

	job.triangle = s->on_device;
	for (int level = 0; level < s->level_count && !status;) {
		int width = width_of(s, level);

		job.triangle.first = level++;
		while (width <= NARROW && level < s->level_count &&
		    width_of(s, level) <= NARROW)
			level++;
		job.triangle.end = level;
		status = heddle_sparse_compute(handle, job.a.type, name,
		    width <= NARROW ? SPARSE_BLOCK : width, 1, job);
	}
	return status;
}
