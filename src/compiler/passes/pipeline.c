/*
 * The order of all the passes and analyses on our IR, and their runner.
 *
 * A row says which styles it runs for, and then which facts it needs, gives and
 * spoils.  The runner holds it to that, so a pass in the wrong place is an
 * error on the first kernel and not a wrong answer on a rare one.  It also
 * clears away unused values and verifies the IR after each pass.
 *
 * HEDDLE_DUMP_IR in the environment prints the IR before the first and after
 * each.
 */
#include "config.h"

#include <stdlib.h>

#include "compiler/passes/passes.h"
#include "compiler/probes/probes.h"

/* Short names for the table. */
enum {
	THREAD = IR_STYLE_THREAD,
	VECTOR = IR_STYLE_VECTOR,
	SERIAL = IR_STYLE_SERIAL,
	ALL = THREAD | VECTOR | SERIAL,
};

enum {
	PLAIN = IR_FACT_PLAIN,
	FLOW = IR_FACT_FLOW,
	ORDER = IR_FACT_ORDER,
	SPACES = IR_FACT_SPACES,
	YIELDS = IR_FACT_YIELDS,
	PLACES = IR_FACT_PLACES,
	SHAPES = IR_FACT_SHAPES,
	PAUSES = IR_FACT_PAUSES,
	VECTORS = IR_FACT_VECTORS,
	RAMPS = IR_FACT_RAMPS,
	USAGE = IR_FACT_USAGE,
	EXITS = IR_FACT_EXITS,
};

#define PASS(name, ...) {#name, name, true, __VA_ARGS__}
#define ANALYSIS(name, ...) {#name, name, false, __VA_ARGS__}

/* clang-format off */
const struct pass pipeline[] = {
	/*   name			styles
	     needs					gives	spoils */
	PASS(split_loads,		VECTOR,
	     PLAIN,					0,
	     FLOW | ORDER | SPACES | SHAPES),
	PASS(normalize_flow,		ALL,
	     0,						FLOW,	ORDER | SHAPES),
	PASS(order_blocks,		ALL,
	     FLOW,					ORDER,	SHAPES),
	PASS(simplify_indices,		VECTOR,
	     0,						0,	SHAPES),
	PASS(split_displacements,	THREAD,
	     0,						0,	SHAPES),
	PASS(unflatten_indices,		VECTOR,
	     PLAIN | ORDER,				0, SPACES | SHAPES),
	PASS(infer_spaces,		ALL,
	     PLAIN,					SPACES,	0),
	PASS(find_waits,		ALL,
	     PLAIN | ORDER | SPACES,			YIELDS,	SHAPES),
	PASS(lower_generic_pointers,	THREAD,
	     SPACES,					0, PLACES | SHAPES),

	/* These two want shapes while private arrays are still plain. */
	PASS(place_objects,		VECTOR,
	     0,						PLACES,	SHAPES),
	ANALYSIS(analyze_shapes,	VECTOR,
	     PLAIN | ORDER | PLACES,			SHAPES,	0),
	PASS(transpose_shared,		VECTOR,
	     PLAIN | SPACES | SHAPES,			0,	0),
	PASS(split_sums,		VECTOR,
	     PLAIN | ORDER | SPACES | SHAPES,		0,	0),

	PASS(defer_atomics,		VECTOR,
	     PLAIN | SPACES,				0,	0),
	PASS(interleave_private,	VECTOR,
	     PLAIN | SPACES,				0, PLACES | SHAPES),
	PASS(place_probes,		VECTOR | SERIAL,
	     PLAIN | FLOW | ORDER | SPACES,		0,	SHAPES),
	PASS(place_objects,		ALL,
	     0,						PLACES,	SHAPES),
	PASS(shield_broadcasts,		VECTOR | SERIAL,
	     PLAIN | FLOW | ORDER | SPACES | YIELDS | PLACES, 0, SHAPES),
	ANALYSIS(mark_common_values,	VECTOR,
	     PLAIN | ORDER | PLACES,			0,	SHAPES),
	ANALYSIS(analyze_shapes,	ALL,
	     PLAIN | ORDER | PLACES,			SHAPES,	0),
	PASS(lower_constant_loads,	THREAD,
	     SHAPES,					0,	0),
	ANALYSIS(find_hazards,		ALL,
	     PLAIN | SPACES | SHAPES,			0,	0),

	/* A device runs a block's work-items in warps, whatever we print. */
	ANALYSIS(regroup_by_warps,	THREAD,
	     0,						0,	SHAPES),
	/* The next pass disguises the sums that this one looks for. */
	ANALYSIS(find_seams,		VECTOR,
	     PLAIN | YIELDS | PLACES,			0,	0),
	PASS(split_inductions,		VECTOR,
	     SHAPES,					0, EXITS | SHAPES),
	ANALYSIS(analyze_shapes,	THREAD | VECTOR,
	     PLAIN | ORDER | PLACES,			SHAPES,	0),
	PASS(place_pauses,		THREAD | VECTOR,
	     PLAIN | YIELDS | SHAPES,			PAUSES,	0),

	ANALYSIS(find_warp_hazards,	THREAD,
	     PLAIN | SPACES | SHAPES,			0,	0),
	ANALYSIS(mark_inputs,		THREAD,
	     PLAIN | SPACES | YIELDS,			0,	0),
	ANALYSIS(mark_inner_exits,	THREAD,
	     ORDER,					0,	0),
	PASS(keep_in_registers,		THREAD,
	     ORDER | SPACES | PAUSES,			0,	0),

	PASS(lower_vector_accesses,	VECTOR,
	     PLAIN | SPACES | SHAPES,			VECTORS, PLAIN),
	PASS(mark_row_walks,		VECTOR,
	     VECTORS,					0,	0),
	PASS(tile_strides,		VECTOR,
	     VECTORS,					0,	0),
	PASS(lower_ramps,		VECTOR,
	     VECTORS | SHAPES,				RAMPS,	0),
	PASS(fetch_ahead,		VECTOR,
	     SHAPES | RAMPS,				0,	0),
	ANALYSIS(mark_edge_phis,	VECTOR,
	     SHAPES | RAMPS,				0,	0),
	ANALYSIS(weigh_kernel,		VECTOR,
	     SHAPES | PAUSES | RAMPS,			0,	0),
	PASS(add_shortcuts,		VECTOR,
	     SHAPES | PAUSES | RAMPS,			0,	0),
	PASS(interleave_strides,	VECTOR,
	     SHAPES | PAUSES | RAMPS,			0,	0),
	ANALYSIS(find_phases,		VECTOR,
	     SHAPES | PAUSES,				0,	0),
	ANALYSIS(queue_fetches,		VECTOR,
	     SHAPES | PAUSES,				0,	0),
	PASS(recompute_indices,		VECTOR,
	     SHAPES | PAUSES | RAMPS,			0,	0),
	PASS(save_across_pauses,	VECTOR,
	     SHAPES | PAUSES,				0,	0),
	ANALYSIS(share_states,		VECTOR,
	     SHAPES | PAUSES,				0,	0),
	ANALYSIS(mark_abreast,		VECTOR,
	     SHAPES | PAUSES | RAMPS,			0,	0),

	PASS(place_serial_pauses,	SERIAL,
	     ORDER | SPACES | YIELDS,			PAUSES,	0),
	ANALYSIS(cut_into_parts,	SERIAL,
	     ORDER,					0,	0),
	PASS(save_across_stretches,	SERIAL,
	     PAUSES,					0,	0),

	ANALYSIS(find_usage,		ALL,
	     0,						USAGE,	0),
	{0},
};
/* clang-format on */

static void
dump(const struct ir_function *function, const char *step)
{
	if (!getenv("HEDDLE_DUMP_IR"))
		return;
	fprintf(stderr, "; after %s\n", step);
	ir_print(function, IR_ALL_NOTES, stderr);
}

const char *
run_pass(struct ir_function *function, const struct pass *pass)
{
	for (const struct ir_name *fact = ir_fact_names; fact->name; fact++)
		if (pass->needs & ~function->known & fact->value)
			return str_format("%s needs the fact '%s'", pass->name,
			    fact->name);
	pass->run(function);
	function->known = (function->known & ~pass->spoils) | pass->gives;
	if (pass->spoils & SHAPES)
		forget_shapes(function);
	if (pass->changes)
		ir_clean(function);
	dump(function, pass->name);

	const char *fault = pass->changes ? ir_verify(function) : NULL;

	return fault ? str_format("after %s, %s", pass->name, fault) : NULL;
}

const char *
run_pipeline(struct ir_function *function)
{
	const char *fault = NULL;

	ir_clean(function);
	dump(function, "import");
	for (const struct pass *pass = pipeline; pass->name && !fault; pass++)
		if (pass->styles & function->style)
			fault = run_pass(function, pass);
	return fault;
}
