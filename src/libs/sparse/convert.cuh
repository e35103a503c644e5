/* cuSPARSE's kernels that move entries about.  To them a value is only bits. */

/* The kernel's body is for thread i, which has work. */
#define EACH(name) \
	DEVICE void name(const sparse_job &job, long long i); \
	KERNEL(name) \
	{ \
		if (thread_index() < job.threads) \
			name(job, thread_index()); \
	} \
	DEVICE void name(const sparse_job &job, long long i)

DEVICE ulonglong2
read_bits(const void *data, long long i, int size)
{
	if (size == 16)
		return ((const ulonglong2 *)data)[i];
	return {size == 8   ? ((const unsigned long long *)data)[i]
		: size == 4 ? ((const unsigned *)data)[i]
		: size == 2 ? ((const unsigned short *)data)[i]
			    : ((const unsigned char *)data)[i],
	    0};
}

DEVICE void
write_bits(void *data, long long i, int size, ulonglong2 bits)
{
	if (size == 16)
		((ulonglong2 *)data)[i] = bits;
	else if (size == 8)
		((unsigned long long *)data)[i] = bits.x;
	else if (size == 4)
		((unsigned *)data)[i] = bits.x;
	else if (size == 2)
		((unsigned short *)data)[i] = bits.x;
	else
		((unsigned char *)data)[i] = bits.x;
}

/* These two write the minors, from the majors in their other form. */
EACH(expand)
{
	set(job.a.minors, i, line_of(job.a, i));
}

EACH(compress)
{
	set(job.a.minors, i, start_of(job.a, i));
}

EACH(count_up)
{
	job.permutation[i] = i;
}

EACH(clear)
{
	Cell cell(job.c, job.c.rows, i);

	write_bits(job.c.data, place(job.c, cell.i, cell.j), job.size, {});
}

/* A sparse vector is one line, and has no majors. */
EACH(to_dense)
{
	long long line = job.a.majors.data ? line_of(job.a, i) : 0;

	write_bits(job.c.data, place(job.c, line, get(job.a.minors, i)),
	    job.size, read_bits(job.a.values, i, job.size));
}

EACH(pick)
{
	write_bits(job.a.values, i, job.size,
	    read_bits(job.c.data, get(job.a.minors, i), job.size));
}

/* Count line i's nonzeros.  Once the starts are known, a's entries get them. */
EACH(from_dense)
{
	bool counting = !job.a.values;
	long long entry = counting ? 0 : job.starts[i];

	for (long long j = 0; j < job.c.columns; j++) {
		ulonglong2 bits =
		    read_bits(job.c.data, place(job.c, i, j), job.size);

		if (((bits.x | bits.y) & ~job.signs) == 0)
			continue;
		if (!counting && entry < job.a.count) {
			if (!job.a.compressed)
				set(job.a.majors, entry, i);
			set(job.a.minors, entry, j);
			write_bits(job.a.values, entry, job.size, bits);
		}
		entry++;
	}
	if (counting)
		job.starts[i] = entry;
}

/* One block turns the lines' counts into starts, with the total after them. */
KERNEL(add_up)
{
	__shared__ long long sums[SPARSE_BLOCK];
	long long share = job.a.lines / SPARSE_BLOCK + 1, sum = 0;
	long long first = min(threadIdx.x * share, job.a.lines);
	long long end = min(first + share, job.a.lines);

	for (long long i = first; i < end; i++)
		sum += job.starts[i];
	sums[threadIdx.x] = sum;
	__syncthreads();
	sum = 0;
	for (unsigned t = 0; t < threadIdx.x; t++)
		sum += sums[t];
	for (long long i = first; i < end; i++) {
		long long count = job.starts[i];

		job.starts[i] = sum;
		sum += count;
	}
	if (threadIdx.x == SPARSE_BLOCK - 1)
		job.starts[job.a.lines] = sum;
}

EACH(set_starts)
{
	set(job.a.majors, i, job.starts[i]);
}

EACH(to_records)
{
	int major = line_of(job.a, i), minor = get(job.a.minors, i);

	job.to[i] = {job.transposed ? minor : major,
	    job.transposed ? major : minor,
	    job.permutation ? job.permutation[i] : (int)i};
}

/*
 * Merge pairs of sorted runs.  A record's new place is its own in its run, plus
 * the records of the other run that go before it.  Ties keep their order.
 */
EACH(merge)
{
	long long own = i & -job.run, other = own ^ job.run;
	sparse_record record = job.from[i];
	int before =
	    search((int)min(max(job.threads - other, 0LL), 0LL + job.run),
		[&](int j) {
			sparse_record r = job.from[other + j];

			return r.first != record.first ? r.first < record.first
			    : r.second != record.second
			    ? r.second < record.second
			    : other < own;
		});

	job.to[min(own, other) + (i - own) + before] = record;
}

/* The first keys become the majors, unless those are compressed. */
EACH(from_records)
{
	sparse_record record = job.from[i];

	if (!job.a.compressed)
		set(job.a.majors, i, record.first);
	set(job.a.minors, i, record.second);
	if (job.permutation)
		job.permutation[i] = record.origin;
	if (job.a.values)
		write_bits(job.a.values, i, job.size,
		    read_bits(job.c.data, record.origin, job.size));
}
