/* A hash table with linear probing, and the handles that are kept in one. */
#include "config.h"

#include <stdlib.h>

#include "runtime/base/base.h"

/* Above every address, so a handle is never taken for a kernel's stub. */
#define HANDLE_BASE ((uintptr_t)1 << 62)
#define HANDLE_KINDS 32

struct rt_table_slot {
	const void *key;
	void *value;
};

static struct rt_table handles;
static uintptr_t handle_count;

static size_t
home(const struct rt_table *table, const void *key)
{
	return ((uintptr_t)key * 0x9e3779b97f4a7c15U >> 32) & (table->size - 1);
}

/* The key's slot, or the empty one where it would go. */
static struct rt_table_slot *
find(const struct rt_table *table, const void *key)
{
	size_t i = home(table, key);

	while (table->slots[i].key && table->slots[i].key != key)
		i = (i + 1) & (table->size - 1);
	return &table->slots[i];
}

static bool
grow(struct rt_table *table)
{
	struct rt_table larger = {.size = rt_max(16, 2 * table->size),
	    .used = table->used};

	larger.slots = calloc(larger.size, sizeof *larger.slots);
	if (!larger.slots)
		return false;
	for (size_t i = 0; i < table->size; i++)
		if (table->slots[i].key)
			*find(&larger, table->slots[i].key) = table->slots[i];
	free(table->slots);
	*table = larger;
	return true;
}

void *
rt_table_get(const struct rt_table *table, const void *key)
{
	return table->size ? find(table, key)->value : NULL;
}

bool
rt_table_put(struct rt_table *table, const void *key, void *value)
{
	if (!rt_table_get(table, key)) {
		if (2 * table->used >= table->size && !grow(table))
			return false;
		table->used++;
	}
	*find(table, key) = (struct rt_table_slot){key, value};
	return true;
}

void
rt_table_remove(struct rt_table *table, const void *key)
{
	if (!rt_table_get(table, key))
		return;

	size_t mask = table->size - 1;
	size_t hole = find(table, key) - table->slots;
	/* Pull back each later entry whose search would stop at the hole. */
	for (size_t i = (hole + 1) & mask; table->slots[i].key;
	    i = (i + 1) & mask) {
		if (((i - home(table, table->slots[i].key)) & mask) >=
		    ((i - hole) & mask)) {
			table->slots[hole] = table->slots[i];
			hole = i;
		}
	}
	table->slots[hole] = (struct rt_table_slot){0};
	table->used--;
}

void
rt_table_clear(struct rt_table *table)
{
	free(table->slots);
	*table = (struct rt_table){0};
}

void *
rt_handle_create(enum rt_handle_kind kind, void *object)
{
	void *handle =
	    (void *)(HANDLE_BASE + handle_count++ * HANDLE_KINDS + kind);

	return rt_table_put(&handles, handle, object) ? handle : NULL;
}

void *
rt_handle_object(enum rt_handle_kind kind, const void *handle)
{
	return (uintptr_t)handle % HANDLE_KINDS == kind
	    ? rt_table_get(&handles, handle)
	    : NULL;
}

void
rt_handle_destroy(const void *handle)
{
	rt_table_remove(&handles, handle);
}
