/*
 * What every layer of the runtime uses: the lock, errors, the log, handles, the
 * OpenCL entry points, and good manners in the user's process.
 *
 * One lock guards all of the runtime's state, except where a field names
 * another.  An API call holds it throughout, but for the time it spends waiting
 * for a device or a build; a function that may do so says that it "waits".
 *
 * A call that needs a context, module, stream or graph after a build counts
 * itself in the object's "holds", and whoever would destroy it pauses until
 * there are none.
 *
 * May use: nothing of Heddle's.
 */
#ifndef HEDDLE_RUNTIME_BASE_H
#define HEDDLE_RUNTIME_BASE_H

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <CL/cl_ext.h>
#include <limits.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#define HEDDLE_NO_OVERLOADS
#include "cuda_runtime_api.h"

#define RT_COUNT(array) (sizeof(array) / sizeof *(array))
#define RT_PRINTF(index) __attribute__((format(printf, index, (index) + 1)))
#define RT_UNUSED __attribute__((unused))
#define RT_MAX_DEVICES 32
/* Times are in nanoseconds. */
#define RT_SECOND ((uint64_t)1000000000)

static inline size_t
rt_round_up(size_t size, size_t unit)
{
	return (size + unit - 1) / unit * unit;
}

static inline size_t
rt_min(size_t a, size_t b)
{
	return a < b ? a : b;
}

static inline size_t
rt_max(size_t a, size_t b)
{
	return a > b ? a : b;
}

/* Whether length items from start lie within limit. */
static inline bool
rt_fits(size_t start, size_t length, size_t limit)
{
	return start <= limit && length <= limit - start;
}

/* lock.c */
extern _Thread_local struct rt_thread {
	unsigned depth;	  /* of API calls, which may call each other */
	const char *call; /* the outermost of them */
	bool in_callback; /* it runs a stream's host functions */
	bool steering;	  /* it queues what a kernel has asked for */
	bool bracketed;	  /* its next launch is written <<< >>> */
	bool left_work;	  /* it is exiting, and must not wait for a device */
} rt_thread;

/* How many API calls all threads have made. */
extern struct rt_calls {
	uint64_t begun;
	uint64_t ended;
} rt_calls;

/* Around a wait. */
void rt_unlock(void);
void rt_lock(void);
/* False if that many nanoseconds pass first. */
bool rt_lock_within(uint64_t time);
/* Waits that many nanoseconds, or a moment. */
void rt_sleep(uint64_t time);
void rt_pause(void);
/* In the child of a fork. */
void rt_lock_reset(void);
/* On a clock that never goes back. */
uint64_t rt_now(void);

/* log.c */
enum rt_log_level {
	RT_LOG_NOTHING,
	RT_LOG_EVENTS, /* devices, builds, and the reasons for errors */
	RT_LOG_CALLS,
};

enum rt_log_level rt_log_level(void);
/* An environment variable, or null if it is unset or empty. */
const char *rt_setting(const char *name);

/* Logs the reason, and gives the error for the caller to return. */
#define rt_fail(error, ...) rt_failed(error, false, __VA_ARGS__)
/* The same, for a reason that CUDA's code does not convey: always printed. */
#define rt_refuse(error, ...) rt_failed(error, true, __VA_ARGS__)
#define rt_failed(error, loud, ...) \
	(rt_explain(error, loud, __VA_ARGS__), (error))
#define rt_invalid(...) rt_fail(cudaErrorInvalidValue, __VA_ARGS__)
#define rt_null_argument() rt_invalid("a required pointer is null")
#define rt_no_memory() \
	rt_fail(cudaErrorMemoryAllocation, "the host is out of memory")

void rt_explain(cudaError_t error, bool loud, const char *format, ...)
    RT_PRINTF(3);
/* A line on standard error: always, or only under HEDDLE_LOG. */
void rt_warn(const char *format, ...) RT_PRINTF(1);
void rt_log(const char *format, ...) RT_PRINTF(1);

/* errors.c */
bool rt_error_is_known(cudaError_t error);
const char *rt_error_name(cudaError_t error);
const char *rt_error_text(cudaError_t error);

/* table.c */
/* A map from pointers to pointers, neither of them null.  Zero is empty. */
struct rt_table {
	struct rt_table_slot *slots;
	size_t size;
	size_t used;
};

void *rt_table_get(const struct rt_table *table, const void *key);
/* Cannot fail if the key is already there. */
bool rt_table_put(struct rt_table *table, const void *key, void *value);
void rt_table_remove(struct rt_table *table, const void *key);
void rt_table_clear(struct rt_table *table);

/* A handle is a number that is never used twice, so a stale one is known. */
enum rt_handle_kind {
	RT_STREAM,
	RT_EVENT,
	RT_GRAPH,
	RT_NODE,
	RT_EXEC,
	RT_USER_OBJECT,
	RT_MEMORY_POOL,
	RT_EXTERNAL_MEMORY,
	RT_SEMAPHORE,
	RT_LIBRARY,
	RT_KERNEL,
	RT_ARRAY,
	RT_CONTEXT,
	RT_LINK,
	RT_REFERENCE,
	RT_GRAPHICS_RESOURCE,
	RT_CHUNK,
};

/* Null for want of memory. */
void *rt_handle_create(enum rt_handle_kind kind, void *object);
/* Null unless the handle is a live one of this kind. */
void *rt_handle_object(enum rt_handle_kind kind, const void *handle);
void rt_handle_destroy(const void *handle);

/* opencl.c: the entry points, found when the runtime starts. */
/* Each call, and whether a loader must have it: some are not in 1.2. */
#define RT_OPENCL_CALLS(X) \
	X(BuildProgram, true) \
	X(CompileProgram, true) \
	X(CreateBuffer, true) \
	X(CreateCommandQueue, true) \
	X(CreateContext, true) \
	X(CreateKernel, true) \
	X(CreateProgramWithBinary, true) \
	X(CreateProgramWithSource, true) \
	X(CreateSubBuffer, true) \
	X(CreateUserEvent, true) \
	X(EnqueueBarrierWithWaitList, true) \
	X(EnqueueCopyBuffer, true) \
	X(EnqueueCopyBufferRect, true) \
	X(EnqueueFillBuffer, true) \
	X(EnqueueMapBuffer, true) \
	X(EnqueueMarkerWithWaitList, true) \
	X(EnqueueNDRangeKernel, true) \
	X(EnqueueReadBuffer, true) \
	X(EnqueueReadBufferRect, true) \
	X(EnqueueUnmapMemObject, true) \
	X(EnqueueWriteBuffer, true) \
	X(EnqueueWriteBufferRect, true) \
	X(Finish, true) \
	X(Flush, true) \
	X(GetDeviceIDs, true) \
	X(GetDeviceInfo, true) \
	X(GetEventInfo, true) \
	X(GetEventProfilingInfo, true) \
	X(GetExtensionFunctionAddressForPlatform, true) \
	X(GetKernelArgInfo, true) \
	X(GetKernelInfo, true) \
	X(GetKernelWorkGroupInfo, true) \
	X(GetPlatformIDs, true) \
	X(GetPlatformInfo, true) \
	X(GetProgramBuildInfo, true) \
	X(GetProgramInfo, true) \
	X(LinkProgram, true) \
	X(ReleaseCommandQueue, true) \
	X(ReleaseContext, true) \
	X(ReleaseEvent, true) \
	X(ReleaseKernel, true) \
	X(ReleaseMemObject, true) \
	X(ReleaseProgram, true) \
	X(RetainEvent, true) \
	X(SetEventCallback, true) \
	X(SetKernelArg, true) \
	X(SetUserEventStatus, true) \
	X(WaitForEvents, true) \
	X(GetKernelSubGroupInfo, false) \
	X(SVMAlloc, false) \
	X(SVMFree, false) \
	X(SetCommandQueueProperty, false) \
	X(SetKernelArgSVMPointer, false) \
	X(SetKernelExecInfo, false)

struct rt_opencl {
#define X(name, required) __typeof__(cl##name) *name;
	RT_OPENCL_CALLS(X)
#undef X
};

/* Constant once rt_opencl_load has succeeded. */
extern struct rt_opencl rt_cl;

bool rt_opencl_load(void);
/* What NVIDIA's driver answers to any call once a kernel has faulted. */
#define RT_CL_FAULTED (-9999)
/* As rt_fail, unless the status is CL_SUCCESS. */
cudaError_t rt_check(cl_int status, const char *action);

/* These two take null. */
cl_event rt_marker_retain(cl_event marker);
void rt_marker_release(cl_event marker);
/* CL_COMPLETE, a positive state on the way there, or a negative error. */
cl_int rt_marker_state(cl_event marker);

/* format.c: prints what kernels have printed; see struct launch_record. */
/* False if a kernel has overwritten the records. */
bool rt_format_records(const unsigned char *records, size_t size, FILE *output,
    FILE *errors);
/* As device code's vprintf, with the result that it gives. */
uint32_t rt_format_call(FILE *file, const char *format, const void *arguments);

/* process.c */
/* Around the loading of the drivers, once. */
void rt_process_before_drivers(void);
void rt_process_after_drivers(void);
/* For a driver that loads more libraries later, all with this in their paths. */
void rt_process_follow_libraries(const char *name);
/* Around later driver calls that may change signal handlers.  These nest. */
void rt_process_save(void);
void rt_process_restore(void);
/* Around a time in which a driver may run its linker.  These nest too. */
void rt_process_expect_children(void);
void rt_process_forget_children(void);
/* From the first call on, the second fails in the child of a fork. */
cudaError_t rt_process_watch_forks(void);
cudaError_t rt_process_check_fork(void);
bool rt_process_forked(void);
/* A detached thread, which gets none of the program's signals. */
bool rt_process_start_thread(void *(*run)(void *));

/* tools.c */
#define RT_STANDARD_FILES 3
bool rt_tool_find(const char *name, char path[PATH_MAX]);
/* Returns 0, or an errno. */
int rt_tool_start(pid_t *child, const char *const *command,
    const int files[RT_STANDARD_FILES]);

/* exit.c */
/* Once, first: what exit() must do before it tears the drivers down. */
void rt_process_on_exit(void (*handler)(void));
/* Returns whether it had been called before. */
bool rt_process_begin_exit(void);
bool rt_process_exiting(void);
/* After anything that may have loaded a library. */
void rt_process_watch_exit(void);
/* Once the drivers have loaded: the same, even in the middle of a build. */
void rt_process_watch_drivers_exit(void);

/* imports.c */
struct rt_import {
	const char *name;
	void *replacement;
	void **original; /* may be null; gets what a filled slot held */
	bool redirected;
};

/* Shared objects that are loaded after this are taken for the drivers'. */
void rt_objects_note_program(void);
bool rt_address_is_drivers(const void *address);
/* In the objects with this in their path; if it is null, in the drivers'. */
void rt_imports_redirect(const char *library, struct rt_import *imports,
    size_t count);

/* system_calls.c: covers the libraries that have been loaded so far. */
void rt_system_calls_bounce(bool (*test)(const void *address));

/* fault_signals.c: SIGSEGV and SIGBUS */
struct rt_fault {
	const siginfo_t *info;
	const ucontext_t *context;
	void *frame;	/* the handler's return address */
	bool unhandled; /* the program has no handler */
};

/* Sees each signal first.  If it returns false, the program gets it. */
typedef bool (*rt_fault_filter)(const struct rt_fault *fault);

void rt_fault_signals_take(rt_fault_filter filter);
/* The same for good, and ahead of that filter. */
void rt_fault_signals_keep(rt_fault_filter filter);
/* Puts back the handlers that the program had, if any. */
void rt_fault_signals_return(void);
/* Every worker may fault at once.  The others sleep while the first speaks. */
bool rt_fault_is_first(void);

/*
 * The hooks by which heddle check and heddle profile watch a program.  The layers
 * call them with the lock held, and know no more of observe/ than this.
 */
struct image;
struct image_variant;
struct rt_block;
struct rt_device;
struct rt_kernel;
struct rt_launch;
struct rt_span;
struct rt_stack;
struct rt_stream;
struct rt_transfer;

struct rt_observer {
	/* It looks for mistakes, so memory should make them show. */
	bool checks;
	/* It may have to say which loop a kernel is in. */
	bool has_deadline;

	/* Around an outermost API call; caller is an address in its function. */
	void (*entered)(void *caller);
	void (*leaving)(void);
	/* Where this call was made, for a thread that carries on its work. */
	struct rt_stack *(*origin)(void);
	void (*resumed)(struct rt_stack *origin);
	void (
	    *failed)(cudaError_t error, const char *format, va_list arguments);
	/* The program has asked for its last error, and there was one. */
	void (*noticed)(void);
	/* In a signal handler, without the lock.  True if it explains the fault. */
	bool (*faulted)(const struct rt_fault *fault);

	/* Leaves only the devices that it can use. */
	cudaError_t (*pick_devices)(struct rt_device **devices, int *count);
	void (*discarding)(const struct rt_device *device);
	/* Around a build.  These nest. */
	void (*building)(void);
	void (*built)(const char *name);

	/* How many bytes to leave unused after an allocation. */
	size_t (*margin)(struct rt_device *device, size_t size, bool hosted);
	void (*allocated)(struct rt_block *block);
	/* The block holds a module's variables, from base on. */
	void (*segment)(const struct rt_block *block, const struct image *image,
	    uint32_t id, const char *base);
	/* The user asks to free this; block is null if the runtime will refuse. */
	void (*freeing)(const void *pointer, const struct rt_block *block);
	/* The block's last holder has let go.  True to keep it from reuse. */
	bool (*keeps)(struct rt_block *block);

	/* One of copy and fill is null.  A span, if any, goes to the second. */
	struct rt_span *(*transferring)(struct rt_stream *stream,
	    const struct cudaMemcpy3DParms *copy,
	    const struct cudaMemsetParams *fill, cudaError_t error);
	void (*transferred)(struct rt_span *span);

	/*
	 * What puts work in order; these four are called only under check.  A
	 * marker stands for its stream's work so far.  A stream, or the host if
	 * that is null, goes on after a marker.  The host goes on after a stream.
	 * A transfer has its place in a stream.
	 */
	void (*marked)(const struct rt_stream *stream, cl_event marker);
	void (*follows)(const struct rt_stream *stream, cl_event marker);
	void (*awaited)(const struct rt_stream *stream);
	void (*moves)(struct rt_stream *stream,
	    const struct rt_transfer *transfer);

	/* May replace the image; frees it on failure. */
	cudaError_t (*instrument)(struct image **image);
	/* Before the arguments are set, and after the launch is in its queue. */
	cudaError_t (*launching)(struct rt_stream *stream,
	    const struct rt_kernel *kernel, const struct image_variant *variant,
	    const struct rt_launch *launch);
	void (*launched)(struct rt_stream *stream,
	    const struct rt_kernel *kernel, const struct rt_launch *launch,
	    cl_event event);
};

/* Null in an ordinary run.  Constant from the first API call on. */
extern const struct rt_observer *rt_observer;

static inline bool
rt_is_checked(void)
{
	return rt_observer && rt_observer->checks;
}

#endif
