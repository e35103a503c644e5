/*
 * Give the objects that the kernel still uses their offsets in shared memory
 * or in the thread's frame.
 *
 *	__shared__ int count;		at 0
 *	__shared__ float tile[8];	at 16, so that a float4 can read it
 *	extern __shared__ int rest[];	at 48, which is shared_size
 *
 * In the thread form, a private object is in the frame only if its address is
 * taken.  In the warp form every one is: a warp's frames hold each lane's plain
 * objects, and then the interleaved ones.
 *
 * Guarantees: used objects have offsets, and the function has its three sizes.
 */
#include "config.h"

#include "compiler/passes/passes.h"

/* The widest access of a GPU thread; drivers use it only where it is known. */
#define BASE_ALIGNMENT 16

static uint64_t
place(struct ir_object *object, uint64_t end, unsigned least_alignment)
{
	object->offset = round_up(end,
	    object->alignment > least_alignment ? object->alignment
						: least_alignment);
	return object->offset + object->size;
}

static void
place_shared(struct ir_function *function)
{
	uint64_t end = 0;
	unsigned dynamic_alignment = 1;

	for (unsigned i = 0; i < function->objects.count; i++) {
		struct ir_object *object = function->objects.items[i];

		if (object->used && object->kind == IR_OBJECT_SHARED &&
		    !ir_is_shared_start(object))
			end = place(object, end,
			    object->size % BASE_ALIGNMENT ? 1 : BASE_ALIGNMENT);
		if (object->used && object->kind == IR_OBJECT_DYNAMIC_SHARED)
			dynamic_alignment =
			    (unsigned)round_up(object->alignment,
				BASE_ALIGNMENT);
	}
	function->shared_size = round_up(end, dynamic_alignment);
}

/* The stack is one too, but it follows the frame. */
static bool
is_per_thread(const struct ir_object *object)
{
	return object->kind == IR_OBJECT_PRIVATE ||
	    object->kind == IR_OBJECT_PARAMETERS;
}

static uint64_t
place_private(struct ir_function *function, uint64_t end, bool interleaved)
{
	const struct list *objects = &function->objects;

	for (unsigned i = 0; i < objects->count; i++) {
		struct ir_object *object = objects->items[i];

		if (!object->used || !is_per_thread(object) ||
		    object->interleaved != interleaved)
			continue;
		if (ir_is_warp_form(function))
			object->in_frame = object->kind == IR_OBJECT_PRIVATE;
		if (object->in_frame)
			end = place(object, end, 1);
		else if (object->kind == IR_OBJECT_PRIVATE)
			function->private_size += object->size;
	}
	return round_up(end, BASE_ALIGNMENT);
}

void
place_objects(struct ir_function *function)
{
	IR_EACH_VALUE(value, function)
		for (unsigned i = 0; i < value->count; i++)
			if (value->operands[i]->object)
				value->operands[i]->object->used = true;
	place_shared(function);
	function->private_size = 0;
	function->frame_size = place_private(function, 0, false);

	uint64_t end = place_private(function, function->frame_size, true);

	function->private_size += end;
}
