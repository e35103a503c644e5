/*
 * Linked into a program, with --wrap for the three functions below, so that all
 * its kernels get built on a driver that runs none.  There a program may stop
 * early or wait for ever, so it is run twice:
 *
 *   LAUNCHED=FILE ./program         notes in the file what it does launch
 *   LAUNCHED=FILE REST=1 ./program  launches every other kernel, and not main
 */
#include <cuda_runtime_api.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MAX_KERNELS 1024
#define MAX_PARAMETERS 1024
#define USUAL_BLOCK 256
/* In seconds, with no new kernel. */
#define PATIENCE 20

static struct kernel {
	const char *stub;
	const char *name;
	bool launched;
} kernels[MAX_KERNELS];
static int kernel_count;

int __real_main(int argc, char **argv);
int __real___cudaRegisterFunction(void **module, const char *stub,
    char *function, const char *name, int limit, void *a, void *b, void *c,
    void *d, void *e);
cudaError_t __real_cudaLaunchKernel(const void *function, dim3 grid, dim3 block,
    void **arguments, size_t shared, cudaStream_t stream);

int
__wrap___cudaRegisterFunction(void **module, const char *stub, char *function,
    const char *name, int limit, void *a, void *b, void *c, void *d, void *e)
{
	if (kernel_count == MAX_KERNELS)
		abort();
	kernels[kernel_count++] = (struct kernel){.stub = stub, .name = name};
	return __real___cudaRegisterFunction(module, stub, function, name,
	    limit, a, b, c, d, e);
}

static FILE *
open_notes(const char *mode)
{
	const char *path = getenv("LAUNCHED");
	FILE *notes = path ? fopen(path, mode) : NULL;

	if (!notes) {
		perror("LAUNCHED");
		exit(EXIT_FAILURE);
	}
	return notes;
}

cudaError_t
__wrap_cudaLaunchKernel(const void *function, dim3 grid, dim3 block,
    void **arguments, size_t shared, cudaStream_t stream)
{
	enum cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
	unsigned left = alarm(0); /* a build may take long */
	cudaError_t error = __real_cudaLaunchKernel(function, grid, block,
	    arguments, shared, stream);

	/* A launch that is captured builds nothing yet. */
	if (!error && stream)
		(void)cudaStreamIsCapturing(stream, &capture);
	for (int i = 0; i < kernel_count && !error && !capture; i++) {
		if (kernels[i].stub != function || kernels[i].launched)
			continue;

		FILE *notes = open_notes("a");
		kernels[i].launched = true;
		fprintf(notes, "%d\n", i);
		(void)fclose(notes);
		left = PATIENCE;
	}
	alarm(left);
	return error;
}

static cudaError_t
launch_blindly(const struct kernel *kernel)
{
	static char zeros[32 << 10];
	static void *arguments[MAX_PARAMETERS];
	struct cudaFuncAttributes attributes;
	cudaError_t error = cudaFuncGetAttributes(&attributes, kernel->stub);
	dim3 grid = {2, 1, 1}, block = {USUAL_BLOCK, 1, 1};

	if (error)
		return error;
	for (int i = 0; i < MAX_PARAMETERS; i++)
		arguments[i] = zeros;
	if (attributes.maxThreadsPerBlock < USUAL_BLOCK)
		block.x = attributes.maxThreadsPerBlock;
	return __real_cudaLaunchKernel(kernel->stub, grid, block, arguments, 0,
	    NULL);
}

static int
launch_the_rest(void)
{
	FILE *notes = open_notes("r");
	int status = EXIT_SUCCESS;
	char line[16];

	while (fgets(line, sizeof line, notes))
		kernels[strtoul(line, NULL, 10) % MAX_KERNELS].launched = true;
	(void)fclose(notes);
	for (int i = 0; i < kernel_count; i++) {
		cudaError_t error = kernels[i].launched
		    ? cudaSuccess
		    : launch_blindly(&kernels[i]);

		if (error) {
			fprintf(stderr, "cannot launch %s: %s\n",
			    kernels[i].name, cudaGetErrorName(error));
			status = EXIT_FAILURE;
		}
	}
	return status;
}

int
__wrap_main(int argc, char **argv)
{
	if (getenv("REST"))
		return launch_the_rest();
	alarm(PATIENCE);
	return __real_main(argc, argv);
}
