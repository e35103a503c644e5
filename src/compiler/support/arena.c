/*
 * Memory that is released all at once, and containers built on it.
 */
#include "config.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/support/support.h"

#define CHUNK_SIZE ((size_t)256 * 1024)
/* 2^64 / 1.618..., which spreads neighbouring keys over a table. */
#define GOLDEN_RATIO 0x9e3779b97f4a7c15U

struct arena_chunk {
	struct arena_chunk *next;
	size_t used;
	size_t size;
	max_align_t bytes[];
};

struct table_slot {
	const void *key;
	void *value;
};

static _Noreturn void
out_of_memory(void)
{
	fputs("heddlecc: error: out of memory\n", stderr);
	exit(EXIT_FAILURE);
}

static size_t
product(size_t count, size_t size)
{
	if (size && count > SIZE_MAX / 2 / size)
		out_of_memory();
	return count * size;
}

void *
heap_resize(void *block, size_t count, size_t size)
{
	void *resized = realloc(block, product(count, size) + 1);

	if (!resized)
		out_of_memory();
	return resized;
}

void *
heap_allocate(size_t count, size_t size)
{
	void *block = calloc(1, product(count, size) + 1);

	if (!block)
		out_of_memory();
	return block;
}

char *
heap_copy(const char *text)
{
	size_t size = strlen(text) + 1;

	return memcpy(heap_allocate(size, 1), text, size);
}

void *
arena_allocate(struct arena *arena, size_t count, size_t size)
{
	size_t bytes = round_up(product(count, size), sizeof(max_align_t));
	struct arena_chunk *chunk = arena->chunks;

	if (!chunk || chunk->size - chunk->used < bytes) {
		size_t room = bytes > CHUNK_SIZE ? bytes : CHUNK_SIZE;

		chunk = heap_allocate(1, sizeof *chunk + room);
		chunk->size = room;
		chunk->next = arena->chunks;
		arena->chunks = chunk;
	}
	chunk->used += bytes;
	return (char *)chunk->bytes + chunk->used - bytes;
}

char *
arena_copy(struct arena *arena, const char *text, size_t length)
{
	char *copy = arena_allocate(arena, length + 1, 1);

	return length ? memcpy(copy, text, length) : copy;
}

void
arena_release(struct arena *arena)
{
	while (arena->chunks) {
		struct arena_chunk *next = arena->chunks->next;

		free(arena->chunks);
		arena->chunks = next;
	}
}

void
list_add(struct arena *arena, struct list *list, void *item)
{
	if (list->count == list->capacity) {
		void **old = list->items;

		list->capacity = list->capacity ? 2 * list->capacity : 4;
		list->items = ARENA_NEW(arena, void *, list->capacity);
		for (unsigned i = 0; i < list->count; i++)
			list->items[i] = old[i];
	}
	list->items[list->count++] = item;
}

static struct table_slot *
find_slot(const struct table *table, const void *key)
{
	size_t at = (uint64_t)(uintptr_t)key * GOLDEN_RATIO >> 32;

	for (;; at++) {
		struct table_slot *slot =
		    &table->slots[at & (table->capacity - 1)];

		if (!slot->key || slot->key == key)
			return slot;
	}
}

void *
table_get(const struct table *table, const void *key)
{
	return table->capacity ? find_slot(table, key)->value : NULL;
}

void
table_put(struct arena *arena, struct table *table, const void *key,
    void *value)
{
	if (2 * table->count >= table->capacity) {
		struct table old = *table;

		table->capacity = old.capacity ? 4 * old.capacity : 64;
		table->slots =
		    ARENA_NEW(arena, struct table_slot, table->capacity);
		for (size_t i = 0; i < old.capacity; i++)
			if (old.slots[i].key)
				*find_slot(table, old.slots[i].key) =
				    old.slots[i];
	}

	struct table_slot *slot = find_slot(table, key);

	table->count += !slot->key;
	*slot = (struct table_slot){key, value};
}
