/*
 * OpenGL's textures and renderbuffers.  The host cannot write a renderbuffer, so
 * a texture of the same format stands in for it, and OpenGL copies between them.
 */
#include "config.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/opengl/opengl.h"

enum {
	GL_TEXTURE_2D = 0x0de1,
	GL_TEXTURE_3D = 0x806f,
	GL_TEXTURE_RECTANGLE = 0x84f5,
	GL_TEXTURE_CUBE_MAP = 0x8513,
	GL_TEXTURE_CUBE_MAP_POSITIVE_X = 0x8515,
	GL_TEXTURE_2D_ARRAY = 0x8c1a,
	GL_RENDERBUFFER = 0x8d41,
	GL_RENDERBUFFER_BINDING = 0x8ca7,
	GL_RENDERBUFFER_WIDTH = 0x8d42,
	GL_RENDERBUFFER_HEIGHT = 0x8d43,
	GL_RENDERBUFFER_INTERNAL_FORMAT = 0x8d44,
	GL_TEXTURE_WIDTH = 0x1000,
	GL_TEXTURE_HEIGHT = 0x1001,
	GL_TEXTURE_DEPTH = 0x8071,
	GL_TEXTURE_COMPRESSED = 0x86a1,
	GL_TEXTURE_RED_SIZE = 0x805c, /* then green, blue, alpha, luminance */
	GL_TEXTURE_RED_TYPE = 0x8c10, /* likewise */
	GL_BYTE = 0x1400, /* then unsigned; then the same for 16 and 32 bits */
	GL_INT = 0x1404,
	GL_UNSIGNED_INT = 0x1405,
	GL_FLOAT = 0x1406,
	GL_HALF_FLOAT = 0x140b,
	GL_SIGNED_NORMALIZED = 0x8f9c,
};

#define CUBE_FACES 6
#define VERSION_WITH_IMAGE_COPIES 43

enum channel {
	RED,
	GREEN,
	BLUE,
	ALPHA,
	LUMINANCE,
	CHANNEL_COUNT
};

/* The sets of channels that a CUDA array can hold, and OpenGL's formats. */
static const struct {
	unsigned channels;
	unsigned format;
	unsigned integer_format;
} layouts[] = {
    {1 << RED, 0x1903, 0x8d94},
    {1 << RED | 1 << GREEN, 0x8227, 0x8228},
    {1 << RED | 1 << GREEN | 1 << BLUE | 1 << ALPHA, 0x1908, 0x8d99},
    {1 << ALPHA, 0x1906, 0x8d97},
    {1 << LUMINANCE, 0x1909, 0x8d9c},
    {1 << LUMINANCE | 1 << ALPHA, 0x190a, 0x8d9d},
};

static const struct target {
	unsigned name;
	unsigned binding;
} targets[] = {
    {GL_TEXTURE_2D, 0x8069},
    {GL_TEXTURE_3D, 0x806a},
    {GL_TEXTURE_RECTANGLE, 0x84f6},
    {GL_TEXTURE_CUBE_MAP, 0x8514},
    {GL_TEXTURE_2D_ARRAY, 0x8c1d},
};

/* The settings by which pixels go to and from the host, and the plain values. */
static const struct {
	unsigned name;
	int plain;
} transfer_settings[] = {
    {0x0d00, 0}, {0x0cf0, 0}, /* PACK_ and UNPACK_SWAP_BYTES */
    {0x0d02, 0}, {0x0cf2, 0}, /* ROW_LENGTH */
    {0x0d03, 0}, {0x0cf3, 0}, /* SKIP_ROWS */
    {0x0d04, 0}, {0x0cf4, 0}, /* SKIP_PIXELS */
    {0x0d05, 1}, {0x0cf5, 1}, /* ALIGNMENT */
    {0x806b, 0}, {0x806d, 0}, /* SKIP_IMAGES */
    {0x806c, 0}, {0x806e, 0}, /* IMAGE_HEIGHT */
};

/* PIXEL_PACK_BUFFER and PIXEL_UNPACK_BUFFER */
static const struct target pixel_buffers[] = {{0x88eb, 0x88ed},
    {0x88ec, 0x88ef}};

/* A part while it is bound, and what to put back afterwards. */
struct binding {
	const struct target *target;
	unsigned face; /* the target that calls on its pixels take */
	int level;
	unsigned stand_in;
	unsigned texture_before;
	int settings[RT_COUNT(transfer_settings)];
	unsigned buffers[RT_COUNT(pixel_buffers)];
};

static void
store_like(unsigned renderbuffer)
{
	unsigned before = (unsigned)rt_gl_setting(GL_RENDERBUFFER_BINDING);
	int format = 0, width = 0, height = 0;

	rt_gl.BindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
	rt_gl.GetRenderbufferParameteriv(GL_RENDERBUFFER,
	    GL_RENDERBUFFER_INTERNAL_FORMAT, &format);
	rt_gl.GetRenderbufferParameteriv(GL_RENDERBUFFER, GL_RENDERBUFFER_WIDTH,
	    &width);
	rt_gl.GetRenderbufferParameteriv(GL_RENDERBUFFER,
	    GL_RENDERBUFFER_HEIGHT, &height);
	rt_gl.BindRenderbuffer(GL_RENDERBUFFER, before);
	rt_gl.TexStorage2D(GL_TEXTURE_2D, 1, (unsigned)format, width, height);
}

static cudaError_t
find_target(const struct rt_gl_part *part, const struct target **target)
{
	bool renders = part->target == GL_RENDERBUFFER;

	*target = NULL;
	for (size_t i = 0; i < RT_COUNT(targets); i++)
		if (targets[i].name == (renders ? GL_TEXTURE_2D : part->target))
			*target = &targets[i];
	if (!*target ||
	    !(renders ? rt_gl.IsRenderbuffer : rt_gl.IsTexture)(part->name))
		return rt_invalid("OpenGL has no image %u of target %#x",
		    part->name, part->target);
	if (renders && rt_gl.version < VERSION_WITH_IMAGE_COPIES)
		return rt_refuse(cudaErrorNotSupported,
		    "interop with a renderbuffer needs OpenGL 4.3");
	return cudaSuccess;
}

static cudaError_t
bind(const struct rt_gl_part *part, struct binding *b)
{
	*b = (struct binding){.level = (int)part->level};

	cudaError_t error = find_target(part, &b->target);
	if (error)
		return error;
	b->face = part->target == GL_TEXTURE_CUBE_MAP
	    ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + part->index % CUBE_FACES
	    : b->target->name;
	b->texture_before = (unsigned)rt_gl_setting(b->target->binding);
	if (part->target == GL_RENDERBUFFER)
		rt_gl.GenTextures(1, &b->stand_in);
	rt_gl.BindTexture(b->target->name,
	    b->stand_in ? b->stand_in : part->name);
	if (rt_gl.GetError())
		return rt_invalid("texture %u does not have the target %#x",
		    part->name, part->target);
	if (b->stand_in)
		store_like(part->name);
	for (size_t i = 0; i < RT_COUNT(transfer_settings); i++) {
		b->settings[i] = rt_gl_setting(transfer_settings[i].name);
		rt_gl.PixelStorei(transfer_settings[i].name,
		    transfer_settings[i].plain);
	}
	for (size_t i = 0; i < RT_COUNT(pixel_buffers); i++) {
		b->buffers[i] =
		    (unsigned)rt_gl_setting(pixel_buffers[i].binding);
		rt_gl.BindBuffer(pixel_buffers[i].name, 0);
	}
	return cudaSuccess;
}

static void
unbind(const struct binding *b)
{
	for (size_t i = 0; i < RT_COUNT(pixel_buffers); i++)
		rt_gl.BindBuffer(pixel_buffers[i].name, b->buffers[i]);
	for (size_t i = 0; i < RT_COUNT(transfer_settings); i++)
		rt_gl.PixelStorei(transfer_settings[i].name, b->settings[i]);
	rt_gl.BindTexture(b->target->name, b->texture_before);
	rt_gl.DeleteTextures(1, &b->stand_in); /* 0 is ignored */
}

static unsigned
ask(const struct binding *b, unsigned what)
{
	int value = 0;

	rt_gl.GetTexLevelParameteriv(b->face, b->level, what, &value);
	return (unsigned)value;
}

/* Sets *bits to 0 if the channels differ in size. */
static unsigned
find_channels(const struct binding *b, unsigned *bits, unsigned *type)
{
	unsigned channels = 0;

	*bits = *type = 0;
	/* A core profile refuses to be asked about luminance. */
	for (int i = 0; i < (channels & 1 << RED ? LUMINANCE : CHANNEL_COUNT);
	    i++) {
		unsigned size = ask(b, GL_TEXTURE_RED_SIZE + i);

		if (!size)
			continue;
		*bits = !channels || size == *bits ? size : 0;
		*type = ask(b, GL_TEXTURE_RED_TYPE + i);
		channels |= 1U << i;
	}
	return channels;
}

/* Leaves the size of a texel in shape->size. */
static cudaError_t
read_format(const struct binding *b, struct rt_gl_shape *shape)
{
	unsigned bits, type, channels = find_channels(b, &bits, &type);
	int count = __builtin_popcount(channels), size = (int)bits;
	bool is_signed = type == GL_INT || type == GL_SIGNED_NORMALIZED;

	for (size_t i = 0; i < RT_COUNT(layouts); i++)
		if (layouts[i].channels == channels)
			shape->gl_format =
			    type == GL_INT || type == GL_UNSIGNED_INT
			    ? layouts[i].integer_format
			    : layouts[i].format;
	if (!shape->gl_format || (bits != 8 && bits != 16 && bits != 32) ||
	    ask(b, GL_TEXTURE_COMPRESSED))
		return rt_refuse(cudaErrorInvalidValue,
		    "an image needs 1, 2 or 4 channels of 8, 16 or 32 bits");
	shape->format = (struct cudaChannelFormatDesc){size,
	    count > 1 ? size : 0, count > 2 ? size : 0, count > 2 ? size : 0,
	    is_signed ? cudaChannelFormatKindSigned
		      : cudaChannelFormatKindUnsigned};
	shape->gl_type = GL_BYTE + 2 * (bits / 16) + !is_signed;
	if (type == GL_FLOAT) {
		shape->format.f = cudaChannelFormatKindFloat;
		shape->gl_type = bits == 16 ? GL_HALF_FLOAT : GL_FLOAT;
	}
	shape->size = (size_t)count * bits / 8;
	return cudaSuccess;
}

static cudaError_t
describe(const struct rt_gl_part *part, struct rt_gl_shape *shape)
{
	struct binding b;
	cudaError_t error = bind(part, &b);

	if (error)
		return error;
	*shape = (struct rt_gl_shape){.extent = {ask(&b, GL_TEXTURE_WIDTH),
					  ask(&b, GL_TEXTURE_HEIGHT)},
	    .layers = part->target == GL_TEXTURE_CUBE_MAP ? CUBE_FACES : 1};
	if (part->target == GL_TEXTURE_3D)
		shape->extent.depth = ask(&b, GL_TEXTURE_DEPTH);
	if (part->target == GL_TEXTURE_2D_ARRAY)
		shape->layers = ask(&b, GL_TEXTURE_DEPTH);
	error = shape->extent.width && part->index < shape->layers
	    ? read_format(&b, shape)
	    : rt_invalid("image %u has no storage for layer %u of level %u",
		  part->name, part->index, part->level);
	shape->size *= shape->extent.width * shape->extent.height *
	    rt_max(shape->extent.depth, 1);
	unbind(&b);
	return error;
}

static void
copy_whole(unsigned from, unsigned from_target, unsigned to, unsigned to_target,
    const struct rt_gl_shape *shape)
{
	rt_gl.CopyImageSubData(from, from_target, 0, 0, 0, 0, to, to_target, 0,
	    0, 0, 0, (int)shape->extent.width, (int)shape->extent.height, 1);
}

static cudaError_t
read_image(const struct rt_gl_part *part, const struct rt_gl_shape *shape,
    void *bytes)
{
	/* OpenGL gives all of an array's layers at once. */
	bool layered = part->target == GL_TEXTURE_2D_ARRAY;
	char *layers = layered ? calloc(shape->layers, shape->size) : NULL;
	struct binding b;
	cudaError_t error =
	    layered && !layers ? rt_no_memory() : bind(part, &b);

	if (!error) {
		if (b.stand_in)
			copy_whole(part->name, GL_RENDERBUFFER, b.stand_in,
			    GL_TEXTURE_2D, shape);
		rt_gl.GetTexImage(b.face, b.level, shape->gl_format,
		    shape->gl_type, layers ? layers : bytes);
		unbind(&b);
	}
	if (!error && layers)
		memcpy(bytes, layers + part->index * shape->size, shape->size);
	free(layers);
	return error;
}

static cudaError_t
write_image(const struct rt_gl_part *part, const struct rt_gl_shape *shape,
    const void *bytes)
{
	int width = (int)shape->extent.width,
	    height = (int)shape->extent.height;
	struct binding b;
	cudaError_t error = bind(part, &b);

	if (error)
		return error;
	if (b.face == GL_TEXTURE_3D || b.face == GL_TEXTURE_2D_ARRAY)
		rt_gl.TexSubImage3D(b.face, b.level, 0, 0, (int)part->index,
		    width, height, (int)rt_max(shape->extent.depth, 1),
		    shape->gl_format, shape->gl_type, bytes);
	else
		rt_gl.TexSubImage2D(b.face, b.level, 0, 0, width, height,
		    shape->gl_format, shape->gl_type, bytes);
	if (b.stand_in)
		copy_whole(b.stand_in, GL_TEXTURE_2D, part->name,
		    GL_RENDERBUFFER, shape);
	unbind(&b);
	return cudaSuccess;
}

const struct rt_gl_kind rt_gl_images = {describe, read_image, write_image};
