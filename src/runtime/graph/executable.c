/*
 * Making executable graphs.  One is a private clone with its nodes put in order
 * and dealt out to queues, which launch_graph.c runs side by side.
 */
#include "config.h"

#include <stdio.h>
#include <stdlib.h>

#include "runtime/graph/graph.h"

/*
 * An edge between queues costs as much as two small kernels, so a graph with
 * nothing else to overlap uses queues only with this many nodes to each edge.
 */
#define NODES_PER_CROSSING 8
/* Series must save a replay this many launches, to be worth another build. */
#define MIN_SAVINGS 3

static bool
is_wait(const struct rt_node *node)
{
	return node->operation.type == cudaGraphNodeTypeWaitEvent ||
	    node->operation.type == cudaGraphNodeTypeExtSemaphoreWait;
}

/*
 * Puts a node after all that it depends on, and otherwise in the order of
 * creation, except that a wait goes as late as it can: it then
 * holds back nothing in its queue that does not depend on it.
 */
static cudaError_t
sort(struct rt_graph *graph)
{
	size_t *waiting = calloc(graph->count + 1, sizeof *waiting);
	struct rt_node **order =
	    (struct rt_node **)calloc(graph->count + 1, sizeof *order);
	size_t ready = 0, late = graph->count;
	cudaError_t error = waiting && order ? cudaSuccess : rt_no_memory();

#define MAKE_READY(node) (order[is_wait(node) ? --late : ready++] = (node))
	for (size_t i = 0; !error && i < graph->count; i++) {
		waiting[i] = graph->nodes[i]->predecessors.count;
		if (waiting[i] == 0)
			MAKE_READY(graph->nodes[i]);
	}
	for (size_t done = 0; !error && done < graph->count; done++) {
		if (done == ready && late < graph->count)
			order[ready++] = order[late++];
		if (done == ready) {
			error = rt_invalid("the graph has a cycle");
			break;
		}
		for (size_t i = 0; i < order[done]->successors.count; i++) {
			struct rt_node *next =
			    rt_node_at(&order[done]->successors, i);

			if (--waiting[next->index] == 0)
				MAKE_READY(next);
		}
	}
#undef MAKE_READY
	free(waiting);
	graph->order = order;
	return error;
}

static bool
may_be_in_body(enum cudaGraphNodeType type)
{
	return type == cudaGraphNodeTypeKernel ||
	    type == cudaGraphNodeTypeMemcpy ||
	    type == cudaGraphNodeTypeMemset || type == cudaGraphNodeTypeEmpty ||
	    type == cudaGraphNodeTypeGraph ||
	    type == cudaGraphNodeTypeConditional;
}

/* Sorts the graph and its children, and builds their kernels. */
static cudaError_t
prepare(struct rt_graph *graph, struct rt_device *device, bool in_body,
    cudaGraphNode_t *culprit)
{
	cudaError_t error = rt_conditions_are_used(graph)
	    ? sort(graph)
	    : rt_invalid("a conditional handle has no node");

	for (size_t i = 0; i < graph->count && !error; i++) {
		const struct rt_node *node = graph->nodes[i];
		enum cudaGraphNodeType type = node->operation.type;

		for (unsigned j = 0; j < node->child_count && !error; j++)
			error = prepare(node->children[j], device,
			    in_body || type == cudaGraphNodeTypeConditional,
			    culprit);
		if (in_body && !may_be_in_body(type))
			error = rt_invalid(
			    "a conditional node's body cannot have such a node");
		else if (type == cudaGraphNodeTypeKernel)
			error =
			    rt_launch_prepare(device, &node->operation.launch);
		if (error)
			*culprit = node->original;
	}
	return error;
}

struct members {
	struct rt_member list[RT_SERIES_MEMBERS];
	unsigned count;
	size_t savings; /* how many launches series would save */
};

static void
add_member(struct members *members, struct rt_member member)
{
	for (unsigned i = 0; i < members->count; i++)
		if (members->list[i].program == member.program)
			return;
	if (members->count < RT_SERIES_MEMBERS)
		members->list[members->count++] = member;
}

static void
find_members(const struct rt_graph *graph, struct rt_device *device,
    struct members *members)
{
	struct rt_member last = {0}, member;

	for (size_t i = 0; i < graph->count; i++, last = member) {
		const struct rt_node *node = graph->order[i];

		for (unsigned j = 0; j < node->child_count; j++)
			find_members(node->children[j], device, members);
		member.program = NULL;
		if (node->operation.type != cudaGraphNodeTypeKernel ||
		    !rt_series_member(device, &node->operation.launch,
			&member) ||
		    !last.program)
			continue;
		add_member(members, last);
		add_member(members, member);
		members->savings++;
	}
}

static uint64_t
build_series(const struct rt_graph *graph, struct rt_device *device)
{
	struct members members = {0};

	if (rt_series_suit(device))
		find_members(graph, device, &members);
	return members.savings >= MIN_SAVINGS
	    ? rt_series_build(device, members.list, members.count)
	    : 0;
}

static bool
can_overlap_kernels(const struct rt_node *node)
{
	enum cudaGraphNodeType type = node->operation.type;

	return type == cudaGraphNodeTypeMemcpy ||
	    type == cudaGraphNodeTypeHost || is_wait(node) || node->child_count;
}

/* A node goes on in a queue that a dependency ends.  Returns how many queues. */
static unsigned
assign_queues(const struct rt_graph *graph)
{
	const struct rt_node *ends[RT_GRAPH_QUEUES] = {0};
	size_t branches = 0, crossings = 0;
	bool worthwhile = false;

	for (size_t i = 0; i < graph->count; i++) {
		struct rt_node *node = graph->order[i];

		node->queue = RT_GRAPH_QUEUES;
		for (size_t j = 0; j < node->predecessors.count; j++) {
			const struct rt_node *earlier =
			    rt_node_at(&node->predecessors, j);

			if (ends[earlier->queue] == earlier &&
			    earlier->queue < node->queue)
				node->queue = earlier->queue;
		}
		if (node->queue == RT_GRAPH_QUEUES)
			node->queue = branches++ % RT_GRAPH_QUEUES;
		ends[node->queue] = node;
		for (size_t j = 0; j < node->predecessors.count; j++) {
			struct rt_node *earlier =
			    rt_node_at(&node->predecessors, j);

			earlier->signals |= earlier->queue != node->queue;
			crossings += earlier->queue != node->queue;
		}
		worthwhile |= can_overlap_kernels(node);
	}

	unsigned queues = rt_max(rt_min(branches, RT_GRAPH_QUEUES), 1);
	crossings += 2 * (queues - 1); /* to start and to finish */
	return worthwhile || crossings * NODES_PER_CROSSING <= graph->count
	    ? queues
	    : 1;
}

cudaError_t
rt_exec_create(struct rt_graph *graph, struct rt_device *device,
    unsigned long long flags, cudaGraphExec_t *result, cudaGraphNode_t *culprit)
{
	struct rt_graph *clone = NULL;
	cudaGraph_t handle = graph->handle;

	/* Two would share their conditions. */
	if (rt_graph_is_conditional(graph) &&
	    (graph->parent || rt_handle_object(RT_EXEC, graph->instance)))
		return rt_fail(cudaErrorNotSupported,
		    "a graph with a conditional node can have one instance at a time");

	cudaError_t error = rt_graph_clone(graph, &clone);

	if (!error)
		error = prepare(clone, device, false, culprit);

	uint64_t series = error ? 0 : build_series(clone, device);
	struct rt_exec *exec = error ? NULL : calloc(1, sizeof *exec);
	cudaGraphExec_t made = exec ? rt_handle_create(RT_EXEC, exec) : NULL;
	if (!made) {
		free(exec);
		rt_graph_destroy(clone);
		return error ? error : rt_no_memory();
	}
	exec->graph = clone;
	exec->flags = flags;
	exec->queues = assign_queues(clone);
	exec->series = series;
	exec->holds_things = rt_graph_holds_things(clone);
	/* Another thread may have destroyed it during a build. */
	if (rt_handle_object(RT_GRAPH, handle))
		graph->instance = made;
	*result = made;
	return cudaSuccess;
}

cudaError_t
rt_exec_find(cudaGraphExec_t handle, struct rt_exec **exec)
{
	while ((*exec = rt_handle_object(RT_EXEC, handle)) && (*exec)->holds)
		rt_pause();
	return *exec ? cudaSuccess : rt_invalid("not a live executable graph");
}

cudaError_t
rt_exec_find_idle(cudaGraphExec_t handle, struct rt_exec **exec)
{
	cudaError_t error;

	while (!(error = rt_exec_find(handle, exec)) && (*exec)->steerings)
		rt_pause();
	return error;
}

static struct rt_node *
find_clone(const struct rt_graph *graph, cudaGraphNode_t original)
{
	struct rt_node *found = rt_table_get(&graph->clones, original);

	for (size_t i = 0; i < graph->count && !found; i++)
		for (unsigned j = 0; j < graph->nodes[i]->child_count && !found;
		    j++)
			found =
			    find_clone(graph->nodes[i]->children[j], original);
	return found;
}

cudaError_t
rt_exec_node(cudaGraphExec_t handle, cudaGraphNode_t original,
    struct rt_node **node)
{
	struct rt_exec *exec;
	cudaError_t error = rt_exec_find_idle(handle, &exec);

	if (error)
		return error;
	*node = find_clone(exec->graph, original);
	return *node
	    ? cudaSuccess
	    : rt_invalid("the node was not instantiated in this graph");
}

void
rt_exec_retire(struct rt_graph *graph, cudaEvent_t launched)
{
	struct rt_event *event = rt_handle_object(RT_EVENT, launched);

	if (event && rt_graph_holds_things(graph) &&
	    !rt_device_use(event->device))
		(void)rt_event_wait(event); /* a failure is sticky */
	rt_graph_destroy(graph);
}

void
rt_exec_destroy(struct rt_exec *exec)
{
	rt_exec_retire(exec->graph, exec->launched);
	rt_event_destroy(exec->launched);
	free(exec);
}
