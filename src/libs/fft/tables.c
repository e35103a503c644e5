/*
 * The constants of a plan, computed in double.  Below, w(k, n) is
 * exp(-2 pi i k / n).
 *
 *   FACTORS         for a points in the stages b: for each stage, each of its
 *                   results but the first and each place in a run, the factor
 *   ORDER           for the same: where the stages leave each frequency
 *   PRODUCTS        a rows of b columns, with w(row column c, d)
 *   POWERS          w(k, b) for k below a
 *   CHIRP           w(k k, 2 a) for k below a
 *   CHIRP_SPECTRUM  the transform of that chirp's conjugate, wrapped around
 *                   b points, and divided by b
 */
#include "config.h"

#include <math.h>
#include <stdlib.h>

#include "libs/fft/fft.h"

#define RIGHT_ANGLE 1.57079632679489661923

/* Whole right angles are exact. */
static double2
root(size_t k, size_t n)
{
	size_t quarters = (4 * (k % n) + n / 2) / n;
	double rest = (double)(4 * (k % n)) - (double)(quarters * n);
	double angle = -RIGHT_ANGLE * rest / (double)n;
	double2 w = {cos(angle), sin(angle)};

	while (quarters--)
		w = (double2){w.y, -w.x};
	return w;
}

/* The frequency that a butterfly leaves in a slot. */
static size_t
frequency(size_t slot, size_t radix)
{
	size_t reversed = 0;

	if (radix % 2)
		return slot;
	for (; radix > 1; radix /= 2, slot /= 2)
		reversed = 2 * reversed + slot % 2;
	return reversed;
}

static void
put(void *table, size_t element, size_t i, double2 value)
{
	if (element == sizeof value)
		((double2 *)table)[i] = value;
	else
		((float2 *)table)[i] = cuComplexDoubleToFloat(value);
}

static void
fill_factors(void *table, size_t element, size_t span, size_t radices)
{
	for (size_t i = 0; radices; radices >>= 8) {
		size_t radix = radices % 256;

		span /= radix;
		for (size_t slot = 1; slot < radix; slot++)
			for (size_t j = 0; j < span; j++)
				put(table, element, i++,
				    root(frequency(slot, radix) * j,
					span * radix));
	}
}

static unsigned
place_of(size_t k, size_t span, size_t radices)
{
	size_t place = 0;

	for (; radices; radices >>= 8) {
		size_t radix = radices % 256;

		span /= radix;
		place += frequency(k % radix, radix) * span;
		k /= radix;
	}
	return place;
}

/* For a power of two.  The indices of the results have their bits reversed. */
static void
transform(double2 *x, size_t n)
{
	for (size_t half = n / 2; half > 0; half /= 2)
		for (size_t j = 0; j < half; j++) {
			double2 w = root(j, 2 * half);

			for (size_t i = j; i < n; i += 2 * half) {
				double2 rest = cuCsub(x[i], x[i + half]);

				x[i] = cuCadd(x[i], x[i + half]);
				x[i + half] = cuCmul(rest, w);
			}
		}
}

static bool
fill_chirp_spectrum(void *table, size_t element, size_t n, size_t padded)
{
	double2 *x = calloc(padded, sizeof *x);

	if (!x)
		return false;
	for (size_t k = 0; k < n; k++) {
		double2 w = root(k * k, 2 * n);

		x[k] = x[k ? padded - k : 0] =
		    (double2){w.x / (double)padded, -w.y / (double)padded};
	}
	transform(x, padded);
	for (size_t k = 0; k < padded; k++)
		put(table, element, frequency(k, padded), x[k]);
	free(x);
	return true;
}

static size_t
length(const struct fft_table *t)
{
	if (t->kind == FFT_PRODUCTS)
		return t->a * t->b;
	return t->kind == FFT_CHIRP_SPECTRUM ? t->b : t->a;
}

static bool
fill(void *table, size_t element, const struct fft_table *t)
{
	if (t->kind == FFT_CHIRP_SPECTRUM)
		return fill_chirp_spectrum(table, element, t->a, t->b);
	if (t->kind == FFT_FACTORS) {
		fill_factors(table, element, t->a, t->b);
		return true;
	}
	for (size_t i = 0; i < length(t); i++)
		if (t->kind == FFT_ORDER)
			((unsigned *)table)[i] = place_of(i, t->a, t->b);
		else if (t->kind == FFT_PRODUCTS)
			put(table, element, i,
			    root(i / t->b * (i % t->b) * t->c, t->d));
		else if (t->kind == FFT_POWERS)
			put(table, element, i, root(i, t->b));
		else
			put(table, element, i, root(i * i, 2 * t->a));
	return true;
}

size_t
heddle_fft_table(struct fft_tables *tables, struct fft_table table)
{
	for (size_t i = 0; i < tables->count; i++) {
		const struct fft_table *t = &tables->items[i];

		if (t->kind == table.kind && t->a == table.a &&
		    t->b == table.b && t->c == table.c && t->d == table.d)
			return t->offset;
	}

	struct fft_table *items =
	    realloc(tables->items, (tables->count + 1) * sizeof *items);
	if (!items) {
		tables->failed = true;
		return 0;
	}
	/* The gap before each table keeps it aligned, and the first from 0. */
	table.offset = (tables->size / 256 + 1) * 256;
	tables->size = table.offset + length(&table) * tables->element;
	tables->items = items;
	items[tables->count++] = table;
	return table.offset;
}

cufftResult
heddle_fft_upload(const struct fft_tables *tables, void **device)
{
	if (libs_allocate(device, tables->size) != cudaSuccess)
		return CUFFT_ALLOC_FAILED;

	char *host = calloc(1, tables->size);
	cufftResult result = host ? CUFFT_SUCCESS : CUFFT_ALLOC_FAILED;
	for (size_t i = 0; !result && i < tables->count; i++)
		if (!fill(host + tables->items[i].offset, tables->element,
			&tables->items[i]))
			result = CUFFT_ALLOC_FAILED;
	if (!result && libs_upload(*device, host, tables->size) != cudaSuccess)
		result = CUFFT_SETUP_FAILED;
	free(host);
	if (result) {
		(void)cudaFree(*device); /* the first error wins */
		*device = NULL;
	}
	return result;
}
