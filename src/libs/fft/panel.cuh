/*
 * A pass on a CPU, where a block is one warp.  Each thread has a line to
 * itself, so the stages are whole vectors with scalar factors.
 */
template <class T> struct Panel {
	static constexpr unsigned SIZE =
	    FFT_PANEL_LINE_BYTES / sizeof(Complex<T>);
	static constexpr unsigned LANES = 1U << FFT_PANEL_BITS;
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
		/* Idle lanes compute too, and heddle check sees what they read. */
		if (threadIdx.x >= lines.count)
			for (unsigned p = 0; p < job.points.count; p++)
				set(p, {});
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

	/* The stage's factors then lie behind it. */
	template <int Radix>
	DEVICE void stage(unsigned points, unsigned span,
	    const Complex<T> *&factors) const
	{
		for (unsigned run = 0; run < points; run += span * Radix)
			for (unsigned j = 0; j < span; j++) {
				Complex<T> v[Radix];

				each<Radix>([&](auto q) {
					v[q] = get(run + j + q * span);
				});
				butterfly<Radix>(v);
				set(run + j, v[0]);
				each<Radix - 1>([&](auto q) {
					set(run + j + (q + 1) * span,
					    v[q + 1] * factors[q * span + j]);
				});
			}
		factors += (Radix - 1) * span;
	}
};

template <class T>
DEVICE void
panel_pass(const fft_job &job)
{
	auto factors = (const Complex<T> *)job.factors;
	unsigned span = job.points.count;
	Lines<T> lines(job);
	Panel<T> panel(job);

	panel.load(job, lines);
	each_stage<FFT_PANEL_RADIX>(job, [&](auto radix) {
		span /= radix;
		panel.template stage<radix>(job.points.count, span, factors);
	});
	panel.store(job, lines);
}
