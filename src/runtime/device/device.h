/*
 * Devices and their drivers: finding them, what each can do, what is odd about
 * it, and having it build OpenCL C.  Only quirks.c knows a driver by name.
 *
 * May use: base/, src/cache and src/image.
 */
#ifndef HEDDLE_RUNTIME_DEVICE_H
#define HEDDLE_RUNTIME_DEVICE_H

#include <limits.h>
#include <stdatomic.h>
#include <sys/queue.h>

#include "image/launch.h"
#include "runtime/base/base.h"
#include "runtime/device/quirks.h"

/* CUDA's limits, which hold here whatever the device's own are. */
#define RT_MAX_THREADS 1024
#define RT_MAX_BLOCK_Z 64
#define RT_MAX_GRID_YZ 65535
#define RT_RESIDENT_THREADS 2048
#define RT_RESIDENT_BLOCKS 32
#define RT_SHARED_SIZE (48 << 10)
#define RT_SHARED_SIZE_OPT_IN (227 << 10)

#define RT_LIMIT_COUNT (cudaLimitPersistingL2CacheSize + 1)

/* Whether a driver's sub-groups can serve as warps. */
enum rt_subgroups {
	RT_SUBGROUPS_NONE,
	RT_SUBGROUPS_OF_32, /* a kernel can ask for that size, in Intel's way */
	RT_SUBGROUPS_CHOSEN, /* by the driver, for each build; maybe 32 or 64 */
};

/* What a multiprocessor holds at once. */
struct rt_multiprocessor {
	unsigned threads;
	unsigned blocks;
	size_t shared_size;
};

enum rt_pool_id {
	RT_POOL_DEVICE,
	RT_POOL_PINNED,
	RT_POOL_MANAGED,
	RT_POOL_COUNT
};

/* Where a slab's bytes are, and how a kernel gets to them: memory/storage.c. */
enum rt_storage_id {
	/* Device memory */
	RT_STORAGE_SVM,
	RT_STORAGE_DEVICE_USM, /* Intel's unified shared memory */
	RT_STORAGE_FLAT,  /* a buffer, at the address that a kernel reported */
	RT_STORAGE_ARENA, /* a buffer, that reserved addresses stand for */
	/* Host memory */
	RT_STORAGE_FINE_SVM,
	RT_STORAGE_HOST_USM,
	RT_STORAGE_PINNED,    /* a mapped buffer, used at its host address */
	RT_STORAGE_MIRRORED,  /* an arena, kept equal to the host's copy */
	RT_STORAGE_MIGRATING, /* an arena, whose pages move to their user */
	/* Either, on a CPU */
	RT_STORAGE_NATIVE, /* our own mapping, which the driver does not know */
	RT_STORAGE_COUNT
};

#define RT_BIN_COUNT 256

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
	unsigned arena_count; /* slabs that are arenas */
	uint64_t generation;  /* changes with the set of slabs */
	LIST_HEAD(, rt_block) registered;
	/* How many allocations have each floor(log2(size)). */
	size_t magnitudes[64];
	uint64_t magnitude_mask;
	size_t deferred_bytes; /* freed, but a stream has yet to get there */
	size_t unmapped_bytes; /* in reservations */
	size_t graph_bytes, graph_peak; /* that graphs' nodes have allocated */
	cl_kernel locator;		/* RT_STORAGE_FLAT */
	unsigned alias_count; /* registered ranges that have a mirror */
	/* These two are guarded by the lock in mirror.c. */
	LIST_HEAD(, rt_mirror) mirrors;
	unsigned mirrored_launches;
};

/*
 * Everything that cudaDeviceReset discards.  The layers above look after their
 * own parts of it.
 */
struct rt_context {
	cl_context id;
	cl_command_queue queue; /* for blocking transfers outside any stream */
	cudaError_t fault;	/* sticky */
	unsigned holds;
	size_t limits[RT_LIMIT_COUNT];
	enum cudaFuncCache cache_config;
	/* Then the driver API cannot end the primary context. */
	bool used_by_runtime_api;
	uint32_t peers;	   /* the devices that access has been enabled to */
	unsigned settings; /* how often the limits or the cache were set */

	/* memory/ */
	struct rt_memory memory;

	/* kernel/ */
	struct rt_block *heap; /* of malloc in kernels */
	uint64_t launches;
	struct rt_series_program *series;
	cl_event cooperation; /* a marker after the last cooperative launch */

	/* stream/ */
	struct rt_block *output; /* what kernels print */
	bool output_unread;
	struct rt_stream *legacy;
	cl_event passed; /* a complete marker, with RT_QUIRK_HOST_CLOCK */
	LIST_HEAD(, rt_stream) streams;
	TAILQ_HEAD(, rt_stream) busy;
	/* Blocking streams with work that the legacy stream is not behind. */
	LIST_HEAD(, rt_stream) unjoined;
	/* Streams with commands whose ends have not been looked at. */
	LIST_HEAD(, rt_stream) unchecked;
	/* Destroyed, but perhaps still working. */
	TAILQ_HEAD(, rt_stream) draining;
	uint64_t round; /* how many device-wide waits have begun */
	/* Gates: queued host tasks that may wait for the user.  No lock. */
	atomic_uint gates;
	unsigned steerings; /* those of them that wait only for kernels */
	struct rt_stream *spare_helpers; /* see steering.c */
	/* Of work that failed where no call could say so.  No lock. */
	atomic_int late_status;

	LIST_HEAD(, rt_event) events;
	struct rt_stall *stalls; /* latest first */
	unsigned late_compiles;	 /* first launches not yet seen to start */
};

#define RT_VENDOR_AMD 0x1002
#define RT_VENDOR_NVIDIA 0x10de

/* The calls of cl_intel_unified_shared_memory, if it is in use. */
struct rt_usm {
	__typeof__(clHostMemAllocINTEL) *allocate_host;
	__typeof__(clDeviceMemAllocINTEL) *allocate_device;
	__typeof__(clMemBlockingFreeINTEL) *free;
	__typeof__(clSetKernelArgMemPointerINTEL) *set_argument;
};

/* What describes a device, and changes no kernel.  Zero where it is unknown. */
struct rt_figures {
	cl_uint vendor; /* its PCI number */
	cl_device_pci_bus_info_khr bus;
	bool has_address;
	cl_uchar uuid[CL_UUID_SIZE_KHR];
	bool has_uuid;
	cl_uint megahertz;
	cl_ulong cache_size;
	cl_bool corrects_errors;
	cl_bool integrated;
	/* These three change in rt_figures_read_bandwidth, under the lock. */
	unsigned bus_width;	   /* in bits */
	unsigned memory_megahertz; /* as CUDA counts: two transfers a clock */
	bool asked_nvml;
};

/* Down to flags, this is constant once the devices have been found. */
struct rt_device {
	int ordinal;
	cl_platform_id platform;
	cl_device_id id;
	char name[256];	 /* the product's */
	char model[256]; /* the driver's name for it, such as gfx1100 */
	char platform_name[256];
	char platform_version[256];
	char driver_version[256];
	cl_device_type type;
	const char *fast_paths; /* a macro for cl/, such as HD_AMD; or null */
	uint64_t quirks;
	unsigned sm; /* NVIDIA's compute capability, as in 90 */
	bool cpu;
	bool version_3;
	bool fp64;
	bool has_timer;
	bool exact_division;
	bool subnormals;   /* of float */
	bool wide_atomics; /* of 64 bits */
	enum rt_subgroups subgroups;
	cl_uint wave_width; /* of AMD's hardware, or 0 */
	cl_device_svm_capabilities svm;
	bool host_shared; /* the host can use every device address */
	bool strict;	  /* a CPU that fails where a discrete GPU would */
	bool native;	  /* kernels can use every host address */
	enum rt_storage_id
	    sedentary; /* for shared memory that must not migrate */
	struct rt_usm usm;
	cl_uint compute_units;	  /* each can hold a whole block */
	cl_uint vector_width;	  /* floats in a register, or 0 */
	cl_uint buffer_alignment; /* in bytes */
	cl_ulong memory_size;
	cl_ulong max_allocation;
	cl_ulong local_size;
	size_t max_group;
	size_t max_items[3];
	size_t max_range; /* work-items along one axis; 0 for any number */
	size_t max_parameter_size;
	uint32_t offers;	    /* enum image_need */
	enum image_form form;	    /* the preferred one */
	const char *wanted_variant; /* of that form; or null */
	/* A GPU's holds at least this much. */
	struct rt_multiprocessor least_multiprocessor;
	struct rt_figures figures;
	const struct rt_device *spare; /* this GPU under a second driver */

	unsigned flags; /* cudaSetDeviceFlags */
	/* A pool that would migrate may yet fall back, while it has no slab. */
	enum rt_storage_id storage[RT_POOL_COUNT];
	bool warned_of_subnormals;
	bool guarded;		   /* the process survives a kernel's fault */
	struct rt_context context; /* unused while its id is null */
};

/* platform.c */
cudaError_t rt_device_count(int *count);
/* Whether that has been called, and has succeeded. */
bool rt_devices_started(void);
/* Finds the device, without starting its context. */
cudaError_t rt_device_at(int ordinal, struct rt_device **device);

/* capabilities.c */
/* Given the ids, fills in the record.  False if the device cannot run CUDA. */
bool rt_capabilities_read(struct rt_device *device);
/* The part of that which asks no driver: what it offers, and its form. */
void rt_capabilities_assess(struct rt_device *device);

/* storage_choice.c */
cudaError_t rt_storage_choose(struct rt_device *device);

/* figures.c */
/* The name, the figures and the number of compute units, as CUDA means them. */
void rt_figures_read(struct rt_device *device);
/* The part that takes time, which is left until someone asks. */
void rt_figures_read_bandwidth(struct rt_device *device);

/* kfd.c and nvml.c: each changes only the figures that it finds. */
void rt_kfd_read(struct rt_device *device);
void rt_nvml_read(struct rt_figures *figures);

/* quirks.c */
/* Whether the process is exiting, and the driver has not survived that. */
bool rt_driver_is_gone(const struct rt_device *device);
void rt_quirks_before_loading(void);
void rt_quirks_identify(struct rt_device *device);
/* What the user can do about a build that failed with this log, or "". */
const char *rt_quirks_advise(const char *log);

/* build.c */
struct rt_build {
	const char *name; /* for messages */
	const char **sources;
	cl_uint source_count;
	const char *options;
	/* Sources and options that are compiled apart, and linked with these. */
	const struct rt_build *parts;
	unsigned part_count;
	bool from_source; /* never from the cache */
	bool keeps_lock;
	bool is_trial; /* a failure is only logged */
};

/* Whether it has been built before, here or by another process. */
bool rt_build_is_cached(const struct rt_device *device,
    const struct rt_build *build);
/* Waits, unless the build keeps the lock. */
cudaError_t rt_build(struct rt_device *device, const struct rt_build *build,
    cl_program *program);
/* One kernel of a program that has been built, or of one to build.  Likewise. */
cudaError_t rt_build_entry(const struct rt_device *device,
    const struct rt_build *build, cl_program program, const char *entry,
    cl_kernel *kernel);
cudaError_t rt_build_kernel(struct rt_device *device,
    const struct rt_build *build, const char *entry, cl_kernel *kernel);
/* One of the runtime's own kernels, with the lock kept. */
cudaError_t rt_build_helper(struct rt_device *device, const char *source,
    const char *entry, cl_kernel *kernel);

/* commands.c */
/* The commands that a queue has been given, and that may yet fail. */
struct rt_commands {
	cl_command_queue queue;
	bool keeps; /* false if clFinish would tell */
	cl_event *events;
	size_t first, end, room;
};

struct rt_commands rt_commands_for(const struct rt_device *device,
    cl_command_queue queue);
/* The last argument of a clEnqueue call.  Null leaves the command unchecked. */
cl_event *rt_commands_next(struct rt_commands *commands);
/* Forgets those that have ended, and gives the first failure among them. */
cl_int rt_commands_check(struct rt_commands *commands);
/* The same, and then forgets the rest. */
cl_int rt_commands_end(struct rt_commands *commands);
/* The same, after waiting for the queue unless the status is a failure. */
cl_int rt_commands_finish(struct rt_commands *commands, cl_int status);

/* clock.c */
/*
 * Only commands that are queued between true and false are sure to have times.
 * A new queue is given false.
 */
void rt_clock_switch(const struct rt_device *device, cl_command_queue queue,
    bool timed);
/* After a command is queued, if its times may be read.  Takes null. */
void rt_clock_watch(const struct rt_device *device, cl_event event);
cl_int rt_clock_read(const struct rt_device *device, cl_event event,
    cl_profiling_info which, cl_ulong *time);

/* environment.c */
/* Before drivers load.  False if PoCL is left with nowhere to write. */
bool rt_environment_prepare(void);
/* A path in /sys or /dev, or in the tree that a test has put in its place. */
const char *rt_system_path(const char *path, char result[PATH_MAX]);

/* pocl_cache.c: PoCL cannot work without its cache, and takes it on trust. */
/* False if the environment names no directory that is the user's own. */
bool rt_pocl_cache_path(char path[PATH_MAX]);
/* Whether the directory's disk has room for builds, and lets them run. */
bool rt_pocl_cache_fits(const char *directory);
/*
 * Removes the damaged files that a build might use, so that PoCL makes them
 * again.  The binary is null for a build from source.
 */
void rt_pocl_cache_repair(const struct rt_device *device, const void *binary,
    size_t size);
/* With the handle of a kernel's shared object.  Needs no lock. */
void rt_pocl_cache_spare_compile(void *library);
/* Too large to check whole, so that only programs with a binary are checked. */
bool rt_pocl_cache_is_large(void);

/* pocl_library.c: before a build from source. */
void rt_pocl_library_defer(void);

/* guard.c: surviving a kernel's illegal access on a CPU. */
/* A kernel that has been built.  The links are guarded by guard.c's lock. */
struct rt_guarded {
	LIST_ENTRY(rt_guarded) link;
	const struct image_kernel *info; /* null unless it is in the list */
	atomic_uint_fast64_t launch;	 /* the number of its latest */
};

/* When a CPU's context starts. */
void rt_guard_start(struct rt_device *device);
void rt_guard_add(struct rt_guarded *kernel, const struct image_kernel *info);
/* Takes one that was never added. */
void rt_guard_remove(struct rt_guarded *kernel);
/* Before each launch on a CPU. */
/* The flag says that the launch ends however few of its workers run. */
void rt_guard_launch(const struct rt_device *device, struct rt_guarded *kernel,
    bool any_workers_do);
/* Whether a kernel has faulted since the context began.  Needs no lock. */
bool rt_guard_faulted(const struct rt_device *device);
/* After each wait for a CPU. */
void rt_guard_waited(const struct rt_device *device);
void rt_guard_discard(const struct rt_device *device);

/* guard_stub.c */
/* How PoCL runs one work-group. */
typedef void (*rt_group_function)(void *arguments, void *context, size_t x,
    size_t y, size_t z);

struct rt_group {
	void *function; /* an rt_group_function */
	const char *entry;
	atomic_bool was_long; /* its last launch: see waking.c */
};

typedef void (*rt_group_runner)(void *arguments, void *context, size_t x,
    size_t y, size_t z, struct rt_group *group);

/*
 * Has PoCL call the runner instead, for the kernels whose entry is wanted.
 * False if that cannot be done.
 */
bool rt_groups_intercept(rt_group_runner runner,
    bool (*wanted)(const char *entry));

/* blame.c: where there is no guard, notes each launch, and explains a fault. */
void rt_blame_note(const struct image_kernel *kernel);
void rt_blame_kernel(const struct rt_fault *fault);

/* waking.c */
void rt_waking_start(const struct rt_device *device);
/* Whether one thread could finish all the work that is in flight. */
void rt_waking_spare(bool spare);
/* Around each work-group.  The first gives what the second takes. */
uint64_t rt_waking_enter(const struct rt_group *group, size_t number);
void rt_waking_leave(struct rt_group *group, size_t number, uint64_t led_since);

#endif
