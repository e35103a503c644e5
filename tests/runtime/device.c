/* Choosing devices, using two at once, and leaving the process as it was. */
#include "config.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "heddle.h"
#include "suite.h"

static void
use_two_devices(void)
{
	setenv("POCL_DEVICES", "pthread pthread", 1);
	setenv("HEDDLE_DEVICE", "pocl", 1);
}

START_TEST(no_driver_is_explained_once)
{
	int count = -1;
	void *pointer;

	setenv("OCL_ICD_VENDORS", "/dev/null/none/", 1);
	unsetenv("OCL_ICD_FILENAMES");
	start_listening(STDERR_FILENO);
	FAILS(cudaGetDeviceCount(&count), NoDevice);
	FAILS(cudaMalloc(&pointer, 1), NoDevice);

	const char *text = stop_listening();
	ck_assert_int_eq(count, 0);
	ck_assert_ptr_nonnull(strstr(text, "pocl-opencl-icd"));
	ck_assert_str_eq(strchr(text, '\n'), "\n");
}
END_TEST

static const struct {
	const char *name, *value;
	int count;
	cudaError_t error;
} settings[] = {
    {"CUDA_VISIBLE_DEVICES", "1,0", 2, cudaSuccess},
    {"CUDA_VISIBLE_DEVICES", "1,7,0", 1, cudaSuccess},
    {"CUDA_VISIBLE_DEVICES", "", 0, cudaErrorNoDevice},
    {"CUDA_VISIBLE_DEVICES", "-1", 0, cudaErrorNoDevice},
    {"HEDDLE_DEVICE", "1", 1, cudaSuccess},
    {"HEDDLE_DEVICE", "no such name", 0, cudaErrorNoDevice},
    {"HEDDLE_FORM", "wrap", 0, cudaErrorInitializationError},
    {"HEDDLE_MEMORY", "buffer", 0, cudaErrorInitializationError},
};

START_TEST(the_environment_picks_devices)
{
	int count;

	use_two_devices();
	setenv(settings[_i].name, settings[_i].value, 1);
	start_listening(STDERR_FILENO);
	ck_assert_int_eq(cudaGetDeviceCount(&count), settings[_i].error);
	stop_listening();
	ck_assert_int_eq(count, settings[_i].count);
}
END_TEST

START_TEST(two_devices_work_together)
{
	atomic_bool gate = false;
	unsigned *cells[2];
	cudaStream_t streams[2];
	struct cudaPointerAttributes attributes;

	use_two_devices();
	use_mode(_i);
	for (int i = 1; i >= 0; i--) {
		OK(cudaSetDevice(i));
		cells[i] = new_cells(1);
		streams[i] = new_stream(0);
	}

	cudaEvent_t event = new_event();
	FAILS(cudaEventRecord(event, streams[1]), InvalidResourceHandle);
	OK(cudaLaunchHostFunc(streams[0], wait_at_gate, &gate));
	OK(step(cells[0], 1, 1, streams[0]));
	OK(cudaEventRecord(event, streams[0]));
	OK(cudaStreamWaitEvent(streams[1], event, 0));
	OK(cudaMemcpyPeerAsync(cells[1], 1, cells[0], 0, 4, streams[1]));
	OK(step(cells[1], 1, 2, streams[1]));
	gate = true;
	ck_assert_uint_eq(read_cell(cells[1]), stepped(1, 2));
	if (_i) {
		start_listening(STDERR_FILENO);
		FAILS(step(cells[1], 1, 3, streams[0]), NotSupported);
		ck_assert_ptr_nonnull(strstr(stop_listening(), "kernels.cu:"));
	}
	OK(cudaDeviceReset());
	OK(cudaPointerGetAttributes(&attributes, cells[1]));
	ck_assert(
	    attributes.type == cudaMemoryTypeDevice && attributes.device == 1);
	ck_assert_uint_eq(read_cell(cells[1]), stepped(1, 2));
}
END_TEST

START_TEST(devices_in_the_hosts_memory_are_peers)
{
	struct cudaMemAccessDesc access = {{cudaMemLocationTypeDevice, 1},
	    cudaMemAccessFlagsProtReadWrite};
	enum cudaMemAccessFlags flags;
	cudaMemPool_t pool;
	unsigned *cell;
	int answer;

	use_two_devices();
	use_mode(_i);
	OK(cudaDeviceGetDefaultMemPool(&pool, 0));
	OK(cudaDeviceCanAccessPeer(&answer, 1, 1));
	ck_assert_int_eq(answer, 0);
	OK(cudaDeviceGetP2PAttribute(&answer, cudaDevP2PAttrAccessSupported, 1,
	    0));
	ck_assert_int_eq(answer, !_i);
	OK(cudaSetDevice(1));
	FAILS(cudaDeviceDisablePeerAccess(0), PeerAccessNotEnabled);
	if (_i) {
		FAILS(cudaDeviceEnablePeerAccess(0, 0), PeerAccessUnsupported);
		FAILS(cudaMemPoolSetAccess(pool, &access, 1), InvalidDevice);
		return;
	}
	OK(cudaDeviceEnablePeerAccess(0, 0));
	FAILS(cudaDeviceEnablePeerAccess(0, 0), PeerAccessAlreadyEnabled);
	OK(cudaMemPoolSetAccess(pool, &access, 1));
	OK(cudaMemPoolGetAccess(&flags, pool, &access.location));
	ck_assert_int_eq(flags, cudaMemAccessFlagsProtReadWrite);
	OK(cudaMallocFromPoolAsync((void **)&cell, 4, pool, NULL));
	OK(cudaMemsetAsync(cell, 0, 4, NULL));
	OK(step(cell, 1, 5, NULL));
	ck_assert_uint_eq(read_cell(cell), stepped(0, 5));
	OK(cudaFreeAsync(cell, NULL));
	OK(cudaDeviceDisablePeerAccess(0));
}
END_TEST

START_TEST(properties_agree)
{
	struct cudaDeviceProp properties;
	struct heddleDeviceDescription description;
	size_t limit;
	int value;

	use_mode(_i);
	OK(cudaGetDeviceProperties(&properties, 0));
	OK(heddleDeviceDescribe(&description, 0));
	ck_assert_str_eq(properties.name, description.name);
	ck_assert(!_i || strcmp(description.memory, "buffers") == 0);
	OK(cudaDeviceGetAttribute(&value, cudaDevAttrMultiProcessorCount, 0));
	ck_assert_int_eq(value, description.computeUnits);
	FAILS(cudaDeviceGetAttribute(&value, cudaDevAttrMax, 0), InvalidValue);
	FAILS(cudaGetDeviceProperties(&properties, -1), InvalidDevice);
	OK(cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 1 << 16));
	OK(cudaDeviceGetLimit(&limit, cudaLimitPrintfFifoSize));
	ck_assert_uint_eq(limit, 1 << 16);
	OK(report(0, NULL));
	FAILS(cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 1 << 17),
	    InvalidValue);
}
END_TEST

static void
use_no_caches(void)
{
	setenv("HEDDLE_CACHE_DIR", "/dev/null/none", 1);
	setenv("POCL_KERNEL_CACHE", "0", 1);
}

START_TEST(signals_and_rand_are_left_alone)
{
	struct sigaction before[32] = {0}, after;

	use_no_caches();
	/* The runtime keeps these two unless the program has taken them. */
	signal(SIGSEGV, SIG_IGN);
	signal(SIGBUS, SIG_IGN);
	for (int i = 1; i < 32; i++)
		sigaction(i, NULL, &before[i]);
	srand(5);

	int first = rand(), second = rand();
	srand(5);
	ck_assert_int_eq(rand(), first);
	OK(step(new_cells(1), 1, 1, NULL));
	OK(cudaDeviceSynchronize());
	ck_assert_int_eq(rand(), second);
	for (int i = 1; i < 32; i++)
		ck_assert(sigaction(i, NULL, &after) != 0 ||
		    after.sa_handler == before[i].sa_handler);
}
END_TEST

START_TEST(exit_finishes_a_first_launch)
{
	int status;

	use_no_caches();
	start_listening(STDOUT_FILENO);
	if (fork() == 0)
		exit(report(4, NULL));
	wait(&status);
	ck_assert_str_eq(stop_listening(), "value 4\n");
	ck_assert_int_eq(status, 0);
}
END_TEST

START_TEST(the_child_of_a_fork_gets_errors)
{
	cudaStream_t stream = new_stream(0);
	unsigned *cell = new_cells(1);
	void *memory;
	int status;

	OK(step(cell, 1, 4, stream));
	start_listening(STDERR_FILENO);
	if (fork() == 0) {
		const cudaError_t errors[] = {cudaMalloc(&memory, 4),
		    step(cell, 1, 5, stream), cudaStreamSynchronize(stream),
		    cudaDeviceSynchronize(), cudaFree(cell), cudaDeviceReset()};

		for (size_t i = 0; i < COUNT(errors); i++)
			if (errors[i] != cudaErrorInitializationError)
				_exit(1 + (int)i);
		/* CUDA still counts its devices. */
		_exit(cudaGetDeviceCount(&status) || status < 1 ? 99 : 0);
	}
	wait(&status);
	ck_assert_ptr_nonnull(strstr(stop_listening(), "fork before"));
	ck_assert_int_eq(status, 0);
	ck_assert_uint_eq(read_cell(cell), 4);
}
END_TEST

void
add_device_tests(TCase *tests)
{
	tcase_add_test(tests, no_driver_is_explained_once);
	tcase_add_loop_test(tests, the_environment_picks_devices, 0,
	    COUNT(settings));
	add_in_both_modes(tests, two_devices_work_together);
	add_in_both_modes(tests, devices_in_the_hosts_memory_are_peers);
	add_in_both_modes(tests, properties_agree);
	tcase_add_test(tests, signals_and_rand_are_left_alone);
	tcase_add_test(tests, exit_finishes_a_first_launch);
	tcase_add_test(tests, the_child_of_a_fork_gets_errors);
}
