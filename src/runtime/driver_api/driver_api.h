/*
 * The CUDA driver API: a second face on the runtime.  A call checks the thread's
 * context, turns its arguments into those of the runtime API, and calls that:
 *
 *	CUresult
 *	cuMemGetInfo(size_t *available, size_t *total)
 *	{
 *		return RT_IN_CONTEXT(cudaMemGetInfo(available, total));
 *	}
 *
 * So the two share their handles.  A CUmodule is a cudaLibrary_t, a CUfunction is
 * a cudaKernel_t, and a CUdevice is an ordinal.  Errors are cudaError_t until the
 * call returns.
 *
 * May use: api/ and below.
 */
#ifndef HEDDLE_RUNTIME_DRIVER_API_H
#define HEDDLE_RUNTIME_DRIVER_API_H

#include "runtime/api/api.h"

#include "cuda.h"

/* call.c */
enum rt_driver_need {
	RT_NEED_NOTHING,
	RT_NEED_INIT,
	RT_NEED_CONTEXT,
};

/* The whole of a call.  The work is evaluated only if the need is met. */
#define RT_DRIVER_CALL(need, work) \
	__extension__({ \
		if (rt_is_checked() && !rt_thread.depth) \
			rt_python_note_line(); \
		RT_API_CALL; \
		const cudaError_t rt_last = rt_caller.last_error; \
		const cudaError_t rt_unmet = rt_driver_begin(need); \
		rt_driver_end(rt_unmet ? rt_unmet : (work), rt_last); \
	})
#define RT_AFTER_INIT(work) RT_DRIVER_CALL(RT_NEED_INIT, work)
#define RT_IN_CONTEXT(work) RT_DRIVER_CALL(RT_NEED_CONTEXT, work)

cudaError_t rt_driver_begin(enum rt_driver_need need);
/* The runtime API's last error is put back, since this API has none. */
CUresult rt_driver_end(cudaError_t error, cudaError_t last_error);

/* An expression that stores a result, or fails if there is nowhere to put it. */
#define RT_GIVE(pointer, value) \
	((pointer) ? (*(pointer) = (value), cudaSuccess) : rt_null_argument())

static inline void *
rt_pointer(CUdeviceptr address)
{
	return (void *)(uintptr_t)address;
}

/* context.c: fails unless the handle is that of a live context. */
cudaError_t rt_context_device(CUcontext handle, struct rt_device **device);

/* copy.c */
cudaError_t rt_copy_convert(const CUDA_MEMCPY3D *given,
    struct cudaMemcpy3DParms *copy);

/* texture.c */
cudaError_t rt_format_convert(CUarray_format format, unsigned channels,
    struct cudaChannelFormatDesc *result);
void rt_format_split(struct cudaChannelFormatDesc format,
    CUarray_format *result, unsigned *channels);
/* The driver API reads small integers as fractions, unless a flag forbids it. */
enum cudaTextureReadMode rt_read_mode(struct cudaChannelFormatDesc format,
    unsigned flags);

/* reference.c */
/* Before a launch: binds the references that have changed.  May wait. */
cudaError_t rt_driver_references_bind(void);
/* Once the module has been unloaded. */
void rt_driver_references_forget(CUmodule module);

/* launch.c */
/*
 * A launch gives either a list of arguments or, in extra, one buffer of them.
 * In the second case *list becomes a list of them, for the caller to free.
 */
cudaError_t rt_arguments_unpack(CUfunction function, void **arguments,
    void **extra, void ***list);
cudaError_t rt_driver_launch(CUfunction function, const CUlaunchConfig *config,
    void **arguments, void **extra);

/* old_launch.c: once a module has been unloaded. */
void rt_old_launches_forget(void);

#endif
