/*
 * Which coroutine runs next.  In a round, each thread of a block that can run
 * has a turn.  Blocks run one after another, unless one seems to wait for the
 * others, or gdb asks for a thread.
 *
 * gdb asks by filling in the grid's "wanted" and sending SIGURG.  The handler runs
 * on the stack of the thread that was stopped, and yields from there.
 */
#include "config.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "runtime/debug/debug.h"

#define WARP_SIZE 32
/* After so many rounds with a poll, a block gives way to another. */
#define PATIENCE 256
/* Each stack takes two of the 65,530 mappings that Linux allows. */
#define MAX_THREADS 24576

void
rt_coroutine_yield(struct rt_grid *grid)
{
	swapcontext(&grid->thread->context, &grid->scheduler);
}

uint64_t
rt_coroutine_wait(struct rt_grid *grid)
{
	struct rt_coroutine *thread = grid->thread;

	while (!thread->visited && thread->state != RT_THREAD_READY)
		rt_coroutine_yield(grid);
	if (!thread->visited)
		return thread->result;
	thread->visited = false;
	return DEBUG_STOP;
}

uint64_t
rt_coroutine_poll(struct rt_grid *grid)
{
	grid->polled = true;
	grid->thread->result = 0;
	rt_coroutine_yield(grid);
	return rt_coroutine_wait(grid);
}

void
rt_coroutine_exit(struct rt_grid *grid)
{
	grid->in_kernel = false;
	grid->thread->state = RT_THREAD_EXITED;
	grid->block->live--;
	setcontext(&grid->scheduler);
}

static void
start_thread(void)
{
	struct rt_grid *grid = rt_running_grid;

	grid->thread->state = RT_THREAD_READY;
	grid->in_kernel = true;
	grid->launch.run(grid->parameters);
	rt_coroutine_exit(grid);
}

static void
interrupt(int number)
{
	struct rt_grid *grid = rt_running_grid;

	(void)number;
	if (!grid || !grid->switching || !grid->in_kernel)
		return;
	grid->in_kernel = false;
	rt_coroutine_yield(grid);
	grid->thread->interrupted = 0;
	grid->in_kernel = true;
}

/* Copies shared memory out or in, unless saved is null.  Gives its size. */
static size_t
copy_shared(const struct rt_grid *grid, char *saved, bool out)
{
	const struct debug_twin *twin = grid->launch.twin;
	size_t done = 0;

	for (const struct debug_variable *at = twin->shared;; at++) {
		char *start = at->start ? at->start : twin->dynamic_shared;
		size_t size =
		    at->start ? at->size : grid->header.dynamic_shared_size;

		if (saved)
			memcpy(out ? saved + done : start,
			    out ? start : saved + done, size);
		done += size;
		if (!at->start)
			return done;
	}
}

static void
set_index(uint32_t *index, uint64_t rank, const uint64_t *size)
{
	index[0] = rank % size[0];
	index[1] = rank / size[0] % size[1];
	index[2] = rank / size[0] / size[1];
}

static void
enter_block(struct rt_grid *grid, struct rt_resident *block)
{
	if (grid->block == block)
		return;
	if (grid->block)
		copy_shared(grid, grid->block->shared, true);
	/* One that has yet to run finds what the last one left. */
	if (block->polls)
		copy_shared(grid, block->shared, false);
	block->polls = 1;
	grid->block = block;
	grid->running.block = block->rank;
	set_index(grid->launch.twin->block_index, block->rank, grid->grid_size);
}

static void
resume(struct rt_grid *grid, unsigned rank)
{
	struct rt_coroutine *thread = &grid->block->threads[rank];

	if (thread->state == RT_THREAD_NEW) {
		getcontext(&thread->context);
		thread->context.uc_stack =
		    (stack_t){.ss_sp = grid->block->stacks +
			    rank * RT_COROUTINE_STACK,
			.ss_size = RT_COROUTINE_STACK};
		makecontext(&thread->context, start_thread, 0);
	}
	grid->thread = thread;
	grid->running.thread = rank;
	set_index(grid->launch.twin->thread_index, rank, grid->block_size);
	swapcontext(&grid->scheduler, &thread->context);
}

static void
destroy_blocks(const struct rt_grid *grid, struct rt_resident *block)
{
	for (struct rt_resident *next; block; block = next) {
		next = block->next;
		if (block->stacks != MAP_FAILED)
			munmap(block->stacks,
			    grid->threads * RT_COROUTINE_STACK);
		free(block->threads);
		free(block->shared);
		free(block);
	}
}

static struct rt_resident *
create_block(const struct rt_grid *grid)
{
	struct rt_resident *block = calloc(1, sizeof *block);

	if (!block)
		return NULL;
	block->threads = calloc(grid->threads, sizeof *block->threads);
	block->shared = malloc(copy_shared(grid, NULL, false) + 1);
	block->stacks = mmap(NULL, grid->threads * RT_COROUTINE_STACK,
	    PROT_READ | PROT_WRITE,
	    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);

	bool made =
	    block->threads && block->shared && block->stacks != MAP_FAILED;

	for (unsigned i = 0; made && i < grid->threads; i++)
		made = mprotect(block->stacks + i * RT_COROUTINE_STACK,
			   sysconf(_SC_PAGESIZE), PROT_NONE) == 0;
	if (made)
		return block;
	destroy_blocks(grid, block);
	return NULL;
}

/* It goes to the front of the residents. */
static void
start_block(struct rt_grid *grid, uint64_t rank)
{
	struct rt_resident *block =
	    grid->spares ? grid->spares : create_block(grid);

	if (!block) {
		rt_warn("there is no memory for the threads of %s", grid->name);
		grid->fault = cudaErrorLaunchOutOfResources;
		return;
	}
	grid->spares = block->next;
	memset(block->threads, 0, grid->threads * sizeof *block->threads);
	block->rank = rank;
	block->live = grid->threads;
	block->polls = 0;
	block->next = grid->residents;
	grid->residents = block;
}

static bool
is_early(const struct rt_grid *grid, uint64_t rank)
{
	for (uint64_t i = 0; i < grid->early_count; i++)
		if (grid->early[i] == rank)
			return true;
	return false;
}

static void
start_next_block(struct rt_grid *grid)
{
	const uint64_t *size = grid->grid_size;

	while (is_early(grid, grid->next_block))
		grid->next_block++;
	if (grid->next_block < size[0] * size[1] * size[2])
		start_block(grid, grid->next_block++);
}

/* Brings the block to the front, starting it if need be; false if it is over. */
static bool
fetch_block(struct rt_grid *grid, uint64_t rank)
{
	for (struct rt_resident **at = &grid->residents; *at;
	    at = &(*at)->next) {
		struct rt_resident *block = *at;

		if (block->rank != rank)
			continue;
		*at = block->next;
		block->next = grid->residents;
		grid->residents = block;
		return true;
	}
	if (rank < grid->next_block || is_early(grid, rank))
		return false;

	uint64_t *early =
	    reallocarray(grid->early, grid->early_count + 1, sizeof *early);

	if (!early)
		return false;
	early[grid->early_count++] = rank;
	grid->early = early;
	start_block(grid, rank);
	return !grid->fault;
}

/* For the threads from first to end; false if none could run or be woken. */
static bool
run_round(struct rt_grid *grid, unsigned first, unsigned end)
{
	struct rt_coroutine *threads = grid->block->threads;
	bool switching = grid->switching, moved = false;

	for (unsigned i = first; i < end; i++) {
		if (threads[i].state > RT_THREAD_READY)
			continue;
		resume(grid, i);
		moved = true;
		if (grid->fault || grid->switching != switching)
			return true;
	}
	for (unsigned i = first; i < end; i += WARP_SIZE)
		moved |= rt_warp_meet(threads + i, end - i);
	return rt_block_meet(threads, grid->threads) || moved;
}

/*
 * Runs the wanted thread, and others only while it waits for them.  In the block
 * that gdb came from that is only its own warp, so that the rest stay as they
 * are.  If it cannot go on, it stops where it waits.
 */
static void
serve_gdb(struct rt_grid *grid, unsigned *steps)
{
	struct rt_focus wanted = grid->wanted, origin = grid->origin;
	struct rt_coroutine *thread = fetch_block(grid, wanted.block)
	    ? &grid->residents->threads[wanted.thread]
	    : NULL;
	unsigned first = 0, end = grid->threads;

	if (!thread || thread->state == RT_THREAD_EXITED) {
		grid->switching = memcmp(&wanted, &origin, sizeof origin) != 0;
		grid->wanted = origin;
		*steps = 0;
		return;
	}
	enter_block(grid, grid->residents);
	if (wanted.block == origin.block) {
		first = wanted.thread / WARP_SIZE * WARP_SIZE;
		end = origin.thread / WARP_SIZE == first / WARP_SIZE ||
			thread->state == RT_THREAD_AT_BARRIER
		    ? first
		    : rt_min(end, first + WARP_SIZE);
	}
	if (++*steps < PATIENCE * PATIENCE && thread->state > RT_THREAD_READY &&
	    run_round(grid, first, end))
		return;
	/* gdb has a breakpoint for one that it has set aside. */
	thread->visited = !thread->interrupted &&
	    (*steps >= PATIENCE * PATIENCE || thread->state > RT_THREAD_READY);
	resume(grid, wanted.thread);
	*steps = memcmp(&wanted, &grid->wanted, sizeof wanted) ? 0 : *steps;
}

/* The first resident goes to the back, and another block may start. */
static void
give_way(struct rt_grid *grid)
{
	struct rt_resident *block = grid->residents, **end = &grid->residents;
	unsigned threads = grid->threads;

	for (*end = block->next; *end; end = &(*end)->next)
		threads += grid->threads;
	*end = block;
	block->next = NULL;
	block->polls = 1;
	if (threads + grid->threads <= MAX_THREADS &&
	    grid->residents->rank <= block->rank)
		start_next_block(grid);
}

static void
run_first_resident(struct rt_grid *grid)
{
	struct rt_resident *block = grid->residents;

	enter_block(grid, block);
	grid->polled = false;
	run_round(grid, 0, grid->threads);
	block->polls += grid->polled;
	if (!block->live) {
		grid->residents = block->next;
		block->next = grid->spares;
		grid->spares = block;
		grid->block = NULL;
	} else if (block->polls > PATIENCE) {
		give_way(grid);
	}
}

void
rt_grid_run(struct rt_grid *grid)
{
	struct sigaction action = {.sa_handler = interrupt,
	    .sa_flags = SA_NODEFER | SA_RESTART};
	struct sigaction old;
	unsigned steps = 0;

	sigaction(SIGURG, &action, &old);
	while (!grid->fault) {
		if (!grid->residents)
			start_next_block(grid);
		if (!grid->residents)
			break;
		if (grid->switching) {
			serve_gdb(grid, &steps);
		} else {
			steps = 0;
			run_first_resident(grid);
		}
	}
	sigaction(SIGURG, &old, NULL);
	destroy_blocks(grid, grid->residents);
	destroy_blocks(grid, grid->spares);
	grid->residents = grid->spares = NULL;
	free(grid->early);
}
