/*
 * Import a kernel from LLVM: its blocks and phis, and the instructions that
 * only move scalars about.
 *
 * Needs: a module from specialize_program().
 */
#include "config.h"

#include "compiler/import/import.h"

static struct ir_block *
block_for(struct importer *im, LLVMBasicBlockRef source, struct list *found)
{
	struct ir_block *block = table_get(&im->blocks, source);

	if (!block) {
		block = ir_new_block(im->b.function);
		table_put(im->arena, &im->blocks, source, block);
		list_add(im->arena, found, source);
	}
	return block;
}

/* Drivers miscompile code around "unreachable", so that becomes a return. */
static void
import_terminator(struct importer *im, LLVMValueRef end, struct list *found)
{
	LLVMOpcode opcode = LLVMGetInstructionOpcode(end);

	if (opcode != LLVMBr) {
		if (opcode != LLVMRet && opcode != LLVMUnreachable)
			refuse(im, IR_VOID,
			    "this kind of jump is not supported", NULL);
		ir_insert(&im->b, IR_RETURN, IR_VOID, 0);
		return;
	}

	bool forks = LLVMIsConditional(end) &&
	    LLVMGetSuccessor(end, 0) != LLVMGetSuccessor(end, 1);

	if (forks)
		ir_unary(&im->b, IR_BRANCH, IR_VOID,
		    import_value(im, LLVMGetCondition(end)).items[0]);
	else
		ir_insert(&im->b, IR_JUMP, IR_VOID, 0);
	for (unsigned i = 0; i <= forks; i++)
		ir_link(im->b.function, im->b.block,
		    block_for(im, LLVMGetSuccessor(end, i), found));
}

/* How many scalars come before the member that an instruction names. */
static unsigned
first_scalar(struct importer *im, LLVMValueRef instruction)
{
	LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(instruction, 0));
	unsigned first = 0;

	if (LLVMGetTypeKind(type) == LLVMVectorTypeKind) {
		LLVMValueRef index = LLVMGetOperand(instruction,
		    LLVMGetNumOperands(instruction) - 1);

		if (LLVMIsAConstantInt(index) &&
		    LLVMConstIntGetZExtValue(index) < LLVMGetVectorSize(type))
			return (unsigned)LLVMConstIntGetZExtValue(index);
		refuse(im, IR_VOID, "this vector index is not supported", NULL);
		return 0;
	}
	for (unsigned depth = 0; depth < LLVMGetNumIndices(instruction);
	    depth++) {
		bool is_struct = LLVMGetTypeKind(type) == LLVMStructTypeKind;
		LLVMTypeRef outer = type;

		for (unsigned i = 0; i <= LLVMGetIndices(instruction)[depth];
		    i++) {
			if (i)
				first += members_of(im, type).count;
			type = is_struct ? LLVMStructGetTypeAtIndex(outer, i)
					 : LLVMGetElementType(outer);
		}
	}
	return first;
}

static void
import_member_access(struct importer *im, LLVMValueRef instruction,
    bool inserts, struct list *out)
{
	struct list whole = import_value(im, LLVMGetOperand(instruction, 0));
	unsigned first = first_scalar(im, instruction);
	unsigned count = members_of(im, LLVMTypeOf(instruction)).count;

	for (unsigned i = 0; i < count; i++)
		list_add(im->arena, out, whole.items[inserts ? i : first + i]);
	if (!inserts)
		return;

	struct list part = import_value(im, LLVMGetOperand(instruction, 1));

	for (unsigned i = 0; i < part.count; i++)
		out->items[first + i] = part.items[i];
}

static struct ir_value *
choose(struct ir_builder *b, struct ir_value *condition, struct ir_value *yes,
    struct ir_value *no)
{
	if (yes->type != IR_BOOL)
		return ir_ternary(b, IR_SELECT, condition, yes, no);
	if (yes->op == IR_CONSTANT && ir_bits(yes))
		return ir_binary(b, IR_OR, condition, no);
	yes = ir_binary(b, IR_AND, condition, yes);
	if (no->op == IR_CONSTANT && !ir_bits(no))
		return yes;
	return ir_binary(b, IR_OR, yes,
	    ir_binary(b, IR_AND, ir_not(b, condition), no));
}

static void
import_select(struct importer *im, LLVMValueRef select, struct list *out)
{
	struct ir_value *condition = import_operand(im, select, 0);
	struct list yes = import_value(im, LLVMGetOperand(select, 1));
	struct list no = import_value(im, LLVMGetOperand(select, 2));

	for (unsigned i = 0; i < yes.count; i++)
		list_add(im->arena, out,
		    choose(&im->b, condition, yes.items[i], no.items[i]));
}

/* One scalar of a bit cast, from the scalars that overlap it. */
static struct ir_value *
repack(struct importer *im, LLVMValueRef source, const struct member *to)
{
	struct ir_builder *b = &im->b;
	struct list members = members_of(im, LLVMTypeOf(source));
	struct list scalars = import_value(im, source);
	struct ir_value *bits = ir_constant(b, IR_I64, 0);

	for (unsigned i = 0; i < members.count; i++) {
		const struct member *from = members.items[i];
		struct ir_value *part = scalars.items[i];

		if (from->type == IR_BOOL || to->type == IR_BOOL)
			return refuse(im, to->type,
			    "this cast is not supported", NULL);
		if (from->offset >= to->offset + to->size ||
		    to->offset >= from->offset + from->size)
			continue;
		if (from->offset == to->offset && from->size == to->size)
			return ir_reinterpret(b, part, to->type);
		part = ir_reinterpret(b, part, ir_integer_type(from->size));
		part = ir_resize(b, part, IR_I64, false);
		part = from->offset < to->offset
		    ? ir_with(b, IR_LSHR, part, 8 * (to->offset - from->offset))
		    : ir_with(b, IR_SHL, part, 8 * (from->offset - to->offset));
		bits = ir_binary(b, IR_OR, bits, part);
	}
	return ir_reinterpret(b, demote(im, bits, 8 * to->size), to->type);
}

static void
import_instruction(struct importer *im, LLVMValueRef at, struct list *out)
{
	LLVMOpcode opcode = LLVMGetInstructionOpcode(at);
	struct list members = members_of(im, LLVMTypeOf(at));
	struct ir_value *value;

	if (opcode == LLVMPHI || opcode == LLVMBitCast) {
		for (unsigned i = 0; i < members.count; i++) {
			const struct member *member = members.items[i];

			list_add(im->arena, out,
			    opcode == LLVMPHI
				? ir_insert(&im->b, IR_PHI, member->type, 0)
				: repack(im, LLVMGetOperand(at, 0), member));
		}
	} else if (opcode == LLVMFreeze) {
		*out = import_value(im, LLVMGetOperand(at, 0));
	} else if (opcode == LLVMSelect) {
		import_select(im, at, out);
	} else if (opcode == LLVMExtractValue || opcode == LLVMExtractElement) {
		import_member_access(im, at, false, out);
	} else if (opcode == LLVMInsertValue || opcode == LLVMInsertElement) {
		import_member_access(im, at, true, out);
	} else if (opcode == LLVMCall) {
		import_call(im, at, out);
	} else if (!import_access(im, at, out) && !import_wide(im, at, out)) {
		if (!(value = import_arithmetic(im, at, opcode)))
			value = refuse(im, IR_I64,
			    "this operation is not supported in device code",
			    NULL);
		list_add(im->arena, out, value);
	}
}

static void
complete_phi(struct importer *im, LLVMValueRef source)
{
	struct list phis = import_value(im, source);
	struct ir_block *block =
	    table_get(&im->blocks, LLVMGetInstructionParent(source));

	for (unsigned i = 0; i < phis.count; i++) {
		struct ir_value *phi = phis.items[i];

		phi->count = block->preds.count;
		phi->operands =
		    ARENA_NEW(im->arena, struct ir_value *, phi->count);
	}
	for (unsigned i = 0; i < LLVMCountIncoming(source); i++) {
		struct ir_block *pred =
		    table_get(&im->blocks, LLVMGetIncomingBlock(source, i));

		if (!pred)
			continue;
		im->b = ir_before(im->b.function, pred->last);

		struct list scalars =
		    import_value(im, LLVMGetIncomingValue(source, i));

		for (unsigned j = 0; j < phis.count; j++)
			((struct ir_value *)phis.items[j])
			    ->operands[ir_pred_index(block, pred)] =
			    scalars.items[j];
	}
}

/* After an error, the rest of the kernel would only lead to more. */
static bool
import_block(struct importer *im, LLVMBasicBlockRef source, struct list *found,
    struct list *phis)
{
	unsigned errors = im->program->errors;
	LLVMValueRef end = LLVMGetBasicBlockTerminator(source);

	im->b.block = table_get(&im->blocks, source);
	im->b.location = locate(end);
	for (LLVMValueRef at = LLVMGetFirstInstruction(source);
	    at != end && im->program->errors == errors;
	    at = LLVMGetNextInstruction(at)) {
		struct list *scalars = ARENA_NEW(im->arena, struct list, 1);

		im->b.location = locate(at);
		import_instruction(im, at, scalars);
		table_put(im->arena, &im->values, at, scalars);
		if (LLVMIsAPHINode(at))
			list_add(im->arena, phis, at);
	}
	if (im->program->errors == errors)
		import_terminator(im, end, found);
	return im->program->errors == errors;
}

struct ir_function *
import_kernel(struct program *program, struct arena *arena,
    LLVMModuleRef module, const struct kernel *kernel)
{
	struct ir_function *function = ARENA_NEW(arena, struct ir_function, 1);
	struct importer im = {.program = program,
	    .kernel = kernel,
	    .source = LLVMGetNamedFunction(module, kernel->name),
	    .arena = arena,
	    .b = {.function = function}};
	struct list found = {0}, phis = {0};
	unsigned errors = program->errors;

	function->arena = arena;
	function->known = IR_FACT_PLAIN | IR_FACT_EXITS;
	function->grid_barrier = kernel->barrier;
	im.b.location = function->location = locate(im.source);
	/* In this order, only a phi can come before its operands. */
	block_for(&im, LLVMGetEntryBasicBlock(im.source), &found);
	for (unsigned i = 0; i < found.count; i++)
		if (!import_block(&im, found.items[i], &found, &phis))
			return NULL;
	for (unsigned i = 0; i < phis.count; i++)
		complete_phi(&im, phis.items[i]);
	return program->errors == errors ? function : NULL;
}
