/*
 * What the harness asks of a way to run kernels.  backend_cuda.cu and
 * backend_opencl.c each provide it; an executable links one of them.  Every
 * function ends the process if it fails.
 */
#ifndef BENCH_BACKEND_H
#define BENCH_BACKEND_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define MAX_ARGUMENTS 10

struct buffer {
	void *host;   /* the contents before a run, and after measure() */
	void *device; /* the backend's handle */
	size_t size;
	bool output; /* a kernel writes it */
	bool input;  /* its first contents matter */
};

enum argument_kind {
	ARGUMENT_END,
	ARGUMENT_INT,
	ARGUMENT_FLOAT,
	ARGUMENT_BUFFER,
	/* A parameter in OpenCL; in CUDA, the variable that symbol names. */
	ARGUMENT_CONSTANT,
	/* A __local parameter in OpenCL; in CUDA, dynamic shared memory. */
	ARGUMENT_SHARED,
};

struct argument {
	enum argument_kind kind;
	int integer;
	float real;
	struct buffer *buffer;
	const char *symbol;
};

struct shape {
	unsigned x, y, z;
};

struct launch {
	const char *kernel;
	struct shape grid, block;
	struct argument arguments[MAX_ARGUMENTS + 1];
	void *handle; /* the backend's */
};

struct device {
	char name[256];
	char driver[256];
	bool cpu;  /* known to be one */
	int lanes; /* floats in a work-item of limit_fma */
};

/* Only OpenCL needs a device's name, which may be null, and its kernels. */
void backend_open(struct device *device, const char *name,
    const char *directory);
void backend_load(const char *source);
void backend_unload(void);

void backend_allocate(struct buffer *buffer);
void backend_free(struct buffer *buffer);
void backend_upload(struct buffer *buffer);
void backend_download(struct buffer *buffer);

void backend_prepare(struct launch *launch);
void backend_release(struct launch *launch);
void backend_enqueue(struct launch *launch);
void backend_finish(void);

/* Only in OpenCL: the address of its cl_command_queue. */
void *opencl_queue(void);

/* From support.c. */
double now(void); /* in seconds */
__attribute__((noreturn, format(printf, 1, 2))) void die(const char *format,
    ...);

#ifdef __cplusplus
}
#endif

#endif
