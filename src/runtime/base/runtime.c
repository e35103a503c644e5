/* The way into and out of every API call; errors, and the log. */
#include "config.h"

#include "runtime/base/base.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "runtime/observe/hooks.h"

enum log_level {
	LOG_NOTHING,
	LOG_EVENTS, /* devices, builds, and the reasons for errors */
	LOG_CALLS,
};

_Thread_local struct rt_thread rt_thread;
struct rt_calls rt_calls;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_once_t level_once = PTHREAD_ONCE_INIT;
static enum log_level level;

static const struct error {
	cudaError_t code;
	const char *name;
	const char *text;
} errors[] = {
#define X(name, value, text) {name, #name, text},
    __HEDDLE_ERRORS(X)
#undef X
};

const char *
rt_setting(const char *name)
{
	const char *value = getenv(name);

	return value && *value ? value : NULL;
}

uint64_t
rt_now(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (uint64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static void
read_level(void)
{
	const char *value = rt_setting("HEDDLE_LOG");

	if (value && strcmp(value, "0") != 0)
		level = strcmp(value, "api") == 0 ? LOG_CALLS : LOG_EVENTS;
	rt_tool_start();
}

void
rt_start_once(void)
{
	pthread_once(&level_once, read_level);
}

static enum log_level
log_level(void)
{
	rt_start_once();
	return level;
}

static void
print(const char *call, const char *format, va_list arguments)
{
	flockfile(stderr);
	fprintf(stderr, "heddle: %s%s", call ? call : "", call ? ": " : "");
	vfprintf(stderr, format, arguments);
	fputc('\n', stderr);
	funlockfile(stderr);
}

void
rt_warn(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	print(NULL, format, arguments);
	va_end(arguments);
}

void
rt_log(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	if (log_level() >= LOG_EVENTS)
		print(NULL, format, arguments);
	va_end(arguments);
}

void
rt_record(cudaError_t error, bool loud, const char *format, ...)
{
	va_list arguments;

	rt_thread.last_error = error;
	if (rt_tool) {
		va_start(arguments, format);
		rt_tool_error(error, format, arguments);
		va_end(arguments);
	}
	va_start(arguments, format);
	if (loud || log_level() >= LOG_EVENTS)
		print(loud ? NULL : rt_thread.call, format, arguments);
	va_end(arguments);
}

void
rt_lock(void)
{
	pthread_mutex_lock(&lock);
}

void
rt_unlock(void)
{
	pthread_mutex_unlock(&lock);
}

bool
rt_lock_within(uint64_t time)
{
	uint64_t deadline = rt_now() + time;

	return pthread_mutex_clocklock(&lock, CLOCK_MONOTONIC,
		   &(struct timespec){(time_t)(deadline / 1000000000),
		       (long)(deadline % 1000000000)}) == 0;
}

void
rt_sleep(uint64_t time)
{
	rt_unlock();
	nanosleep(&(struct timespec){(time_t)(time / 1000000000),
		      (long)(time % 1000000000)},
	    NULL);
	rt_lock();
}

void
rt_pause(void)
{
	rt_sleep(100000);
}

void
rt_lock_reset(void)
{
	pthread_mutex_init(&lock, NULL);
}

/* Returns the time if the call is being traced, and otherwise 0. */
uint64_t
rt_enter(const char *call)
{
	if (rt_thread.depth++ > 0)
		return 0;
	rt_thread.call = call;
	rt_lock();
	rt_calls.begun++;

	bool traced = log_level() >= LOG_CALLS;
	if (rt_tool)
		rt_tool_enter(__builtin_return_address(0));
	return traced ? rt_now() : 0;
}

void
rt_leave(const uint64_t *entered)
{
	if (rt_tool && rt_thread.depth == 1)
		rt_tool_leave();
	if (--rt_thread.depth > 0)
		return;
	if (*entered)
		rt_log("%s took %.1f us", rt_thread.call,
		    (double)(rt_now() - *entered) / 1e3);
	rt_calls.ended++;
	rt_unlock();
}

cudaError_t
cudaPeekAtLastError(void)
{
	return rt_thread.last_error;
}

cudaError_t
cudaGetLastError(void)
{
	cudaError_t error = rt_thread.last_error;

	rt_thread.last_error = cudaSuccess;
	return error;
}

static const struct error *
find_error(cudaError_t code)
{
	static const struct error unknown = {cudaErrorUnknown,
	    "unrecognized error code", "unrecognized error code"};

	for (size_t i = 0; i < RT_COUNT(errors); i++)
		if (errors[i].code == code)
			return &errors[i];
	return &unknown;
}

const char *
cudaGetErrorName(cudaError_t error)
{
	return find_error(error)->name;
}

const char *
cudaGetErrorString(cudaError_t error)
{
	return find_error(error)->text;
}

cudaError_t
cudaRuntimeGetVersion(int *version)
{
	RT_API_CALL;
	if (!version)
		return rt_null_argument();
	*version = CUDART_VERSION;
	return cudaSuccess;
}

cudaError_t
cudaDriverGetVersion(int *version)
{
	return cudaRuntimeGetVersion(version);
}

/* As in CUDA, these two have no effect while no profiler is attached. */
cudaError_t
cudaProfilerStart(void)
{
	RT_API_CALL;
	if (rt_tool)
		rt_tool_record(true);
	return cudaSuccess;
}

cudaError_t
cudaProfilerStop(void)
{
	RT_API_CALL;
	if (rt_tool)
		rt_tool_record(false);
	return cudaSuccess;
}
