/*
 * Building the program of a series.  Each member's source has macros of its own,
 * so the driver compiles them apart and links them.
 */
#include "config.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/kernel/series.h"

/* The first with fence.acq_rel, and barriers that lanes reach one by one. */
#define FIRST_ARCHITECTURE 70
#define GROUP_STEP 128

extern const unsigned char heddle_series_source[];

struct parts {
	struct rt_build builds[RT_SERIES_MEMBERS];
	char options[RT_SERIES_MEMBERS][RT_OPTIONS_SIZE];
	char list[32 + sizeof " X(99)" * RT_SERIES_MEMBERS];
};

bool
rt_series_suit(const struct rt_device *device)
{
	return device->quirks & RT_QUIRK_NV_EXTENSIONS &&
	    device->sm >= FIRST_ARCHITECTURE && !rt_observer;
}

static bool
describe_member(const struct rt_member *member, unsigned number,
    struct parts *parts)
{
	struct rt_plan plan = member->program->plan;
	char *options = parts->options[number];

	plan.one_row = true;
	plan.inputs = false; /* one step's are another's outputs */
	if (!rt_program_describe(member->kernel, member->program->device, &plan,
		options, &parts->builds[number]))
		return false;

	size_t used = strlen(options), listed = strlen(parts->list);

	snprintf(options + used, RT_OPTIONS_SIZE - used,
	    " -DHD_STEP -D%s=hd_step_%u", member->kernel->info->entry, number);
	snprintf(parts->list + listed, sizeof parts->list - listed, " X(%u)",
	    number);
	return true;
}

static void
build_kernel(struct rt_device *device, const struct rt_member *members,
    struct rt_series_program *program)
{
	struct parts *parts = calloc(1, sizeof *parts);
	char options[RT_OPTIONS_SIZE];
	unsigned described = 0;

	if (!parts)
		return;
	strcpy(parts->list, "#define EACH_MEMBER");
	while (described < program->count &&
	    describe_member(&members[described], described, parts))
		described++;
	rt_plan_options(device, &(struct rt_plan){0}, options);

	const char *sources[] = {parts->list, "\n",
	    (const char *)heddle_series_source};

	if (described == program->count)
		(void)rt_build_kernel(device,
		    &(struct rt_build){.name = "a series of kernels",
			.sources = sources,
			.source_count = RT_COUNT(sources),
			.options = options,
			.parts = parts->builds,
			.part_count = described,
			.is_trial = true},
		    "hd_series", &program->kernel);
	while (described)
		free((void *)parts->builds[--described].sources);
	free(parts);
}

/* That depends on its registers, and only a launch tells.  These have no step. */
static size_t
find_max_group(const struct rt_device *device, cl_kernel kernel)
{
	struct rt_series_table table = {.groups = 1, .group = RT_MAX_THREADS};

	while (table.group &&
	    rt_series_run(kernel, device->context.queue, &table, 0, NULL))
		table.group -= GROUP_STEP;
	return table.group;
}

static bool
has_members(const struct rt_series_program *program,
    const struct rt_member *members, unsigned count)
{
	for (unsigned i = 0; i < count; i++)
		if (program->members[i] != members[i].program->serial)
			return false;
	return program->count == count;
}

uint64_t
rt_series_build(struct rt_device *device, const struct rt_member *members,
    unsigned count)
{
	struct rt_series_program *program = device->context.series;

	while (program && !has_members(program, members, count))
		program = program->next;
	if (program)
		return program->serial;
	program = calloc(1, sizeof *program);
	if (!program)
		return 0;
	program->serial = rt_program_serial();
	program->count = count;
	device->context.holds++;
	for (unsigned i = 0; i < count; i++) {
		program->members[i] = members[i].program->serial;
		members[i].kernel->module->holds++;
	}
	build_kernel(device, members, program);
	for (unsigned i = 0; i < count; i++)
		members[i].kernel->module->holds--;
	device->context.holds--;
	if (program->kernel)
		program->max_group = find_max_group(device, program->kernel);
	program->next = device->context.series;
	device->context.series = program;
	return program->serial;
}

const struct rt_series_program *
rt_series_find(const struct rt_device *device, uint64_t serial)
{
	const struct rt_series_program *program = device->context.series;

	while (program && program->serial != serial)
		program = program->next;
	return program;
}

void
rt_series_discard(struct rt_device *device)
{
	for (struct rt_series_program *program;
	    (program = device->context.series); free(program)) {
		device->context.series = program->next;
		if (program->kernel)
			(void)rt_cl.ReleaseKernel(program->kernel);
	}
}
