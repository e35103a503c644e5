/*
 * Choose how a warp does each load and store.  The address is taken to pieces,
 * as a base, a stride from lane to lane, and whatever varies beyond that.  With
 * t = threadIdx.x, best first:
 *
 *	a[t], a[t].y	load_ramp, store_ramp	one to four whole vectors
 *	a[t ^ n]	gather, IR_CROSSED	one vector, permuted
 *	a[t * n]	gather, IR_STRIDED	a start and a step, in 32 bits
 *	a[t * (long)n]	gather, IR_SPACED	a step in bytes, in 64 bits
 *	a[t / 8 * n + t % 8]  gather, IR_TILED	a start and five steps
 *	a[min(t, n)]	gather, IR_OFTEN_REGULAR  one vector, if a test allows
 *	a[b[t]]		gather			a vector of 32-bit indices
 *	*p[t]		left as a load		a vector of addresses
 *
 * Most indices are 32 bits wide and may wrap between two lanes, which would
 * put those lanes 2^32 elements from each other.  No allocation below the
 * function's allocation_limit spans that, so the active lanes of a valid access
 * do not wrap, and the first of them gives the address of all.
 *
 * Needs:      shapes and address spaces.
 * Guarantees: an access's base is lane 0's value if it is linear.  Shapes
 *             cannot be analysed again.
 */
#include "config.h"

#include <stdlib.h>

#include "compiler/passes/passes.h"

/* Of a struct that cl/vector/vector_memory.cl can move as whole vectors. */
#define MAX_FIELDS 4
/* How many varying terms an address may have, and how deep to look for them. */
#define MAX_TERMS 6
#define MAX_DEPTH 12
/* So that a stride times any lane's number fits 32 bits with room to spare. */
#define MAX_STRIDE (1 << 24)
/* The largest that an x86 gather multiplies its indices by. */
#define MAX_SCALE 8
#define LANE_MASK (WARP_SIZE - 1u)
#define SIGN_BIT 0x80000000

/* value, extended as by conversion if that is not null, times scale. */
struct term {
	struct ir_value *value;
	const struct ir_value *conversion;
	int64_t scale;
};

/* pointer + offset + lane * stride + the terms */
struct address {
	struct ir_builder b;
	struct ir_value *pointer;
	struct ir_value *offset;
	int64_t stride;
	struct term terms[MAX_TERMS];
	unsigned count;
};

/*
 * A new value that is built on a linear one stands for lane 0's alone.  This
 * makes it every lane's, for which lower_ramps.c will give it a ramp.
 */
static struct ir_value *
widen(struct ir_value *value)
{
	if (value->block && ir_class_of(value) == IR_PURE)
		for (unsigned i = 0; i < value->count; i++)
			if (value->operands[i]->shape.kind == IR_LINEAR &&
			    value->shape.kind == IR_UNIFORM)
				value->shape.kind = IR_VARYING;
	return value;
}

static bool
add_term(struct address *a, struct ir_value *value, uint64_t scale)
{
	bool converts = ir_has(value, IR_CONVERTS);

	if (a->count == MAX_TERMS || value->type == IR_POINTER ||
	    scale + MAX_STRIDE > 2 * (uint64_t)MAX_STRIDE || !scale)
		return false;
	a->terms[a->count++] =
	    (struct term){converts ? value->operands[0] : value,
		converts ? value : NULL, (int64_t)scale};
	return true;
}

/* Add value * scale to the address.  False if it has too many pieces. */
static bool
decompose(struct address *a, struct ir_value *value, uint64_t scale,
    unsigned depth)
{
	int64_t constant;

	if (value->shape.kind != IR_VARYING) {
		a->stride = (int64_t)(a->stride + scale * value->shape.stride);
		if (value->type == IR_POINTER)
			a->pointer = value;
		else
			a->offset = ir_binary(&a->b, IR_ADD, a->offset,
			    ir_with(&a->b, IR_MUL, value, scale));
		return true;
	}
	if (depth == MAX_DEPTH || value->count != 2)
		return add_term(a, value, scale);

	struct ir_value *left = value->operands[0], *right = value->operands[1];

	if (ir_has(value, IR_ADDS) || value->op == IR_SUB)
		return decompose(a, left, scale, depth + 1) &&
		    decompose(a, right, value->op == IR_SUB ? -scale : scale,
			depth + 1);
	if (value->op == IR_MUL && ir_is_constant(right, &constant))
		return decompose(a, left, scale * constant, depth + 1);
	if (value->op == IR_SHL && ir_is_constant(right, &constant))
		return decompose(a, left, scale << (constant & 63), depth + 1);
	return add_term(a, value, scale);
}

static void
limit_allocations(struct ir_function *function, uint64_t limit)
{
	if (!function->allocation_limit || limit < function->allocation_limit)
		function->allocation_limit = limit;
}

/* Whether the access may be to an allocation of any size. */
static bool
is_far(const struct ir_value *access)
{
	return access->space == IR_GLOBAL || access->space == IR_GENERIC;
}

static bool
is_signed(const struct term *term)
{
	return term->conversion && term->conversion->op == IR_CONVERT_SIGNED;
}

/*
 * Move the 1 of a[i + 1] into the offset, if the sum cannot wrap.  Neighbouring
 * accesses then share the rest of their address.
 */
static struct ir_value *
peel_constant(struct address *a, const struct term *term)
{
	const struct ir_value *sum = term->value;
	int64_t constant;

	if (sum->op != IR_ADD || !ir_is_constant(sum->operands[1], &constant) ||
	    !(sum->flags &
		(is_signed(term) ? IR_NO_SIGNED_WRAP : IR_NO_UNSIGNED_WRAP)))
		return term->value;
	if (!is_signed(term))
		constant = (uint32_t)constant;
	a->offset = ir_with(&a->b, IR_ADD, a->offset, constant * term->scale);
	return sum->operands[0];
}

/*
 * Whether lane 0's index, taken as signed, leads to every active lane's address.
 * It does unless the ints wrap between them: a[i - 1] may have lane 0 at -1.
 */
static bool
counts_from_lane_zero(const struct term *term, const struct ir_value *access)
{
	int64_t stride = term->value->shape.stride;

	if (!term->conversion || llabs(stride) > MAX_STRIDE)
		return false;
	if (term->conversion->flags & IR_NOT_NEGATIVE)
		return stride > 0 || !is_far(access);
	return is_signed(term) && !is_far(access);
}

/* Fold terms that are all linear 32-bit values into the offset and stride. */
static void
absorb_linear_terms(struct address *a, const struct ir_value *access)
{
	struct ir_builder *b = &a->b;
	uint64_t scales = 0;
	int64_t stride = 0;

	for (unsigned i = 0; i < a->count; i++) {
		const struct term *term = &a->terms[i];

		if (term->value->type != IR_I32 ||
		    term->value->shape.kind != IR_LINEAR)
			return;
		scales |= (uint64_t)term->scale;
		stride += term->scale * term->value->shape.stride;
	}
	if (!a->count || llabs(stride) > MAX_STRIDE)
		return;

	struct ir_value *first = ir_insert(b, IR_FIRST_LANE, IR_I32, 0);
	int64_t first_stride = 0;

	for (unsigned i = 0; i < a->count; i++) {
		const struct term *term = &a->terms[i];
		bool direct = counts_from_lane_zero(term, access);
		struct ir_value *index = peel_constant(a, term);
		/* threadIdx.x itself cannot wrap, so lane 0's will do. */
		int64_t step = direct || index->op == IR_THREAD_INDEX
		    ? 0
		    : term->value->shape.stride;

		if (step)
			index = ir_binary(b, IR_ADD, index,
			    ir_with(b, IR_MUL, first, step));
		index = ir_resize(b, index, IR_I64, direct || is_signed(term));
		a->offset = ir_binary(b, IR_ADD, a->offset,
		    ir_with(b, IR_MUL, index, term->scale));
		first_stride += step * term->scale;
	}
	if (first_stride)
		a->offset = ir_binary(b, IR_SUB, a->offset,
		    ir_with(b, IR_MUL, ir_resize(b, first, IR_I64, false),
			first_stride));
	a->stride += stride;
	a->count = 0;
	if (is_far(access))
		limit_allocations(b->function,
		    ((scales & -scales) << 32) -
			(uint64_t)WARP_SIZE * MAX_STRIDE);
}

static void
rewrite(struct address *a, struct ir_value *access, enum ir_op op,
    struct ir_value *last, int64_t stride_or_scale)
{
	struct ir_value **operands = ARENA_NEW(a->b.function->arena,
	    struct ir_value *, access->count + 1 + WARP_BITS);

	operands[0] = ir_binary(&a->b, IR_OFFSET, a->pointer, a->offset);
	for (unsigned i = 1; i < access->count; i++)
		operands[i] = access->operands[i];
	if (last)
		operands[access->count++] = last;
	access->op = op;
	access->operands = operands;
	access->immediate = (uint64_t)stride_or_scale;
}

static enum ir_op
indexed_op(const struct ir_value *access)
{
	return access->op == IR_LOAD ? IR_GATHER : IR_SCATTER;
}

/*
 * Whether the tile's start can go into its base, which spares a test for a wrap:
 * counted from the start of a small array, a valid index is nowhere near one.
 * Loads of columns keep theirs, by which the library sees that they share rows.
 */
static bool
starts_nearby(const struct address *a, const struct ir_value *access,
    const struct tile *tile, int64_t scale)
{
	int64_t offset, step = 0;

	for (unsigned i = WARP_BITS; i--;)
		if (!ir_is_constant(tile->steps[i], &step) ||
		    llabs(step) > MAX_STRIDE)
			return false;
	return a->pointer->op == IR_OBJECT &&
	    ir_is_constant(a->offset, &offset) && llabs(offset) <= MAX_STRIDE &&
	    (access->op == IR_STORE ||
		llabs(step * scale) <= ir_size(access->type));
}

/*
 * Move such a start into the offset.  Its constant part goes last, where the driver
 * makes a displacement of it: neighbouring accesses then share the rest.
 */
static void
add_start(struct address *a, struct ir_value *start, int64_t scale)
{
	struct ir_builder *b = &a->b;
	int64_t constant = (int32_t)constant_part(start, 0);

	if (llabs(constant) > MAX_STRIDE)
		constant = 0;
	start = ir_resize(b, ir_with(b, IR_SUB, start, constant), IR_I64, true);
	a->offset = ir_with(b, IR_ADD,
	    ir_binary(b, IR_ADD, a->offset, ir_with(b, IR_MUL, start, scale)),
	    constant * scale);
}

static void
rewrite_indexed(struct address *a, struct ir_value *access,
    struct ir_value *index, int64_t scale)
{
	enum ir_op op = indexed_op(access);
	struct ir_value *start, *step;
	struct tile tile;

	if (access->op == IR_ATOMIC) {
		rewrite(a, access, IR_ATOMIC, index, scale);
	} else if (find_step(&a->b, index, 0, &start, &step)) {
		rewrite(a, access, op, start, scale);
		access->operands[access->count++] = step;
		access->flags |= IR_STRIDED;
	} else if (find_tile(&a->b, index, 0, &tile)) {
		if (starts_nearby(a, access, &tile, scale)) {
			add_start(a, tile.start, scale);
			tile.start = ir_constant(&a->b, IR_I32, 0);
		}
		rewrite(a, access, op, tile.start, scale);
		for (unsigned i = 0; i < WARP_BITS; i++)
			access->operands[access->count++] = tile.steps[i];
		access->flags |= IR_TILED;
	} else {
		rewrite(a, access, op, index, scale);
	}
}

/* How far into its struct an access lies from the first store, or UINT64_MAX. */
static uint64_t
distance(const struct ir_value *first, const struct ir_value *access)
{
	uint64_t bytes = 0;

	return find_difference(first->operands[0], access->operands[0], &bytes)
	    ? bytes
	    : UINT64_MAX;
}

/* Whether the stores of the first bytes of a struct may come after the value. */
static bool
may_pass(const struct ir_value *first, unsigned bytes, unsigned struct_size,
    const struct ir_value *value)
{
	if (value->op != IR_LOAD || value->flags & IR_VOLATILE)
		return ir_class_of(value) == IR_PURE;
	if (value->space != first->space)
		return value->space != IR_GENERIC && first->space != IR_GENERIC;
	return distance(first, value) >= bytes &&
	    distance(first, value) < struct_size;
}

/* The next store after this one, if it writes the next field; or null. */
static struct ir_value *
next_field(const struct ir_value *first, const struct ir_value *store,
    unsigned struct_size)
{
	unsigned size = ir_size(ir_access_type(first));
	unsigned bytes = (unsigned)distance(first, store) + size;
	struct ir_value *next = store->next;

	while (may_pass(first, bytes, struct_size, next))
		next = next->next;
	return next->op == IR_STORE && ir_size(ir_access_type(next)) == size &&
		!((store->flags | next->flags) & IR_VOLATILE) &&
		distance(first, next) == bytes
	    ? next
	    : NULL;
}

/* Stores that fill a whole struct in each lane become one, as in p.x++, p.y++. */
static bool
merge_fields(struct address *a, struct ir_value *first, unsigned count)
{
	struct ir_value *stores[MAX_FIELDS] = {first};

	/* Under check, each store runs only if its own probe allows. */
	if (first->site)
		return false;
	for (unsigned i = 1; i < count; i++)
		if (!(stores[i] = next_field(first, stores[i - 1], a->stride)))
			return false;

	struct ir_value **operands =
	    ARENA_NEW(a->b.function->arena, struct ir_value *, 1 + count);
	struct ir_value *last = stores[count - 1];

	operands[0] = ir_binary(&a->b, IR_OFFSET, a->pointer, a->offset);
	for (unsigned i = 0; i < count; i++) {
		operands[1 + i] = stores[i]->operands[1];
		if (stores[i] != last)
			stores[i]->replacement = last;
	}
	last->op = IR_STORE_RAMP;
	last->operands = operands;
	last->count = 1 + count;
	return true;
}

/* For an address with a constant stride and no term. */
static void
lower_strided(struct address *a, struct ir_value *access)
{
	int64_t size = ir_size(ir_access_type(access));
	int64_t fields = a->stride / size;
	bool dense =
	    fields >= 1 && fields <= MAX_FIELDS && a->stride % size == 0;

	if (dense && access->op == IR_STORE && merge_fields(a, access, fields))
		return;
	if (dense && access->op == IR_LOAD) {
		/* Loads of one struct's fields can then share their work. */
		uint64_t field =
		    constant_part(access->operands[0], 0) % a->stride / size;

		a->offset = ir_with(&a->b, IR_SUB, a->offset, field * size);
		rewrite(a, access, IR_LOAD_RAMP,
		    ir_constant(&a->b, IR_I32, field), a->stride);
	} else if (a->stride >= -MAX_STRIDE && a->stride <= MAX_STRIDE) {
		rewrite_indexed(a, access,
		    ir_ramp(&a->b, ir_constant(&a->b, IR_I32, 0), a->stride),
		    1);
	}
}

/* The low 32 bits of a term's value, times a factor, in every lane. */
static struct ir_value *
index_of(struct address *a, const struct term *term, int64_t factor)
{
	struct ir_value *index = term->value;

	if (index->type != IR_I32)
		index = widen(ir_unary(&a->b,
		    is_signed(term) ? IR_CONVERT_SIGNED : IR_CONVERT, IR_I32,
		    index));
	return factor == 1 ? index
			   : widen(ir_with(&a->b, IR_MUL, index, factor));
}

/*
 * The one term as an index of this scale, counted from the first active lane's.
 * That fits 32 bits wherever the base points, since a valid access stays in one
 * allocation.
 */
static struct ir_value *
index_from_first(struct address *a, const struct ir_value *access,
    int64_t scale)
{
	struct ir_builder *b = &a->b;
	const struct term *term = &a->terms[0];
	struct ir_value *uniform = ir_constant(b, IR_I32, 0);
	struct ir_value *index =
	    split_uniform(b, index_of(a, term, 1), 0, &uniform);
	struct ir_value *first = ir_unary(b, IR_FIRST_VALUE, IR_I32, index);

	first->shape.kind = IR_UNIFORM;
	index = widen(ir_binary(b, IR_SUB, index, first));
	first = ir_resize(b, ir_binary(b, IR_ADD, first, uniform), IR_I64,
	    is_signed(term));
	a->offset = ir_binary(b, IR_ADD, a->offset,
	    ir_with(b, IR_MUL, first, term->scale));
	if (is_far(access))
		limit_allocations(b->function, (uint64_t)scale << 31);
	return ir_with(b, IR_MUL, index, term->scale / scale);
}

/* A lane's own index, xor a uniform value, permutes 32 neighbours. */
static bool
lower_crossed(struct address *a, struct ir_value *access)
{
	const struct term *term = &a->terms[0];
	struct ir_builder *b = &a->b;

	if (term->value->op != IR_XOR || term->value->type != IR_I32 ||
	    term->scale != 4 || ir_size(ir_access_type(access)) != 4 ||
	    access->op == IR_ATOMIC)
		return false;

	bool swapped = term->value->operands[0]->shape.kind == IR_UNIFORM;
	struct ir_value *own = term->value->operands[swapped];
	struct ir_value *flip = term->value->operands[!swapped];

	if (own->shape.kind != IR_LINEAR || own->shape.stride != 1 ||
	    own->shape.zeros < WARP_BITS || flip->shape.kind != IR_UNIFORM)
		return false;

	/* A narrow vector's lane 0 may be 8, 16 or 24 of the 32. */
	struct ir_value *partner = ir_binary(b, IR_XOR, own, flip);
	struct ir_value *first = ir_with(b, IR_AND, partner, ~LANE_MASK);

	first = ir_resize(b, first, IR_I64, is_signed(term));
	a->offset =
	    ir_binary(b, IR_ADD, a->offset, ir_with(b, IR_MUL, first, 4));
	access->flags |= IR_CROSSED;
	rewrite(a, access, indexed_op(access),
	    ir_with(b, IR_AND, partner, LANE_MASK), 4);
	return true;
}

/* For 64-bit terms that step evenly, as in (size_t)row * width. */
static bool
lower_spaced(struct address *a, struct ir_value *access)
{
	struct ir_builder *b = &a->b;
	struct ir_value *bytes = ir_constant(b, IR_I64, (uint64_t)a->stride);
	struct ir_value *offset = a->offset, *start, *step;

	for (unsigned i = 0; i < a->count; i++) {
		const struct term *term = &a->terms[i];

		if (access->op == IR_ATOMIC || term->conversion ||
		    !find_step(b, term->value, 0, &start, &step))
			return false;
		offset = ir_binary(b, IR_ADD, offset,
		    ir_with(b, IR_MUL, start, term->scale));
		bytes = ir_binary(b, IR_ADD, bytes,
		    ir_with(b, IR_MUL, step, term->scale));
	}
	a->offset = offset;
	access->flags |= IR_SPACED;
	rewrite(a, access, indexed_op(access), bytes, 1);
	return true;
}

/* For an address with terms.  False if it fits no gather. */
static bool
lower_indexed(struct address *a, struct ir_value *access)
{
	const struct term *term = &a->terms[0];
	int64_t scale = term->scale & -term->scale;
	struct tile tile;

	if (a->count != 1 || a->stride || !term->conversion)
		return lower_spaced(a, access);
	if (lower_crossed(a, access))
		return true;

	/* From depth 1, since the index may yet be added to. */
	bool by_steps = access->op != IR_ATOMIC &&
	    find_tile(&a->b, index_of(a, term, 1), 1, &tile);

	/* A gather instruction takes only a few scales. */
	scale = by_steps ? term->scale : scale > MAX_SCALE ? MAX_SCALE : scale;
	if (term->value->type == IR_I32 && access->op != IR_ATOMIC &&
	    !by_steps && is_often_regular(term->value, 0)) {
		/* In a loop, the test for a pattern is usually invariant. */
		access->flags |= IR_OFTEN_REGULAR;
		rewrite(a, access, indexed_op(access),
		    index_from_first(a, access, scale), scale);
		return true;
	}
	if (scale != term->scale) {
		rewrite_indexed(a, access, index_from_first(a, access, scale),
		    scale);
		return true;
	}

	struct ir_value *index = index_of(a, term, 1);

	/* A gather's index is signed, so an unsigned one counts from 2^31. */
	if (term->value->type == IR_I32 && !is_signed(term) &&
	    !(term->conversion->flags & IR_NOT_NEGATIVE)) {
		index = widen(ir_with(&a->b, IR_ADD, index, SIGN_BIT));
		a->offset =
		    ir_with(&a->b, IR_ADD, a->offset, (uint64_t)scale << 31);
	}
	rewrite_indexed(a, access, index, scale);
	return true;
}

/*
 * Shared and private memory are small enough for 32-bit sums, if they start
 * from the object and not from a pointer that was moved far outside it.
 */
static void
lower_nearby(struct address *a, struct ir_value *access)
{
	for (; a->pointer->op == IR_OFFSET;
	    a->pointer = a->pointer->operands[0])
		a->offset = ir_binary(&a->b, IR_ADD, a->offset,
		    a->pointer->operands[1]);

	struct ir_value *index = ir_ramp(&a->b,
	    ir_resize(&a->b, a->offset, IR_I32, false), a->stride);

	for (unsigned i = 0; i < a->count; i++)
		index = ir_binary(&a->b, IR_ADD, index,
		    index_of(a, &a->terms[i], a->terms[i].scale));
	a->offset = ir_constant(&a->b, IR_I64, 0);
	rewrite_indexed(a, access, index, 1);
}

/* A probe wants to know only whether the addresses step evenly. */
static void
lower_probe(struct ir_function *function, struct ir_value *probe)
{
	struct address a = {.b = ir_before(function, probe)};

	a.offset = ir_constant(&a.b, IR_I64, 0);
	if (!decompose(&a, probe->operands[0], 1, 0))
		return;
	absorb_linear_terms(&a, probe);
	if (a.count)
		return;
	probe->operands[0] = ir_ramp(&a.b,
	    ir_binary(&a.b, IR_OFFSET, a.pointer, a.offset), a.stride);
}

void
lower_vector_accesses(struct ir_function *function)
{
	IR_EACH_VALUE(access, function) {
		if (access->op == IR_PROBE && access->count &&
		    access->operands[0]->type == IR_POINTER)
			lower_probe(function, access);
		if (!ir_is_access(access) || access->replacement ||
		    access->operands[0]->shape.kind == IR_UNIFORM)
			continue;

		struct address a = {.b = ir_before(function, access)};

		a.offset = ir_constant(&a.b, IR_I64, 0);
		if (!decompose(&a, access->operands[0], 1, 0))
			continue;
		absorb_linear_terms(&a, access);
		if (!a.count)
			lower_strided(&a, access);
		else if (!lower_indexed(&a, access) && !is_far(access))
			lower_nearby(&a, access);
	}
}
