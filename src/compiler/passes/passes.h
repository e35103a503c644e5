/*
 * The passes that change the IR, one file each.
 *
 * May use: analysis/, ir/ and support/.
 */
#ifndef HEDDLE_PASSES_H
#define HEDDLE_PASSES_H

#include "compiler/analysis/analysis.h"

void normalize_flow(struct unit *unit);
void order_blocks(struct unit *unit);
void simplify_indices(struct unit *unit);
void infer_spaces(struct unit *unit);
void lower_constant_loads(struct unit *unit);
void lower_generic_pointers(struct unit *unit);
void defer_atomics(struct unit *unit);
void interleave_private(struct unit *unit);
void place_probes(struct unit *unit);
void place_objects(struct unit *unit);
void mark_common_values(struct unit *unit);
void split_inductions(struct unit *unit);
void lower_vector_accesses(struct unit *unit);
void mark_row_walks(struct unit *unit);
void lower_ramps(struct unit *unit);
void find_phases(struct unit *unit);
void find_waits(struct unit *unit);
void place_pauses(struct unit *unit);
void save_across_pauses(struct unit *unit);
#endif
