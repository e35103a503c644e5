/*
 * Part of place_probes: find where a variable that was never set decides
 * something.  Programs pass unset values around with no harm, so each value that
 * may come from one gets a bool that says whether it does.  Only a branch, an
 * address or a result in memory has a probe:
 *
 *	int sum;			sum_unset = true;
 *	if (fresh) sum = 0;		if (fresh) sum_unset = false;
 *	out[i] = sum + 1;		probe(sum_unset);
 *
 * A variable that lives in memory is filled with a pattern instead, and what is
 * loaded from it is unset if it is that pattern.
 *
 * Needs:      the marks of prepare_probes.c, ordered blocks, and the sites of
 *             accesses.
 * Guarantees: no mark remains.
 */
#include "config.h"

#include "compiler/probes/probes.h"
#include "image/probe.h"

#define PATTERN ((PROBE_PATTERN & UINT32_MAX) * ((1ULL << 32) + 1))

/* How a value comes from the variable.  Each includes those before it. */
enum taint {
	CLEAN,
	FILL, /* it is the variable's first value */
	COPY,
	COMPUTED,
};

struct follower {
	struct ir_function *function;
	struct ir_value *mark;
	struct ir_object *object; /* that holds the variable, or null */
	unsigned count;		  /* of values before any was added */
	unsigned char *taints;	  /* by id */
	struct ir_value **flags;  /* by id: whether it is unset */
	struct site *declaration;
};

static enum taint
taint_of(const struct follower *f, const struct ir_value *value)
{
	return value->id < f->count ? f->taints[value->id] : CLEAN;
}

static bool
is_fill(const struct follower *f, const struct ir_value *value)
{
	return value->op == IR_STORE && value->space == IR_PRIVATE &&
	    value->site && value->site->size >= sizeof(uint32_t) &&
	    taint_of(f, value->operands[1]) == FILL;
}

static enum taint
derive(const struct follower *f, const struct ir_value *value)
{
	enum taint taint = CLEAN;
	bool fixed = true;

	if (value->op == IR_LOAD)
		return f->object && value->site &&
			value->site->object == f->object &&
			value->site->size >= sizeof(uint32_t)
		    ? COPY
		    : CLEAN;
	if (!ir_is_pure(value))
		return CLEAN;
	for (unsigned i = 0; i < value->count; i++) {
		enum taint operand = taint_of(f, value->operands[i]);

		taint = operand > taint ? operand : taint;
		fixed &=
		    operand == FILL || value->operands[i]->op == IR_CONSTANT;
	}
	if (!taint || (fixed && value->op != IR_PHI))
		return taint;
	if (value->op == IR_PHI || value->op == IR_SELECT ||
	    value->op == IR_BITCAST || ir_has(value, IR_CONVERTS))
		return taint > COPY ? taint : COPY;
	return COMPUTED;
}

static void
spread(struct follower *f)
{
	f->taints[f->mark->id] = FILL;
	for (bool changed = true; changed;) {
		changed = false;
		IR_EACH_VALUE(value, f->function) {
			enum taint taint = derive(f, value);

			if (!f->object && is_fill(f, value) &&
			    (f->object = value->site->object))
				changed = true;
			if (value->id < f->count &&
			    taint > taint_of(f, value)) {
				f->taints[value->id] = taint;
				changed = true;
			}
		}
	}
}

static struct ir_value *
flag_of(const struct follower *f, struct ir_builder *b,
    const struct ir_value *value)
{
	return taint_of(f, value) ? f->flags[value->id]
				  : ir_constant(b, IR_BOOL, false);
}

/* In a && b, an unset a does not matter if b is set and false. */
static struct ir_value *
flag_logic(const struct follower *f, struct ir_builder *b,
    const struct ir_value *value)
{
	struct ir_value *open[2];

	for (unsigned i = 0; i < 2; i++)
		open[i] = ir_binary(b, IR_OR, flag_of(f, b, value->operands[i]),
		    value->op == IR_AND ? value->operands[i]
					: ir_not(b, value->operands[i]));
	return ir_binary(b, IR_AND, open[0], open[1]);
}

static struct ir_value *
make_flag(const struct follower *f, struct ir_value *value)
{
	struct ir_builder b = ir_before(f->function, value->next);
	struct ir_value *flag = NULL;

	if (taint_of(f, value) == FILL)
		return ir_constant(&b, IR_BOOL, true);
	if (value->op == IR_LOAD)
		return ir_with(&b, IR_EQ,
		    ir_reinterpret(&b, value,
			ir_integer_type(value->site->size)),
		    PATTERN);
	if (value->op == IR_SELECT)
		return ir_binary(&b, IR_OR, flag_of(f, &b, value->operands[0]),
		    ir_ternary(&b, IR_SELECT, value->operands[0],
			flag_of(f, &b, value->operands[1]),
			flag_of(f, &b, value->operands[2])));
	for (unsigned i = 0; i < value->count; i++)
		if (taint_of(f, value->operands[i]))
			flag = flag ? ir_binary(&b, IR_OR, flag,
					  flag_of(f, &b, value->operands[i]))
				    : flag_of(f, &b, value->operands[i]);
	if (value->type == IR_BOOL &&
	    (value->op == IR_AND || value->op == IR_OR))
		return ir_binary(&b, IR_AND, flag, flag_logic(f, &b, value));
	return flag;
}

static void
make_flags(struct follower *f)
{
	IR_EACH_VALUE(value, f->function) {
		struct ir_builder b = ir_before(f->function, value);

		if (taint_of(f, value))
			f->flags[value->id] = value->op == IR_PHI
			    ? ir_insert(&b, IR_PHI, IR_BOOL, value->count)
			    : make_flag(f, value);
	}
	IR_EACH_VALUE(phi, f->function) {
		struct ir_builder b = ir_before(f->function, phi);

		for (unsigned i = 0;
		    phi->op == IR_PHI && taint_of(f, phi) && i < phi->count;
		    i++)
			f->flags[phi->id]->operands[i] =
			    flag_of(f, &b, phi->operands[i]);
	}
}

/* A mere copy to the block's own memory may never be read. */
static bool
is_use(const struct follower *f, const struct ir_value *user, unsigned index)
{
	enum taint taint = taint_of(f, user->operands[index]);

	if (user->op == IR_STORE && index == 1 && user->space != IR_GLOBAL)
		return taint == COMPUTED;
	return taint &&
	    (ir_is_access(user) || user->op == IR_BRANCH ||
		user->op == IR_CALL);
}

static void
probe_use(struct follower *f, struct ir_value *user, unsigned index)
{
	struct site *site = insert_probe(f->function, user, SITE_USE,
	    f->flags[user->operands[index]->id]);

	if (!f->declaration)
		f->declaration =
		    insert_probe(f->function, f->mark, SITE_DECLARATION, NULL);
	if (user->op == IR_BRANCH && user->operands[0]->op != IR_PHI)
		site->location = user->operands[0]->location;
	site->variable = f->mark->name + strlen(IR_UNSET_PREFIX);
	site->declaration = f->declaration;
}

static void
follow(struct follower *f)
{
	spread(f);
	make_flags(f);
	IR_EACH_VALUE(value, f->function) {
		struct ir_builder b = ir_before(f->function, value);

		for (unsigned i = 0; i < value->count; i++)
			if (is_use(f, value, i))
				probe_use(f, value, i);
		if (is_fill(f, value))
			value->operands[1] =
			    ir_constant(&b, value->operands[1]->type, PATTERN);
	}
}

void
probe_unset_values(struct ir_function *function)
{
	struct follower f = {.function = function,
	    .count = function->values.count};

	f.taints = ARENA_NEW(function->arena, unsigned char, f.count);
	f.flags = ARENA_NEW(function->arena, struct ir_value *, f.count);
	IR_EACH_VALUE(value, function) {
		struct ir_builder b = ir_before(function, value);

		if (value->op != IR_FUNCTION ||
		    !has_prefix(value->name, IR_UNSET_PREFIX))
			continue;
		memset(f.taints, CLEAN, f.count);
		f.mark = value;
		f.object = NULL;
		f.declaration = NULL;
		follow(&f);
		value->replacement = ir_constant(&b, IR_I32, 0);
	}
}
