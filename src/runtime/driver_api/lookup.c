/* Finding a call by its name, for cuGetProcAddress and for libcuda.so.1. */
#include "config.h"

#include <string.h>

#include "runtime/driver_api/calls.h"
#include "runtime/driver_api/driver_api.h"

#define X(name, ...) __typeof__(name) name##_ptsz;
RT_DRIVER_STREAMED_CALLS(X)
#undef X

static const struct call {
	const char *name;
	void *function;
	void *per_thread; /* null if it has no use for stream 0 */
} calls[] = {
#define PLAIN(name) {#name, (void *)name, NULL},
#define STREAMED(name, ...) {#name, (void *)name, (void *)name##_ptsz},
#define REFUSED(name, what) PLAIN(name)
    RT_DRIVER_CALLS(PLAIN) RT_DRIVER_STREAMED_CALLS(STREAMED)
	RT_DRIVER_REFUSED_CALLS(REFUSED)};

/*
 * From a release of CUDA on, a name stands for a call with other arguments.
 * The later of two rows wins.  We lack the calls that are "".
 */
static const struct {
	const char *name;
	int since;
	const char *call;
} changes[] = {
    {"cuCtxCreate", 11040, "cuCtxCreate_v3"},
    {"cuCtxCreate", 12050, "cuCtxCreate_v4"},
    {"cuGetProcAddress", 12000, "cuGetProcAddress_v2"},
    {"cuGraphAddDependencies", 12030, ""},
    {"cuGraphAddKernelNode", 12000, "cuGraphAddKernelNode_v2"},
    {"cuGraphExecKernelNodeSetParams", 12000,
	"cuGraphExecKernelNodeSetParams_v2"},
    {"cuGraphExecUpdate", 12000, "cuGraphExecUpdate_v2"},
    {"cuGraphGetEdges", 12030, ""},
    {"cuGraphKernelNodeSetParams", 12000, "cuGraphKernelNodeSetParams_v2"},
    {"cuGraphRemoveDependencies", 12030, ""},
    {"cuMemAdvise", 12020, "cuMemAdvise_v2"},
    {"cuMemPrefetchAsync", 12020, "cuMemPrefetchAsync_v2"},
    {"cuStreamBeginCapture", 10010, "cuStreamBeginCapture_v2"},
    {"cuStreamGetCaptureInfo", 11030, "cuStreamGetCaptureInfo_v2"},
    {"cuStreamGetCaptureInfo", 12030, ""},
    {"cuStreamGetCtx", 12050, "cuStreamGetCtx_v2"},
};

/* Null if there is no such call. */
__attribute__((visibility("hidden"), used)) void *
rt_driver_symbol(const char *name, bool per_thread)
{
	for (size_t i = 0; i < RT_COUNT(calls); i++)
		if (strcmp(calls[i].name, name) == 0)
			return per_thread && calls[i].per_thread
			    ? calls[i].per_thread
			    : calls[i].function;
	return NULL;
}

/*
 * A program that has the runtime linked into it exports none of these calls, yet
 * libcuda.so.1 must use that copy.  A note stays in view, even after strip.  Its
 * one word is the distance from there to the function above.
 */
__asm__(".pushsection .note.heddle, \"a\", %note\n"
	".balign 4\n"
	".long 2f - 1f, 4, 1\n"
	"1: .asciz \"" RT_NOTE_NAME "\"\n"
	"2: .balign 4\n"
	".long rt_driver_symbol - .\n"
	".popsection");

static cudaError_t
look_up(const char *name, void **function, int version, uint64_t flags,
    int *status)
{
	const char *call = name;

	if (!name || !function || version > CUDA_VERSION ||
	    flags > CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM)
		return rt_invalid(
		    "a null pointer, bad flags, or a version past %d",
		    CUDA_VERSION);
	for (size_t i = 0; i < RT_COUNT(changes); i++)
		if (strcmp(changes[i].name, name) == 0 &&
		    version >= changes[i].since)
			call = changes[i].call;
	*function = rt_driver_symbol(call,
	    flags == CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM);
	if (!*function)
		rt_log("the driver API has no %s", name);
	if (status)
		*status = *function ? CU_GET_PROC_ADDRESS_SUCCESS
				    : CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
	return cudaSuccess;
}

CUresult
cuGetProcAddress_v2(const char *name, void **function, int version,
    cuuint64_t flags, CUdriverProcAddressQueryResult *status)
{
	return RT_DRIVER_CALL(RT_NEED_NOTHING,
	    look_up(name, function, version, flags, (int *)status));
}

cudaError_t
cudaGetDriverEntryPointByVersion(const char *name, void **function,
    unsigned version, unsigned long long flags,
    enum cudaDriverEntryPointQueryResult *status)
{
	RT_API_CALL;
	int count;

	(void)rt_device_count(&count); /* as cuInit would */
	return rt_result(look_up(name, function, (int)rt_min(version, INT_MAX),
	    flags, (int *)status));
}

cudaError_t
cudaGetDriverEntryPoint(const char *name, void **function,
    unsigned long long flags, enum cudaDriverEntryPointQueryResult *status)
{
	return cudaGetDriverEntryPointByVersion(name, function, CUDART_VERSION,
	    flags, status);
}
