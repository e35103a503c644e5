/*
 * Operations, which a stream does at once and a graph keeps for later; graphs of
 * them; and the capture of streams into graphs.
 *
 * May use: kernel/ and below.
 */
#ifndef HEDDLE_RUNTIME_GRAPH_H
#define HEDDLE_RUNTIME_GRAPH_H

#include "runtime/kernel/kernel.h"

/* What a stream does at once, and a graph's node keeps for later. */
struct rt_operation {
	enum cudaGraphNodeType type;
	union {
		struct rt_launch launch;
		struct cudaMemcpy3DParms copy;
		struct cudaMemsetParams fill;
		struct rt_call call;
		cudaEvent_t event;
		struct {
			void *address;
			struct rt_device *device;
			/* The legacy stream's id, which a reset changes. */
			unsigned long long life;
		} allocation;
	};
};

struct rt_node {
	struct rt_graph *graph;
	cudaGraphNode_t handle;
	cudaGraphNode_t original; /* the node that it was cloned from */
	size_t index;		  /* in its graph */
	struct rt_operation operation;
	struct rt_graph *child;
	void **arguments; /* as cudaGraphKernelNodeGetParams last gave them */
	struct rt_nodes predecessors; /* the nodes that it depends on */
	struct rt_nodes successors;   /* the nodes that depend on it */

	/* In an executable graph */
	bool disabled;
	unsigned queue;
	bool signals;	 /* a node in another queue depends on it */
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
	unsigned queues;
	unsigned holds;
	/* Its launches run in turn, even in different streams. */
	unsigned long long stream_id;
	cudaEvent_t launched;
};

/* operation.c */
/* Captures the operation or enqueues it, and may wait. */
cudaError_t rt_operation_submit(struct rt_stream *stream,
    const struct rt_operation *operation);
/* After rt_stream_begin.  Waits only for a build. */
cudaError_t rt_operation_enqueue(struct rt_stream *stream,
    const struct rt_operation *operation);
cudaError_t rt_operation_copy(struct rt_operation *to,
    const struct rt_operation *from);
void rt_operation_free(struct rt_operation *operation);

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
void rt_node_remove(struct rt_node *node);
/* These two change all the edges or none. */
cudaError_t rt_edges_add(const struct rt_graph *graph,
    const cudaGraphNode_t *from, const cudaGraphNode_t *to, size_t count);
cudaError_t rt_edges_remove(const struct rt_graph *graph,
    const cudaGraphNode_t *from, const cudaGraphNode_t *to, size_t count);
cudaError_t rt_node_find(cudaGraphNode_t handle, struct rt_node **node);
cudaError_t rt_node_expect(const struct rt_node *node,
    enum cudaGraphNodeType type);

/* For a handle that is known to be live. */
static inline struct rt_node *
rt_node_at(const struct rt_nodes *nodes, size_t index)
{
	return rt_handle_object(RT_NODE, nodes->items[index]);
}

/* executable.c */
/* Builds its kernels, and so waits.  On failure, sets the node at fault. */
cudaError_t rt_exec_create(const struct rt_graph *graph,
    struct rt_device *device, unsigned long long flags, cudaGraphExec_t *result,
    cudaGraphNode_t *culprit);
/* Once its handle has gone.  May wait. */
void rt_exec_destroy(struct rt_exec *exec);
cudaError_t rt_exec_find(cudaGraphExec_t handle, struct rt_exec **exec);
/* Destroys the graph; first waits for the launch, if it uses its memory. */
void rt_exec_retire(struct rt_graph *graph, cudaEvent_t launched);
/* The executable graph's copy of a node. */
cudaError_t rt_exec_node(cudaGraphExec_t exec, cudaGraphNode_t original,
    struct rt_node **node);

/* launch_graph.c: the caller holds exec.  May wait for a build. */
cudaError_t rt_exec_enqueue(struct rt_stream *stream, struct rt_exec *exec);

/* capture.c */
cudaError_t rt_capture_begin(struct rt_stream *stream,
    enum cudaStreamCaptureMode mode);
cudaError_t rt_capture_end(struct rt_stream *stream, cudaGraph_t *result);
/* Adds the nodes to a frontier. */
cudaError_t rt_capture_extend(struct rt_capture *capture,
    struct rt_nodes *frontier, const cudaGraphNode_t *nodes, size_t count);
cudaError_t rt_capture_add(struct rt_stream *stream,
    const struct rt_operation *operation, const struct rt_graph *child);
cudaError_t rt_capture_record(struct rt_stream *stream, struct rt_event *event);
cudaError_t rt_capture_await(struct rt_stream *stream,
    const struct rt_event *event);
/* For a stream that is being destroyed. */
void rt_capture_leave(struct rt_stream *stream);
/* The streams of a context that is being reset. */
void rt_captures_discard(const struct rt_device *device);

#endif
