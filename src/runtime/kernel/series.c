/*
 * Running a graph's small launches as a series.
 *
 * NVIDIA's driver takes 4 us for a launch, where a node of CUDA's graphs takes
 * about 1.  So launches that follow each other become the steps of one launch of
 * series.cl, whose argument is a table of theirs.  The table is filled again
 * at each replay, so a change to the graph needs no care.
 *
 * A work-group stands for a multiprocessor, and a step is a launch whose blocks
 * the multiprocessors can all hold at once.  A larger one lasts long enough to
 * hide much of its cost.
 */
#include "config.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/kernel/series.h"

#define WORD_SIZE 16
/* A GPU has 16 barriers, and the work-group itself needs one. */
#define MAX_BLOCKS_EACH 15
/* With this many, the count of a whole table's tickets fits 16 bits. */
#define MAX_GROUPS 512
#define MAX_PARAMETER_SIZE 256
#define SHARED_ROOM (RT_SHARED_SIZE - RT_SERIES_TABLE_SIZE - WORD_SIZE)
/* In operations.  Such a kernel gains even if its blocks take two rounds. */
#define BRIEF_WORK 200

/* As in series.cl. */
struct step {
	uint16_t member, size;
	uint16_t blocks, threads;
	uint16_t each, shared_size;
	uint16_t first, end;
};

static size_t
items_of(const struct step *step)
{
	return step->each * rt_round_up(step->threads, 32);
}

static size_t
tickets_of(const struct step *step)
{
	return (step->blocks + step->each - 1) / step->each;
}

static size_t
count_groups(const struct rt_device *device)
{
	return rt_min(device->compute_units, MAX_GROUPS);
}

/* All but the member and the tickets.  False if the launch is too large. */
static bool
lay_out(const struct rt_device *device, const struct rt_kernel *kernel,
    const struct rt_launch *launch, struct step *step)
{
	uint64_t groups = count_groups(device);
	uint64_t blocks = rt_volume(launch->grid);
	size_t threads = rt_volume(launch->block);
	size_t shared_size =
	    rt_round_up(kernel->info->shared_size + launch->shared, WORD_SIZE);
	size_t room = rt_min(RT_MAX_THREADS / rt_round_up(threads, 32),
	    rt_min(MAX_BLOCKS_EACH, SHARED_ROOM / rt_max(shared_size, 1)));
	unsigned rounds = kernel->info->variants[0].work <= BRIEF_WORK ? 2 : 1;

	if (blocks > rounds * groups * room ||
	    kernel->info->parameter_size > MAX_PARAMETER_SIZE)
		return false;
	*step = (struct step){.size = 1 +
		(launch->size + WORD_SIZE - 1) / WORD_SIZE,
	    .blocks = blocks,
	    .threads = threads,
	    .each = rt_min((blocks + groups - 1) / groups, room),
	    .shared_size = shared_size};
	return true;
}

static bool
is_plain_plan(const struct rt_plan *plan)
{
	return plan->variant && plan->variant->form == IMAGE_FORM_THREAD &&
	    !(plan->variant->needs &
		(IMAGE_NEED_BARRIER_MACHINE | IMAGE_NEED_FOLDING)) &&
	    plan->block_x && !plan->arenas && !plan->constant_argument;
}

/* The member's program is null if the launch cannot be a step. */
static cudaError_t
find_member(struct rt_device *device, const struct rt_launch *launch,
    struct rt_member *member, struct step *step)
{
	struct rt_plan plan;
	cudaError_t error = rt_kernel_find(launch->function, &member->kernel);

	member->program = NULL;
	if (error)
		return error;

	const struct image_kernel *info = member->kernel->info;

	if (!(info->flags & IMAGE_KERNEL_STEP) || launch->cooperative ||
	    info->barrier.size || info->children.size ||
	    (info->flags & IMAGE_KERNEL_MEETS &&
		rt_volume(launch->block) % 32) ||
	    !lay_out(device, member->kernel, launch, step))
		return cudaSuccess;
	error = rt_plan_choose(device, member->kernel, launch, &plan);
	if (!error && is_plain_plan(&plan))
		member->program =
		    rt_program_find(member->kernel, device, &plan);
	return error;
}

bool
rt_series_member(struct rt_device *device, const struct rt_launch *launch,
    struct rt_member *member)
{
	struct step step;

	/* A failure is left for the launch to report. */
	return !find_member(device, launch, member, &step) && member->program;
}

static cl_int
enqueue_table(const struct rt_series *series)
{
	struct rt_stream *stream = series->stream;
	cl_int status = rt_series_run(series->program->kernel, stream->queue,
	    &series->table, (uintptr_t)stream->scratch->address,
	    rt_commands_next(&stream->commands));

	if (status)
		return status;
	rt_stream_added(stream);
	stream->device->context.launches++;
	return stream->device->quirks & RT_QUIRK_EAGER
	    ? CL_SUCCESS
	    : rt_stream_flush(stream);
}

cl_int
rt_series_run(cl_kernel kernel, cl_command_queue queue,
    const struct rt_series_table *table, uint64_t count, cl_event *event)
{
	const struct {
		size_t size;
		const void *value;
	} arguments[] = {
	    {sizeof table->bytes, table->bytes},
	    {sizeof table->words, &table->words},
	    {sizeof table->tickets, &table->tickets},
	    {sizeof count, &count},
	    {rt_max(table->shared_size, WORD_SIZE), NULL},
	};
	size_t items = table->groups * table->group;
	cl_int status = CL_SUCCESS;

	for (cl_uint i = 0; i < RT_COUNT(arguments) && !status; i++)
		status = rt_cl.SetKernelArg(kernel, i, arguments[i].size,
		    arguments[i].value);
	return status ? status
		      : rt_cl.EnqueueNDRangeKernel(queue, kernel, 1, NULL,
			    &items, &table->group, 0, NULL, event);
}

cudaError_t
rt_series_end(struct rt_series *series)
{
	struct rt_series_table *table = &series->table;
	cudaError_t error = cudaSuccess;

	if (series->lone) {
		error = rt_launch_enqueue(series->stream, series->lone);
	} else if (table->words) {
		error = rt_scratch_provide(series->stream, LAUNCH_TICKET_SIZE);
		if (!error)
			error = rt_check(enqueue_table(series),
			    "launching a series of kernels");
	}
	series->lone = NULL;
	table->words = table->tickets = 0;
	table->groups = table->group = table->shared_size = 0;
	return error;
}

static void
add_step(struct rt_series *series, struct step step,
    const struct launch_header *header, const struct rt_launch *launch)
{
	struct rt_series_table *table = &series->table;
	unsigned char *at = table->bytes + (size_t)table->words * WORD_SIZE;

	step.first = table->tickets;
	step.end = table->tickets += tickets_of(&step);
	memcpy(at, &step, sizeof step);
	memcpy(at + sizeof step, launch->arguments, launch->size);
	memcpy(at + sizeof step, header, sizeof *header);
	table->words += step.size;
	table->groups = rt_min(rt_max(table->groups, tickets_of(&step)),
	    count_groups(series->stream->device));
	table->group = rt_max(table->group, items_of(&step));
	table->shared_size =
	    rt_max(table->shared_size, (size_t)step.each * step.shared_size);
}

/* Registered memory has to be copied, or its addresses changed, at a launch. */
static bool
is_member(const struct rt_series *series, const struct rt_member *member,
    struct step *step)
{
	const struct rt_series_program *program = series->program;

	if (!member->program || items_of(step) > program->max_group ||
	    !LIST_EMPTY(&series->stream->device->context.memory.registered))
		return false;
	while (step->member < program->count &&
	    program->members[step->member] != member->program->serial)
		step->member++;
	return step->member < program->count;
}

cudaError_t
rt_series_add(struct rt_series *series, const struct rt_launch *launch,
    bool *added)
{
	struct rt_device *device = series->stream->device;
	struct launch_header header = rt_header_of(launch);
	unsigned char *translated = NULL;
	struct rt_member member;
	struct step step;

	*added = false;
	if (!series->program)
		return cudaSuccess;

	cudaError_t error = find_member(device, launch, &member, &step);

	if (error || !is_member(series, &member, &step))
		return error;
	/* Only to refuse another device's memory. */
	error =
	    rt_arguments_translate(device, member.kernel, launch, &translated);
	free(translated);
	if (!error)
		error = rt_header_provide(device, member.kernel,
		    member.kernel->info->flags, &header);
	if (!error &&
	    series->table.words + step.size > RT_SERIES_TABLE_SIZE / WORD_SIZE)
		error = rt_series_end(series);
	if (error)
		return error;
	series->lone = series->table.words ? NULL : launch;
	add_step(series, step, &header, launch);
	*added = true;
	return cudaSuccess;
}
