/*
 * Texture and surface references.  On the device each is a variable that holds
 * an object; binding makes that object from the host variable's settings.
 */
#include "config.h"

#include <string.h>

#include "runtime/api/api.h"

static struct rt_textures bindings;

void
__cudaRegisterTexture(void **module, char *hostVariable, char *deviceAddress,
    const char *name, int type, int normalized, int external)
{
	(void)type;
	(void)normalized;
	__cudaRegisterVar(module, hostVariable, deviceAddress, name, external,
	    sizeof(cudaTextureObject_t), 0, 0);
}

void
__cudaRegisterSurface(void **module, char *hostVariable, char *deviceAddress,
    const char *name, int type, int external)
{
	__cudaRegisterTexture(module, hostVariable, deviceAddress, name, type,
	    0, external);
}

static struct cudaTextureDesc
sampling_of(const struct textureReference *reference)
{
	const enum cudaTextureAddressMode *modes = reference->addressMode;

	return (struct cudaTextureDesc){
	    .addressMode = {modes[0], modes[1], modes[2]},
	    .filterMode = reference->filterMode,
	    .readMode = reference->__readMode,
	    .sRGB = reference->sRGB,
	    .normalizedCoords = reference->normalized,
	};
}

static bool
is_here(const struct rt_texture *binding)
{
	return binding->block->device->ordinal == rt_caller.device;
}

static struct rt_texture *
binding_of(const void *reference)
{
	for (struct rt_texture *binding = LIST_FIRST(&bindings); binding;
	    binding = LIST_NEXT(binding, link))
		if (binding->reference == reference && is_here(binding))
			return binding;
	return NULL;
}

static cudaError_t
check_reference(const void *reference)
{
	size_t size;

	if (!reference ||
	    cudaGetSymbolSize(&size, reference) == cudaErrorInvalidSymbol)
		return rt_fail(cudaErrorInvalidTexture,
		    "not a texture or surface reference");
	return cudaSuccess;
}

/* Kernels that are already queued keep the binding that they were given. */
static cudaError_t
settle(const void *reference)
{
	cudaError_t error = check_reference(reference);

	return error ? error : cudaDeviceSynchronize();
}

static cudaError_t
publish(const void *reference, cudaTextureObject_t object)
{
	cudaError_t error = cudaMemcpyToSymbol(reference, &object,
	    sizeof object, 0, cudaMemcpyHostToDevice);

	return error ? error : cudaDeviceSynchronize();
}

static cudaError_t
bind_model(const struct rt_texture *model)
{
	cudaError_t error = settle(model->reference);

	if (error)
		return error;

	struct rt_texture *binding = binding_of(model->reference);
	if (binding)
		return rt_texture_change(binding, &model->resource,
		    &model->sampling);
	error = rt_texture_create(&bindings, model, &binding);
	return error
	    ? error
	    : publish(model->reference, (uintptr_t)binding->block->address);
}

/* Any texel can start a texture here, so the offset is always zero. */
static cudaError_t
bind_texture(size_t *offset, const struct textureReference *reference,
    struct cudaResourceDesc resource)
{
	cudaError_t error = check_reference(reference);

	if (error)
		return error;
	if (offset)
		*offset = 0;
	return bind_model(&(struct rt_texture){.resource = resource,
	    .sampling = sampling_of(reference),
	    .reference = reference});
}

static cudaError_t
describe_array(cudaArray_const_t handle,
    const struct cudaChannelFormatDesc *format,
    struct cudaResourceDesc *resource)
{
	struct rt_array *array;
	cudaError_t error = rt_array_find(handle, &array);

	if (error)
		return error;
	if (format && memcmp(format, &array->format, sizeof *format) != 0)
		return rt_fail(cudaErrorInvalidChannelDescriptor,
		    "the array has another format");
	*resource = (struct cudaResourceDesc){cudaResourceTypeArray,
	    {.array = {array->handle}}};
	return cudaSuccess;
}

cudaError_t
cudaBindTexture(size_t *offset, const struct textureReference *reference,
    const void *memory, const struct cudaChannelFormatDesc *format, size_t size)
{
	RT_API_CALL;
	if (!format)
		return rt_result(rt_null_argument());
	return rt_result(bind_texture(offset, reference,
	    (struct cudaResourceDesc){cudaResourceTypeLinear,
		{.linear = {(void *)memory, *format, size}}}));
}

cudaError_t
cudaBindTexture2D(size_t *offset, const struct textureReference *reference,
    const void *memory, const struct cudaChannelFormatDesc *format,
    size_t width, size_t height, size_t pitch)
{
	RT_API_CALL;
	if (!format)
		return rt_result(rt_null_argument());
	return rt_result(bind_texture(offset, reference,
	    (struct cudaResourceDesc){cudaResourceTypePitch2D,
		{.pitch2D = {(void *)memory, *format, width, height, pitch}}}));
}

cudaError_t
cudaBindTextureToArray(const struct textureReference *reference,
    cudaArray_const_t array, const struct cudaChannelFormatDesc *format)
{
	RT_API_CALL;
	struct cudaResourceDesc resource;
	cudaError_t error = describe_array(array, format, &resource);

	return rt_result(
	    error ? error : bind_texture(NULL, reference, resource));
}

cudaError_t
cudaBindSurfaceToArray(const struct surfaceReference *reference,
    cudaArray_const_t array, const struct cudaChannelFormatDesc *format)
{
	RT_API_CALL;
	struct rt_texture model = {.surface = true, .reference = reference};
	cudaError_t error = describe_array(array, format, &model.resource);

	return rt_result(error ? error : bind_model(&model));
}

cudaError_t
cudaUnbindTexture(const struct textureReference *reference)
{
	RT_API_CALL;
	cudaError_t error = settle(reference);

	if (!error)
		error = publish(reference, 0);
	if (error)
		return rt_result(error);

	struct rt_texture *binding = binding_of(reference);
	return rt_result(binding ? rt_texture_destroy(binding) : cudaSuccess);
}

cudaError_t
cudaGetTextureAlignmentOffset(size_t *offset,
    const struct textureReference *reference)
{
	RT_API_CALL;
	cudaError_t error =
	    offset ? check_reference(reference) : rt_null_argument();

	if (error)
		return rt_result(error);
	if (!binding_of(reference))
		return rt_result(rt_fail(cudaErrorInvalidTextureBinding,
		    "the texture is not bound"));
	*offset = 0;
	return cudaSuccess;
}

cudaError_t
cudaGetTextureReference(const struct textureReference **reference,
    const void *symbol)
{
	RT_API_CALL;
	cudaError_t error =
	    reference ? check_reference(symbol) : rt_null_argument();

	if (!error)
		*reference = symbol;
	return rt_result(error);
}

/* Settings are changed before a new binding too, when the old may be gone. */
static bool
is_outdated(const struct rt_texture *binding)
{
	if (binding->surface || !binding->reference || !is_here(binding) ||
	    binding->resource.resType == cudaResourceTypeLinear)
		return false;

	struct cudaTextureDesc now = sampling_of(binding->reference);
	const struct cudaTextureDesc *then = &binding->sampling;
	bool same = now.filterMode == then->filterMode &&
	    now.sRGB == then->sRGB &&
	    now.normalizedCoords == then->normalizedCoords &&
	    memcmp(now.addressMode, then->addressMode,
		sizeof now.addressMode) == 0;

	if (same)
		return false;
	if (binding->resource.resType == cudaResourceTypeArray)
		return rt_handle_object(RT_ARRAY,
			   binding->resource.res.array.array) != NULL;
	return rt_block_find(binding->resource.res.pitch2D.devPtr, 1) != NULL;
}

cudaError_t
rt_references_refresh(void)
{
	struct rt_texture *binding = LIST_FIRST(&bindings);

	while (binding) {
		if (!is_outdated(binding)) {
			binding = LIST_NEXT(binding, link);
			continue;
		}

		cudaError_t error =
		    bind_texture(NULL, binding->reference, binding->resource);
		if (error)
			return error;
		binding =
		    LIST_FIRST(&bindings); /* other threads ran meanwhile */
	}
	return cudaSuccess;
}

void
rt_references_forget(const struct rt_module *module)
{
	struct rt_texture *binding;

	LIST_FOREACH(binding, &bindings, link)
		if (rt_module_has_name(module, binding->reference))
			binding->reference = NULL;
}

void
rt_references_discard(const struct rt_device *device)
{
	rt_texture_list_discard(&bindings, device);
}
