/* Launching kernels, by the protocol of image/launch.h. */
#include "config.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/debug/debug.h"
#include "runtime/kernel/builders.h"

/* One launch on its way into a queue. */
struct attempt {
	struct rt_stream *stream;
	struct rt_kernel *kernel;
	const struct rt_launch *launch;
	struct launch_header header;
	uint32_t workers; /* in the warp form */
	struct rt_program *program;
	bool first;    /* of its program, so the driver has work to do */
	bool borrowed; /* the program is the preloaded one */
	bool exact;    /* that one would not do */
	struct rt_loan *loan;
	struct rt_stall *stall;
	struct rt_progress *progress;
	cl_event event; /* only if something will look at it */
};

cudaError_t
rt_launch_check(const struct rt_kernel *kernel, dim3 grid, dim3 block,
    size_t shared)
{
	uint64_t threads = (uint64_t)block.x * block.y * block.z;

	if (!grid.x || !grid.y || !grid.z || grid.x > INT_MAX ||
	    grid.y > RT_MAX_GRID_YZ || grid.z > RT_MAX_GRID_YZ)
		return rt_fail(cudaErrorInvalidConfiguration,
		    "a grid cannot be %ux%ux%u", grid.x, grid.y, grid.z);
	if (block.x > RT_MAX_THREADS || block.y > RT_MAX_THREADS ||
	    block.z > RT_MAX_BLOCK_Z || threads == 0 ||
	    threads > RT_MAX_THREADS)
		return rt_fail(cudaErrorInvalidConfiguration,
		    "a block cannot be %ux%ux%u", block.x, block.y, block.z);
	if (kernel->info->max_threads && threads > kernel->info->max_threads)
		return rt_invalid(
		    "the block exceeds the kernel's launch bounds");
	if (shared > kernel->max_dynamic_shared)
		return rt_invalid(
		    "the kernel can have %zu bytes of dynamic shared memory, not %zu",
		    kernel->max_dynamic_shared, shared);
	return cudaSuccess;
}

cudaError_t
rt_launch_describe(struct rt_launch *launch, const void *function, dim3 grid,
    dim3 block, void **arguments, size_t shared)
{
	struct rt_kernel *kernel;
	cudaError_t error = rt_kernel_find(function, &kernel);

	if (!error)
		error = rt_launch_check(kernel, grid, block, shared);
	if (error)
		return error;

	const struct image_kernel *info = kernel->info;
	size_t size = sizeof(struct launch_header) + info->parameter_size;
	unsigned char *bytes = calloc(1, size);
	if (!bytes)
		return rt_no_memory();
	for (uint32_t i = 0; i < info->parameter_count; i++) {
		const struct image_parameter *parameter = &info->parameters[i];

		if (parameter->size == 0)
			continue;
		if (!arguments || !arguments[i]) {
			free(bytes);
			return rt_invalid("argument %u is missing", i);
		}
		memcpy(bytes + sizeof(struct launch_header) + parameter->offset,
		    arguments[i], parameter->size);
	}
	*launch = (struct rt_launch){function, grid, block, shared, bytes,
	    .size = size};
	return cudaSuccess;
}

cudaError_t
rt_launch_prepare(struct rt_device *device, const struct rt_launch *launch)
{
	struct launch_header header;
	struct rt_kernel *kernel;
	struct rt_program *program;
	struct rt_plan plan;
	cudaError_t error = rt_kernel_find(launch->function, &kernel);

	if (!error)
		error = rt_header_provide(device, kernel, kernel->info->flags,
		    &header);
	if (!error)
		error = rt_plan_choose(device, kernel, launch, &plan);
	if (error)
		return error;
	rt_builders_meet(device, kernel, launch, &plan);
	return rt_program_get(kernel, device, &plan, &program);
}

static void
plan_for_any_launch(struct rt_plan *plan)
{
	rt_plan_for_any_block(plan);
	plan->inputs = false;
}

/*
 * A program whose kernels wait for it loads the later ones beforehand, as CUDA
 * tells it to.  Their blocks are not known yet, so this builds for any block.
 */
cudaError_t
rt_launch_preload(struct rt_device *device, struct rt_kernel *kernel)
{
	struct rt_launch launch = {.grid = {1, 1, 1}, .block = {32, 1, 1}};
	struct rt_program *program;
	struct rt_plan plan;

	if (!(device->quirks & RT_QUIRK_LOADS_WAIT))
		return cudaSuccess;
	launch.size =
	    sizeof(struct launch_header) + kernel->info->parameter_size;
	launch.arguments = calloc(1, launch.size);

	cudaError_t error = launch.arguments ? cudaSuccess : rt_no_memory();
	/* Not the output or the heap, whose sizes the program may yet set. */
	if (!error && kernel->info->flags & IMAGE_KERNEL_DATA)
		error = rt_module_instantiate(kernel->module, device);
	if (!error)
		error = rt_plan_choose(device, kernel, &launch, &plan);
	free(launch.arguments);
	if (error)
		return error;
	plan_for_any_launch(&plan);
	return rt_program_get(kernel, device, &plan, &program);
}

/* The program for any block, if building a better one could wait for work. */
static struct rt_program *
find_preloaded(const struct attempt *attempt, struct rt_plan plan)
{
	struct rt_device *device = attempt->stream->device;

	if (!(device->quirks & RT_QUIRK_LOADS_WAIT) || attempt->exact)
		return NULL;
	plan_for_any_launch(&plan);

	struct rt_program *program =
	    rt_program_find(attempt->kernel, device, &plan);
	return program && !program->building && program->kernel &&
		rt_streams_count_working(device)
	    ? program
	    : NULL;
}

static cudaError_t
provide_scratch(struct attempt *attempt, const struct rt_plan *plan)
{
	struct rt_stream *stream = attempt->stream;
	struct launch_header *header = &attempt->header;

	header->scratch_size = launch_scratch_size(attempt->kernel->info,
	    plan->variant, header->block, plan->lanes,
	    header->dynamic_shared_size, plan->stack_size);

	struct rt_crew crew = rt_crew_choose(stream->device, attempt->kernel,
	    plan->variant, attempt->launch, header->scratch_size);
	cudaError_t error = rt_scratch_provide(stream,
	    LAUNCH_TICKET_SIZE + crew.slots * header->scratch_size);

	attempt->workers = crew.workers;
	header->slots = crew.slots;
	if (!error)
		header->scratch = (uintptr_t)stream->scratch->address;
	return error;
}

static void
note_first_launch(struct attempt *attempt)
{
	if (attempt->first)
		return;
	attempt->first = true;
	attempt->stream->holds++;
	attempt->stream->device->context.holds++;
	attempt->kernel->module->holds++;
	if (rt_observer)
		rt_observer->building();
	attempt->progress = rt_progress_begin(attempt->kernel->info);
	attempt->stall = rt_stall_begin(attempt->stream);
	rt_process_save();
}

static void
end_first_launch(struct attempt *attempt)
{
	rt_stall_end(attempt->stall, attempt->event);
	rt_progress_end(attempt->progress);
	rt_process_restore();
	if (rt_observer)
		rt_observer->built(attempt->kernel->info->display_name);
	attempt->kernel->module->holds--;
	attempt->stream->device->context.holds--;
	attempt->stream->holds--;
}

static cudaError_t
choose_plan(struct attempt *attempt, struct rt_plan *plan)
{
	struct rt_device *device = attempt->stream->device;
	uint64_t generation;
	cudaError_t error;

	/* The scratch may take a new arena, and that takes another plan. */
	do {
		generation = device->context.memory.generation;
		error = rt_plan_choose(device, attempt->kernel, attempt->launch,
		    plan);
		if (!error && plan->lanes)
			error = provide_scratch(attempt, plan);
	} while (!error && generation != device->context.memory.generation);
	return error;
}

/* Other threads run during a build, so the plan is then made again. */
static cudaError_t
find_program(struct attempt *attempt)
{
	struct rt_device *device = attempt->stream->device;
	struct rt_plan plan;
	cudaError_t error;

	while (!(error = choose_plan(attempt, &plan))) {
		struct rt_program *program =
		    rt_program_find(attempt->kernel, device, &plan);

		if (!program)
			program = find_preloaded(attempt, plan);
		if (!program || !program->launched)
			note_first_launch(attempt);
		attempt->program = program;
		if (program && !program->building && program->kernel) {
			attempt->borrowed =
			    program->plan.block_x != plan.block_x;
			break;
		}
		rt_builders_meet(device, attempt->kernel, attempt->launch,
		    &plan);
		error =
		    rt_program_get(attempt->kernel, device, &plan, &program);
		if (error)
			break;
		rt_foresight_note(device, attempt->kernel->module);
	}
	return error;
}

static cl_int
enqueue_range(struct attempt *attempt)
{
	const struct launch_header *header = &attempt->header;
	struct rt_stream *stream = attempt->stream;
	bool warp = attempt->program->plan.lanes != 0;
	bool waits = attempt->kernel->info->flags & IMAGE_KERNEL_WAITS;
	size_t global[3] = {attempt->workers}, local[3] = {1, 1, 1};

	if (!warp)
		rt_plan_group(&attempt->program->plan, attempt->launch->block,
		    local);
	for (int i = 0; i < 3 && !warp; i++)
		global[i] = local[i] * header->grid[i];
	if (!rt_program_fits(attempt->program, local))
		return CL_INVALID_WORK_GROUP_SIZE;
	if (stream->device->cpu)
		rt_guard_launch(stream->device, &attempt->program->guarded,
		    warp && !waits);

	bool timed = attempt->stall || rt_observer;
	bool watched = timed || waits || attempt->loan;
	cl_event *kept = rt_commands_next(&stream->commands);

	if (timed)
		rt_clock_switch(stream->device, stream->queue, true);

	cl_int status = rt_cl.EnqueueNDRangeKernel(stream->queue,
	    attempt->program->kernel, warp ? 1 : 3, NULL, global, local, 0,
	    NULL, watched ? &attempt->event : kept);

	if (timed)
		rt_clock_switch(stream->device, stream->queue, false);
	if (status != CL_SUCCESS)
		return status;
	if (watched && kept)
		*kept = rt_marker_retain(attempt->event);

	cl_event last = kept ? *kept : NULL;

	rt_clock_watch(stream->device, attempt->event);
	if (rt_observer)
		rt_observer->launched(stream, attempt->kernel, attempt->launch,
		    attempt->event);
	rt_loan_queued(attempt->loan, attempt->event);
	attempt->loan = NULL;
	if (waits)
		rt_waits_watch(stream, attempt->kernel, attempt->event,
		    warp ? attempt->workers : 0);
	if (!attempt->stall)
		rt_marker_release(attempt->event);
	rt_stream_added(stream);
	stream->device->context.launches++;
	attempt->program->launched = true;
	attempt->kernel->threads_run += rt_launch_threads(attempt->launch);
	if (attempt->kernel->info->flags & IMAGE_KERNEL_LOG) {
		rt_marker_release(stream->output_marker);
		stream->output_marker = NULL;
		stream->output_serial = stream->serial;
		stream->device->context.output_unread = true;
	}
	if (last && stream->device->quirks & RT_QUIRK_HOST_CLOCK)
		rt_stream_set_tail(stream, rt_marker_retain(last));
	return stream->device->quirks & RT_QUIRK_EAGER
	    ? CL_SUCCESS
	    : rt_stream_flush(stream);
}

static cudaError_t
enqueue_with_memory(struct attempt *attempt, cl_int *status)
{
	struct rt_stream *stream = attempt->stream;
	struct rt_reach reach;

	rt_reach_find(stream->device, attempt->kernel, attempt->launch, &reach);

	cudaError_t error = rt_reach_before(stream, &reach, &attempt->loan);

	if (!error)
		*status = enqueue_range(attempt);
	/* Unless the launch has taken it. */
	rt_loan_queued(attempt->loan, NULL);
	attempt->loan = NULL;
	return error ? error : rt_reach_after(stream, &reach);
}

static bool
is_too_large(cl_int status)
{
	return status == CL_INVALID_WORK_GROUP_SIZE ||
	    status == CL_INVALID_WORK_ITEM_SIZE ||
	    status == CL_OUT_OF_RESOURCES;
}

/* Only trying tells whether a work-group fits; if not, another variant may. */
static cudaError_t
try_programs(struct attempt *attempt)
{
	const struct rt_launch *launch = attempt->launch;

	for (;;) {
		struct rt_temporaries temporaries = {0};
		cl_int status = CL_SUCCESS;
		cudaError_t error = find_program(attempt);

		memcpy(launch->arguments, &attempt->header,
		    sizeof attempt->header);
		if (!error && rt_observer)
			error = rt_observer->launching(attempt->stream,
			    attempt->kernel, attempt->program->plan.variant,
			    launch);
		if (!error)
			error = rt_arguments_set(attempt->program,
			    attempt->kernel, launch, &temporaries);
		if (!error)
			error = enqueue_with_memory(attempt, &status);
		rt_temporaries_release(&temporaries);
		if (error || !is_too_large(status))
			return error ? error
				     : rt_check(status, "launching a kernel");

		struct rt_program *program = attempt->program;
		if (attempt->borrowed) {
			attempt->exact = true;
			continue;
		}
		if (program->launched || !program->plan.variant ||
		    program->plan.lanes)
			return rt_fail(cudaErrorLaunchOutOfResources,
			    "the driver refused the launch: OpenCL error %d",
			    status);
		program->unfit = true;
	}
}

cudaError_t
rt_launch_enqueue(struct rt_stream *stream, const struct rt_launch *launch)
{
	struct rt_launch own = *launch;
	unsigned char *translated = NULL;
	struct attempt attempt = {
	    .stream = stream,
	    .launch = &own,
	    .header = rt_header_of(launch),
	};
	cudaError_t error = rt_kernel_find(launch->function, &attempt.kernel);

	if (error)
		return error;

	const struct image_kernel *info = attempt.kernel->info;
	bool starts_family = info->children.size && !launch->is_child;
	struct rt_twin_launch twin;
	bool debugged = rt_twin_find(stream->device,
	    attempt.kernel->module->image, info, &twin);

	rt_warn_of_host_pointers(stream->device, attempt.kernel, launch);
	if (!attempt.kernel->programs && !debugged)
		note_first_launch(&attempt);
	/* A twin may read a variable that was optimised out of the kernel. */
	error = rt_header_provide(stream->device, attempt.kernel,
	    debugged ? IMAGE_KERNEL_DATA : info->flags, &attempt.header);
	if (!error && info->barrier.size)
		error = rt_cooperation_begin(stream, attempt.kernel, launch);
	if (!error && starts_family)
		error = rt_requests_open(stream, attempt.kernel, launch);
	if (!error)
		error = rt_arguments_translate(stream->device, attempt.kernel,
		    launch, &translated);
	if (translated)
		own.arguments = translated;
	if (!error && debugged)
		error = rt_twin_enqueue(stream, &twin, &attempt.header,
		    own.arguments + sizeof attempt.header);
	else if (!error)
		error = try_programs(&attempt);
	if (!error && info->barrier.size)
		error = rt_cooperation_end(stream, launch);
	if (!error && starts_family)
		error = rt_children_follow(stream, attempt.kernel);
	if (attempt.first)
		end_first_launch(&attempt);
	free(translated);
	return error;
}
