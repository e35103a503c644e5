/*
 * The pass that instruments a kernel for heddle check and heddle profile.
 *
 * May use: analysis/, ir/ and support/.
 */
#ifndef HEDDLE_PROBES_H
#define HEDDLE_PROBES_H

#include "compiler/analysis/analysis.h"

/* A row of the table in passes/pipeline.c. */
void place_probes(struct ir_function *function);

/* The rest is for this folder.  The operand may be null. */
struct site *insert_probe(struct ir_function *function, struct ir_value *before,
    enum site_kind kind, struct ir_value *operand);
/* As the member "word" of a site. */
unsigned word_of_parameter(uint64_t offset);
void probe_synchronization(struct ir_function *function);
void probe_unset_values(struct ir_function *function);

/* probe_mix.c, for place_probes.c */
void probe_note_operation(struct ir_function *function, struct site *line,
    const struct ir_value *value);
void probe_note_accesses(struct ir_function *function, struct ir_block *block);

#endif
