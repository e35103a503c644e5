/*
 * Saying that a kernel runs in one of the slow ways, and why.  heddle profile
 * always does, and an ordinary run under HEDDLE_LOG=1.
 */
#include "config.h"

#include "runtime/kernel/kernel.h"

/* Null for the usual ways. */
static const char *
way_of(const struct rt_device *device, const struct rt_plan *plan)
{
	uint32_t needs = plan->variant->needs;

	if (needs & IMAGE_NEED_FOLDING)
		return "with several threads for each work-item";
	if (needs & IMAGE_NEED_BARRIER_MACHINE)
		return "with its threads taking turns";
	if (!plan->lanes || !device->cpu || needs & IMAGE_NEED_ROWS)
		return NULL;
	return needs & IMAGE_NEED_CPU ? "with a gather for most accesses"
				      : "one thread at a time";
}

void
rt_slowness_tell(const struct rt_device *device, struct rt_kernel *kernel,
    const struct rt_plan *plan)
{
	const char *way = way_of(device, plan);

	if (!way || kernel->told_slow)
		return;
	kernel->told_slow = true;
	/* Probes have needs of their own, which say nothing of the kernel. */
	if (plan->variant->sites && *plan->variant->sites)
		return;
	(rt_observer && !rt_is_checked()
		? rt_warn
		: rt_log)("%s: note: kernel %s runs %s, which is slow: %s",
	    kernel->info->location, kernel->info->display_name, way,
	    plan->passed_over ? plan->passed_over
		: device->wanted_variant
		? "HEDDLE_FORM asks for that"
		: "its threads follow indices in loops of uneven length, or each writes a row of its own");
}
