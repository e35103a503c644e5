/*
 * Reading and writing the OpenGL objects of the calling thread's context, through
 * host memory.  That works between any OpenGL and any OpenCL driver.  Each call
 * leaves the context's bindings and settings as it found them.
 *
 * May use: base.
 */
#ifndef HEDDLE_RUNTIME_OPENGL_H
#define HEDDLE_RUNTIME_OPENGL_H

#include "runtime/base/base.h"

/* A buffer, a renderbuffer, or one level of a texture's face or layer. */
struct rt_gl_part {
	unsigned name;
	unsigned target; /* 0 for a buffer */
	unsigned index;
	unsigned level;
};

/* A buffer's is one row of bytes. */
struct rt_gl_shape {
	struct cudaExtent extent; /* as of a CUDA array */
	struct cudaChannelFormatDesc format;
	size_t size;
	unsigned layers; /* how many parts this level has */
	unsigned gl_format;
	unsigned gl_type;
};

/* context.c */

/* X(result, name after "gl", parameters) */
#define RT_GL_CALLS(X) \
	X(void, BindBuffer, (unsigned, unsigned)) \
	X(void, BindRenderbuffer, (unsigned, unsigned)) \
	X(void, BindTexture, (unsigned, unsigned)) \
	X(void, BufferData, (unsigned, ptrdiff_t, const void *, unsigned)) \
	X(void, CopyBufferSubData, \
	    (unsigned, unsigned, ptrdiff_t, ptrdiff_t, ptrdiff_t)) \
	X(void, CopyImageSubData, \
	    (unsigned, unsigned, int, int, int, int, unsigned, unsigned, int, \
		int, int, int, int, int, int)) \
	X(void, DeleteBuffers, (int, const unsigned *)) \
	X(void, DeleteTextures, (int, const unsigned *)) \
	X(void, GenBuffers, (int, unsigned *)) \
	X(void, GenTextures, (int, unsigned *)) \
	X(void, GetBufferParameteri64v, (unsigned, unsigned, int64_t *)) \
	X(void, GetBufferSubData, (unsigned, ptrdiff_t, ptrdiff_t, void *)) \
	X(unsigned, GetError, (void)) \
	X(void, GetIntegerv, (unsigned, int *)) \
	X(void, GetRenderbufferParameteriv, (unsigned, unsigned, int *)) \
	X(const char *, GetString, (unsigned)) \
	X(void, GetTexImage, (unsigned, int, unsigned, unsigned, void *)) \
	X(void, GetTexLevelParameteriv, (unsigned, int, unsigned, int *)) \
	X(unsigned char, IsBuffer, (unsigned)) \
	X(unsigned char, IsRenderbuffer, (unsigned)) \
	X(unsigned char, IsTexture, (unsigned)) \
	X(void, PixelStorei, (unsigned, int)) \
	X(void, TexStorage2D, (unsigned, int, unsigned, int, int)) \
	X(void, TexSubImage2D, \
	    (unsigned, int, int, int, int, int, unsigned, unsigned, \
		const void *)) \
	X(void, TexSubImage3D, \
	    (unsigned, int, int, int, int, int, int, int, unsigned, unsigned, \
		const void *))

extern struct rt_gl {
/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define X(result, name, parameters) result(*name) parameters;
	RT_GL_CALLS(X)
#undef X
	int version; /* as in 43 */
} rt_gl;

/* Around the use of rt_gl.  The second fails if OpenGL had an error. */
cudaError_t rt_gl_begin(void);
cudaError_t rt_gl_end(cudaError_t error);
int rt_gl_setting(unsigned name);

/* buffer.c and image.c: these go between rt_gl_begin and rt_gl_end. */

struct rt_gl_kind {
	cudaError_t (*describe)(const struct rt_gl_part *part,
	    struct rt_gl_shape *shape);
	cudaError_t (*read)(const struct rt_gl_part *part,
	    const struct rt_gl_shape *shape, void *bytes);
	cudaError_t (*write)(const struct rt_gl_part *part,
	    const struct rt_gl_shape *shape, const void *bytes);
};

extern const struct rt_gl_kind rt_gl_buffers, rt_gl_images;

#endif
