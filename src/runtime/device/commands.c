/*
 * Learning that a command has failed.
 *
 * OpenCL promises to say so only through the command's own event.  On ROCm the
 * later commands run, and clFinish succeeds.  So we keep each event until we
 * have seen how it ended.
 */
#include "config.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/device/device.h"

#define FIRST_ROOM 16

struct rt_commands
rt_commands_for(const struct rt_device *device, cl_command_queue queue)
{
	return (struct rt_commands){.queue = queue,
	    .keeps = !(device->quirks & RT_QUIRK_FINISH_REPORTS)};
}

static bool
make_room(struct rt_commands *commands)
{
	if (commands->first > commands->room / 2) {
		commands->end -= commands->first;
		memmove((void *)commands->events,
		    (void *)(commands->events + commands->first),
		    commands->end * sizeof(cl_event));
		commands->first = 0;
		return true;
	}

	size_t room = rt_max(2 * commands->room, FIRST_ROOM);
	cl_event *events = (cl_event *)realloc((void *)commands->events,
	    room * sizeof(cl_event));
	if (events) {
		commands->events = events;
		commands->room = room;
	}
	return events;
}

cl_event *
rt_commands_next(struct rt_commands *commands)
{
	if (!commands->keeps ||
	    (commands->end == commands->room && !make_room(commands)))
		return NULL;
	commands->events[commands->end] = NULL;
	return &commands->events[commands->end++];
}

cl_int
rt_commands_check(struct rt_commands *commands)
{
	cl_int failure = CL_SUCCESS;

	for (; commands->first < commands->end; commands->first++) {
		cl_event event = commands->events[commands->first];
		cl_int state = event ? rt_marker_state(event) : CL_COMPLETE;

		if (state > CL_COMPLETE)
			break;
		failure = failure ? failure : state;
		rt_marker_release(event);
	}
	return failure;
}

cl_int
rt_commands_end(struct rt_commands *commands)
{
	cl_int failure = rt_commands_check(commands);

	while (commands->first < commands->end)
		rt_marker_release(commands->events[commands->first++]);
	free((void *)commands->events);
	return failure;
}

cl_int
rt_commands_finish(struct rt_commands *commands, cl_int status)
{
	if (status == CL_SUCCESS)
		status = rt_cl.Finish(commands->queue);

	cl_int failure = rt_commands_end(commands);
	return status ? status : failure;
}
