/*
 * Print operations on scalars: all of a thread's code, and a warp's uniform
 * code and its loops over lanes.
 */
#include "config.h"

#include "compiler/emit/emit.h"

/* The most that cl/base.cl has a type for. */
#define MAX_ALIGNMENT 16

static void
emit_access_type(struct emitter *e, const struct ir_value *access)
{
	enum ir_type type = ir_access_type(access);
	unsigned alignment = ir_size(type);

	/* More alignment lets a GPU's driver merge neighbouring accesses. */
	if (!e->warp_form && access->alignment > alignment &&
	    (access->space == IR_GLOBAL || access->space == IR_SHARED))
		alignment = access->alignment > MAX_ALIGNMENT
		    ? MAX_ALIGNMENT
		    : access->alignment;
	if (access->flags & IR_VOLATILE)
		emit(e, "volatile ");
	else if (access->op == IR_LOAD && !ir_is_own_space(access->space) &&
	    !e->vector && e->function->uses & IR_USES_DEVICE_FENCES)
		emit(e, "HD_FENCED ");
	emit(e, "hd_%s_%u", emit_type_name(type, false, false), alignment);
}

static void
emit_access(struct emitter *e, const struct ir_value *access)
{
	static const char *const spaces[] = {
	    [IR_GLOBAL] = "global",
	    [IR_SHARED] = "local",
	    [IR_PRIVATE] = "private",
	};
	bool loads = access->op == IR_LOAD;
	bool is_volatile = access->flags & IR_VOLATILE;

	if (access->op == IR_LOAD_CONSTANT) {
		emit(e, "HD_LOAD_CONSTANT(");
		emit_access_type(e, access);
		emit_template(e, access, ", $0)", false);
		return;
	}
	if (access->space == IR_GENERIC && !e->warp_form) {
		emit(e, "HD_%s%s(", is_volatile ? "VOLATILE_" : "",
		    loads ? "LOAD" : "STORE");
		emit_access_type(e, access);
		emit_template(e, access, loads ? ", $0)" : ", $0, $1)", false);
		return;
	}
	if (is_volatile && !ir_is_own_space(access->space)) {
		emit(e,
		    loads ? "HD_WATCH((__global " : "HD_PUBLISH((__global ");
		emit_access_type(e, access);
		emit_template(e, access, loads ? " *)$0)" : " *)$0, $1)",
		    false);
		return;
	}
	emit(e, "*(__%s ", spaces[e->warp_form ? IR_GLOBAL : access->space]);
	emit_access_type(e, access);
	emit_template(e, access, loads ? " *)$0" : " *)$0 = $1", false);
}

/* In the warp form, nothing else runs in a block's shared or private memory. */
static void
emit_atomic(struct emitter *e, const struct ir_value *atomic)
{
	/* In the thread form, and in the warp form. */
	static const char *const spaces[][2] = {
	    [IR_GLOBAL] = {"global", "global"},
	    [IR_SHARED] = {"shared", "plain"},
	    [IR_PRIVATE] = {"private", "plain"},
	    [IR_GENERIC] = {"generic", "global"},
	};

	if (atomic->flags & IR_DEFERRED) {
		emit(e,
		    ir_is_float(atomic->type) ? "HD_DEFER_REAL" : "HD_DEFER");
		emit_template(e, atomic,
		    ir_is_indexed_atomic(atomic) ? "($0 + (int)$3 * $Il, $1)"
						 : "($0, $1)",
		    false);
		return;
	}
	emit_template(e, atomic, "hd_atomic_$C_$N_", false);
	emit(e, "%s(%s%s", spaces[atomic->space][e->warp_form],
	    e->warp_form ? "(__global uchar *)" : "",
	    !e->warp_form && atomic->space == IR_GENERIC ? "cx, " : "");
	if (emit_by_index(atomic))
		emit_template(e, atomic, "($0 + at * $Il)", false);
	else
		emit_template(e, atomic,
		    ir_is_indexed_atomic(atomic) ? "($0 + (int)$3 * $Il)"
						 : "$0",
		    false);
	emit_template(e, atomic, ", $1, $2)", false);
}

static void
emit_call(struct emitter *e, const struct ir_value *call)
{
	bool is_opencl = call->op == IR_FUNCTION;

	emit(e, is_opencl ? "%s(" : "hd_%s(cx", emit_name_of(call));
	for (unsigned i = 0; i < call->count; i++) {
		enum ir_type type = call->operands[i]->type;
		char operand[] = {'$', (char)('0' + i), '\0'};

		if (i || !is_opencl)
			emit(e, ", ");
		if (is_opencl && !ir_is_float(type))
			emit(e, "(%s)", emit_type_name(type, true, false));
		emit_template(e, call, operand, false);
	}
	emit(e, ")");
}

static const char *
template_of(const struct emitter *e, const struct ir_value *value)
{
	static const char *const to_pointer[] = {
	    [IR_GLOBAL] = "HD_GLOBAL($0)",
	    [IR_SHARED] = "HD_SHARED($0)",
	    [IR_PRIVATE] = "HD_PRIVATE($0)",
	    [IR_GENERIC] = "$0",
	};
	static const char *const logical[IR_OP_COUNT] = {
	    [IR_AND] = "$0 && $1",
	    [IR_OR] = "$0 || $1",
	    [IR_XOR] = "$0 != $1",
	};
	static const char *const to_address[] = {
	    [IR_NO_SPACE] = "$0",
	    [IR_GLOBAL] = "HD_GLOBAL_ADDRESS($0)",
	    [IR_SHARED] = "HD_SHARED_ADDRESS($0)",
	    [IR_PRIVATE] = "HD_PRIVATE_ADDRESS($0)",
	    [IR_GENERIC] = "$0",
	};

	if (value->flags & IR_INPUT)
		return "HD_INPUT($0)";
	if (value->op == IR_TO_POINTER)
		return e->warp_form ? "(ulong)HD_GLOBAL($0)"
				    : to_pointer[value->space];
	if (value->op == IR_TO_ADDRESS)
		return to_address[e->warp_form ? IR_GLOBAL
					       : value->operands[0]->space];
	/* An array may start at 0, and a loop step below it before it ends. */
	if (value->op == IR_LT && !e->warp_form &&
	    value->operands[0]->type == IR_POINTER &&
	    ir_is_own_space(value->operands[0]->space))
		return "(int)($0 - $1) < 0";
	/* With & and |, NVIDIA's compiler keeps bools in integer registers. */
	if (value->type == IR_BOOL && !e->warp_form && logical[value->op])
		return logical[value->op];
	/* Drivers reduce the strength of signed indices more readily. */
	if (value->op == IR_CONVERT && value->flags & IR_NOT_NEGATIVE &&
	    !e->vector)
		return emit_templates[IR_CONVERT_SIGNED].scalar;
	/*
 * Signed arithmetic tells the driver that a result does not wrap.  A
 * vector's scalar may stand for a lane that is not active, where it may.
 */
	if (!(value->flags & IR_NO_SIGNED_WRAP) || e->vector)
		return emit_templates[value->op].scalar;
	if (value->op == IR_SHL)
		return "($S)$0 * (($S)1 << $1)";
	if (value->op == IR_MUL)
		return "($S)$0 * ($S)$1";
	return value->op == IR_ADD ? "($S)$0 + ($S)$1" : "($S)$0 - ($S)$1";
}

void
emit_scalar_expression(struct emitter *e, const struct ir_value *value)
{
	if (value->op == IR_PHI) {
		emit(e, "%s", emit_home_of(value->block));
		emit_variable(e, value, 'p');
		return;
	}
	if (value->op == IR_LOAD || value->op == IR_LOAD_CONSTANT ||
	    value->op == IR_STORE)
		emit_access(e, value);
	else if (value->op == IR_ATOMIC)
		emit_atomic(e, value);
	else if (value->op == IR_FUNCTION || value->op == IR_CALL)
		emit_call(e, value);
	else
		emit_template(e, value, template_of(e, value), false);
}

void
emit_scalar(struct emitter *e, const struct ir_value *value)
{
	if (value->site) {
		emit_probed(e, value, emit_scalar);
		return;
	}
	if (emit_results(e, value))
		return;
	emit_begin(e, value);
	emit_scalar_expression(e, value);
	emit_end(e, value);
}

static void
emit_edge(struct emitter *e, const struct ir_block *from,
    const struct ir_block *to, const char *indent)
{
	unsigned index = ir_pred_index(to, from);

	IR_EACH_PHI(phi, to) {
		emit(e, "%s%sp%u = ", indent, emit_home_of(to), phi->id);
		emit_value(e, phi->operands[index]);
		emit(e, ";\n");
	}
	if (ir_part_of(e->function, from->last) ==
	    ir_part_of(e->function, to->first))
		emit(e, "%sgoto b%u;\n", indent, to->index);
	else
		emit(e, "%sreturn %u;\n", indent, emit_entry_before(to->first));
}

void
emit_scalar_branch(struct emitter *e, const struct ir_block *block)
{
	if (block->succ_count == 2) {
		emit_template(e, block->last,
		    block->last->flags & IR_INNER_EXIT
			? "\tif (HD_LOOP_TEST($0)) {\n"
			: "\tif ($0) {\n",
		    false);
		emit_edge(e, block, block->succs[0], "\t\t");
		emit(e, "\t}\n");
	}
	emit_edge(e, block, block->succs[block->succ_count - 1], "\t");
}
