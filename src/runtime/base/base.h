/*
 * What every part of the runtime uses: the lock, errors, the log and handles.
 *
 * One lock guards all of the runtime's state, except where a field names
 * another.  An API call holds it throughout, but for the time it spends waiting
 * for a device or a build; a function that may do so says that it "waits".
 *
 * A call that needs a context, module, stream or graph after a build counts
 * itself in the object's "holds", and whoever would destroy it pauses until
 * there are none.
 */
#ifndef HEDDLE_RUNTIME_H
#define HEDDLE_RUNTIME_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define HEDDLE_NO_OVERLOADS
#include "cuda_runtime_api.h"

#define RT_COUNT(array) (sizeof(array) / sizeof *(array))
#define RT_PRINTF(index) __attribute__((format(printf, index, (index) + 1)))
#define RT_UNUSED __attribute__((unused))
#define RT_MAX_DEVICES 32

struct rt_thread {
	int device;
	cudaError_t last_error;
	unsigned depth;	  /* of API calls, which may call each other */
	const char *call; /* the outermost of them */
	bool in_callback;
	bool left_work; /* it is exiting, and must not wait for a device */
	bool own_default_stream; /* stream 0 is cudaStreamPerThread */
	enum cudaStreamCaptureMode capture_mode;
	cudaStream_t streams[RT_MAX_DEVICES]; /* cudaStreamPerThread */
};

extern _Thread_local struct rt_thread rt_thread;

/* What is watching the program: see tools/hooks.h.  Constant once started. */
extern enum rt_tool {
	RT_TOOL_NONE,
	RT_TOOL_PROFILE,
	RT_TOOL_METRICS,
	RT_TOOL_CHECK,
} rt_tool;

/* How many API calls all threads have made. */
extern struct rt_calls {
	uint64_t begun;
	uint64_t ended;
} rt_calls;

/* Reads the settings; every API call does. */
void rt_start_once(void);

/* The first statement of an API call: holds the lock until the call returns. */
#define RT_API_CALL \
	__attribute__((cleanup(rt_leave), unused)) const uint64_t rt_entered = \
	    rt_enter(__func__)

uint64_t rt_enter(const char *call);
void rt_leave(const uint64_t *entered);
/* Around a wait. */
void rt_unlock(void);
void rt_lock(void);
/* False if that many nanoseconds pass first. */
bool rt_lock_within(uint64_t time);
/* Waits that many nanoseconds, or a moment. */
void rt_sleep(uint64_t time);
void rt_pause(void);
/* In the child of a fork. */
void rt_lock_reset(void);

/* Logs the reason, makes the error the thread's last one, and returns it. */
#define rt_fail(error, ...) rt_failed(error, false, __VA_ARGS__)
/* The same, for a reason that CUDA's code does not convey: always printed. */
#define rt_refuse(error, ...) rt_failed(error, true, __VA_ARGS__)
#define rt_failed(error, loud, ...) \
	(rt_record(error, loud, __VA_ARGS__), (error))
#define rt_invalid(...) rt_fail(cudaErrorInvalidValue, __VA_ARGS__)
#define rt_null_argument() rt_invalid("a required pointer is null")
#define rt_no_memory() \
	rt_fail(cudaErrorMemoryAllocation, "the host is out of memory")

void rt_record(cudaError_t error, bool loud, const char *format, ...)
    RT_PRINTF(3);
/* A line on standard error: always, or only under HEDDLE_LOG. */
void rt_warn(const char *format, ...) RT_PRINTF(1);
void rt_log(const char *format, ...) RT_PRINTF(1);

/* Nanoseconds on a clock that never goes back. */
uint64_t rt_now(void);
/* An environment variable, or null if it is unset or empty. */
const char *rt_setting(const char *name);

static inline size_t
rt_round_up(size_t size, size_t unit)
{
	return (size + unit - 1) / unit * unit;
}

static inline size_t
rt_min(size_t a, size_t b)
{
	return a < b ? a : b;
}

static inline size_t
rt_max(size_t a, size_t b)
{
	return a > b ? a : b;
}

/* A map from pointers to pointers, neither of them null.  Zero is empty. */
struct rt_table {
	struct rt_table_slot *slots;
	size_t size;
	size_t used;
};

void *rt_table_get(const struct rt_table *table, const void *key);
/* Cannot fail if the key is already there. */
bool rt_table_put(struct rt_table *table, const void *key, void *value);
void rt_table_remove(struct rt_table *table, const void *key);
void rt_table_clear(struct rt_table *table);

/* A handle is a number that is never used twice, so a stale one is known. */
enum rt_handle_kind {
	RT_STREAM,
	RT_EVENT,
	RT_GRAPH,
	RT_NODE,
	RT_EXEC,
	RT_LIBRARY,
	RT_KERNEL,
	RT_ARRAY,
};

/* Null for want of memory. */
void *rt_handle_create(enum rt_handle_kind kind, void *object);
/* Null unless the handle is a live one of this kind. */
void *rt_handle_object(enum rt_handle_kind kind, const void *handle);
void rt_handle_destroy(const void *handle);

/* Before drivers load.  False if PoCL is left with nowhere to write. */
bool rt_environment_prepare(void);

#endif
