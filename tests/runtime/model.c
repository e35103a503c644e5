/*
 * Random programs against a model.  Each of several threads owns some arrays
 * and streams.  It keeps a host copy of each array, does every operation to
 * both, and orders the streams with events only where the data demands it.
 * MODEL_SEEDS says how many programs to try.
 */
#include "config.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "suite.h"

#define THREADS 3
#define ARRAYS 6
#define STREAMS 4
#define CELLS 64
#define BYTES (CELLS * sizeof(unsigned))
#define OPERATIONS 300

enum kind {
	DEVICE,
	ORDERED,
	MANAGED,
	PINNED,
	KINDS
};

struct array {
	enum kind kind;
	unsigned *cells;
	unsigned model[CELLS];
	cudaEvent_t used;
};

struct program {
	uint64_t seed;
	struct array arrays[ARRAYS];
	cudaStream_t streams[STREAMS];
	cudaStream_t capturing[2];
	int failed_line;
};

#define EXPECT(condition) \
	(program->failed_line = program->failed_line || (condition) \
		? program->failed_line \
		: __LINE__)
#define TRY(call) EXPECT((call) == cudaSuccess)
#define PICK(count) (next_random(&program->seed) % (count))

static void
upload(struct program *program, struct array *array, cudaStream_t stream)
{
	for (int i = 0; i < CELLS; i++)
		array->model[i] = PICK(1000);
	TRY(cudaMemcpyAsync(array->cells, array->model, BYTES,
	    cudaMemcpyHostToDevice, stream));
}

static void
allocate(struct program *program, struct array *array, cudaStream_t stream)
{
	void **cells = (void **)&array->cells;

	array->kind = PICK(KINDS);
	TRY(array->kind == DEVICE	 ? cudaMalloc(cells, BYTES)
		: array->kind == ORDERED ? cudaMallocAsync(cells, BYTES, stream)
		: array->kind == MANAGED
		? cudaMallocManaged(cells, BYTES, cudaMemAttachGlobal)
		: cudaMallocHost(cells, BYTES));
	upload(program, array, stream);
}

static void
release(struct program *program, const struct array *array, cudaStream_t stream)
{
	TRY(array->kind == ORDERED	? cudaFreeAsync(array->cells, stream)
		: array->kind == PINNED ? cudaFreeHost(array->cells)
					: cudaFree(array->cells));
}

static void
verify(struct program *program, struct array *array, cudaStream_t stream)
{
	unsigned copy[CELLS];
	bool direct = array->kind >= MANAGED;

	if (!direct)
		TRY(cudaMemcpyAsync(copy, array->cells, BYTES,
		    cudaMemcpyDeviceToHost, stream));
	TRY(PICK(2) ? cudaStreamSynchronize(stream)
		    : cudaEventSynchronize(array->used));
	EXPECT(memcmp(direct ? array->cells : copy, array->model, BYTES) == 0);
	if (direct)
		array->cells[3] = array->model[3] = PICK(1000);
}

static void
step_model(struct array *array, unsigned start, unsigned salt)
{
	for (unsigned i = start; i < CELLS; i++)
		array->model[i] = stepped(array->model[i], salt);
}

/* A step on each array, side by side, and then a copy from one to the other. */
static void
run_graph(struct program *program, struct array *a, struct array *b,
    cudaStream_t stream)
{
	cudaStream_t trunk = program->capturing[0],
		     branch = program->capturing[1];
	cudaGraph_t graph = NULL;
	cudaGraphExec_t exec = NULL;
	cudaEvent_t event = NULL;

	TRY(cudaEventCreate(&event));
	TRY(cudaStreamBeginCapture(trunk, cudaStreamCaptureModeThreadLocal));
	TRY(cudaEventRecord(event, trunk));
	TRY(cudaStreamWaitEvent(branch, event, 0));
	TRY(step(a->cells, CELLS, 1, trunk));
	TRY(step(b->cells, CELLS, 2, branch));
	TRY(cudaEventRecord(event, branch));
	TRY(cudaStreamWaitEvent(trunk, event, 0));
	TRY(cudaMemcpyAsync(a->cells, b->cells, BYTES / 2, cudaMemcpyDefault,
	    trunk));
	TRY(cudaStreamEndCapture(trunk, &graph));
	TRY(cudaGraphInstantiate(&exec, graph, 0));
	for (unsigned i = 0; i < 2; i++) {
		TRY(cudaGraphLaunch(exec, stream));
		step_model(a, 0, 1);
		step_model(b, 0, 2);
		memcpy(a->model, b->model, BYTES / 2);
	}
	TRY(cudaGraphExecDestroy(exec));
	TRY(cudaGraphDestroy(graph));
	TRY(cudaEventDestroy(event));
}

static void
operate(struct program *program, struct array *a, struct array *b,
    cudaStream_t stream)
{
	unsigned start = PICK(CELLS), salt = PICK(256);
	size_t size = (CELLS - start) * sizeof(unsigned);

	switch (PICK(10)) {
	case 0:
		release(program, a, stream);
		allocate(program, a, stream);
		break;
	case 1:
		upload(program, a, stream);
		break;
	case 2:
		verify(program, a, stream);
		break;
	case 3:
		run_graph(program, a, b, stream);
		break;
	case 4:
		TRY(cudaMemsetAsync(a->cells + start, salt, size, stream));
		memset(a->model + start, (int)salt, size);
		break;
	case 5:
	case 6:
		TRY(cudaMemcpyAsync(a->cells + start, b->cells, size,
		    cudaMemcpyDefault, stream));
		memcpy(a->model + start, b->model, size);
		break;
	default:
		TRY(step(a->cells + start, CELLS - start, salt, stream));
		step_model(a, start, salt);
	}
}

static void *
run(void *data)
{
	struct program *program = data;

	program->streams[1] = cudaStreamPerThread;
	TRY(cudaStreamCreate(&program->streams[2]));
	TRY(cudaStreamCreateWithFlags(&program->streams[3],
	    cudaStreamNonBlocking));
	for (int i = 0; i < 2; i++)
		TRY(cudaStreamCreateWithFlags(&program->capturing[i],
		    cudaStreamNonBlocking));
	for (int i = 0; i < ARRAYS; i++) {
		allocate(program, &program->arrays[i], NULL);
		TRY(cudaEventCreate(&program->arrays[i].used));
		TRY(cudaEventRecord(program->arrays[i].used, NULL));
	}
	for (int i = 0; i < OPERATIONS && !program->failed_line; i++) {
		unsigned first = PICK(ARRAYS), which = PICK(STREAMS);
		struct array
		    *a = &program->arrays[first],
		    *b = &program
			      ->arrays[(first + 1 + PICK(ARRAYS - 1)) % ARRAYS];
		cudaStream_t *stream = &program->streams[which];

		TRY(cudaStreamWaitEvent(*stream, a->used, 0));
		TRY(cudaStreamWaitEvent(*stream, b->used, 0));
		operate(program, a, b, *stream);
		TRY(cudaEventRecord(a->used, *stream));
		TRY(cudaEventRecord(b->used, *stream));
		if (which >= 2 && PICK(8) == 0) {
			TRY(cudaStreamDestroy(*stream));
			TRY(cudaStreamCreateWithFlags(stream, PICK(2)));
		}
	}
	for (int i = 0; i < ARRAYS && !program->failed_line; i++) {
		TRY(cudaStreamWaitEvent(NULL, program->arrays[i].used, 0));
		verify(program, &program->arrays[i], NULL);
	}
	return NULL;
}

START_TEST(random_programs_match_the_model)
{
	const char *wanted = getenv("MODEL_SEEDS");
	long seeds = wanted ? strtol(wanted, NULL, 10) : 3;

	use_mode(_i);
	kernels();
	for (long seed = 0; seed < seeds; seed++) {
		struct program programs[THREADS] = {0};
		pthread_t threads[THREADS];

		for (int i = 0; i < THREADS; i++) {
			programs[i].seed = seed * THREADS + i;
			ck_assert_int_eq(pthread_create(&threads[i], NULL, run,
					     &programs[i]),
			    0);
		}
		for (int i = 0; i < THREADS; i++)
			pthread_join(threads[i], NULL);
		for (int i = 0; i < THREADS; i++)
			ck_assert_msg(!programs[i].failed_line,
			    "seed %ld failed at line %d", seed,
			    programs[i].failed_line);
		OK(cudaDeviceReset());
	}
}
END_TEST

void
add_model_tests(TCase *tests)
{
	add_in_all_modes(tests, random_programs_match_the_model);
}
