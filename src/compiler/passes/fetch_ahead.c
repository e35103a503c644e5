/*
 * Start fetching the next block's tile, or in a loop around barriers the next
 * trip's.  A CPU follows a few streams of neighbouring lines by itself, but a tile
 * lies in many rows.
 *
 * Before:	tile[y][x] = in[(blockIdx.y * 32 + y) * n + blockIdx.x * 32 + x];
 * After:	the same, after a prefetch of that address plus 32 elements
 *
 * The distance is only a guess, since a prefetch changes nothing and cannot fault.
 *
 * Needs: ramps lowered.
 */
#include "config.h"

#include "compiler/passes/passes.h"

#define MAX_DEPTH 16
/* Of a tile that a loop copies.  More would be pushed out before their use. */
#define MAX_ROWS 32

struct search {
	struct ir_builder b;
	const struct ir_loop *loop; /* whose next trip it is for, or null */
	struct table slopes;
	bool has_rows;
};

static bool
is_zero(const struct ir_value *value)
{
	int64_t number;

	return ir_is_constant(value, &number) && !number;
}

static struct ir_value *slope(struct search *s, struct ir_value *value,
    unsigned depth);

static struct ir_value *
slope_of_product(struct search *s, const struct ir_value *product,
    struct ir_value *const slopes[2])
{
	unsigned fixed = is_zero(slopes[1]);
	struct ir_value *factor = product->operands[fixed];

	if (!is_zero(slopes[fixed]) || factor->shape.kind != IR_UNIFORM ||
	    (product->op == IR_SHL && !fixed))
		return NULL;
	return ir_binary(&s->b, product->op, slopes[!fixed],
	    ir_resize(&s->b, factor, IR_I64, true));
}

static struct ir_value *
slope_of_operation(struct search *s, struct ir_value *value, unsigned depth)
{
	struct ir_value *zero = ir_constant(&s->b, IR_I64, 0);
	struct ir_value *slopes[2] = {zero, zero};
	bool moves = false;
	int64_t bits;

	for (unsigned i = 0; i < value->count; i++) {
		struct ir_value *part = slope(s, value->operands[i], depth + 1);

		if (!part)
			return NULL;
		moves |= !is_zero(part);
		slopes[i % 2] = part;
	}
	s->has_rows |= value->op == IR_MUL &&
	    (value->operands[0]->op == IR_PARAMETER ||
		value->operands[1]->op == IR_PARAMETER);
	if (!moves)
		return zero;
	if (ir_is_float(value->type))
		return NULL;
	if (ir_has(value, IR_CONVERTS))
		return slopes[0];
	if (ir_has(value, IR_ADDS) || value->op == IR_OR)
		return ir_binary(&s->b, IR_ADD, slopes[0], slopes[1]);
	if (value->op == IR_XOR && ir_is_constant(value->operands[1], &bits) &&
	    bits == -1)
		return ir_binary(&s->b, IR_SUB, zero, slopes[0]);
	if (value->op == IR_SUB)
		return ir_binary(&s->b, IR_SUB, slopes[0], slopes[1]);
	if (value->op == IR_MUL || value->op == IR_SHL)
		return slope_of_product(s, value, slopes);
	return NULL;
}

/* What a trip of the search's loop adds to the phi, if that is plain to see. */
static struct ir_value *
slope_of_phi(struct search *s, const struct ir_value *phi)
{
	const struct ir_value *next = s->loop && phi->block == s->loop->header
	    ? phi->operands[ir_pred_index(phi->block, s->loop->latch)]
	    : NULL;

	return next && ir_has(next, IR_ADDS) && next->operands[0] == phi &&
		next->shape.kind == IR_UNIFORM &&
		!ir_in_loop(next->operands[1]->block, s->loop)
	    ? ir_resize(&s->b, next->operands[1], IR_I64, true)
	    : ir_constant(&s->b, IR_I64, 0);
}

/* How much the value grows from one block or trip to the next, or null. */
static struct ir_value *
slope(struct search *s, struct ir_value *value, unsigned depth)
{
	struct ir_value *known = table_get(&s->slopes, value);

	if (known || depth == MAX_DEPTH)
		return known;
	s->has_rows |= value->op == IR_THREAD_INDEX && ir_axis(value);
	if (value->op == IR_PHI)
		known = slope_of_phi(s, value);
	else if (value->op == IR_BLOCK_INDEX)
		known = ir_constant(&s->b, IR_I64, !s->loop && !ir_axis(value));
	else
		known = slope_of_operation(s, value, depth);
	if (known)
		table_put(s->b.function->arena, &s->slopes, value, known);
	return known;
}

void
fetch_ahead(struct ir_function *function)
{
	/* Other kernels run a row on through the next blocks: see by_rows. */
	if (function->probes || !shares_within_block(function))
		return;
	IR_EACH_VALUE(access, function) {
		if ((access->op != IR_LOAD_RAMP &&
			access->op != IR_STORE_RAMP) ||
		    access->space != IR_GLOBAL)
			continue;

		struct search s = {.b = ir_before(function, access),
		    .loop = access->block->loop};

		while (s.loop && is_short_loop(function, s.loop, MAX_ROWS))
			s.loop = s.loop->parent;
		if (s.loop && !loop_has_barrier(function, s.loop))
			continue;

		struct ir_value *distance = slope(&s, access->operands[0], 0);

		if (!distance || is_zero(distance) || !s.has_rows)
			continue;

		struct ir_value *hint = ir_unary(&s.b, IR_PREFETCH, IR_VOID,
		    ir_binary(&s.b, IR_OFFSET, access->operands[0], distance));

		hint->immediate = access->op == IR_LOAD_RAMP
		    ? (uint64_t)ir_stride(access)
		    : (access->count - 1) * ir_size(ir_access_type(access));
	}
}
