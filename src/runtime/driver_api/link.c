/* The linker: it gathers its inputs into one request for heddlecc. */
#include "config.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cache/cache.h"
#include "runtime/driver_api/driver_api.h"

struct link {
	struct rt_jit_logs logs;
	struct message inputs;
	struct message reply; /* holds the result until the link is destroyed */
};

static cudaError_t
create(unsigned count, const CUjit_option *options, void **values,
    CUlinkState *result)
{
	struct link model = {0}, *link;
	cudaError_t error = result
	    ? rt_jit_read_options(count, (const enum cudaJitOption *)options,
		  values, &model.logs)
	    : rt_null_argument();

	if (error)
		return error;
	link = malloc(sizeof *link);
	*result = link ? rt_handle_create(RT_LINK, link) : NULL;
	if (!*result) {
		free(link);
		return rt_no_memory();
	}
	*link = model;
	return cudaSuccess;
}

CUresult
cuLinkCreate(unsigned count, CUjit_option *options, void **values,
    CUlinkState *link)
{
	return RT_AFTER_INIT(create(count, options, values, link));
}

static cudaError_t
find(CUlinkState handle, struct link **link)
{
	*link = rt_handle_object(RT_LINK, handle);
	return *link
	    ? cudaSuccess
	    : rt_fail(cudaErrorInvalidResourceHandle, "not a live link");
}

/* What an input is shows in its bytes, so its type is only checked. */
static cudaError_t
add(CUlinkState handle, CUjitInputType type, const char *code, size_t size,
    const char *name)
{
	struct link *link;
	cudaError_t error =
	    code && size && (unsigned)type < CU_JIT_NUM_INPUT_TYPES
	    ? find(handle, &link)
	    : rt_invalid("no code, or a bad type of input");

	if (!error)
		error = rt_jit_check_input(code, size, name, &link->logs);
	if (error)
		return error;
	message_add(&link->inputs,
	    type == CU_JIT_INPUT_LIBRARY ? PART_LIBRARY : PART_CODE, name, code,
	    size);
	return link->inputs.failed ? rt_no_memory() : cudaSuccess;
}

/* An input's own options are hints to a PTX compiler. */
CUresult
cuLinkAddData(CUlinkState link, CUjitInputType type, void *code, size_t size,
    const char *name, RT_UNUSED unsigned count, RT_UNUSED CUjit_option *options,
    RT_UNUSED void **values)
{
	return RT_AFTER_INIT(
	    add(link, type, code, size, name && *name ? name : "the input"));
}

static cudaError_t
add_file(CUlinkState link, CUjitInputType type, const char *path)
{
	size_t size;

	if (!path)
		return rt_null_argument();

	char *code = cache_read_file(path, &size);
	if (!code)
		return errno == ENOMEM ? rt_no_memory()
				       : rt_fail(cudaErrorFileNotFound,
					     "%s: %s", path, strerror(errno));

	cudaError_t error = add(link, type, code, size, path);
	free(code);
	return error;
}

CUresult
cuLinkAddFile(CUlinkState link, CUjitInputType type, const char *path,
    RT_UNUSED unsigned count, RT_UNUSED CUjit_option *options,
    RT_UNUSED void **values)
{
	return RT_AFTER_INIT(add_file(link, type, path));
}

static cudaError_t
complete(CUlinkState handle, void **code, size_t *size)
{
	struct link *link;
	struct part image;
	cudaError_t error = code ? find(handle, &link) : rt_null_argument();

	if (error)
		return error;
	message_free(&link->reply);
	error = rt_jit_link(&link->inputs, &link->logs, &link->reply, &image);
	if (error)
		return error;
	*code = (void *)image.bytes;
	if (size)
		*size = image.size;
	return cudaSuccess;
}

CUresult
cuLinkComplete(CUlinkState link, void **code, size_t *size)
{
	return RT_AFTER_INIT(complete(link, code, size));
}

static cudaError_t
destroy(CUlinkState handle)
{
	struct link *link;
	cudaError_t error = find(handle, &link);

	if (error)
		return error;
	rt_handle_destroy(handle);
	message_free(&link->inputs);
	message_free(&link->reply);
	free(link);
	return cudaSuccess;
}

CUresult
cuLinkDestroy(CUlinkState link)
{
	return RT_AFTER_INIT(destroy(link));
}
