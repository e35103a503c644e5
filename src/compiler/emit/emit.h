/*
 * The emitters print a finished function as OpenCL C.  They cannot change it,
 * and all that takes an analysis has been marked on it by the pipeline.
 *
 *	the IR		v7 = i32 add v5, 1
 *	a thread	uint v7 = v5 + 1u;
 *	a vector	vuint v7 = v5 + SPLAT(vuint, 1u);
 *
 * Value N is the variable vN.  Edges assign pN, which a phi reads at the top
 * of its block.  Saved values are members of the state that s points to,
 * or of k if they are common.
 * Names in capitals or with hd_ and hv_ belong to the device library in cl/.
 *
 * May use: analysis/, ir/ and support/.
 */
#ifndef HEDDLE_EMIT_H
#define HEDDLE_EMIT_H

#include "compiler/analysis/analysis.h"

struct emitter {
	struct strbuf *out;
	const struct ir_function *function;
	bool warp_form;
	bool vector;  /* varying values are vectors, and bools are lane masks */
	bool machine; /* thread form: all barriers go through one */
	bool folded;  /* thread form: a work-item runs several threads */
	/* A stretch is code between two labels, where variables stay valid. */
	unsigned stretch;
	unsigned *stretches; /* by value: where it was defined */
	unsigned line;
	/* The phase being printed, or null; and what ends its labels. */
	const struct ir_phase *phase;
	char suffix[16];
	/* The value that a loop over lanes is computing, or null. */
	const struct ir_value *by_lane;
	/* The size of the state, as in struct image_variant. */
	uint64_t scratch_per_warp;
	uint64_t scratch_per_lane;
};

static inline bool
emit_as_vector(const struct emitter *e, const struct ir_value *value)
{
	return e->vector && value->shape.kind == IR_VARYING;
}

/* Whether it is an atomic that needs no lock, and has its index from EACH_INDEX. */
static inline bool
emit_by_index(const struct ir_value *value)
{
	return ir_is_indexed_atomic(value) && ir_is_own_space(value->space);
}

static inline bool
emit_includes(const struct emitter *e, const struct ir_block *block)
{
	return !e->phase || e->phase->reaches[block->index];
}

#define EMIT_EACH_BLOCK(block, e) \
	IR_EACH_LISTED(block, \
	    *((e)->phase ? &(e)->phase->blocks : &(e)->function->blocks))

/* Where a block's parked lanes and phis are kept: in the state, or nearby. */
static inline const char *
emit_home_of(const struct ir_block *block)
{
	return block->suspended ? "s->" : "";
}

/* The number by which a part is entered at a value.  The next is after its pause. */
static inline unsigned
emit_entry_before(const struct ir_value *value)
{
	return 2 * value->position;
}

/* Whether each of the warps that run abreast has a variable of its own. */
static inline bool
emit_for_each_warp(const struct emitter *e, const struct ir_value *value)
{
	return e->phase && e->phase->abreast && !(value->flags & IR_COMMON);
}

/* templates.c */
extern const struct emit_templates {
	const char *scalar;
	const char *vector;
} emit_templates[IR_OP_COUNT];

/* emit.c */
void emit(struct emitter *e, const char *format, ...) COMMON_PRINTF(2);
const char *emit_type_name(enum ir_type type, bool is_signed, bool vector);
/* Of the function that a value calls, or of its mode. */
const char *emit_name_of(const struct ir_value *value);
/* The type of a value's variable, ready for a name to follow. */
void emit_variable_type(struct emitter *e, const struct ir_value *value);
void emit_declaration(struct emitter *e, const struct ir_value *value,
    char prefix);
/* Its vN or pN. */
void emit_variable(struct emitter *e, const struct ir_value *value,
    char prefix);
void emit_value(struct emitter *e, const struct ir_value *value);
/* As a vector or lane mask, even if it is uniform. */
void emit_widened(struct emitter *e, const struct ir_value *value);
void emit_template(struct emitter *e, const struct ir_value *value,
    const char *template, bool vector);
void emit_label(struct emitter *e, char prefix, unsigned number);
/* Around the expression of a statement that defines the value, if any. */
void emit_begin(struct emitter *e, const struct ir_value *value);
void emit_end(struct emitter *e, const struct ir_value *value);
void emit_phis_of(struct emitter *e, const struct ir_block *block,
    const char *indent);
/* Of all the blocks that are being printed. */
void emit_phi_variables(struct emitter *e, const char *indent);
/* The arguments of the library's macros for a yield: trips, idles. */
void emit_yield_arguments(struct emitter *e, const struct ir_value *yield);

/* emit_state.c */
void emit_warp_state(struct emitter *e);
void emit_serial_state(struct emitter *e);

/* emit_scalar.c */
void emit_scalar_expression(struct emitter *e, const struct ir_value *value);
void emit_scalar(struct emitter *e, const struct ir_value *value);
/* The end of a block that has successors, for one thread. */
void emit_scalar_branch(struct emitter *e, const struct ir_block *block);

/* emit_vector.c */
void emit_vector(struct emitter *e, const struct ir_value *value);

/* emit_warp.c: what an edge gives the phis at its end, in these lanes or all. */
void emit_warp_phis(struct emitter *e, const struct ir_block *from,
    const struct ir_block *to, const char *lanes, const char *indent);

/* emit_trial.c: ends by opening the loop for warps that did not stay abreast. */
void emit_trial(struct emitter *e);

/* emit_results.c: false if the operation is not one of its own. */
bool emit_results(struct emitter *e, const struct ir_value *value);
/* In the serial style, leave a matrix's words where other lanes read them. */
void emit_offer(struct emitter *e, const struct ir_value *matrix);

/* emit_probes.c: a value that has a site; plain prints one that has none. */
void emit_probed(struct emitter *e, const struct ir_value *value,
    void (*plain)(struct emitter *e, const struct ir_value *value));

/* Print the table of sites, and return them as the image has them. */
char *emit_sites(struct emitter *e);
/* At the start of a block of the warp form: what a time-out needs of a loop. */
void emit_trip(struct emitter *e, const struct ir_block *block);

/* A whole kernel. */
void emit_thread_kernel(struct emitter *e);
void emit_warp_kernel(struct emitter *e);
void emit_serial_kernel(struct emitter *e);

/* sources.c */
/* Print the kernel, and give the variant its sources and scratch sizes. */
void add_sources(struct image *image, const struct image_kernel *kernel,
    struct image_variant *variant, const struct ir_function *function);

/* A file of the device library in cl/, which cl/embed.sh builds in. */
struct library_file {
	const char *name; /* without ".cl" */
	const unsigned char *text;
};

/* Ends with a null name. */
extern const struct library_file library_files[];

#endif
