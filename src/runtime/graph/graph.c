/* Graphs as structure: nodes, edges and clones. */
#include "config.h"

#include <stdlib.h>

#include "runtime/graph/graph.h"

bool
rt_nodes_add(struct rt_nodes *nodes, cudaGraphNode_t node)
{
	if (nodes->count == nodes->room) {
		size_t room = 2 * nodes->room + 2;
		cudaGraphNode_t *items =
		    realloc(nodes->items, room * sizeof *items);

		if (!items)
			return false;
		nodes->items = items;
		nodes->room = room;
	}
	nodes->items[nodes->count++] = node;
	return true;
}

bool
rt_nodes_contain(const struct rt_nodes *nodes, cudaGraphNode_t node)
{
	for (size_t i = 0; i < nodes->count; i++)
		if (nodes->items[i] == node)
			return true;
	return false;
}

bool
rt_nodes_merge(struct rt_nodes *nodes, const cudaGraphNode_t *others,
    size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (!rt_nodes_contain(nodes, others[i]) &&
		    !rt_nodes_add(nodes, others[i]))
			return false;
	return true;
}

static void
nodes_remove(struct rt_nodes *nodes, cudaGraphNode_t node)
{
	size_t kept = 0;

	for (size_t i = 0; i < nodes->count; i++)
		if (nodes->items[i] != node)
			nodes->items[kept++] = nodes->items[i];
	nodes->count = kept;
}

cudaError_t
rt_graph_create(struct rt_graph **result)
{
	struct rt_graph *graph = calloc(1, sizeof *graph);

	if (!graph || !(graph->handle = rt_handle_create(RT_GRAPH, graph))) {
		free(graph);
		return rt_no_memory();
	}
	*result = graph;
	return cudaSuccess;
}

cudaError_t
rt_graph_find(cudaGraph_t handle, struct rt_graph **graph)
{
	*graph = rt_handle_object(RT_GRAPH, handle);
	return *graph ? cudaSuccess : rt_invalid("not a live graph");
}

cudaError_t
rt_node_find(cudaGraphNode_t handle, struct rt_node **node)
{
	*node = rt_handle_object(RT_NODE, handle);
	return *node ? cudaSuccess : rt_invalid("not a live node");
}

cudaError_t
rt_node_expect(const struct rt_node *node, enum cudaGraphNodeType type)
{
	return node->operation.type == type
	    ? cudaSuccess
	    : rt_invalid("the node is of another type");
}

static cudaError_t
find_in(const struct rt_graph *graph, cudaGraphNode_t handle,
    struct rt_node **node)
{
	cudaError_t error = rt_node_find(handle, node);

	return error || (*node)->graph == graph
	    ? error
	    : rt_invalid("the node is in another graph");
}

static void
free_node(struct rt_node *node)
{
	rt_handle_destroy(node->handle);
	rt_operation_free(&node->operation);
	for (unsigned i = 0; i < node->child_count; i++)
		rt_graph_destroy(node->children[i]);
	free((void *)node->children);
	free(node->shown);
	free(node->predecessors.items);
	free(node->successors.items);
	free(node);
}

void
rt_graph_destroy(struct rt_graph *graph)
{
	if (!graph)
		return;
	/* Its node has gone, so the capture is left to destroy it. */
	if (graph->capture) {
		graph->capture->spoiled = true;
		graph->capture = NULL;
		graph->parent = NULL;
		graph->owned = true;
		return;
	}
	for (size_t i = 0; i < graph->count; i++)
		free_node(graph->nodes[i]);
	rt_graph_let_go(graph);
	rt_handle_destroy(graph->handle);
	rt_table_clear(&graph->clones);
	free((void *)graph->nodes);
	free((void *)graph->order);
	free(graph);
}

static bool
any_graph(const struct rt_graph *graph, bool (*holds)(const struct rt_graph *))
{
	for (size_t i = 0; i < graph->count; i++)
		for (unsigned j = 0; j < graph->nodes[i]->child_count; j++)
			if (any_graph(graph->nodes[i]->children[j], holds))
				return true;
	return holds(graph);
}

static bool
has_node(const struct rt_graph *graph, enum cudaGraphNodeType type)
{
	for (size_t i = 0; i < graph->count; i++)
		if (graph->nodes[i]->operation.type == type)
			return true;
	return false;
}

static bool
has_condition(const struct rt_graph *graph)
{
	return has_node(graph, cudaGraphNodeTypeConditional);
}

static bool
has_things(const struct rt_graph *graph)
{
	return graph->belonging_count ||
	    has_node(graph, cudaGraphNodeTypeMemAlloc) ||
	    has_node(graph, cudaGraphNodeTypeMemFree);
}

bool
rt_graph_is_conditional(const struct rt_graph *graph)
{
	return any_graph(graph, has_condition);
}

bool
rt_graph_holds_things(const struct rt_graph *graph)
{
	return any_graph(graph, has_things);
}

void
rt_node_remove(struct rt_node *node)
{
	struct rt_graph *graph = node->graph;

	for (size_t i = 0; i < node->predecessors.count; i++)
		nodes_remove(&rt_node_at(&node->predecessors, i)->successors,
		    node->handle);
	for (size_t i = 0; i < node->successors.count; i++)
		nodes_remove(&rt_node_at(&node->successors, i)->predecessors,
		    node->handle);
	graph->count--;
	for (size_t i = node->index; i < graph->count; i++) {
		graph->nodes[i] = graph->nodes[i + 1];
		graph->nodes[i]->index = i;
	}
	rt_table_remove(&graph->clones, node->original);
	free_node(node);
}

static bool
has_edge(const struct rt_node *from, const struct rt_node *to)
{
	return from->successors.count < to->predecessors.count
	    ? rt_nodes_contain(&from->successors, to->handle)
	    : rt_nodes_contain(&to->predecessors, from->handle);
}

static cudaError_t
add_edge(struct rt_node *from, struct rt_node *to)
{
	if (from == to || has_edge(from, to))
		return rt_invalid("the edge is a loop, or is there already");
	if (!rt_nodes_add(&from->successors, to->handle))
		return rt_no_memory();
	if (rt_nodes_add(&to->predecessors, from->handle))
		return cudaSuccess;
	from->successors.count--;
	return rt_no_memory();
}

static struct rt_node *
append_node(struct rt_graph *graph)
{
	if (graph->count == graph->room) {
		size_t room = 2 * graph->room + 8;
		struct rt_node **nodes =
		    (struct rt_node **)realloc((void *)graph->nodes,
			room * sizeof *nodes);

		if (!nodes)
			return NULL;
		graph->nodes = nodes;
		graph->room = room;
	}

	struct rt_node *node = calloc(1, sizeof *node);
	if (!node || !(node->handle = rt_handle_create(RT_NODE, node))) {
		free(node);
		return NULL;
	}
	node->graph = graph;
	node->index = graph->count;
	node->operation.type = cudaGraphNodeTypeEmpty;
	graph->nodes[graph->count++] = node;
	return node;
}

/* A clone of each model, or with none that many empty graphs. */
static cudaError_t
make_children(struct rt_node *node, struct rt_graph *const *models,
    unsigned count)
{
	cudaError_t error = cudaSuccess;

	if (!count)
		return cudaSuccess;
	node->children =
	    (struct rt_graph **)calloc(count, sizeof *node->children);
	if (!node->children)
		return rt_no_memory();
	node->child_count = count;
	for (unsigned i = 0; i < count && !error; i++) {
		struct rt_graph **child = &node->children[i];

		error = models ? rt_graph_clone(models[i], child)
			       : rt_graph_create(child);
		if (!error) {
			(*child)->owned = true;
			(*child)->parent = node->graph;
		}
	}
	return error;
}

static cudaError_t
add_node(struct rt_graph *graph, const struct rt_operation *operation,
    struct rt_graph *const *models, unsigned model_count,
    struct rt_node **result)
{
	struct rt_node *node = append_node(graph);

	if (!node)
		return rt_no_memory();
	/* Out of sight meanwhile, since the model may be this graph. */
	graph->count--;

	cudaError_t error = make_children(node, models, model_count);

	graph->count++;
	if (!error)
		error = rt_operation_copy(&node->operation, operation);
	if (error)
		rt_node_remove(node);
	else
		*result = node;
	return error;
}

cudaError_t
rt_node_add(struct rt_graph *graph, const struct rt_operation *operation,
    struct rt_graph *child, const cudaGraphNode_t *after, size_t count,
    struct rt_node **result)
{
	struct rt_node *node;
	bool chooses = operation->type == cudaGraphNodeTypeConditional;

	if (child && rt_graph_is_conditional(child))
		return rt_fail(cudaErrorNotSupported,
		    "a graph with a conditional node cannot be a child");

	cudaError_t error = add_node(graph, operation, child ? &child : NULL,
	    chooses ? operation->choice.bodies : child != NULL, &node);

	if (error)
		return error;
	for (size_t i = 0; i < count && !error; i++) {
		struct rt_node *from;

		error = find_in(graph, after[i], &from);
		if (!error)
			error = add_edge(from, node);
	}
	if (error)
		rt_node_remove(node);
	else
		*result = node;
	return error;
}

cudaError_t
rt_graph_clone(const struct rt_graph *graph, struct rt_graph **result)
{
	struct rt_graph *clone = NULL;
	cudaError_t error = rt_graph_create(&clone);

	for (size_t i = 0; i < graph->count && !error; i++) {
		const struct rt_node *node = graph->nodes[i];
		struct rt_node *copy;

		error = add_node(clone, &node->operation, node->children,
		    node->child_count, &copy);
		if (error)
			break;
		copy->original = node->handle;
		copy->disabled = node->disabled;
		copy->hints = node->hints;
		if (!rt_table_put(&clone->clones, node->handle, copy))
			error = rt_no_memory();
	}
	for (size_t i = 0; i < graph->belonging_count && !error; i++)
		error = rt_graph_keep(clone, graph->belongings[i]);
	for (size_t i = 0; !error && i < clone->count; i++) {
		const struct rt_nodes *after = &graph->nodes[i]->predecessors;

		for (size_t j = 0; j < after->count && !error; j++)
			error =
			    add_edge(clone->nodes[rt_node_at(after, j)->index],
				clone->nodes[i]);
	}
	if (error) {
		rt_graph_destroy(clone);
		return error;
	}
	clone->owned = true;
	*result = clone;
	return cudaSuccess;
}

static cudaError_t
find_edge_ends(const struct rt_graph *graph, cudaGraphNode_t from,
    cudaGraphNode_t to, struct rt_node *ends[2])
{
	cudaError_t error = find_in(graph, from, &ends[0]);

	return error ? error : find_in(graph, to, &ends[1]);
}

static void
remove_edges(const cudaGraphNode_t *from, const cudaGraphNode_t *to,
    size_t count)
{
	for (size_t i = 0; i < count; i++) {
		struct rt_node *first = rt_handle_object(RT_NODE, from[i]),
			       *second = rt_handle_object(RT_NODE, to[i]);

		nodes_remove(&first->successors, to[i]);
		nodes_remove(&second->predecessors, from[i]);
	}
}

cudaError_t
rt_edges_add(const struct rt_graph *graph, const cudaGraphNode_t *from,
    const cudaGraphNode_t *to, size_t count)
{
	struct rt_node *ends[2];
	cudaError_t error = cudaSuccess;

	for (size_t i = 0; i < count && !error; i++) {
		error = find_edge_ends(graph, from[i], to[i], ends);
		if (!error)
			error = add_edge(ends[0], ends[1]);
		if (error)
			remove_edges(from, to, i);
	}
	return error;
}

cudaError_t
rt_edges_remove(const struct rt_graph *graph, const cudaGraphNode_t *from,
    const cudaGraphNode_t *to, size_t count)
{
	struct rt_node *ends[2];
	cudaError_t error = cudaSuccess;

	for (size_t i = 0; i < count && !error; i++) {
		error = find_edge_ends(graph, from[i], to[i], ends);
		if (!error && !has_edge(ends[0], ends[1]))
			error = rt_invalid("there is no such edge");
	}
	if (!error)
		remove_edges(from, to, count);
	return error;
}
