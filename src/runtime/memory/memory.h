/*
 * Memory.  A slab is one allocation from the driver.  A pool cuts its slabs
 * into blocks, and a block in use is one allocation as CUDA sees it.
 */
#ifndef HEDDLE_RUNTIME_MEMORY_H
#define HEDDLE_RUNTIME_MEMORY_H

#include <sys/queue.h>

#include "runtime/base/base.h"
#include "runtime/base/opencl.h"

#define RT_ALIGNMENT 256
#define RT_MAX_ARENAS 16
#define RT_BIN_COUNT 256

struct rt_device;

enum rt_pool_id {
	RT_POOL_DEVICE,
	RT_POOL_HOST, /* pinned and managed: the host uses it too */
	RT_POOL_COUNT
};

/* Where a slab's bytes are, and how a kernel gets to them. */
enum rt_storage {
	/* Device memory */
	RT_STORAGE_SVM,
	RT_STORAGE_FLAT,  /* a buffer, at the address that a kernel reported */
	RT_STORAGE_ARENA, /* a buffer, that reserved addresses stand for */
	/* Host memory */
	RT_STORAGE_FINE_SVM,
	RT_STORAGE_PINNED,   /* a mapped buffer, used at its host address */
	RT_STORAGE_MIRRORED, /* an arena, kept equal to the host's copy */
	/* Either, on a CPU */
	RT_STORAGE_NATIVE, /* our own mapping, which the driver does not know */
};

enum rt_kind {
	RT_KIND_FREE,
	RT_KIND_DEVICE,
	RT_KIND_PINNED,
	RT_KIND_MANAGED,
	RT_KIND_REGISTERED,
};

struct rt_slab {
	LIST_ENTRY(rt_slab) link;
	struct rt_device *device;
	enum rt_pool_id pool;
	enum rt_storage storage;
	char *base;
	size_t size;
	cl_mem
	    buffer; /* the same bytes; null in fine-grained SVM, or if native */
	char *backing; /* where a CPU keeps an arena's buffer, or null */
	struct rt_mirror *mirror;
	struct rt_block *first;
};

struct rt_block {
	char *address;
	size_t size; /* as asked for */
	size_t room;
	enum rt_kind kind;
	unsigned flags;
	/*
	 * Holders: the user or the runtime, and each graph that allocates it.
	 */
	unsigned references;
	bool internal; /* the user may not free it */
	bool freed;    /* by the user, while others hold it */
	bool indexed;  /* rt_block_find knows it */
	struct rt_device *device;
	struct rt_slab *slab;		 /* null if registered */
	struct rt_block *lower, *higher; /* neighbours in the slab */
	LIST_ENTRY(rt_block)
	link; /* in a bin if free; in the list if registered */

	/* A module's variables: see shadow.c. */
	unsigned char *shadow;
	size_t shadow_size;

	/* Registered memory */
	cl_mem pin;
	struct rt_block *alias;
	struct rt_mirror *mirror;
	struct rt_block *alias_of; /* in the alias itself */
};

struct rt_pool {
	LIST_HEAD(, rt_block) bins[RT_BIN_COUNT];
	size_t slab_bytes;
	size_t idle_bytes; /* in slabs that hold nothing */
	size_t used_bytes;
};

struct rt_memory {
	struct rt_pool pools[RT_POOL_COUNT];
	LIST_HEAD(, rt_slab) slabs;
	unsigned slab_count;
	unsigned arena_count; /* slabs that are not native */
	uint64_t generation;  /* changes with the set of slabs */
	LIST_HEAD(, rt_block) registered;
	/* How many allocations have each floor(log2(size)). */
	size_t magnitudes[64];
	uint64_t magnitude_mask;
	size_t deferred_bytes; /* freed, but a stream has yet to get there */
	cl_kernel locator;     /* RT_STORAGE_FLAT */
	unsigned mirror_count;
	/* These two are guarded by the lock in mirror.c. */
	LIST_HEAD(, rt_mirror) mirrors;
	unsigned mirrored_launches;
};

/* slab.c */
cudaError_t rt_storage_choose(struct rt_device *device);
/* Null if the driver has no more to give. */
struct rt_slab *rt_slab_create(struct rt_device *device, enum rt_pool_id pool,
    size_t size);
void rt_slab_destroy(struct rt_slab *slab);
bool rt_slab_contains(const void *address);
/* Pins the memory at *host, or new memory if that is null. */
cl_int rt_pin(struct rt_device *device, void **host, size_t size,
    cl_mem *buffer);
void rt_unpin(struct rt_device *device, void *host, cl_mem buffer);

/* pool.c */
cudaError_t rt_block_allocate(struct rt_device *device, enum rt_kind kind,
    size_t size, struct rt_block **block);
/* For the runtime's own use, with its first bytes set to zero. */
cudaError_t rt_block_allocate_internal(struct rt_device *device,
    enum rt_kind kind, size_t size, size_t zeroed, struct rt_block **block);
/* Drops a reference.  No queued work may use the block.  Takes null. */
void rt_block_release(struct rt_block *block);
/* The allocation, on any device, that holds any of these bytes, or null. */
struct rt_block *rt_block_find(const void *address, size_t size);
/* Where the host sees a device's block while kernels run, or null. */
void *rt_block_on_host(const struct rt_block *block);
bool rt_block_index(struct rt_block *block);
void rt_block_unindex(struct rt_block *block);
size_t rt_pool_available(const struct rt_device *device, enum rt_pool_id id);
void rt_pool_trim(struct rt_device *device);
void rt_memory_discard(struct rt_device *device);

/* memory.c: what the allocation calls share.  The first two wait. */
cudaError_t rt_allocate(void **pointer, size_t size, enum rt_kind kind,
    unsigned flags);
cudaError_t rt_free(void *pointer, bool pinned);
cudaError_t rt_find_freeable(const void *pointer, bool pinned,
    struct rt_block **block);

/* host_memory.c */
void rt_registered_destroy(struct rt_block *block);
/* Where kernels find an address that lies in this block. */
cudaError_t rt_block_device_address(struct rt_block *block, const void *address,
    void **result);

/* mirror.c */
struct rt_mirror *rt_mirror_create(struct rt_device *device, char *host,
    size_t size, cl_mem buffer, size_t offset);
/* Says that the bytes below end may be in use. */
void rt_mirror_extend(struct rt_mirror *mirror, size_t end);
void rt_mirror_destroy(struct rt_mirror *mirror);
/* Host tasks to run before and after a kernel; they take the device. */
cl_int rt_mirrors_upload(void *device);
cl_int rt_mirrors_download(void *device);

/* shadow.c: notes a write, of unknown bytes if they are null.  Takes null. */
void rt_shadow_write(struct rt_block *block, size_t offset, const void *bytes,
    size_t size);
void rt_shadow_write_at(const void *address, const void *bytes, size_t size);

/* transfer.c: these block, outside any stream, and keep the lock. */
cl_int rt_block_read(const struct rt_block *block, size_t offset, void *to,
    size_t size);
cl_int rt_block_write(struct rt_block *block, size_t offset, const void *from,
    size_t size);
cl_int rt_block_clear(const struct rt_block *block, size_t size);

#endif
