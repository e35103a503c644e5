/*
 * Which variant of a kernel a launch uses, and how it is built and spread over
 * the device.  See image/launch.h.
 */
#include "config.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "image/launch.h"
#include "runtime/kernel/kernel.h"

/* After this many builds of a variant, new block shapes share one. */
#define MAX_SHAPES 6
/* AMD runs a larger work-group only if the build was told its size. */
#define UNANNOUNCED_GROUP 256

void
rt_variant_assess(struct rt_device *device)
{
	const char *form = rt_setting("HEDDLE_FORM");
	uint32_t offers = 0;

	if (device->vendor == RT_VENDOR_NVIDIA ||
	    (device->vendor == RT_VENDOR_AMD && !device->cpu))
		offers |= IMAGE_NEED_NATIVE_WARPS | IMAGE_NEED_LOOSE_BARRIERS;
	if (device->sm >= 70)
		offers |= IMAGE_NEED_LANE_PROGRESS;
	if (device->vendor == RT_VENDOR_INTEL && device->wide_subgroups)
		offers |= IMAGE_NEED_NATIVE_WARPS;
	if (!(device->quirks & RT_QUIRK_SIMPLE_BARRIERS))
		offers |=
		    IMAGE_NEED_BARRIER_MACHINE | IMAGE_NEED_BRANCHED_BARRIERS;
	if (device->cpu)
		offers |= IMAGE_NEED_CPU;
	device->offers = offers;
	/* Every NVIDIA GPU since Maxwell has this, less 1 KB for each block. */
	device->least_multiprocessor = device->sm
	    ? (struct rt_multiprocessor){1024, 16, 48 << 10}
	    : (struct rt_multiprocessor){RT_MAX_THREADS, 1, RT_SHARED_SIZE};
	/* A variant's name starts with its form's. */
	device->wanted_variant = form && strchr(form, '-') ? form : NULL;
	device->form = (form ? form[0] == 'w' : device->cpu)
	    ? IMAGE_FORM_WARP
	    : IMAGE_FORM_THREAD;
	/* On a CPU, the thread form is there to try out the GPUs' paths. */
	if (device->cpu && device->form == IMAGE_FORM_THREAD)
		device->quirks |= RT_QUIRK_CONSTANT_ARGUMENTS;
}

/* No allocation is this large, and it is the least such power of two. */
static uint64_t
allocation_bound(const struct rt_device *device)
{
	uint64_t mask = device->context.memory.magnitude_mask;

	return mask ? (uint64_t)2 << (63 - __builtin_clzll(mask)) : 0;
}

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

static void
make_plan(const struct rt_device *device, const struct rt_kernel *kernel,
    const struct image_variant *variant, const uint32_t block[3],
    const struct rt_launch *launch, struct rt_plan *plan)
{
	const struct rt_memory *memory = &device->context.memory;
	bool warp = variant->form == IMAGE_FORM_WARP;

	*plan = (struct rt_plan){
	    .variant = variant,
	    .block = {block[0], block[1], block[2]},
	    .seamless = launch_is_seamless(kernel->info, variant, block[0],
		launch->grid.x),
	    .apart = warp && kernel->info->flags & IMAGE_KERNEL_APART &&
		rt_arguments_are_apart(kernel, launch, device),
	    .stack_size = launch_stack_size(kernel->info,
		(uint32_t)device->context.limits[cudaLimitStackSize]),
	    .registers = warp ? 0 : rt_register_limit(device, kernel, launch),
	    .flat_block = !warp &&
		kernel->info->flags & IMAGE_KERNEL_WHOLE_WARPS &&
		device->wide_subgroups && device->vendor == RT_VENDOR_INTEL,
	    .host_memory = device->vendor == RT_VENDOR_AMD &&
		(memory->pools[RT_POOL_HOST].slab_bytes ||
		    !LIST_EMPTY(&memory->registered)),
	    .tight_memory =
		device->host_shared && !LIST_EMPTY(&memory->registered),
	};
	if (warp)
		plan->lanes = plan->seamless
		    ? 32
		    : launch_lanes(kernel->info, variant, block);
	if (device->storage[RT_POOL_DEVICE] == RT_STORAGE_ARENA)
		for (plan->arenas = 1; plan->arenas < memory->arena_count;)
			plan->arenas *= 2;
	/* An arena's two arguments take 32 bytes once they are aligned. */
	size_t argument_size = sizeof(struct launch_header) +
	    kernel->info->parameter_size + 16 + 32 * plan->arenas;

	plan->arguments_in_memory = argument_size > device->max_parameter_size;
	plan->constant_argument = !warp && rt_shadow_of(kernel, device) &&
	    argument_size + 16 + kernel->info->constant_size <=
		device->max_parameter_size;
	if ((warp || block[0] * block[1] * block[2] <= UNANNOUNCED_GROUP) &&
	    !rt_program_find(kernel, device, plan) &&
	    count_builds(kernel, device, variant) >= MAX_SHAPES)
		memset(plan->block, 0, sizeof plan->block);
}

/* Why the variant cannot run this launch, or null. */
static const char *
obstacle(const struct rt_device *device, const struct rt_kernel *kernel,
    const struct image_variant *variant, const uint32_t block[3],
    const struct rt_launch *launch)
{
	if (variant->needs &
	    ~(device->offers | IMAGE_NEED_ROWS | IMAGE_NEED_FULL_WARPS))
		return *kernel->info->thread_form_reason
		    ? kernel->info->thread_form_reason
		    : "it needs what the device lacks";
	if (variant->needs & IMAGE_NEED_FULL_WARPS &&
	    (block[0] % 32 != 0 ||
		(uint64_t)block[0] * launch->grid.x > (uint64_t)1 << 31))
		return "its block has the wrong shape";
	if (variant->allocation_limit &&
	    allocation_bound(device) > variant->allocation_limit)
		return "an allocation is too large";
	if (variant->form == IMAGE_FORM_WARP)
		return launch_lanes(kernel->info, variant, block) ||
			launch_is_seamless(kernel->info, variant, block[0],
			    launch->grid.x)
		    ? NULL
		    : "its block has the wrong shape";
	if ((size_t)block[0] * block[1] * block[2] > device->max_group ||
	    block[0] > device->max_items[0] ||
	    block[1] > device->max_items[1] || block[2] > device->max_items[2])
		return "its block is larger than a work-group can be";
	if (kernel->info->shared_size + launch->shared > device->local_size)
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

	for (uint32_t i = 0; i < info->variant_count; i++) {
		const struct image_variant *variant = &info->variants[i];

		if (variant->form != form ||
		    (name && strcmp(variant->name, name) != 0))
			continue;
		reason = obstacle(device, kernel, variant, block, launch);
		if (reason)
			continue;
		make_plan(device, kernel, variant, block, launch, plan);

		const struct rt_program *program =
		    rt_program_find(kernel, device, plan);
		if (!program || !program->unfit)
			return NULL;
		reason = "the device lacks the resources for its block";
	}
	return reason;
}

cudaError_t
rt_variant_choose(struct rt_device *device, struct rt_kernel *kernel,
    const struct rt_launch *launch, struct rt_plan *plan)
{
	const struct image_kernel *info = kernel->info;
	bool prefers_warp = device->form == IMAGE_FORM_WARP;

	if (kernel->module->source) {
		*plan = (struct rt_plan){0};
		return cudaSuccess;
	}
	if (info->flags & IMAGE_KERNEL_FP64 && !device->fp64)
		return rt_refuse(cudaErrorNoKernelImageForDevice,
		    "%s: kernel %s uses double, which %s does not have",
		    info->fp64_location, info->display_name, device->name);

	if (device->wanted_variant &&
	    !choose_in(device->form, device->wanted_variant, device, kernel,
		launch, plan))
		return cudaSuccess;

	const char *reason =
	    choose_in(device->form, NULL, device, kernel, launch, plan);
	if (!reason)
		return cudaSuccess;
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

void
rt_variant_options(const struct rt_device *device, const struct rt_plan *plan,
    char options[RT_OPTIONS_SIZE])
{
	options[0] = '\0';
	append(options, "-w -cl-std=CL%s",
	    device->vendor == RT_VENDOR_INTEL && device->wide_subgroups &&
		    device->version_3
		? "3.0"
		: "1.2");
	if (device->quirks & RT_QUIRK_NO_OPTIMIZER)
		append(options, " -cl-opt-disable");
	if (device->exact_division)
		append(options, " -cl-fp32-correctly-rounded-divide-sqrt");
	else
		append(options, " -DHD_ROUGH_DIVISION");
	if (device->vendor == RT_VENDOR_NVIDIA)
		append(options, " -DHD_NVIDIA=%u", device->sm);
	else if (device->offers & IMAGE_NEED_NATIVE_WARPS)
		append(options,
		    device->vendor == RT_VENDOR_AMD ? " -DHD_AMD"
						    : " -DHD_INTEL");
	if (device->quirks & RT_QUIRK_SIMPLE_BARRIERS && !plan->lanes)
		append(options, " -DHD_SIMPLE_BARRIERS");
	if (plan->block[0])
		append(options,
		    " -DHD_BLOCK_X=%u -DHD_BLOCK_Y=%u -DHD_BLOCK_Z=%u",
		    plan->block[0], plan->block[1], plan->block[2]);
	if (plan->flat_block)
		append(options, " -DHD_FLAT_BLOCK");
	if (plan->host_memory)
		append(options, " -DHD_HOST_MEMORY");
	if (plan->constant_argument)
		append(options, " -DHD_CONSTANT_ARGUMENT");
	if (plan->lanes)
		append(options, " -DHD_LANES=%u", plan->lanes);
	if (plan->apart)
		append(options, " -DHD_APART");
	if (plan->seamless)
		append(options, " -DHD_SEAMLESS");
	if (plan->arenas)
		append(options, " -DHD_ARENAS=%u", plan->arenas);
	if (plan->stack_size)
		append(options, " -DHD_STACK_SIZE=%u", plan->stack_size);
	if (plan->registers)
		append(options, " -cl-nv-maxrregcount=%u", plan->registers);
	if (plan->arguments_in_memory)
		append(options, " -DHD_ARGS_IN_MEMORY");
	if (plan->tight_memory)
		append(options, " -DHD_TIGHT_MEMORY");
}
