/*
 * A hash table from text to pointers.
 */
#include "config.h"

#include <string.h>

#include "cli/report/report.h"

#define BUCKETS 4096

struct map_entry {
	struct map_entry *next;
	const char *key;
	void *value;
};

void **
map_slot(struct map *map, const char *key)
{
	size_t hash = 0;

	if (!map->buckets)
		map->buckets = (struct map_entry **)pool_allocate(
		    BUCKETS * sizeof *map->buckets);
	for (const char *at = key; *at; at++)
		hash = hash * 31 + (unsigned char)*at;

	struct map_entry **link = &map->buckets[hash % BUCKETS];
	while (*link && strcmp((*link)->key, key) != 0)
		link = &(*link)->next;
	if (!*link) {
		*link = pool_allocate(sizeof **link);
		(*link)->key = key;
	}
	return &(*link)->value;
}
