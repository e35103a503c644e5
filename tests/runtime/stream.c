/* Streams, events and host functions. */
#include "config.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "suite.h"

START_TEST(only_blocking_streams_meet_the_legacy_stream)
{
	atomic_bool gate = false;

	use_mode(_i);
	unsigned *cells = new_cells(2);
	cudaStream_t held = new_stream(0), later = new_stream(0),
		     free_running = new_stream(cudaStreamNonBlocking);
	OK(cudaLaunchHostFunc(held, wait_at_gate, &gate));
	OK(step(cells, 1, 1, held));
	OK(step(cells, 1, 2, NULL));
	OK(step(cells, 1, 3, later));
	OK(step(cells + 1, 1, 4, free_running));
	OK(cudaStreamSynchronize(free_running));
	ck_assert_int_eq(cudaStreamQuery(later), cudaErrorNotReady);
	ck_assert_int_eq(cudaStreamQuery(NULL), cudaErrorNotReady);
	OK(cudaGetLastError());
	gate = true;
	ck_assert_uint_eq(read_cell(cells), stepped(stepped(1, 2), 3));
	ck_assert_uint_eq(read_cell(cells + 1), 4);
}
END_TEST

START_TEST(a_destroyed_stream_finishes_its_work)
{
	atomic_bool gate = false;
	unsigned *cell = new_cells(1);
	cudaStream_t stream = new_stream(cudaStreamNonBlocking);

	OK(cudaLaunchHostFunc(stream, wait_at_gate, &gate));
	OK(step(cell, 1, 9, stream));
	OK(cudaStreamDestroy(stream));
	gate = true;
	OK(cudaDeviceSynchronize());
	ck_assert_uint_eq(read_cell(cell), 9);
}
END_TEST

START_TEST(stale_handles_are_refused)
{
	cudaStream_t stream = new_stream(0);
	cudaEvent_t event = new_event();

	OK(cudaStreamDestroy(stream));
	OK(cudaEventDestroy(event));

	cudaStream_t lost_in_reset = new_stream(0);
	FAILS(cudaStreamSynchronize(stream), InvalidResourceHandle);
	FAILS(cudaStreamSynchronize((cudaStream_t)new_event()),
	    InvalidResourceHandle);
	FAILS(cudaStreamDestroy(NULL), InvalidResourceHandle);
	FAILS(cudaEventRecord(event, NULL), InvalidResourceHandle);
	FAILS(cudaEventDestroy(NULL), InvalidResourceHandle);
	OK(cudaDeviceReset());
	FAILS(report(0, lost_in_reset), InvalidResourceHandle);
}
END_TEST

START_TEST(a_wait_is_for_the_record_before_it)
{
	atomic_bool gate = false;
	cudaStream_t first = new_stream(0), second = new_stream(0);
	cudaEvent_t event = new_event();

	OK(cudaLaunchHostFunc(first, wait_at_gate, &gate));
	OK(cudaEventRecord(event, first));
	OK(cudaStreamWaitEvent(second, event, 0));
	OK(cudaEventRecord(event, cudaStreamPerThread));
	OK(cudaEventSynchronize(event));
	OK(cudaEventDestroy(event));
	ck_assert_int_eq(cudaStreamQuery(second), cudaErrorNotReady);
	gate = true;
	OK(cudaStreamSynchronize(second));
}
END_TEST

static void
sleep_a_while(void *data)
{
	*(cudaError_t *)data = cudaDeviceSynchronize();
	usleep(20000);
}

static double
now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

START_TEST(elapsed_time_has_the_work_but_not_the_build)
{
	cudaError_t in_callback = cudaSuccess;
	float launch, whole;

	setenv("HEDDLE_CACHE_DIR", "/dev/null/none", 1);
	setenv("POCL_KERNEL_CACHE", "0", 1);
	setenv("CUDA_CACHE_DISABLE", "1", 1);

	unsigned *cell = new_cells(1);
	cudaEvent_t events[3] = {new_event(), new_event(), new_event()};
	double start = now();
	OK(cudaEventRecord(events[0], NULL));
	OK(step(cell, 1, 1, NULL));
	OK(cudaEventRecord(events[1], NULL));
	OK(cudaEventSynchronize(events[1]));

	double with_build = now() - start;
	OK(cudaLaunchHostFunc(NULL, sleep_a_while, &in_callback));
	OK(cudaEventRecord(events[2], NULL));
	OK(cudaEventSynchronize(events[2]));
	OK(cudaEventElapsedTime(&launch, events[0], events[1]));
	OK(cudaEventElapsedTime(&whole, events[0], events[2]));
	ck_assert_double_lt(launch, with_build / 4);
	ck_assert_double_ge(whole, 19);
	ck_assert_int_eq(in_callback, cudaErrorNotPermitted);
}
END_TEST

START_TEST(launches_block_when_asked_to)
{
	unsigned *cell;

	setenv("CUDA_LAUNCH_BLOCKING", "1", 1);
	OK(cudaMallocManaged((void **)&cell, sizeof *cell,
	    cudaMemAttachGlobal));
	for (unsigned i = 0; i < 20; i++) {
		*cell = i;
		OK(step(cell, 1, 1, NULL));
		ck_assert_uint_eq(*cell, stepped(i, 1));
	}
	start_listening(STDERR_FILENO);
	FAILS(report(-1, NULL), Assert);
	stop_listening();
}
END_TEST

START_TEST(thousands_of_launches_keep_their_order)
{
	unsigned *cell = new_cells(1), expected = 0;
	int failures = 0;

	for (unsigned i = 0; i < 5000; i++) {
		failures += step(cell, 1, i, NULL) != cudaSuccess;
		expected = stepped(expected, i);
	}
	ck_assert_int_eq(failures, 0);
	ck_assert_uint_eq(read_cell(cell), expected);
}
END_TEST

#define GATES 2000

struct relay {
	cudaStream_t stream;
	atomic_bool gates[GATES], started, done;
	int count;
};

/* Keeps a closed gate in the stream, until it is told to stop. */
static void *
feed_gates(void *data)
{
	struct relay *relay = data;

	while (relay->count < GATES && !relay->done) {
		cudaLaunchHostFunc(relay->stream, wait_at_gate,
		    &relay->gates[relay->count]);
		if (relay->count)
			relay->gates[relay->count - 1] = true;
		relay->count++;
		relay->started = true;
		usleep(5000);
	}
	relay->gates[relay->count - 1] = true;
	return NULL;
}

START_TEST(a_wait_ends_though_another_thread_adds_work)
{
	static struct relay relay;
	pthread_t thread;

	relay.stream = new_stream(cudaStreamNonBlocking);
	ck_assert_int_eq(pthread_create(&thread, NULL, feed_gates, &relay), 0);
	while (!relay.started)
		usleep(1000);
	OK(cudaDeviceSynchronize());
	relay.done = true;
	ck_assert_int_eq(pthread_join(thread, NULL), 0);
	OK(cudaDeviceSynchronize());
	ck_assert_int_lt(relay.count, GATES);
}
END_TEST

START_TEST(output_comes_in_order_at_a_wait)
{
	use_mode(_i);
	cudaStream_t stream = new_stream(0);
	cudaEvent_t event = new_event();
	start_listening(STDOUT_FILENO);
	OK(report(1, stream));
	OK(report(2, NULL));
	OK(report(3, stream));
	OK(cudaEventRecord(event, stream));
	OK(cudaEventSynchronize(event));
	ck_assert_str_eq(stop_listening(), "value 1\nvalue 2\nvalue 3\n");
}
END_TEST

static void
announce(cudaStream_t stream, cudaError_t status, void *data)
{
	(void)stream, (void)data;
	printf("%s\n", cudaGetErrorName(status));
}

static void
note_running(void *ran)
{
	*(bool *)ran = true;
}

START_TEST(a_callback_follows_earlier_output_and_faults)
{
	atomic_bool gate = false;
	bool ran = false;

	use_mode(_i);
	start_listening(STDOUT_FILENO);
	OK(cudaLaunchHostFunc(NULL, wait_at_gate, &gate));
	for (int i = 1; i <= 2; i++) {
		OK(report(i, NULL));
		OK(cudaStreamAddCallback(NULL, announce, NULL, 0));
	}
	OK(report(-1, NULL));
	OK(cudaStreamAddCallback(NULL, announce, NULL, 0));
	OK(cudaLaunchHostFunc(NULL, note_running, &ran));
	gate = true;
	FAILS(cudaDeviceSynchronize(), Assert);
	ck_assert(!ran);

	const char *text = stop_listening();
	ck_assert_ptr_eq(text,
	    strstr(text, "value 1\ncudaSuccess\nvalue 2\ncudaSuccess\n"));
	ck_assert_ptr_nonnull(strstr(text, "cudaErrorAssert\n"));
}
END_TEST

START_TEST(a_fault_lasts_until_a_reset)
{
	void *pointer;

	use_mode(_i);
	start_listening(STDERR_FILENO);
	OK(report(-1, NULL));
	FAILS(cudaStreamSynchronize(NULL), Assert);
	ck_assert_ptr_nonnull(strstr(stop_listening(),
	    "block: [0,0,0], thread: [0,0,0] Assertion `value >= 0` failed.\n"));
	FAILS(cudaMalloc(&pointer, 1), Assert);
	FAILS(report(0, NULL), Assert);
	OK(cudaDeviceReset());
	OK(report(0, NULL));
	OK(cudaDeviceSynchronize());
}
END_TEST

START_TEST(streams_remember_their_settings)
{
	cudaStream_t stream;
	cudaStreamAttrValue value = {.accessPolicyWindow.num_bytes = 64}, read;
	int greatest, priority;

	OK(cudaDeviceGetStreamPriorityRange(NULL, &greatest));
	OK(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, -100));
	OK(cudaStreamGetPriority(stream, &priority));
	ck_assert_int_eq(priority, greatest);
	OK(cudaStreamSetAttribute(stream, cudaStreamAttributeAccessPolicyWindow,
	    &value));
	OK(cudaStreamGetAttribute(stream, cudaStreamAttributeAccessPolicyWindow,
	    &read));
	ck_assert_uint_eq(read.accessPolicyWindow.num_bytes, 64);
	FAILS(cudaStreamCreateWithFlags(&stream, 8), InvalidValue);
}
END_TEST

void
add_stream_tests(TCase *tests)
{
	add_in_both_modes(tests, only_blocking_streams_meet_the_legacy_stream);
	tcase_add_test(tests, a_destroyed_stream_finishes_its_work);
	tcase_add_test(tests, stale_handles_are_refused);
	tcase_add_test(tests, a_wait_is_for_the_record_before_it);
	tcase_add_test(tests, elapsed_time_has_the_work_but_not_the_build);
	tcase_add_test(tests, launches_block_when_asked_to);
	tcase_add_test(tests, thousands_of_launches_keep_their_order);
	tcase_add_test(tests, a_wait_ends_though_another_thread_adds_work);
	add_in_all_modes(tests, output_comes_in_order_at_a_wait);
	add_in_all_modes(tests, a_callback_follows_earlier_output_and_faults);
	add_in_all_modes(tests, a_fault_lasts_until_a_reset);
	tcase_add_test(tests, streams_remember_their_settings);
}
