/*
 * Under heddle profile --gpu, a launch counts only some of its blocks, and traces
 * their use of global memory: see struct probe_sampling.
 */
#include "config.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "runtime/observe/observe.h"

bool
rt_sampling_create(const struct launch_header *header, uint64_t site_count,
    struct probe_sampling *sampling)
{
	const char *setting = rt_setting("HEDDLE_TOOL_SAMPLES");
	uint64_t blocks =
	    (uint64_t)header->grid[0] * header->grid[1] * header->grid[2];
	uint64_t wanted = setting ? strtoull(setting, NULL, 10) : 0;

	*sampling = (struct probe_sampling){0};
	if (!setting)
		return true;
	sampling->step = wanted ? rt_max(blocks / wanted, 1) : 1;
	sampling->skips = rt_setting("HEDDLE_TOOL_SKIPS") != NULL;
	sampling->trace_size = probe_trace_size(site_count);
	sampling->traces =
	    (uintptr_t)calloc(header->slots, sampling->trace_size);
	return sampling->traces;
}

static const struct probe_trace *
trace_at(const struct probe_sampling *sampling, uint32_t slot)
{
	return (const void *)(sampling->traces + slot * sampling->trace_size);
}

static void
write_spread(const struct probe_sampling *sampling, uint32_t slots,
    uint64_t site)
{
	struct probe_spread sum = {.low = UINT64_MAX};
	char text[160];

	for (uint32_t i = 0; i < slots; i++) {
		const struct probe_spread *spread =
		    &trace_at(sampling, i)->spreads[site];

		if (!spread->lines)
			continue;
		sum.lines += spread->lines;
		sum.passes += spread->passes;
		sum.fresh += spread->fresh;
		sum.low = rt_min(sum.low, spread->low);
		sum.high = rt_max(sum.high, spread->high);
	}
	snprintf(text, sizeof text,
	    "%" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64
	    " %" PRIu64,
	    site, sum.lines, sum.passes, sum.fresh, sum.low, sum.high);
	if (sum.lines)
		rt_journal_text("spread", text);
}

void
rt_sampling_write(const struct probe_sampling *sampling, uint32_t slots,
    uint64_t site_count)
{
	uint64_t blocks = 0;
	char ages[24 * PROBE_AGES], *end = ages;

	for (uint32_t i = 0; i < slots; i++)
		blocks += trace_at(sampling, i)->blocks;
	for (unsigned age = 0; age < PROBE_AGES; age++) {
		uint64_t sum = 0;

		for (uint32_t i = 0; i < slots; i++)
			sum += trace_at(sampling, i)->ages[age];
		end += sprintf(end, " %" PRIu64, sum);
	}
	rt_journal_number("sampled", blocks);
	rt_journal_text("ages", ages);
	for (uint64_t site = 0; site < site_count; site++)
		write_spread(sampling, slots, site);
}
