/*
 * heddle devices: list the devices, and what CUDA code gets on each.
 */
#include "config.h"

#include <cuda_runtime_api.h>
#include <heddle.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"

int
cli_count_devices(void)
{
	int count = 0;
	cudaError_t error = cudaGetDeviceCount(&count);

	if (error == cudaSuccess)
		return count;
	print_error("%s", cudaGetErrorString(error));
	return 0;
}

static const char *
describe_form(const struct heddleDeviceDescription *d)
{
	if (strcmp(d->form, "warp") == 0)
		return "warp form: each warp runs on SIMD vectors";
	return d->nativeWarps
	    ? "thread form, with the device's own warp instructions"
	    : "thread form, with portable warp functions";
}

static const char *
describe_bandwidth(const struct heddleDeviceDescription *d,
    const struct cudaDeviceProp *p)
{
	double bytes = 2e3 * p->memoryClockRate * p->memoryBusWidth / 8;

	return d->knowsBandwidth ? str_format("%.0f GB/s", bytes / 1e9)
				 : "bandwidth unknown";
}

static bool
print_device(int index, bool *is_gpu)
{
	struct heddleDeviceDescription d;
	struct cudaDeviceProp p;
	cudaError_t error = cudaGetDeviceProperties(&p, index);

	if (error == cudaSuccess)
		error = heddleDeviceDescribe(&d, index);
	if (error != cudaSuccess)
		return print_error("device %d: %s", index,
		    cudaGetErrorString(error));

	*is_gpu |= strcmp(d.type, "GPU") == 0;
	printf("%d: %s\n", index, d.name);
	printf("   device   %s, %d multiprocessors, %zu MiB, %s\n", d.type,
	    d.computeUnits, d.memorySize >> 20, describe_bandwidth(&d, &p));
	printf("   driver   %s, %s\n", d.platform, d.driver);
	if (*d.otherPlatform)
		printf("            or its other one, with HEDDLE_DEVICE=%s\n",
		    str_quote(d.otherPlatform));
	printf("   kernels  %s\n", describe_form(&d));
	printf("   memory   %s; managed memory is %s\n", d.memory, d.managed);
	printf("   double   %s\n", d.fp64 ? "yes" : "no");
	printf("   CUDA     compute capability %d.%d, %d threads and %zu KiB "
	       "shared per block\n",
	    p.major, p.minor, p.maxThreadsPerBlock, p.sharedMemPerBlock >> 10);
	return true;
}

/* Then a GPU that is not listed may only have been left out. */
static bool
is_choosing(void)
{
	const char *wanted = getenv("HEDDLE_DEVICE");

	return (wanted && *wanted && strcmp(wanted, "gpu") != 0) ||
	    getenv("CUDA_VISIBLE_DEVICES");
}

int
cli_devices(char **arguments)
{
	if (*arguments) {
		print_error("heddle devices takes no arguments");
		return CLI_USAGE_ERROR;
	}

	int count = cli_count_devices();
	bool succeeded = count > 0, has_gpu = false;
	for (int i = 0; i < count; i++)
		succeeded &= print_device(i, &has_gpu);
	if (!has_gpu && !is_choosing())
		cli_explain_hardware();
	return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
