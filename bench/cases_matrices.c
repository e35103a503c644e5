/* Cases on dense and sparse matrices. */
#include <math.h>

#include "harness.h"

/* A thread makes a square of the product, with the given side. */
static void
matrix_product(const char *kernel, int n, int side)
{
	float *a = random_floats(n * n, -1, 1);
	float *b = random_floats(n * n, -1, 1);
	float *c = output(n * n, sizeof *c);

	LAUNCH(kernel, SHAPE(n / side, n / side, 1), SHAPE(16, 16, 1),
	    BUFFER(a), BUFFER(b), BUFFER(c), INT(n));
	measure();
	work(12.0 * n * n, 2.0 * n * n * n);
	int step = check_step(n * n, 8.0 * n);
	for (int i = n * n - 1; i >= 0; i -= step) {
		const float *row = a + i / n * n;
		const float *column = b + i % n;
		double sum = 0;

		for (int k = 0; k < n; k++)
			sum += (double)row[k] * column[k * n];
		expect(i, c[i], sum, 1e-6 * n);
	}
}

void
case_matmul_naive(void)
{
	matrix_product("matmul_naive", sized(499, 2003), 1);
}

void
case_matmul_tiled(void)
{
	matrix_product("matmul_tiled", sized(499, 2003), 1);
}

void
case_sgemm_float4(void)
{
	matrix_product("sgemm_float4", sized(9 * 64, 47 * 64), 4);
}

void
case_transpose(void)
{
	int width = sized(2003, 10007);
	int height = sized(1999, 9001);
	int n = width * height;
	float *in = random_floats(n, 0, 1);
	float *out = output(n, sizeof *out);

	LAUNCH("transpose", SHAPE(width, (height + 3) / 4, 1), SHAPE(32, 8, 1),
	    BUFFER(in), BUFFER(out), INT(width), INT(height));
	measure();
	work(8.0 * n, 0);
	for (int i = 0, step = check_step(n, 50); i < n; i += step)
		expect(i, out[i], in[i % height * width + i / height], 0);
}

/* Rows of 4 to 28 entries, in a band about the diagonal. */
void
case_spmv(void)
{
	int rows = sized(200003, 4000037);
	int band = 4001;
	int *starts = input(rows + 1, sizeof *starts);

	for (int row = 0; row < rows; row++)
		starts[row + 1] = starts[row] + 4 + random_below(25);
	int entries = starts[rows];
	int *columns = input(entries, sizeof *columns);
	for (int row = 0; row < rows; row++)
		for (int k = starts[row]; k < starts[row + 1]; k++)
			columns[k] = row + random_below(band);
	float *values = random_floats(entries, -1, 1);
	float *x = random_floats(rows + band, -1, 1);
	float *y = output(rows, sizeof *y);

	LAUNCH("spmv", LINE(rows), LINE(128), BUFFER(starts), BUFFER(columns),
	    BUFFER(values), BUFFER(x), BUFFER(y), INT(rows));
	measure();
	work(8.0 * entries + 12.0 * rows, 2.0 * entries);
	for (int row = 0; row < rows; row++) {
		double sum = 0;

		for (int k = starts[row]; k < starts[row + 1]; k++)
			sum += (double)values[k] * x[columns[k]];
		expect(row, y[row], sum, 1e-5);
	}
}

void
case_softmax(void)
{
	int rows = sized(2003, 64007);
	int columns = 1001;
	float *in = random_floats(rows * columns, -8, 8);
	float *out = output(rows * columns, sizeof *out);

	LAUNCH("softmax", LINE(rows * 128), LINE(128), BUFFER(in), BUFFER(out),
	    INT(columns));
	measure();
	work(8.0 * rows * columns, 5.0 * rows * columns);
	int step = check_step(rows, 50.0 * columns);
	for (int row = 0; row < rows; row += step) {
		int first = row * columns;
		double sum = 0;

		for (int i = first; i < first + columns; i++)
			sum += exp((double)in[i]);
		for (int i = first; i < first + columns; i++)
			expect(i, out[i] * sum / exp((double)in[i]), 1, 1e-5);
	}
}
