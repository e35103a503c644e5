/*
 * The calls on graphs, and capture.
 *
 * May use: the rest of api/, and all below it.
 */
#ifndef HEDDLE_RUNTIME_API_GRAPHS_H
#define HEDDLE_RUNTIME_API_GRAPHS_H

#include "runtime/api/api.h"

/* node.c */
/* An operation that its user frees, or the reason why there is none. */
struct rt_described {
	cudaError_t error;
	struct rt_operation operation;
	struct rt_graph *child;
};

/* How every call that adds a node begins, and how it adds one. */
#define RT_NEW_NODE \
	cudaGraphNode_t *node, cudaGraph_t graph, \
	    const cudaGraphNode_t *after, size_t count
#define RT_ADD_NODE(what) rt_described_add(node, graph, after, count, what)

/* These take the operation. */
cudaError_t rt_described_add(RT_NEW_NODE, struct rt_described what);
cudaError_t rt_described_set(cudaGraphNode_t handle, struct rt_described what);
cudaError_t rt_described_set_in_exec(cudaGraphExec_t exec,
    cudaGraphNode_t handle, struct rt_described what);
/* For the types whose parameters can be changed. */
struct rt_described rt_describe_node(const struct cudaGraphNodeParams *given);

/* semaphores.c */
struct rt_described rt_describe_semaphores(enum cudaGraphNodeType type,
    struct rt_semaphores given);
/* The kind is Signal or Wait. */
#define RT_DESCRIBE_SEMAPHORES(kind, given) \
	rt_describe_semaphores(cudaGraphNodeTypeExtSemaphore##kind, \
	    (struct rt_semaphores){(given).extSemArray, \
		(void *)(given).paramsArray, (given).numExtSems})

/* attributes.c: refuses a grid that is too large for the current device. */
cudaError_t rt_cooperative_set(struct rt_launch *launch, bool cooperative);

/* query.c: fails if the result is null, or the node is of another type. */
cudaError_t rt_node_to_read(cudaGraphNode_t handle, enum cudaGraphNodeType type,
    const void *result, struct rt_node **node);

#endif
