/*
 * For C: both the old and the new form of the calls whose arguments CUDA
 * changed, told apart by how many there are.  Part of cuda_runtime_api.h.
 */
#ifndef HEDDLE_API_RUNTIME_C_H
#define HEDDLE_API_RUNTIME_C_H

#define __HEDDLE_EIGHTH(a, b, c, d, e, f, g, h, ...) h

/*
 * The function to call with three, four or five arguments.  A compound literal
 * among them needs parentheses, as it does in any macro.
 */
#define __HEDDLE_CALL(three, four, five, ...) \
	(__HEDDLE_EIGHTH(__VA_ARGS__, five, five, five, four, three, three, \
	    three, three))(__VA_ARGS__)

#define cudaMemPrefetchAsync(...) \
	__HEDDLE_CALL(cudaMemPrefetchAsync, cudaMemPrefetchAsync, \
	    cudaMemPrefetchAsync_v2, __VA_ARGS__)
#define cudaGraphInstantiate(...) \
	__HEDDLE_CALL(cudaGraphInstantiate, cudaGraphInstantiate, \
	    cudaGraphInstantiateWithLog, __VA_ARGS__)
#define cudaGraphExecUpdate(...) \
	__HEDDLE_CALL(cudaGraphExecUpdate, cudaGraphExecUpdateWithNode, \
	    cudaGraphExecUpdate, __VA_ARGS__)
#define cudaGraphAddDependencies(...) \
	__HEDDLE_CALL(cudaGraphAddDependencies, cudaGraphAddDependencies, \
	    cudaGraphAddDependencies_v2, __VA_ARGS__)
#define cudaGraphRemoveDependencies(...) \
	__HEDDLE_CALL(cudaGraphRemoveDependencies, \
	    cudaGraphRemoveDependencies, cudaGraphRemoveDependencies_v2, \
	    __VA_ARGS__)
#define cudaGraphGetEdges(...) \
	__HEDDLE_CALL(cudaGraphGetEdges, cudaGraphGetEdges, \
	    cudaGraphGetEdges_v2, __VA_ARGS__)
#define cudaGraphNodeGetDependencies(...) \
	__HEDDLE_CALL(cudaGraphNodeGetDependencies, \
	    cudaGraphNodeGetDependencies_v2, cudaGraphNodeGetDependencies, \
	    __VA_ARGS__)
#define cudaGraphNodeGetDependentNodes(...) \
	__HEDDLE_CALL(cudaGraphNodeGetDependentNodes, \
	    cudaGraphNodeGetDependentNodes_v2, cudaGraphNodeGetDependentNodes, \
	    __VA_ARGS__)
#define cudaGraphAddNode(node, graph, ...) \
	(__HEDDLE_EIGHTH(__VA_ARGS__, 0, 0, 0, cudaGraphAddNode_v2, \
	    cudaGraphAddNode, cudaGraphAddNode, cudaGraphAddNode, 0))(node, \
	    graph, __VA_ARGS__)

/* These two forms differ only in the type of the last argument. */
#define cudaMemAdvise(pointer, size, advice, ...) \
	__builtin_choose_expr( \
	    __builtin_types_compatible_p(__typeof__(__VA_ARGS__), \
		struct cudaMemLocation), \
	    cudaMemAdvise_v2, \
	    cudaMemAdvise)(pointer, size, advice, __VA_ARGS__)

#endif
