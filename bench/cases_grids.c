/* Cases on images and grids. */
#include <math.h>

#include "harness.h"

#define SPHERES 24

void
case_stencil(void)
{
	int width = sized(2003, 10007);
	int height = sized(1999, 9001);
	float *in = random_floats(width * height, 0, 1);
	float *out = output(width * height, sizeof *out);

	LAUNCH("stencil", SHAPE(width, height, 1), SHAPE(32, 8, 1), BUFFER(in),
	    BUFFER(out), INT(width), INT(height));
	measure();
	work(8.0 * width * height, 6.0 * width * height);
	for (int y = 1; y < height - 1; y++)
		for (int i = y * width + 1; i < (y + 1) * width - 1; i++) {
			double around = in[i - 1] + in[i + 1] + in[i - width] +
			    in[i + width];
			expect(i, out[i], in[i] / 2 + around / 8, 1e-6);
		}
}

void
case_convolution(void)
{
	int width = sized(1201, 7001);
	int height = sized(1009, 6007);
	int n = width * height;
	float *in = random_floats(n, 0, 1);
	float *mask = random_floats(25, -1, 1);
	float *out = output(n, sizeof *out);

	LAUNCH("convolution", SHAPE(width, height, 1), SHAPE(16, 16, 1),
	    BUFFER(in), BUFFER(out), INT(width), INT(height),
	    CONSTANT(mask, "convolution_mask"));
	measure();
	work(8.0 * n, 50.0 * n);
	for (int i = 0, step = check_step(n, 150); i < n; i += step) {
		double sum = 0;

		for (int k = 0; k < 25; k++) {
			int x = i % width + k % 5 - 2;
			int y = i / width + k / 5 - 2;

			if (x >= 0 && x < width && y >= 0 && y < height)
				sum += (double)mask[k] * in[y * width + x];
		}
		expect(i, out[i], sum, 1e-5);
	}
}

void
case_jacobi_double(void)
{
	int n = sized(113, 321);
	int plane = n * n;
	double *u = input(n * plane, sizeof *u);
	double *f = input(n * plane, sizeof *f);
	double *next = output(n * plane, sizeof *next);

	for (int i = 0; i < n * plane; i++) {
		u[i] = random_between(0, 1) / 3.0;
		f[i] = random_between(0, 1) / 7.0;
	}
	LAUNCH("jacobi_double", SHAPE(n, n, n), SHAPE(8, 8, 8), BUFFER(u),
	    BUFFER(f), BUFFER(next), INT(n));
	measure();
	work(24.0 * n * plane, 7.0 * n * plane);
	for (int row = n; row < plane - n; row++) {
		if (row % n == 0 || row % n == n - 1)
			continue;
		for (int i = row * n + 1; i < (row + 1) * n - 1; i++) {
			double around = u[i - 1] + u[i + 1] + u[i - n] +
			    u[i + n] + u[i - plane] + u[i + plane];
			expect(i, next[i], (around - f[i]) / 6, 1e-15);
		}
	}
}

void
case_life(void)
{
	int width = sized(1201, 7001);
	int height = sized(1009, 6007);
	int n = width * height;
	unsigned char *in = input(n, 1);
	unsigned char *out = output(n, 1);

	for (int i = 0; i < n; i++)
		in[i] = random_below(3) == 0;
	LAUNCH("life", SHAPE(width, height, 1), SHAPE(32, 32, 1), BUFFER(in),
	    BUFFER(out), INT(width), INT(height));
	measure();
	work(2.0 * n, 0);
	for (int i = 0, step = check_step(n, 150); i < n; i += step) {
		int alive = 0;

		for (int k = 0; k < 9; k++) {
			int x = (i % width + k % 3 - 1 + width) % width;
			int y = (i / width + k / 3 - 1 + height) % height;

			alive += in[y * width + x];
		}
		expect(i, out[i], alive == 3 || (alive == 4 && in[i]), 0);
	}
}

static int
escape_time(double cr, double ci, int limit)
{
	double zr = 0;
	double zi = 0;
	int steps = 0;

	for (; steps < limit && zr * zr + zi * zi < 4; steps++) {
		double next = zr * zr - zi * zi + cr;

		zi = 2 * zr * zi + ci;
		zr = next;
	}
	return steps;
}

void
case_mandelbrot(void)
{
	int width = sized(701, 6007);
	int height = sized(563, 4801);
	int n = width * height;
	int limit = 256;
	int *times = output(n, sizeof *times);

	LAUNCH("mandelbrot", SHAPE(width, height, 1), SHAPE(16, 16, 1),
	    BUFFER(times), INT(width), INT(height), INT(limit));
	measure();
	double steps = 0;
	for (int i = 0; i < n; i++)
		steps += times[i];
	work(4.0 * n, 8 * steps);
	tolerate(0.005);
	for (int i = 0, step = check_step(n, 1000); i < n; i += step) {
		int x = i % width;
		int y = i / width;

		expect(i, times[i],
		    escape_time(3.0 * x / width - 2, 2.4 * y / height - 1.2,
			limit),
		    0);
	}
}

static double
dot(const double *a, const double *b)
{
	return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

struct scene {
	const float *spheres;
	double rays; /* how many have been cast */
};

/* The nearest sphere that the ray hits, or null. */
static const float *
cast(struct scene *scene, const double *from, const double *way,
    double *distance)
{
	const float *hit = NULL;

	scene->rays++;
	*distance = INFINITY;
	for (int i = 0; i < SPHERES; i++) {
		const float *s = scene->spheres + 4 * i;
		double to[] = {s[0] - from[0], s[1] - from[1], s[2] - from[2]};
		double along = dot(to, way);
		double square = along * along - dot(to, to) + s[3] * s[3];
		double t = square > 0 ? along - sqrt(square) : 0;

		if (t > 0.01 && t < *distance) {
			*distance = t;
			hit = s;
		}
	}
	return hit;
}

static double
shade(struct scene *scene, double x, double y)
{
	const double light[] = {0.48, 0.64, -0.6};
	double length = sqrt(x * x + y * y + 1);
	double way[] = {x / length, y / length, 1 / length};
	double from[3] = {0};
	double grey = 0;
	double weight = 1;

	for (int bounce = 0; bounce < 4; bounce++) {
		double normal[3];
		double t;
		const float *sphere = cast(scene, from, way, &t);

		if (!sphere)
			return grey + weight * (0.3 + 0.2 * way[1]);
		for (int d = 0; d < 3; d++) {
			from[d] += way[d] * t;
			normal[d] = (from[d] - sphere[d]) / sphere[3];
		}
		if (!cast(scene, from, light, &t))
			grey += weight * 0.6 * fmax(dot(normal, light), 0);
		double inward = dot(way, normal);
		for (int d = 0; d < 3; d++)
			way[d] -= 2 * inward * normal[d];
		weight *= 0.4;
	}
	return grey;
}

void
case_raytrace(void)
{
	int width = sized(501, 4001);
	int height = sized(375, 3001);
	int n = width * height;
	float *spheres = random_floats(4 * SPHERES, -4, 4);
	float *image = output(n, sizeof *image);

	for (int i = 0; i < SPHERES; i++) {
		spheres[4 * i + 2] += 12;
		spheres[4 * i + 3] = random_between(0.5F, 1.3F);
	}
	LAUNCH("raytrace", SHAPE(width, height, 1), SHAPE(8, 8, 1),
	    BUFFER(spheres), INT(SPHERES), BUFFER(image), INT(width),
	    INT(height));
	measure();
	tolerate(0.005);
	struct scene scene = {spheres, 0};
	int step = check_step(n, 1000);
	for (int i = 0; i < n; i += step) {
		int x = i % width;
		int y = i / width;

		expect(i, image[i],
		    shade(&scene, (double)x / width - 0.5,
			(double)y / height - 0.5),
		    2e-3);
	}
	work(4.0 * n, scene.rays * step * SPHERES * 17);
}
