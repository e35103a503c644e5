/*
 * Operations, which a stream does at once and a graph keeps for later; graphs of
 * them; and the capture of streams into graphs.
 *
 * May use: kernel/, external/ and below.
 */
#ifndef HEDDLE_RUNTIME_GRAPH_H
#define HEDDLE_RUNTIME_GRAPH_H

#include "runtime/external/external.h"
#include "runtime/kernel/series.h"

/* A block of memory that a graph holds, unless a reset has freed it. */
struct rt_held {
	void *address;
	struct rt_device *device;
	/* The legacy stream's id, which a reset changes. */
	unsigned long long life;
};

/* What a stream does at once, and a graph's node keeps for later. */
struct rt_operation {
	enum cudaGraphNodeType type;
	union {
		struct rt_launch launch;
		struct cudaMemcpy3DParms copy;
		struct cudaMemsetParams fill;
		struct rt_call call;
		cudaEvent_t event;
		struct rt_semaphores semaphores;
		struct {
			struct rt_held memory;
			size_t size;
			bool is_reused;	 /* an earlier node has freed it */
			bool is_foreign; /* another graph allocates it */
		} allocation;		 /* or its release */
		struct {
			struct rt_held condition;
			enum cudaGraphConditionalNodeType type;
			unsigned bodies;
		} choice;
	};
};

struct rt_user_object {
	cudaUserObject_t handle;
	cudaHostFn_t destroy;
	void *data;
	uint64_t references;
	uint64_t own; /* those of them that are the program's */
};

/* A condition, or references to a user object.  The other part is zero. */
struct rt_belonging {
	struct rt_held condition;
	bool resets; /* to the initial value, at each launch */
	unsigned initial;
	struct rt_user_object *object;
	unsigned count;
};

struct rt_node {
	struct rt_graph *graph;
	cudaGraphNode_t handle;
	cudaGraphNode_t original; /* the node that it was cloned from */
	size_t index;		  /* in its graph */
	struct rt_operation operation;
	/* A child graph, or a conditional node's bodies. */
	struct rt_graph **children;
	unsigned child_count;
	void *shown; /* an array that a call has given to the program */
	struct {
		int priority;
		struct cudaAccessPolicyWindow window;
	} hints;		      /* of a kernel, only remembered */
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
	struct rt_graph *parent; /* of the node that owns it, or null */
	struct rt_capture
	    *capture;		  /* one that adds to it, but does not own it */
	cudaGraphExec_t instance; /* the last that was made of it */
	struct rt_belonging *belongings;
	size_t belonging_count;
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
	uint64_t series; /* the serial of the program for its series, or 0 */
	unsigned holds;
	unsigned steerings; /* queued tasks that will read its nodes */
	bool
	    holds_things; /* that its launches use: see rt_graph_holds_things */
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
/* Whether it has a conditional node, at any depth. */
bool rt_graph_is_conditional(const struct rt_graph *graph);
/* Whether it, or a graph in it, has memory or belongings. */
bool rt_graph_holds_things(const struct rt_graph *graph);
/* Adds a copy of the operation, and of the child.  Bodies start empty. */
cudaError_t rt_node_add(struct rt_graph *graph,
    const struct rt_operation *operation, struct rt_graph *child,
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

/* belongings.c */
struct rt_held rt_held_of(const struct rt_block *block);
struct rt_block *rt_held_block(struct rt_held held);
void rt_user_object_release(struct rt_user_object *object, unsigned count);
/* Takes references of its own. */
cudaError_t rt_graph_keep(struct rt_graph *graph, struct rt_belonging item);
void rt_graph_let_go(struct rt_graph *graph);

/* allocation.c.  The caller frees the operations. */
/* For a node that will come after these. */
cudaError_t rt_allocation_describe(const struct rt_graph *graph,
    const cudaGraphNode_t *after, size_t count, struct rt_device *device,
    size_t size, struct rt_operation *operation);
cudaError_t rt_release_describe(const struct rt_graph *graph, void *address,
    struct rt_operation *operation);
/* Before an edge or a node is taken out. */
cudaError_t rt_allocations_check_edit(const struct rt_graph *graph);
cudaError_t rt_allocations_check_launch(const struct rt_exec *exec);
/* Takes either kind of operation. */
void rt_allocation_enqueue(const struct rt_operation *operation);

/* conditional.c */
/* With no initial value, a launch leaves the condition as it is. */
cudaError_t rt_condition_create(struct rt_graph *graph,
    struct rt_device *device, const unsigned *initial,
    cudaGraphConditionalHandle *handle);
cudaError_t rt_conditional_describe(const struct rt_graph *graph,
    const struct cudaConditionalNodeParams *given,
    struct rt_operation *operation);
/* Whether each of the graph's own has a node. */
bool rt_conditions_are_used(const struct rt_graph *graph);
cudaError_t rt_conditions_reset(struct rt_stream *stream,
    const struct rt_graph *graph);
cudaError_t rt_conditional_enqueue(struct rt_stream *stream,
    struct rt_exec *exec, const struct rt_node *node);

/* executable.c */
/* Builds its kernels, and so waits.  On failure, sets the node at fault. */
cudaError_t rt_exec_create(struct rt_graph *graph, struct rt_device *device,
    unsigned long long flags, cudaGraphExec_t *result,
    cudaGraphNode_t *culprit);
/* Once its handle has gone.  May wait. */
void rt_exec_destroy(struct rt_exec *exec);
cudaError_t rt_exec_find(cudaGraphExec_t handle, struct rt_exec **exec);
/* The same, to change or destroy it: waits for its conditional nodes. */
cudaError_t rt_exec_find_idle(cudaGraphExec_t handle, struct rt_exec **exec);
/* Destroys the graph; first waits for the launch, if it holds things. */
void rt_exec_retire(struct rt_graph *graph, cudaEvent_t launched);
/* The executable graph's copy of a node, which may be in a body. */
cudaError_t rt_exec_node(cudaGraphExec_t exec, cudaGraphNode_t original,
    struct rt_node **node);

/* launch_graph.c: the caller holds exec.  May wait for a build. */
cudaError_t rt_exec_enqueue(struct rt_stream *stream, struct rt_exec *exec);
/* A graph within exec's, in one queue. */
cudaError_t rt_graph_enqueue(struct rt_stream *stream, struct rt_exec *exec,
    const struct rt_graph *graph);

/* capture.c */
/* Into a new graph, if that is null. */
cudaError_t rt_capture_begin(struct rt_stream *stream, struct rt_graph *graph,
    enum cudaStreamCaptureMode mode);
cudaError_t rt_capture_end(struct rt_stream *stream, cudaGraph_t *result);
/* Adds the nodes to a frontier. */
cudaError_t rt_capture_extend(struct rt_capture *capture,
    struct rt_nodes *frontier, const cudaGraphNode_t *nodes, size_t count);
cudaError_t rt_capture_add(struct rt_stream *stream,
    const struct rt_operation *operation, struct rt_graph *child);
cudaError_t rt_capture_record(struct rt_stream *stream, struct rt_event *event);
cudaError_t rt_capture_await(struct rt_stream *stream,
    const struct rt_event *event);
/* For a stream that is being destroyed. */
void rt_capture_leave(struct rt_stream *stream);
/* The streams of a context that is being reset. */
void rt_captures_discard(const struct rt_device *device);

#endif
