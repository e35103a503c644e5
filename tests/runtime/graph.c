/* Graphs that are built node by node. */
#include "config.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "suite.h"

static cudaGraph_t
new_graph(void)
{
	cudaGraph_t graph;

	OK(cudaGraphCreate(&graph, 0));
	return graph;
}

static cudaGraphNode_t
add_step(cudaGraph_t graph, cudaGraphNode_t after, unsigned *cell,
    unsigned salt)
{
	unsigned count = 1;
	void *arguments[] = {(void *)&cell, &count, &salt};
	struct cudaKernelNodeParams launch = {(void *)kernel("step"), ONE,
	    {32, 1, 1}, 0, arguments, NULL};
	cudaGraphNode_t node;

	OK(cudaGraphAddKernelNode(&node, graph, &after, after != NULL,
	    &launch));
	return node;
}

static cudaGraphExec_t
instantiate(cudaGraph_t graph)
{
	cudaGraphExec_t exec;

	OK(cudaGraphInstantiate(&exec, graph, 0));
	return exec;
}

static unsigned
run_from_zero(cudaGraphExec_t exec, unsigned *cell)
{
	OK(cudaMemset(cell, 0, sizeof *cell));
	OK(cudaGraphLaunch(exec, NULL));
	return read_cell(cell);
}

START_TEST(edges_are_checked)
{
	unsigned *cell = new_cells(1);
	cudaGraph_t graph = new_graph();
	cudaGraphNode_t a = add_step(graph, NULL, cell, 1),
			b = add_step(graph, a, cell, 2),
			c = add_step(graph, NULL, cell, 3);
	cudaGraphNode_t stranger = add_step(new_graph(), NULL, cell, 4),
			from[2] = {b, a}, to[2] = {c, b};
	cudaGraphExec_t exec;
	size_t edges;

	FAILS(cudaGraphAddDependencies(graph, &a, &a, 1), InvalidValue);
	FAILS(cudaGraphAddDependencies(graph, &a, &stranger, 1), InvalidValue);
	FAILS(cudaGraphAddDependencies(graph, from, to, 2), InvalidValue);
	FAILS(cudaGraphRemoveDependencies(graph, &b, &c, 1), InvalidValue);
	OK(cudaGraphGetEdges(graph, NULL, NULL, &edges));
	ck_assert_uint_eq(edges, 1);

	OK(cudaGraphAddDependencies(graph, &b, &c, NULL, 1));
	OK(cudaGraphAddDependencies(graph, &c, &a, 1));
	FAILS(cudaGraphInstantiate(&exec, graph, 0), InvalidValue);
	OK(cudaGraphRemoveDependencies(graph, &a, &b, 1));
	ck_assert_uint_eq(run_from_zero(instantiate(graph), cell),
	    stepped(stepped(2, 3), 1));

	edges = 2;
	OK(cudaGraphDestroyNode(a));
	FAILS(cudaGraphDestroyNode(a), InvalidValue);
	OK(cudaGraphGetEdges(graph, from, to, &edges));
	ck_assert(edges == 1 && from[0] == b && to[0] == c && !to[1]);
}
END_TEST

START_TEST(copies_of_a_graph_are_independent)
{
	unsigned *cell = new_cells(1);
	cudaGraph_t graph = new_graph(), clone, parent = new_graph(), child;
	cudaGraphNode_t last = add_step(graph, add_step(graph, NULL, cell, 1),
			    cell, 2),
			node;
	cudaGraphExec_t exec = instantiate(graph);

	OK(cudaGraphClone(&clone, graph));
	OK(cudaGraphNodeFindInClone(&node, last, clone));
	add_step(clone, node, cell, 3);
	OK(cudaGraphAddChildGraphNode(&node, parent, NULL, 0, graph));
	add_step(parent, node, cell, 4);
	OK(cudaGraphDestroy(graph));
	OK(cudaGraphChildGraphNodeGetGraph(node, &child));
	FAILS(cudaGraphDestroy(child), InvalidValue);
	ck_assert_uint_eq(run_from_zero(exec, cell), stepped(1, 2));
	ck_assert_uint_eq(run_from_zero(instantiate(clone), cell),
	    stepped(stepped(1, 2), 3));
	ck_assert_uint_eq(run_from_zero(instantiate(parent), cell),
	    stepped(stepped(1, 2), 4));
}
END_TEST

START_TEST(an_update_needs_the_same_shape)
{
	unsigned *cell = new_cells(1);
	cudaGraph_t graph = new_graph(), same = new_graph(),
		    unlinked = new_graph(), retyped = new_graph();
	cudaGraphNode_t last = add_step(graph, add_step(graph, NULL, cell, 1),
			    cell, 2),
			node;
	cudaGraphExec_t exec = instantiate(graph);
	cudaGraphExecUpdateResultInfo info;

	add_step(unlinked, NULL, cell, 8);
	add_step(unlinked, NULL, cell, 8);
	FAILS(cudaGraphExecUpdate(exec, unlinked, &info),
	    GraphExecUpdateFailure);
	ck_assert_int_eq(info.result, cudaGraphExecUpdateErrorTopologyChanged);
	OK(cudaGraphAddEmptyNode(&node, retyped, NULL, 0));
	add_step(retyped, node, cell, 9);
	FAILS(cudaGraphExecUpdate(exec, retyped, &info),
	    GraphExecUpdateFailure);
	ck_assert(info.result == cudaGraphExecUpdateErrorNodeTypeChanged &&
	    info.errorNode == node);
	ck_assert_uint_eq(run_from_zero(exec, cell), stepped(1, 2));

	add_step(same, add_step(same, NULL, cell, 5), cell, 6);
	OK(cudaGraphExecUpdate(exec, same, &node, &info.result));
	ck_assert_uint_eq(run_from_zero(exec, cell), stepped(5, 6));
	OK(cudaGraphNodeSetEnabled(exec, last, 0));
	ck_assert_uint_eq(run_from_zero(exec, cell), 5);
	FAILS(cudaGraphExecMemcpyNodeSetParams1D(exec, last, cell, cell, 4,
		  cudaMemcpyDefault),
	    InvalidValue);
}
END_TEST

static void
open_gate(void *gate)
{
	*(atomic_bool *)gate = true;
}

START_TEST(branches_run_at_once_and_launches_in_turn)
{
	atomic_bool inner = false, outer = false;
	struct cudaHostNodeParams waits = {wait_at_gate, &inner},
				  opens = {open_gate, &inner};
	unsigned *cell = new_cells(1);
	cudaGraph_t graph = new_graph();
	cudaGraphNode_t waiting, opening;
	cudaStream_t first = new_stream(0), second = new_stream(0);

	OK(cudaGraphAddHostNode(&waiting, graph, NULL, 0, &waits));
	OK(cudaGraphAddHostNode(&opening, graph, NULL, 0, &opens));
	add_step(graph, waiting, cell, 1);

	cudaGraphExec_t exec = instantiate(graph);
	OK(cudaLaunchHostFunc(first, wait_at_gate, &outer));
	OK(cudaGraphLaunch(exec, first));
	OK(cudaGraphLaunch(exec, second));
	OK(cudaGraphExecDestroy(exec));
	usleep(20000);
	ck_assert(!inner);
	outer = true;
	ck_assert_uint_eq(read_cell(cell), stepped(1, 1));
}
END_TEST

START_TEST(a_graph_prints_as_dot)
{
	cudaGraph_t graph = new_graph();
	cudaGraphNode_t first = add_step(graph, NULL, NULL, 1), second;

	OK(cudaGraphAddEmptyNode(&second, graph, &first, 1));
	start_listening(STDOUT_FILENO);
	OK(cudaGraphDebugDotPrint(graph, "/dev/stdout", 0));

	const char *text = stop_listening();
	ck_assert_ptr_nonnull(strstr(text, "0: KERNEL\\nstep"));
	ck_assert_ptr_nonnull(strstr(text, "n0_0 -> n0_1;"));
	FAILS(cudaGraphDebugDotPrint(graph, "/dev/null/none", 0),
	    OperatingSystem);
}
END_TEST

void
add_graph_tests(TCase *tests)
{
	tcase_add_test(tests, edges_are_checked);
	tcase_add_test(tests, copies_of_a_graph_are_independent);
	tcase_add_test(tests, an_update_needs_the_same_shape);
	tcase_add_test(tests, branches_run_at_once_and_launches_in_turn);
	tcase_add_test(tests, a_graph_prints_as_dot);
}
