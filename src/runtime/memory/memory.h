/*
 * Memory.  A slab is one allocation from the driver.  A pool cuts its slabs
 * into blocks, and a block in use is one allocation as CUDA sees it.  Nothing
 * here knows of streams: the caller sees to it that no queued work is in the way.
 *
 * May use: device/ and base/.
 */
#ifndef HEDDLE_RUNTIME_MEMORY_H
#define HEDDLE_RUNTIME_MEMORY_H

#include "runtime/device/device.h"

#include "heddle/api/texture_api.h"

#define RT_ALIGNMENT 256
#define RT_MAX_ARENAS 16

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
	const struct rt_storage *storage;
	char *base;
	size_t size;
	/* The same bytes; null in fine-grained SVM, or if native. */
	cl_mem buffer;
	char *backing; /* where a CPU keeps an arena's buffer, or null */
	struct rt_mirror *mirror;
	struct rt_migration *migration;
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
	struct CUctx_st
	    *owner;	/* the thread's context as it allocated, or null */
	bool of_graphs; /* a graph's node has allocated it */
	cudaMemPool_t account; /* the pool that it counts in, if any */
	struct rt_device *device;
	struct rt_slab *slab;		 /* null if registered */
	struct rt_block *lower, *higher; /* neighbours in the slab */
	/* In a bin if it is free; in the list if it is registered. */
	LIST_ENTRY(rt_block) link;

	struct rt_advice *advice; /* for each page, once any is given */
	struct rt_reservation *reservation; /* that lies in it, or null */

	/* A module's variables: see constant_copy.c. */
	unsigned char *constant_copy;
	size_t constant_copy_size;

	/* Registered memory */
	cl_mem pin;
	struct rt_block *alias;
	struct rt_mirror *mirror;
	struct rt_block *alias_of; /* in the alias itself */
};

/* storage.c */
struct rt_storage {
	const char *name; /* as heddle devices shows it */
	/* Sets the slab's base, and what else it has.  False if it cannot. */
	bool (*acquire)(struct rt_slab *slab);
	/* Gives back as much as acquire got, even if that failed. */
	void (*release)(struct rt_slab *slab);
	bool is_svm;
	bool is_usm;
	/* Each launch passes the buffer, and the addresses that it stands for. */
	bool is_arena;
	/* The driver copies faster from it than from the program's own memory. */
	bool is_pinned;
	bool is_mirrored; /* see mirror.c */
	bool is_native; /* the host and kernels alike just use its addresses */
};

extern const struct rt_storage rt_storages[RT_STORAGE_COUNT];

static inline const struct rt_storage *
rt_storage_of(const struct rt_device *device, enum rt_pool_id pool)
{
	return &rt_storages[device->storage[pool]];
}

/* Whether a kernel would take this for an address in the arena. */
bool rt_arena_claims(const struct rt_slab *slab, uint64_t address);
/* Whether kernels may be built with HD_STRICT. */
bool rt_memory_is_apart(const struct rt_device *device);
/* Pins the memory at *host, or new memory if that is null. */
cl_int rt_pin(struct rt_device *device, void **host, size_t size,
    cl_mem *buffer);
void rt_unpin(struct rt_device *device, void *host, cl_mem buffer);

/* slab.c */
/* Null if the driver has no more to give. */
struct rt_slab *rt_slab_create(struct rt_device *device, enum rt_pool_id pool,
    enum rt_storage_id storage, size_t size);
void rt_slab_destroy(struct rt_slab *slab);
bool rt_slab_contains(const void *address);

/* pool.c */
cudaError_t rt_block_allocate(struct rt_device *device, enum rt_kind kind,
    size_t size, struct rt_block **block);
/* For the runtime's own use, with its first bytes set to zero. */
cudaError_t rt_block_allocate_internal(struct rt_device *device,
    enum rt_kind kind, size_t size, size_t zeroed, struct rt_block **block);
/* Drops a reference.  No queued work may use the block.  Takes null. */
void rt_block_release(struct rt_block *block);
void rt_block_give_to_graphs(struct rt_block *block);
/* The allocation, on any device, that holds any of these bytes, or null. */
struct rt_block *rt_block_find(const void *address, size_t size);
/* Where the host sees a device's block while kernels run, or null. */
void *rt_block_on_host(const struct rt_block *block);
/* Whether the program has memory that both the host and kernels can use. */
bool rt_memory_is_shared(const struct rt_memory *memory);
bool rt_block_index(struct rt_block *block);
void rt_block_unindex(struct rt_block *block);
size_t rt_pool_available(const struct rt_device *device, enum rt_pool_id id);
void rt_pool_trim(struct rt_device *device);
void rt_memory_discard(struct rt_device *device);

/* reservation.c: chunks are made of granules, and mapped at their bounds. */
#define RT_GRANULE ((size_t)2 << 20)

struct rt_reservation {
	LIST_ENTRY(rt_reservation) link;
	struct rt_block *block;
	char *start;
	size_t size;	 /* as asked for */
	size_t usable;	 /* how much of that lies in the block */
	size_t occupied; /* by chunks, mapped or not */
	bool freed;	 /* by the user, while it holds chunks' bytes */
	struct rt_chunk *granules[]; /* whose bytes lie in each, or null */
};

struct rt_chunk {
	void *handle;
	struct rt_device *device;
	size_t size;
	unsigned references; /* the user's */
	bool mapped;
	/* Its bytes are at an address in its home, or saved, or nowhere yet. */
	struct rt_reservation *home;
	char *address;
	void *saved;
	unsigned char access[RT_MAX_DEVICES]; /* CUmemAccess_flags */
};

cudaError_t rt_reservation_create(struct rt_device *device, size_t size,
    size_t alignment, struct rt_reservation **reservation);
/* Fails while a chunk is mapped in it. */
cudaError_t rt_reservation_free(struct rt_reservation *reservation);
/* The one whose usable part holds the address, or null. */
struct rt_reservation *rt_reservation_find(const void *address);
/* Forgets a device's reservations and their chunks, ahead of its slabs. */
void rt_reservations_discard(const struct rt_device *device);
cudaError_t rt_chunk_create(struct rt_device *device, size_t size,
    struct rt_chunk **chunk);
cudaError_t rt_chunk_map(struct rt_chunk *chunk, char *address);
/* A chunk ends once it is neither mapped nor referred to. */
void rt_chunk_unmap(struct rt_chunk *chunk);
void rt_chunk_release(struct rt_chunk *chunk);
/* Null if there is none. */
struct rt_chunk *rt_chunk_mapped_at(const void *address);

/* properties.c: here, since some depend on the device's storage. */
void rt_properties_read(const struct rt_device *device,
    struct cudaDeviceProp *properties);
/* False if there is no such attribute. */
bool rt_device_attribute(const struct rt_device *device, int attribute,
    int *value);
bool rt_figures_have_bandwidth(const struct rt_figures *figures);

/* registered.c */
cudaError_t rt_registered_create(struct rt_device *device, void *pointer,
    size_t size, unsigned flags);
void rt_registered_destroy(struct rt_block *block);
/* Where kernels find an address that lies in this block. */
cudaError_t rt_block_device_address(struct rt_block *block, const void *address,
    void **result);

/* mirror.c */
struct rt_mirror *rt_mirror_create(struct rt_device *device, char *host,
    size_t size, const struct rt_slab *slab, size_t offset);
/* Says that the bytes below end may be in use. */
void rt_mirror_extend(struct rt_mirror *mirror, size_t end);
void rt_mirror_destroy(struct rt_mirror *mirror);

/* The arenas that the host shares and that a launch can use. */
struct rt_reach {
	struct rt_device *device;
	unsigned count;
	const struct rt_slab *slabs[RT_MAX_ARENAS];
};

/* Host tasks to run before and after a kernel; they take its reach. */
cl_int rt_mirrors_upload(void *data);
cl_int rt_mirrors_download(void *data);

/* advice.c.  A place is a device's ordinal, cudaCpuDeviceId or cudaInvalidDeviceId. */
struct rt_advice {
	short preferred, prefetched; /* places */
	uint64_t users;		     /* of rt_advice_user */
	bool read_mostly;
};

static inline uint64_t
rt_advice_user(int place)
{
	return UINT64_C(1) << (place - cudaCpuDeviceId);
}

cudaError_t rt_advice_take(struct rt_block *block, const char *address,
    size_t size, enum cudaMemoryAdvise advice, int device);
cudaError_t rt_advice_note_prefetch(struct rt_block *block, const char *address,
    size_t size, int device);
/* What holds for every page of a range. */
struct rt_advice rt_advice_common(const struct rt_block *block,
    const char *address, size_t size);

/* migration.c: a loan gives pages to one command of a stream. */
struct rt_loan {
	TAILQ_ENTRY(rt_loan) link;
	unsigned holders;
	bool queued;	/* the command is, or never will be */
	cl_event event; /* then its end, or null */
	unsigned count;
	struct rt_loan_part {
		struct rt_migration *migration;
		size_t first, end; /* pages */
		bool only_read;
	} parts[RT_MAX_ARENAS];
};

/* Puts pages at the arena's addresses.  Null on failure. */
struct rt_migration *rt_migration_create(const struct rt_slab *slab);
/* Says that the bytes below end may be in use. */
void rt_migration_extend(struct rt_migration *m, size_t end);
/* Takes null. */
void rt_migration_destroy(struct rt_migration *m);
/* Sees that faults come to us, though the program may have a new handler. */
void rt_migration_watch(void);
/* These two need no lock.  The second brings the pages, or a copy, to the host. */
bool rt_migrates(const void *address);
void rt_migration_fetch(const void *address, size_t size, bool only_read);
/* If the slab migrates, adds to a loan that starts as null.  False for no memory. */
bool rt_loan_add(struct rt_loan **loan, const struct rt_slab *slab,
    size_t offset, size_t size, bool only_read);
/* Gives the pages to the device. */
cl_int rt_loan_start_now(struct rt_loan *loan);
/* The same as a host task: its data, its function, and what disposes of it. */
struct rt_loan *rt_loan_hold(struct rt_loan *loan);
cl_int rt_loan_start(void *loan);
void rt_loan_release(void *loan);
/* Takes the loan, or null.  The lock must not be released between the two. */
void rt_loan_queued(struct rt_loan *loan, cl_event event);

/* constant_copy.c: notes a write, of unknown bytes if they are null.  Takes null. */
void rt_constant_copy_write(struct rt_block *block, size_t offset,
    const void *bytes, size_t size);
void rt_constant_copy_write_at(const void *address, const void *bytes,
    size_t size);

/* array.c */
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

cudaError_t rt_texel_size(const struct cudaChannelFormatDesc *format,
    size_t *size);
cudaError_t rt_array_find(cudaArray_const_t handle, struct rt_array **array);
/* Turns a copy's arrays into pointers, and texels into bytes. */
cudaError_t rt_arrays_resolve(struct cudaMemcpy3DParms *copy);

/* texture_record.c: checks the descriptions, and lays out what kernels read. */
struct __heddle_texture;
cudaError_t rt_texture_record(const struct cudaResourceDesc *resource,
    const struct cudaTextureDesc *sampling, struct __heddle_texture *record);

/* describe_transfer.c */
/* Up to this size, a copy is not worth handing to another thread. */
#define RT_SMALL_TRANSFER ((size_t)256 << 10)
#define RT_MAX_PATTERN 16

/* Host memory, which includes pinned and managed memory, or part of a buffer. */
struct rt_end {
	char *host;		  /* null if the host cannot reach it */
	struct rt_device *device; /* with the buffer; null in host memory */
	const char
	    *constants; /* the address, if its block has a constant copy */
	/* Its slab, if that migrates: then it is on the host and in the buffer. */
	const struct rt_slab *migrating;
	cl_mem buffer;
	size_t offset;
	size_t pitch;
	size_t slice;
	size_t span;
	bool pageable;
};

/* A copy or a fill, in up to three dimensions. */
struct rt_transfer {
	struct rt_end to, from;
	struct cudaExtent extent;
	bool staged;	     /* the source is our own copy of the user's */
	size_t pattern_size; /* 0 in a copy */
	unsigned char pattern[RT_MAX_PATTERN];
};

static inline bool
rt_extent_is_empty(struct cudaExtent extent)
{
	return !extent.width || !extent.height || !extent.depth;
}

static inline size_t
rt_transfer_size(const struct rt_transfer *transfer)
{
	return transfer->extent.width * transfer->extent.height *
	    transfer->extent.depth;
}

struct rt_end rt_end_in(const struct rt_block *block, size_t offset);
cudaError_t rt_copy_describe(const struct cudaMemcpy3DParms *given,
    struct rt_transfer *transfer);
cudaError_t rt_fill_describe(const struct cudaMemsetParams *fill,
    struct rt_transfer *transfer);
/* The same checks, for a transfer that will happen later. */
cudaError_t rt_copy_check(const struct cudaMemcpy3DParms *copy);
cudaError_t rt_fill_check(const struct cudaMemsetParams *fill);

/* run_transfer.c */
cl_int rt_transfer_run_in_queue(struct rt_commands *commands,
    const struct rt_transfer *transfer, cl_bool blocking);
/* Takes a transfer, which has ended when this returns.  Needs no lock. */
cl_int rt_transfer_run_on_host(void *data);
/* Gives the start of a block that the host can reach PROBE_PATTERN. */
void rt_block_fill_pattern(const struct rt_block *block);
/* These block, outside any stream, and keep the lock. */
cl_int rt_block_read(const struct rt_block *block, size_t offset, void *to,
    size_t size);
cl_int rt_block_write(struct rt_block *block, size_t offset, const void *from,
    size_t size);
cl_int rt_block_clear(const struct rt_block *block, size_t size);

/* staging.c */
struct rt_staged_copy {
	cl_command_queue queue; /* idle */
	cl_mem buffer;
	size_t offset;
	char *host;
	size_t size;
	bool upload;
	char *pinned;
	size_t pinned_size;
};

/* The pinned memory that such a copy needs, or 0 if the driver should do it. */
size_t rt_staging_size(const struct rt_device *device, size_t size);
/* Without the lock. */
cl_int rt_staging_run(const struct rt_staged_copy *copy);

#endif
