/*
 * Store the lanes' copies of a private array element by element, so that when
 * all lanes use the same index they touch one vector.  With lanes A and B:
 *
 * Before:	A0 A1 A2 B0 B1 B2	a[i] is at a + 12 * lane + 4 * i
 * After:	A0 B0 A1 B1 A2 B2	a[i] is at a + 4 * lane + 8 * i
 *
 * This is for arrays whose pointers are only offset, compared, chosen among
 * themselves, loaded and stored.  Those pointers become plain numbers, ORIGIN
 * plus the old offset, and each access works the real address out from that.
 * An element is as wide as the narrowest access, and wider ones are split.
 *
 * Needs:      address spaces.
 * Guarantees: those objects are interleaved.
 */
#include "config.h"

#include "compiler/passes/passes.h"

/* Splitting an access any finer would cost more than the gather it saves. */
#define MAX_PIECES 4
/* Not zero, so that a pointer just below an array still compares as less. */
#define ORIGIN ((uint64_t)1 << 32)

struct candidate {
	bool refused;
	unsigned narrowest; /* of its accesses, in bytes */
	unsigned widest;
};

struct interleaver {
	struct ir_function *function;
	struct ir_object **roots;     /* by value */
	struct candidate *candidates; /* by object */
	unsigned known;		      /* values made later have no root */
};

static struct ir_object *
root_of(const struct interleaver *in, const struct ir_value *value)
{
	if (value->object)
		return value->object->kind == IR_OBJECT_PRIVATE ? value->object
								: NULL;
	return value->id < in->known ? in->roots[value->id] : NULL;
}

static void
find_roots(struct interleaver *in)
{
	for (bool changed = true; changed;) {
		changed = false;
		IR_EACH_VALUE(value, in->function) {
			if (value->type != IR_POINTER)
				continue;
			for (unsigned i = 0;
			    i < value->count && !in->roots[value->id]; i++) {
				in->roots[value->id] =
				    root_of(in, value->operands[i]);
				changed |= in->roots[value->id] != NULL;
			}
		}
	}
}

static bool
mixes_objects(const struct interleaver *in, const struct ir_value *user,
    const struct ir_object *root)
{
	for (unsigned i = 0; i < user->count; i++) {
		const struct ir_value *operand = user->operands[i];

		if (operand->type == IR_POINTER &&
		    operand->op != IR_UNDEFINED && root_of(in, operand) != root)
			return true;
	}
	return false;
}

static void
judge_use(struct interleaver *in, const struct ir_value *user,
    const struct ir_object *root)
{
	struct candidate *candidate = &in->candidates[root->id];

	if (user->op != IR_LOAD && user->op != IR_STORE) {
		candidate->refused |= mixes_objects(in, user, root) ||
		    (user->type != IR_POINTER && !ir_is_comparison(user));
		return;
	}

	unsigned size = ir_size(ir_access_type(user));

	if (!candidate->narrowest || size < candidate->narrowest)
		candidate->narrowest = size;
	if (size > candidate->widest)
		candidate->widest = size;
}

static void
split_access(struct interleaver *in, struct ir_value *access, unsigned size)
{
	struct ir_builder b = ir_before(in->function, access);
	struct ir_access pieces = {access->operands[0],
	    ir_size(ir_access_type(access)), size, size, access->flags};

	if (access->op == IR_LOAD)
		access->replacement = ir_load(&b, access->type, pieces);
	else
		ir_store(&b, access->operands[1], pieces);
	ir_remove(access);
}

/* Pointers into the object count from ORIGIN; the access places them. */
static void
spread_access(struct interleaver *in, struct ir_value *access,
    struct ir_object *object)
{
	struct ir_builder b = ir_before(in->function, access);
	struct ir_value *address = ir_leaf(&b, IR_OBJECT, IR_POINTER, 0);
	struct ir_value *lanes = ir_leaf(&b, IR_LANE_COUNT, IR_I32, 0);
	struct ir_value *lane = ir_leaf(&b, IR_LANE, IR_I32, 0);
	struct ir_value *offset =
	    ir_unary(&b, IR_CONVERT, IR_I32, access->operands[0]);

	offset = ir_binary(&b, IR_MUL, offset, lanes);
	lane = ir_with(&b, IR_MUL, lane, in->candidates[object->id].narrowest);
	address->object = object;
	address = ir_binary(&b, IR_OFFSET, address,
	    ir_resize(&b, offset, IR_I64, true));
	access->operands[0] = ir_binary(&b, IR_OFFSET, address,
	    ir_resize(&b, lane, IR_I64, true));
	access->space = IR_PRIVATE;
}

static void
analyze(struct interleaver *in)
{
	in->known = in->function->values.count;
	in->roots =
	    ARENA_NEW(in->function->arena, struct ir_object *, in->known);
	find_roots(in);
}

static struct ir_object *
interleaved_target(const struct interleaver *in, const struct ir_value *access)
{
	struct ir_object *root =
	    ir_is_access(access) ? root_of(in, access->operands[0]) : NULL;

	return root && root->interleaved ? root : NULL;
}

void
interleave_private(struct ir_function *function)
{
	struct interleaver in = {.function = function};
	struct ir_object *root;

	in.candidates = ARENA_NEW(function->arena, struct candidate,
	    function->objects.count);
	analyze(&in);
	IR_EACH_VALUE(user, function)
		for (unsigned i = 0; i < user->count; i++)
			if ((root = root_of(&in, user->operands[i])))
				judge_use(&in, user, root);
	for (unsigned i = 0; i < function->objects.count; i++) {
		const struct candidate *c = &in.candidates[i];

		root = function->objects.items[i];
		root->interleaved = c->narrowest && !c->refused &&
		    c->widest <= MAX_PIECES * c->narrowest;
	}

	IR_EACH_VALUE(access, function)
		if ((root = interleaved_target(&in, access)) &&
		    ir_size(ir_access_type(access)) >
			in.candidates[root->id].narrowest)
			split_access(&in, access,
			    in.candidates[root->id].narrowest);
	analyze(&in);
	IR_EACH_VALUE(access, function)
		if ((root = interleaved_target(&in, access)))
			spread_access(&in, access, root);
	for (unsigned i = 0; i < in.known; i++) {
		struct ir_value *value = function->values.items[i];

		if (value->object && value->object->interleaved) {
			value->op = IR_CONSTANT;
			value->immediate = ORIGIN;
			value->object = NULL;
		}
	}
}
