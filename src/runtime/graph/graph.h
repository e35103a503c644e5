/* Graphs, and the capture of streams into them. */
#ifndef HEDDLE_RUNTIME_GRAPH_H
#define HEDDLE_RUNTIME_GRAPH_H

#include "runtime/stream/stream.h"

struct rt_node {
	struct rt_graph *graph;
	cudaGraphNode_t handle;
	cudaGraphNode_t original; /* the node that it was cloned from */
	size_t index;		  /* in its graph */
	struct rt_operation operation;
	struct rt_graph *child;
	void **arguments; /* as cudaGraphKernelNodeGetParams last gave them */
	struct rt_nodes after;	/* the nodes that it depends on */
	struct rt_nodes before; /* the nodes that depend on it */

	/* In an executable graph */
	bool disabled;
	unsigned lane;
	bool signals;	 /* a node in another lane depends on it */
	cl_event marker; /* for that node, during a launch */
};

struct rt_graph {
	cudaGraph_t handle;
	bool owned; /* by a node, a capture or an executable graph */
	struct rt_node **nodes;
	size_t count;
	size_t room;
	struct rt_table clones; /* each node by its original */
	/* In an executable graph: the nodes as they are enqueued. */
	struct rt_node **order;
};

struct rt_exec {
	struct rt_graph *graph;
	unsigned long long flags;
	unsigned lanes;
	unsigned holds;
	/* Its launches run in turn, even in different streams. */
	unsigned long long stream_id;
	cudaEvent_t launched;
};

/* graph.c */
bool rt_nodes_add(struct rt_nodes *nodes, cudaGraphNode_t node);
bool rt_nodes_contain(const struct rt_nodes *nodes, cudaGraphNode_t node);
/* Adds each of the others that is not there yet. */
bool rt_nodes_merge(struct rt_nodes *nodes, const cudaGraphNode_t *others,
    size_t count);

cudaError_t rt_graph_create(struct rt_graph **graph);
cudaError_t rt_graph_find(cudaGraph_t handle, struct rt_graph **graph);
/* The clone starts as owned. */
cudaError_t rt_graph_clone(const struct rt_graph *graph,
    struct rt_graph **clone);
/* Takes null. */
void rt_graph_destroy(struct rt_graph *graph);
/* Adds a copy of the operation. */
cudaError_t rt_node_add(struct rt_graph *graph,
    const struct rt_operation *operation, const struct rt_graph *child,
    const cudaGraphNode_t *after, size_t count, struct rt_node **node);
cudaError_t rt_node_find(cudaGraphNode_t handle, struct rt_node **node);
cudaError_t rt_node_expect(const struct rt_node *node,
    enum cudaGraphNodeType type);

/* For a handle that is known to be live. */
static inline struct rt_node *
rt_node_at(const struct rt_nodes *nodes, size_t index)
{
	return rt_handle_object(RT_NODE, nodes->items[index]);
}

/* graph_exec.c */
cudaError_t rt_exec_find(cudaGraphExec_t handle, struct rt_exec **exec);
/* Destroys the graph; first waits for the launch, if it uses its memory. */
void rt_exec_retire(struct rt_graph *graph, cudaEvent_t launched);
/* The executable graph's copy of a node. */
cudaError_t rt_exec_node(cudaGraphExec_t exec, cudaGraphNode_t original,
    struct rt_node **node);

/* capture.c */
cudaError_t rt_capture_add(struct rt_stream *stream,
    const struct rt_operation *operation, const struct rt_graph *child);
cudaError_t rt_capture_record(struct rt_stream *stream, struct rt_event *event);
cudaError_t rt_capture_await(struct rt_stream *stream,
    const struct rt_event *event);
/* For a stream that is being destroyed. */
void rt_capture_leave(struct rt_stream *stream);
/* Each of these fails, and spoils the capture, if there is one in the way. */
cudaError_t rt_capture_forbid_in(const struct rt_stream *stream);
cudaError_t rt_capture_forbid_on(const struct rt_device *device);
cudaError_t rt_capture_forbid_legacy(const struct rt_device *device);
cudaError_t rt_capture_forbid_event(const struct rt_event *event);
/* For calls that take effect at once, such as cudaMalloc. */
cudaError_t rt_capture_forbid_unsafe(void);

#endif
