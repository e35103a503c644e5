/*
 * Print hd_state, where a warp or a thread keeps its frame and its saved values
 * while others run, and add up its size.
 */
#include "config.h"

#include "compiler/emit/emit.h"

/* At least sizeof(hv_warp) in cl/vector/vector_turns.cl, where a warp can split. */
#define WARP_RECORD_SIZE 1024
/* At least sizeof(hd_lane) in cl/turns.cl. */
#define LANE_RECORD_SIZE 32
/* A few words of the library's, and padding around the scalars. */
#define SPARE_SIZE 64
/* In bytes: of the widest type, and of a lane mask. */
#define WIDEST 8
#define MASK_SIZE 4

/* The order of a state's members, which cl/strands.cl counts on. */
enum section {
	VECTORS,
	MASKS,
	SCALARS
};

/* Value N is kept as vN, and what an edge gives a suspended phi as pN. */
struct member {
	const struct ir_value *value;
	char prefix;
};

static enum section
section_of(const struct emitter *e, const struct ir_value *value)
{
	if (!emit_as_vector(e, value))
		return SCALARS;
	return value->type == IR_BOOL ? MASKS : VECTORS;
}

static void
add_member(struct emitter *e, struct list *members,
    const struct ir_value *value, char prefix)
{
	struct member *member = ARENA_NEW(e->function->arena, struct member, 1);

	*member = (struct member){value, prefix};
	list_add(e->function->arena, members, member);
}

/* Widest first, which needs no padding. */
static struct list
list_members(struct emitter *e, enum section section)
{
	struct list members = {0};

	for (unsigned size = WIDEST; size; size /= 2)
		IR_EACH_VALUE(value, e->function) {
			if (section_of(e, value) != section ||
			    ir_size(value->type) != size)
				continue;
			if (ir_has_own_place(value))
				add_member(e, &members, value, 'v');
			if (value->op == IR_PHI && value->block->suspended)
				add_member(e, &members, value, 'p');
		}
	return members;
}

/* Returns the sum of their types' sizes. */
static unsigned
emit_members(struct emitter *e, struct list members, const char *attribute)
{
	unsigned size = 0;

	for (unsigned i = 0; i < members.count; i++) {
		const struct member *member = members.items[i];

		emit(e, "\t");
		emit_declaration(e, member->value, member->prefix);
		emit(e, "%s;\n", attribute);
		size += ir_size(member->value->type);
	}
	return size;
}

/* Returns how many there are. */
static unsigned
emit_parked_lanes(struct emitter *e)
{
	unsigned count = 0;

	IR_EACH_BLOCK(block, e->function)
		if (block->suspended) {
			emit(e, "\tuint w%u;\n", block->index);
			count++;
		}
	return count;
}

/* For each pause, a digit for each scalar: its size if it is live, or 0. */
static void
emit_liveness(struct emitter *e, struct list scalars)
{
	emit(e, "static __constant char hv_live[] =");
	for (unsigned i = 0; i < e->function->pauses.count; i++) {
		const struct ir_pause *pause = e->function->pauses.items[i];

		emit(e, "\n\t\"");
		for (unsigned j = 0; j < scalars.count; j++) {
			const struct member *member = scalars.items[j];
			bool live = member->prefix == 'v' &&
			    table_get(&pause->live_uniforms, member->value);

			emit(e, "%u", live ? ir_size(member->value->type) : 0);
		}
		emit(e, "\"");
	}
	emit(e, ";\n");
}

/* The members of hv_layout in cl/strands.cl. */
static void
emit_layout(struct emitter *e, struct list vectors, unsigned masks,
    unsigned scalars)
{
	emit(e, "#define HV_LAYOUT {{");
	for (unsigned size = WIDEST; size; size /= 2) {
		unsigned count = 0;

		for (unsigned i = 0; i < vectors.count; i++) {
			const struct member *member = vectors.items[i];

			count += ir_size(member->value->type) == size;
		}
		emit(e, "%u, ", count);
	}
	emit(e, "}, %u, %u, hv_live}\n", masks, scalars);
}

void
emit_warp_state(struct emitter *e)
{
	struct list vectors = list_members(e, VECTORS);
	struct list masks = list_members(e, MASKS);
	struct list scalars = list_members(e, SCALARS);
	bool splits = e->function->split_cause;

	emit(e, "typedef struct {\n\tHD_FRAME_MEMBER\n");

	unsigned per_lane = emit_members(e, vectors, "");

	emit_members(e, masks, "");

	unsigned mask_count = masks.count + emit_parked_lanes(e);
	unsigned per_warp = MASK_SIZE * mask_count +
	    emit_members(e, scalars,
		splits ? " __attribute__((aligned(8)))" : "");

	emit(e, "\tHV_WARP_MEMBERS\n");
	if (splits) {
		/* Vectors and masks once, and scalars for each strand. */
		unsigned stored =
		    MASK_SIZE * mask_count + WARP_SIZE * WIDEST * scalars.count;

		emit(e, "\tuchar store[HD_LANES * %u + %u];\n", per_lane,
		    stored + WIDEST);
		per_lane *= 2;
		per_warp += WARP_RECORD_SIZE + stored + WIDEST * scalars.count;
	}
	emit(e, "} hd_state;\n\n");
	if (splits) {
		emit_liveness(e, scalars);
		emit_layout(e, vectors, mask_count, scalars.count);
	}
	/* Padding at the end is at most one vector of the widest type. */
	e->scratch_per_lane += per_lane + WIDEST + e->function->private_size;
	e->scratch_per_warp += per_warp + SPARE_SIZE;
}

void
emit_serial_state(struct emitter *e)
{
	emit(e, "typedef struct {\n\thd_lane lane;\n\tHD_FRAME_MEMBER\n");
	e->scratch_per_lane += emit_members(e, list_members(e, SCALARS), "") +
	    LANE_RECORD_SIZE + SPARE_SIZE + e->function->private_size;
	if (e->function->uses & IR_USES_MATRICES) {
		emit(e, "\tuint offered[%d];\n", IR_MATRIX_WORDS);
		e->scratch_per_lane += IR_MATRIX_WORDS * sizeof(uint32_t);
	}
	emit(e, "} hd_state;\n\n");
}
