/*
 * The line of Python that is making a driver API call.  The host's stack shows
 * only the interpreter, so we ask that, through the part of its C interface that
 * is the same in every release.  The runtime is not linked with it.
 */
#include "config.h"

#include <dlfcn.h>
#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/observe/observe.h"

/* X(result, name, parameters).  Each pointer is to a Python object or thread. */
#define PYTHON_CALLS(X) \
	X(int, Py_IsInitialized, (void)) \
	X(void, Py_DecRef, (void *)) \
	X(void, Py_IncRef, (void *)) \
	X(void, PyErr_Fetch, (void **, void **, void **)) \
	X(void, PyErr_Restore, (void *, void *, void *)) \
	X(void *, PyEval_GetFrame, (void)) \
	X(int, PyFrame_GetLineNumber, (void *)) \
	X(int, PyGILState_Ensure, (void)) \
	X(void *, PyGILState_GetThisThreadState, (void)) \
	X(void, PyGILState_Release, (int)) \
	X(void *, PyObject_GetAttrString, (void *, const char *)) \
	X(const char *, PyUnicode_AsUTF8AndSize, (void *, ssize_t *))

static struct {
/* NOLINTNEXTLINE(bugprone-macro-parentheses): it is a declarator */
#define X(result, name, parameters) result(*name) parameters;
	PYTHON_CALLS(X)
#undef X
	bool found;
} python;

/* The files' names, which last for ever.  Python's own lock guards this. */
static void *files;

_Thread_local struct rt_python_line rt_python_line;

static void
find_python(void)
{
	python.found = true;
#define X(result, name, parameters) \
	python.name = (__typeof__(python.name))dlsym(RTLD_DEFAULT, #name); \
	python.found &= python.name != NULL;
	PYTHON_CALLS(X)
#undef X
}

/* Python's own modules and installed packages are below lib/python3. */
static bool
is_users(const char *file)
{
	return *file != '<' && !strstr(file, "/lib/python3") &&
	    !strstr(file, "/site-packages/") &&
	    !strstr(file, "/toolkit/python/");
}

static int
compare_names(const void *a, const void *b)
{
	return strcmp(a, b);
}

static const char *
keep(const char *file)
{
	char *copy = strdup(file);
	char **kept =
	    copy ? (char **)tsearch(copy, &files, compare_names) : NULL;

	if (!kept || *kept != copy)
		free(copy);
	return kept ? *kept : NULL;
}

/* Gives up the reference to the object, which may be null. */
static void *
step(void *object, const char *attribute)
{
	void *next =
	    object ? python.PyObject_GetAttrString(object, attribute) : NULL;

	python.Py_DecRef(object);
	return next;
}

/* The last frame's f_back is None, which has no code. */
static struct rt_python_line
search(void)
{
	struct rt_python_line found = {0};
	void *frame = python.PyEval_GetFrame();

	for (python.Py_IncRef(frame); frame; frame = step(frame, "f_back")) {
		void *name =
		    step(python.PyObject_GetAttrString(frame, "f_code"),
			"co_filename");
		const char *file =
		    name ? python.PyUnicode_AsUTF8AndSize(name, NULL) : NULL;

		if (file && is_users(file))
			found = (struct rt_python_line){.file = keep(file),
			    .line = python.PyFrame_GetLineNumber(frame)};
		python.Py_DecRef(name);
		if (!file || found.file)
			break;
	}
	python.Py_DecRef(frame);
	return found;
}

void
rt_python_note_line(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	void *type, *value, *traceback;

	pthread_once(&once, find_python);
	if (!python.found || !python.Py_IsInitialized() ||
	    !python.PyGILState_GetThisThreadState())
		return;

	/* Memory is often freed while an exception is on its way. */
	int state = python.PyGILState_Ensure();
	python.PyErr_Fetch(&type, &value, &traceback);
	rt_python_line = search();
	rt_python_line.asked = true;
	python.PyErr_Restore(type, value, traceback);
	python.PyGILState_Release(state);
}
