/*
 * heddle profile: when each API call, build, kernel, copy and NVTX range began
 * and ended.  All times are the host's, in nanoseconds.
 */
#include "config.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "runtime/observe/observe.h"

/* NVTX_NO_PUSH_POP_TRACKING */
#define NOT_LISTENING (-2)

static STAILQ_HEAD(, rt_span) spans = STAILQ_HEAD_INITIALIZER(spans);
static bool recording;
static unsigned builds; /* of all threads */
/* From each device's clock to the host's, once it is known. */
static uint64_t offsets[RT_MAX_DEVICES];

static _Thread_local struct {
	uint64_t call_start, build_start;
	uint64_t built; /* how much of the call went on builds */
	unsigned builds;
	int ranges;
} thread;

bool
rt_timeline_is_on(void)
{
	return recording;
}

bool
rt_timeline_is_building(void)
{
	return builds > 0;
}

void
rt_timeline_record(bool on)
{
	recording = on && rt_tool && rt_tool != RT_TOOL_CHECK;
}

static void
begin_record(const char *type, const char *name, uint64_t start, uint64_t end)
{
	rt_journal_begin(type);
	rt_journal_text("name", name);
	rt_journal_number("start", start);
	rt_journal_number("end", rt_max(start, end));
	rt_journal_number("process", getpid());
}

static void
begin_host_record(const char *type, const char *name, uint64_t start)
{
	begin_record(type, name, start, rt_now());
	rt_journal_number("thread", gettid());
}

void
rt_timeline_call_begin(void)
{
	thread.built = 0;
	thread.call_start = rt_now();
}

void
rt_timeline_call_end(void)
{
	if (!recording || strncmp(rt_thread.call, "cu", strlen("cu")) != 0)
		return;
	begin_host_record("call", rt_thread.call, thread.call_start);
	rt_journal_number("built", thread.built);
	rt_journal_end();
}

void
rt_timeline_build_begin(void)
{
	builds++;
	if (thread.builds++ > 0 || !recording)
		return;
	thread.build_start = rt_now();
}

void
rt_timeline_build_end(const char *name)
{
	builds--;
	if (--thread.builds > 0 || !thread.build_start)
		return;
	thread.built += rt_now() - thread.build_start;
	begin_host_record("build", name, thread.build_start);
	rt_journal_end();
	thread.build_start = 0;
}

struct rt_span *
rt_span_create(struct rt_stream *stream, const char *name)
{
	size_t size = strlen(name) + 1;
	struct rt_span *span =
	    recording ? calloc(1, sizeof *span + size) : NULL;

	if (recording && !span)
		rt_journal_failure("the host is out of memory");
	if (!span)
		return NULL;
	span->stream = stream;
	span->stream_id =
	    stream == stream->device->context.legacy ? 0 : stream->id;
	span->device = stream->device;
	memcpy(span->name, name, size);
	return span;
}

void
rt_span_add(struct rt_span *span, cl_event end)
{
	span->end = rt_marker_retain(end);
	span->queued = rt_now();
	STAILQ_INSERT_TAIL(&spans, span, link);
}

static uint64_t
time_of(const struct rt_span *span, cl_event event, cl_profiling_info which)
{
	cl_ulong time = 0;

	(void)rt_clock_read(span->device, event, which, &time);
	return time;
}

static void
write_span(const struct rt_span *span)
{
	uint64_t *offset = &offsets[span->device->ordinal];
	uint64_t end = time_of(span, span->end, CL_PROFILING_COMMAND_END);
	uint64_t start = span->start
	    ? time_of(span, span->start, CL_PROFILING_COMMAND_END)
	    : time_of(span, span->end, CL_PROFILING_COMMAND_START);
	uint64_t queued = time_of(span, span->end, CL_PROFILING_COMMAND_QUEUED);

	if (!start || !end)
		return;
	/* The host read its clock a little after the driver read its own. */
	if (!*offset || (int64_t)(span->queued - queued - *offset) < 0)
		*offset = span->queued - queued;
	begin_record(span->start ? "copy" : "kernel", span->name, start, end);
	rt_journal_number("offset", *offset);
	rt_journal_number("device", span->device->ordinal);
	rt_journal_number("stream", span->stream_id);
	if (span->start) {
		rt_journal_number("bytes", span->bytes);
	} else {
		rt_journal_triple("grid", span->grid.x, span->grid.y,
		    span->grid.z);
		rt_journal_triple("block", span->block.x, span->block.y,
		    span->block.z);
	}
	rt_journal_end();
}

void
rt_timeline_collect(void)
{
	struct rt_span *span;

	while ((span = STAILQ_FIRST(&spans)) &&
	    (!span->end || rt_marker_state(span->end) <= CL_COMPLETE)) {
		if (span->end)
			write_span(span);
		STAILQ_REMOVE_HEAD(&spans, link);
		rt_marker_release(span->start);
		rt_marker_release(span->end);
		free(span);
	}
}

long long
rt_timeline_annotate(enum __heddleAnnotation what, const char *text,
    unsigned long long range)
{
	static const char *const types[] = {"mark", "push", "pop", "open",
	    "close"};
	static unsigned long long serial;

	if (!rt_tool || rt_tool == RT_TOOL_CHECK)
		return NOT_LISTENING;
	if (what == __HEDDLE_KEEP_TEXT)
		return (intptr_t)strdup(text ? text : "");
	if ((unsigned)what >= RT_COUNT(types) ||
	    (what == __HEDDLE_RANGE_POP && thread.ranges == 0))
		return -1;
	rt_lock();
	if (what == __HEDDLE_RANGE_START)
		range = ++serial;
	begin_host_record(types[what], text ? text : "", rt_now());
	rt_journal_name("id", range);
	rt_journal_number("recording", recording);
	rt_journal_end();
	rt_unlock();
	if (what == __HEDDLE_RANGE_PUSH)
		return thread.ranges++;
	return what == __HEDDLE_RANGE_POP ? --thread.ranges : (long long)range;
}
