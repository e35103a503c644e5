/* Cases on one-dimensional arrays, and the two that find the limits. */
#include <math.h>

#include "harness.h"

/* As much memory as the other cases use, so that caches help it as much. */
void
case_limit_bandwidth(void)
{
	int n = sized(1 << 22, 1 << 26);
	float *x = random_floats(n, 0, 1);
	float *y = updated(n, sizeof *y);

	LAUNCH("limit_bandwidth", LINE(n / 4), LINE(256), BUFFER(x), BUFFER(y));
	measure();
	work(12.0 * n, 0);
	for (int i = 0; i < n; i++)
		expect(i, y[i], x[i], 0);
}

/* Each chain converges on 2. */
void
case_limit_fma(void)
{
	int n = sized(1 << 15, 1 << 22);
	int rounds = 1024;
	float *out = updated(n, sizeof *out);

	LAUNCH("limit_fma", LINE(n / native_lanes()), LINE(256), BUFFER(out),
	    FLOAT(0.5F), FLOAT(1), INT(rounds));
	measure();
	work(0, 24.0 * rounds * n);
	for (int i = 0; i < n; i++)
		expect(i, out[i], 24, 1e-4);
}

void
case_saxpy(void)
{
	int n = sized(4000037, 64000031);
	float *x = random_floats(n, -1, 1);
	float *y = updated(n, sizeof *y);

	for (int i = 0; i < n; i++)
		y[i] = i % 13;
	LAUNCH("saxpy", LINE(n), LINE(256), INT(n), FLOAT(2.5F), BUFFER(x),
	    BUFFER(y));
	measure();
	work(12.0 * n, 2.0 * n);
	for (int i = 0; i < n; i++)
		expect(i, y[i], 2.5 * x[i] + i % 13, 1e-5);
}

/* Thread i of so many adds up every element whose index is i modulo that. */
static void
check_block_sums(const float *in, int n, const float *sums, int blocks,
    int block)
{
	double *wanted = scratch(blocks, sizeof *wanted);

	for (int i = 0; i < n; i++)
		wanted[i / block % blocks] += in[i];
	for (int i = 0; i < blocks; i++)
		expect(i, sums[i], wanted[i], 1e-5 * wanted[i]);
	work(4.0 * n, n);
}

void
case_reduce_tree(void)
{
	int n = sized(4000037, 64000031);
	int blocks = (n + 255) / 256;
	float *in = random_floats(n, 0, 1);
	float *sums = output(blocks, sizeof *sums);

	LAUNCH("reduce_tree", LINE(n), LINE(256), BUFFER(in), BUFFER(sums),
	    INT(n), SHARED(256 * sizeof(float)));
	measure();
	check_block_sums(in, n, sums, blocks, 256);
}

void
case_reduce_shuffle(void)
{
	int n = sized(4000037, 240000007);
	int blocks = n / (8 * 1024);
	float *in = random_floats(n, 0, 1);
	float *sums = output(blocks, sizeof *sums);

	LAUNCH("reduce_shuffle", LINE(blocks * 1024), LINE(1024), BUFFER(in),
	    BUFFER(sums), INT(n));
	measure();
	check_block_sums(in, n, sums, blocks, 1024);
}

static void
record_scan(int *in, int *out, int n)
{
	int blocks = (n + 1023) / 1024;
	int *totals = output(blocks, sizeof *totals);

	LAUNCH("scan_blocks", LINE(n), LINE(1024), BUFFER(in), BUFFER(out),
	    BUFFER(totals), INT(n));
	if (blocks == 1)
		return;
	record_scan(totals, totals, blocks);
	LAUNCH("scan_add", LINE(n), LINE(1024), BUFFER(out), BUFFER(totals),
	    INT(n));
}

void
case_scan(void)
{
	int n = sized(2000003, 32000011);
	int *in = input(n, sizeof *in);
	int *out = output(n, sizeof *out);

	for (int i = 0; i < n; i++)
		in[i] = random_below(10);
	record_scan(in, out, n);
	measure();
	work(16.0 * n, 0);
	for (int i = 0, sum = 0; i < n; i++) {
		sum += in[i];
		expect(i, out[i], sum, 0);
	}
}

void
case_histogram(void)
{
	int n = sized(8000009, 240000007);
	unsigned char *data = input(n, 1);
	unsigned *bins = updated(256, sizeof *bins);
	unsigned wanted[256] = {0};

	for (int i = 0; i < n; i++) {
		data[i] = random_below(256);
		wanted[data[i]]++;
	}
	LAUNCH("histogram", LINE(n / 64), LINE(256), BUFFER(data), BUFFER(bins),
	    INT(n));
	measure();
	work(n, 0);
	for (int i = 0; i < 256; i++)
		expect(i, bins[i], wanted[i], 0);
}

void
case_gather(void)
{
	int n = sized(3000017, 48000013);
	int entries = 1000003;
	float *table = random_floats(entries, 0, 1);
	int *index = input(n, sizeof *index);
	float *out = output(n, sizeof *out);

	for (int i = 0; i < n; i++)
		index[i] = random_below(entries);
	LAUNCH("gather", LINE(n), LINE(256), BUFFER(table), BUFFER(index),
	    BUFFER(out), INT(n));
	measure();
	work(8.0 * n + 4.0 * entries, 0);
	for (int i = 0; i < n; i++)
		expect(i, out[i], table[index[i]], 0);
}

/* The weights are quarters, so that any order gives the same sums. */
void
case_float_atomics(void)
{
	int n = sized(1000003, 32000011);
	int cells = 65521;
	int *cell = input(n, sizeof *cell);
	float *weight = input(n, sizeof *weight);
	float *totals = updated(cells, sizeof *totals);
	double *wanted = scratch(cells, sizeof *wanted);

	for (int i = 0; i < n; i++) {
		cell[i] = random_below(cells);
		weight[i] = 0.25F * (1 + random_below(8));
		wanted[cell[i]] += weight[i];
	}
	LAUNCH("float_atomics", LINE(n), LINE(256), BUFFER(cell),
	    BUFFER(weight), BUFFER(totals), INT(n));
	measure();
	work(8.0 * n, n);
	for (int i = 0; i < cells; i++)
		expect(i, totals[i], wanted[i], 0);
}

void
case_bitonic(void)
{
	int n = sized(1 << 17, 1 << 22);
	int *keys = updated(n, sizeof *keys);
	int *counts = scratch(n, sizeof *counts);
	int passes = 1;

	for (int i = 0; i < n; i++) {
		keys[i] = random_below(n);
		counts[keys[i]]++;
	}
	LAUNCH("bitonic_shared", LINE(n), LINE(512), BUFFER(keys), INT(2),
	    INT(512));
	for (int size = 1024; size <= n; size *= 2, passes++) {
		for (int stride = size / 2; stride > 256; stride /= 2, passes++)
			LAUNCH("bitonic_global", LINE(n), LINE(512),
			    BUFFER(keys), INT(size), INT(stride));
		LAUNCH("bitonic_shared", LINE(n), LINE(512), BUFFER(keys),
		    INT(size), INT(size));
	}
	measure();
	work(8.0 * n * passes, 0);
	for (int key = 0, i = 0; key < n; key++)
		for (int copy = 0; copy < counts[key]; copy++, i++)
			expect(i, keys[i], key, 0);
}

static double
normal_below(double d)
{
	return erfc(-d / sqrt(2)) / 2;
}

void
case_black_scholes(void)
{
	int n = sized(1000003, 40000003);
	float rate = 0.02F;
	float volatility = 0.3F;
	float *price = random_floats(n, 5, 30);
	float *strike = random_floats(n, 1, 100);
	float *years = random_floats(n, 0.25F, 10);
	float *call = output(n, sizeof *call);
	float *put = output(n, sizeof *put);

	LAUNCH("black_scholes", LINE(n), LINE(128), BUFFER(price),
	    BUFFER(strike), BUFFER(years), BUFFER(call), BUFFER(put),
	    FLOAT(rate), FLOAT(volatility), INT(n));
	measure();
	work(20.0 * n, 50.0 * n);
	for (int i = 0, step = check_step(n, 200); i < n; i += step) {
		double t = years[i];
		double spread = volatility * sqrt(t);
		double owed = strike[i] * exp(-rate * t);
		double d1 = log(price[i] / owed) / spread + spread / 2;
		double wanted = price[i] * normal_below(d1) -
		    owed * normal_below(d1 - spread);

		expect(i, call[i], wanted, 2e-4);
		expect(i, put[i], wanted + owed - price[i], 2e-4);
	}
}

void
case_nbody(void)
{
	int n = sized(4001, 65521);
	float *bodies = random_floats(4 * n, 0, 1);
	float *pulls = output(4 * n, sizeof *pulls);

	LAUNCH("nbody", LINE(n), LINE(256), BUFFER(bodies), BUFFER(pulls),
	    INT(n));
	measure();
	work(32.0 * n, 20.0 * n * n);
	for (int i = 0, step = check_step(n, 40.0 * n); i < n; i += step) {
		double sum[3] = {0};

		for (int j = 0; j < n; j++) {
			double gap[3];
			double square = 0.01;

			for (int d = 0; d < 3; d++) {
				gap[d] = bodies[4 * j + d] - bodies[4 * i + d];
				square += gap[d] * gap[d];
			}
			double pull = bodies[4 * j + 3] / square / sqrt(square);
			for (int d = 0; d < 3; d++)
				sum[d] += gap[d] * pull;
		}
		for (int d = 0; d < 3; d++)
			expect(i, pulls[4 * i + d], sum[d], 5e-5 * n);
	}
}

static double
square_distance(const float *a, const float *b, int dimensions)
{
	double sum = 0;

	for (int d = 0; d < dimensions; d++)
		sum += (double)(a[d] - b[d]) * (a[d] - b[d]);
	return sum;
}

void
case_kmeans(void)
{
	int n = sized(200003, 8000009);
	int count = 24;
	int rank = 5;
	float *points = random_floats(n * rank, 0, 1);
	float *centres = random_floats(count * rank, 0, 1);
	int *labels = output(n, sizeof *labels);

	LAUNCH("kmeans", LINE(n), LINE(256), BUFFER(points), BUFFER(centres),
	    BUFFER(labels), INT(n), INT(count), INT(rank));
	measure();
	work(4.0 * n * (rank + 1), 3.0 * n * count * rank);
	for (int i = 0, step = check_step(n, 400); i < n; i += step) {
		double best = INFINITY;
		double chosen = NAN;

		for (int c = 0; c < count; c++) {
			double square = square_distance(points + i * rank,
			    centres + c * rank, rank);
			best = fmin(best, square);
			if (c == labels[i])
				chosen = square;
		}
		expect(i, chosen, best, 1e-6);
	}
}
