/* What libheddle offers beyond CUDA's API. */
#ifndef HEDDLE_H
#define HEDDLE_H

#include "driver_types.h"

/* The OpenCL device behind a CUDA device, and what CUDA code gets on it. */
struct heddleDeviceDescription {
	char name[256];
	char platform[256];
	char driver[256]; /* its version */
	char type[16];	  /* "CPU", "GPU" or "other" */
	char form[16];	  /* the preferred one: "thread" or "warp" */
	char memory[16];  /* "svm", "usm", "flat" or "buffers" */
	char managed[16]; /* "shared" with the host, "migrating" or "mirrored" */
	size_t memorySize;
	int computeUnits;
	int fp64;
	int nativeWarps; /* warp functions stay in the thread form */
	int tensorCores; /* wmma on 16-bit numbers uses the GPU's own instructions */
	int reserved[43];
	/* After cudaGetDeviceProperties: its memory clock and width are real. */
	int knowsBandwidth;
	char otherPlatform[64]; /* a second driver of this GPU, or "" */
};

__HEDDLE_BEGIN_C

cudaError_t heddleDeviceDescribe(struct heddleDeviceDescription *description,
    int device);

__HEDDLE_END_C

#endif
