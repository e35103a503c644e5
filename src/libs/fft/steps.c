/*
 * One launch of a recipe.
 *
 * A line too long for a block takes several passes, in Stockham's order.  With
 * n = done * points * left, a pass is a batch of short transforms: for each k
 * below done and j below left, it reads x[k + done j + done left p] for each
 * point p, and writes x[k + done p + done points j].  The last pass has left
 * = 1, and so can work in place.
 */
#include "config.h"

#include <limits.h>
#include <stdlib.h>

#include "libs/fft/fft.h"

/* Fewer lines than this in a block waste a GPU's loads. */
#define LEAST_WIDTH 4

struct loops {
	struct fft_loop items[FFT_LOOPS];
	int count;
};

static bool
continues(const struct fft_loop *inner, const struct fft_loop *outer)
{
	return !inner->table && !outer->table &&
	    inner->in * inner->count == outer->in &&
	    inner->out * inner->count == outer->out &&
	    inner->count <= INT_MAX / outer->count;
}

/* Inner loops come first, so that those which follow on can become one. */
static void
add_loop(struct loops *loops, struct fft_loop loop)
{
	if (loop.count <= 1)
		return;
	for (int i = 0; i < loops->count; i++)
		if (continues(&loops->items[i], &loop)) {
			loops->items[i].count *= loop.count;
			return;
		}
	loops->items[loops->count++] = loop;
}

static void
add_other_axes(struct loops *loops, const struct fft_step *step, int axis)
{
	for (int a = FFT_LAST; a >= 0; a--)
		if (a != axis)
			add_loop(loops,
			    (struct fft_loop){step->from.step[a],
				step->to.step[a], step->to.size[a], 0});
}

static size_t
least(size_t a, size_t b)
{
	return a < b ? a : b;
}

/* For a block's threads: enough trips to go round, and then short steps. */
static bool
suits_better(const struct fft_loop *a, const struct fft_loop *b, size_t enough,
    size_t axis_step)
{
	if (least(a->count, enough) != least(b->count, enough))
		return a->count > b->count;
	return (a->in ? least(a->in, a->out) : axis_step) <
	    (b->in ? least(b->in, b->out) : axis_step);
}

static void
set_loops(struct fft_job *job, struct loops *loops, size_t enough)
{
	for (int i = 0; i < FFT_LOOPS; i++) {
		int best = i;

		for (int j = i + 1; j < loops->count; j++)
			if (suits_better(&loops->items[j], &loops->items[best],
				enough, least(job->points.in, job->points.out)))
				best = j;
		job->loops[i] = i < loops->count
		    ? loops->items[best]
		    : (struct fft_loop){.count = 1};
		loops->items[best] = loops->items[i];
	}
}

static void
append(struct fft_recipe *recipe, struct fft_step *step, unsigned width,
    unsigned height)
{
	const struct fft_loop *loops = step->job.loops;
	size_t blocks = libs_pieces(loops[0].count, width) *
	    libs_pieces(loops[1].count, height);

	for (int i = 2; i < FFT_LOOPS && blocks <= INT_MAX; i++)
		blocks *= loops[i].count;
	step->blocks = blocks;
	recipe->too_large |= blocks > INT_MAX;

	struct fft_step *steps =
	    realloc(recipe->steps, (recipe->count + 1) * sizeof *steps);
	if (!steps) {
		recipe->failed = true;
		return;
	}
	recipe->steps = steps;
	steps[recipe->count++] = *step;
}

size_t
heddle_fft_longest(const struct fft_recipe *recipe, bool contiguous)
{
	if (recipe->panels)
		return FFT_PANEL_LINE_BYTES / recipe->tables->element;
	return FFT_TILE_BYTES / recipe->tables->element /
	    (contiguous ? 1 : LEAST_WIDTH);
}

/*
 * Powers of two come first, in stages of much the same size, since a GPU's
 * first stage has that many loads on their way.  Sixteen points take two
 * stages, or each thread would read a whole line by itself.
 */
static unsigned long long
choose_radices(const struct fft_recipe *recipe, size_t points)
{
	int most_bits = __builtin_ctz(recipe->panels
		? FFT_PANEL_RADIX
		: heddle_fft_longest(recipe, true) / FFT_TILE_THREADS);
	int bits = __builtin_ctz(points);
	int stages = points == 16 ? 2 : (int)libs_pieces(bits, most_bits);
	unsigned long long radices = 0;

	for (size_t radix = 3; radix <= 7; radix += 2)
		for (; points % radix == 0; points /= radix)
			radices = radices << 8 | radix;
	for (; stages > 0; stages--) {
		radices = radices << 8 | 1U << bits / stages;
		bits -= bits / stages;
	}
	return radices ? radices : 1;
}

static unsigned
choose_width_bits(const struct fft_recipe *recipe, const struct fft_job *job)
{
	size_t most = least(FFT_TILE_THREADS,
	    heddle_fft_longest(recipe, true) / job->points.count);
	unsigned bits = 0;

	if (recipe->panels)
		return FFT_PANEL_BITS;
	while (2U << bits <= most && 1U << bits < job->loops[0].count)
		bits++;
	return bits;
}

/*
 * Point p of a line is turned by w(k p, done points).  If a block's lines
 * differ in k, that is a coarse factor for its first line times a fine one for
 * the distance from there, and both tables stay small.
 */
static void
add_twiddles(struct fft_recipe *recipe, struct fft_step *step, size_t done)
{
	size_t points = step->job.points.count;
	size_t width = (size_t)1 << step->job.width_bits;
	bool differ = step->job.loops[0].table;
	size_t gap = differ ? width : 1;

	step->coarse = heddle_fft_table(recipe->tables,
	    (struct fft_table){FFT_PRODUCTS, libs_pieces(done, gap), points,
		gap, done * points, 0});
	step->fine = heddle_fft_table(recipe->tables,
	    (struct fft_table){FFT_PRODUCTS, points, width, differ,
		done * points, 0});
}

void
heddle_fft_pass(struct fft_recipe *recipe, struct fft_view from,
    struct fft_view to, int axis, size_t done, size_t points, int sign)
{
	size_t left = to.size[axis] / done / points;
	size_t in = from.step[axis], out = to.step[axis];
	struct fft_step step = {.from = from, .to = to};
	struct fft_job *job = &step.job;
	struct loops loops = {0};

	job->sign = sign;
	job->points =
	    (struct fft_loop){in * done * left, out * done, points, 0};
	job->radices = choose_radices(recipe, points);
	add_other_axes(&loops, &step, axis);
	add_loop(&loops, (struct fft_loop){in, out, done, points});
	add_loop(&loops,
	    (struct fft_loop){in * done, out * done * points, left, 0});
	set_loops(job, &loops, recipe->panels ? 16 : 8);
	job->width_bits = choose_width_bits(recipe, job);

	step.factors = heddle_fft_table(recipe->tables,
	    (struct fft_table){FFT_FACTORS, .a = points, .b = job->radices});
	step.order = heddle_fft_table(recipe->tables,
	    (struct fft_table){FFT_ORDER, .a = points, .b = job->radices});
	if (done > 1)
		add_twiddles(recipe, &step, done);
	step.kernel = recipe->panels ? "panel" : "tile";
	step.block =
	    libs_shape(recipe->panels ? 1U << FFT_PANEL_BITS : FFT_TILE_THREADS,
		1);
	append(recipe, &step, 1U << job->width_bits, 1);
}

void
heddle_fft_edit(struct fft_recipe *recipe, enum fft_edit edit,
    struct fft_view from, struct fft_view to, int axis, size_t factors)
{
	struct fft_step step = {from, to, .line_factors = factors,
	    .kernel = "edit",
	    .block = libs_shape(FFT_EDIT_WIDTH, FFT_EDIT_HEIGHT)};
	size_t n = edit == FFT_MIRROR ? to.size[axis] : from.size[axis];
	size_t count = to.size[axis];
	struct loops loops = {0};

	if (edit == FFT_SPLIT || edit == FFT_JOIN) {
		n = 2 * least(n, count);
		count = n / 4 + 1;
	}
	step.job.edit = edit;
	step.job.sign = 1;
	step.job.points =
	    (struct fft_loop){from.step[axis], to.step[axis], n, 0};
	add_other_axes(&loops, &step, axis);
	add_loop(&loops, (struct fft_loop){0, 0, count, 1});
	set_loops(&step.job, &loops, FFT_EDIT_HEIGHT);
	append(recipe, &step, FFT_EDIT_WIDTH, FFT_EDIT_HEIGHT);
}

void
heddle_fft_split(struct fft_recipe *recipe, struct fft_view pairs,
    struct fft_view to, size_t factors)
{
	struct fft_step *last =
	    recipe->count ? &recipe->steps[recipe->count - 1] : NULL;

	if (last && last->job.radices && !recipe->panels &&
	    last->job.points.count == pairs.size[FFT_LAST]) {
		last->job.edit = FFT_SPLIT;
		last->line_factors = factors;
	} else {
		heddle_fft_edit(recipe, FFT_SPLIT, pairs, to, FFT_LAST,
		    factors);
	}
}
