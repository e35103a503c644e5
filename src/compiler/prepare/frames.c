/*
 * Decide what a recursive function keeps on the thread's stack: the variables
 * in memory that exist during a recursive call, which live there, and the
 * values that are used after one, which are saved there for its duration.
 *
 *	int path[8];			path lives in the frame
 *	int m = n / 2, k = n - 1;	m is saved, and k is not
 *	return f(k, path) + m;
 *
 * Needs:      each inner call replaced by a jump from its before to its after.
 * Guarantees: no value reaches across such a call but through an alloca that
 *             the call saves.
 */
#include "config.h"

#include <stdio.h>

#include "compiler/prepare/prepare.h"

#define MAX_ALIGNMENT 16
#define MAX_SAVED_ALIGNMENT 8

struct saved {
	LLVMValueRef home; /* an alloca */
	unsigned number;   /* for SAVE_PREFIX; 0 if it is not a pointer */
};

struct use {
	LLVMValueRef user;
	unsigned index;
};

static struct list
uses_of(struct program *program, LLVMValueRef value)
{
	struct list uses = {0};

	for (LLVMUseRef at = LLVMGetFirstUse(value); at;
	    at = LLVMGetNextUse(at)) {
		struct use *use = ARENA_NEW(&program->arena, struct use, 1);

		use->user = LLVMGetUser(at);
		while (LLVMGetOperandUse(use->user, use->index) != at)
			use->index++;
		list_add(&program->arena, &uses, use);
	}
	return uses;
}

/* A phi reads its operand as the incoming block ends. */
static LLVMValueRef
place_of(const struct use *use)
{
	return LLVMIsAPHINode(use->user)
	    ? LLVMGetBasicBlockTerminator(
		  LLVMGetIncomingBlock(use->user, use->index))
	    : use->user;
}

LLVMValueRef
frame_address(const struct merged_cycle *m, int64_t offset)
{
	LLVMValueRef index = LLVMBuildAdd(m->builder,
	    LLVMBuildLoad2(m->builder, m->word, m->top, ""),
	    LLVMConstInt(m->word, (uint32_t)offset, false), "");

	return LLVMBuildGEP2(m->builder,
	    LLVMInt8TypeInContext(m->program->context), m->stack, &index, 1,
	    "");
}

/* Addresses are made afresh at each use, so that no call has to save them. */
static void
move_to_frame(const struct merged_cycle *m, LLVMValueRef pointer,
    LLVMValueRef alloca, uint64_t start)
{
	struct list uses = uses_of(m->program, pointer);
	uint64_t offset = start;

	llvm_strip_offsets(m->program, pointer, &offset);
	for (unsigned i = 0; i < uses.count; i++) {
		const struct use *use = uses.items[i];
		uint64_t unused = 0;

		if (has_prefix(llvm_callee(use->user), "llvm.lifetime.")) {
			LLVMInstructionEraseFromParent(use->user);
		} else if (LLVMIsAGetElementPtrInst(use->user) &&
		    llvm_strip_offsets(m->program, use->user, &unused) ==
			alloca) {
			move_to_frame(m, use->user, alloca, start);
		} else {
			llvm_position(m->builder, place_of(use));
			LLVMSetOperand(use->user, use->index,
			    frame_address(m, (int64_t)offset));
		}
	}
	LLVMInstructionEraseFromParent(pointer);
}

static bool
is_marker(LLVMValueRef at, const char *prefix, LLVMValueRef alloca)
{
	return has_prefix(llvm_callee(at), prefix) &&
	    LLVMGetOperand(at, LLVMGetNumArgOperands(at) - 1) == alloca;
}

static bool
spans_a_call(const struct merged_cycle *m, LLVMValueRef alloca)
{
	struct arena *arena = &m->program->arena;
	struct list users = llvm_users(m->program, alloca), work = {0};
	struct table seen = {0};

	for (unsigned i = 0; i < users.count; i++)
		if (is_marker(users.items[i], "llvm.lifetime.start", alloca))
			list_add(arena, &work, users.items[i]);
	if (!work.count)
		return true;
	while (work.count) {
		LLVMValueRef at = work.items[--work.count];
		LLVMBasicBlockRef block = LLVMGetInstructionParent(at);
		LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
		const struct inner_call *inner = table_get(&m->calls, block);

		while (at != end && !is_marker(at, "llvm.lifetime.end", alloca))
			at = LLVMGetNextInstruction(at);
		if (at != end || table_get(&seen, block))
			continue;
		if (inner)
			return true;
		table_put(arena, &seen, block, block);
		for (unsigned i = 0; i < LLVMGetNumSuccessors(end); i++)
			list_add(arena, &work,
			    LLVMGetFirstInstruction(LLVMGetSuccessor(end, i)));
	}
	return false;
}

static void
place_variable(struct merged_cycle *m, struct routine *routine,
    LLVMValueRef alloca)
{
	unsigned alignment = LLVMGetAlignment(alloca);

	if (!spans_a_call(m, alloca)) {
		llvm_move(m->setup, alloca);
		return;
	}
	if (alignment > MAX_ALIGNMENT)
		alignment = MAX_ALIGNMENT;
	if (alignment > m->alignment)
		m->alignment = alignment;

	uint64_t start = round_up(routine->locals, alignment);

	routine->locals = start +
	    LLVMABISizeOfType(m->program->layout,
		LLVMGetAllocatedType(alloca)) *
		LLVMConstIntGetZExtValue(LLVMGetOperand(alloca, 0));
	move_to_frame(m, alloca, alloca, start);
}

/* Search backwards from the uses of a value as far as its definition. */
static struct list
calls_crossed(const struct merged_cycle *m, LLVMValueRef value,
    const struct list *uses, struct table *seen)
{
	struct arena *arena = &m->program->arena;
	struct list work = {0}, calls = {0};

	table_put(arena, seen, LLVMGetInstructionParent(value), value);
	for (unsigned i = 0; i < uses->count; i++)
		list_add(arena, &work,
		    LLVMGetInstructionParent(place_of(uses->items[i])));
	while (work.count) {
		LLVMBasicBlockRef block = work.items[--work.count];

		if (table_get(seen, block) == value)
			continue;
		table_put(arena, seen, block, value);
		for (LLVMUseRef use =
			 LLVMGetFirstUse(LLVMBasicBlockAsValue(block));
		    use; use = LLVMGetNextUse(use)) {
			if (!LLVMIsAInstruction(LLVMGetUser(use)))
				continue;

			LLVMBasicBlockRef pred =
			    LLVMGetInstructionParent(LLVMGetUser(use));

			if (table_get(&m->calls, pred))
				list_add(arena, &calls,
				    table_get(&m->calls, pred));
			list_add(arena, &work, pred);
		}
	}
	return calls;
}

static void
save_value(const struct merged_cycle *m, LLVMValueRef value, struct table *seen)
{
	struct list uses = uses_of(m->program, value);
	struct list calls = calls_crossed(m, value, &uses, seen);

	if (!calls.count)
		return;

	LLVMValueRef home = LLVMBuildAlloca(m->setup, LLVMTypeOf(value), "");
	LLVMValueRef next = LLVMGetNextInstruction(value);
	struct saved *saved = ARENA_NEW(&m->program->arena, struct saved, 1);

	saved->home = home;
	if (LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind)
		saved->number = ++m->program->saved_pointers;
	while (LLVMIsAPHINode(next))
		next = LLVMGetNextInstruction(next);
	llvm_position(m->builder, next);
	LLVMBuildStore(m->builder, value, home);
	for (unsigned i = 0; i < uses.count; i++) {
		const struct use *use = uses.items[i];

		llvm_position(m->builder, place_of(use));
		LLVMSetOperand(use->user, use->index,
		    LLVMBuildLoad2(m->builder, LLVMTypeOf(value), home, ""));
	}
	for (unsigned i = 0; i < calls.count; i++) {
		struct inner_call *inner = calls.items[i];

		list_add(&m->program->arena, &inner->saved, saved);
	}
}

void
lay_out_frame(struct merged_cycle *m, struct routine *routine)
{
	struct list all = llvm_instructions(m->program, routine->function);
	struct list variables = {0};
	struct table seen = {0};

	for (unsigned i = 0; i < all.count; i++)
		if (LLVMIsAAllocaInst(all.items[i]) &&
		    LLVMIsAConstantInt(LLVMGetOperand(all.items[i], 0)))
			list_add(&m->program->arena, &variables, all.items[i]);
	for (unsigned i = 0; i < variables.count; i++)
		place_variable(m, routine, variables.items[i]);
	all = llvm_instructions(m->program, routine->function);
	for (unsigned i = 0; i < all.count; i++)
		save_value(m, all.items[i], &seen);
}

/*
 * A saved pointer goes to and from memory through a numbered pair of builtins.
 * infer_spaces.c then gives it its own space back, and does not take it for an
 * address that has leaked.
 */
static LLVMValueRef
convert(const struct merged_cycle *m, const struct saved *saved,
    const char *prefix, LLVMValueRef value, LLVMTypeRef type)
{
	char name[32];

	if (!saved->number)
		return value;
	snprintf(name, sizeof name, "%s%u", prefix, saved->number);
	return llvm_builtin(m->builder, name, BUILTIN_PURE, type, &value, 1);
}

static uint64_t
copy_values(const struct merged_cycle *m, const struct inner_call *inner,
    uint64_t end, bool saves)
{
	LLVMBuilderRef b = m->builder;
	LLVMTargetDataRef layout = m->program->layout;

	for (unsigned i = 0; i < inner->saved.count; i++) {
		const struct saved *saved = inner->saved.items[i];
		LLVMTypeRef type = LLVMGetAllocatedType(saved->home);
		LLVMTypeRef kept = saved->number
		    ? LLVMInt64TypeInContext(m->program->context)
		    : type;
		unsigned alignment = LLVMABIAlignmentOfType(layout, kept);
		LLVMValueRef access;

		if (alignment > MAX_SAVED_ALIGNMENT)
			alignment = MAX_SAVED_ALIGNMENT;
		end = round_up(end, alignment);

		LLVMValueRef address = frame_address(m, (int64_t)end);

		if (saves) {
			access = LLVMBuildLoad2(b, type, saved->home, "");
			access = LLVMBuildStore(b,
			    convert(m, saved, SAVE_PREFIX, access, kept),
			    address);
		} else {
			access = LLVMBuildLoad2(b, kept, address, "");
			LLVMBuildStore(b,
			    convert(m, saved, RESTORE_PREFIX, access, type),
			    saved->home);
		}
		LLVMSetAlignment(access, alignment);
		end += LLVMABISizeOfType(layout, kept);
	}
	return end;
}

uint64_t
save_values(const struct merged_cycle *m, const struct inner_call *inner,
    uint64_t offset)
{
	return copy_values(m, inner, offset, true);
}

void
restore_values(const struct merged_cycle *m, const struct inner_call *inner,
    uint64_t offset)
{
	copy_values(m, inner, offset, false);
}
