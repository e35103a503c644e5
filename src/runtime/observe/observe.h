/*
 * The runtime's half of the two tools, heddle check and heddle profile.  The
 * layers below reach it only through struct rt_observer.
 *
 * It only observes.  It appends records to a journal, which the heddle command
 * reads when the program has ended.  A record is a line: its type, then KEY=VALUE
 * fields, with tabs between and with \t, \n and \\ escaped.  Several processes
 * may write one journal, so each prefixes the names that it makes up.
 *
 * May use: kernel/ and below.
 */
#ifndef HEDDLE_RUNTIME_OBSERVE_H
#define HEDDLE_RUNTIME_OBSERVE_H

#include "image/probe.h"
#include "runtime/kernel/kernel.h"

#include "heddle/api/annotate.h"

/* What is watching the program.  Constant once started. */
extern enum rt_tool {
	RT_TOOL_NONE,
	RT_TOOL_PROFILE,
	RT_TOOL_METRICS,
	RT_TOOL_CHECK,
} rt_tool;

/* journal.c */
bool rt_journal_open(const char *path);
void rt_journal_begin(const char *type);
void rt_journal_text(const char *key, const char *text);
void rt_journal_number(const char *key, uint64_t number);
void rt_journal_triple(const char *key, uint32_t x, uint32_t y, uint32_t z);
/* A name that no other process uses. */
void rt_journal_name(const char *key, uint64_t number);
void rt_journal_end(void);
void rt_journal_flush(void);
/* A whole record, ahead of any that are waiting.  Needs no lock. */
void rt_journal_write_now(const char *line);
/* The results are not to be trusted, for this reason. */
void rt_journal_failure(const char *format, ...) RT_PRINTF(1);

/* python.c */
extern _Thread_local struct rt_python_line {
	const char *file; /* null if none of the frames is the user's */
	int line;
	bool asked; /* for the call that is beginning */
} rt_python_line;

/* Takes Python's lock, so ours must not be held.  Does nothing outside Python. */
void rt_python_note_line(void);

/* stacks.c: stacks last for ever.  Null stands for an unknown one. */
struct rt_stack;
/* The frames that lead to an address in a caller of this function. */
struct rt_stack *rt_stack_above(const void *address, bool interrupted);
/* Those that lead to the current API call. */
struct rt_stack *rt_stack_of_call(void);
void rt_stack_note_call(void *caller);
void rt_stack_resume(struct rt_stack *call);
bool rt_stack_is_pythons(const struct rt_stack *stack);
/* A field that names the stack; its own record comes out first. */
void rt_journal_stack(const char *key, struct rt_stack *stack);
/* journal.c, for that: sets the open record aside, or takes it back. */
void rt_journal_switch(void);

/* calls.c */
/* Once, before any call: reads HEDDLE_TOOL, and if it is set fills in the hooks. */
void rt_observers_start(void);
/* Those that the program sees, and then null. */
struct rt_device *const *rt_tool_devices(void);
/* Waits for a while, with the lock; false if work remains. */
bool rt_tool_settle(void);

/* allocations.c */
struct rt_allocation {
	TAILQ_ENTRY(rt_allocation) link;
	struct rt_block *block;
	struct rt_stack *made, *freed;
	bool doomed; /* by cudaFreeAsync, whose stream has yet to get there */
	bool released;
	/* Which bytes have been written; null once all of them have. */
	unsigned char *shadow;
	size_t written; /* the bytes before this all have been */
	char *stamps;	/* see stamps.c */
	/* If it is a module's segment. */
	const struct image *image;
	uint32_t segment;
	const char *base;
};

/* What a report says of the memory that a range stands for. */
struct rt_place {
	struct probe_range range;
	enum rt_kind kind;
	const char *name; /* of a variable */
	uint64_t stamps;
	struct rt_stack *made, *freed;
};

/* All that a device can name, at one time.  The caller frees places. */
struct rt_map {
	struct rt_place *places;
	size_t count;
};

/* These six are hooks. */
size_t rt_allocation_margin(struct rt_device *device, size_t size, bool hosted);
void rt_allocation_made(struct rt_block *block);
void rt_allocation_is_segment(const struct rt_block *block,
    const struct image *image, uint32_t id, const char *base);
void rt_allocation_freeing(const void *pointer, const struct rt_block *block);
bool rt_allocation_keep(struct rt_block *block);
void rt_allocations_discard(const struct rt_device *device);

bool rt_map_take(struct rt_map *map);
/* The place that holds an address, or else one that it is near, or null. */
const struct rt_place *rt_map_find(const struct rt_map *map, uint64_t address,
    bool near);
/* Fields for the place, which may be null, and for the address in it. */
void rt_journal_place(const struct rt_place *place, uint64_t address);
/* A finding of the host's own; the caller adds to it and ends it. */
void rt_journal_host_finding(const char *kind, const char *access,
    const void *address, struct rt_stack *stack);
struct rt_allocation *rt_allocation_at(const void *address);
bool rt_allocation_was_freed(const void *address);
/* For when memory has been written in a way that cannot be followed. */
void rt_allocations_assume_written(void);
/* Before a launch: of those that are all written. */
void rt_allocations_drop_shadows(void);
void rt_allocations_report_leaks(const struct rt_device *device);

/* stamps.c */
/* Room for the stamps of an allocation, or null. */
char *rt_stamps_create(size_t size);
void rt_stamps_destroy(char *stamps, size_t size);
/* Where the stamps of a range begin, or 0. */
uint64_t rt_stamps_of(const struct rt_allocation *allocation, uint64_t start);
/* For a launch that can name the map's places.  Null for want of memory. */
struct probe_order *rt_order_create(const struct rt_map *map,
    const struct launch_header *header, bool cooperative);
void rt_order_destroy(struct probe_order *order);

/* footprints.c: the memory that a launch or a transfer used. */
struct rt_touch {
	uint64_t start, end;
	uint64_t width, pitch; /* of its rows; the pitch is 0 if it has one */
	uint32_t site;
	unsigned kind; /* of PROBE_WRITES and PROBE_SYNCHRONIZES */
};

/* A range that a launch used, or one end of a transfer. */
struct rt_area {
	uint64_t start, size;
	uint64_t stamps, grain; /* if a kernel can have written there */
	bool written;
	bool hosted; /* the host can be shut out of it */
};

struct rt_footprint {
	struct rt_stack *stack;
	const char *call;
	uint64_t variant; /* as the journal names it; 0 unless it is a kernel */
	uint32_t first_number, numbers; /* of its blocks */
	struct rt_touch *touches;	/* by their starts */
	size_t touch_count;
	uint64_t longest; /* of them */
	struct rt_area *areas;
	size_t area_count;
};

/* These two leave it empty for want of memory. */
void rt_footprint_of_launch(struct rt_footprint *footprint,
    const struct rt_map *map, const struct probe_order *order);
void rt_footprint_of_transfer(struct rt_footprint *footprint,
    const struct rt_transfer *transfer);
void rt_footprint_free(struct rt_footprint *footprint);
/* If one writes what the other uses, reports that and gives true. */
bool rt_footprints_clash(const struct rt_footprint *earlier,
    const struct rt_footprint *later);

/* clocks.c: which work is in order, and which is not. */
struct rt_work;
/* These four are hooks. */
void rt_clocks_mark(const struct rt_stream *stream, cl_event marker);
void rt_clocks_follow(const struct rt_stream *stream, cl_event marker);
void rt_clocks_await(const struct rt_stream *stream);
void rt_clocks_move(struct rt_stream *stream,
    const struct rt_transfer *transfer);
/* Work that has just been given to a stream.  Null if it is not followed. */
struct rt_work *rt_work_begin(const struct rt_stream *stream);
/* Takes both, once the work has ended.  The first may be null. */
void rt_work_end(struct rt_work *work, struct rt_footprint *footprint);
/* Calls visit on the work that the host has not waited for, until it is true. */
bool rt_work_each_unawaited(bool (*visit)(const struct rt_footprint *, void *),
    void *data);

/* host_access.c: sees the host touch memory that such work uses. */
void rt_host_access_watch(bool on);

/* deadline.c */
/* Once: false if the program has none. */
bool rt_deadline_start(void);
bool rt_deadline_has_passed(void);
void rt_deadline_note_call(void);
void rt_deadline_note_launch(const struct rt_stream *stream,
    const struct rt_kernel *kernel, const struct rt_launch *launch,
    cl_event event);

/* instrument.c */
cudaError_t rt_instrument(struct image **image);

/* transfers.c */
struct rt_span *rt_transfers_begin(struct rt_stream *stream,
    const struct cudaMemcpy3DParms *copy, const struct cudaMemsetParams *fill,
    cudaError_t error);
void rt_transfers_end(struct rt_span *span);

/* samples.c */
/* Its traces stay 0 unless blocks are sampled.  False for want of memory. */
bool rt_sampling_create(const struct launch_header *header, uint64_t site_count,
    struct probe_sampling *sampling);
/* Adds fields to the record of the launch's counts. */
void rt_sampling_write(const struct probe_sampling *sampling, uint32_t slots,
    uint64_t site_count);

/* launches.c */
cudaError_t rt_launches_prepare(struct rt_stream *stream,
    const struct rt_kernel *kernel, const struct image_variant *variant,
    const struct rt_launch *launch);
void rt_launches_add(struct rt_stream *stream, const struct rt_kernel *kernel,
    const struct rt_launch *launch, cl_event event);
void rt_launches_collect(void);
/* What the launches that are still running have found so far. */
void rt_launches_abandon(void);
bool rt_launches_pending(void);
/* Whether one that is pending may be waiting for the host. */
bool rt_launches_may_wait(void);

/* timeline.c */
struct rt_span {
	STAILQ_ENTRY(rt_span) link;
	struct rt_stream *stream; /* held until the span is added */
	unsigned long long stream_id;
	const struct rt_device *device;
	cl_event start, end; /* start is null for a kernel */
	uint64_t queued;     /* the host's time when end was */
	uint64_t bytes;
	dim3 grid, block;
	char name[];
};

bool rt_timeline_is_on(void);
/* Whether any thread is between the two hooks of a build. */
bool rt_timeline_is_building(void);
/* Null if nothing is being recorded. */
struct rt_span *rt_span_create(struct rt_stream *stream, const char *name);
/* Takes the span, and a reference to the event, which may be null. */
void rt_span_add(struct rt_span *span, cl_event end);
void rt_timeline_collect(void);
void rt_timeline_call_begin(void);
void rt_timeline_call_end(void);
void rt_timeline_build_begin(void);
void rt_timeline_build_end(const char *name);
/* Does nothing unless a profiler is watching. */
void rt_timeline_record(bool on);
/* Takes the lock itself. */
long long rt_timeline_annotate(enum __heddleAnnotation what, const char *text,
    unsigned long long range);

/* protection.c: makes the host fault if it touches device memory. */
bool rt_protection_faulted(const struct rt_fault *fault);
/* With that of host_access.c. */
void rt_protection_set(bool on);

#endif
