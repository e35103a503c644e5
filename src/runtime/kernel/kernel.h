/*
 * Device code, from a module to a launch.  A module has kernels, and a kernel has
 * variants.  For a launch, plan.c picks a variant and its switches, program.c has
 * the driver build that plan, and launch.c puts it in a stream.
 *
 * May use: debug/, stream/ and below.
 */
#ifndef HEDDLE_RUNTIME_KERNEL_H
#define HEDDLE_RUNTIME_KERNEL_H

#include "runtime/stream/stream.h"

struct rt_module {
	LIST_ENTRY(rt_module) link;
	const void *bytes; /* a registered image, read on first use */
	/* For plain OpenCL C, this has only its kernels' signatures. */
	struct image *image;
	struct rt_kernel *kernels; /* one for each of the image's */
	struct rt_name *names;
	unsigned holds;
	struct rt_builders *builders; /* null until one of its builds */
	struct rt_block *data[RT_MAX_DEVICES];
	struct rt_block *managed; /* on the first device that used the module */
	char *source;		  /* plain OpenCL C, or null */
	cl_program programs[RT_MAX_DEVICES]; /* of that source */
};

/* A host address that stands for a kernel or variable: see registry.c. */
struct rt_name {
	struct rt_name *next_in_module;
	struct rt_name *next_at_address; /* a template may be in many modules */
	struct rt_table *table;
	struct rt_module *module;
	const void *address;
	const char *text;
	/* One of these, once it has been looked up. */
	struct rt_kernel *kernel;
	const struct image_variable *variable;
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
	bool warned; /* that it runs in the warp form on a GPU */
	bool warned_of_wait;
	bool told_slow;
	bool worth_building; /* in its best variant: see plan.c */
	double threads_run;
	bool promised; /* the program has asked how many blocks are resident */
	struct rt_program *programs;
	enum rt_passing *passing; /* plain OpenCL C only */
};

struct rt_launch {
	const void *function;
	dim3 grid;
	dim3 block;
	size_t shared;
	/* Room for a struct launch_header, and then the parameters. */
	unsigned char *arguments;
	size_t size;
	bool cooperative;
	bool is_dry;   /* in the warp form: it runs no block, but is built */
	bool is_child; /* a kernel has asked for it */
};

static inline unsigned char *
rt_launch_parameter(const struct rt_launch *launch,
    struct image_parameter parameter)
{
	return launch->arguments + sizeof(struct launch_header) +
	    parameter.offset;
}

static inline uint64_t
rt_volume(dim3 shape)
{
	return (uint64_t)shape.x * shape.y * shape.z;
}

/* On NVIDIA a thread may have 255 registers, and a multiprocessor has 65,536. */
#define RT_REGISTERS 65536
#define RT_THREADS_AT_ANY_REGISTERS 256

/*
 * What a build depends on, beside the variant and the device: each member of a
 * plan, and the option that it gives unless it is 0.  An option that ends in "="
 * is followed by the value.  image/launch.h says what the macros mean.
 */
#define RT_PLAN_SWITCHES(X) \
	X(simple_barriers, "-DHD_SIMPLE_BARRIERS") \
	X(block_x, "-DHD_BLOCK_X=") \
	X(block_y, "-DHD_BLOCK_Y=") \
	X(block_z, "-DHD_BLOCK_Z=") \
	X(untold_group, "-DHD_UNTOLD_GROUP") \
	X(one_row, "-DHD_FLAT_BLOCK") \
	X(fold, "-DHD_FOLD=") \
	X(fold_width, "-DHD_FOLD_WIDTH=") \
	X(subgroups, "-DHD_SUBGROUPS") \
	X(host_memory, "-DHD_HOST_MEMORY") \
	X(constant_argument, "-DHD_CONSTANT_ARGUMENT") \
	X(fixed_shared, "-DHD_FIXED_SHARED=") \
	X(lanes, "-DHD_LANES=") \
	X(apart, "-DHD_APART") \
	X(inputs, "-DHD_INPUTS") \
	X(seamless, "-DHD_SEAMLESS") \
	X(arenas, "-DHD_ARENAS=") \
	X(stack_size, "-DHD_STACK_SIZE=") \
	X(registers, "-cl-nv-maxrregcount=") \
	X(arguments_in_memory, "-DHD_ARGS_IN_MEMORY") \
	X(loop_lines, "-DHD_LOOP_LINES") \
	X(strict, "-DHD_STRICT") \
	X(tight_memory, "-DHD_TIGHT_MEMORY") \
	X(own_builtins, "-DHD_OWN_BUILTINS -D_OPENCL_H_") \
	X(unoptimised, "-cl-opt-disable")

struct rt_plan {
	const struct image_variant *variant; /* null for plain OpenCL C */
	const char *passed_over; /* why not the variant before it, or null */
#define X(name, option) uint32_t name;
	RT_PLAN_SWITCHES(X)
#undef X
};

static inline double
rt_launch_threads(const struct rt_launch *launch)
{
	return (double)launch->grid.x * launch->grid.y * launch->grid.z *
	    launch->block.x * launch->block.y * launch->block.z;
}

static inline void
rt_plan_for_any_block(struct rt_plan *plan)
{
	plan->block_x = plan->block_y = plan->block_z = 0;
	plan->untold_group = false;
}

struct rt_program {
	struct rt_program *next;
	struct rt_device *device;
	uint64_t serial;
	struct rt_plan plan;
	cl_kernel kernel; /* null if the build failed */
	struct rt_guarded guarded;
	bool building;
	bool launched;
	bool unfit; /* the device refused its work-group or its shared memory */
	bool narrow;	     /* its sub-groups turned out smaller than warps */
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
/* Waits.  Readies a new context for what the program is likely to do. */
void rt_modules_foresee(struct rt_device *device);
void rt_modules_discard(struct rt_device *device);
/* Before memory that the host shares is allocated: whether it may migrate. */
void rt_modules_weigh_migration(struct rt_device *device);
/* Gives the module's variables their memory on the device. */
cudaError_t rt_module_instantiate(struct rt_module *module,
    struct rt_device *device);
/* These two return null if the module has no such name. */
struct rt_kernel *rt_module_kernel(const struct rt_module *module,
    const char *name);
const struct image_variable *rt_module_variable(const struct rt_module *module,
    const char *name);
bool rt_managed_variable_at(const void *address, size_t *size);
/* Null before instantiation.  The managed segment needs no device. */
char *rt_segment_address(const struct rt_module *module,
    const struct rt_device *device, uint32_t id);
/* The constants that the kernel would read if it were launched now, or null. */
const void *rt_constant_copy_of(const struct rt_kernel *kernel,
    const struct rt_device *device);

/* registry.c */
void rt_kernel_register(struct rt_module *module, const void *stub,
    const char *name);
void rt_variable_register(struct rt_module *module, const void *host_variable,
    const char *name);
bool rt_module_has_name(const struct rt_module *module, const void *address);
/* By its host stub or its handle. */
cudaError_t rt_kernel_find(const void *function, struct rt_kernel **kernel);
cudaError_t rt_kernel_handle(struct rt_kernel *kernel, cudaKernel_t *handle);
/* Both are null if no module has it. */
cudaError_t rt_variable_find(const void *host_variable,
    struct rt_module **module, const struct image_variable **variable);
void rt_names_forget(struct rt_module *module);

/* plan.c */
bool rt_is_in_parts(const struct image_variant *variant);
bool rt_plans_match(const struct rt_plan *a, const struct rt_plan *b);
cudaError_t rt_plan_choose(struct rt_device *device, struct rt_kernel *kernel,
    const struct rt_launch *launch, struct rt_plan *plan);
/* Thread form: the work-group that runs a block. */
void rt_plan_group(const struct rt_plan *plan, dim3 block, size_t group[3]);
#define RT_OPTIONS_SIZE 512
void rt_plan_options(const struct rt_device *device, const struct rt_plan *plan,
    char options[RT_OPTIONS_SIZE]);

/* reach.c */
void rt_reach_find(struct rt_device *device, const struct rt_kernel *kernel,
    const struct rt_launch *launch, struct rt_reach *reach);
/* Whether it may reach an allocation of any kind that is at least this large. */
bool rt_reach_has_size(const struct rt_device *device,
    const struct rt_kernel *kernel, const struct rt_launch *launch,
    uint64_t size);
/* Around the launch.  The loan, if one is made, must go to rt_loan_queued. */
cudaError_t rt_reach_before(struct rt_stream *stream,
    const struct rt_reach *reach, struct rt_loan **loan);
cudaError_t rt_reach_after(struct rt_stream *stream,
    const struct rt_reach *reach);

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

/* How many blocks a cooperative launch of this shape may have. */
uint64_t rt_cooperative_limit(const struct rt_device *device,
    const struct rt_kernel *kernel, const struct rt_launch *launch);
/* Thread form: whether the device is sure to hold the whole grid at once. */
bool rt_grid_is_resident(const struct rt_device *device,
    const struct rt_kernel *kernel, const struct rt_launch *launch);

/* Warp form: see image/launch.h. */
struct rt_crew {
	uint32_t workers;
	uint32_t slots;
};

struct rt_crew rt_crew_choose(const struct rt_device *device,
    const struct rt_kernel *kernel, const struct image_variant *variant,
    const struct rt_launch *launch, uint64_t slot_size);

/* waits.c */
/* After the launch of a kernel that may wait; the thread form has no workers. */
void rt_waits_watch(struct rt_stream *stream, struct rt_kernel *kernel,
    cl_event event, uint32_t workers);
/* Forgets the launches that have ended. */
void rt_waits_discard(void);

/* program.c */
/* A number, not 0, that no other program has had. */
uint64_t rt_program_serial(void);
/* The caller frees the build's sources.  False for want of memory. */
bool rt_program_describe(const struct rt_kernel *kernel,
    const struct rt_device *device, const struct rt_plan *plan,
    char options[RT_OPTIONS_SIZE], struct rt_build *build);
/* Whether an earlier run has built the plan, so that the caches have it. */
bool rt_program_is_cached(const struct rt_kernel *kernel,
    const struct rt_device *device, const struct rt_plan *plan);
/* Null if its build has not begun. */
struct rt_program *rt_program_find(const struct rt_kernel *kernel,
    const struct rt_device *device, const struct rt_plan *plan);
/* Waits if it has not been built. */
cudaError_t rt_program_get(struct rt_kernel *kernel, struct rt_device *device,
    const struct rt_plan *plan, struct rt_program **program);
/* Before it is told of other slabs: keeps that from its queued launches. */
cudaError_t rt_program_renew(const struct rt_kernel *kernel,
    struct rt_program *program);
/* Asks what its driver does not check at a launch.  May find it narrow. */
bool rt_program_fits(struct rt_program *program, const size_t group[3]);
void rt_programs_discard(struct rt_kernel *kernel,
    const struct rt_device *device);

/* launch.c */
cudaError_t rt_launch_check(const struct rt_kernel *kernel, dim3 grid,
    dim3 block, size_t shared);
/* Checks the launch and packs its arguments, which the caller frees. */
cudaError_t rt_launch_describe(struct rt_launch *launch, const void *function,
    dim3 grid, dim3 block, void **arguments, size_t shared);
/* Builds a kernel for any block, if a later build could wait.  Waits. */
cudaError_t rt_launch_preload(struct rt_device *device,
    struct rt_kernel *kernel);
/* Does now what the first launch would have to do.  Waits. */
cudaError_t rt_launch_prepare(struct rt_device *device,
    const struct rt_launch *launch);
cudaError_t rt_launch_enqueue(struct rt_stream *stream,
    const struct rt_launch *launch);

/* provisions.c */
struct launch_header rt_header_of(const struct rt_launch *launch);
/* Adds the memory that a kernel with these flags uses, beside its arguments. */
cudaError_t rt_header_provide(struct rt_device *device,
    const struct rt_kernel *kernel, uint32_t flags,
    struct launch_header *header);
/* Makes the stream's scratch at least this large. */
cudaError_t rt_scratch_provide(struct rt_stream *stream, size_t size);

/* cooperative.c */
/* Refuses a grid whose blocks cannot all be resident. */
cudaError_t rt_launch_make_cooperative(const struct rt_device *device,
    struct rt_launch *launch);
/* Around any launch of a kernel that has a grid-wide barrier. */
cudaError_t rt_cooperation_begin(struct rt_stream *stream,
    const struct rt_kernel *kernel, const struct rt_launch *launch);
cudaError_t rt_cooperation_end(struct rt_stream *stream,
    const struct rt_launch *launch);

/* requests.c */
struct __heddle_request;

struct rt_requests {
	unsigned char *bytes;
	const struct __heddle_request *
	    *items; /* in the order of their making */
	size_t count;
};

/* Where a request stands in its family. */
struct rt_child {
	struct rt_module *module;
	struct rt_block *queue;
	unsigned grid;	/* its number there, should it make requests too */
	unsigned depth; /* how many of its ancestors are pending */
	bool is_parent; /* set if it has been launched, and may make some */
};

/* Before the host launches a kernel that may make requests. */
cudaError_t rt_requests_open(struct rt_stream *stream,
    const struct rt_kernel *kernel, const struct rt_launch *launch);
/* Empties a queue that this many grids have used.  Free them even on failure. */
cudaError_t rt_requests_take(struct rt_block *queue, unsigned grids,
    struct rt_requests *requests);
void rt_requests_free(struct rt_requests *requests);
/* May wait. */
cudaError_t rt_request_enqueue(struct rt_stream *stream,
    const struct __heddle_request *request, struct rt_child *child);

/* children.c: after that launch by the host. */
cudaError_t rt_children_follow(struct rt_stream *stream,
    const struct rt_kernel *kernel);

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

/* host_pointers.c: at most once in a process. */
void rt_warn_of_host_pointers(const struct rt_device *device,
    const struct rt_kernel *kernel, const struct rt_launch *launch);

/* plain.c: modules of plain OpenCL C */
/* Takes the source, even on failure. */
cudaError_t rt_plain_load(struct rt_module *module, struct rt_device *device,
    char *source, const char *name);
cudaError_t rt_plain_program(struct rt_module *module, struct rt_device *device,
    const char *name, cl_program *program);

/* foresight.c */
void rt_foresight_note(const struct rt_device *device,
    const struct rt_module *module);
/* Waits.  Loads less, or nothing, as time passes from start. */
void rt_foresight_load(struct rt_device *device, struct rt_module *module,
    uint64_t start);

/* progress.c.  Null if there is nobody to tell. */
struct rt_progress *rt_progress_begin(const struct image_kernel *kernel);
void rt_progress_end(struct rt_progress *progress);

/* slowness.c */
void rt_slowness_tell(const struct rt_device *device, struct rt_kernel *kernel,
    const struct rt_plan *plan);

#endif
