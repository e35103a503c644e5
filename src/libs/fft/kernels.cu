/* The kernels of cuFFT, as one module.  The edits are here. */
#include "../common/complex.cuh"
#include "job.h"

/* Where some trips of a job's loops lead. */
struct Place {
	size_t in = 0, out = 0;
	unsigned table = 0;

	DEVICE
	Place(const fft_job &job, int loop, unsigned trips)
	{
		add(job.loops[loop], trips);
	}

	DEVICE void add(const fft_loop &loop, unsigned trips)
	{
		in += trips * loop.in;
		out += trips * loop.out;
		table += trips * loop.table;
	}

	/* The index counts through all the loops from First on. */
	template <int First>
	DEVICE void add_from(const fft_job &job, unsigned index)
	{
		each<FFT_LOOPS - First>([&](auto i) {
			const fft_loop &loop = job.loops[First + i];

			if (index == 0)
				return;
			add(loop, index % loop.count);
			index /= loop.count;
		});
	}
};

/*
 * A real signal of n points is transformed as n / 2 complex ones.  Points k and
 * n / 2 - k of either spectrum give the same two points of the other.
 */
template <class T> struct Halves {
	Complex<T> own, other;

	DEVICE
	Halves(const fft_job &job, bool split, unsigned k, Complex<T> a,
	    Complex<T> b)
	{
		Complex<T> factor = ((const Complex<T> *)job.line_factors)[k];

		if (!split && k == 0)
			a.y = b.y = 0;

		Complex<T> even = (a + b.conjugate()) * T(split ? 0.5 : 1);
		Complex<T> odd = (a - b.conjugate()).times_minus_i() *
		    factor.conjugate(split ? 1 : -1) * T(split ? 0.5 : -1);
		own = even + odd;
		other = (even - odd).conjugate();
	}
};

#include "butterfly.cuh"
#include "pass.cuh"

#include "panel.cuh"
#include "tile.cuh"

/* An edit's thread has points k and n / 2 - k. */
template <class T>
DEVICE void
exchange_halves(const fft_job &job, const Complex<T> *in, Complex<T> *out,
    unsigned k)
{
	bool split = job.edit == FFT_SPLIT;
	unsigned other = job.points.count / 2 - k;
	Halves<T> halves(job, split, k, in[k * job.points.in],
	    in[(split && k == 0 ? 0 : other) * job.points.in]);

	out[k * job.points.out] = halves.own;
	if (split || k > 0)
		out[other * job.points.out] = halves.other;
}

/* A thread makes one point, whose index the loops count as their table. */
template <class T>
DEVICE void
edit(const fft_job &job)
{
	unsigned across = (job.loops[0].count - 1) / FFT_EDIT_WIDTH + 1;
	unsigned down = (job.loops[1].count - 1) / FFT_EDIT_HEIGHT + 1;
	unsigned x = blockIdx.x % across * FFT_EDIT_WIDTH + threadIdx.x;
	unsigned y = blockIdx.x / across % down * FFT_EDIT_HEIGHT + threadIdx.y;
	Place place(job, 1, y);

	place.add_from<2>(job, blockIdx.x / across / down);
	place.add(job.loops[0], x);
	if (x >= job.loops[0].count || y >= job.loops[1].count)
		return;

	unsigned i = place.table, n = job.points.count;
	auto in = (const Complex<T> *)job.in + place.in;
	auto out = (Complex<T> *)job.out + place.out;
	Complex<T> value = {};
	switch (job.edit) {
	case FFT_COPY:
		if (i < n)
			value = in[i * job.points.in];
		if (i < n && job.line_factors)
			value = value *
			    ((const Complex<T> *)job.line_factors)[i].conjugate(
				job.sign);
		break;
	case FFT_WIDEN:
		value.x = ((const T *)job.in)[place.in + i * job.points.in];
		break;
	case FFT_NARROW:
		((T *)job.out)[place.out + i * job.points.out] =
		    in[i * job.points.in].x;
		return;
	case FFT_MIRROR:
		value = in[min(i, n - i) * job.points.in].conjugate(
		    i > n - i ? -1 : 1);
		break;
	default:
		exchange_halves(job, in, out, i);
		return;
	}
	out[i * job.points.out] = value;
}

#define KERNELS(s, T) \
	extern "C" __global__ void __launch_bounds__(FFT_TILE_THREADS, 3) \
	    cufft_##s##tile(fft_job job) \
	{ \
		tile_pass<T>(job); \
	} \
	extern "C" __global__ void cufft_##s##panel(fft_job job) \
	{ \
		panel_pass<T>(job); \
	} \
	extern "C" __global__ void cufft_##s##edit(fft_job job) \
	{ \
		edit<T>(job); \
	}
KERNELS(s, float)
KERNELS(d, double)
