/* OpenGL's buffer objects. */
#include "config.h"

#include "runtime/opengl/opengl.h"

/* Each is also the name of the setting that says what is bound to it. */
#define GL_COPY_READ_BUFFER 0x8f36
#define GL_COPY_WRITE_BUFFER 0x8f37

#define GL_BUFFER_SIZE 0x8764
#define GL_STREAM_COPY 0x88e2

/* Returns what was bound before. */
static unsigned
bind(unsigned target, unsigned name)
{
	unsigned before = (unsigned)rt_gl_setting(target);

	rt_gl.BindBuffer(target, name);
	return before;
}

static cudaError_t
describe(const struct rt_gl_part *part, struct rt_gl_shape *shape)
{
	int64_t size = 0;

	if (!rt_gl.IsBuffer(part->name))
		return rt_invalid("OpenGL has no buffer %u", part->name);

	unsigned before = bind(GL_COPY_READ_BUFFER, part->name);
	rt_gl.GetBufferParameteri64v(GL_COPY_READ_BUFFER, GL_BUFFER_SIZE,
	    &size);
	rt_gl.BindBuffer(GL_COPY_READ_BUFFER, before);
	*shape = (struct rt_gl_shape){.extent.width = (size_t)size,
	    .size = (size_t)size};
	return size ? cudaSuccess
		    : rt_invalid("OpenGL's buffer %u is empty", part->name);
}

static cudaError_t
read_buffer(const struct rt_gl_part *part, const struct rt_gl_shape *shape,
    void *bytes)
{
	unsigned before = bind(GL_COPY_READ_BUFFER, part->name);

	rt_gl.GetBufferSubData(GL_COPY_READ_BUFFER, 0, (ptrdiff_t)shape->size,
	    bytes);
	rt_gl.BindBuffer(GL_COPY_READ_BUFFER, before);
	return cudaSuccess;
}

/* By way of another, since the host may not write one from glBufferStorage. */
static cudaError_t
write_buffer(const struct rt_gl_part *part, const struct rt_gl_shape *shape,
    const void *bytes)
{
	unsigned carrier;

	rt_gl.GenBuffers(1, &carrier);

	unsigned source = bind(GL_COPY_READ_BUFFER, carrier);
	unsigned destination = bind(GL_COPY_WRITE_BUFFER, part->name);
	rt_gl.BufferData(GL_COPY_READ_BUFFER, (ptrdiff_t)shape->size, bytes,
	    GL_STREAM_COPY);
	rt_gl.CopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0,
	    (ptrdiff_t)shape->size);
	rt_gl.BindBuffer(GL_COPY_READ_BUFFER, source);
	rt_gl.BindBuffer(GL_COPY_WRITE_BUFFER, destination);
	rt_gl.DeleteBuffers(1, &carrier);
	return cudaSuccess;
}

const struct rt_gl_kind rt_gl_buffers = {describe, read_buffer, write_buffer};
