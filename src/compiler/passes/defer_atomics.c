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

/* Whether the value could tell when another block's atomics have landed. */
static bool
may_order(const struct ir_value *value)
{
	return value->op == IR_FENCE || value->op == IR_CALL ||
	    (ir_is_global_access(value) &&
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
		if (ir_is_global_access(value))
			*(can_defer(value, type) ? &counters : &others) |=
			    origins_of(origins, value->operands[0]);
	}
	if (!counters || counters & others ||
	    (counters | others) & ORIGIN_ANYWHERE)
		return 0;
	IR_EACH_VALUE(value, function)
		if (can_defer(value, type))
			value->flags |= IR_DEFERRED;
	function->apart_words = (counters | others) & ~ORIGIN_SEGMENTS;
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
