/*
 * Print one operation of a warp, on vectors where it varies.  The lanes that
 * are active are the bits of the variable mask, which is never zero.
 *
 * Needs: ramps lowered.
 */
#include "config.h"

#include <inttypes.h>

#include "compiler/emit/emit.h"

static bool
defers_count(const struct ir_value *value)
{
	return value->flags & IR_DEFERRED && !ir_is_float(value->type);
}

/* For what has no vector equivalent: the scalar code, on each active lane. */
static void
emit_by_lane(struct emitter *e, const struct ir_value *value)
{
	bool has_result = value->uses;

	if (has_result) {
		emit_begin(e, value);
		emit(e, "0;\n");
	}
	emit(e, "\t{\n");
	for (unsigned i = 0; i < value->count; i++) {
		const struct ir_value *operand = value->operands[i];

		if (!emit_as_vector(e, operand) ||
		    (emit_by_index(value) && i == value->count - 1))
			continue;
		if (operand->type == IR_BOOL)
			emit(e, "\t\tvbool t%u = {", i);
		else
			emit(e, "\t\tLANES(%s) t%u = {",
			    emit_type_name(operand->type, false, false), i);
		emit_value(e, operand);
		emit(e, "};\n");
	}
	if (has_result)
		emit_template(e, value, "\t\tLANES($T) result = {0};\n", false);
	e->by_lane = value;
	/* Prefetch first, or each locked instruction waits for its miss. */
	if (ir_is_indexed_atomic(value) && value->space == IR_GLOBAL &&
	    !defers_count(value)) {
		if (value->flags & IR_DEFERRED)
			emit(e, "\t\tif (HD_ADDS_REALS_NOW)\n");
		emit_template(e, value,
		    "\t\t{ EACH_LANE_FAST(lane, mask, HV_CLAIM($0 + (int)$3 * $Il)) }\n",
		    false);
	}
	if (emit_by_index(value))
		emit_template(e, value, "\t\tEACH_INDEX(lane, at, $3, ", true);
	else
		emit(e, "\t\t%s(lane, ",
		    value->op == IR_ATOMIC ? "EACH_LANE_FAST" : "EACH_LANE");
	emit(e, "mask,\n\t\t    %s", has_result ? "result.lanes[lane] = " : "");
	emit_scalar_expression(e, value);
	e->by_lane = NULL;
	emit(e, ");\n");
	if (has_result)
		emit(e, "\t\tv%u = result.vector;\n", value->id);
	emit(e, "\t}");
	emit_end(e, value);
}

static const char *
indexed_template(const struct ir_value *access)
{
	bool loads = access->op == IR_GATHER;

	if (access->flags & IR_WALKS)
		return access->flags & IR_SPACED
		    ? "_spaced_walk($u0, $u1"
		    : "_strided_walk($u0, $u1, $u2, $I";
	if (access->flags & IR_STRIDED && loads)
		return "_strided($u0, $u1, $u2, $I";
	if (access->flags & IR_STRIDED)
		return ir_is_own_space(access->space)
		    ? "_strided(true, $u0, $u2, $u3, $I"
		    : "_strided(false, $u0, $u2, $u3, $I";
	if (access->flags & IR_TILED)
		return loads
		    ? "_tiled($u0, $u1, $u2, $u3, $u4, $u5, $u6, $I"
		    : "_tiled(HV_SPARE, $u0, $u2, $u3, $u4, $u5, $u6, $u7, $I";
	if (access->flags & IR_SPACED)
		return loads ? "_spaced($u0, $u1" : "_spaced(false, $u0, $u2";
	if (access->flags & IR_CROSSED && !loads &&
	    ir_is_own_space(access->space))
		return "_crossed_own($u0, $u2";
	if (access->flags & IR_CROSSED)
		return loads ? "_crossed($u0, $u1" : "_crossed($u0, $u2";
	if (access->flags & IR_OFTEN_REGULAR)
		return loads ? "_near($u0, AS(vint, $1), $I"
			     : "_near($u0, AS(vint, $2), $I";
	return loads ? "($u0, AS(vint, $1), $I" : "($u0, AS(vint, $2), $I";
}

/* The library has only integer accesses, so floats are cast to their bits. */
static void
emit_access(struct emitter *e, const struct ir_value *access)
{
	enum ir_type type = ir_access_type(access);
	const char *name = ir_type_name(ir_integer_type(ir_size(type)));
	const char *bits =
	    emit_type_name(ir_integer_type(ir_size(type)), false, true);
	const char *rest = "($0";
	unsigned stored = access->op == IR_STORE_RAMP ? access->count - 1
						      : access->type == IR_VOID;

	if (access->type != IR_VOID)
		emit_template(e, access, "AS($T, ", true);
	if (access->op == IR_LOAD_RAMP) {
		emit(e, "hv_load_%s_by_%" PRId64, name,
		    ir_stride(access) / ir_size(type));
		rest = "($u0, $u1";
	} else if (access->op == IR_STORE_RAMP) {
		emit(e, "hv_store_%s", name);
		if (access->count > 2)
			emit(e, "_by_%u", access->count - 1);
		else if (ir_is_own_space(access->space))
			emit(e, "_own");
		rest = "($u0";
	} else if (access->op == IR_GATHER || access->op == IR_SCATTER) {
		emit(e, "hv_%s_%s",
		    access->op == IR_GATHER ? "gather" : "scatter", name);
		rest = indexed_template(access);
	} else if (emit_as_vector(e, access->operands[0])) {
		emit(e, "hv_%s_each_%s",
		    access->op == IR_LOAD ? "load" : "store", name);
	} else {
		emit(e, "hv_store_one_%s", name);
		rest = "($u0";
	}
	emit_template(e, access, rest, true);
	if (access->flags & IR_WALKS)
		emit(e, ", words%u, &run%u", access->id, access->id);
	for (unsigned i = 1; i <= stored; i++) {
		emit(e, ", AS(%s, ", bits);
		emit_widened(e, access->operands[i]);
		emit(e, ")");
	}
	emit(e, stored ? ", mask)" : ", mask))");
}

static void
emit_function(struct emitter *e, const struct ir_value *call)
{
	emit_template(e, call, "AS($T, ", true);
	emit(e, "HV_MAP%u(", call->count);
	emit_template(e, call, "$S, $C", true);
	for (unsigned i = 0; i < call->count; i++) {
		emit(e, ", AS(%s, ",
		    emit_type_name(call->operands[i]->type, true, true));
		emit_widened(e, call->operands[i]);
		emit(e, ")");
	}
	emit(e, "))");
}

/*
 * Repeating a comparison of this block beats expanding its lane mask.  But a warp
 * that splits may pause in between, and the operands are not saved.
 */
static void
emit_select(struct emitter *e, const struct ir_value *select)
{
	const struct ir_value *condition = select->operands[0];

	if (!emit_as_vector(e, condition)) {
		emit_template(e, select, "$u0 ? $1 : $2", true);
		return;
	}

	bool repeats = ir_is_comparison(condition) &&
	    condition->block == select->block && !e->function->split_cause;

	emit(e, "%s(%s, ", repeats ? "SELECT" : "CHOOSE",
	    emit_type_name(ir_integer_type(ir_size(select->type)), true, true));
	if (repeats)
		emit_template(e, condition,
		    emit_templates[condition->op].vector, true);
	else
		emit_template(e, select, "$0", true);
	emit_template(e, select, ", $1, $2)", true);
}

/* For a division whose divisor is uniform; null for any other value. */
static const char *
uniform_division(const struct emitter *e, const struct ir_value *value)
{
	static const char *const templates[IR_OP_COUNT] = {
	    [IR_UDIV] = "hv_udiv_$N_by($0, $u1)",
	    [IR_UREM] = "hv_urem_$N_by($0, $u1)",
	    [IR_SDIV] = "hv_sdiv_$N_by($0, $u1)",
	    [IR_SREM] = "hv_srem_$N_by($0, $u1)",
	};
	const char *template = templates[value->op];

	/* As a call, the driver leaves it in its branch. */
	if (value->flags & IR_RARE)
		template = value->op == IR_UREM ? "hv_urem_$N_rarely($0, $u1)"
						: "hv_srem_$N_rarely($0, $u1)";
	return template && !emit_as_vector(e, value->operands[1]) ? template
								  : NULL;
}

static const char *
sync_template(const struct emitter *e, const struct ir_value *value)
{
	bool varies = emit_as_vector(e, value);

	switch (value->op) {
	case IR_SHUFFLE:
		if (!varies)
			return "hv_broadcast($1, $u2, mask)";
		return "hv_shuffle($1, HV_SOURCE($C, $2, $3), mask)";
	case IR_BALLOT:
		return varies ? "$0 & SPLAT(vuint, $1 & mask)"
			      : "$u0 & $1 & mask";
	default:
		return "mask";
	}
}

static bool
touches_vectors(const struct emitter *e, const struct ir_value *value)
{
	if (value->type != IR_VOID)
		return emit_as_vector(e, value);
	for (unsigned i = 0; i < value->count; i++)
		if (emit_as_vector(e, value->operands[i]))
			return true;
	return value->op == IR_STORE_RAMP || value->op == IR_SCATTER ||
	    value->op == IR_CALL;
}

/* Lanes that update one global word need only one atomic between them. */
static bool
is_combined(const struct emitter *e, const struct ir_value *value)
{
	return value->op == IR_ATOMIC && !ir_is_indexed_atomic(value) &&
	    !emit_as_vector(e, value->operands[0]);
}

static void
emit_expression(struct emitter *e, const struct ir_value *value)
{
	const char *template = emit_templates[value->op].vector;

	if (ir_class_of(value) == IR_SYNC) {
		if (value->pause)
			emit(e, "met ? HV_RESULT%s : ",
			    emit_as_vector(e, value) ? "S" : "");
		emit_template(e, value, sync_template(e, value), true);
	} else if (value->op == IR_FIRST_VALUE || value->op == IR_ANY) {
		emit_template(e, value, template, true);
	} else if (value->op == IR_PHI || !touches_vectors(e, value)) {
		emit_scalar_expression(e, value);
	} else if (is_combined(e, value) && defers_count(value)) {
		emit_template(e, value, "HD_DEFER($u0, hv_total($1, mask))",
		    true);
	} else if (is_combined(e, value)) {
		emit_template(e, value, "hv_atomic_$C_$N($u0, $1, $2, mask, ",
		    true);
		emit(e, value->space == IR_SHARED ? "true)" : "false)");
	} else if (ir_class_of(value) != IR_PURE) {
		emit_access(e, value);
	} else if (value->op == IR_FUNCTION) {
		emit_function(e, value);
	} else if (value->op == IR_SELECT) {
		emit_select(e, value);
	} else if (uniform_division(e, value)) {
		emit_template(e, value, uniform_division(e, value), true);
	} else if (ir_is_comparison(value)) {
		emit(e, "BITS(");
		emit_template(e, value, template, true);
		emit(e, ")");
	} else {
		emit_template(e, value, template, true);
	}
}

void
emit_vector(struct emitter *e, const struct ir_value *value)
{
	if (value->site) {
		emit_probed(e, value, emit_vector);
		return;
	}
	/* The lanes are in step already. */
	if (value->op == IR_SYNC_WARP || emit_results(e, value))
		return;
	if (touches_vectors(e, value) && !is_combined(e, value) &&
	    (value->op == IR_ATOMIC || value->op == IR_CALL ||
		value->op == IR_SPACE)) {
		emit_by_lane(e, value);
		return;
	}
	if (value->flags & IR_QUEUED) {
		emit_begin(e, value);
		emit_template(e, value, "HV_PREFETCH(HV_QUEUE_LINE, $0, $I)",
		    false);
		emit_end(e, value);
		return;
	}
	if (value->flags & IR_DEFERRED && !defers_count(value))
		emit_template(e, value, "\tHD_SETTLE_REAL($0);\n", false);
	emit_begin(e, value);
	emit_expression(e, value);
	emit_end(e, value);
}
