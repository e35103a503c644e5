/*
 * Every OpenCL call takes only integers and pointers, so one wrapper with the
 * longest parameter list serves them all.  The linker's --wrap sends the
 * runtime's allocations here.
 */
#include "config.h"

#include "stand_in.h"

#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#include "runtime/base/base.h"

#define MAX_BLOCKS 4096
#define PARAMETERS \
	intptr_t a, intptr_t b, intptr_t c, intptr_t d, intptr_t e, \
	    intptr_t f, intptr_t g, intptr_t h, intptr_t i, intptr_t j, \
	    intptr_t k, intptr_t l, intptr_t m, intptr_t n

typedef intptr_t (*any_call)(PARAMETERS);

/* The calls that give out an object, and which of their parameters matters. */
static const struct maker {
	const char *name;
	int status; /* where it reports, if it returns a pointer */
	int event;  /* where it puts an event */
	int objects;
} makers[] = {
    {"CreateBuffer", 4, 0, 1},
    {"CreateCommandQueue", 3, 0, 1},
    {"CreateContext", 5, 0, 1},
    {"CreateKernel", 2, 0, 1},
    {"CreateProgramWithBinary", 6, 0, 1},
    {"CreateProgramWithSource", 4, 0, 1},
    {"CreateSubBuffer", 4, 0, 1},
    {"CreateUserEvent", 1, 0, 1},
    {"SVMAlloc", -1, 0, 1},
    {"EnqueueCopyBuffer", 0, 8, 1},
    {"EnqueueCopyBufferRect", 0, 12, 1},
    {"EnqueueFillBuffer", 0, 8, 1},
    {"EnqueueReadBuffer", 0, 8, 1},
    {"EnqueueReadBufferRect", 0, 13, 1},
    {"EnqueueWriteBuffer", 0, 8, 1},
    {"EnqueueWriteBufferRect", 0, 13, 1},
    {"EnqueueMapBuffer", 9, 0, 0},
    {"EnqueueMarkerWithWaitList", 0, 3, 1},
    {"EnqueueNDRangeKernel", 0, 8, 1},
};

static struct rt_opencl real;
static atomic_bool installed;
static atomic_long countdown, objects;
static const char *_Atomic failed;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *blocks[MAX_BLOCKS]; /* guarded by the lock */
static long block_count;	 /* likewise */

static bool
fails(const char *name)
{
	if (countdown <= 0 || atomic_fetch_sub(&countdown, 1) != 1)
		return false;
	failed = name;
	return true;
}

/* A real driver that failed one of these would have stopped its work too. */
static bool
must_happen(const char *name)
{
	return strstr(name, "Release") ||
	    strstr(
		"Finish Flush WaitForEvents RetainEvent SetUserEventStatus SVMFree EnqueueUnmapMemObject",
		name);
}

static intptr_t
forward(const char *name, any_call call, const intptr_t *v)
{
	struct maker maker = {0};
	bool failing = fails(name);

	for (size_t i = 0; i < sizeof makers / sizeof *makers; i++)
		if (strcmp(makers[i].name, name) == 0)
			maker = makers[i];
	if (failing && !must_happen(name)) {
		if (maker.status > 0 && v[maker.status])
			*(cl_int *)v[maker.status] = CL_OUT_OF_HOST_MEMORY;
		return maker.status ? 0 : CL_OUT_OF_HOST_MEMORY;
	}

	intptr_t result = call(v[0], v[1], v[2], v[3], v[4], v[5], v[6], v[7],
	    v[8], v[9], v[10], v[11], v[12], v[13]);
	if (maker.status
		? result != 0
		: maker.event && v[maker.event] && (cl_int)result == CL_SUCCESS)
		objects += maker.objects;
	objects += strcmp(name, "RetainEvent") == 0;
	objects -= strstr(name, "Release") || strcmp(name, "SVMFree") == 0;
	return failing ? CL_OUT_OF_HOST_MEMORY : result;
}

#define X(name, required) \
	static intptr_t wrap_##name(PARAMETERS) \
	{ \
		return forward(#name, (any_call)(void *)real.name, \
		    (intptr_t[]){a, b, c, d, e, f, g, h, i, j, k, l, m, n}); \
	}
RT_OPENCL_CALLS(X)
#undef X

void
stand_in_install(void)
{
	real = rt_cl;
#define X(name, required) rt_cl.name = (void *)wrap_##name;
	RT_OPENCL_CALLS(X)
#undef X
	installed = true;
}

void
stand_in_fail(long n)
{
	if (n)
		failed = NULL;
	countdown = n;
}

const char *
stand_in_failed(void)
{
	return failed;
}

long
stand_in_objects(void)
{
	return objects;
}

long
stand_in_blocks(void)
{
	pthread_mutex_lock(&lock);
	long count = block_count;
	pthread_mutex_unlock(&lock);
	return count;
}

static void *
note(void *gone, void *made)
{
	if (!installed)
		return made;
	pthread_mutex_lock(&lock);
	for (long i = 0; gone && i < block_count; i++)
		if (blocks[i] == gone)
			blocks[i] = blocks[--block_count];
	if (made && block_count < MAX_BLOCKS)
		blocks[block_count++] = made;
	pthread_mutex_unlock(&lock);
	return made;
}

static bool
allocation_fails(void)
{
	bool failing = fails("malloc");

	if (failing)
		errno = ENOMEM;
	return failing;
}

void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);
void __real_free(void *block);
char *__real_strdup(const char *text);
void *__real_mmap(void *at, size_t size, int protection, int flags, int file,
    off_t offset);
int __real_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
    void *(*start)(void *), void *data);

void *
__wrap_malloc(size_t size)
{
	return allocation_fails() ? NULL : note(NULL, __real_malloc(size));
}

void *
__wrap_calloc(size_t count, size_t size)
{
	return allocation_fails() ? NULL
				  : note(NULL, __real_calloc(count, size));
}

void *
__wrap_realloc(void *block, size_t size)
{
	if (allocation_fails())
		return NULL;
	note(block, NULL);
	return note(NULL, __real_realloc(block, size));
}

void
__wrap_free(void *block)
{
	note(block, NULL);
	__real_free(block);
}

char *
__wrap_strdup(const char *text)
{
	return allocation_fails() ? NULL : note(NULL, __real_strdup(text));
}

int
__wrap_asprintf(char **result, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	int size =
	    allocation_fails() ? -1 : vasprintf(result, format, arguments);
	va_end(arguments);
	if (size >= 0)
		note(NULL, *result);
	return size;
}

void *
__wrap_mmap(void *at, size_t size, int protection, int flags, int file,
    off_t offset)
{
	return allocation_fails()
	    ? MAP_FAILED
	    : __real_mmap(at, size, protection, flags, file, offset);
}

int
__wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
    void *(*start)(void *), void *data)
{
	return fails("pthread_create")
	    ? EAGAIN
	    : __real_pthread_create(thread, attributes, start, data);
}
