/*
 * --timeout: at HEDDLE_TOOL_DEADLINE, a thread says what the program was doing
 * and ends it.  heddle kills a program that has not done so soon after.
 *
 * On a CPU, each trip of a kernel's loop leaves its line at the start of the
 * block's slot.  The thread clears those words, and sees which come back.
 */
#include "config.h"

#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "runtime/observe/observe.h"

/* How long to wait for the lock, and for a loop to come round. */
#define PATIENCE (RT_SECOND / 2)

struct launched {
	STAILQ_ENTRY(launched) link;
	cl_event event;
	const struct image_kernel *kernel;
	struct rt_stack *stack;
	char *slots; /* as the host sees them, or null */
	uint64_t slot_size, slot_count;
};

static uint64_t deadline;
static STAILQ_HEAD(, launched) launches = STAILQ_HEAD_INITIALIZER(launches);
static const char *last_call;
static struct rt_stack *last_stack;

bool
rt_deadline_has_passed(void)
{
	return deadline && rt_now() >= deadline;
}

void
rt_deadline_note_call(void)
{
	last_call = rt_thread.call;
	last_stack = rt_stack_of_call();
}

void
rt_deadline_note_launch(const struct rt_stream *stream,
    const struct rt_kernel *kernel, const struct rt_launch *launch,
    cl_event event)
{
	const struct launch_header *header = (void *)launch->arguments;
	char *scratch =
	    header->scratch ? rt_block_on_host(stream->scratch) : NULL;
	struct launched *launched;

	while ((launched = STAILQ_FIRST(&launches)) &&
	    rt_marker_state(launched->event) <= CL_COMPLETE) {
		STAILQ_REMOVE_HEAD(&launches, link);
		rt_marker_release(launched->event);
		free(launched);
	}
	/* Without it, a time-out only says less. */
	if (!(launched = malloc(sizeof *launched)))
		return;
	*launched = (struct launched){.event = rt_marker_retain(event),
	    .kernel = kernel->info,
	    .stack = rt_stack_of_call(),
	    .slots = scratch ? scratch + LAUNCH_TICKET_SIZE : NULL,
	    .slot_size = header->scratch_size,
	    .slot_count = header->slots};
	STAILQ_INSERT_TAIL(&launches, launched, link);
}

/* The first that is running, or else the first that has not ended; or null. */
static const struct launched *
find_running(void)
{
	const struct launched *launched, *queued = NULL;

	STAILQ_FOREACH(launched, &launches, link)
	{
		cl_int state = rt_marker_state(launched->event);

		if (state == CL_RUNNING)
			return launched;
		if (state > CL_COMPLETE && !queued)
			queued = launched;
	}
	return queued;
}

static volatile uint32_t *
line_in(const struct launched *launched, uint64_t slot)
{
	return (uint32_t *)(launched->slots + slot * launched->slot_size);
}

/* 0 if no loop comes round.  The lock stays held, so the program stands still. */
static uint32_t
find_loop(const struct launched *launched)
{
	uint64_t start = rt_now();
	uint32_t line = 0;

	for (uint64_t i = 0; launched->slots && i < launched->slot_count; i++)
		*line_in(launched, i) = 0;
	while (launched->slots && !line && rt_now() - start < PATIENCE &&
	    rt_marker_state(launched->event) > CL_COMPLETE) {
		usleep(1000);
		for (uint64_t i = 0; !line && i < launched->slot_count; i++)
			line = *line_in(launched, i);
	}
	return line;
}

static void
report(void)
{
	const struct launched *launched = find_running();

	rt_protection_set(false);
	rt_launches_collect();
	rt_launches_abandon();
	rt_timeline_collect();
	rt_journal_begin("finding");
	rt_journal_text("kind", "timeout");
	if (launched) {
		rt_journal_text("kernel", launched->kernel->display_name);
		rt_journal_text("location", launched->kernel->location);
		rt_journal_number("line", find_loop(launched));
	} else if (last_call) {
		rt_journal_text("call", last_call);
	}
	rt_journal_number("building", rt_timeline_is_building());
	rt_journal_stack("stack", launched ? launched->stack : last_stack);
	rt_journal_end();
	rt_journal_flush();
}

static void *
await_deadline(RT_UNUSED void *data)
{
	const struct timespec end = {(time_t)(deadline / RT_SECOND),
	    (long)(deadline % RT_SECOND)};

	while (!rt_deadline_has_passed())
		clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &end, NULL);
	if (rt_lock_within(PATIENCE))
		report();
	else
		rt_journal_write_now("finding\tkind=timeout\n");
	if (ftrylockfile(stdout) == 0)
		fflush(stdout);
	kill(getpid(), SIGKILL);
	return NULL;
}

bool
rt_deadline_start(void)
{
	const char *text = rt_setting("HEDDLE_TOOL_DEADLINE");

	deadline = text ? strtoull(text, NULL, 10) : 0;
	return deadline && rt_process_start_thread(await_deadline);
}
