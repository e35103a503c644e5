/*
 * A pass transforms lines that fit in shared memory.  A block reads several,
 * turns them by the twiddle factors of the passes before, and transforms them
 * in place, in stages.
 *
 * A stage splits each run of points into Radix shorter transforms (decimation
 * in frequency), with butterflies whose points are a span apart.  That leaves
 * the results out of order, and job.order finds them.
 */

/* A block's lines in global memory. */
template <class T> struct Lines {
	const Complex<T> *in, *coarse;
	Complex<T> *out;
	unsigned count;

	DEVICE explicit Lines(const fft_job &job)
	{
		unsigned width = 1U << job.width_bits;
		unsigned blocks =
		    (job.loops[0].count - 1 >> job.width_bits) + 1;
		Place place(job, 0, blockIdx.x % blocks * width);

		count = min(width,
		    job.loops[0].count - blockIdx.x % blocks * width);
		place.table >>= job.width_bits;
		place.add_from<1>(job, blockIdx.x / blocks);
		in = (const Complex<T> *)job.in + place.in;
		out = (Complex<T> *)job.out + place.out;
		coarse = (const Complex<T> *)job.coarse + place.table;
	}
};

/* Call stage(radix) for each stage, with the radix as a constant. */
template <int Most, class Stage>
DEVICE void
each_stage(const fft_job &job, Stage stage)
{
	for (auto radices = job.radices; radices; radices >>= 8)
		each_of(std::integer_sequence<int, 16, 8, 4, 2, 3, 5, 7, 1>(),
		    [&](auto radix) {
			    if constexpr (radix <= Most)
				    if (radices % 256 == radix)
					    stage(radix);
		    });
}
