/* Reading a graph: its structure, its nodes' contents, and as a picture. */
#include "config.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/api/graphs/graphs.h"

/*
 * A list for the caller.  With no array it is only counted; otherwise the array
 * is filled as far as it goes, and what is left of it becomes null.
 */
struct listing {
	cudaGraphNode_t *items;
	size_t room;
	size_t count;
};

static void
list(struct listing *listing, cudaGraphNode_t node)
{
	if (listing->items && listing->count < listing->room)
		listing->items[listing->count] = node;
	listing->count++;
}

static size_t
finish(const struct listing *listing)
{
	if (!listing->items)
		return listing->count;
	for (size_t i = listing->count; i < listing->room; i++)
		listing->items[i] = NULL;
	return rt_min(listing->count, listing->room);
}

static struct listing
start(cudaGraphNode_t *items, const size_t *count)
{
	return (struct listing){items, items ? *count : 0, 0};
}

static cudaError_t
list_nodes(cudaGraph_t handle, cudaGraphNode_t *nodes, size_t *count,
    bool only_roots)
{
	struct rt_graph *graph;
	cudaError_t error =
	    count ? rt_graph_find(handle, &graph) : rt_null_argument();

	if (error)
		return error;

	struct listing listing = start(nodes, count);
	for (size_t i = 0; i < graph->count; i++)
		if (!only_roots || graph->nodes[i]->predecessors.count == 0)
			list(&listing, graph->nodes[i]->handle);
	*count = finish(&listing);
	return cudaSuccess;
}

cudaError_t
cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count)
{
	RT_API_CALL;
	return rt_result(list_nodes(graph, nodes, count, false));
}

cudaError_t
cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count)
{
	RT_API_CALL;
	return rt_result(list_nodes(graph, nodes, count, true));
}

cudaError_t
cudaGraphGetEdges_v2(cudaGraph_t handle, cudaGraphNode_t *from,
    cudaGraphNode_t *to, cudaGraphEdgeData *data, size_t *count)
{
	RT_API_CALL;
	struct rt_graph *graph;
	cudaError_t error = count && !from == !to && (from || !data)
	    ? rt_graph_find(handle, &graph)
	    : rt_null_argument();

	if (error)
		return rt_result(error);

	struct listing sources = start(from, count), targets = start(to, count);
	for (size_t i = 0; i < graph->count; i++) {
		const struct rt_node *node = graph->nodes[i];

		for (size_t j = 0; j < node->predecessors.count; j++) {
			list(&sources, node->predecessors.items[j]);
			list(&targets, node->handle);
		}
	}
	finish(&sources);
	*count = finish(&targets);
	if (data)
		memset(data, 0, *count * sizeof *data);
	return cudaSuccess;
}

cudaError_t
cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t *from, cudaGraphNode_t *to,
    size_t *count)
{
	return cudaGraphGetEdges_v2(graph, from, to, NULL, count);
}

static cudaError_t
list_neighbours(cudaGraphNode_t handle, bool earlier, cudaGraphNode_t *nodes,
    cudaGraphEdgeData *data, size_t *count)
{
	struct rt_node *node;
	cudaError_t error = count && (nodes || !data)
	    ? rt_node_find(handle, &node)
	    : rt_null_argument();

	if (error)
		return error;

	const struct rt_nodes *neighbours =
	    earlier ? &node->predecessors : &node->successors;
	struct listing listing = start(nodes, count);
	for (size_t i = 0; i < neighbours->count; i++)
		list(&listing, neighbours->items[i]);
	*count = finish(&listing);
	if (data)
		memset(data, 0, *count * sizeof *data);
	return cudaSuccess;
}

cudaError_t
cudaGraphNodeGetDependencies_v2(cudaGraphNode_t node, cudaGraphNode_t *nodes,
    cudaGraphEdgeData *data, size_t *count)
{
	RT_API_CALL;
	return rt_result(list_neighbours(node, true, nodes, data, count));
}

cudaError_t
cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t *nodes,
    size_t *count)
{
	return cudaGraphNodeGetDependencies_v2(node, nodes, NULL, count);
}

cudaError_t
cudaGraphNodeGetDependentNodes_v2(cudaGraphNode_t node, cudaGraphNode_t *nodes,
    cudaGraphEdgeData *data, size_t *count)
{
	RT_API_CALL;
	return rt_result(list_neighbours(node, false, nodes, data, count));
}

cudaError_t
cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t *nodes,
    size_t *count)
{
	return cudaGraphNodeGetDependentNodes_v2(node, nodes, NULL, count);
}

/* What a node does */

cudaError_t
rt_node_to_read(cudaGraphNode_t handle, enum cudaGraphNodeType type,
    const void *result, struct rt_node **node)
{
	cudaError_t error =
	    result ? rt_node_find(handle, node) : rt_null_argument();

	return error ? error : rt_node_expect(*node, type);
}

cudaError_t
cudaGraphNodeGetType(cudaGraphNode_t handle, enum cudaGraphNodeType *type)
{
	RT_API_CALL;
	struct rt_node *node;
	cudaError_t error =
	    type ? rt_node_find(handle, &node) : rt_null_argument();

	if (!error)
		*type = node->operation.type;
	return rt_result(error);
}

cudaError_t
cudaGraphKernelNodeGetParams(cudaGraphNode_t handle,
    struct cudaKernelNodeParams *result)
{
	RT_API_CALL;
	struct rt_node *node;
	struct rt_kernel *kernel;
	cudaError_t error =
	    rt_node_to_read(handle, cudaGraphNodeTypeKernel, result, &node);

	if (!error)
		error =
		    rt_kernel_find(node->operation.launch.function, &kernel);
	if (error)
		return rt_result(error);

	const struct rt_launch *launch = &node->operation.launch;
	const struct image_kernel *info = kernel->info;
	if (!node->shown)
		node->shown = calloc(info->parameter_count + 1, sizeof(void *));

	void **arguments = (void **)node->shown;
	if (!arguments)
		return rt_result(rt_no_memory());
	for (uint32_t i = 0; i < info->parameter_count; i++)
		arguments[i] = rt_launch_parameter(launch, info->parameters[i]);
	*result = (struct cudaKernelNodeParams){(void *)launch->function,
	    launch->grid, launch->block, (unsigned)launch->shared, arguments,
	    NULL};
	return cudaSuccess;
}

cudaError_t
cudaGraphMemcpyNodeGetParams(cudaGraphNode_t handle,
    struct cudaMemcpy3DParms *result)
{
	RT_API_CALL;
	struct rt_node *node;
	cudaError_t error =
	    rt_node_to_read(handle, cudaGraphNodeTypeMemcpy, result, &node);

	if (!error)
		*result = node->operation.copy;
	return rt_result(error);
}

cudaError_t
cudaGraphMemsetNodeGetParams(cudaGraphNode_t handle,
    struct cudaMemsetParams *result)
{
	RT_API_CALL;
	struct rt_node *node;
	cudaError_t error =
	    rt_node_to_read(handle, cudaGraphNodeTypeMemset, result, &node);

	if (!error)
		*result = node->operation.fill;
	return rt_result(error);
}

cudaError_t
cudaGraphHostNodeGetParams(cudaGraphNode_t handle,
    struct cudaHostNodeParams *result)
{
	RT_API_CALL;
	struct rt_node *node;
	cudaError_t error =
	    rt_node_to_read(handle, cudaGraphNodeTypeHost, result, &node);

	if (!error)
		*result =
		    (struct cudaHostNodeParams){node->operation.call.function,
			node->operation.call.data};
	return rt_result(error);
}

cudaError_t
cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t handle, cudaGraph_t *result)
{
	RT_API_CALL;
	struct rt_node *node;
	cudaError_t error =
	    rt_node_to_read(handle, cudaGraphNodeTypeGraph, result, &node);

	if (!error)
		*result = node->children[0]->handle;
	return rt_result(error);
}

cudaError_t
cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t handle, cudaEvent_t *result)
{
	RT_API_CALL;
	struct rt_node *node;
	cudaError_t error = rt_node_to_read(handle,
	    cudaGraphNodeTypeEventRecord, result, &node);

	if (!error)
		*result = node->operation.event;
	return rt_result(error);
}

cudaError_t
cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t handle, cudaEvent_t *result)
{
	RT_API_CALL;
	struct rt_node *node;
	cudaError_t error =
	    rt_node_to_read(handle, cudaGraphNodeTypeWaitEvent, result, &node);

	if (!error)
		*result = node->operation.event;
	return rt_result(error);
}

/* Graphviz */

static const char *const type_names[] = {
    [cudaGraphNodeTypeKernel] = "KERNEL",
    [cudaGraphNodeTypeMemcpy] = "MEMCPY",
    [cudaGraphNodeTypeMemset] = "MEMSET",
    [cudaGraphNodeTypeHost] = "HOST",
    [cudaGraphNodeTypeGraph] = "GRAPH",
    [cudaGraphNodeTypeEmpty] = "EMPTY",
    [cudaGraphNodeTypeWaitEvent] = "EVENT_WAIT",
    [cudaGraphNodeTypeEventRecord] = "EVENT_RECORD",
    [cudaGraphNodeTypeExtSemaphoreSignal] = "SEMAPHORE_SIGNAL",
    [cudaGraphNodeTypeExtSemaphoreWait] = "SEMAPHORE_WAIT",
    [cudaGraphNodeTypeMemAlloc] = "MEM_ALLOC",
    [cudaGraphNodeTypeMemFree] = "MEM_FREE",
    [cudaGraphNodeTypeConditional] = "CONDITIONAL",
};

static void
print_kernel(FILE *file, const struct rt_launch *launch, bool detailed)
{
	struct rt_kernel *kernel;
	const char *name = rt_kernel_find(launch->function, &kernel)
	    ? "(unloaded)"
	    : kernel->info->display_name;

	fputs("\\n", file);
	for (; *name; name++) {
		if (*name == '"' || *name == '\\')
			fputc('\\', file);
		fputc(*name, file);
	}
	if (detailed)
		fprintf(file, "\\n<<<(%u,%u,%u), (%u,%u,%u), %zu>>>",
		    launch->grid.x, launch->grid.y, launch->grid.z,
		    launch->block.x, launch->block.y, launch->block.z,
		    launch->shared);
}

static void
print_label(FILE *file, const struct rt_node *node, unsigned flags)
{
	const struct rt_operation *operation = &node->operation;
	const struct cudaExtent *extent = &operation->copy.extent;

	if (flags & cudaGraphDebugDotFlagsVerbose)
		flags = ~0U;
	fprintf(file, "%zu: %s", node->index, type_names[operation->type]);
	if (operation->type == cudaGraphNodeTypeKernel)
		print_kernel(file, &operation->launch,
		    flags & cudaGraphDebugDotFlagsKernelNodeParams);
	if (operation->type == cudaGraphNodeTypeMemcpy &&
	    flags & cudaGraphDebugDotFlagsMemcpyNodeParams)
		fprintf(file, "\\n%zu bytes from %p to %p",
		    extent->width * extent->height * extent->depth,
		    operation->copy.srcPtr.ptr, operation->copy.dstPtr.ptr);
	if (operation->type == cudaGraphNodeTypeMemset &&
	    flags & cudaGraphDebugDotFlagsMemsetNodeParams)
		fprintf(file, "\\n%zu times %#x at %p",
		    operation->fill.width * operation->fill.height,
		    operation->fill.value, operation->fill.dst);
	if (flags & cudaGraphDebugDotFlagsHandles)
		fprintf(file, "\\nnode %p", (void *)node->handle);
}

static void
print_graph(FILE *file, const struct rt_graph *graph, unsigned flags,
    unsigned *numbered)
{
	unsigned id = (*numbered)++;

	fprintf(file, "subgraph cluster_%u {\nlabel=\"graph %u\";\n", id, id);
	for (size_t i = 0; i < graph->count; i++) {
		const struct rt_node *node = graph->nodes[i];

		fprintf(file, "n%u_%zu [shape=box, label=\"", id, i);
		print_label(file, node, flags);
		if (node->child_count)
			fprintf(file, " %u", *numbered);
		fputs("\"];\n", file);
		for (unsigned j = 0; j < node->child_count; j++)
			print_graph(file, node->children[j], flags, numbered);
		for (size_t j = 0; j < node->predecessors.count; j++)
			fprintf(file, "n%u_%zu -> n%u_%zu;\n", id,
			    rt_node_at(&node->predecessors, j)->index, id, i);
	}
	fputs("}\n", file);
}

cudaError_t
cudaGraphDebugDotPrint(cudaGraph_t handle, const char *path, unsigned flags)
{
	RT_API_CALL;
	struct rt_graph *graph;
	unsigned numbered = 0;
	cudaError_t error =
	    path ? rt_graph_find(handle, &graph) : rt_null_argument();

	if (error)
		return rt_result(error);

	FILE *file = fopen(path, "we");
	if (file) {
		fputs("digraph dot {\n", file);
		print_graph(file, graph, flags, &numbered);
		fputs("}\n", file);

		bool written = !ferror(file);
		if (fclose(file) == 0 && written)
			return cudaSuccess;
	}
	return rt_result(
	    rt_fail(cudaErrorOperatingSystem, "%s: %s", path, strerror(errno)));
}
