/*
 * Conditional nodes.  A condition is a word of device memory, and its handle is
 * that word's address.  When a launch comes to the node, the host reads the word
 * and queues the body that it picks (see stream/steering.c).
 */
#include "config.h"

#include <stdlib.h>

#include "runtime/graph/graph.h"

cudaError_t
rt_condition_create(struct rt_graph *graph, struct rt_device *device,
    const unsigned *initial, cudaGraphConditionalHandle *handle)
{
	struct rt_block *block;
	cudaError_t error = rt_block_allocate_internal(device, RT_KIND_DEVICE,
	    sizeof *initial, sizeof *initial, &block);

	if (error)
		return error;
	error = rt_graph_keep(graph,
	    (struct rt_belonging){.condition = rt_held_of(block),
		.resets = initial != NULL,
		.initial = initial ? *initial : 0});
	if (!error)
		*handle = (uintptr_t)block->address;
	rt_block_release(block);
	return error;
}

/* It may belong to any graph that this one is a body in. */
static struct rt_belonging *
find_condition(const struct rt_graph *graph, cudaGraphConditionalHandle handle)
{
	for (; graph && handle; graph = graph->parent)
		for (size_t i = 0; i < graph->belonging_count; i++)
			if ((uintptr_t)graph->belongings[i].condition.address ==
			    handle)
				return &graph->belongings[i];
	return NULL;
}

static size_t
count_uses(const struct rt_graph *graph, const void *condition)
{
	size_t uses = 0;

	for (size_t i = 0; i < graph->count; i++) {
		const struct rt_node *node = graph->nodes[i];

		uses += node->operation.type == cudaGraphNodeTypeConditional &&
		    node->operation.choice.condition.address == condition;
		for (unsigned j = 0; j < node->child_count; j++)
			uses += count_uses(node->children[j], condition);
	}
	return uses;
}

cudaError_t
rt_conditional_describe(const struct rt_graph *graph,
    const struct cudaConditionalNodeParams *given,
    struct rt_operation *operation)
{
	static const unsigned most_bodies[] = {[cudaGraphCondTypeIf] = 2,
	    [cudaGraphCondTypeWhile] = 1,
	    [cudaGraphCondTypeSwitch] = UINT_MAX};
	const struct rt_belonging *found = find_condition(graph, given->handle);

	if ((unsigned)given->type >= RT_COUNT(most_bodies) || !given->size ||
	    given->size > most_bodies[given->type])
		return rt_invalid("bad type of condition, or number of bodies");
	if (!found)
		return rt_invalid("the handle was not made for this graph");
	while (graph->parent)
		graph = graph->parent;
	if (count_uses(graph, found->condition.address))
		return rt_invalid("another node has the handle");
	*operation = (struct rt_operation){.type = cudaGraphNodeTypeConditional,
	    .choice = {found->condition, given->type, given->size}};
	return cudaSuccess;
}

bool
rt_conditions_are_used(const struct rt_graph *graph)
{
	for (size_t i = 0; i < graph->belonging_count; i++) {
		const void *condition = graph->belongings[i].condition.address;

		if (condition && !count_uses(graph, condition))
			return false;
	}
	return true;
}

cudaError_t
rt_conditions_reset(struct rt_stream *stream, const struct rt_graph *graph)
{
	cudaError_t error = cudaSuccess;

	for (size_t i = 0; i < graph->belonging_count && !error; i++) {
		const struct rt_belonging *item = &graph->belongings[i];

		if (item->resets)
			error = rt_fill_enqueue(stream,
			    &(struct cudaMemsetParams){item->condition.address,
				0, item->initial, sizeof item->initial, 1, 1});
	}
	for (size_t i = 0; i < graph->count; i++)
		for (unsigned j = 0; j < graph->nodes[i]->child_count && !error;
		    j++)
			error = rt_conditions_reset(stream,
			    graph->nodes[i]->children[j]);
	return error;
}

struct choice {
	struct rt_exec *exec;
	const struct rt_node *node;
	const struct rt_block *condition;
};

/* Null if none is to run. */
static const struct rt_graph *
pick_body(const struct rt_node *node, unsigned value)
{
	unsigned index = node->operation.choice.type == cudaGraphCondTypeSwitch
	    ? value
	    : value == 0;

	return index < node->child_count ? node->children[index] : NULL;
}

static cudaError_t
steer(struct rt_steering *steering, void *data)
{
	const struct choice *choice = data;
	struct rt_stream *stream;
	cudaError_t error = rt_steering_stream(steering, 0, &stream);

	while (!error) {
		unsigned value = 0;

		error = rt_check(rt_block_read(choice->condition, 0, &value,
				     sizeof value),
		    "reading a condition");

		const struct rt_graph *body = pick_body(choice->node, value);

		if (error || !body)
			break;
		error = rt_graph_enqueue(stream, choice->exec, body);
		if (choice->node->operation.choice.type !=
		    cudaGraphCondTypeWhile)
			break;
		if (!error)
			error = rt_steering_wait(steering);
		/* A body with no work has not let other threads run. */
		if (!error && !body->count)
			rt_pause();
	}
	return error;
}

static void
free_choice(void *data)
{
	struct choice *choice = data;

	choice->exec->steerings--;
	free(choice);
}

cudaError_t
rt_conditional_enqueue(struct rt_stream *stream, struct rt_exec *exec,
    const struct rt_node *node)
{
	const struct rt_block *condition =
	    rt_held_block(node->operation.choice.condition);

	if (!condition || condition->device != stream->device)
		return rt_invalid(
		    "the condition is another device's, or went in a reset");

	struct choice *choice = malloc(sizeof *choice);

	if (!choice)
		return rt_no_memory();
	*choice = (struct choice){exec, node, condition};
	exec->steerings++;
	return rt_steering_enqueue(stream,
	    (struct rt_steerer){steer, free_choice, choice});
}
