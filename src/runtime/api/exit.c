/*
 * Letting the devices finish when the process exits, but not for ever.
 *
 * Kernels' output is printed only once they have finished, and every driver
 * crashes if it is still building when exit() destroys its compiler.  Yet a
 * kernel may never end, and that is just when a watchdog calls exit().
 */
#include "config.h"

#include <pthread.h>
#include <signal.h>
#include <unistd.h>

#include "runtime/api/api.h"

/* How long exit waits, in nanoseconds. */
#define FOR_BUILDS (10 * RT_SECOND)
#define FOR_OUTPUT (10 * RT_SECOND)
#define FOR_SILENT_WORK RT_SECOND
#define FOR_WATCHDOG (RT_SECOND / 4)

/* Another thread than the first, or a handler, which has its signal blocked. */
static bool
is_watchdog(void)
{
	sigset_t mask;

	pthread_sigmask(SIG_BLOCK, NULL, &mask);
	for (int i = 1; i < NSIG; i++) {
		struct sigaction action;

		if (sigismember(&mask, i) == 1 &&
		    sigaction(i, NULL, &action) == 0 &&
		    action.sa_handler != SIG_DFL &&
		    action.sa_handler != SIG_IGN)
			return true;
	}
	return gettid() != getpid();
}

static uint64_t
patience(const struct rt_device *device)
{
	/* A host function may be waiting for the very thread that is exiting. */
	if (device->context.gates > device->context.steerings)
		return 0;
	if (is_watchdog())
		return FOR_WATCHDOG;
	return device->context.output_unread || rt_observer ? FOR_OUTPUT
							    : FOR_SILENT_WORK;
}

/* Returns whether the device became idle. */
static bool
await_idle(struct rt_device *device)
{
	uint64_t start = rt_now(), built = start;

	while (device->context.id) {
		bool building =
		    device->context.holds || rt_stalls_compiling(device);
		uint64_t now = rt_now();

		if (!building && !rt_streams_count_working(device))
			break;
		if (building && now - start < FOR_BUILDS)
			built = now;
		else if (now - built >= patience(device))
			return false;
		rt_pause();
	}
	return true;
}

/* An exit from a callback, or from a handler in a call, would await itself. */
static bool
enter(void)
{
	if (rt_thread.in_callback || rt_thread.depth > 0 ||
	    rt_process_forked() || !rt_lock_within(FOR_SILENT_WORK))
		return false;
	rt_unlock();
	return true;
}

static void
finish_device(struct rt_device *device)
{
	rt_latches_open(device, false);
	if (await_idle(device)) {
		(void)rt_device_waited(device, CL_SUCCESS); /* it is sticky */
	} else if (device->context.gates == device->context.steerings) {
		/* A destructor's cudaFree must not hold a watchdog up. */
		rt_thread.left_work = is_watchdog();
		if (device->context.output_unread)
			rt_warn(
			    "a kernel is still running at exit, and what it prints may be lost; synchronise first");
	}
}

static void
finish_devices(void)
{
	RT_API_CALL;
	struct rt_device *device;
	int count;

	(void)rt_device_count(&count); /* 0 on failure */
	for (int i = 0; i < count && rt_device_at(i, &device) == cudaSuccess;
	    i++)
		if (device->context.id && !rt_driver_is_gone(device))
			finish_device(device);
}

void
rt_finish_work(void)
{
	if (rt_process_begin_exit())
		return;
	if (enter())
		finish_devices();
	else
		rt_thread.left_work = true;
}
