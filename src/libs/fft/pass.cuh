/*
 * A pass transforms lines that fit in shared memory.  A block loads several,
 * turns them by the twiddle factors of the passes before, transforms them in
 * place in stages, and stores the results, which job.order finds.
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

/*
 * The lines of a GPU's block, with point p of line l at index p * width + l.
 * The threads share all the work, and walk through global memory along the
 * lines or across them, whichever is closer.
 */
template <class T> struct Tile {
	static constexpr unsigned SIZE = FFT_TILE_BYTES / sizeof(Complex<T>);
	static constexpr unsigned THREADS = FFT_TILE_THREADS;
	static constexpr int MOST_RADIX = SIZE / THREADS;
	Complex<T> *cells;
	unsigned thread, bits;

	DEVICE explicit Tile(const fft_job &job)
	    : thread(threadIdx.x), bits(job.width_bits)
	{
		__shared__ Complex<T> memory[SIZE];

		cells = memory;
	}

	/* Any step that is a power of two then falls on different banks. */
	DEVICE Complex<T> &at(unsigned i) const
	{
		return cells[i ^ ((i >> 4 ^ i >> 8) & 15)];
	}

	DEVICE Complex<T> get(unsigned i) const
	{
		return at(i);
	}

	DEVICE void set(unsigned i, Complex<T> value) const
	{
		at(i) = value;
	}

	DEVICE void meet() const
	{
		__syncthreads();
	}

	/* Call visit(turn, point, line, offset) for this thread's share. */
	template <class Visit>
	DEVICE void walk(unsigned points, unsigned lines, unsigned point_step,
	    unsigned line_step, Visit visit) const
	{
		if (point_step >= line_step || points >= THREADS << bits) {
			unsigned line = thread & (1U << bits) - 1;
			unsigned first = thread >> bits, gap = THREADS >> bits;
			unsigned end = line < lines ? points : 0;
			size_t start = (size_t)line * line_step;

			each<MOST_RADIX>([&](auto turn) {
				unsigned point = first + turn * gap;

				if (point < end)
					visit(turn, point, line,
					    start + (size_t)point * point_step);
			});
			return;
		}

		Divisor length(points);
		each<MOST_RADIX>([&](auto turn) {
			unsigned i = thread + turn * THREADS;
			unsigned line = length.into(i),
				 point = i - line * points;

			if (line < lines)
				visit(turn, point, line,
				    (size_t)line * line_step +
					(size_t)point * point_step);
		});
	}

	/* All of a thread's loads are on their way before it uses the first. */
	DEVICE void load(const fft_job &job, const Lines<T> &lines) const
	{
		auto fine = (const Complex<T> *)job.fine;
		Complex<T> held[MOST_RADIX] = {};
		unsigned places[MOST_RADIX];
		T sign = job.sign;

		each<MOST_RADIX>([&](auto turn) { places[turn] = SIZE; });
		walk(job.points.count, lines.count, job.points.in,
		    job.loops[0].in,
		    [&](int turn, unsigned point, unsigned line,
			size_t offset) {
			    held[turn] = lines.in[offset];
			    places[turn] = (point << bits) + line;
		    });
		each<MOST_RADIX>([&](auto turn) {
			held[turn] = held[turn].conjugate(sign);
		});
		if (fine)
			each<MOST_RADIX>([&](auto turn) {
				unsigned i = places[turn] % SIZE;

				held[turn] = held[turn] *
				    (lines.coarse[i >> bits] * fine[i]);
			});
		each<MOST_RADIX>([&](auto turn) {
			if (places[turn] < SIZE)
				set(places[turn], held[turn]);
		});
	}

	DEVICE void store(const fft_job &job, const Lines<T> &lines) const
	{
		auto order = (const unsigned *)job.order;
		T sign = job.sign;

		walk(job.points.count, lines.count, job.points.out,
		    job.loops[0].out,
		    [&](int, unsigned point, unsigned line, size_t offset) {
			    lines.out[offset] =
				get((order[point] << bits) + line)
				    .conjugate(sign);
		    });
	}
};

/*
 * The lines of a CPU's block, which is one warp.  Each thread has a line to
 * itself, so the stages are whole vectors with scalar factors.
 */
template <class T> struct Panel {
	static constexpr unsigned SIZE =
	    FFT_PANEL_LINE_BYTES / sizeof(Complex<T>);
	static constexpr unsigned LANES = 1U << FFT_PANEL_BITS;
	static constexpr unsigned THREADS = 1, thread = 0, bits = 0;
	static constexpr int MOST_RADIX = 8;
	T (*cells)[2][LANES + 1];

	DEVICE explicit Panel(const fft_job &)
	{
		__shared__ T memory[SIZE][2][LANES + 1];

		cells = memory;
	}

	DEVICE Complex<T> get(unsigned i, unsigned line = threadIdx.x) const
	{
		return {cells[i][0][line], cells[i][1][line]};
	}

	DEVICE void set(unsigned i, Complex<T> value,
	    unsigned line = threadIdx.x) const
	{
		cells[i][0][line] = value.x;
		cells[i][1][line] = value.y;
	}

	DEVICE void meet() const
	{
	}

	/* Call visit(point, line, offset), in whole vectors where possible. */
	template <class Visit>
	DEVICE void walk(unsigned points, unsigned lines, size_t point_step,
	    size_t line_step, Visit visit) const
	{
		unsigned lane = threadIdx.x;

		if (line_step == 1 && lines == LANES)
			for (unsigned p = 0; p < points; p++)
				visit(p, lane, p * point_step + lane);
		else if (point_step == 1 && points % LANES == 0)
			for (unsigned l = 0; l < lines; l++)
				for (unsigned p = 0; p < points; p += LANES)
					visit(p + lane, l,
					    l * line_step + p + lane);
		else if (lane < lines)
			for (unsigned p = 0; p < points; p++)
				visit(p, lane,
				    p * point_step + lane * line_step);
	}

	DEVICE void load(const fft_job &job, const Lines<T> &lines) const
	{
		auto fine = (const Complex<T> *)job.fine;
		T sign = job.sign;

		walk(job.points.count, lines.count, job.points.in,
		    job.loops[0].in,
		    [&](unsigned point, unsigned line, size_t offset) {
			    set(point, lines.in[offset].conjugate(sign), line);
		    });
		__syncwarp();
		for (unsigned p = 1; fine && p < job.points.count; p++)
			set(p,
			    get(p) *
				(lines.coarse[p] *
				    fine[p * LANES + threadIdx.x]));
	}

	DEVICE void store(const fft_job &job, const Lines<T> &lines) const
	{
		auto order = (const unsigned *)job.order;
		T sign = job.sign;

		__syncwarp();
		walk(job.points.count, lines.count, job.points.out,
		    job.loops[0].out,
		    [&](unsigned point, unsigned line, size_t offset) {
			    lines.out[offset] =
				get(order[point], line).conjugate(sign);
		    });
	}
};

/*
 * Split each run of "span" points into Radix shorter transforms, in place
 * (decimation in frequency).  The stage's factors then lie behind it.
 */
template <int Radix, class Cells, class T>
DEVICE void
stage(const Cells &cells, unsigned points, unsigned &span,
    const Complex<T> *&factors)
{
	span /= Radix;

	Divisor gap(span << cells.bits);
	unsigned count = points / Radix << cells.bits;
	for (unsigned i = cells.thread; i < count; i += Cells::THREADS) {
		unsigned run = gap.into(i), within = i - run * gap.value;
		unsigned first = i + run * gap.value * (Radix - 1);
		const Complex<T> *own = factors + (within >> cells.bits);
		Complex<T> v[Radix];

		each<Radix>(
		    [&](auto q) { v[q] = cells.get(first + q * gap.value); });
		butterfly<Radix>(v);
		/* A branch around them costs a CPU more than products by 1. */
		if (Cells::THREADS == 1 || span > 1)
			each<Radix - 1>([&](auto q) {
				v[q + 1] = v[q + 1] * own[q * span];
			});
		each<Radix>(
		    [&](auto q) { cells.set(first + q * gap.value, v[q]); });
	}
	factors += (Radix - 1) * span;
}

template <class T, class Cells>
DEVICE void
pass(const fft_job &job)
{
	auto factors = (const Complex<T> *)job.factors;
	unsigned points = job.points.count, span = points;
	Lines<T> lines(job);
	Cells cells(job);

	cells.load(job, lines);
	for (auto radices = job.radices; radices; radices >>= 8) {
		cells.meet();
		each_of(std::integer_sequence<int, 16, 8, 4, 2, 3, 5, 7>(),
		    [&](auto radix) {
			    if constexpr (radix <= Cells::MOST_RADIX)
				    if (radices % 256 == radix)
					    stage<radix>(cells, points, span,
						factors);
		    });
	}
	cells.meet();
	cells.store(job, lines);
}
