/*
 * The roofline, as SVG.  Both axes are logarithmic: operations for each byte of
 * DRAM across, and operations in a second up.
 */
#include "config.h"

#include <math.h>

#include "cli/report/estimate.h"

#define LEFT 90
#define RIGHT 740
#define TOP 15
#define BOTTOM 315
/* In powers of ten. */
#define LEAST_X (-2)
#define MOST_X 4
#define DECADES_UP 6

struct plot {
	FILE *out;
	int most_y;
};

static double
x_of(double intensity)
{
	double power = fmin(fmax(log10(intensity), LEAST_X), MOST_X);

	return LEFT + (RIGHT - LEFT) * (power - LEAST_X) / (MOST_X - LEAST_X);
}

static double
y_of(const struct plot *plot, double rate)
{
	return TOP +
	    (BOTTOM - TOP) * fmin(plot->most_y - log10(rate), DECADES_UP) /
	    DECADES_UP;
}

static void
print_axes(const struct plot *plot)
{
	for (int i = LEAST_X; i <= MOST_X; i++) {
		double x = x_of(pow(10, i));

		fprintf(plot->out,
		    "<path class=\"rule\" d=\"M%.0f %dV%d\"/><text x=\"%.0f\" "
		    "y=\"%d\" text-anchor=\"middle\">%g</text>\n",
		    x, TOP, BOTTOM, x, BOTTOM + 16, pow(10, i));
	}
	for (int i = 0; i <= DECADES_UP; i++) {
		double rate = pow(10, plot->most_y - i), y = y_of(plot, rate);

		fprintf(plot->out,
		    "<path class=\"rule\" d=\"M%d %.0fH%d\"/><text x=\"%d\" "
		    "y=\"%.0f\" text-anchor=\"end\">%s</text>\n",
		    LEFT, y, RIGHT, LEFT - 6, y + 4,
		    with_prefix(rate, "FLOP/s"));
	}
	fprintf(plot->out,
	    "<text x=\"%d\" y=\"%d\" text-anchor=\"middle\">operations for each "
	    "byte of DRAM</text>\n",
	    (LEFT + RIGHT) / 2, BOTTOM + 34);
}

static void
print_roof(const struct plot *plot, const struct roofline *r)
{
	double least = pow(10, LEAST_X), y = y_of(plot, r->peak);

	fprintf(plot->out,
	    "<path class=\"roof\" d=\"M%d %.0fL%.0f %.0fH%d\"/><text x=\"%d\" "
	    "y=\"%.0f\" text-anchor=\"end\">%s: %s</text>\n",
	    LEFT, y_of(plot, r->peak * least / r->ridge), x_of(r->ridge), y,
	    RIGHT, RIGHT - 4, y - 4, r->precision,
	    with_prefix(r->peak, "FLOP/s"));
}

static void
print_point(const struct plot *plot, const struct roofline *r, size_t number,
    const char *name)
{
	double x = x_of(r->intensity), y = y_of(plot, r->rate);

	fprintf(plot->out, "<a href=\"#kernel-%zu\"><title>", number);
	print_html(plot->out, name);
	fprintf(plot->out,
	    "</title><circle cx=\"%.0f\" cy=\"%.0f\" r=\"9\"/><text x=\"%.0f\" "
	    "y=\"%.0f\" text-anchor=\"middle\">%zu</text></a>\n",
	    x, y, x, y + 4, number);
}

void
roofline_print(FILE *out, const struct metrics *metrics)
{
	struct roofline *places =
	    pool_allocate((metrics->count + 1) * sizeof *places);
	struct strlist roofs = {0};
	struct estimate e;
	double peak = 0;

	for (size_t i = 0; i < metrics->count; i++) {
		if (estimate_kernel(metrics->gpu, metrics->kernels[i], &e))
			places[i] = estimate_roofline(metrics->gpu, &e);
		if (places[i].operations > 0)
			peak = fmax(peak, places[i].peak);
	}
	if (peak <= 0)
		return;

	struct plot plot = {out, (int)ceil(log10(1.5 * peak))};

	fputs(
	    "<p class=\"note\">The roofline: no kernel can be above the line. "
	    "Under the slope, memory is the bound, and reuse moves a kernel to "
	    "the right; under the flat, arithmetic is. The numbers are those "
	    "of the kernels below.</p>\n"
	    "<svg viewBox=\"0 0 760 355\" role=\"img\" aria-label=\"Roofline\">\n",
	    out);
	print_axes(&plot);
	for (size_t i = 0; i < metrics->count; i++) {
		if (places[i].operations <= 0)
			continue;
		if (!strlist_has(&roofs, places[i].precision))
			print_roof(&plot, &places[i]);
		strlist_add(&roofs, places[i].precision);
		print_point(&plot, &places[i], i + 1,
		    metrics->kernels[i]->name);
	}
	fputs("</svg>\n", out);
}
