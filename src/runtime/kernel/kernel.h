/* Device code: modules, their kernels, and the programs built from those. */
#ifndef HEDDLE_RUNTIME_MODULE_H
#define HEDDLE_RUNTIME_MODULE_H

#include "image/image.h"
#include "runtime/device/guard.h"
#include "runtime/stream/stream.h"

struct rt_module {
	LIST_ENTRY(rt_module) link;
	const void *bytes; /* a registered image, read on first use */
	struct image
	    *image; /* for plain OpenCL C, only its kernels' signatures */
	struct rt_kernel *kernels; /* one for each of the image's */
	struct rt_name *names;
	unsigned holds;
	struct rt_block *data[RT_MAX_DEVICES];
	struct rt_block *managed; /* on the first device that used the module */
	char *source;		  /* plain OpenCL C, or null */
	cl_program programs[RT_MAX_DEVICES]; /* of that source */
};

/* How a parameter of a plain OpenCL kernel is passed. */
enum rt_passing {
	RT_PASS_VALUE,
	RT_PASS_POINTER,
	RT_PASS_LOCAL,
};

struct rt_kernel {
	struct rt_module *module;
	const struct image_kernel *info;
	cudaKernel_t handle; /* made when it is first asked for */
	size_t max_dynamic_shared;
	int carveout;
	bool warned;
	bool warned_of_wait;
	bool promised; /* the program has asked how many blocks are resident */
	struct rt_program *programs;
	enum rt_passing *passing; /* plain OpenCL C only */
};

/* All that a build depends on, beside the kernel and the device. */
struct rt_plan {
	const struct image_variant *variant; /* null for plain OpenCL C */
	uint32_t block[3];		     /* zeros for any shape */
	unsigned lanes;
	unsigned arenas;
	uint32_t stack_size;
	unsigned registers; /* for each thread at most; 0 for any number */
	bool arguments_in_memory;
	bool tight_memory;
	bool flat_block;
	bool seamless;
	bool apart;
	bool host_memory;
	bool constant_argument;
};

struct rt_program {
	struct rt_program *next;
	struct rt_device *device;
	struct rt_plan plan;
	cl_kernel kernel; /* null if the build failed */
	struct rt_guarded guarded;
	bool building;
	bool launched;
	bool unfit;	     /* the device refused its work-group */
	uint64_t generation; /* of the slabs that the kernel has been told of */
};

/* module.c */
struct rt_module *rt_module_create(void);
/* Takes the image, even on failure. */
cudaError_t rt_module_adopt(struct rt_module *module, struct image *image);
cudaError_t rt_module_read(struct rt_module *module, const void *bytes,
    size_t size);
/* Waits. */
void rt_module_destroy(struct rt_module *module);
void rt_modules_discard(struct rt_device *device);
/* Gives the module's variables their memory on the device. */
cudaError_t rt_module_instantiate(struct rt_module *module,
    struct rt_device *device);
/* These two return null if the module has no such name. */
struct rt_kernel *rt_module_kernel(const struct rt_module *module,
    const char *name);
const struct image_variable *rt_module_variable(const struct rt_module *module,
    const char *name);
cudaError_t rt_variable_address(struct rt_module *module,
    const struct image_variable *variable, void **address);
bool rt_managed_variable_at(const void *address, size_t *size);
/* Null before instantiation.  The managed segment needs no device. */
char *rt_segment_address(const struct rt_module *module,
    const struct rt_device *device, uint32_t id);

/* registry.c */
/* By its host stub or its handle. */
cudaError_t rt_kernel_find(const void *function, struct rt_kernel **kernel);
cudaError_t rt_kernel_handle(struct rt_kernel *kernel, cudaKernel_t *handle);
cudaError_t rt_symbol_find(const void *symbol, void **address, size_t *size);
void rt_names_forget(struct rt_module *module);

/* shadow.c */
void rt_shadow_create(const struct rt_module *module, struct rt_device *device);
/* The bytes that the kernel would read if it were launched now, or null. */
const void *rt_shadow_of(const struct rt_kernel *kernel,
    const struct rt_device *device);

/* symbol.c */
cudaError_t rt_symbol_copy(const void *symbol, void *other, size_t size,
    size_t offset, enum cudaMemcpyKind kind, bool to_symbol,
    struct cudaMemcpy3DParms *copy);

/* variant.c */
void rt_variant_assess(struct rt_device *device);
cudaError_t rt_variant_choose(struct rt_device *device,
    struct rt_kernel *kernel, const struct rt_launch *launch,
    struct rt_plan *plan);
#define RT_OPTIONS_SIZE 512
void rt_variant_options(const struct rt_device *device,
    const struct rt_plan *plan, char options[RT_OPTIONS_SIZE]);

/* residency.c */
/* The multiprocessor that the occupancy API answers for. */
const struct rt_multiprocessor *rt_multiprocessor_for(
    const struct rt_device *device, const struct rt_kernel *kernel);
/* How many valid blocks of this size it holds. */
unsigned rt_resident_blocks(const struct rt_device *device,
    const struct rt_kernel *kernel, size_t threads, size_t dynamic_shared);
/* Thread form: how many registers let all the blocks fit, or 0 for any. */
unsigned rt_register_limit(const struct rt_device *device,
    const struct rt_kernel *kernel, const struct rt_launch *launch);

/* Warp form: see image/launch.h. */
struct rt_crew {
	uint32_t workers;
	uint32_t slots;
};

struct rt_crew rt_crew_choose(const struct rt_device *device,
    const struct rt_kernel *kernel, const struct rt_launch *launch,
    uint64_t slot_size);

/* waits.c */
/* After the launch of a kernel that may wait; the thread form has no workers. */
void rt_waits_watch(struct rt_stream *stream, struct rt_kernel *kernel,
    cl_event event, uint32_t workers);
/* Forgets the launches that have ended. */
void rt_waits_discard(void);

/* build.c */
struct rt_build {
	const char *name; /* for messages */
	const char **sources;
	cl_uint source_count;
	const char *options;
	bool from_source; /* never from the cache */
	bool keeps_lock;
};

/* Waits, unless the build keeps the lock. */
cudaError_t rt_build(struct rt_device *device, const struct rt_build *build,
    cl_program *program);
/* One of the runtime's own kernels, with the lock kept. */
cudaError_t rt_build_helper(struct rt_device *device, const char *source,
    const char *entry, cl_kernel *kernel);
/* Null if its build has not begun. */
struct rt_program *rt_program_find(const struct rt_kernel *kernel,
    const struct rt_device *device, const struct rt_plan *plan);
/* Waits if it has not been built. */
cudaError_t rt_program_get(struct rt_kernel *kernel, struct rt_device *device,
    const struct rt_plan *plan, struct rt_program **program);
void rt_programs_discard(struct rt_kernel *kernel,
    const struct rt_device *device);

/* launch.c */
/* Checks the launch and packs its arguments; rt_operation_free frees them. */
cudaError_t rt_launch_describe(struct rt_operation *operation,
    const void *function, dim3 grid, dim3 block, void **arguments,
    size_t shared);
/* Builds a kernel for any block, if a later build could wait.  Waits. */
cudaError_t rt_launch_preload(struct rt_device *device,
    struct rt_kernel *kernel);
/* Does now what the first launch would have to do.  Waits. */
cudaError_t rt_launch_prepare(struct rt_device *device,
    const struct rt_launch *launch);
cudaError_t rt_launch_enqueue(struct rt_stream *stream,
    const struct rt_launch *launch);

/* arguments.c */
/* Gives a copy of the arguments, for the caller to free, if any changed. */
cudaError_t rt_arguments_translate(const struct rt_device *device,
    const struct rt_kernel *kernel, const struct rt_launch *launch,
    unsigned char **translated);
/* Buffers that are made for one launch, and released once it is enqueued. */
struct rt_temporaries {
	cl_mem *buffers;
	unsigned count;
};

/* Whether the launch may have HD_APART. */
bool rt_arguments_are_apart(const struct rt_kernel *kernel,
    const struct rt_launch *launch, const struct rt_device *device);
cudaError_t rt_arguments_set(struct rt_program *program,
    const struct rt_kernel *kernel, const struct rt_launch *launch,
    struct rt_temporaries *temporaries);
void rt_temporaries_release(struct rt_temporaries *temporaries);

/* plain.c: modules of plain OpenCL C */
/* Takes the source, even on failure. */
cudaError_t rt_plain_load(struct rt_module *module, char *source,
    const char *name);
cudaError_t rt_plain_program(struct rt_module *module, struct rt_device *device,
    const char *name, cl_program *program);

/* output.c */
cudaError_t rt_output_open(struct rt_device *device);
/*
 * Prints what finished kernels have logged, and notes their fault.  A stream
 * that is held, if any, stands at a host task and so runs no kernel.
 */
cl_int rt_output_collect(struct rt_device *device,
    const struct rt_stream *held);

#endif
