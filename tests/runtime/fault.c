/*
 * Each OpenCL call and each allocation of a whole program fails in turn.  The
 * program must get an error or the right answer, and nothing may be left over.
 */
#include "config.h"

#include <stdio.h>
#include <unistd.h>

#include "cuda.h"
#include "stand_in.h"
#include "suite.h"

/* What a reset does not release. */
struct program {
	cudaLibrary_t library;
	cudaGraph_t graph, parent;
	cudaGraphExec_t exec;
	cudaKernel_t step, report;
	cudaMemPool_t pool;
	cudaError_t error;
};

/* Every step after the first error is skipped. */
#define THEN(call) (program->error = program->error ? program->error : (call))
#define THEN_DRIVER(call) THEN((cudaError_t)(call))

static cudaError_t
launch_step(const struct program *program, unsigned *cell, unsigned salt,
    cudaStream_t stream)
{
	unsigned count = 1;
	void *arguments[] = {(void *)&cell, &count, &salt};

	return cudaLaunchKernel(program->step, ONE, (dim3){32, 1, 1}, arguments,
	    0, stream);
}

static void
increment(void *cell)
{
	++*(unsigned *)cell;
}

static void
run_graph(struct program *program, unsigned *cell, unsigned *managed,
    cudaStream_t stream)
{
	struct cudaHostNodeParams call = {increment, managed};
	cudaGraphNode_t node;

	THEN(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
	THEN(launch_step(program, cell, 2, stream));
	THEN(cudaMemcpyAsync(managed + 1, cell, 4, cudaMemcpyDefault, stream));
	THEN(cudaStreamEndCapture(stream, &program->graph));
	THEN(cudaGraphAddHostNode(&node, program->graph, NULL, 0, &call));
	THEN(cudaGraphInstantiate(&program->exec, program->graph, 0));
	THEN(cudaGraphLaunch(program->exec, stream));
}

/* Each of these two returns whether the answers are right. */
static bool
run_kernels(struct program *program)
{
	static unsigned registered[4];
	unsigned *cell = NULL, *managed = NULL, input = 4;
	int zero = 0, *tally = NULL;
	void *arguments[] = {&zero}, *alias;
	cudaStream_t stream = NULL;
	cudaEvent_t event = NULL;

	THEN(cudaLibraryLoadFromFile(&program->library, kernels_path(), NULL,
	    NULL, 0, NULL, NULL, 0));
	THEN(cudaLibraryGetKernel(&program->step, program->library, "step"));
	THEN(
	    cudaLibraryGetKernel(&program->report, program->library, "report"));
	THEN(cudaStreamCreate(&stream));
	THEN(cudaEventCreate(&event));
	THEN(cudaMallocAsync((void **)&cell, 4, stream));
	THEN(cudaMallocManaged((void **)&managed, 8, cudaMemAttachGlobal));
	THEN(cudaHostRegister(registered, sizeof registered, 0));
	THEN(cudaHostGetDevicePointer(&alias, registered, 0));
	THEN(cudaMemset(managed, 0, 8));
	THEN(cudaLaunchKernel(program->report, ONE, ONE, arguments, 0, NULL));
	THEN(cudaMemcpyAsync(cell, &input, 4, cudaMemcpyHostToDevice, stream));
	run_graph(program, cell, managed, stream);
	THEN(cudaEventRecord(event, stream));
	THEN(cudaMemcpy(registered, cell, 4, cudaMemcpyDeviceToHost));
	THEN(cudaFreeAsync(cell, stream));
	THEN(cudaEventSynchronize(event));
	THEN(cudaStreamDestroy(stream));
	THEN(cudaLibraryGetManaged((void **)&tally, NULL, program->library,
	    "tally"));
	THEN(cudaDeviceSynchronize());

	bool right = !program->error && *tally == 11 && managed[0] == 1 &&
	    managed[1] == stepped(4, 2) && registered[0] == managed[1];

	/* Those reads may have had to fetch pages, and that can fail too. */
	THEN(cudaDeviceSynchronize());
	return right && !program->error;
}

/* Plain OpenCL in a child graph that is updated, and then through an array. */
static bool
run_the_rest(struct program *program)
{
	static const char source[] =
	    "kernel void stir(global uint *cell, uint count, uint salt)\n"
	    "{ if (get_global_id(0) < count) *cell = *cell * 31 + salt; }\n";
	struct cudaChannelFormatDesc format = {32, 0, 0, 0,
	    cudaChannelFormatKindUnsigned};
	struct cudaResourceDesc resource = {.resType = cudaResourceTypeArray};
	cudaArray_t *array = &resource.res.array.array;
	cudaGraphExecUpdateResultInfo info;
	cudaTextureObject_t texture = 0;
	cudaStream_t stream = NULL;
	cudaGraphNode_t node;
	unsigned *cells = NULL, output[2] = {0};
	size_t pitch = 0;

	THEN(cudaLibraryLoadData(&program->library, source, NULL, NULL, 0, NULL,
	    NULL, 0));
	THEN(cudaLibraryGetKernel(&program->step, program->library, "stir"));
	THEN(cudaStreamCreate(&stream));
	THEN(cudaMallocPitch((void **)&cells, &pitch, 4, 2));
	THEN(cudaMemset2D(cells, pitch, 1, 4, 2));
	THEN(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
	THEN(launch_step(program, cells, 2, stream));
	THEN(cudaStreamEndCapture(stream, &program->graph));
	THEN(cudaGraphCreate(&program->parent, 0));
	THEN(cudaGraphAddChildGraphNode(&node, program->parent, NULL, 0,
	    program->graph));
	THEN(cudaGraphInstantiate(&program->exec, program->parent, 0));
	THEN(cudaGraphExecUpdate(program->exec, program->parent, &info));
	THEN(cudaGraphLaunch(program->exec, stream));
	THEN(cudaMallocArray(array, &format, 1, 2, 0));
	THEN(cudaMemcpy2DToArray(*array, 0, 0, cells, pitch, 4, 2,
	    cudaMemcpyDeviceToDevice));
	THEN(cudaCreateTextureObject(&texture, &resource,
	    &(struct cudaTextureDesc){0}, NULL));
	THEN(cudaMemcpy2DFromArray(output, 4, *array, 0, 0, 4, 2,
	    cudaMemcpyDeviceToHost));
	THEN(cudaDestroyTextureObject(texture));
	THEN(cudaFreeArray(*array));
	return !program->error && output[0] == stepped(0x01010101, 2) &&
	    output[1] == 0x01010101;
}

/* A graph allocates, and then loops over a kernel that has children. */
static bool
run_steered(struct program *program)
{
	struct cudaMemPoolProps place = {.allocType =
					     cudaMemAllocationTypePinned,
	    .location = {cudaMemLocationTypeDevice, 0}};
	struct cudaGraphNodeParams loop = {.type = cudaGraphNodeTypeConditional,
	    .conditional = {.type = cudaGraphCondTypeWhile, .size = 1}};
	cudaGraphConditionalHandle *again = &loop.conditional.handle;
	unsigned *cell = NULL, result = 0;
	void *arguments[] = {(void *)&cell, again};
	cudaStream_t stream = NULL;
	cudaGraphNode_t nodes[3];
	size_t count = 2;

	THEN(cudaLibraryLoadFromFile(&program->library, kernels_path(), NULL,
	    NULL, 0, NULL, NULL, 0));
	THEN(cudaLibraryGetKernel(&program->step, program->library, "descend"));
	THEN(cudaStreamCreate(&stream));
	THEN(cudaMemPoolCreate(&program->pool, &place));
	THEN(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
	THEN(cudaMallocFromPoolAsync((void **)&cell, 4, program->pool, stream));
	THEN(cudaMemsetAsync(cell, 0, 4, stream));
	THEN(cudaStreamEndCapture(stream, &program->graph));
	THEN(cudaGraphGetNodes(program->graph, nodes, &count));
	THEN(cudaGraphConditionalHandleCreate(again, program->graph, 1,
	    cudaGraphCondAssignDefault));
	THEN(cudaGraphAddNode(nodes + 2, program->graph, nodes + 1, 1, &loop));
	THEN(cudaStreamBeginCaptureToGraph(stream,
	    loop.conditional.phGraph_out[0], NULL, NULL, 0,
	    cudaStreamCaptureModeGlobal));
	THEN(cudaLaunchKernel(program->step, ONE, ONE, arguments, 0, stream));
	THEN(cudaStreamEndCapture(stream, NULL));
	THEN(cudaGraphInstantiate(&program->exec, program->graph, 0));
	THEN(cudaGraphLaunch(program->exec, stream));
	THEN(cudaMemcpy(&result, cell, 4, cudaMemcpyDeviceToHost));
	THEN(cudaFree(cell));
	return !program->error && result == stepped(stepped(0, 1), 2);
}

/* Memory is mapped, and then moves to another address. */
static bool
run_mapped(struct program *program)
{
	const size_t size = 2 << 20;
	const CUmemAllocationProp place = {.type =
					       CU_MEM_ALLOCATION_TYPE_PINNED,
	    .location = {CU_MEM_LOCATION_TYPE_DEVICE, 0}};
	const CUmemAccessDesc access = {place.location,
	    CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
	CUmemGenericAllocationHandle handle = 0;
	CUdeviceptr at = 0;
	unsigned result = 0;

	THEN(cudaFree(NULL));
	THEN_DRIVER(cuMemAddressReserve(&at, 2 * size, 0, 0, 0));
	THEN_DRIVER(cuMemCreate(&handle, size, &place, 0));
	THEN_DRIVER(cuMemMap(at, size, 0, handle, 0));
	THEN_DRIVER(cuMemSetAccess(at, size, &access, 1));
	THEN_DRIVER(cuMemsetD32(at, 42, 1));
	THEN_DRIVER(cuMemUnmap(at, size));
	THEN_DRIVER(cuMemMap(at + size, size, 0, handle, 0));
	THEN_DRIVER(cuMemSetAccess(at + size, size, &access, 1));
	THEN_DRIVER(cuMemcpyDtoH(&result, at + size, sizeof result));
	cuMemRelease(handle);
	return !program->error && result == 42;
}

static bool
run_with_fault(bool (*run)(struct program *), long n, cudaError_t *error)
{
	struct program program = {0};

	start_listening(STDERR_FILENO);
	stand_in_fail(n);

	bool right = run(&program);
	cudaGraphExecDestroy(program.exec);
	cudaGraphDestroy(program.graph);
	cudaGraphDestroy(program.parent);
	cudaMemPoolDestroy(program.pool);
	cudaLibraryUnload(program.library);

	cudaError_t reset = cudaDeviceReset();
	stand_in_fail(0);
	stop_listening();
	OK(reset);
	*error = program.error;
	return right;
}

static void
fail_in_turn(bool (*run)(struct program *), int least_errors)
{
	cudaError_t error;
	int count, errors = 0;
	long n = 1;

	OK(cudaGetDeviceCount(&count));
	stand_in_install();
	for (int i = 0; i < 3; i++) /* until the kernels are cached */
		ck_assert_msg(run_with_fault(run, 0, &error), "error %d",
		    error);

	long blocks = stand_in_blocks();
	for (;; n++) {
		bool right = run_with_fault(run, n, &error);
		const char *call = stand_in_failed();

		ck_assert_msg(right || (error && call),
		    "wrong answer when call %ld, %s, failed", n, call);
		ck_assert_msg(stand_in_objects() == 0 &&
			stand_in_blocks() == blocks,
		    "leak of %ld objects and %ld blocks when call %ld, %s, failed",
		    stand_in_objects(), stand_in_blocks() - blocks, n, call);
		errors += error != cudaSuccess;
		if (!call)
			break;
	}
	printf("%ld faults, %d of them errors\n", n - 1, errors);
	ck_assert_int_gt(errors, least_errors);
}

START_TEST(failures_around_kernels_are_errors_and_leak_nothing)
{
	use_mode(_i);
	fail_in_turn(run_kernels, 100);
}
END_TEST

START_TEST(other_failures_are_errors_and_leak_nothing)
{
	use_mode(_i);
	fail_in_turn(run_the_rest, 50);
}
END_TEST

START_TEST(failures_in_mapping_are_errors_and_leak_nothing)
{
	use_mode(_i);
	fail_in_turn(run_mapped, 5);
}
END_TEST

START_TEST(failures_in_steering_are_errors_and_leak_nothing)
{
	use_mode(_i);
	fail_in_turn(run_steered, 50);
}
END_TEST

void
add_fault_tests(TCase *tests)
{
	add_in_all_modes(tests,
	    failures_around_kernels_are_errors_and_leak_nothing);
	add_in_all_modes(tests, other_failures_are_errors_and_leak_nothing);
	add_in_both_modes(tests,
	    failures_in_steering_are_errors_and_leak_nothing);
	add_in_both_modes(tests,
	    failures_in_mapping_are_errors_and_leak_nothing);
}
