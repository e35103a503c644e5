/*
 * Plans: which variant of a kernel a launch uses, and the switches that it is
 * built with.  See image/launch.h.
 */
#include "config.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "runtime/kernel/kernel.h"

/* After this many builds of a variant, new block shapes share one. */
#define MAX_SHAPES 6
/* AMD runs a larger work-group only if the build was told its size. */
#define UNANNOUNCED_GROUP 256
/* In bytes: what alignment may add to an argument, and an arena's two. */
#define ARGUMENT_PADDING 16
#define ARENA_ARGUMENTS_SIZE 32
/* Each size of shared memory that is fixed takes a build. */
#define FIXED_SHARED_STEP 2048
/* A variant of this size takes a CPU's driver a second or more to build. */
#define LARGE_VARIANT 1000
/* Unoptimised, it can run so many times in a fiftieth of that build. */
#define UNOPTIMISED_RUNS 10000
/* In parts, and optimised, in a tenth or less. */
#define MOST_RUNS_IN_PARTS 1000000

static unsigned
count_builds(const struct rt_kernel *kernel, const struct rt_device *device,
    const struct image_variant *variant)
{
	unsigned count = 0;

	for (const struct rt_program *program = kernel->programs; program;
	    program = program->next)
		count += program->device == device &&
		    program->plan.variant == variant;
	return count;
}

static bool
uses_arenas(const struct rt_device *device, const struct rt_kernel *kernel,
    const struct rt_launch *launch)
{
	struct rt_reach reach;

	rt_reach_find((struct rt_device *)device, kernel, launch, &reach);
	return reach.count || rt_storage_of(device, RT_POOL_DEVICE)->is_arena;
}

/* An image from before HD_SUBGROUPS has no warps on such a device. */
static uint32_t
offers_to(const struct rt_device *device, const struct rt_kernel *kernel)
{
	return device->subgroups == RT_SUBGROUPS_CHOSEN &&
		!(kernel->info->flags & IMAGE_KERNEL_SUBGROUPS)
	    ? device->offers & ~IMAGE_NEED_NATIVE_WARPS
	    : device->offers;
}

/* The array that would hold shared memory too large for an argument, or 0. */
static uint32_t
fixed_shared(const struct rt_device *device, const struct rt_kernel *kernel,
    const struct rt_launch *launch)
{
	size_t size = kernel->info->shared_size + launch->shared;

	return size > device->local_size &&
		device->quirks & RT_QUIRK_HIDDEN_LOCAL_MEMORY &&
		kernel->info->flags & IMAGE_KERNEL_FIXED_SHARED
	    ? (uint32_t)rt_round_up(size, FIXED_SHARED_STEP)
	    : 0;
}

static bool
is_narrow(const struct image_kernel *kernel, const struct rt_plan *plan)
{
	return kernel->flags & IMAGE_KERNEL_NARROW &&
	    !(kernel->flags & IMAGE_KERNEL_WHOLE_WARPS) &&
	    plan->variant->needs & IMAGE_NEED_ROWS && !plan->seamless;
}

/*
 * Told a block's size, NVIDIA's driver 580 gives 32 registers to a kernel that
 * wants more than 255, and spills the rest.  So, like nvcc, it is told only of
 * launch bounds, or of a block that might not fit otherwise.
 */
static bool
hides_group(const struct rt_device *device, const struct rt_kernel *kernel,
    const struct rt_launch *launch)
{
	return device->quirks & RT_QUIRK_NV_EXTENSIONS &&
	    !kernel->info->max_threads &&
	    rt_volume(launch->block) <= RT_THREADS_AT_ANY_REGISTERS;
}

/* The first plan to try for a variant. */
static void
make_plan(const struct rt_device *device, const struct rt_kernel *kernel,
    const struct image_variant *variant, const uint32_t block[3],
    const struct rt_launch *launch, struct rt_plan *plan)
{
	const struct rt_memory *memory = &device->context.memory;
	bool warp = variant->form == IMAGE_FORM_WARP;
	bool folded = variant->needs & IMAGE_NEED_FOLDING;
	bool on_subgroups = !warp && device->subgroups &&
	    offers_to(device, kernel) & IMAGE_NEED_NATIVE_WARPS &&
	    (kernel->info->flags & IMAGE_KERNEL_WHOLE_WARPS ||
		variant->needs & IMAGE_NEED_WARP_PROGRESS);

	*plan = (struct rt_plan){
	    .variant = variant,
	    .block_x = block[0],
	    .block_y = block[1],
	    .block_z = block[2],
	    .seamless = launch_is_seamless(kernel->info, variant, block[0],
		launch->grid.x),
	    .apart = warp && kernel->info->flags & IMAGE_KERNEL_APART &&
		rt_arguments_are_apart(kernel, launch, device),
	    .stack_size = launch_stack_size(kernel->info,
		(uint32_t)device->context.limits[cudaLimitStackSize]),
	    .registers = warp ? 0 : rt_register_limit(device, kernel, launch),
	    .fixed_shared = warp ? 0 : fixed_shared(device, kernel, launch),
	    .untold_group = !warp && hides_group(device, kernel, launch),
	    .one_row = folded || on_subgroups,
	    .fold = folded ? 2 : 0,
	    .fold_width = folded ? launch_fold_width(block, 2) : 0,
	    .subgroups =
		on_subgroups && device->subgroups == RT_SUBGROUPS_CHOSEN,
	    .own_builtins = device->quirks & RT_QUIRK_SLOW_HEADER &&
		device->fp64 && !device->subgroups &&
		kernel->info->flags & IMAGE_KERNEL_BUILTINS,
	    .simple_barriers =
		!warp && device->quirks & RT_QUIRK_SIMPLE_BARRIERS,
	    .host_memory = device->quirks & RT_QUIRK_NO_BUS_ATOMICS &&
		(memory->pools[RT_POOL_PINNED].slab_bytes ||
		    memory->pools[RT_POOL_MANAGED].slab_bytes ||
		    !LIST_EMPTY(&memory->registered)),
	    .loop_lines =
		warp && device->cpu && rt_observer && rt_observer->has_deadline,
	    .strict = warp && rt_memory_is_apart(device),
	    .tight_memory = (device->host_shared || device->strict) &&
		!LIST_EMPTY(&memory->registered),
	};
	if (warp)
		plan->lanes = plan->seamless
		    ? 32
		    : launch_lanes(kernel->info, variant, block);
	if (is_narrow(kernel->info, plan))
		plan->lanes =
		    rt_min(plan->lanes, device->vector_width < 16 ? 8 : 16);
	if (uses_arenas(device, kernel, launch))
		for (plan->arenas = 1; plan->arenas < memory->arena_count;)
			plan->arenas *= 2;

	size_t argument_size = sizeof(struct launch_header) +
	    kernel->info->parameter_size + ARGUMENT_PADDING + sizeof(cl_mem) +
	    ARENA_ARGUMENTS_SIZE * plan->arenas;

	plan->arguments_in_memory = argument_size > device->max_parameter_size;
	plan->constant_argument = !warp &&
	    rt_constant_copy_of(kernel, device) &&
	    argument_size + ARGUMENT_PADDING + kernel->info->constant_size <=
		device->max_parameter_size;
	plan->inputs = !warp && !plan->arenas &&
	    device->quirks & RT_QUIRK_NULL_BASE &&
	    kernel->info->flags & IMAGE_KERNEL_INPUTS &&
	    rt_arguments_are_apart(kernel, launch, device);
	/* NVIDIA ignores a limit on registers if it is told the block's size. */
	if (plan->registers)
		rt_plan_for_any_block(plan);
}

void
rt_plan_group(const struct rt_plan *plan, dim3 block, size_t group[3])
{
	size_t row =
	    plan->fold ? plan->fold_width : block.x * block.y * block.z;

	group[0] = plan->one_row ? row : block.x;
	group[1] = plan->one_row ? 1 : block.y;
	group[2] = plan->one_row ? 1 : block.z;
}

/* Why the device cannot run a plan's work-groups, or null. */
static const char *
misfit(const struct rt_device *device, const struct rt_launch *launch,
    const struct rt_plan *plan)
{
	size_t group[3];

	if (plan->lanes)
		return NULL;
	rt_plan_group(plan, launch->block, group);
	if (group[0] * group[1] * group[2] > device->max_group ||
	    group[0] > device->max_items[0] ||
	    group[1] > device->max_items[1] || group[2] > device->max_items[2])
		return "its block is larger than a work-group can be";
	if (device->max_range && group[0] * launch->grid.x > device->max_range)
		return "its grid is wider than the driver allows";
	return NULL;
}

/* The plan's program, if there is one.  The plan may become one for any block. */
static const struct rt_program *
share_build(const struct rt_device *device, const struct rt_kernel *kernel,
    struct rt_plan *plan)
{
	const struct rt_program *program =
	    rt_program_find(kernel, device, plan);

	if (program || plan->subgroups ||
	    (!plan->lanes &&
		plan->block_x * plan->block_y * plan->block_z >
		    UNANNOUNCED_GROUP) ||
	    count_builds(kernel, device, plan->variant) < MAX_SHAPES)
		return program;
	rt_plan_for_any_block(plan);
	return rt_program_find(kernel, device, plan);
}

/*
 * Goes on from a plan that will not do: to warp functions in local memory, or to
 * more threads for each work-item.  Returns null, or why none will.
 */
static const char *
settle_plan(const struct rt_device *device, const struct rt_kernel *kernel,
    const uint32_t block[3], const struct rt_launch *launch,
    struct rt_plan *plan)
{
	for (;;) {
		const char *reason = misfit(device, launch, plan);
		const struct rt_program *program =
		    reason ? NULL : share_build(device, kernel, plan);

		if (program && program->narrow) {
			if (plan->variant->needs & IMAGE_NEED_NATIVE_WARPS)
				return "the driver gave it sub-groups that are smaller than a warp";
			plan->subgroups = false;
			continue;
		}
		if (program && program->unfit)
			reason = "the device lacks the resources for its block";
		if (!reason || plan->fold_width <= 32)
			return reason;
		plan->fold *= 2;
		plan->fold_width = launch_fold_width(block, plan->fold);
	}
}

/* Why the variant cannot run this launch, or null. */
static const char *
obstacle(const struct rt_device *device, const struct rt_kernel *kernel,
    const struct image_variant *variant, const uint32_t block[3],
    const struct rt_launch *launch)
{
	if (variant->needs &
	    ~(offers_to(device, kernel) | IMAGE_NEED_ROWS |
		IMAGE_NEED_FULL_WARPS))
		return *kernel->info->thread_form_reason
		    ? kernel->info->thread_form_reason
		    : "it needs what the device lacks";
	if (variant->needs & IMAGE_NEED_FULL_WARPS &&
	    (block[0] % 32 != 0 ||
		(uint64_t)block[0] * launch->grid.x > (uint64_t)1 << 31))
		return "its block has the wrong shape";
	if (variant->allocation_limit &&
	    rt_reach_has_size(device, kernel, launch,
		variant->allocation_limit))
		return "an allocation is too large";
	if (variant->form == IMAGE_FORM_WARP)
		return launch_lanes(kernel->info, variant, block) ||
			launch_is_seamless(kernel->info, variant, block[0],
			    launch->grid.x)
		    ? NULL
		    : "its block has the wrong shape";
	/* There, a warp function would wait for lanes whose turn has ended. */
	if (variant->needs & IMAGE_NEED_FOLDING &&
	    variant->needs & IMAGE_NEED_NATIVE_WARPS &&
	    device->offers & IMAGE_NEED_LANE_PROGRESS)
		return "its warps cannot be folded";
	if (launch->cooperative && !rt_grid_is_resident(device, kernel, launch))
		return "its cooperative grid is larger than the device is sure to hold";
	if (kernel->info->shared_size + launch->shared > device->local_size &&
	    !fixed_shared(device, kernel, launch))
		return "its shared memory is larger than the device's local memory";
	return NULL;
}

/* Returns null, or why no variant of this form, and name if any, will do. */
static const char *
choose_in(enum image_form form, const char *name,
    const struct rt_device *device, const struct rt_kernel *kernel,
    const struct rt_launch *launch, struct rt_plan *plan)
{
	const struct image_kernel *info = kernel->info;
	const uint32_t block[3] = {launch->block.x, launch->block.y,
	    launch->block.z};
	const char *reason = *info->thread_form_reason
	    ? info->thread_form_reason
	    : "it has no other form";
	const char *passed_over = NULL;

	for (uint32_t i = 0; i < info->variant_count; i++) {
		const struct image_variant *variant = &info->variants[i];

		if (variant->form != form ||
		    (name && strcmp(variant->name, name) != 0))
			continue;

		const char *why =
		    obstacle(device, kernel, variant, block, launch);

		if (!why) {
			make_plan(device, kernel, variant, block, launch, plan);
			why = settle_plan(device, kernel, block, launch, plan);
		}
		if (!why) {
			plan->passed_over = passed_over;
			return NULL;
		}
		/* Folding is a remedy, and the cause is what called for it. */
		if (!(variant->needs & IMAGE_NEED_FOLDING))
			reason = passed_over = why;
	}
	return reason;
}

static cudaError_t
check_arithmetic(struct rt_device *device, const struct rt_kernel *kernel)
{
	const struct image_kernel *info = kernel->info;

	if (info->flags & IMAGE_KERNEL_FP64 && !device->fp64)
		return rt_refuse(cudaErrorNoKernelImageForDevice,
		    "%s: kernel %s uses double, which %s does not have",
		    info->fp64_location, info->display_name, device->name);
	if (info->wide_atomic_location && !device->wide_atomics)
		return rt_refuse(cudaErrorNoKernelImageForDevice,
		    "%s: kernel %s uses a 64-bit atomic, which %s does not have",
		    info->wide_atomic_location, info->display_name,
		    device->name);
	if (info->float_location && !device->subnormals &&
	    !device->warned_of_subnormals) {
		device->warned_of_subnormals = true;
		rt_warn(
		    "%s: warning: the driver of %s may take floats below 1.2e-38 for zero, here and in other kernels",
		    info->float_location, device->name);
	}
	return cudaSuccess;
}

bool
rt_is_in_parts(const struct image_variant *variant)
{
	return strcmp(variant->name, "warp-parts") == 0;
}

/* For how many runs to put off a build, whose time grows with its size squared. */
static double
runs_to_put_off(const struct image_variant *best,
    const struct image_variant *quickest)
{
	uint64_t times = best->size / LARGE_VARIANT;

	return !rt_is_in_parts(quickest)
	    ? UNOPTIMISED_RUNS
	    : (double)rt_min(UNOPTIMISED_RUNS * times * times,
		  MOST_RUNS_IN_PARTS);
}

/*
 * A very large kernel that has had few threads to run is not worth its build.
 * It runs one thread at a time, and at first unoptimised, until it has had more.
 */
static void
put_off_build(const struct rt_device *device, struct rt_kernel *kernel,
    const struct rt_launch *launch, struct rt_plan *plan)
{
	const struct image_variant *best = plan->variant;
	const struct image_variant *quickest =
	    &kernel->info->variants[kernel->info->variant_count - 1];
	struct rt_plan quick;

	if (kernel->worth_building || best->size < LARGE_VARIANT ||
	    !plan->lanes || rt_observer)
		return;

	/* As if each thread ran each operation once. */
	double runs = (kernel->threads_run + rt_launch_threads(launch)) *
	    best->work / best->size;

	kernel->worth_building = runs > runs_to_put_off(best, quickest) ||
	    (!kernel->threads_run &&
		rt_program_is_cached(kernel, device, plan)) ||
	    choose_in(IMAGE_FORM_WARP, quickest->name, device, kernel, launch,
		&quick);
	if (kernel->worth_building)
		return;
	*plan = quick;
	plan->unoptimised = runs <= UNOPTIMISED_RUNS;
	plan->passed_over =
	    "it is large, and has had few threads to run so far";
}

static cudaError_t
choose_variant(struct rt_device *device, struct rt_kernel *kernel,
    const struct rt_launch *launch, struct rt_plan *plan)
{
	const struct image_kernel *info = kernel->info;
	bool prefers_warp = device->form == IMAGE_FORM_WARP;

	if (device->wanted_variant &&
	    !choose_in(device->form, device->wanted_variant, device, kernel,
		launch, plan))
		return cudaSuccess;

	const char *reason =
	    choose_in(device->form, NULL, device, kernel, launch, plan);
	if (!reason) {
		put_off_build(device, kernel, launch, plan);
		return cudaSuccess;
	}
	if (choose_in(prefers_warp ? IMAGE_FORM_THREAD : IMAGE_FORM_WARP, NULL,
		device, kernel, launch, plan))
		return rt_refuse(cudaErrorLaunchOutOfResources,
		    "%s: kernel %s cannot run on %s: %s", info->location,
		    info->display_name, device->name, reason);
	if (!prefers_warp && !kernel->warned) {
		kernel->warned = true;
		(device->cpu ? rt_log : rt_warn)(
		    "warning: kernel %s runs in the warp form, which is slow on a GPU: %s",
		    info->display_name, reason);
	}
	return cudaSuccess;
}

cudaError_t
rt_plan_choose(struct rt_device *device, struct rt_kernel *kernel,
    const struct rt_launch *launch, struct rt_plan *plan)
{
	if (kernel->module->source) {
		*plan = (struct rt_plan){0};
		return cudaSuccess;
	}

	cudaError_t error = check_arithmetic(device, kernel);

	if (!error)
		error = choose_variant(device, kernel, launch, plan);
	if (!error)
		rt_slowness_tell(device, kernel, plan);
	return error;
}

RT_PRINTF(2)
static void
append(char options[RT_OPTIONS_SIZE], const char *format, ...)
{
	size_t used = strlen(options);
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(options + used, RT_OPTIONS_SIZE - used, format, arguments);
	va_end(arguments);
}

/* The options that follow from the device alone. */
static void
append_device_options(const struct rt_device *device,
    char options[RT_OPTIONS_SIZE])
{
	bool nir = device->quirks & RT_QUIRK_NIR;

	append(options, "-w -cl-std=CL%s",
	    (device->subgroups || nir) && device->version_3 ? "3.0" : "1.2");
	if (nir)
		append(options, " -DHD_MESA");
	if (nir && device->wide_atomics)
		append(options,
		    " -Dcl_khr_int64_base_atomics -Dcl_khr_int64_extended_atomics");
	if (device->quirks & RT_QUIRK_NO_OPTIMIZER)
		append(options, " -cl-opt-disable");
	if (device->quirks & RT_QUIRK_NO_ASSEMBLY)
		append(options, " -DHD_NO_ASSEMBLY");
	if (device->exact_division)
		append(options, " -cl-fp32-correctly-rounded-divide-sqrt");
	else
		append(options, " -DHD_ROUGH_DIVISION");
	if (device->offers & IMAGE_NEED_NATIVE_WARPS && device->fast_paths)
		append(options, " -D%s", device->fast_paths);
	if (device->offers & IMAGE_NEED_NATIVE_WARPS &&
	    device->quirks & RT_QUIRK_NV_EXTENSIONS)
		append(options, "=%u", device->sm);
}

static void
append_switch(char options[RT_OPTIONS_SIZE], const char *option, uint32_t value)
{
	if (value)
		append(options, " %s", option);
	if (value && option[strlen(option) - 1] == '=')
		append(options, "%u", value);
}

void
rt_plan_options(const struct rt_device *device, const struct rt_plan *plan,
    char options[RT_OPTIONS_SIZE])
{
	options[0] = '\0';
	append_device_options(device, options);
#define X(name, option) append_switch(options, option, plan->name);
	RT_PLAN_SWITCHES(X)
#undef X
}

bool
rt_plans_match(const struct rt_plan *a, const struct rt_plan *b)
{
#define X(name, option) a->name == b->name &&
	return RT_PLAN_SWITCHES(X) a->variant == b->variant;
#undef X
}
