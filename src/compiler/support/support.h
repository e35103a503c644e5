/*
 * Memory that lives as long as one kernel or one run of the compiler, and the
 * containers built on it.  Strings come from src/common.
 *
 * May use: src/common.
 */
#ifndef HEDDLE_SUPPORT_H
#define HEDDLE_SUPPORT_H

#include <stddef.h>
#include <stdint.h>

#include "common/common.h"

/* arena.c.  Running out of memory ends the compiler with a message. */

struct arena {
	struct arena_chunk *chunks;
};

/* Zeroed, and aligned for any type. */
void *arena_allocate(struct arena *arena, size_t count, size_t size);
char *arena_copy(struct arena *arena, const char *text, size_t length);
void arena_release(struct arena *arena);

#define ARENA_NEW(arena, type, count) \
	((type *)arena_allocate(arena, count, sizeof(type)))

/* realloc, for what outlives the arena; any new bytes are not cleared. */
void *heap_resize(void *block, size_t count, size_t size);
void *heap_allocate(size_t count, size_t size);
char *heap_copy(const char *text);

/* A growing array of pointers.  All zero is empty. */
struct list {
	void **items;
	unsigned count;
	unsigned capacity;
};

void list_add(struct arena *arena, struct list *list, void *item);

/* A hash table from pointer to pointer.  All zero is empty. */
struct table {
	struct table_slot *slots;
	size_t count;
	size_t capacity;
};

void *table_get(const struct table *table, const void *key);
void table_put(struct arena *arena, struct table *table, const void *key,
    void *value);

/* Whether a set, with 64 members to a word, has this one. */
static inline bool
bits_have(const uint64_t *set, unsigned index)
{
	return set[index / 64] >> index % 64 & 1;
}

static inline uint64_t
round_up(uint64_t size, uint64_t alignment)
{
	return (size + alignment - 1) / alignment * alignment;
}

#endif
