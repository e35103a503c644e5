/*
 * Child grids: carrying out what a kernel has asked for, once it has ended.
 * requests.c has the queue that it asks through.
 *
 * A grid that can make requests is a parent, and its requests in one stream are
 * a chain.  A chain runs up to the next parent in it, and then stands until that
 * parent is complete.  A parent is complete when its chains are, and after them
 * its chain of tail launches.
 *
 * The work goes in rounds: start every chain that can go on, wait for them all,
 * and read the new requests.  So the host waits once for each level of a tree of
 * grids, and not once for each grid.
 */
#include "config.h"

#include <stdlib.h>
#include <string.h>

#include "heddle/device/grid_layout.h"
#include "runtime/kernel/kernel.h"

struct parent {
	LIST_ENTRY(parent) link;
	struct chain
	    *chain; /* that it stands in; null if the host launched it */
	struct chain *tail;
	unsigned open_chains;
	unsigned depth; /* how many of its ancestors are pending */
	bool waits;	/* for an event, so it has one chain for all streams */
};

struct chain {
	LIST_ENTRY(chain) link;
	struct parent *owner;
	unsigned depth; /* of its grids */
	size_t next, size;
	_Alignas(16) unsigned char requests[];
};

LIST_HEAD(chains, chain);

/* All that descends from one launch by the host. */
struct family {
	struct rt_module *module;
	struct rt_block *queue;
	LIST_HEAD(, parent) parents;
	/* The latest first, which keeps the tree narrow. */
	struct chains ready;
	struct chains started; /* in this round, to their ends */
	/* The parents that run in this round, by their number in the queue. */
	struct parent *running[__HEDDLE_QUEUE_GRIDS];
	unsigned running_count;
};

static cudaError_t
add_parent(struct family *family, struct chain *chain)
{
	struct parent *parent = malloc(sizeof *parent);

	if (!parent)
		return rt_no_memory();
	*parent =
	    (struct parent){.chain = chain, .depth = chain ? chain->depth : 0};
	LIST_INSERT_HEAD(&family->parents, parent, link);
	family->running[family->running_count++] = parent;
	return cudaSuccess;
}

/* Goes on to its tail launches, or lets the chain that it stands in go on. */
static void
settle(struct family *family, struct parent *parent)
{
	if (parent->open_chains)
		return;
	if (parent->tail) {
		LIST_INSERT_HEAD(&family->ready, parent->tail, link);
		parent->tail = NULL;
		parent->open_chains = 1;
		return;
	}
	if (parent->chain)
		LIST_INSERT_HEAD(&family->ready, parent->chain, link);
	LIST_REMOVE(parent, link);
	free(parent);
}

/* Takes the chain, which is in no list. */
static cudaError_t
start_chain(struct family *family, struct chain *chain,
    struct rt_stream *stream)
{
	cudaError_t error = cudaSuccess;

	while (!error && chain->next < chain->size) {
		const struct __heddle_request *request =
		    (const void *)(chain->requests + chain->next);
		struct rt_child child = {.module = family->module,
		    .queue = family->queue,
		    .grid = family->running_count,
		    .depth = chain->depth};

		chain->next += request->size;
		error = rt_request_enqueue(stream, request, &child);
		if (!error && child.is_parent) {
			error = add_parent(family, chain);
			if (!error)
				return cudaSuccess;
		}
	}
	LIST_INSERT_HEAD(&family->started, chain, link);
	return error;
}

/* A request, and the chain that it belongs in. */
struct entry {
	const struct __heddle_request *request;
	uint64_t keys[3]; /* its parent's number, its stream, and its block */
};

static struct entry
entry_for(const struct family *family, const struct __heddle_request *request)
{
	uint64_t stream = request->stream, block = 0;

	if (stream == (uintptr_t)cudaStreamTailLaunch)
		block = 0;
	else if (stream == (uintptr_t)cudaStreamFireAndForget)
		block = (uintptr_t)request;
	else if (family->running[request->grid]->waits)
		stream = 0;
	else if (stream <= (uintptr_t)cudaStreamPerThread)
		stream = 0, block = request->block;
	return (struct entry){request, {request->grid, stream, block}};
}

static int
compare_chains(const struct entry *a, const struct entry *b)
{
	for (size_t i = 0; i < RT_COUNT(a->keys); i++)
		if (a->keys[i] != b->keys[i])
			return a->keys[i] < b->keys[i] ? -1 : 1;
	return 0;
}

static int
compare_entries(const void *first, const void *second)
{
	const struct entry *a = first, *b = second;
	int order = compare_chains(a, b);

	return order ? order
		     : (a->request > b->request) - (a->request < b->request);
}

static cudaError_t
add_chain(struct family *family, const struct entry *entries, size_t count)
{
	struct parent *parent = family->running[entries->request->grid];
	bool is_tail = entries->keys[1] == (uintptr_t)cudaStreamTailLaunch;
	size_t size = 0;

	for (size_t i = 0; i < count; i++)
		size += entries[i].request->size;

	struct chain *chain = malloc(sizeof *chain + size);

	if (!chain)
		return rt_no_memory();
	*chain =
	    (struct chain){.owner = parent, .depth = parent->depth + !is_tail};
	for (size_t i = 0; i < count; i++) {
		memcpy(chain->requests + chain->size, entries[i].request,
		    entries[i].request->size);
		chain->size += entries[i].request->size;
	}
	if (is_tail) {
		parent->tail = chain;
	} else {
		parent->open_chains++;
		LIST_INSERT_HEAD(&family->ready, chain, link);
	}
	return cudaSuccess;
}

/* From the last back, so that the first chain is the first to start. */
static cudaError_t
add_chains(struct family *family, const struct rt_requests *requests)
{
	struct entry *entries = calloc(requests->count + 1, sizeof *entries);
	cudaError_t error = cudaSuccess;

	if (!entries)
		return rt_no_memory();
	for (size_t i = 0; i < requests->count; i++)
		family->running[requests->items[i]->grid]->waits |=
		    requests->items[i]->kind == __heddle_request_wait;
	for (size_t i = 0; i < requests->count; i++)
		entries[i] = entry_for(family, requests->items[i]);
	qsort(entries, requests->count, sizeof *entries, compare_entries);
	for (size_t end = requests->count, first; end && !error; end = first) {
		first = end - 1;
		while (first &&
		    !compare_chains(&entries[first - 1], &entries[first]))
			first--;
		error = add_chain(family, entries + first, end - first);
	}
	free(entries);
	return error;
}

/* Once the round's work has ended. */
static cudaError_t
end_round(struct family *family)
{
	struct chain *chain = LIST_FIRST(&family->started);
	struct rt_requests requests;

	LIST_INIT(&family->started);
	for (struct chain *next; chain; chain = next) {
		next = LIST_NEXT(chain, link);
		chain->owner->open_chains--;
		settle(family, chain->owner);
		free(chain);
	}
	if (!family->running_count)
		return cudaSuccess;

	cudaError_t error =
	    rt_requests_take(family->queue, family->running_count, &requests);

	if (!error)
		error = add_chains(family, &requests);
	rt_requests_free(&requests);
	while (family->running_count)
		settle(family, family->running[--family->running_count]);
	return error;
}

static cudaError_t
run_round(struct rt_steering *steering, struct family *family)
{
	unsigned width = rt_min(steering->device->compute_units, RT_HELPERS);
	cudaError_t error = cudaSuccess;

	for (unsigned i = 0; !error && !LIST_EMPTY(&family->ready) &&
	    family->running_count < __HEDDLE_QUEUE_GRIDS;
	    i++) {
		struct chain *chain = LIST_FIRST(&family->ready);
		struct rt_stream *stream;

		error = rt_steering_stream(steering, i % width, &stream);
		if (error)
			break;
		LIST_REMOVE(chain, link);
		error = start_chain(family, chain, stream);
	}
	return error ? error : rt_steering_wait(steering);
}

static cudaError_t
steer(struct rt_steering *steering, void *data)
{
	struct family *family = data;
	cudaError_t error = add_parent(family, NULL);

	while (!error && !(error = end_round(family)) &&
	    !LIST_EMPTY(&family->ready))
		error = run_round(steering, family);
	return error;
}

static void
free_chains(struct chains *chains)
{
	for (struct chain *chain = LIST_FIRST(chains), *next; chain;
	    chain = next) {
		next = LIST_NEXT(chain, link);
		free(chain);
	}
}

/* Only a failure leaves anything in it. */
static void
free_family(void *data)
{
	struct family *family = data;
	struct parent *parent = LIST_FIRST(&family->parents);

	for (struct parent *next; parent; parent = next) {
		next = LIST_NEXT(parent, link);
		free(parent->chain);
		free(parent->tail);
		free(parent);
	}
	free_chains(&family->ready);
	free_chains(&family->started);
	free(family);
}

cudaError_t
rt_children_follow(struct rt_stream *stream, const struct rt_kernel *kernel)
{
	struct family *family = calloc(1, sizeof *family);

	if (!family)
		return rt_no_memory();
	family->module = kernel->module;
	family->queue = stream->requests;
	return rt_steering_enqueue(stream,
	    (struct rt_steerer){steer, free_family, family});
}
