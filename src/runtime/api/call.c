/* The way into and out of every API call, and the errors that calls return. */
#include "config.h"

#include <pthread.h>

#include "runtime/api/api.h"

_Thread_local struct rt_caller rt_caller;

static void
start(void)
{
	rt_process_on_exit(rt_finish_work);
	rt_observers_start();
}

void
rt_start_once(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, start);
}

/* Returns the time if the call is being traced, and otherwise 0. */
uint64_t
rt_enter(const char *call)
{
	if (rt_thread.depth++ > 0)
		return 0;
	rt_thread.call = call;
	rt_lock();
	rt_calls.begun++;
	rt_start_once();
	if (rt_observer)
		rt_observer->entered(__builtin_return_address(0));
	return rt_log_level() >= RT_LOG_CALLS ? rt_now() : 0;
}

void
rt_leave(const uint64_t *entered)
{
	if (rt_observer && rt_thread.depth == 1)
		rt_observer->leaving();
	if (--rt_thread.depth > 0)
		return;
	if (*entered)
		rt_log("%s took %.1f us", rt_thread.call,
		    (double)(rt_now() - *entered) / 1e3);
	rt_calls.ended++;
	rt_unlock();
}

cudaError_t
rt_result(cudaError_t error)
{
	/* That is an answer, and no failure. */
	if (error && error != cudaErrorNotReady)
		rt_caller.last_error = error;
	return error;
}

cudaError_t
cudaPeekAtLastError(void)
{
	if (rt_caller.last_error && rt_is_checked() && !rt_thread.depth) {
		rt_lock();
		rt_observer->noticed();
		rt_unlock();
	}
	return rt_caller.last_error;
}

cudaError_t
cudaGetLastError(void)
{
	cudaError_t error = cudaPeekAtLastError();

	rt_caller.last_error = cudaSuccess;
	return error;
}

const char *
cudaGetErrorName(cudaError_t error)
{
	return rt_error_name(error);
}

const char *
cudaGetErrorString(cudaError_t error)
{
	return rt_error_text(error);
}

cudaError_t
cudaRuntimeGetVersion(int *version)
{
	RT_API_CALL;
	if (!version)
		return rt_result(rt_null_argument());
	*version = CUDART_VERSION;
	return cudaSuccess;
}

cudaError_t
cudaDriverGetVersion(int *version)
{
	return cudaRuntimeGetVersion(version);
}
