/* A device: what its driver says of it, and the state of its context. */
#ifndef HEDDLE_RUNTIME_DEVICE_H
#define HEDDLE_RUNTIME_DEVICE_H

#include <stdatomic.h>
#include <sys/queue.h>

#include "image/image.h"
#include "runtime/base/base.h"
#include "runtime/base/opencl.h"
#include "runtime/base/process.h"
#include "runtime/memory/memory.h"

/* CUDA's limits, which hold here whatever the device's own are. */
#define RT_MAX_THREADS 1024
#define RT_MAX_BLOCK_Z 64
#define RT_MAX_GRID_YZ 65535
#define RT_RESIDENT_THREADS 2048
#define RT_RESIDENT_BLOCKS 32
#define RT_SHARED_SIZE (48 << 10)
#define RT_SHARED_SIZE_OPT_IN (227 << 10)

#define RT_LIMIT_COUNT (cudaLimitPersistingL2CacheSize + 1)

enum rt_vendor {
	RT_VENDOR_OTHER,
	RT_VENDOR_NVIDIA,
	RT_VENDOR_AMD,
	RT_VENDOR_INTEL,
};

/* The table in quirks.c says which driver has which, and how that is known. */
enum rt_quirk {
	/* Calls itself every type of device, and behaves as a GPU. */
	RT_QUIRK_SIMULATOR = 1 << 0,
	/* Gets barriers wrong in a while/switch machine and some branches. */
	RT_QUIRK_SIMPLE_BARRIERS = 1 << 1,
	/* Generates a kernel's machine code when it is first about to run. */
	RT_QUIRK_LATE_COMPILE = 1 << 2,
	/* Must be given source every time. */
	RT_QUIRK_NO_BINARIES = 1 << 3,
	/* Starts a kernel without clFlush. */
	RT_QUIRK_EAGER = 1 << 4,
	/* Kernels reach SVM that clSetKernelExecInfo has not named. */
	RT_QUIRK_RESIDENT_SVM = 1 << 5,
	/*
	 * A buffer keeps the address at which a kernel first saw it, and
	 * kernels reach a mapped host buffer at its host address.
	 */
	RT_QUIRK_FLAT_ADDRESSES = 1 << 6,
	/* Has a cache of its own, and compiles again to produce a binary. */
	RT_QUIRK_COSTLY_BINARIES = 1 << 7,
	/* Lists only the devices that CUDA_VISIBLE_DEVICES names. */
	RT_QUIRK_SELF_SELECTING = 1 << 8,
	/* Runs optimised code wrongly. */
	RT_QUIRK_NO_OPTIMIZER = 1 << 9,
	/* Cannot be called at all once exit() has begun. */
	RT_QUIRK_GONE_AT_EXIT = 1 << 10,
	/* Reads arguments, and nothing else, through the constant cache. */
	RT_QUIRK_CONSTANT_ARGUMENTS = 1 << 11,
	/* Finds a kernel's code with dlsym: see guard_stub.c. */
	RT_QUIRK_KERNEL_LIBRARIES = 1 << 12,
	/* Loading a kernel may wait for those that are running. */
	RT_QUIRK_LOADS_WAIT = 1 << 13,
	/* Takes -cl-nv-maxrregcount. */
	RT_QUIRK_REGISTER_OPTION = 1 << 14,
};

/* What a multiprocessor holds at once. */
struct rt_multiprocessor {
	unsigned threads;
	unsigned blocks;
	size_t shared_size;
};

/* Everything that cudaDeviceReset discards. */
struct rt_context {
	cl_context id;
	cl_command_queue queue; /* for blocking transfers outside any stream */
	cudaError_t fault;	/* sticky */
	unsigned holds;
	size_t limits[RT_LIMIT_COUNT];
	enum cudaFuncCache cache_config;

	struct rt_memory memory;
	struct rt_block *heap; /* of malloc in kernels */
	struct rt_block *log;
	bool log_unread;

	struct rt_stream *legacy;
	LIST_HEAD(, rt_stream) streams;
	TAILQ_HEAD(, rt_stream) busy;
	/* Blocking streams with work that the legacy stream is not behind. */
	LIST_HEAD(, rt_stream) unjoined;
	/* Destroyed, but perhaps still working. */
	TAILQ_HEAD(, rt_stream) draining;
	uint64_t round; /* how many device-wide waits have begun */
	/* Queued host tasks that may wait for the user; no lock. */
	atomic_uint gates;
	atomic_int task_status; /* of a host task that failed; no lock */

	LIST_HEAD(, rt_event) events;
	struct rt_stall *stalls; /* latest first */
	uint64_t launches;
	unsigned late_compiles; /* first launches not yet seen to start */
};

struct rt_device {
	int ordinal;
	cl_platform_id platform;
	cl_device_id id;
	char name[256];
	char platform_name[256];
	char platform_version[256];
	char driver_version[256];
	cl_device_type type;
	enum rt_vendor vendor;
	unsigned quirks;
	unsigned sm; /* NVIDIA's compute capability, as in 90 */
	bool cpu;
	bool version_3;
	bool fp64;
	bool exact_division;
	bool wide_subgroups; /* Intel's, 32 wide */
	bool host_shared;    /* the host can use every device address */
	bool native;	     /* kernels can use every host address */
	bool guarded;	     /* the process survives a kernel's fault */
	enum rt_storage storage[RT_POOL_COUNT];
	cl_uint compute_units;
	cl_uint buffer_alignment; /* in bytes */
	cl_ulong memory_size;
	cl_ulong max_allocation;
	cl_ulong local_size;
	size_t max_group;
	size_t max_items[3];
	size_t max_parameter_size;
	uint32_t offers;	    /* enum image_need */
	enum image_form form;	    /* the preferred one */
	const char *wanted_variant; /* of that form; or null */
	/* A GPU's holds at least this much. */
	struct rt_multiprocessor least_multiprocessor;

	unsigned flags; /* cudaSetDeviceFlags */
	uint64_t pool_settings[cudaMemPoolAttrReleaseThreshold + 1];
	struct rt_context context; /* unused while its id is null */
};

/* platform.c */
cudaError_t rt_device_count(int *count);
/* Finds the device, without starting its context. */
cudaError_t rt_device_at(int ordinal, struct rt_device **device);
/* Leaves the value as it was if the driver has no answer. */
bool rt_device_query(const struct rt_device *device, cl_device_info what,
    void *value, size_t size);

/* quirks.c */
/* Whether the process is exiting, and the driver has not survived that. */
bool rt_driver_is_gone(const struct rt_device *device);
void rt_quirks_before_loading(void);
void rt_quirks_identify(struct rt_device *device);

/* device.c: these start the context, and fail if it has a fault. */
cudaError_t rt_device_use(struct rt_device *device);
cudaError_t rt_device_current(struct rt_device **device);
/* Every wait ends here, with the driver's status.  Prints kernels' output. */
cudaError_t rt_device_waited(struct rt_device *device, cl_int status);

#endif
