/*
 * Finding OpenGL.  A program that has a context has loaded the library that made
 * it, so the runtime loads none itself.
 */
#include "config.h"

#include <dlfcn.h>
#include <stdlib.h>

#include "runtime/opengl/opengl.h"

#define GL_VERSION 0x1f02
#define OLDEST_VERSION 32
/* OpenGL keeps at most one error of each kind. */
#define ERROR_KINDS 8

static const struct window_system {
	const char *library;
	const char *get_context;
	const char *get_call;
} window_systems[] = {
    {"libGL.so.1", "glXGetCurrentContext", "glXGetProcAddressARB"},
    {"libGLX.so.0", "glXGetCurrentContext", "glXGetProcAddressARB"},
    {"libEGL.so.1", "eglGetCurrentContext", "eglGetProcAddress"},
    {"libOSMesa.so.8", "OSMesaGetCurrentContext", "OSMesaGetProcAddress"},
};

struct rt_gl rt_gl;

/* False unless the thread's current context is this system's. */
static bool
find_calls(const struct window_system *system)
{
	void *library = dlopen(system->library, RTLD_LAZY | RTLD_NOLOAD);

	if (!library)
		return false;

	void *(*get_context)(void) =
	    (void *(*)(void))dlsym(library, system->get_context);
	void *(*get_call)(const char *) =
	    (void *(*)(const char *))dlsym(library, system->get_call);
	bool found = get_context && get_call && get_context();

#define X(result, name, parameters) \
	rt_gl.name = \
	    found ? (__typeof__(rt_gl.name))get_call("gl" #name) : NULL; \
	found = rt_gl.name != NULL;
	RT_GL_CALLS(X)
#undef X
	dlclose(library);
	return found;
}

/* The first of the errors that OpenGL holds; it then holds none. */
static unsigned
take_errors(void)
{
	unsigned first = rt_gl.GetError();

	for (int i = 1; first && i < ERROR_KINDS; i++)
		(void)rt_gl.GetError();
	return first;
}

cudaError_t
rt_gl_begin(void)
{
	bool found = false;

	for (size_t i = 0; !found && i < RT_COUNT(window_systems); i++)
		found = find_calls(&window_systems[i]);

	const char *version = found ? rt_gl.GetString(GL_VERSION) : NULL;
	if (!version)
		return rt_fail(cudaErrorInvalidGraphicsContext,
		    "this thread has no OpenGL context");

	char *minor; /* OpenGL ES starts with its name, and so is 0 */
	rt_gl.version = 10 * (int)strtol(version, &minor, 10);
	if (*minor == '.')
		rt_gl.version += (int)strtol(minor + 1, NULL, 10);
	if (rt_gl.version < OLDEST_VERSION)
		return rt_refuse(cudaErrorNotSupported,
		    "interop needs desktop OpenGL 3.2, not %s", version);
	(void)take_errors();
	return cudaSuccess;
}

cudaError_t
rt_gl_end(cudaError_t error)
{
	unsigned own = take_errors();

	return own && !error
	    ? rt_refuse(cudaErrorMapBufferObjectFailed,
		  "OpenGL refused to copy an object, with error %#x", own)
	    : error;
}

int
rt_gl_setting(unsigned name)
{
	int value = 0;

	rt_gl.GetIntegerv(name, &value);
	return value;
}
