/*
 * Stream capture.  The error codes are those that CUDA 13 returned on an H100.
 */
#include "config.h"

#include "suite.h"

#define GLOBAL cudaStreamCaptureModeGlobal

#define SPOILS(call, error) \
	do { \
		OK(cudaStreamBeginCapture(origin, GLOBAL)); \
		OK(cudaEventRecord(captured, origin)); \
		FAILS(call, error); \
		FAILS(step(cell, 1, 1, origin), StreamCaptureInvalidated); \
		FAILS(cudaStreamEndCapture(origin, &graph), \
		    StreamCaptureInvalidated); \
	} while (0)

START_TEST(calls_that_spoil_a_capture)
{
	unsigned *cell = new_cells(1), value;
	cudaStream_t origin = new_stream(0), other = new_stream(0);
	cudaEvent_t captured = new_event(), outside = new_event();
	cudaGraph_t graph;
	void *pointer;

	OK(cudaEventRecord(outside, other));
	SPOILS(cudaStreamSynchronize(origin), StreamCaptureUnsupported);
	SPOILS(cudaStreamQuery(origin), StreamCaptureUnsupported);
	SPOILS(cudaStreamSynchronize(other), StreamCaptureUnsupported);
	SPOILS(cudaDeviceSynchronize(), StreamCaptureUnsupported);
	SPOILS(cudaMalloc(&pointer, 4), StreamCaptureUnsupported);
	SPOILS(cudaMemcpy(&value, cell, 4, cudaMemcpyDeviceToHost),
	    StreamCaptureImplicit);
	SPOILS(cudaEventQuery(captured), CapturedEvent);
	SPOILS(cudaStreamWaitEvent(origin, outside, 0), StreamCaptureIsolation);
	FAILS(cudaEventQuery(captured), InvalidValue);
	FAILS(cudaStreamWaitEvent(other, captured, 0), InvalidValue);
	ck_assert_uint_eq(read_cell(cell), 0);
}
END_TEST

START_TEST(a_capture_begins_and_ends_properly)
{
	unsigned *cell = new_cells(1);
	cudaStream_t origin = new_stream(0), other = new_stream(0);
	cudaEvent_t fork = new_event();
	enum cudaStreamCaptureStatus status;
	cudaGraph_t graph;
	void *pointer;

	FAILS(cudaStreamBeginCapture(NULL, GLOBAL), StreamCaptureUnsupported);
	FAILS(cudaStreamEndCapture(origin, &graph), IllegalState);
	OK(cudaStreamBeginCapture(origin, cudaStreamCaptureModeRelaxed));
	FAILS(cudaStreamBeginCapture(origin, GLOBAL), IllegalState);
	OK(cudaMalloc(&pointer, 4));
	OK(cudaEventRecord(fork, origin));
	OK(cudaStreamWaitEvent(other, fork, 0));
	OK(step(cell, 1, 1, other));
	FAILS(cudaStreamEndCapture(origin, &graph), StreamCaptureUnjoined);
	ck_assert_ptr_null(graph);
	OK(cudaStreamIsCapturing(other, &status));
	ck_assert_int_eq(status, cudaStreamCaptureStatusNone);
}
END_TEST

static cudaGraphExec_t
end_capture(cudaStream_t stream)
{
	cudaGraph_t graph;
	cudaGraphExec_t exec;

	OK(cudaStreamEndCapture(stream, &graph));
	OK(cudaGraphInstantiate(&exec, graph, NULL, NULL, 0));
	OK(cudaGraphDestroy(graph));
	return exec;
}

START_TEST(a_graph_owns_what_it_allocates)
{
	unsigned *scratch, input = 0;
	size_t before, after;

	use_mode(_i);
	unsigned *cell = new_cells(1);
	cudaStream_t stream = new_stream(0);
	OK(step(cell, 1, 0, stream));
	OK(cudaMemGetInfo(&before, NULL));
	OK(cudaStreamBeginCapture(stream, GLOBAL));
	OK(cudaMallocAsync((void **)&scratch, 4, stream));
	OK(cudaMemcpyAsync(scratch, &input, 4, cudaMemcpyDefault, stream));
	OK(step(scratch, 1, 1, stream));
	OK(cudaMemcpyAsync(cell, scratch, 4, cudaMemcpyDefault, stream));
	OK(cudaFreeAsync(scratch, stream));

	cudaGraphExec_t inner = end_capture(stream);
	OK(cudaStreamBeginCapture(stream, GLOBAL));
	OK(cudaGraphLaunch(inner, stream));
	OK(step(cell, 1, 2, stream));

	cudaGraphExec_t outer = end_capture(stream);
	OK(cudaGraphExecDestroy(inner));
	for (input = 1; input < 4; input++) {
		OK(cudaGraphLaunch(outer, stream));
		ck_assert_uint_eq(read_cell(cell),
		    stepped(stepped(input, 1), 2));
	}
	OK(cudaGraphExecDestroy(outer));
	OK(cudaMemGetInfo(&after, NULL));
	ck_assert_uint_eq(after, before);
}
END_TEST

void
add_capture_tests(TCase *tests)
{
	tcase_add_test(tests, calls_that_spoil_a_capture);
	tcase_add_test(tests, a_capture_begins_and_ends_properly);
	add_in_both_modes(tests, a_graph_owns_what_it_allocates);
}
