/* Settings from the environment, and what the runtime says on standard error. */
#include "config.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/base/base.h"

static pthread_once_t level_once = PTHREAD_ONCE_INIT;
static enum rt_log_level level;

const char *
rt_setting(const char *name)
{
	const char *value = getenv(name);

	return value && *value ? value : NULL;
}

static void
read_level(void)
{
	const char *value = rt_setting("HEDDLE_LOG");

	if (value && strcmp(value, "0") != 0)
		level =
		    strcmp(value, "api") == 0 ? RT_LOG_CALLS : RT_LOG_EVENTS;
}

enum rt_log_level
rt_log_level(void)
{
	pthread_once(&level_once, read_level);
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
	if (rt_log_level() >= RT_LOG_EVENTS)
		print(NULL, format, arguments);
	va_end(arguments);
}

void
rt_explain(cudaError_t error, bool loud, const char *format, ...)
{
	va_list arguments;

	if (rt_observer) {
		va_start(arguments, format);
		rt_observer->failed(error, format, arguments);
		va_end(arguments);
	}
	va_start(arguments, format);
	if (loud || rt_log_level() >= RT_LOG_EVENTS)
		print(loud ? NULL : rt_thread.call, format, arguments);
	va_end(arguments);
}
