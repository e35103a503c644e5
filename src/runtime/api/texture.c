/* Texture and surface objects.  Each is the device address of its record. */
#include "config.h"

#include <stdlib.h>

#include "heddle/device/texture_layout.h"
#include "runtime/api/api.h"

static struct rt_textures objects;

static cudaError_t
upload(struct rt_block *block, const struct __heddle_texture *record)
{
	cl_int status = rt_block_write(block, 0, record, sizeof *record);

	return status == CL_SUCCESS ? cudaSuccess
				    : rt_device_waited(block->device, status);
}

cudaError_t
rt_texture_create(struct rt_textures *list, const struct rt_texture *model,
    struct rt_texture **result)
{
	struct __heddle_texture record;
	cudaError_t error =
	    rt_texture_record(&model->resource, &model->sampling, &record);

	if (error)
		return error;

	struct rt_texture *texture = malloc(sizeof *texture);
	if (!texture)
		return rt_no_memory();
	*texture = *model;
	error = rt_private_allocate(sizeof record, &texture->block);
	if (error)
		goto free_texture;
	error = upload(texture->block, &record);
	if (error)
		goto release_block;
	LIST_INSERT_HEAD(list, texture, link);
	*result = texture;
	return cudaSuccess;

release_block:
	rt_block_release(texture->block);
free_texture:
	free(texture);
	return error;
}

cudaError_t
rt_texture_change(struct rt_texture *texture,
    const struct cudaResourceDesc *resource,
    const struct cudaTextureDesc *sampling)
{
	struct __heddle_texture record;
	cudaError_t error = rt_texture_record(resource, sampling, &record);

	if (!error)
		error = upload(texture->block, &record);
	if (error)
		return error;
	texture->resource = *resource;
	texture->sampling = *sampling;
	return cudaSuccess;
}

cudaError_t
rt_texture_destroy(struct rt_texture *texture)
{
	struct rt_block *block = texture->block;

	LIST_REMOVE(texture, link);
	free(texture);
	return rt_private_free(block);
}

void
rt_texture_list_discard(struct rt_textures *list,
    const struct rt_device *device)
{
	struct rt_texture *next;

	for (struct rt_texture *texture = LIST_FIRST(list); texture;
	    texture = next) {
		next = LIST_NEXT(texture, link);
		if (texture->block->device != device)
			continue;
		LIST_REMOVE(texture, link);
		free(texture);
	}
}

void
rt_textures_discard(const struct rt_device *device)
{
	rt_texture_list_discard(&objects, device);
	rt_references_discard(device);
	rt_arrays_discard(device);
}

static cudaError_t
create(unsigned long long *object, const struct rt_texture *model)
{
	struct rt_texture *texture;
	cudaError_t error = rt_texture_create(&objects, model, &texture);

	if (!error)
		*object = (uintptr_t)texture->block->address;
	return error;
}

static cudaError_t
find(unsigned long long object, bool surface, struct rt_texture **result)
{
	for (struct rt_texture *texture = LIST_FIRST(&objects); texture;
	    texture = LIST_NEXT(texture, link))
		if ((uintptr_t)texture->block->address == object &&
		    texture->surface == surface) {
			*result = texture;
			return cudaSuccess;
		}
	return rt_invalid("not a live %s object",
	    surface ? "surface" : "texture");
}

static cudaError_t
destroy(unsigned long long object, bool surface)
{
	struct rt_texture *texture;

	if (!object)
		return cudaSuccess;

	cudaError_t error = find(object, surface, &texture);
	return error ? error : rt_texture_destroy(texture);
}

static cudaError_t
get_resource(struct cudaResourceDesc *resource, unsigned long long object,
    bool surface)
{
	struct rt_texture *texture;
	cudaError_t error =
	    resource ? find(object, surface, &texture) : rt_null_argument();

	if (!error)
		*resource = texture->resource;
	return error;
}

cudaError_t
cudaCreateTextureObject(cudaTextureObject_t *object,
    const struct cudaResourceDesc *resource,
    const struct cudaTextureDesc *sampling,
    const struct cudaResourceViewDesc *view)
{
	RT_API_CALL;
	if (!object || !resource || !sampling)
		return rt_result(rt_null_argument());
	if (view)
		return rt_result(rt_refuse(cudaErrorNotSupported,
		    "resource views are not supported"));
	return rt_result(create(object,
	    &(struct rt_texture){.resource = *resource,
		.sampling = *sampling}));
}

cudaError_t
cudaDestroyTextureObject(cudaTextureObject_t object)
{
	RT_API_CALL;
	return rt_result(destroy(object, false));
}

cudaError_t
cudaGetTextureObjectResourceDesc(struct cudaResourceDesc *resource,
    cudaTextureObject_t object)
{
	RT_API_CALL;
	return rt_result(get_resource(resource, object, false));
}

cudaError_t
cudaGetTextureObjectTextureDesc(struct cudaTextureDesc *sampling,
    cudaTextureObject_t object)
{
	RT_API_CALL;
	struct rt_texture *texture;
	cudaError_t error =
	    sampling ? find(object, false, &texture) : rt_null_argument();

	if (!error)
		*sampling = texture->sampling;
	return rt_result(error);
}

/* Any array can be written, with or without cudaArraySurfaceLoadStore. */
cudaError_t
cudaCreateSurfaceObject(cudaSurfaceObject_t *object,
    const struct cudaResourceDesc *resource)
{
	RT_API_CALL;
	if (!object || !resource)
		return rt_result(rt_null_argument());
	if (resource->resType != cudaResourceTypeArray)
		return rt_result(rt_invalid("a surface needs an array"));
	return rt_result(create(object,
	    &(struct rt_texture){.resource = *resource, .surface = true}));
}

cudaError_t
cudaDestroySurfaceObject(cudaSurfaceObject_t object)
{
	RT_API_CALL;
	return rt_result(destroy(object, true));
}

cudaError_t
cudaGetSurfaceObjectResourceDesc(struct cudaResourceDesc *resource,
    cudaSurfaceObject_t object)
{
	RT_API_CALL;
	return rt_result(get_resource(resource, object, true));
}
