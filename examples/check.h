/* What the examples share: error checking, and their last line of output. */
#ifndef EXAMPLES_CHECK_H
#define EXAMPLES_CHECK_H

#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>

/* Stop at the first CUDA call that fails. */
#define CHECK(call) check_status((call), #call, __FILE__, __LINE__)

static inline void
check_status(cudaError_t status, const char *call, const char *file, int line)
{
	if (status == cudaSuccess)
		return;
	fprintf(stderr, "%s:%d: %s: %s\n", file, line, call,
	    cudaGetErrorString(status));
	exit(EXIT_FAILURE);
}

/* Say how the comparison with the host went, and give the exit status. */
static inline int
verdict(const char *what, int wrong)
{
	printf("%s: %s\n", what, wrong ? "WRONG" : "correct");
	return wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}

#endif
