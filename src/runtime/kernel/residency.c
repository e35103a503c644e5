/*
 * How many blocks of a kernel are resident: started, and not yet ended.
 *
 * That matters only to a kernel whose threads may wait.  A program asks the
 * occupancy API for a number, launches that many blocks, and has them all meet
 * at a counter; if one of them cannot start, the others wait for ever.  So for
 * such a kernel we promise only what a launch will then provide.
 */
#include "config.h"

#include "runtime/kernel/kernel.h"

/* The warp form on a GPU: workers for each compute unit, and their memory. */
#define GPU_WORKERS 64
#define GPU_SCRATCH ((uint64_t)256 << 20)
/*
 * Many programs count on more blocks than they have asked about, since a real
 * GPU has more multiprocessors.  They get spare slots, within these bounds.
 */
#define SPARE_SLOTS 1024
#define SPARE_SCRATCH ((uint64_t)16 << 20)
/* Such a program's cooperative grid may be as large as this many hold. */
#define SPARE_MULTIPROCESSORS 132
/* Of threads, on a CPU: they take about as long as waking a worker does. */
#define OPERATIONS_PER_WORKER 400000

/* The one that cudaGetDeviceProperties describes. */
static const struct rt_multiprocessor nominal = {RT_RESIDENT_THREADS,
    RT_RESIDENT_BLOCKS, RT_SHARED_SIZE_OPT_IN};

const struct rt_multiprocessor *
rt_multiprocessor_for(const struct rt_device *device,
    const struct rt_kernel *kernel)
{
	return kernel->info->flags & IMAGE_KERNEL_WAITS &&
		!(device->offers & IMAGE_NEED_CPU)
	    ? &device->least_multiprocessor
	    : &nominal;
}

static size_t
blocks_in(const struct rt_multiprocessor *room, size_t threads, size_t shared)
{
	size_t blocks =
	    rt_min(room->threads / rt_round_up(threads, 32), room->blocks);

	return shared ? rt_min(blocks, room->shared_size / shared) : blocks;
}

unsigned
rt_resident_blocks(const struct rt_device *device,
    const struct rt_kernel *kernel, size_t threads, size_t dynamic_shared)
{
	const struct rt_multiprocessor *room =
	    rt_multiprocessor_for(device, kernel);
	size_t shared = kernel->info->shared_size + dynamic_shared;
	size_t blocks = blocks_in(room, threads, shared);
	size_t group = device->max_group;

	/*
	 * A block that would be folded keeps fewer threads resident than the
	 * largest that would not, so that the occupancy API suggests that one.
	 */
	if (device->form == IMAGE_FORM_THREAD && threads > group && blocks)
		blocks = rt_min(blocks,
		    (blocks_in(room, group, shared) * group - 1) / threads);
	return (unsigned)rt_max(blocks, 1);
}

static unsigned
promised_blocks(const struct rt_device *device, const struct rt_kernel *kernel,
    const struct rt_launch *launch)
{
	return rt_resident_blocks(device, kernel, rt_volume(launch->block),
	    launch->shared);
}

/* A program that has asked about occupancy is held to the answer. */
uint64_t
rt_cooperative_limit(const struct rt_device *device,
    const struct rt_kernel *kernel, const struct rt_launch *launch)
{
	uint64_t units = device->compute_units;

	if (kernel->promised)
		return units * promised_blocks(device, kernel, launch);
	return rt_max(units, SPARE_MULTIPROCESSORS) *
	    blocks_in(&nominal, rt_volume(launch->block),
		kernel->info->shared_size + launch->shared);
}

/* A CPU's driver runs one work-group on each core, from its start to its end. */
bool
rt_grid_is_resident(const struct rt_device *device,
    const struct rt_kernel *kernel, const struct rt_launch *launch)
{
	uint64_t each =
	    device->cpu ? 1 : promised_blocks(device, kernel, launch);

	return !(kernel->info->flags & IMAGE_KERNEL_WAITS) ||
	    rt_volume(launch->grid) <= each * device->compute_units;
}

unsigned
rt_register_limit(const struct rt_device *device,
    const struct rt_kernel *kernel, const struct rt_launch *launch)
{
	if (!(device->quirks & RT_QUIRK_NV_EXTENSIONS) ||
	    !(kernel->info->flags & IMAGE_KERNEL_WAITS) ||
	    !(kernel->promised || launch->cooperative))
		return 0;

	uint64_t blocks =
	    rt_round_up(rt_volume(launch->grid), device->compute_units) /
	    device->compute_units;

	if (blocks == 1 || blocks > promised_blocks(device, kernel, launch) ||
	    blocks * rt_round_up(rt_volume(launch->block), 32) <=
		RT_THREADS_AT_ANY_REGISTERS)
		return 0;
	return RT_REGISTERS / device->least_multiprocessor.threads;
}

/*
 * Whether one worker would be done before all had woken.  PoCL wakes all its
 * threads to share out even two, so no number in between is faster.  Only with no
 * loop in it is a kernel's work known.
 */
static bool
is_brief(const struct rt_device *device, const struct image_variant *variant,
    const struct rt_launch *launch)
{
	return variant->size && variant->work == variant->size &&
	    rt_launch_threads(launch) * variant->work <
	    (double)OPERATIONS_PER_WORKER * (device->compute_units - 1);
}

struct rt_crew
rt_crew_choose(const struct rt_device *device, const struct rt_kernel *kernel,
    const struct image_variant *variant, const struct rt_launch *launch,
    uint64_t slot_size)
{
	bool waits = kernel->info->flags & IMAGE_KERNEL_WAITS;
	uint64_t blocks = rt_volume(launch->grid);
	uint64_t each = waits ? promised_blocks(device, kernel, launch) : 1;
	uint64_t workers = device->compute_units;

	if (waits && launch->cooperative)
		each = rt_max(each, rt_round_up(blocks, workers) / workers);
	if (!device->cpu && !(device->quirks & RT_QUIRK_SIMULATOR))
		workers = rt_max(waits ? workers : 1,
		    rt_min(workers * GPU_WORKERS,
			GPU_SCRATCH / (each * slot_size)));
	if (device->cpu && is_brief(device, variant, launch))
		workers = 1;
	workers = rt_min(workers, blocks);
	if (waits)
		each = rt_max(each,
		    rt_min(SPARE_SLOTS, SPARE_SCRATCH / slot_size) / workers);
	return (struct rt_crew){(uint32_t)workers,
	    (uint32_t)(workers * rt_min(each, blocks))};
}
