/*
 * The commands' memory pool.
 */
#include "config.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "common/common.h"

union block {
	union block *next;
	max_align_t alignment;
};

static union block *blocks;

void *
pool_allocate(size_t size)
{
	union block *block = NULL;

	if (size <= SIZE_MAX - sizeof *block)
		block = calloc(1, sizeof *block + size);
	if (!block) {
		print_error("out of memory");
		exit(EXIT_FAILURE);
	}
	block->next = blocks;
	blocks = block;
	return block + 1;
}

/* The capacity is implied: an array is full when count is a power of two. */
void *
pool_grow(void *items, size_t count, size_t item_size)
{
	if (items && (count & (count - 1)) != 0)
		return items;

	/* The spare item is the terminator of lists that want one. */
	void *larger = pool_allocate((2 * count + 2) * item_size);
	if (items)
		memcpy(larger, items, count * item_size);
	return larger;
}

void
pool_release(void)
{
	while (blocks) {
		union block *next = blocks->next;

		free(blocks);
		blocks = next;
	}
}
