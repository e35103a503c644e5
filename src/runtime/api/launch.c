/* The calls that launch a kernel, and those that <<< >>> turns into. */
#include "config.h"

#include "runtime/api/api.h"

/* A launch's arguments may themselves launch kernels, this deep. */
#define MAX_NESTING 16

struct configuration {
	dim3 grid, block;
	size_t shared;
	cudaStream_t stream;
};

static _Thread_local struct configuration configurations[MAX_NESTING];
static _Thread_local unsigned nesting;

static cudaError_t
launch(const void *function, struct configuration how, void **arguments,
    bool cooperative)
{
	struct rt_operation operation = {.type = cudaGraphNodeTypeKernel};
	struct rt_stream *stream;
	cudaError_t error = rt_references_refresh();

	if (!error)
		error = rt_stream_find(how.stream, &stream);
	if (!error)
		error = rt_launch_describe(&operation.launch, function,
		    how.grid, how.block, arguments, how.shared);
	if (error)
		return error;
	if (cooperative)
		error = rt_launch_make_cooperative(stream->device,
		    &operation.launch);
	if (!error)
		error = rt_operation_submit(stream, &operation);
	rt_operation_free(&operation);
	return error;
}

cudaError_t
cudaLaunchKernel(const void *function, dim3 grid, dim3 block, void **arguments,
    size_t shared, cudaStream_t stream)
{
	RT_API_CALL;
	return rt_result(launch(function,
	    (struct configuration){grid, block, shared, stream}, arguments,
	    false));
}

cudaError_t
cudaLaunchCooperativeKernel(const void *function, dim3 grid, dim3 block,
    void **arguments, size_t shared, cudaStream_t stream)
{
	RT_API_CALL;
	return rt_result(launch(function,
	    (struct configuration){grid, block, shared, stream}, arguments,
	    true));
}

cudaError_t
cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *function,
    void **arguments)
{
	RT_API_CALL;
	bool cooperative = false;

	if (!config || (config->numAttrs && !config->attrs))
		return rt_result(rt_null_argument());
	for (unsigned i = 0; i < config->numAttrs; i++) {
		const cudaLaunchAttribute *attribute = &config->attrs[i];

		switch (attribute->id) {
		case cudaLaunchAttributeIgnore:
		case cudaLaunchAttributeAccessPolicyWindow:
		case cudaLaunchAttributePriority:
		case cudaLaunchAttributeProgrammaticStreamSerialization:
			break; /* hints */
		case cudaLaunchAttributeCooperative:
			cooperative = attribute->val.cooperative != 0;
			break;
		default:
			return rt_result(rt_refuse(cudaErrorNotSupported,
			    "launch attribute %d is not supported",
			    attribute->id));
		}
	}
	return rt_result(launch(function,
	    (struct configuration){config->gridDim, config->blockDim,
		config->dynamicSmemBytes, config->stream},
	    arguments, cooperative));
}

/* Not 0 means that the launch is skipped. */
unsigned
__cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared,
    cudaStream_t stream)
{
	if (nesting == MAX_NESTING)
		return rt_result(rt_fail(cudaErrorInvalidConfiguration,
		    "launches are nested too deeply"));
	configurations[nesting++] =
	    (struct configuration){grid, block, shared, stream};
	return 0;
}

/* With nothing pushed, the empty shape makes the launch that follows fail. */
cudaError_t
__cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared,
    void *stream)
{
	bool pushed = nesting > 0;
	struct configuration top =
	    pushed ? configurations[--nesting] : (struct configuration){0};

	rt_thread.bracketed = true;
	*grid = top.grid;
	*block = top.block;
	*shared = top.shared;
	*(cudaStream_t *)stream = top.stream;
	return pushed ? cudaSuccess
		      : rt_result(rt_fail(cudaErrorMissingConfiguration,
			    "a kernel was called without <<< >>>"));
}
