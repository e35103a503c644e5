/*
 * CUDA's contexts, and each thread's stack of them.
 *
 * A device has one struct rt_context, which all of CUDA's contexts on it share.
 * So a CUcontext is little more than a name on its allocations.  Ending one frees
 * those, and ending the last resets the device.
 */
#include "config.h"

#include <stdlib.h>

#include "runtime/driver_api/driver_api.h"

#define MAX_DEPTH 64
#define API_VERSION 3020

struct context {
	CUcontext handle;
	struct rt_device *device;
	unsigned flags; /* a primary context has the device's */
	unsigned references;
};

static struct context primaries[RT_MAX_DEVICES];
/* How many other contexts each device has. */
static unsigned created[RT_MAX_DEVICES];

/* What lies under rt_caller.context. */
static _Thread_local CUcontext stack[MAX_DEPTH];
static _Thread_local unsigned depth;

static bool
is_primary(const struct context *context)
{
	return context->handle == rt_primary_context(context->device);
}

static cudaError_t
find_primary(CUdevice ordinal, struct context **context)
{
	struct rt_device *device;
	cudaError_t error = rt_device_at(ordinal, &device);

	if (error)
		return error;
	*context = &primaries[ordinal];
	(*context)->handle = rt_primary_context(device);
	(*context)->device = device;
	return cudaSuccess;
}

static cudaError_t
find(CUcontext handle, struct context **context)
{
	int count;

	if (!handle)
		return rt_fail(cudaErrorDeviceUninitialized,
		    "there is no context");
	if ((*context = rt_handle_object(RT_CONTEXT, handle)))
		return cudaSuccess;
	(void)rt_device_count(&count); /* 0 on failure */
	for (int i = 0; i < count; i++) {
		cudaError_t error = find_primary(i, context);

		if (error || (*context)->handle == handle)
			return error;
	}
	return rt_fail(handle == rt_caller.context
		? cudaErrorContextIsDestroyed
		: cudaErrorDeviceUninitialized,
	    "not a live context");
}

cudaError_t
rt_context_device(CUcontext handle, struct rt_device **device)
{
	struct context *context;
	cudaError_t error = find(handle, &context);

	if (!error)
		*device = context->device;
	return error;
}

/* The thread's stack */

/* The handle may be null, or that of a context that has ended. */
static void
put_on_top(CUcontext handle)
{
	struct context *context;

	rt_caller.context = handle;
	if (handle && find(handle, &context) == cudaSuccess)
		rt_caller.device = context->device->ordinal;
}

static cudaError_t
push(CUcontext handle)
{
	struct context *context;
	cudaError_t error =
	    handle ? find(handle, &context) : rt_null_argument();

	if (error)
		return error;
	if (depth == MAX_DEPTH)
		return rt_refuse(cudaErrorMemoryAllocation,
		    "a thread can stack %d contexts at most", MAX_DEPTH);
	if (rt_caller.context)
		stack[depth++] = rt_caller.context;
	put_on_top(handle);
	return cudaSuccess;
}

static cudaError_t
pop(CUcontext *popped)
{
	if (!rt_caller.context)
		return rt_fail(cudaErrorDeviceUninitialized,
		    "there is no context");
	if (popped)
		*popped = rt_caller.context;
	put_on_top(depth ? stack[--depth] : NULL);
	return cudaSuccess;
}

static cudaError_t
set_current(CUcontext handle)
{
	struct context *context;

	if (!handle)
		return rt_caller.context ? pop(NULL) : cudaSuccess;

	cudaError_t error = find(handle, &context);
	if (!error)
		put_on_top(handle);
	return error;
}

CUresult
cuCtxPushCurrent(CUcontext context)
{
	return RT_AFTER_INIT(push(context));
}

CUresult
cuCtxPopCurrent(CUcontext *context)
{
	return RT_AFTER_INIT(pop(context));
}

CUresult
cuCtxSetCurrent(CUcontext context)
{
	return RT_AFTER_INIT(set_current(context));
}

CUresult
cuCtxGetCurrent(CUcontext *context)
{
	return RT_AFTER_INIT(RT_GIVE(context, rt_caller.context));
}

/* Beginning and ending */

static bool
primary_is_active(const struct rt_device *device)
{
	return primaries[device->ordinal].references ||
	    device->context.used_by_runtime_api;
}

static void *
find_allocation(struct rt_device *device, CUcontext owner, bool *pinned)
{
	const struct rt_slab *slab;

	LIST_FOREACH(slab, &device->context.memory.slabs, link)
		for (const struct rt_block *block = slab->first; block;
		    block = block->higher)
			if (block->kind != RT_KIND_FREE && block->indexed &&
			    block->owner == owner && !block->internal &&
			    !block->freed) {
				*pinned = block->kind == RT_KIND_PINNED;
				return block->address;
			}
	return NULL;
}

/* Gives back what a context held. */
static cudaError_t
clear(struct rt_device *device, CUcontext handle, bool is_last)
{
	const int current = rt_caller.device;
	cudaError_t error = cudaSuccess;
	void *address;
	bool pinned;

	rt_caller.device = device->ordinal;
	if (is_last)
		error = cudaDeviceReset();
	/* A fault stays with the other contexts, and is for them to report. */
	while (!is_last &&
	    (address = find_allocation(device, handle, &pinned)) &&
	    rt_free(address, pinned) == cudaSuccess)
		continue;
	rt_caller.device = current;
	return error;
}

static cudaError_t
create(CUcontext *result, unsigned flags, CUdevice ordinal, bool is_special)
{
	unsigned schedule = flags & CU_CTX_SCHED_MASK;
	struct rt_device *device;
	cudaError_t error =
	    result ? rt_device_at(ordinal, &device) : rt_null_argument();

	if (error)
		return error;
	if (flags & ~CU_CTX_FLAGS_MASK || schedule & (schedule - 1))
		return rt_invalid("bad context flags");
	if (is_special)
		return rt_refuse(cudaErrorNotSupported,
		    "a context cannot have part of a device, nor share it with graphics");
	if ((error = rt_device_use(device)))
		return error;

	struct context *context = malloc(sizeof *context);
	CUcontext handle =
	    context ? rt_handle_create(RT_CONTEXT, context) : NULL;
	if (handle)
		*context = (struct context){handle, device, flags, 1};
	error = handle ? push(handle) : rt_no_memory();
	if (error) {
		rt_handle_destroy(handle);
		free(context);
		return error;
	}
	created[ordinal]++;
	*result = handle;
	return cudaSuccess;
}

CUresult
cuCtxCreate(CUcontext *context, unsigned flags, CUdevice device)
{
	return RT_AFTER_INIT(create(context, flags, device, false));
}

CUresult
cuCtxCreate_v3(CUcontext *context, CUexecAffinityParam *affinities, int count,
    unsigned flags, CUdevice device)
{
	return RT_AFTER_INIT(
	    create(context, flags, device, affinities && count));
}

CUresult
cuCtxCreate_v4(CUcontext *context, CUctxCreateParams *parameters,
    unsigned flags, CUdevice device)
{
	return RT_AFTER_INIT(create(context, flags, device,
	    parameters &&
		(parameters->numExecAffinityParams || parameters->cigParams)));
}

static cudaError_t
destroy(CUcontext handle, bool at_last_reference)
{
	struct context *context;
	cudaError_t error =
	    handle ? find(handle, &context) : rt_null_argument();

	if (error)
		return error;
	if (is_primary(context))
		return rt_fail(cudaErrorDeviceUninitialized,
		    "a primary context is released, and not destroyed");
	if (at_last_reference && --context->references)
		return cudaSuccess;

	struct rt_device *device = context->device;
	rt_handle_destroy(handle);
	free(context);
	if (rt_caller.context == handle)
		(void)pop(NULL);
	return clear(device, handle,
	    --created[device->ordinal] == 0 && !primary_is_active(device));
}

CUresult
cuCtxDestroy(CUcontext context)
{
	return RT_AFTER_INIT(destroy(context, false));
}

CUresult
cuCtxDetach(CUcontext context)
{
	return RT_AFTER_INIT(destroy(context, true));
}

static cudaError_t
attach(CUcontext *result, unsigned flags)
{
	struct context *context;
	cudaError_t error = result && !flags
	    ? find(rt_caller.context, &context)
	    : rt_invalid("null result, or flags that are not 0");

	if (error)
		return error;
	context->references++;
	*result = context->handle;
	return cudaSuccess;
}

CUresult
cuCtxAttach(CUcontext *context, unsigned flags)
{
	return RT_AFTER_INIT(attach(context, flags));
}

/* Primary contexts */

static cudaError_t
retain(CUcontext *result, CUdevice ordinal)
{
	struct context *context;
	cudaError_t error =
	    result ? find_primary(ordinal, &context) : rt_null_argument();

	if (!error)
		error = cudaInitDevice(ordinal, 0, 0);
	if (error)
		return error;
	context->references++;
	*result = context->handle;
	return cudaSuccess;
}

CUresult
cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device)
{
	return RT_AFTER_INIT(retain(context, device));
}

static cudaError_t
reset(CUdevice ordinal)
{
	struct context *context;
	cudaError_t error = find_primary(ordinal, &context);

	return error
	    ? error
	    : clear(context->device, context->handle, !created[ordinal]);
}

CUresult
cuDevicePrimaryCtxReset(CUdevice device)
{
	return RT_AFTER_INIT(reset(device));
}

static cudaError_t
release(CUdevice ordinal)
{
	struct context *context;
	cudaError_t error = find_primary(ordinal, &context);

	if (error)
		return error;
	if (!context->references)
		return rt_fail(cudaErrorDeviceUninitialized,
		    "the primary context has not been retained");
	context->references--;
	return primary_is_active(context->device) ? cudaSuccess
						  : reset(ordinal);
}

CUresult
cuDevicePrimaryCtxRelease(CUdevice device)
{
	return RT_AFTER_INIT(release(device));
}

CUresult
cuDevicePrimaryCtxSetFlags(CUdevice device, unsigned flags)
{
	return RT_AFTER_INIT(
	    cudaInitDevice(device, flags, cudaInitDeviceFlagsAreValid));
}

static cudaError_t
get_state(CUdevice ordinal, unsigned *flags, int *active)
{
	struct rt_device *device;
	cudaError_t error = flags && active ? rt_device_at(ordinal, &device)
					    : rt_null_argument();

	if (error)
		return error;
	*flags = device->flags;
	*active = primary_is_active(device);
	return cudaSuccess;
}

CUresult
cuDevicePrimaryCtxGetState(CUdevice device, unsigned *flags, int *active)
{
	return RT_AFTER_INIT(get_state(device, flags, active));
}

/* What can be asked of a context.  A null one is the current one. */

static cudaError_t
get_flags(unsigned *flags)
{
	struct context *context;
	cudaError_t error = find(rt_caller.context, &context);

	return error ? error
		     : RT_GIVE(flags,
			   is_primary(context) ? context->device->flags
					       : context->flags);
}

CUresult
cuCtxGetFlags(unsigned *flags)
{
	return RT_AFTER_INIT(get_flags(flags));
}

static cudaError_t
get_id(CUcontext handle, unsigned long long *id)
{
	struct context *context;
	cudaError_t error = find(handle ? handle : rt_caller.context, &context);

	return error ? error : RT_GIVE(id, (uintptr_t)context->handle);
}

CUresult
cuCtxGetId(CUcontext context, unsigned long long *id)
{
	return RT_AFTER_INIT(get_id(context, id));
}

static cudaError_t
get_version(CUcontext handle, unsigned *version)
{
	struct context *context;
	cudaError_t error = find(handle ? handle : rt_caller.context, &context);

	return error ? error : RT_GIVE(version, API_VERSION);
}

CUresult
cuCtxGetApiVersion(CUcontext context, unsigned *version)
{
	return RT_AFTER_INIT(get_version(context, version));
}
