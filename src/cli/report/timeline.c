/*
 * The journal as events on tracks: one for each stream, and for each thread's
 * calls and NVTX ranges.
 */
#include "config.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cli/report/report.h"

const char *const event_kind_names[] = {"kernel", "copy", "call", "build",
    "range", "range", "mark"};

struct reader {
	struct timeline timeline;
	struct map tracks, offsets, threads, open;
	unsigned thread_count;
	uint64_t last;
};

/* The NVTX ranges that have begun, on one thread or under one id. */
struct open_range {
	struct open_range *outer;
	const struct record *record;
};

static const char *
key_of(const struct record *record, const char *key)
{
	return str_format("%" PRIu64 " %" PRIu64,
	    record_number(record, "process"), record_number(record, key));
}

static const char *
name_track(struct reader *reader, const struct record *record,
    enum event_kind kind)
{
	uint64_t stream = record_number(record, "stream");
	uint64_t device = record_number(record, "device");

	if (kind <= EVENT_COPY)
		return str_format("%s%s",
		    stream ? str_format("Stream %" PRIu64, stream)
			   : "Default stream",
		    device ? str_format(", device %" PRIu64, device) : "");

	void **thread = map_slot(&reader->threads, key_of(record, "thread"));
	if (!*thread)
		*thread = str_format("Thread %u", ++reader->thread_count);
	return str_format("%s: %s", (char *)*thread,
	    kind <= EVENT_BUILD ? "CUDA API" : "NVTX");
}

static const struct track *
find_track(struct reader *reader, const struct record *record,
    enum event_kind kind)
{
	struct timeline *timeline = &reader->timeline;
	const char *name = name_track(reader, record, kind);
	uint64_t process = record_number(record, "process");
	void **slot = map_slot(&reader->tracks,
	    str_format("%" PRIu64 " %s", process, name));

	if (!*slot) {
		struct track *track = pool_allocate(sizeof *track);

		*slot = *APPEND(timeline->tracks, timeline->track_count) =
		    track;
		*track = (struct track){name, process, timeline->track_count};
	}
	return *slot;
}

static void
add_event(struct reader *reader, const struct record *record,
    enum event_kind kind, uint64_t end)
{
	struct event event = {kind, record_text(record, "name"),
	    record_number(record, "start"), end, record_number(record, "built"),
	    find_track(reader, record, kind), ""};

	if (kind <= EVENT_COPY) {
		uint64_t offset = record_number(*map_slot(&reader->offsets,
						    key_of(record, "device")),
		    "offset");

		event.start += offset;
		event.end += offset;
		event.detail = kind == EVENT_COPY
		    ? str_format("%" PRIu64 " bytes",
			  record_number(record, "bytes"))
		    : str_format("grid (%s), block (%s)",
			  record_text(record, "grid"),
			  record_text(record, "block"));
	}
	if (event.name)
		*APPEND(reader->timeline.events, reader->timeline.count) =
		    event;
}

static void
follow_range(struct reader *reader, const struct record *record, bool nested,
    bool begins)
{
	const char *id =
	    nested ? key_of(record, "thread") : record_text(record, "id");
	void **slot = map_slot(&reader->open, id ? id : "");
	struct open_range *range = *slot;

	if (begins) {
		range = pool_allocate(sizeof *range);
		*range = (struct open_range){*slot, record};
		*slot = range;
	} else if (range) {
		*slot = range->outer;
		if (record_number(record, "recording") ||
		    record_number(range->record, "recording"))
			add_event(reader, range->record,
			    nested ? EVENT_RANGE : EVENT_OPEN_RANGE,
			    record_number(record, "end"));
	}
}

static void
read_record(struct reader *reader, const struct record *record)
{
	static const char *const ranges[] = {"push", "pop", "open", "close"};
	uint64_t end = record_number(record, "end");

	for (int kind = EVENT_KERNEL; kind <= EVENT_BUILD; kind++)
		if (strcmp(record->type, event_kind_names[kind]) == 0)
			add_event(reader, record, kind, end);
	for (size_t i = 0; i < COUNT_OF(ranges); i++)
		if (strcmp(record->type, ranges[i]) == 0)
			follow_range(reader, record, i < 2, i % 2 == 0);
	if (strcmp(record->type, "mark") == 0 &&
	    record_number(record, "recording"))
		add_event(reader, record, EVENT_MARK, end);
}

static int
compare_events(const void *left, const void *right)
{
	const struct event *a = left, *b = right;

	if (a->start != b->start)
		return a->start < b->start ? -1 : 1;
	return (a->end < b->end) - (a->end > b->end);
}

struct timeline
timeline_read(const struct journal *journal)
{
	struct reader reader = {0};
	struct timeline *timeline = &reader.timeline;

	/* The last offset from a device's clock to the host's is the best. */
	for (size_t i = 0; i < journal->count; i++) {
		const struct record *record = &journal->records[i];

		if (record_text(record, "stream"))
			*map_slot(&reader.offsets, key_of(record, "device")) =
			    (void *)record;
	}
	for (size_t i = 0; i < journal->count; i++)
		read_record(&reader, &journal->records[i]);
	if (timeline->count)
		qsort(timeline->events, timeline->count,
		    sizeof *timeline->events, compare_events);
	for (size_t i = timeline->count; i-- > 0;) {
		timeline->events[i].end -= timeline->events[0].start;
		timeline->events[i].start -= timeline->events[0].start;
	}
	return *timeline;
}

static void
begin_entry(FILE *out, const struct event *event, char phase, uint64_t time)
{
	fprintf(out,
	    ",\n{\"ph\": \"%c\", \"pid\": %" PRIu64
	    ", \"tid\": %u, \"ts\": %.3f, \"cat\": \"%s\", \"name\": ",
	    phase, event->track->process, event->track->number,
	    (double)time / 1e3, event_kind_names[event->kind]);
	print_json(out,
	    event->kind == EVENT_BUILD ? str_format("build: %s", event->name)
				       : event->name);
}

static void
print_entry(FILE *out, const struct event *event, size_t id)
{
	if (event->kind == EVENT_MARK) {
		begin_entry(out, event, 'i', event->start);
		fputs(", \"s\": \"t\"}", out);
	} else if (event->kind == EVENT_OPEN_RANGE) {
		begin_entry(out, event, 'b', event->start);
		fprintf(out, ", \"id\": %zu}", id);
		begin_entry(out, event, 'e', event->end);
		fprintf(out, ", \"id\": %zu}", id);
	} else {
		begin_entry(out, event, 'X', event->start);
		fprintf(out, ", \"dur\": %.3f, \"args\": {\"detail\": ",
		    (double)(event->end - event->start) / 1e3);
		print_json(out, event->detail);
		fputs("}}", out);
	}
}

void
timeline_print_trace(FILE *out, const struct timeline *timeline)
{
	fputs("{\"displayTimeUnit\": \"ns\", \"traceEvents\": [", out);
	for (size_t i = 0; i < timeline->track_count; i++) {
		const struct track *track = timeline->tracks[i];

		fprintf(out,
		    "%s\n{\"ph\": \"M\", \"pid\": %" PRIu64 ", \"tid\": %u, "
		    "\"name\": \"thread_name\", \"args\": {\"name\": \"%s\"}}",
		    i ? "," : "", track->process, track->number, track->name);
	}
	for (size_t i = 0; i < timeline->count; i++)
		print_entry(out, &timeline->events[i], i + 1);
	fputs("\n]}\n", out);
}
