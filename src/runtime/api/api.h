/*
 * CUDA arrays, and the textures and surfaces over them and over plain memory.
 */
#ifndef HEDDLE_RUNTIME_TEXTURE_H
#define HEDDLE_RUNTIME_TEXTURE_H

#include "runtime/device/device.h"

#include "heddle/api/texture_api.h"

/* Texels lie row after row and plane after plane, with no gaps. */
struct rt_array {
	LIST_ENTRY(rt_array) link;
	cudaArray_t handle;
	struct rt_block *block;
	struct cudaChannelFormatDesc format;
	struct cudaExtent extent; /* as asked for: zero on a missing axis */
	unsigned flags;
	size_t texel_size;
	size_t pitch;
	size_t rows;
	size_t planes;
};

/* array.c */
cudaError_t rt_texel_size(const struct cudaChannelFormatDesc *format,
    size_t *size);
cudaError_t rt_array_find(cudaArray_const_t handle, struct rt_array **array);
/* Device memory that cudaFree refuses.  Both wait. */
cudaError_t rt_private_allocate(size_t size, struct rt_block **block);
cudaError_t rt_private_free(struct rt_block *block);
void rt_arrays_discard(const struct rt_device *device);

/* array_copy.c: turns a copy's arrays into pointers, and texels into bytes. */
cudaError_t rt_arrays_resolve(struct cudaMemcpy3DParms *copy);

/* texture_record.c: checks the descriptions, and lays out what kernels read. */
struct __heddle_texture;
cudaError_t rt_texture_record(const struct cudaResourceDesc *resource,
    const struct cudaTextureDesc *sampling, struct __heddle_texture *record);

/* texture.c: on the current device, as an object that kernels can use. */
struct rt_texture {
	LIST_ENTRY(rt_texture) link;
	struct rt_block *block; /* holds the record */
	struct cudaResourceDesc resource;
	struct cudaTextureDesc sampling;
	bool surface;
	const void *reference; /* the host variable bound to it, or null */
};

LIST_HEAD(rt_textures, rt_texture);

/* Creating and destroying wait.  No queued work may use one that changes. */
cudaError_t rt_texture_create(struct rt_textures *list,
    const struct rt_texture *model, struct rt_texture **texture);
cudaError_t rt_texture_change(struct rt_texture *texture,
    const struct cudaResourceDesc *resource,
    const struct cudaTextureDesc *sampling);
cudaError_t rt_texture_destroy(struct rt_texture *texture);
void rt_texture_list_discard(struct rt_textures *list,
    const struct rt_device *device);
/* Forgets a device's arrays, objects and bindings, ahead of its memory. */
void rt_textures_discard(const struct rt_device *device);

/* texture_reference.c */
/* Before a launch: takes up settings changed since binding.  May wait. */
cudaError_t rt_references_refresh(void);
/* Before the host variable goes away with its module. */
void rt_reference_forget(const void *reference);
void rt_references_discard(const struct rt_device *device);

#endif
