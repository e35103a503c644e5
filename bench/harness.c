/*
 * Run cases by name and print a line of tab-separated fields for each: name,
 * group, block shape, best milliseconds, bytes, operations, and ok or wrong.
 * run.sh compares the lines of several executables.
 */
#define _POSIX_C_SOURCE 200809L

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness.h"

#define MAX_BUFFERS 16
#define MAX_LAUNCHES 256
#define MIN_SAMPLES 3
#define CHECK_BUDGET 2e8 /* host operations */
/* Runs in one sample on a GPU, so that its one wait counts for little. */
#define GPU_BATCH 4

static const struct bench_case {
	const char *name, *source, *group;
	void (*function)(void);
} cases[] = {
#define CASE_ROW(name, source, group) {#name, #source, #group, case_##name},
    CASES(CASE_ROW)};
#define CASE_COUNT (sizeof cases / sizeof *cases)

static struct device device;
static bool gpu_sizes;
static double sampling_seconds;

/* The case in progress. */
static struct {
	struct buffer buffers[MAX_BUFFERS];
	struct launch launches[MAX_LAUNCHES];
	int buffer_count, launch_count;
	uint64_t random;
	double best, bytes, flops, tolerated;
	long checked, wrong;
	char first_wrong[128];
} run;

int
sized(int cpu, int gpu)
{
	return gpu_sizes ? gpu : cpu;
}

int
native_lanes(void)
{
	return device.lanes;
}

unsigned
random_below(unsigned limit)
{
	run.random = run.random * 6364136223846793005U + 1442695040888963407U;
	return (run.random >> 32) * limit >> 32;
}

float
random_between(float low, float high)
{
	return low + (high - low) * 0x1p-24F * random_below(1 << 24);
}

static void *
add_buffer(size_t count, size_t size, bool is_input, bool is_output)
{
	if (run.buffer_count == MAX_BUFFERS)
		die("too many buffers");
	struct buffer *buffer = &run.buffers[run.buffer_count++];
	*buffer = (struct buffer){calloc(count, size), NULL, count * size,
	    is_output, is_input};
	if (!buffer->host)
		die("out of memory");
	if (is_input || is_output)
		backend_allocate(buffer);
	return buffer->host;
}

void *
scratch(size_t count, size_t size)
{
	return add_buffer(count, size, false, false);
}

void *
input(size_t count, size_t size)
{
	return add_buffer(count, size, true, false);
}

void *
output(size_t count, size_t size)
{
	return memset(add_buffer(count, size, false, true), 0xff, count * size);
}

void *
updated(size_t count, size_t size)
{
	return add_buffer(count, size, true, true);
}

float *
random_floats(size_t count, float low, float high)
{
	float *values = input(count, sizeof *values);

	for (size_t i = 0; i < count; i++)
		values[i] = random_between(low, high);
	return values;
}

struct buffer *
buffer_of(const void *host)
{
	for (int i = 0; i < run.buffer_count; i++)
		if (run.buffers[i].host == host)
			return &run.buffers[i];
	die("an argument is not a buffer");
}

void
record(const char *kernel, struct shape threads, struct shape block,
    const struct argument *arguments)
{
	if (run.launch_count == MAX_LAUNCHES)
		die("too many launches");
	struct launch *launch = &run.launches[run.launch_count++];
	launch->kernel = kernel;
	launch->block = block;
	launch->grid = SHAPE((threads.x + block.x - 1) / block.x,
	    (threads.y + block.y - 1) / block.y,
	    (threads.z + block.z - 1) / block.z);
	memcpy(launch->arguments, arguments, sizeof launch->arguments);
	backend_prepare(launch);
}

/* Seconds per run by the host's clock, from the first inputs. */
static double
sample(int runs)
{
	for (int i = 0; i < run.buffer_count; i++)
		if (run.buffers[i].input && run.buffers[i].output)
			backend_upload(&run.buffers[i]);
	backend_finish();

	double start = now();
	for (int again = 0; again < runs; again++)
		for (int i = 0; i < run.launch_count; i++)
			backend_enqueue(&run.launches[i]);
	backend_finish();
	return (now() - start) / runs;
}

void
measure(void)
{
	for (int i = 0; i < run.buffer_count; i++)
		if (run.buffers[i].device)
			backend_upload(&run.buffers[i]);
	sample(1); /* builds the kernels */

	double deadline = now() + sampling_seconds;
	run.best = INFINITY;
	for (int i = 1; i < MIN_SAMPLES || now() < deadline; i++)
		run.best = fmin(run.best, sample(gpu_sizes ? GPU_BATCH : 1));
	/* The last sample is one run, so that its results can be checked. */
	run.best = fmin(run.best, sample(1));
	for (int i = 0; i < run.buffer_count; i++)
		if (run.buffers[i].output)
			backend_download(&run.buffers[i]);
}

void
work(double bytes, double flops)
{
	run.bytes = bytes;
	run.flops = flops;
}

int
check_step(int n, double cost)
{
	return (int)(n * cost / CHECK_BUDGET) | 1;
}

void
expect(long index, double got, double wanted, double tolerance)
{
	run.checked++;
	if (fabs(got - wanted) <= tolerance || run.wrong++)
		return;
	snprintf(run.first_wrong, sizeof run.first_wrong,
	    "result %ld is %.9g, not %.9g", index, got, wanted);
}

void
tolerate(double share)
{
	run.tolerated = share;
}

static bool
run_case(const struct bench_case *c)
{
	memset(&run, 0, sizeof run);
	backend_load(c->source);
	c->function();

	bool ok = run.checked && run.wrong <= run.tolerated * run.checked;
	if (!ok)
		fprintf(stderr, "%s: %ld of %ld results are wrong; %s\n",
		    c->name, run.wrong, run.checked, run.first_wrong);
	struct shape block = run.launches[0].block;
	printf("%s\t%s\t%u", c->name, c->group, block.x);
	if (block.y > 1)
		printf("x%u", block.y);
	if (block.z > 1)
		printf("x%u", block.z);
	printf("\t%.5f\t%.0f\t%.0f\t%s\n", run.best * 1e3, run.bytes, run.flops,
	    ok ? "ok" : "wrong");
	fflush(stdout);

	for (int i = 0; i < run.launch_count; i++)
		backend_release(&run.launches[i]);
	for (int i = 0; i < run.buffer_count; i++) {
		if (run.buffers[i].device)
			backend_free(&run.buffers[i]);
		free(run.buffers[i].host);
	}
	backend_unload();
	return ok;
}

static const struct bench_case *
find_case(const char *name)
{
	for (size_t i = 0; i < CASE_COUNT; i++)
		if (strcmp(cases[i].name, name) == 0)
			return &cases[i];
	die("no kernel is called %s", name);
}

int
main(int argc, char **argv)
{
	const char *name = NULL;
	const char *directory = "kernels";
	int option;

	sampling_seconds = 0.25;
	while ((option = getopt(argc, argv, "d:gk:lt:")) != -1) {
		switch (option) {
		case 'd':
			name = optarg;
			break;
		case 'g':
			gpu_sizes = true;
			break;
		case 'k':
			directory = optarg;
			break;
		case 'l':
			for (size_t i = 0; i < CASE_COUNT; i++)
				puts(cases[i].name);
			return EXIT_SUCCESS;
		case 't':
			sampling_seconds = strtod(optarg, NULL);
			break;
		default:
			die("usage: [-d DEVICE] [-k DIRECTORY] [-t SECONDS] "
			    "[-g for GPU sizes] [-l to list] [KERNEL...]");
		}
	}

	backend_open(&device, name, directory);
	printf("device\t%s\t%s\t%s\n", device.name, device.driver,
	    device.cpu ? "cpu" : "other");
	fflush(stdout);
	bool ok = true;
	for (int i = optind; i < argc; i++)
		ok &= run_case(find_case(argv[i]));
	return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
