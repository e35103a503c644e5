/*
 * Loading, as a context opens, the programs that the last run used.
 *
 * CUDA's first launch of a kernel takes 20 us, and many programs time it.  Ours
 * would load the kernel from the cache, which takes many times as long.  The
 * block's shape is not known until then, so each module's plans are noted in the
 * cache too.  A note that no longer fits names no cached build, and is ignored.
 */
#include "config.h"

#include <errno.h>
#include <stdlib.h>

#include "cache/cache.h"
#include "cache/sha256.h"
#include "runtime/kernel/kernel.h"

#define CACHE_KIND "plans"
#define MAX_NOTES 64
/* In nanoseconds.  This run may not use the same kernels. */
#define MAX_TIME 200000000

struct note {
	uint32_t kernel, variant; /* by index */
#define X(name, option) uint32_t name;
	RT_PLAN_SWITCHES(X)
#undef X
};

/* From names alone, so that a module with no notes need not be read. */
static void
make_key(const struct rt_device *device, const struct rt_module *module,
    char key[SHA256_TEXT_SIZE])
{
	struct sha256 hash;

	sha256_start(&hash);
#define X(name, option) option
	sha256_add_text(&hash, RT_PLAN_SWITCHES(X));
#undef X
	sha256_add_text(&hash, device->model);
	sha256_add_text(&hash, program_invocation_short_name);
	for (const struct rt_name *name = module->names; name;
	    name = name->next_in_module)
		sha256_add_text(&hash, name->text);
	sha256_finish(&hash, key);
}

/* Whether it only stood in for a full build, which has now been made. */
static bool
is_outgrown(const struct rt_kernel *kernel, const struct rt_plan *plan)
{
	return kernel->worth_building &&
	    (plan->unoptimised || rt_is_in_parts(plan->variant));
}

void
rt_foresight_note(const struct rt_device *device,
    const struct rt_module *module)
{
	struct note notes[MAX_NOTES];
	char key[SHA256_TEXT_SIZE];
	size_t count = 0;

	if (!module->names || rt_observer)
		return;
	for (uint32_t i = 0; i < module->image->kernel_count; i++)
		for (const struct rt_program *at = module->kernels[i].programs;
		    at; at = at->next) {
			if (at->device != device || !at->kernel ||
			    is_outgrown(&module->kernels[i], &at->plan))
				continue;
			/* The notes are full, and have been stored. */
			if (count == MAX_NOTES)
				return;
#define X(name, option) at->plan.name,
			notes[count++] = (struct note){i,
			    at->plan.variant -
				module->kernels[i].info->variants,
			    RT_PLAN_SWITCHES(X)};
#undef X
		}
	make_key(device, module, key);
	cache_store(CACHE_KIND, key, notes, count * sizeof *notes);
}

static void
load(struct rt_device *device, struct rt_module *module,
    const struct note *note)
{
	if (note->kernel >= module->image->kernel_count)
		return;

	struct rt_kernel *kernel = &module->kernels[note->kernel];
	struct rt_program *program;
	struct rt_plan plan = {0};

	if (note->variant >= kernel->info->variant_count)
		return;
	plan.variant = &kernel->info->variants[note->variant];
#define X(name, option) plan.name = note->name;
	RT_PLAN_SWITCHES(X)
#undef X
	/* After a failure, the launch tries again or reports it. */
	if (!rt_program_is_cached(kernel, device, &plan) ||
	    rt_program_get(kernel, device, &plan, &program))
		return;
	if (kernel->info->flags & IMAGE_KERNEL_LOG)
		rt_output_foresee(device);
}

void
rt_foresight_load(struct rt_device *device, struct rt_module *module,
    uint64_t start)
{
	char key[SHA256_TEXT_SIZE];
	size_t size = 0;

	/* A module that is being destroyed has lost its names. */
	if (!module->names || rt_observer)
		return;
	make_key(device, module, key);

	struct note *notes = cache_load(CACHE_KIND, key, &size);

	if (notes && !module->image)
		(void)rt_module_read(module, module->bytes, IMAGE_SIZE_UNKNOWN);
	for (size_t i = 0; notes && module->image && module->names &&
	    i < size / sizeof *notes && rt_now() - start < MAX_TIME;
	    i++)
		load(device, module, &notes[i]);
	free(notes);
}
