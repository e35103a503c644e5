/*
 * The CUDA runtime API: one family of calls to a file.  Only this folder knows the
 * calling thread's current device and last error.  A call checks its arguments,
 * finds the objects that they name, and hands those to the layers below:
 *
 *	cudaError_t
 *	cudaStreamSynchronize(cudaStream_t handle)
 *	{
 *		RT_API_CALL;
 *		struct rt_stream *stream;
 *		cudaError_t error = rt_stream_find(handle, &stream);
 *
 *		return rt_result(error ? error : rt_stream_wait(stream));
 *	}
 *
 * May use: all the other folders of the runtime.
 */
#ifndef HEDDLE_RUNTIME_API_H
#define HEDDLE_RUNTIME_API_H

#include "runtime/graph/graph.h"
#include "runtime/jit/jit.h"
#include "runtime/observe/observe.h"

/* call.c */
extern _Thread_local struct rt_caller {
	int device;
	/* The driver API's name for that, or null before any is used. */
	struct CUctx_st *context;
	unsigned driver_calls; /* how many of that API's calls it is inside */
	cudaError_t last_error;
	bool own_default_stream; /* stream 0 is cudaStreamPerThread */
	enum cudaStreamCaptureMode capture_mode;
	cudaStream_t streams[RT_MAX_DEVICES]; /* cudaStreamPerThread */
} rt_caller;

/* The first statement of an API call: holds the lock until the call returns. */
#define RT_API_CALL \
	__attribute__((cleanup(rt_leave), unused)) const uint64_t rt_entered = \
	    rt_enter(__func__)

uint64_t rt_enter(const char *call);
void rt_leave(const uint64_t *entered);
/* What a call returns goes through this, which keeps the last error. */
cudaError_t rt_result(cudaError_t error);
/* For a call that does without RT_API_CALL. */
void rt_start_once(void);

/*
 * Defines a call's twin for --default-stream per-thread.  The declaration makes
 * the compiler check the parameters against the API's.
 */
#define PER_THREAD(name, parameters, arguments) \
	__typeof__(name) name##_ptsz; \
	cudaError_t name##_ptsz parameters \
	{ \
		rt_caller.own_default_stream = true; \
		cudaError_t error = name arguments; \
		rt_caller.own_default_stream = false; \
		return error; \
	}

/* device.c: starts the context, and fails if it has a fault. */
cudaError_t rt_device_current(struct rt_device **device);
/* Waits for every device, and gives the first fault. */
cudaError_t rt_devices_wait(void);

/* What the driver API calls the context that the runtime API uses by default. */
static inline struct CUctx_st *
rt_primary_context(const struct rt_device *device)
{
	return (struct CUctx_st *)device;
}

/* exit.c */
void rt_finish_work(void);

/* stream.c: also starts the device, and fails if it has a fault. */
cudaError_t rt_stream_find(cudaStream_t handle, struct rt_stream **stream);

/* memory.c: what the allocation calls share.  The first two wait. */
cudaError_t rt_allocate(void **pointer, size_t size, enum rt_kind kind,
    unsigned flags);
cudaError_t rt_free(void *pointer, bool pinned);
cudaError_t rt_find_freeable(const void *pointer, bool pinned,
    struct rt_block **block);

/* pools.c */
/* Whether a pool can give this much, and on which device. */
cudaError_t rt_account_admit(cudaMemPool_t pool, size_t size,
    struct rt_device **device);
void rt_account_charge(cudaMemPool_t pool, struct rt_block *block);
/* When the program frees any block. */
void rt_account_credit(struct rt_block *block);
void rt_accounts_discard(const struct rt_device *device);
/* Checks the properties, and starts the device that they name. */
cudaError_t rt_pool_device(const struct cudaMemPoolProps *properties,
    struct rt_device **device);
/* Changes a set of devices, by their ordinals, unless it fails. */
cudaError_t rt_accesses_apply(const struct rt_device *owner,
    const struct cudaMemAccessDesc *accesses, size_t count, uint32_t *open);

/* peers.c */
bool rt_devices_are_peers(const struct rt_device *a, const struct rt_device *b);

/* copy.c */
struct cudaMemcpy3DParms rt_copy_linear(void *to, const void *from, size_t size,
    enum cudaMemcpyKind kind);
cudaError_t rt_fill(struct cudaMemsetParams fill, cudaStream_t handle,
    bool async);

/* library.c */
cudaError_t rt_library_find(cudaLibrary_t library, struct rt_module **module);

/* symbol.c */
cudaError_t rt_symbol_copy(const void *symbol, void *other, size_t size,
    size_t offset, enum cudaMemcpyKind kind, bool to_symbol,
    struct cudaMemcpy3DParms *copy);
cudaError_t rt_symbol_find(const void *symbol, void **address, size_t *size);
cudaError_t rt_variable_address(struct rt_module *module,
    const struct image_variable *variable, void **address);

/* array.c */
/* Device memory that cudaFree refuses.  Both wait. */
cudaError_t rt_private_allocate(size_t size, struct rt_block **block);
cudaError_t rt_private_free(struct rt_block *block);
void rt_arrays_discard(const struct rt_device *device);

/* graphics.c */
/* The newest resource of an OpenGL buffer, or null. */
cudaGraphicsResource_t rt_graphics_of_buffer(unsigned buffer);
/* Forgets a device's resources, ahead of its memory. */
void rt_graphics_discard(const struct rt_device *device);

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
/* Before the host variables go away with their module. */
void rt_references_forget(const struct rt_module *module);
void rt_references_discard(const struct rt_device *device);

#endif
