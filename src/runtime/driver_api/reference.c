/*
 * A module's texture and surface references.  Each gets the host variable that it
 * would have in a program built by heddlecc.  Its settings may come in any order,
 * so they are only noted, and the next launch binds it.
 */
#include "config.h"

#include <stdlib.h>

#include "runtime/driver_api/driver_api.h"

struct reference {
	LIST_ENTRY(reference) link;
	void *handle;
	CUmodule module;
	const struct image_variable *variable;
	bool is_surface;
	bool changed;
	unsigned flags;
	struct textureReference host;
	/* What it reads: an array, or memory that has rows if it has a pitch. */
	CUarray array;
	CUdeviceptr memory;
	size_t width, height, pitch; /* with no pitch, the width is in bytes */
};

static LIST_HEAD(, reference) references;

static cudaError_t
bind(struct reference *r)
{
	struct textureReference *host = &r->host;
	const struct cudaChannelFormatDesc *format = &host->channelDesc;

	host->normalized = !!(r->flags & CU_TRSF_NORMALIZED_COORDINATES);
	host->sRGB = !!(r->flags & CU_TRSF_SRGB);
	host->__readMode = rt_read_mode(*format, r->flags);
	if (r->is_surface)
		return cudaBindSurfaceToArray((const struct surfaceReference *)
						  host,
		    (cudaArray_t)r->array, NULL);
	if (r->array)
		return cudaBindTextureToArray(host, (cudaArray_t)r->array,
		    NULL);
	if (r->pitch)
		return cudaBindTexture2D(NULL, host, rt_pointer(r->memory),
		    format, r->width, r->height, r->pitch);
	return cudaBindTexture(NULL, host, rt_pointer(r->memory), format,
	    r->width);
}

/* A program may free what it has bound, if no kernel goes on to read it. */
static bool
has_source(const struct reference *r)
{
	return r->array ? rt_handle_object(RT_ARRAY, r->array) != NULL
			: rt_block_find(rt_pointer(r->memory), 1) != NULL;
}

cudaError_t
rt_driver_references_bind(void)
{
	struct reference *r = LIST_FIRST(&references);

	while (r) {
		if (!r->changed || !has_source(r)) {
			r = LIST_NEXT(r, link);
			continue;
		}
		r->changed = false;

		cudaError_t error = bind(r);
		if (error)
			return error;
		r = LIST_FIRST(&references); /* other threads ran meanwhile */
	}
	return cudaSuccess;
}

void
rt_driver_references_forget(CUmodule module)
{
	for (struct reference *r = LIST_FIRST(&references), *next; r;
	    r = next) {
		next = LIST_NEXT(r, link);
		if (r->module != module)
			continue;
		LIST_REMOVE(r, link);
		rt_handle_destroy(r->handle);
		free(r);
	}
}

static cudaError_t
get(void **result, CUmodule handle, const char *name, bool is_surface)
{
	struct rt_module *module;
	struct reference *r;
	cudaError_t error = result && name
	    ? rt_library_find((cudaLibrary_t)handle, &module)
	    : rt_null_argument();

	if (error)
		return error;

	const struct image_variable *variable =
	    rt_module_variable(module, name);
	if (!variable || variable->size != sizeof(cudaTextureObject_t))
		return rt_fail(cudaErrorSymbolNotFound,
		    "no texture or surface is named %s", name);
	LIST_FOREACH(r, &references, link)
		if (r->variable == variable)
			return RT_GIVE(result, r->handle);

	r = malloc(sizeof *r);
	*result = r ? rt_handle_create(RT_REFERENCE, r) : NULL;
	if (!*result) {
		free(r);
		return rt_no_memory();
	}
	*r = (struct reference){.handle = *result,
	    .module = handle,
	    .variable = variable,
	    .is_surface = is_surface,
	    .host.channelDesc = {.x = 32, .f = cudaChannelFormatKindFloat}};
	LIST_INSERT_HEAD(&references, r, link);
	rt_variable_register(module, &r->host, variable->name);
	return cudaSuccess;
}

CUresult
cuModuleGetTexRef(CUtexref *texture, CUmodule module, const char *name)
{
	return RT_IN_CONTEXT(get((void **)texture, module, name, false));
}

CUresult
cuModuleGetSurfRef(CUsurfref *surface, CUmodule module, const char *name)
{
	return RT_IN_CONTEXT(get((void **)surface, module, name, true));
}

static cudaError_t
find(const void *handle, bool to_change, struct reference **reference)
{
	*reference = rt_handle_object(RT_REFERENCE, handle);
	if (!*reference)
		return rt_invalid("not a texture or surface reference");
	(*reference)->changed |= to_change;
	return cudaSuccess;
}

/* The whole of a call, whose work has the reference as r. */
#define WITH(handle, to_change, work) \
	__extension__({ \
		struct reference *r; \
		RT_IN_CONTEXT(find(handle, to_change, &r) \
			? cudaErrorInvalidValue \
			: (work)); \
	})
#define CHANGE(handle, work) WITH(handle, true, work)
#define ASK(handle, work) WITH(handle, false, work)

static cudaError_t
set_array(struct reference *r, CUarray array)
{
	cudaError_t error =
	    cudaGetChannelDesc(&r->host.channelDesc, (cudaArray_t)array);

	if (!error)
		r->array = array;
	return error;
}

CUresult
cuTexRefSetArray(CUtexref texture, CUarray array, unsigned flags)
{
	return CHANGE(texture,
	    flags == CU_TRSA_OVERRIDE_FORMAT ? set_array(r, array)
					     : rt_invalid("bad flags"));
}

CUresult
cuSurfRefSetArray(CUsurfref surface, CUarray array, unsigned flags)
{
	return CHANGE(surface,
	    flags ? rt_invalid("flags must be 0") : set_array(r, array));
}

static cudaError_t
set_memory(struct reference *r, CUdeviceptr memory, size_t width, size_t height,
    size_t pitch)
{
	if (memory && !rt_block_find(rt_pointer(memory), 1))
		return rt_invalid("%p is in no allocation", rt_pointer(memory));
	r->array = NULL;
	r->memory = memory;
	r->width = width;
	r->height = height;
	r->pitch = pitch;
	return cudaSuccess;
}

/* Any texel can start a texture here, so the offset is always zero. */
CUresult
cuTexRefSetAddress(size_t *offset, CUtexref texture, CUdeviceptr memory,
    size_t size)
{
	if (offset)
		*offset = 0;
	return CHANGE(texture, set_memory(r, memory, size, 1, 0));
}

static cudaError_t
set_rows(struct reference *r, const CUDA_ARRAY_DESCRIPTOR *shape,
    CUdeviceptr memory, size_t pitch)
{
	cudaError_t error = shape && pitch
	    ? rt_format_convert(shape->Format, shape->NumChannels,
		  &r->host.channelDesc)
	    : rt_invalid("a null shape, or no pitch");

	return error
	    ? error
	    : set_memory(r, memory, shape->Width, shape->Height, pitch);
}

CUresult
cuTexRefSetAddress2D(CUtexref texture, const CUDA_ARRAY_DESCRIPTOR *shape,
    CUdeviceptr memory, size_t pitch)
{
	return CHANGE(texture, set_rows(r, shape, memory, pitch));
}

CUresult
cuTexRefSetFormat(CUtexref texture, CUarray_format format, int channels)
{
	return CHANGE(texture,
	    rt_format_convert(format, channels, &r->host.channelDesc));
}

static cudaError_t
check_dimension(int dimension)
{
	return dimension >= 0 && dimension < 3
	    ? cudaSuccess
	    : rt_invalid("there is no dimension %d", dimension);
}

CUresult
cuTexRefSetAddressMode(CUtexref texture, int dimension, CUaddress_mode mode)
{
	return CHANGE(texture,
	    check_dimension(dimension)
		? cudaErrorInvalidValue
		: (r->host.addressMode[dimension] =
			  (enum cudaTextureAddressMode)mode,
		      cudaSuccess));
}

CUresult
cuTexRefSetFilterMode(CUtexref texture, CUfilter_mode mode)
{
	return CHANGE(texture,
	    (r->host.filterMode = (enum cudaTextureFilterMode)mode,
		cudaSuccess));
}

CUresult
cuTexRefSetFlags(CUtexref texture, unsigned flags)
{
	return CHANGE(texture, (r->flags = flags, cudaSuccess));
}

/* A kernel can use all of its module's references without this. */
CUresult
cuParamSetTexRef(RT_UNUSED CUfunction function, int unit, CUtexref texture)
{
	return ASK(texture,
	    unit == CU_PARAM_TR_DEFAULT ? cudaSuccess
					: rt_invalid("bad texture unit"));
}

static cudaError_t
get_array(CUarray *array, const struct reference *r)
{
	return r->array ? RT_GIVE(array, r->array)
			: rt_invalid("it is not bound to an array");
}

CUresult
cuTexRefGetArray(CUarray *array, CUtexref texture)
{
	return ASK(texture, get_array(array, r));
}

CUresult
cuSurfRefGetArray(CUarray *array, CUsurfref surface)
{
	return ASK(surface, get_array(array, r));
}

CUresult
cuTexRefGetAddress(CUdeviceptr *memory, CUtexref texture)
{
	return ASK(texture,
	    r->memory && !r->array ? RT_GIVE(memory, r->memory)
				   : rt_invalid("it is not bound to memory"));
}

static cudaError_t
get_format(CUarray_format *format, int *channels, const struct reference *r)
{
	CUarray_format own_format;
	unsigned own_channels;

	rt_format_split(r->host.channelDesc, format ? format : &own_format,
	    channels ? (unsigned *)channels : &own_channels);
	return cudaSuccess;
}

CUresult
cuTexRefGetFormat(CUarray_format *format, int *channels, CUtexref texture)
{
	return ASK(texture, get_format(format, channels, r));
}

CUresult
cuTexRefGetAddressMode(CUaddress_mode *mode, CUtexref texture, int dimension)
{
	return ASK(texture,
	    check_dimension(dimension)
		? cudaErrorInvalidValue
		: RT_GIVE(mode,
		      (CUaddress_mode)r->host.addressMode[dimension]));
}

CUresult
cuTexRefGetFilterMode(CUfilter_mode *mode, CUtexref texture)
{
	return ASK(texture, RT_GIVE(mode, (CUfilter_mode)r->host.filterMode));
}

CUresult
cuTexRefGetFlags(unsigned *flags, CUtexref texture)
{
	return ASK(texture, RT_GIVE(flags, r->flags));
}
