/* User objects: the program's own resources, which live as long as a graph. */
#include "config.h"

#include <stdlib.h>

#include "runtime/api/api.h"

cudaError_t
cudaUserObjectCreate(cudaUserObject_t *result, void *data, cudaHostFn_t destroy,
    unsigned references, unsigned flags)
{
	RT_API_CALL;
	if (!result || !destroy || !references || references > INT_MAX ||
	    flags != cudaUserObjectNoDestructorSync)
		return rt_result(
		    rt_invalid("null pointer, bad count or bad flags"));

	struct rt_user_object *object = malloc(sizeof *object);
	cudaUserObject_t handle =
	    object ? rt_handle_create(RT_USER_OBJECT, object) : NULL;

	if (!handle) {
		free(object);
		return rt_result(rt_no_memory());
	}
	*object = (struct rt_user_object){handle, destroy, data, references,
	    references};
	*result = handle;
	return cudaSuccess;
}

/* Giving is true if the program gives up that many of its own references. */
static cudaError_t
find(cudaUserObject_t handle, unsigned count, bool giving,
    struct rt_user_object **object)
{
	*object = rt_handle_object(RT_USER_OBJECT, handle);
	if (!*object)
		return rt_invalid("not a live user object");
	return !count || count > INT_MAX || (giving && count > (*object)->own)
	    ? rt_invalid("bad count of references")
	    : cudaSuccess;
}

cudaError_t
cudaUserObjectRetain(cudaUserObject_t handle, unsigned count)
{
	RT_API_CALL;
	struct rt_user_object *object;
	cudaError_t error = find(handle, count, false, &object);

	if (error)
		return rt_result(error);
	object->own += count;
	object->references += count;
	return cudaSuccess;
}

cudaError_t
cudaUserObjectRelease(cudaUserObject_t handle, unsigned count)
{
	RT_API_CALL;
	struct rt_user_object *object;
	cudaError_t error = find(handle, count, true, &object);

	if (error)
		return rt_result(error);
	object->own -= count;
	rt_user_object_release(object, count);
	return cudaSuccess;
}

static struct rt_belonging *
find_in(const struct rt_graph *graph, const struct rt_user_object *object)
{
	for (size_t i = 0; i < graph->belonging_count; i++)
		if (graph->belongings[i].object == object)
			return &graph->belongings[i];
	return NULL;
}

cudaError_t
cudaGraphRetainUserObject(cudaGraph_t graph_handle, cudaUserObject_t handle,
    unsigned count, unsigned flags)
{
	RT_API_CALL;
	struct rt_user_object *object;
	struct rt_graph *graph;
	cudaError_t error = flags <= cudaGraphUserObjectMove
	    ? rt_graph_find(graph_handle, &graph)
	    : rt_invalid("bad flags");

	if (!error)
		error = find(handle, count, flags != 0, &object);
	if (!error && !find_in(graph, object))
		error = rt_graph_keep(graph,
		    (struct rt_belonging){.object = object});
	if (error)
		return rt_result(error);
	find_in(graph, object)->count += count;
	if (flags)
		object->own -= count;
	else
		object->references += count;
	return cudaSuccess;
}

cudaError_t
cudaGraphReleaseUserObject(cudaGraph_t graph_handle, cudaUserObject_t handle,
    unsigned count)
{
	RT_API_CALL;
	struct rt_user_object *object;
	struct rt_graph *graph;
	cudaError_t error = rt_graph_find(graph_handle, &graph);

	if (!error)
		error = find(handle, count, false, &object);
	if (error)
		return rt_result(error);

	struct rt_belonging *item = find_in(graph, object);

	if (!item || item->count < count)
		return rt_result(
		    rt_invalid("the graph has too few references"));
	item->count -= count;
	if (!item->count)
		*item = graph->belongings[--graph->belonging_count];
	rt_user_object_release(object, count);
	return cudaSuccess;
}
