/*
 * OpenGL's objects as CUDA's graphics resources.  A resource has a copy of its
 * object on the device: mapping fills the copy, and unmapping writes it back.
 * An image has a copy, as an array, of each part that the program has asked for.
 */
#include "config.h"

#include <stdlib.h>
#include <string.h>

#include "heddle/api/gl_api.h"
#include "runtime/api/api.h"
#include "runtime/opengl/opengl.h"

#define ACCESS_FLAGS \
	(cudaGraphicsMapFlagsReadOnly | cudaGraphicsMapFlagsWriteDiscard)
#define ARRAY_FLAGS \
	(cudaGraphicsRegisterFlagsSurfaceLoadStore | \
	    cudaGraphicsRegisterFlagsTextureGather)

struct copy {
	SLIST_ENTRY(copy) link;
	struct rt_gl_part part;
	struct rt_gl_shape shape;
	struct rt_block *block; /* for a buffer */
	cudaArray_t array;	/* for an image */
};

struct resource {
	LIST_ENTRY(resource) link;
	cudaGraphicsResource_t handle;
	struct rt_device *device;
	struct rt_gl_part object;
	unsigned flags;
	bool mapped;
	bool held; /* by a call, which may be waiting */
	SLIST_HEAD(, copy) copies;
};

static LIST_HEAD(, resource) resources;

static const struct rt_gl_kind *
kind_of(const struct rt_gl_part *part)
{
	return part->target ? &rt_gl_images : &rt_gl_buffers;
}

static cudaError_t
describe(const struct rt_gl_part *part, struct rt_gl_shape *shape)
{
	cudaError_t error = rt_gl_begin();

	return error ? error : rt_gl_end(kind_of(part)->describe(part, shape));
}

static cudaError_t
find(cudaGraphicsResource_t handle, struct resource **resource)
{
	while ((*resource = rt_handle_object(RT_GRAPHICS_RESOURCE, handle)) &&
	    (*resource)->held)
		rt_pause();
	return *resource ? cudaSuccess
			 : rt_fail(cudaErrorInvalidResourceHandle,
			       "%p is not a graphics resource", (void *)handle);
}

static cudaError_t
find_as(cudaGraphicsResource_t handle, bool mapped, struct resource **resource)
{
	cudaError_t error = find(handle, resource);

	if (error || (*resource)->mapped == mapped)
		return error;
	return mapped
	    ? rt_fail(cudaErrorNotMapped, "the resource is not mapped")
	    : rt_fail(cudaErrorAlreadyMapped, "the resource is mapped");
}

/* Keeps other threads from it, and from resetting its device. */
static void
hold(struct resource *resource, bool held)
{
	resource->held = held;
	resource->device->context.holds += held ? 1 : -1;
}

static cudaError_t
free_memory(struct copy *copy)
{
	cudaError_t error = copy->block ? rt_private_free(copy->block)
					: cudaFreeArray(copy->array);

	copy->block = NULL;
	copy->array = NULL;
	return error;
}

/* OpenGL may have given the object new storage since it was last mapped. */
static cudaError_t
fit(const struct resource *resource, struct copy *copy)
{
	struct rt_gl_shape shape, *old = &copy->shape;
	cudaError_t error = describe(&copy->part, &shape);

	if (error ||
	    ((copy->block || copy->array) && shape.gl_type == old->gl_type &&
		shape.gl_format == old->gl_format &&
		!memcmp(&shape.extent, &old->extent, sizeof shape.extent)))
		return error;
	error = free_memory(copy);
	*old = shape;
	if (error || !copy->part.target)
		return error ? error
			     : rt_private_allocate(shape.size, &copy->block);
	return cudaMalloc3DArray(&copy->array, &shape.format, shape.extent,
	    resource->flags & cudaGraphicsRegisterFlagsSurfaceLoadStore
		? cudaArraySurfaceLoadStore
		: 0);
}

/* Between the copy and host memory, after the stream's work.  Waits. */
static cudaError_t
move(const struct copy *copy, void *bytes, bool to_device, cudaStream_t stream)
{
	struct cudaExtent extent = {copy->shape.extent.width,
	    rt_max(copy->shape.extent.height, 1),
	    rt_max(copy->shape.extent.depth, 1)};
	size_t pitch = copy->shape.size / extent.height / extent.depth;
	struct cudaPitchedPtr host = {bytes, pitch, extent.width,
	    extent.height};
	struct cudaPitchedPtr device = {0};

	if (copy->block) {
		device = host;
		device.ptr = copy->block->address;
	}

	struct cudaMemcpy3DParms parameters = {.extent = extent,
	    .srcPtr = to_device ? host : device,
	    .dstPtr = to_device ? device : host,
	    .srcArray = to_device ? NULL : copy->array,
	    .dstArray = to_device ? copy->array : NULL,
	    .kind =
		to_device ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost};
	cudaError_t error = cudaMemcpy3DAsync(&parameters, stream);

	return error ? error : cudaStreamSynchronize(stream);
}

static cudaError_t
load(const struct resource *resource, struct copy *copy, cudaStream_t stream)
{
	cudaError_t error = fit(resource, copy);

	if (error || resource->flags & cudaGraphicsMapFlagsWriteDiscard)
		return error;

	void *bytes = malloc(copy->shape.size);
	error = bytes ? rt_gl_begin() : rt_no_memory();
	if (!error)
		error = rt_gl_end(kind_of(&copy->part)
			->read(&copy->part, &copy->shape, bytes));
	if (!error)
		error = move(copy, bytes, true, stream);
	free(bytes);
	return error;
}

static cudaError_t
store(const struct resource *resource, struct copy *copy, cudaStream_t stream)
{
	if (resource->flags & cudaGraphicsMapFlagsReadOnly)
		return cudaSuccess;

	void *bytes = malloc(copy->shape.size);
	cudaError_t error =
	    bytes ? move(copy, bytes, false, stream) : rt_no_memory();
	if (!error)
		error = rt_gl_begin();
	if (!error)
		error = rt_gl_end(kind_of(&copy->part)
			->write(&copy->part, &copy->shape, bytes));
	free(bytes);
	return error;
}

static cudaError_t
find_copy(struct resource *resource, unsigned index, unsigned level,
    cudaStream_t stream, struct copy **result)
{
	SLIST_FOREACH(*result, &resource->copies, link)
	if ((*result)->part.index == index && (*result)->part.level == level)
		return cudaSuccess;

	struct copy *copy = calloc(1, sizeof *copy);
	if (!copy)
		return rt_no_memory();
	copy->part = resource->object;
	copy->part.index = index;
	copy->part.level = level;

	cudaError_t error = load(resource, copy, stream);
	if (error) {
		(void)free_memory(copy); /* the first error wins */
		free(copy);
		return error;
	}
	SLIST_INSERT_HEAD(&resource->copies, copy, link);
	*result = copy;
	return cudaSuccess;
}

static cudaError_t
add_resource(cudaGraphicsResource_t *handle, struct rt_gl_part object,
    unsigned flags)
{
	unsigned known = ACCESS_FLAGS | (object.target ? ARRAY_FLAGS : 0);
	struct rt_gl_shape shape;
	struct rt_device *device;
	cudaError_t error =
	    handle ? rt_device_current(&device) : rt_null_argument();

	if (!error &&
	    (flags & ~known || (flags & ACCESS_FLAGS) == ACCESS_FLAGS))
		error = rt_invalid("these flags are not valid: %#x", flags);
	if (!error)
		error = describe(&object, &shape);
	if (error)
		return error;

	struct resource *resource = malloc(sizeof *resource);
	if (!resource)
		return rt_no_memory();
	*resource = (struct resource){.device = device,
	    .object = object,
	    .flags = flags,
	    .handle = rt_handle_create(RT_GRAPHICS_RESOURCE, resource)};
	if (!resource->handle) {
		free(resource);
		return rt_no_memory();
	}
	LIST_INSERT_HEAD(&resources, resource, link);
	*handle = resource->handle;
	return cudaSuccess;
}

cudaError_t
cudaGraphicsGLRegisterBuffer(cudaGraphicsResource_t *resource, unsigned buffer,
    unsigned flags)
{
	RT_API_CALL;
	return rt_result(
	    add_resource(resource, (struct rt_gl_part){.name = buffer}, flags));
}

cudaError_t
cudaGraphicsGLRegisterImage(cudaGraphicsResource_t *resource, unsigned image,
    unsigned target, unsigned flags)
{
	RT_API_CALL;
	struct rt_gl_part object = {.name = image, .target = target};

	return rt_result(target ? add_resource(resource, object, flags)
				: rt_invalid("an image's target is not 0"));
}

static void
forget(struct resource *resource)
{
	for (struct copy *copy; (copy = SLIST_FIRST(&resource->copies));) {
		SLIST_REMOVE_HEAD(&resource->copies, link);
		free(copy);
	}
	LIST_REMOVE(resource, link);
	rt_handle_destroy(resource->handle);
	free(resource);
}

void
rt_graphics_discard(const struct rt_device *device)
{
	struct resource *next;

	for (struct resource *resource = LIST_FIRST(&resources); resource;
	    resource = next) {
		next = LIST_NEXT(resource, link);
		if (resource->device == device)
			forget(resource);
	}
}

cudaGraphicsResource_t
rt_graphics_of_buffer(unsigned buffer)
{
	const struct resource *resource;

	LIST_FOREACH(resource, &resources, link)
		if (!resource->object.target && resource->object.name == buffer)
			return resource->handle;
	return NULL;
}

static cudaError_t
set_mapped(cudaGraphicsResource_t handle, bool mapped, cudaStream_t stream)
{
	struct resource *resource;
	struct copy *copy;
	cudaError_t error = find_as(handle, !mapped, &resource);

	if (error)
		return error;
	hold(resource, true);
	SLIST_FOREACH(copy, &resource->copies, link)
	if (!error)
		error = (mapped ? load : store)(resource, copy, stream);
	if (!error && !resource->object.target)
		error = find_copy(resource, 0, 0, stream, &copy);
	if (!error)
		resource->mapped = mapped;
	hold(resource, false);
	return error;
}

static cudaError_t
set_all_mapped(int count, const cudaGraphicsResource_t *handles, bool mapped,
    cudaStream_t handle)
{
	struct resource *resource;
	struct rt_stream *stream;
	cudaError_t error = handles && count > 0
	    ? rt_stream_find(handle, &stream)
	    : rt_invalid("there are no resources");

	if (!error)
		error = rt_capture_forbid_in(stream);
	for (int i = 0; !error && i < count; i++) {
		error = find_as(handles[i], !mapped, &resource);
		for (int j = 0; !error && j < i; j++)
			if (handles[j] == handles[i])
				error = rt_fail(cudaErrorInvalidResourceHandle,
				    "a resource is named twice");
	}
	for (int i = 0; !error && i < count; i++)
		error = set_mapped(handles[i], mapped, handle);
	return error;
}

cudaError_t
cudaGraphicsMapResources(int count, cudaGraphicsResource_t *handles,
    cudaStream_t stream)
{
	RT_API_CALL;
	return rt_result(set_all_mapped(count, handles, true, stream));
}

cudaError_t
cudaGraphicsUnmapResources(int count, cudaGraphicsResource_t *handles,
    cudaStream_t stream)
{
	RT_API_CALL;
	return rt_result(set_all_mapped(count, handles, false, stream));
}

PER_THREAD(cudaGraphicsMapResources,
    (int count, cudaGraphicsResource_t *handles, cudaStream_t stream),
    (count, handles, stream))
PER_THREAD(cudaGraphicsUnmapResources,
    (int count, cudaGraphicsResource_t *handles, cudaStream_t stream),
    (count, handles, stream))

cudaError_t
cudaGraphicsUnregisterResource(cudaGraphicsResource_t handle)
{
	RT_API_CALL;
	struct resource *resource;
	struct copy *copy;
	cudaError_t error = find(handle, &resource);

	/* Programs often do this on their way out, when the window has gone. */
	if (!error && resource->mapped && rt_gl_begin() == cudaSuccess)
		error = set_mapped(handle, false, NULL);
	if (error)
		return rt_result(error);
	hold(resource, true);
	SLIST_FOREACH(copy, &resource->copies, link)
	if (!error)
		error = free_memory(copy);
	hold(resource, false);
	forget(resource);
	return rt_result(error);
}

cudaError_t
cudaGraphicsResourceSetMapFlags(cudaGraphicsResource_t handle, unsigned flags)
{
	RT_API_CALL;
	struct resource *resource;
	cudaError_t error = flags < ACCESS_FLAGS
	    ? find_as(handle, false, &resource)
	    : rt_invalid("these flags are not valid: %#x", flags);

	if (!error)
		resource->flags = (resource->flags & ARRAY_FLAGS) | flags;
	return rt_result(error);
}

cudaError_t
cudaGraphicsResourceGetMappedPointer(void **pointer, size_t *size,
    cudaGraphicsResource_t handle)
{
	RT_API_CALL;
	struct resource *resource;
	cudaError_t error = find_as(handle, true, &resource);

	if (!error && resource->object.target)
		error = rt_fail(cudaErrorNotMappedAsPointer, "it is an image");
	if (error)
		return rt_result(error);

	const struct copy *copy = SLIST_FIRST(&resource->copies);
	if (pointer)
		*pointer = copy->block->address;
	if (size)
		*size = copy->shape.size;
	return cudaSuccess;
}

cudaError_t
cudaGraphicsSubResourceGetMappedArray(cudaArray_t *array,
    cudaGraphicsResource_t handle, unsigned index, unsigned level)
{
	RT_API_CALL;
	struct resource *resource;
	struct copy *copy;
	cudaError_t error =
	    array ? find_as(handle, true, &resource) : rt_null_argument();

	if (!error && !resource->object.target)
		error = rt_fail(cudaErrorNotMappedAsArray, "it is a buffer");
	if (error)
		return rt_result(error);
	hold(resource, true);
	error = find_copy(resource, index, level, cudaStreamPerThread, &copy);
	hold(resource, false);
	if (!error)
		*array = copy->array;
	return rt_result(error);
}
