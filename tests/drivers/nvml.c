/* A stand-in for libnvidia-ml.so.1, with one GPU. */
#include <string.h>

#define NOT_FOUND 6
#define NOT_SUPPORTED 3

static int the_gpu;

int
nvmlInit_v2(void)
{
	return 0;
}

int
nvmlShutdown(void)
{
	return 0;
}

int
nvmlDeviceGetHandleByPciBusId_v2(const char *address, void **gpu)
{
	*gpu = &the_gpu;
	return strcmp(address, "00000000:19:00.0") == 0 ? 0 : NOT_FOUND;
}

int
nvmlDeviceGetMemoryBusWidth(void *gpu, unsigned *bits)
{
	*bits = 6016;
	return gpu == &the_gpu ? 0 : NOT_FOUND;
}

int
nvmlDeviceGetMaxClockInfo(void *gpu, int which, unsigned *megahertz)
{
	*megahertz = 3201;
	return gpu == &the_gpu && which == 2 ? 0 : NOT_SUPPORTED;
}
