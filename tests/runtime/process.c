/* Builds, signals and exit, beside the program's own threads and handlers. */
#include "config.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "runtime/device/device.h"
#include "suite.h"

static struct rt_device *
device(void)
{
	struct rt_device *result;

	OK(rt_device_at(0, &result));
	return result;
}

/* Returns once a kernel runs in each block; it ends when *result is set. */
static volatile int *
start_spinning(unsigned blocks, cudaStream_t stream)
{
	volatile int *flags;

	OK(cudaMallocHost((void **)&flags, 2 * sizeof *flags));
	flags[0] = flags[1] = 0;
	OK(cudaLaunchKernel(kernel("spin"), (dim3){blocks, 1, 1}, ONE,
	    (void *[]){(void *)&flags}, 0, stream));
	while (flags[1] < (int)blocks)
		usleep(200);
	return flags;
}

static __typeof__(clBuildProgram) *real_build;
static atomic_int builds;
static atomic_bool build_may_end;

static cl_int
slow_build(cl_program program, cl_uint count, const cl_device_id *devices,
    const char *options, void (*notify)(cl_program, void *), void *data)
{
	builds++;
	wait_at_gate(&build_may_end);
	return real_build(program, count, devices, options, notify, data);
}

static void
watch_builds(void)
{
	real_build = rt_cl.BuildProgram;
	rt_cl.BuildProgram = slow_build;
}

static void *
step_once(void *cell)
{
	return (void *)(intptr_t)step(cell, 1, 1, NULL);
}

static void
ignore(int number)
{
	(void)number;
}

START_TEST(other_threads_work_during_a_build)
{
	unsigned *cell = new_cells(1);
	pthread_t threads[2];
	void *error;

	(void)kernels();
	watch_builds();
	for (int i = 0; i < 2; i++)
		pthread_create(&threads[i], NULL, step_once, cell);
	while (!builds)
		usleep(200);
	OK(cudaFree(new_cells(1 << 24)));
	signal(SIGTERM, ignore);
	srand(5);

	int first = rand(), second = rand();
	srand(5);
	ck_assert_int_eq(rand(), first);
	build_may_end = true;
	for (int i = 0; i < 2; i++) {
		pthread_join(threads[i], &error);
		ck_assert_ptr_null(error);
	}
	ck_assert_uint_eq(read_cell(cell), stepped(1, 1));
	ck_assert_int_eq(builds, 1);
	ck_assert_int_eq(rand(), second);
	ck_assert(signal(SIGTERM, SIG_DFL) == ignore);
}
END_TEST

/* Every thread of a CPU is taken, so nothing in any queue can finish. */
START_TEST(a_first_launch_waits_for_no_work)
{
	if (_i)
		setenv("HEDDLE_MEMORY", "buffers", 1);
	setenv("POCL_KERNEL_CACHE", "0", 1);
	signal(SIGCHLD, SIG_IGN);

	unsigned *cell = new_cells(1);
	cudaStream_t stream = new_stream(cudaStreamNonBlocking);
	if (!device()->native)
		return;

	volatile int *go = start_spinning(device()->compute_units, NULL);
	uint64_t start = rt_now();
	OK(step(cell, 1, 7, stream));
	OK(report(0, NULL));
	ck_assert_uint_lt(rt_now() - start, 9000000000);
	*go = 1;
	OK(cudaDeviceSynchronize());
	ck_assert_uint_eq(read_cell(cell), 7);
	ck_assert(signal(SIGCHLD, SIG_DFL) == SIG_IGN);
}
END_TEST

START_TEST(a_preloaded_kernel_needs_no_build_behind_work)
{
	struct cudaFuncAttributes attributes;
	unsigned *cell = new_cells(1);
	atomic_bool gate = false;

	device()->quirks |= RT_QUIRK_LOADS_WAIT;
	device()->form = IMAGE_FORM_THREAD;
	OK(cudaFuncGetAttributes(&attributes, kernel("step")));
	build_may_end = true;
	watch_builds();
	OK(cudaLaunchHostFunc(NULL, wait_at_gate, &gate));
	OK(step(cell, 1, 1, NULL));
	ck_assert_int_eq(builds, 0);
	gate = true;
	OK(cudaDeviceSynchronize());
	OK(step(cell, 1, 2, NULL));
	ck_assert_int_eq(builds, 1);
	ck_assert_uint_eq(read_cell(cell), stepped(1, 2));
}
END_TEST

static sigjmp_buf way_back;
static struct sigaction earlier;
static atomic_int handled;

static void
recover(int number)
{
	siglongjmp(way_back, number);
}

static void
pass_on(int number, siginfo_t *info, void *context)
{
	if (handled++)
		_exit(1);
	if (earlier.sa_flags & SA_SIGINFO)
		earlier.sa_sigaction(number, info, context);
	else
		signal(number, SIG_DFL);
}

static void
fault_on_host(void)
{
	*(volatile char *)mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS,
	    -1, 0) = 1;
}

START_TEST(the_program_handles_only_its_own_faults)
{
	unsigned *cell = new_cells(1);

	if (!device()->guarded)
		return;
	OK(step(cell, 1, 1, NULL));
	OK(cudaDeviceSynchronize());
	sigaction(SIGSEGV, &(struct sigaction){.sa_handler = recover}, NULL);

	volatile int *go = start_spinning(1, NULL);
	if (sigsetjmp(way_back, 1) == 0) {
		fault_on_host();
		ck_abort();
	}
	*go = 1;
	OK(cudaDeviceSynchronize());
	start_listening(STDERR_FILENO);
	OK(step(NULL, 1, 1, NULL));
	FAILS(cudaDeviceSynchronize(), IllegalAddress);
	ck_assert_ptr_nonnull(strstr(stop_listening(), "kernel step at "));
	OK(cudaDeviceReset());
	ck_assert(signal(SIGSEGV, SIG_DFL) == recover);
}
END_TEST

/* The second time, through a handler that calls the one that it replaced. */
START_TEST(a_fault_on_the_host_ends_the_process)
{
	unsigned *cell = new_cells(1);

	OK(step(cell, 1, 1, NULL));
	OK(cudaDeviceSynchronize());
	if (_i)
		sigaction(SIGSEGV,
		    &(struct sigaction){.sa_sigaction = pass_on,
			.sa_flags = SA_SIGINFO},
		    &earlier);
	OK(step(cell, 1, 1, NULL));
	fault_on_host();
}
END_TEST

static void
leave(int status)
{
	exit(status);
}

static void *
leave_soon(void *status)
{
	usleep(20000);
	exit((int)(intptr_t)status);
}

static void
synchronize(void)
{
	(void)cudaDeviceSynchronize();
}

/* From a thread or a handler, in a call or outside, and from main itself. */
START_TEST(exit_does_not_wait_for_ever)
{
	pthread_t thread;

	if (_i < 4)
		atexit(synchronize);
	(void)new_cells(1);
	if (!device()->native)
		exit(SIGUSR1);
	(void)start_spinning(device()->compute_units, NULL);
	if (_i == 4)
		exit(SIGUSR1);
	if (_i & 1) {
		struct sigevent event = {.sigev_notify = SIGEV_SIGNAL,
		    .sigev_signo = SIGUSR1};
		timer_t timer;

		sigaction(SIGUSR1, &(struct sigaction){.sa_handler = leave},
		    NULL);
		timer_create(CLOCK_MONOTONIC, &event, &timer);
		timer_settime(timer, 0,
		    &(struct itimerspec){.it_value.tv_nsec = 20000000}, NULL);
	} else {
		pthread_create(&thread, NULL, leave_soon, (void *)SIGUSR1);
	}
	if (_i & 2)
		synchronize();
	pause();
}
END_TEST

static void *
leave_in_build(void *delay)
{
	while (!builds)
		usleep(200);
	usleep((uintptr_t)delay);
	exit(SIGUSR1);
}

START_TEST(exit_lets_a_build_finish)
{
	setenv("HEDDLE_CACHE_DIR", "/dev/null/none", 1);
	setenv("POCL_KERNEL_CACHE", "0", 1);

	unsigned *cell = new_cells(1);
	pthread_t thread;

	build_may_end = true;
	watch_builds();
	pthread_create(&thread, NULL, leave_in_build, (void *)100000);
	(void)step(cell, 1, 1, NULL);
	pause();
}
END_TEST

void
add_process_tests(TCase *tests)
{
	tcase_add_test(tests, other_threads_work_during_a_build);
	add_in_both_modes(tests, a_first_launch_waits_for_no_work);
	tcase_add_test(tests, a_preloaded_kernel_needs_no_build_behind_work);
	tcase_add_test(tests, the_program_handles_only_its_own_faults);
	tcase_add_loop_test_raise_signal(tests,
	    a_fault_on_the_host_ends_the_process, SIGSEGV, 0, 2);
	tcase_add_exit_test(tests, exit_lets_a_build_finish, SIGUSR1);
	tcase_add_loop_exit_test(tests, exit_does_not_wait_for_ever, SIGUSR1, 0,
	    5);
}
