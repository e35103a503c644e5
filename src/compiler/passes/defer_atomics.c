/*
 * Let a worker gather the atomicAdds whose results nobody takes, and
 * apply them later.  Cores then rarely fight over a counter's cache line.
 *
 * Before:	atomicAdd(&bins[in[i]], 1);
 * After:	pending[&bins[in[i]]] += 1;	in a table of cl/deferred.cl
 *
 * Floats and doubles are kept one by one, in cl/deferred_reals.cl.
 *
 * No thread can tell, if the kernel has nothing that orders it with another
 * block, and reaches the counters in no other way.  For that, each of its
 * global pointers must come from a parameter or a segment, and the runtime
 * sees that those parameters point into different allocations (HD_APART).
 *
 * Needs:      address spaces.
 * Guarantees: those atomics are IR_DEFERRED, and have deferred_size bytes, or
 *             deferred_real_size.
 */
#include "config.h"

#include "compiler/passes/passes.h"

/*
 * Where a pointer may come from, as a set of 64 bits:
 *
 *	0 to 61		that 8-byte word of the parameters
 *	62		a segment
 *	63		anywhere else
 */
#define PARAMETER_WORDS 62
#define SEGMENTS ((uint64_t)1 << 62)
#define ANYWHERE ((uint64_t)1 << 63)

static uint64_t
origins_of(const struct ir_value *pointer, const uint64_t *origins)
{
	const struct ir_value *first =
	    pointer->op == IR_TO_POINTER ? pointer->operands[0] : NULL;
	uint64_t all = 0;

	if (first && first->op == IR_SEGMENT)
		return SEGMENTS;
	if (first && first->op == IR_PARAMETER &&
	    ir_parameter_offset(first) / 8 < PARAMETER_WORDS)
		return (uint64_t)1 << ir_parameter_offset(first) / 8;
	if (pointer->op != IR_OFFSET && pointer->op != IR_PHI &&
	    pointer->op != IR_SELECT)
		return ANYWHERE;
	for (unsigned i = 0; i < pointer->count; i++) {
		const struct ir_value *operand = pointer->operands[i];

		if (operand->type == IR_POINTER)
			all |= operand->block ? origins[operand->id] : ANYWHERE;
	}
	return all;
}

static const uint64_t *
find_origins(const struct ir_function *function)
{
	uint64_t *origins =
	    ARENA_NEW(function->arena, uint64_t, function->values.count);

	for (bool changed = true; changed;) {
		changed = false;
		IR_EACH_VALUE(value, function) {
			if (value->type != IR_POINTER)
				continue;

			uint64_t found = origins_of(value, origins);

			changed |= found != origins[value->id];
			origins[value->id] = found;
		}
	}
	return origins;
}

static bool
is_global(const struct ir_value *value)
{
	return ir_is_access(value) &&
	    (value->space == IR_GLOBAL || value->space == IR_GENERIC);
}

/* Whether the value could tell when another block's atomics have landed. */
static bool
may_order(const struct ir_value *value)
{
	return value->op == IR_FENCE || value->op == IR_CALL ||
	    (is_global(value) &&
		(value->flags & IR_VOLATILE ||
		    (value->op == IR_ATOMIC && value->uses)));
}

static bool
can_defer(const struct ir_value *value, enum ir_type type)
{
	return ir_is_atomic(value, IR_ATOMIC_ADD) &&
	    value->space == IR_GLOBAL && value->type == type;
}

/* Returns their size, or 0. */
static unsigned
defer_all(struct ir_function *function, const uint64_t *origins,
    enum ir_type type)
{
	uint64_t counters = 0, others = 0;

	IR_EACH_VALUE(value, function) {
		if (!is_global(value))
			continue;

		const struct ir_value *pointer = value->operands[0];

		*(can_defer(value, type) ? &counters : &others) |=
		    pointer->block ? origins[pointer->id] : ANYWHERE;
	}
	if (!counters || counters & others || (counters | others) & ANYWHERE)
		return 0;
	IR_EACH_VALUE(value, function)
		if (can_defer(value, type))
			value->flags |= IR_DEFERRED;
	function->apart_words = (counters | others) & ~SEGMENTS;
	return ir_size(type);
}

void
defer_atomics(struct ir_function *function)
{
	if (function->probes || !ir_find(function, IR_ATOMIC))
		return;
	IR_EACH_VALUE(value, function)
		if (may_order(value))
			return;

	const uint64_t *origins = find_origins(function);

	function->deferred_size = defer_all(function, origins, IR_I32);
	if (!function->deferred_size)
		function->deferred_size = defer_all(function, origins, IR_I64);
	function->deferred_real_size = defer_all(function, origins, IR_F32);
	if (!function->deferred_real_size)
		function->deferred_real_size =
		    defer_all(function, origins, IR_F64);
}
