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

cudaError_t
cudaLaunchKernel(const void *function, dim3 grid, dim3 block, void **arguments,
    size_t shared, cudaStream_t handle)
{
	RT_API_CALL;
	struct rt_operation operation = {.type = cudaGraphNodeTypeKernel};
	struct rt_stream *stream;
	cudaError_t error = rt_references_refresh();

	if (!error)
		error = rt_stream_find(handle, &stream);
	if (!error)
		error = rt_launch_describe(&operation.launch, function, grid,
		    block, arguments, shared);
	if (error)
		return rt_result(error);
	error = rt_operation_submit(stream, &operation);
	rt_operation_free(&operation);
	return rt_result(error);
}

cudaError_t
cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *function,
    void **arguments)
{
	RT_API_CALL;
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
			if (attribute->val.cooperative)
				return rt_result(rt_refuse(
				    cudaErrorNotSupported,
				    "cooperative launches are not supported"));
			break;
		default:
			return rt_result(rt_refuse(cudaErrorNotSupported,
			    "launch attribute %d is not supported",
			    attribute->id));
		}
	}
	return cudaLaunchKernel(function, config->gridDim, config->blockDim,
	    arguments, config->dynamicSmemBytes, config->stream);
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

	*grid = top.grid;
	*block = top.block;
	*shared = top.shared;
	*(cudaStream_t *)stream = top.stream;
	return pushed ? cudaSuccess
		      : rt_result(rt_fail(cudaErrorMissingConfiguration,
			    "a kernel was called without <<< >>>"));
}
