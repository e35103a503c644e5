/*
 * What a graph keeps alive beside its nodes: conditions and user objects.  Its
 * clones, and so its executable graphs, keep them too.
 */
#include "config.h"

#include <stdlib.h>

#include "runtime/graph/graph.h"

struct rt_held
rt_held_of(const struct rt_block *block)
{
	return (struct rt_held){block->address, block->device,
	    block->device->context.legacy->id};
}

struct rt_block *
rt_held_block(struct rt_held held)
{
	const struct rt_stream *legacy =
	    held.device ? held.device->context.legacy : NULL;

	return legacy && legacy->id == held.life
	    ? rt_block_find(held.address, 1)
	    : NULL;
}

void
rt_user_object_release(struct rt_user_object *object, unsigned count)
{
	object->references -= count;
	if (object->references)
		return;
	rt_handle_destroy(object->handle);
	object->destroy(object->data);
	free(object);
}

cudaError_t
rt_graph_keep(struct rt_graph *graph, struct rt_belonging item)
{
	struct rt_belonging *items = realloc(graph->belongings,
	    (graph->belonging_count + 1) * sizeof *items);
	struct rt_block *block = rt_held_block(item.condition);

	if (!items)
		return rt_no_memory();
	graph->belongings = items;
	items[graph->belonging_count++] = item;
	if (block)
		block->references++;
	if (item.object)
		item.object->references += item.count;
	return cudaSuccess;
}

void
rt_graph_let_go(struct rt_graph *graph)
{
	for (size_t i = 0; i < graph->belonging_count; i++) {
		const struct rt_belonging *item = &graph->belongings[i];

		rt_block_release(rt_held_block(item->condition));
		if (item->object)
			rt_user_object_release(item->object, item->count);
	}
	free(graph->belongings);
}
