/*
 * Part of place_probes: say what each counted site would cost a GPU, in the
 * classes of enum probe_class.  The estimate of heddle profile --gpu weighs them.
 *
 * Our IR keeps loops that nvcc would unroll, and scalar loads that it would
 * join, so this also notes where that would happen.
 */
#include "config.h"

#include <string.h>

#include "compiler/probes/probes.h"
#include "image/probe.h"

/* How far back to follow operands, and how far on to look for a neighbour. */
#define MAX_DEPTH 10
#define MAX_DISTANCE 1024

/* An address, as a constant plus other terms, which grows on each trip. */
struct sum {
	uint64_t constant, terms, step;
};

static bool
is_constant(const struct ir_value *value)
{
	return value->op == IR_CONSTANT;
}

static bool
is_slow_function(const char *name)
{
	static const char *const quick[] = {"fabs", "fmin", "fmax", "copysign",
	    "floor", "ceil", "trunc", "rint", "round"};

	for (size_t i = 0; i < COUNT_OF(quick); i++)
		if (!strcmp(name, quick[i]))
			return false;
	return true;
}

static enum probe_class
class_of_real(const struct ir_value *value)
{
	bool wide = value->type == IR_F64;

	switch (value->op) {
	case IR_FMA:
		return wide ? PROBE_DOUBLE_FMA : PROBE_FLOAT_FMA;
	case IR_FADD:
	case IR_FSUB:
	case IR_FMUL:
		return wide ? PROBE_DOUBLE : PROBE_FLOAT;
	case IR_FUNCTION:
		if (!is_slow_function(value->name))
			return PROBE_INTEGER;
		/* fall through */
	default:
		return wide ? PROBE_SLOW_DOUBLE : PROBE_SLOW_FLOAT;
	}
}

/* PROBE_CLASS_COUNT for what costs a GPU nothing. */
static enum probe_class
class_of(const struct ir_value *value)
{
	switch (value->op) {
	case IR_FADD:
	case IR_FSUB:
	case IR_FMUL:
	case IR_FMA:
	case IR_FDIV:
		return class_of_real(value);
	case IR_FUNCTION:
		return ir_is_float(value->type) ? class_of_real(value)
						: PROBE_INTEGER;
	case IR_UDIV:
	case IR_UREM:
	case IR_SDIV:
	case IR_SREM:
		return is_constant(value->operands[1]) ? PROBE_INTEGER
						       : PROBE_DIVISION;
	case IR_CONVERT:
	case IR_CONVERT_SIGNED:
		return ir_is_float(value->type) ? PROBE_CONVERSION
						: PROBE_CLASS_COUNT;
	case IR_TO_SIGNED:
	case IR_TO_UNSIGNED:
		return PROBE_CONVERSION;
	case IR_ADD:
	case IR_SHL:
	case IR_MUL:
	case IR_OFFSET:
		return is_constant(value->operands[1]) ? PROBE_INDEX
						       : PROBE_INTEGER;
	case IR_LOAD:
	case IR_STORE:
	case IR_ATOMIC:
		return value->site ? PROBE_ACCESS : PROBE_CLASS_COUNT;
	case IR_SHUFFLE:
		return PROBE_SHUFFLE;
	case IR_BARRIER:
		return PROBE_BLOCK_BARRIER;
	case IR_MATRIX:
		return PROBE_MATRIX;
	case IR_FNEG:
	case IR_BITCAST:
	case IR_TO_POINTER:
	case IR_TO_ADDRESS:
	case IR_RESULT:
	case IR_PROBE:
	case IR_YIELD:
	case IR_SYNC_WARP:
		return PROBE_CLASS_COUNT;
	default:
		return PROBE_INTEGER;
	}
}

static unsigned *
mix_of(struct ir_function *function, struct site *site)
{
	if (!site->mix)
		site->mix =
		    ARENA_NEW(function->arena, unsigned, PROBE_CLASS_COUNT);
	return site->mix;
}

void
probe_note_operation(struct ir_function *function, struct site *line,
    const struct ir_value *value)
{
	enum probe_class class = class_of(value);

	if (class != PROBE_CLASS_COUNT)
		mix_of(function, line)[class]++;
}

static uint64_t
signed_bits(const struct ir_value *constant)
{
	return constant->type == IR_I32 ? (uint64_t)(int32_t)ir_bits(constant)
					: ir_bits(constant);
}

/* By how much a phi of the loop's header grows on each trip, if that is fixed. */
static uint64_t
step_of(const struct ir_value *phi, const struct ir_loop *loop)
{
	for (unsigned i = 0; loop && phi->op == IR_PHI &&
	    phi->block == loop->header && i < phi->count;
	    i++) {
		const struct ir_value *next = phi->operands[i];

		if ((next->op == IR_ADD || next->op == IR_OFFSET) &&
		    next->operands[0] == phi && is_constant(next->operands[1]))
			return signed_bits(next->operands[1]);
	}
	return 0;
}

/* LLVM writes a sum with no carry as an "or". */
static void
add_terms(struct sum *sum, const struct ir_value *value, uint64_t scale,
    const struct ir_loop *loop, unsigned depth)
{
	enum ir_op op = depth < MAX_DEPTH ? value->op : IR_UNDEFINED;
	struct ir_value *const *operands = value->operands;

	if (op == IR_CONSTANT) {
		sum->constant += scale * signed_bits(value);
	} else if (op == IR_ADD || op == IR_OFFSET || op == IR_OR ||
	    op == IR_CONVERT || op == IR_CONVERT_SIGNED) {
		for (unsigned i = 0; i < value->count; i++)
			add_terms(sum, operands[i], scale, loop, depth + 1);
	} else if ((op == IR_MUL || op == IR_SHL) && is_constant(operands[1])) {
		uint64_t factor = signed_bits(operands[1]);

		add_terms(sum, operands[0],
		    op == IR_MUL ? scale * factor : scale << factor % 64, loop,
		    depth + 1);
	} else {
		uint64_t name =
		    op == IR_OBJECT ? ~(uint64_t)value->object->id : value->id;

		sum->terms += scale * (name * name * name + 1);
		sum->step += scale * step_of(value, loop);
	}
}

static struct sum
address_of(const struct ir_value *access)
{
	struct sum sum = {0};

	add_terms(&sum, access->operands[0], 1, access->block->loop, 0);
	return sum;
}

/* Whether the thread also loads the word beside it, now or on the next trip. */
static bool
has_neighbour(const struct ir_value *load)
{
	struct sum own = address_of(load);
	uint64_t size = load->site->size;
	unsigned seen = 0;

	for (const struct ir_value *other = load->block->first;
	    other && own.step != size && seen++ < MAX_DISTANCE;
	    other = other->next) {
		if (other->op != IR_LOAD || other->space != load->space)
			continue;

		struct sum sum = address_of(other);

		if (sum.terms == own.terms &&
		    (sum.constant - own.constant == size ||
			own.constant - sum.constant == size))
			return true;
	}
	return own.step == size;
}

static bool
is_global_load(const struct ir_value *value)
{
	return value->op == IR_LOAD && value->site && value->space != IR_SHARED;
}

static bool
follows_load(const struct ir_value *value, const struct ir_block *block,
    unsigned depth)
{
	if (value->block != block || value->op == IR_PHI || depth == MAX_DEPTH)
		return false;
	for (unsigned i = 0; i < value->count; i++)
		if (is_global_load(value->operands[i]) ||
		    follows_load(value->operands[i], block, depth + 1))
			return true;
	return false;
}

/*
 * nvcc unrolls a loop with a fixed step, and the loads of four trips then overlap,
 * unless something holds them in order.
 */
static bool
overlaps_trips(const struct ir_function *function, const struct ir_loop *loop)
{
	bool counted = false;

	IR_EACH_VALUE(value, function) {
		if (!loop || !ir_in_loop(value->block, loop))
			continue;
		if (value->op == IR_BARRIER ||
		    (value->op == IR_STORE && value->site &&
			value->space != IR_SHARED))
			return false;
		counted |= step_of(value, loop) != 0;
	}
	return counted;
}

void
probe_note_accesses(struct ir_function *function, struct ir_block *block)
{
	bool waited = false;

	for (struct ir_value *value = block->first; value;
	    value = value->next) {
		struct site *site = value->site;

		if (!site || !ir_is_access(value))
			continue;
		if (value->op == IR_ATOMIC)
			mix_of(function, site)[PROBE_REAL] =
			    ir_is_float(value->type);
		else if (value->op == IR_LOAD && value->space == IR_SHARED)
			mix_of(function, site)[PROBE_JOINED] =
			    site->width == sizeof(float) &&
			    !site->is_volatile && has_neighbour(value);
		if (!is_global_load(value) ||
		    (waited && !follows_load(value, block, 0)))
			continue;
		waited = true;
		mix_of(function, site)[PROBE_WAIT] =
		    overlaps_trips(function, block->loop) ? 1 : 4;
	}
}
