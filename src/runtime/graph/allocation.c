/*
 * Nodes that allocate and free.
 *
 * Such memory has one address for every launch, so it is a block from the moment
 * that its node is added, and each of the two nodes holds it.  The program holds
 * it too, from a launch of the first node until it is freed; at other times the
 * block is marked as freed.
 */
#include "config.h"

#include <stdlib.h>

#include "runtime/graph/graph.h"

static bool
is_for(const struct rt_node *node, enum cudaGraphNodeType type,
    const void *address)
{
	return node->operation.type == type &&
	    node->operation.allocation.memory.address == address;
}

static size_t
count_nodes(const struct rt_graph *graph, enum cudaGraphNodeType type,
    const void *address)
{
	size_t count = 0;

	for (size_t i = 0; i < graph->count; i++)
		count += is_for(graph->nodes[i], type, address);
	return count;
}

/* The block that a node frees, if it is the last to use it and it would do. */
static struct rt_block *
spare_block(const struct rt_node *node, const struct rt_device *device,
    size_t size)
{
	const struct rt_graph *graph = node->graph;
	struct rt_block *block =
	    node->operation.type == cudaGraphNodeTypeMemFree &&
		!node->operation.allocation.is_foreign
	    ? rt_held_block(node->operation.allocation.memory)
	    : NULL;

	if (!block || block->device != device || block->size < size)
		return NULL;
	for (size_t i = node->index + 1; i < graph->count; i++)
		if (is_for(graph->nodes[i], cudaGraphNodeTypeMemAlloc,
			block->address))
			return NULL;
	return block;
}

static void
visit(const struct rt_graph *graph, const cudaGraphNode_t *nodes, size_t count,
    bool *seen)
{
	for (size_t i = 0; i < count; i++) {
		const struct rt_node *node =
		    rt_handle_object(RT_NODE, nodes[i]);

		if (node && node->graph == graph)
			seen[node->index] = true;
	}
}

/*
 * Memory that is sure to have been freed by then, or null.  One pass from the
 * last node back misses only what lies behind an edge that was added later.
 */
static struct rt_block *
find_spare(const struct rt_graph *graph, const cudaGraphNode_t *after,
    size_t count, const struct rt_device *device, size_t size)
{
	bool *seen = calloc(graph->count + 1, sizeof *seen);
	struct rt_block *block = NULL;

	if (!seen)
		return NULL;
	visit(graph, after, count, seen);
	for (size_t i = graph->count; !block && i-- > 0;) {
		const struct rt_node *node = graph->nodes[i];

		if (!seen[i])
			continue;
		visit(graph, node->predecessors.items, node->predecessors.count,
		    seen);
		block = spare_block(node, device, size);
	}
	free(seen);
	return block;
}

cudaError_t
rt_allocation_describe(const struct rt_graph *graph,
    const cudaGraphNode_t *after, size_t count, struct rt_device *device,
    size_t size, struct rt_operation *operation)
{
	struct rt_block *block = rt_is_checked()
	    ? NULL
	    : find_spare(graph, after, count, device, size);
	bool is_reused = block != NULL;

	if (is_reused) {
		block->references++;
	} else {
		cudaError_t error =
		    rt_block_allocate(device, RT_KIND_DEVICE, size, &block);

		if (error)
			return error;
		block->freed = true;
		rt_block_give_to_graphs(block);
	}
	*operation = (struct rt_operation){.type = cudaGraphNodeTypeMemAlloc,
	    .allocation = {rt_held_of(block), size, .is_reused = is_reused}};
	return cudaSuccess;
}

cudaError_t
rt_release_describe(const struct rt_graph *graph, void *address,
    struct rt_operation *operation)
{
	struct rt_block *block = rt_block_find(address, 1);
	size_t allocations =
	    count_nodes(graph, cudaGraphNodeTypeMemAlloc, address);

	if (!block || block->address != address || !block->of_graphs)
		return rt_invalid(
		    "a graph can free only what a graph allocated");
	if (count_nodes(graph, cudaGraphNodeTypeMemFree, address) >=
	    rt_max(allocations, 1))
		return rt_invalid("the graph frees that memory already");
	block->references++;
	*operation = (struct rt_operation){.type = cudaGraphNodeTypeMemFree,
	    .allocation = {rt_held_of(block), .is_foreign = !allocations}};
	return cudaSuccess;
}

cudaError_t
rt_allocations_check_edit(const struct rt_graph *graph)
{
	for (size_t i = 0; i < graph->count; i++) {
		const struct rt_operation *operation =
		    &graph->nodes[i]->operation;

		if (operation->type == cudaGraphNodeTypeMemAlloc &&
		    operation->allocation.is_reused)
			return rt_fail(cudaErrorNotSupported,
			    "the graph's allocations rely on its edges");
	}
	return cudaSuccess;
}

cudaError_t
rt_allocations_check_launch(const struct rt_exec *exec)
{
	bool frees_first =
	    exec->flags & cudaGraphInstantiateFlagAutoFreeOnLaunch;

	for (size_t i = 0; i < exec->graph->count; i++) {
		const struct rt_operation *operation =
		    &exec->graph->nodes[i]->operation;
		bool allocates = operation->type == cudaGraphNodeTypeMemAlloc;

		if (!allocates && operation->type != cudaGraphNodeTypeMemFree)
			continue;

		const struct rt_block *block =
		    rt_held_block(operation->allocation.memory);

		if (!block)
			return rt_invalid("the graph's memory went in a reset");
		if (allocates && !block->freed && !frees_first)
			return rt_invalid(
			    "what the graph allocated last time has not been freed");
		if (operation->allocation.is_foreign && block->freed)
			return rt_invalid(
			    "the graph frees memory that is not allocated");
	}
	return cudaSuccess;
}

/* The node's own hold keeps the block until the launch has ended. */
void
rt_allocation_enqueue(const struct rt_operation *operation)
{
	struct rt_block *block = rt_held_block(operation->allocation.memory);
	bool frees = operation->type == cudaGraphNodeTypeMemFree;

	if (!block || block->freed == frees)
		return;
	block->freed = frees;
	if (frees)
		rt_block_release(block);
	else
		block->references++;
}
