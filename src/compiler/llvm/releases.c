/*
 * Where LLVM 19 to 22 differ, so that no other file has to know.  An object may
 * hold an earlier release's bitcode, which LLVM brings up to date as it reads.
 *
 * To add a release, compare the IR that its clang makes of the tests with the
 * last one's.  A new name is refused, but a new promise is silently believed:
 * it may belong in prepare/drop_assumptions.c.  Then list the release in
 * m4/heddle-llvm.m4 and in bootstrap.
 */
#include "config.h"

#include <stdio.h>
#include <string.h>

#include "compiler/llvm/llvm.h"

#define NOTES "nvvm.annotations"

#define COUNT_19(mode, type) \
	{"barrier0." mode, \
	    ".reg .pred p; setp.ne.u32 p, $1, 0; bar.red." mode type \
	    " $0, 0, p;"}
#define COUNT_22(mode, type) \
	{"barrier.cta.red." mode ".aligned.all", \
	    "bar.red." mode type " $0, $1, $2;"}

static const struct {
	const char *name;
	const char *text;
} renamed[] = {
    /* Up to 20 */
    {"barrier0", "bar.sync 0;"},
    {"bar.sync", "bar.sync $0;"},
    {"barrier.sync", "barrier.sync $0;"},
    /* From 21 */
    {"barrier.cta.sync.aligned.all", "bar.sync $0;"},
    {"barrier.cta.sync.all", "barrier.sync $0;"},
    /* Up to 21 */
    COUNT_19("popc", ".u32"),
    COUNT_19("and", ".pred"),
    COUNT_19("or", ".pred"),
    {"ex2.approx.f", "ex2.approx.f32 $0, $1;"},
    /* From 22 */
    COUNT_22("popc", ".u32"),
    COUNT_22("and", ".pred"),
    COUNT_22("or", ".pred"),
    {"ex2.approx.f32", "ex2.approx.f32 $0, $1;"},
};

const char *
release_intrinsic_text(const char *name)
{
	for (size_t i = 0; i < COUNT_OF(renamed); i++)
		if (!strcmp(name, renamed[i].name))
			return renamed[i].text;
	return NULL;
}

/* A note is {function or variable, "key", value}. */
static void
apply_note(struct program *program, LLVMValueRef note)
{
	LLVMValueRef fields[3];
	unsigned length;
	char number[24];

	if (LLVMGetMDNodeNumOperands(note) != 3)
		return;
	LLVMGetMDNodeOperands(note, fields);

	const char *key =
	    fields[1] ? LLVMGetMDString(fields[1], &length) : NULL;

	if (!fields[0] || !key)
		return;
	if (LLVMIsAGlobalVariable(fields[0]) && !strcmp(key, "managed")) {
		const char *name = llvm_name(fields[0]);

		LLVMSetExternallyInitialized(fields[0], true);
		list_add(&program->arena, &program->managed,
		    arena_copy(&program->arena, name, strlen(name)));
	}
	if (!LLVMIsAFunction(fields[0]))
		return;
	if (!strcmp(key, "kernel"))
		LLVMSetFunctionCallConv(fields[0], LLVMPTXKernelCallConv);
	if (!strcmp(key, "maxntidx")) {
		snprintf(number, sizeof number, "%llu",
		    LLVMConstIntGetZExtValue(fields[2]));
		LLVMAddTargetDependentFunctionAttr(fields[0],
		    MAX_THREADS_ATTRIBUTE, number);
	}
}

/*
 * Notes mark kernels in 19, and hold __launch_bounds__ up to 20.  In NVVM's IR
 * they also mark managed variables.
 */
void
release_apply_notes(struct program *program)
{
	unsigned count =
	    LLVMGetNamedMetadataNumOperands(program->module, NOTES);
	LLVMValueRef *notes = ARENA_NEW(&program->arena, LLVMValueRef, count);

	LLVMGetNamedMetadataOperands(program->module, NOTES, notes);
	for (unsigned i = 0; i < count; i++)
		apply_note(program, notes[i]);
}
