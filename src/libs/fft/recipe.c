/*
 * From a transform to passes and edits, one axis after another.
 *
 * A recipe is for the forward direction.  The inverse is the same with every
 * step's sign turned, which conjugates what the step reads and writes.
 */
#include "config.h"

#include "libs/fft/fft.h"

#define MOST_PASSES 8

static bool
overlap(const struct fft_view *a, const struct fft_view *b)
{
	return a->buffer == b->buffer && a->offset == b->offset;
}

/* Whether working in place would write where another line is still unread. */
static bool
clash(const struct fft_view *a, const struct fft_view *b)
{
	bool differ = false;

	for (int i = 0; i < FFT_AXES; i++)
		differ |= a->size[i] > 1 && a->step[i] != b->step[i];
	return differ && overlap(a, b);
}

static struct fft_view
resized(struct fft_view view, int axis, size_t size)
{
	view.size[axis] = size;
	return view;
}

/* A packed complex array in the work area, with its axes in the same order. */
static struct fft_view
temporary(struct fft_recipe *recipe, struct fft_view like)
{
	struct fft_view view = like;
	size_t bytes = recipe->tables->element;

	view.buffer = FFT_WORK;
	view.offset = recipe->work_used;
	for (int i = 0; i < FFT_AXES; i++) {
		view.step[i] = 1;
		for (int j = 0; j < FFT_AXES; j++)
			if (like.step[j] < like.step[i] ||
			    (like.step[j] == like.step[i] && j > i))
				view.step[i] *= like.size[j];
		bytes *= like.size[i];
	}
	recipe->work_used += libs_pieces(bytes, 256) * 256;
	if (recipe->work_size < recipe->work_used)
		recipe->work_size = recipe->work_used;
	return view;
}

/* Deal n's prime factors evenly to so many passes; false if one is above 7. */
static bool
deal(size_t n, int count, size_t points[])
{
	static const size_t primes[] = {7, 5, 3, 2};

	for (int i = 0; i < count; i++)
		points[i] = 1;
	for (int p = 0; p < 4; p++)
		for (; n % primes[p] == 0; n /= primes[p]) {
			int shortest = 0;

			for (int i = 1; i < count; i++)
				if (points[i] < points[shortest])
					shortest = i;
			points[shortest] *= primes[p];
		}
	return n == 1;
}

/* The fewest passes that make n, or 0 if it has a large prime factor. */
static int
choose_passes(const struct fft_recipe *recipe, size_t n, bool contiguous,
    size_t points[MOST_PASSES])
{
	for (int count = 1; count <= MOST_PASSES && deal(n, count, points);
	    count++) {
		size_t most =
		    heddle_fft_longest(recipe, contiguous && count == 1);
		bool fits = true;

		for (int i = 0; i < count; i++)
			fits &= points[i] <= most;
		if (fits)
			return count;
	}
	return 0;
}

static void transform(struct fft_recipe *recipe, struct fft_view from,
    struct fft_view to, int axis, int sign);

/* Bluestein's way: a convolution with a chirp, padded to a power of two. */
static void
convolve(struct fft_recipe *recipe, struct fft_view from, struct fft_view to,
    int axis)
{
	size_t n = to.size[axis], padded = 2;

	while (padded < 2 * n - 1)
		padded *= 2;

	struct fft_view work = temporary(recipe, resized(to, axis, padded));
	size_t chirp = heddle_fft_table(recipe->tables,
	    (struct fft_table){FFT_CHIRP, .a = n});
	size_t spectrum = heddle_fft_table(recipe->tables,
	    (struct fft_table){FFT_CHIRP_SPECTRUM, .a = n, .b = padded});

	heddle_fft_edit(recipe, FFT_COPY, from, work, axis, chirp);
	transform(recipe, work, work, axis, 1);
	heddle_fft_edit(recipe, FFT_COPY, work, work, axis, spectrum);
	transform(recipe, work, work, axis, -1);
	heddle_fft_edit(recipe, FFT_COPY, work, to, axis, chirp);
}

/* Passes go to and fro between the result and the work area. */
static void
transform(struct fft_recipe *recipe, struct fft_view from, struct fft_view to,
    int axis, int sign)
{
	size_t used = recipe->work_used, done = 1, points[MOST_PASSES];
	int count = choose_passes(recipe, to.size[axis],
	    from.step[axis] == 1 && to.step[axis] == 1, points);
	struct fft_view work = to;

	if (count == 0)
		convolve(recipe, from, to, axis);
	else if (count > 2 || clash(&from, &to) ||
	    (count == 2 && overlap(&from, &to)))
		work = temporary(recipe, to);
	if (count == 1 && clash(&from, &to)) {
		heddle_fft_edit(recipe, FFT_COPY, from, work, axis, 0);
		from = work;
	}
	for (int i = 0; i < count; done *= points[i++]) {
		struct fft_view next =
		    i < count - 1 && overlap(&from, &to) ? work : to;

		heddle_fft_pass(recipe, from, next, axis, done, points[i],
		    sign);
		from = next;
	}
	recipe->work_used = used;
}

static void
transform_outer_axes(struct fft_recipe *recipe, struct fft_view view)
{
	for (int axis = FFT_LAST - 1; axis > 0; axis--)
		if (view.size[axis] > 1)
			transform(recipe, view, view, axis, 1);
}

void
heddle_fft_complex(struct fft_recipe *recipe, struct fft_view from,
    struct fft_view to)
{
	transform(recipe, from, to, FFT_LAST, 1);
	transform_outer_axes(recipe, to);
}

/* See real numbers as half as many complex ones, if they lie so. */
static bool
as_pairs(struct fft_view *view)
{
	struct fft_view pairs = *view;

	if (view->size[FFT_LAST] % 2 || view->step[FFT_LAST] != 1)
		return false;
	pairs.size[FFT_LAST] /= 2;
	for (int i = 0; i < FFT_LAST; i++) {
		if (view->size[i] > 1 && view->step[i] % 2)
			return false;
		pairs.step[i] /= 2;
	}
	*view = pairs;
	return true;
}

static size_t
pair_factors(struct fft_recipe *recipe, size_t n)
{
	return heddle_fft_table(recipe->tables,
	    (struct fft_table){FFT_POWERS, .a = n / 4 + 1, .b = n});
}

void
heddle_fft_from_real(struct fft_recipe *recipe, struct fft_view from,
    struct fft_view to)
{
	size_t n = from.size[FFT_LAST];

	if (as_pairs(&from)) {
		struct fft_view pairs = resized(to, FFT_LAST, n / 2);

		transform(recipe, from, pairs, FFT_LAST, 1);
		heddle_fft_split(recipe, pairs, to, pair_factors(recipe, n));
	} else {
		struct fft_view whole = temporary(recipe, from);

		heddle_fft_edit(recipe, FFT_WIDEN, from, whole, FFT_LAST, 0);
		transform(recipe, whole, whole, FFT_LAST, 1);
		heddle_fft_edit(recipe, FFT_COPY, whole, to, FFT_LAST, 0);
		recipe->work_used = 0;
	}
	transform_outer_axes(recipe, to);
}

/* As in cuFFT, the input is overwritten if it has more than one dimension. */
void
heddle_fft_to_real(struct fft_recipe *recipe, struct fft_view from,
    struct fft_view to)
{
	size_t n = to.size[FFT_LAST];

	transform_outer_axes(recipe, from);
	if (as_pairs(&to)) {
		struct fft_view pairs =
		    clash(&from, &to) ? temporary(recipe, to) : to;

		heddle_fft_edit(recipe, FFT_JOIN, from, pairs, FFT_LAST,
		    pair_factors(recipe, n));
		transform(recipe, pairs, to, FFT_LAST, 1);
	} else {
		struct fft_view whole = temporary(recipe, to);

		heddle_fft_edit(recipe, FFT_MIRROR, from, whole, FFT_LAST, 0);
		transform(recipe, whole, whole, FFT_LAST, 1);
		heddle_fft_edit(recipe, FFT_NARROW, whole, to, FFT_LAST, 0);
	}
}
