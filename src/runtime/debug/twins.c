/* The program's twins, and their launches as tasks of a stream. */
#include "config.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "runtime/debug/debug.h"

/* Of the parameters: no less than any asks for. */
#define ALIGNMENT 256

struct registered {
	LIST_ENTRY(registered) link;
	const struct debug_twin *twin;
};

struct rt_grid *rt_running_grid;

static LIST_HEAD(, registered) twins;
/* Twins share their globals, so launches take turns. */
static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;

static bool
is_debugged(void)
{
	static atomic_int answer = -1;

	if (answer < 0)
		answer = rt_setting("HEDDLE_DEBUGGER") != NULL;
	return answer;
}

static void
add_twin(const struct debug_twin *twin)
{
	struct registered *item = malloc(sizeof *item);

	if (!item)
		return;
	item->twin = twin;
	LIST_INSERT_HEAD(&twins, item, link);
}

static void
remove_twin(const struct debug_twin *twin)
{
	struct registered *item;

	LIST_FOREACH(item, &twins, link)
		if (item->twin == twin) {
			LIST_REMOVE(item, link);
			free(item);
			return;
		}
}

uint64_t
rt_twin_serve(uint64_t return_address, uint64_t request,
    const uint64_t arguments[4])
{
	if (request == DEBUG_REGISTER || request == DEBUG_UNREGISTER) {
		if (!is_debugged())
			return 0;
		rt_lock();
		(request == DEBUG_REGISTER ? add_twin : remove_twin)(
		    (const struct debug_twin *)arguments[0]);
		rt_unlock();
		return 0;
	}

	struct rt_grid *grid = rt_running_grid;

	grid->in_kernel = false;
	if (request != DEBUG_RESUME)
		grid->thread->pc = return_address;

	uint64_t result = rt_coroutine_serve(grid, request, arguments);

	grid->thread->stopped = result == DEBUG_STOP;
	grid->in_kernel = true;
	return result;
}

/* Null if it has a twin that can run; else why not. */
static const char *
find(const struct image *image, const struct image_kernel *kernel,
    struct rt_twin_launch *launch)
{
	uint64_t key = debug_key(image);
	const struct registered *item;

	LIST_FOREACH(item, &twins, link)
		for (const struct debug_kernel *at = item->twin->kernels;
		    item->twin->key == key && at->name; at++)
			if (strcmp(at->name, kernel->name) == 0) {
				*launch = (struct rt_twin_launch){item->twin,
				    kernel, at->run};
				return at->run
				    ? NULL
				    : "it uses tensor cores or other PTX that the debugger lacks";
			}
	return "it was not compiled into the program with -G";
}

bool
rt_twin_find(const struct rt_device *device, const struct image *image,
    const struct image_kernel *kernel, struct rt_twin_launch *launch)
{
	static struct rt_table warned;

	if (!is_debugged())
		return false;

	const char *reason = device->cpu && device->host_shared
	    ? find(image, kernel, launch)
	    : "its device is not a CPU that shares the host's memory";

	if (reason && !rt_table_get(&warned, kernel) &&
	    rt_table_put(&warned, kernel, (void *)kernel))
		rt_warn("gdb cannot see into kernel %s, since %s",
		    kernel->display_name, reason);
	return !reason;
}

static cl_int
run_launch(void *data)
{
	struct rt_grid *grid = data;
	const struct debug_twin *twin = grid->launch.twin;
	struct rt_context *context = &grid->device->context;

	pthread_mutex_lock(&turn);
	rt_lock();
	grid->fault = context->fault;
	rt_unlock();
	grid->host_thread = gettid();
	twin->bind(grid->header.segments[IMAGE_SEGMENT_DEVICE],
	    grid->header.segments[IMAGE_SEGMENT_MANAGED]);
	memcpy(twin->grid_size, grid->header.grid, sizeof grid->header.grid);
	memcpy(twin->block_size, grid->header.block, sizeof grid->header.block);
	*twin->grid = rt_running_grid = grid;
	rt_grid_run(grid);
	*twin->grid = rt_running_grid = NULL;
	rt_lock();
	context->fault = context->fault ? context->fault : grid->fault;
	rt_unlock();
	pthread_mutex_unlock(&turn);
	return CL_SUCCESS;
}

static void
destroy(void *data)
{
	struct rt_grid *grid = data;

	free(grid->parameters);
	free(grid);
}

cudaError_t
rt_twin_enqueue(struct rt_stream *stream, const struct rt_twin_launch *launch,
    const struct launch_header *header, const void *parameters)
{
	size_t size = launch->kernel->parameter_size;
	struct rt_grid *grid = malloc(sizeof *grid);
	void *copy = aligned_alloc(ALIGNMENT, rt_round_up(size + 1, ALIGNMENT));

	if (!grid || !copy) {
		free(grid);
		free(copy);
		return rt_no_memory();
	}
	*grid = (struct rt_grid){.name = launch->kernel->display_name,
	    .coroutine_size = sizeof(struct rt_coroutine),
	    .launch = *launch,
	    .device = stream->device,
	    .header = *header,
	    .parameters = memcpy(copy, parameters, size),
	    .threads = header->block[0] * header->block[1] * header->block[2]};
	for (int i = 0; i < 3; i++) {
		grid->grid_size[i] = header->grid[i];
		grid->block_size[i] = header->block[i];
	}
	/* It is a gate, since it takes the lock, and may wait for the host. */
	return rt_task_enqueue(stream,
	    (struct rt_task){run_launch, destroy, grid, true});
}
