/*
 * What the program has said of each page of a block of managed memory, through
 * cudaMemAdvise and cudaMemPrefetchAsync.  Pages count from the block's start.
 */
#include "config.h"

#include <stdlib.h>

#include "runtime/memory/memory.h"

#define PAGE 4096

static const struct rt_advice none = {.preferred = cudaInvalidDeviceId,
    .prefetched = cudaInvalidDeviceId};

struct pages {
	struct rt_advice *first, *end;
};

static size_t
pages_before(const struct rt_block *block, const char *end)
{
	return rt_round_up(end - block->address, PAGE) / PAGE;
}

static struct pages
pages_of(const struct rt_block *block, const char *address, size_t size)
{
	return (struct pages){block->advice + (address - block->address) / PAGE,
	    block->advice + pages_before(block, address + size)};
}

static bool
start_record(struct rt_block *block)
{
	size_t count = pages_before(block, block->address + block->room);

	if (block->advice)
		return true;
	block->advice = malloc(count * sizeof *block->advice);
	for (size_t i = 0; block->advice && i < count; i++)
		block->advice[i] = none;
	return block->advice != NULL;
}

static void
take(struct rt_advice *page, enum cudaMemoryAdvise advice, int device)
{
	switch (advice) {
	case cudaMemAdviseSetReadMostly:
	case cudaMemAdviseUnsetReadMostly:
		page->read_mostly = advice == cudaMemAdviseSetReadMostly;
		break;
	case cudaMemAdviseSetPreferredLocation:
		page->preferred = (short)device;
		break;
	case cudaMemAdviseUnsetPreferredLocation:
		page->preferred = none.preferred;
		break;
	case cudaMemAdviseSetAccessedBy:
		page->users |= rt_advice_user(device);
		break;
	case cudaMemAdviseUnsetAccessedBy:
		page->users &= ~rt_advice_user(device);
		break;
	}
}

cudaError_t
rt_advice_take(struct rt_block *block, const char *address, size_t size,
    enum cudaMemoryAdvise advice, int device)
{
	if (!start_record(block))
		return rt_no_memory();
	for (struct pages p = pages_of(block, address, size); p.first < p.end;
	    p.first++)
		take(p.first, advice, device);
	return cudaSuccess;
}

cudaError_t
rt_advice_note_prefetch(struct rt_block *block, const char *address,
    size_t size, int device)
{
	if (!start_record(block))
		return rt_no_memory();
	for (struct pages p = pages_of(block, address, size); p.first < p.end;
	    p.first++)
		p.first->prefetched = (short)device;
	return cudaSuccess;
}

struct rt_advice
rt_advice_common(const struct rt_block *block, const char *address, size_t size)
{
	if (!block->advice || !size)
		return none;

	struct pages p = pages_of(block, address, size);
	struct rt_advice common = *p.first;

	for (; p.first < p.end; p.first++) {
		common.read_mostly &= p.first->read_mostly;
		common.users &= p.first->users;
		if (common.preferred != p.first->preferred)
			common.preferred = none.preferred;
		if (common.prefetched != p.first->prefetched)
			common.prefetched = none.prefetched;
	}
	return common;
}
