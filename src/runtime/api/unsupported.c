/*
 * Calls that Heddle cannot provide.  They exist so that a program that uses
 * them only where the device's properties allow still builds and runs.
 */
#include "config.h"

#include "runtime/api/api.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

static cudaError_t
refuse(const char *call)
{
	return rt_refuse(cudaErrorNotSupported, "%s is not supported", call);
}

cudaError_t
cudaIpcGetMemHandle(cudaIpcMemHandle_t *handle, void *pointer)
{
	return rt_result(refuse(__func__));
}

cudaError_t
cudaIpcOpenMemHandle(void **pointer, cudaIpcMemHandle_t handle, unsigned flags)
{
	return rt_result(refuse(__func__));
}

cudaError_t
cudaIpcCloseMemHandle(void *pointer)
{
	return rt_result(refuse(__func__));
}

cudaError_t
cudaIpcGetEventHandle(cudaIpcEventHandle_t *handle, cudaEvent_t event)
{
	return rt_result(refuse(__func__));
}

cudaError_t
cudaIpcOpenEventHandle(cudaEvent_t *event, cudaIpcEventHandle_t handle)
{
	return rt_result(refuse(__func__));
}
