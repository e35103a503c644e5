/*
 * A pass on a GPU.  The threads share the butterflies of all the block's lines.
 * The first stage reads global memory and the last writes it, so shared memory
 * is only between stages.  There, point p of line l has the index p * width + l.
 */

/* A division of small numbers, as one multiplication. */
struct Divisor {
	unsigned value, inverse;

	DEVICE explicit Divisor(unsigned value)
	    : value(value), inverse(0x7fffffffU / value + 1)
	{
	}

	DEVICE unsigned into(unsigned i) const
	{
		return __umulhi(2 * i, inverse);
	}
};

/* The frequency that a butterfly leaves in a slot. */
constexpr __host__ __device__ int
frequency(int slot, int radix)
{
	return radix % 2
	    ? slot
	    : slot % 2 * radix / 2 + frequency(slot / 2, radix / 2);
}

template <class T> struct Tile {
	typedef Complex<T> Number;
	static constexpr unsigned SIZE = FFT_TILE_BYTES / sizeof(Number);
	const fft_job &job;
	Lines<T> lines;
	const Number *factors; /* of the present stage */
	unsigned span, bits;

	DEVICE explicit Tile(const fft_job &job)
	    : job(job), lines(job), factors((const Number *)job.factors),
	      span(job.points.count), bits(job.width_bits)
	{
	}

	/* Any step that is a power of two falls on different banks. */
	DEVICE Number &at(unsigned i) const
	{
		__shared__ Number cells[SIZE];

		return cells[i ^ ((i >> 4 ^ i >> 8) & 15)];
	}

	DEVICE Number twiddle(unsigned point, unsigned line) const
	{
		return lines.coarse[point] *
		    ((const Number *)job.fine)[(point << bits) + line];
	}

	/* Twiddle factors multiply, so a few lookups give them all. */
	template <int Radix>
	DEVICE void read(Number *v, unsigned point, unsigned line) const
	{
		const Number *from =
		    lines.in + line * job.loops[0].in + point * job.points.in;
		size_t step = span * job.points.in;
		T sign = job.sign;

		each<Radix>(
		    [&](auto q) { v[q] = from[q * step].conjugate(sign); });
		if (!job.fine)
			return;

		Number low[4], high;
		each<Radix>([&](auto q) {
			if constexpr (q < 4)
				low[q] = twiddle(point + q * span, line);
			else if constexpr (q % 4 == 0)
				high = twiddle(q * span, line);
			v[q] = v[q] * (q < 4 ? low[q % 4] : low[q % 4] * high);
		});
	}

	template <int Radix>
	DEVICE void write(const Number *v, unsigned k, unsigned line) const
	{
		Number *to =
		    lines.out + line * job.loops[0].out + k * job.points.out;
		size_t step = job.points.count / Radix * job.points.out;
		T sign = job.sign;

		each<Radix>([&](auto q) {
			constexpr int slot = frequency(q, Radix);

			to[q * step] = v[slot].conjugate(sign);
		});
	}

	/*
	 * Butterfly j of a line.  The last stage counts them by their lowest
	 * frequency, so that neighbouring threads write neighbouring results.
	 */
	template <int Radix>
	DEVICE void transform(unsigned j, unsigned line, Divisor spans,
	    bool first) const
	{
		unsigned run = spans.into(j), gap = span << bits;
		unsigned point = span == 1 ? ((const unsigned *)job.order)[j]
					   : j + run * span * (Radix - 1);
		unsigned start = (point << bits) + line;
		const Number *own = factors + (j - run * span);
		Number v[Radix];

		if (first)
			read<Radix>(v, j, line);
		else
			each<Radix>(
			    [&](auto q) { v[q] = at(start + q * gap); });
		butterfly<Radix>(v);
		if (span == 1 && job.edit != FFT_SPLIT) {
			write<Radix>(v, j, line);
			return;
		}
		at(start) = v[0];
		each<Radix - 1>([&](auto q) {
			at(start + (q + 1) * gap) = v[q + 1] * own[q * span];
		});
	}

	/* Threads lie along the lines where global memory is closer that way. */
	template <int Radix> DEVICE void stage()
	{
		bool first = span == job.points.count;

		span /= Radix;

		Divisor spans(span), per_line(job.points.count / Radix);
		bool along = span == 1
		    ? job.points.out < job.loops[0].out
		    : first && job.points.in < job.loops[0].in;
		for (unsigned i = threadIdx.x; i < per_line.value << bits;
		    i += FFT_TILE_THREADS) {
			unsigned line =
			    along ? per_line.into(i) : i & (1U << bits) - 1;

			if (line < lines.count)
				transform<Radix>(along
					? i - line * per_line.value
					: i >> bits,
				    line, spans, first);
		}
		factors += (Radix - 1) * span;
	}
};

/* The last stage has left the spectrum of a real signal's pairs in the tile. */
template <class T>
DEVICE void
split(const Tile<T> &tile)
{
	const fft_job &job = tile.job;
	auto order = (const unsigned *)job.order;
	unsigned points = job.points.count;
	Divisor per_line(points / 2 + 1);

	for (unsigned i = threadIdx.x; i < per_line.value * tile.lines.count;
	    i += FFT_TILE_THREADS) {
		unsigned line = per_line.into(i), k = i - line * per_line.value;
		Complex<T> *to = tile.lines.out + line * job.loops[0].out;
		Halves<T> halves(job, true, k,
		    tile.at((order[k] << tile.bits) + line),
		    tile.at((order[k ? points - k : 0] << tile.bits) + line));

		to[k * job.points.out] = halves.own;
		to[(points - k) * job.points.out] = halves.other;
	}
}

template <class T>
DEVICE void
tile_pass(const fft_job &job)
{
	Tile<T> tile(job);

	each_stage<tile.SIZE / FFT_TILE_THREADS>(job, [&](auto radix) {
		tile.template stage<radix>();
		__syncthreads();
	});
	if (job.edit == FFT_SPLIT)
		split(tile);
}
