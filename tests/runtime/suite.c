/* The runtime's unit tests.  CK_RUN_CASE=NAME runs one file of them. */
#include "config.h"

#include "suite.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "runtime/device/device.h"

static FILE *heard;
static int listened_to, saved;

void
use_mode(int mode)
{
	struct rt_device *device;

	if (mode == 1 || mode == 4)
		setenv("HEDDLE_MEMORY", "buffers", 1);
	if (mode == 2 || mode == 4)
		setenv("HEDDLE_MANAGED", "migrating", 1);
	if (mode == 0 || rt_device_at(0, &device) || !device->native)
		return;
	device->host_shared = device->native = false;
	if (mode == 1)
		device->storage[RT_POOL_PINNED] =
		    device->storage[RT_POOL_MANAGED] = RT_STORAGE_MIRRORED;
	if (mode == 2) {
		device->storage[RT_POOL_DEVICE] = RT_STORAGE_FLAT;
		device->storage[RT_POOL_PINNED] = RT_STORAGE_PINNED;
	}
	if (mode == 4)
		device->storage[RT_POOL_PINNED] = RT_STORAGE_MIGRATING;
	device->sedentary =
	    mode == 4 ? RT_STORAGE_MIRRORED : device->storage[RT_POOL_PINNED];
}

const char *
kernels_path(void)
{
	return "tests/runtime/kernels.fatbin";
}

cudaLibrary_t
kernels(void)
{
	static cudaLibrary_t library;

	if (!library)
		OK(cudaLibraryLoadFromFile(&library, kernels_path(), NULL, NULL,
		    0, NULL, NULL, 0));
	return library;
}

const void *
kernel(const char *name)
{
	cudaKernel_t handle = NULL;

	/* A failure shows at the launch; Check cannot assert from threads. */
	cudaLibraryGetKernel(&handle, kernels(), name);
	return handle;
}

cudaError_t
step(unsigned *cells, unsigned count, unsigned salt, cudaStream_t stream)
{
	void *arguments[] = {(void *)&cells, &count, &salt};

	return cudaLaunchKernel(kernel("step"), (dim3){(count + 31) / 32, 1, 1},
	    (dim3){32, 1, 1}, arguments, 0, stream);
}

unsigned
stepped(unsigned cell, unsigned salt)
{
	return cell * 31 + salt;
}

cudaError_t
report(int value, cudaStream_t stream)
{
	void *arguments[] = {&value};

	return cudaLaunchKernel(kernel("report"), ONE, ONE, arguments, 0,
	    stream);
}

unsigned *
new_cells(size_t count)
{
	void *cells;

	OK(cudaMalloc(&cells, count * sizeof(unsigned)));
	OK(cudaMemset(cells, 0, count * sizeof(unsigned)));
	OK(cudaStreamSynchronize(NULL));
	return cells;
}

unsigned
read_cell(const unsigned *cell)
{
	unsigned value;

	OK(cudaMemcpy(&value, cell, sizeof value, cudaMemcpyDefault));
	return value;
}

cudaStream_t
new_stream(unsigned flags)
{
	cudaStream_t stream;

	OK(cudaStreamCreateWithFlags(&stream, flags));
	return stream;
}

cudaEvent_t
new_event(void)
{
	cudaEvent_t event;

	OK(cudaEventCreate(&event));
	return event;
}

void
wait_at_gate(void *gate)
{
	while (!*(atomic_bool *)gate)
		usleep(200);
}

void
start_listening(int descriptor)
{
	fflush(NULL);
	heard = tmpfile();
	ck_assert_ptr_nonnull(heard);
	listened_to = descriptor;
	saved = dup(descriptor);
	dup2(fileno(heard), descriptor);
}

const char *
stop_listening(void)
{
	static char text[4096];

	fflush(NULL);
	dup2(saved, listened_to);
	close(saved);

	ssize_t size = pread(fileno(heard), text, sizeof text - 1, 0);
	ck_assert_int_ge(size, 0);
	text[size] = '\0';
	fclose(heard);
	return text;
}

uint32_t
next_random(uint64_t *state)
{
	*state = *state * 6364136223846793005U + 1442695040888963407U;
	return (uint32_t)(*state >> 33);
}

int
main(void)
{
	static const struct {
		const char *name;
		void (*add)(TCase *tests);
	} files[] = {
	    {"image", add_image_tests},
	    {"format", add_format_tests},
	    {"variant", add_variant_tests},
	    {"memory", add_memory_tests},
	    {"stream", add_stream_tests},
	    {"graph", add_graph_tests},
	    {"capture", add_capture_tests},
	    {"library", add_library_tests},
	    {"device", add_device_tests},
	    {"process", add_process_tests},
	    {"cache", add_cache_tests},
	    {"model", add_model_tests},
	    {"fault", add_fault_tests},
	};
	Suite *suite = suite_create("runtime");

	for (size_t i = 0; i < COUNT(files); i++) {
		TCase *tests = tcase_create(files[i].name);

		tcase_set_timeout(tests, 180);
		files[i].add(tests);
		suite_add_tcase(suite, tests);
	}

	SRunner *runner = srunner_create(suite);
	srunner_run_all(runner, CK_ENV);

	int failed = srunner_ntests_failed(runner);
	srunner_free(runner);
	return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
