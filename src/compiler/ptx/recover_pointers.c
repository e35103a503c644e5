/*
 * Turn PTX's sums of integers back into pointers with offsets.  Our analyses find
 * an access's space and stride from those, and LLVM keeps a .local array in
 * registers only if its address never becomes a number.
 *
 * Before:	at = (char *)((long)a + 4 * i);
 * After:	at = (char *)a + 4 * i;
 *
 * A sum is taken apart only where it is plain which side is the address.  With
 * the wrong side, a pointer would seem to be in one array and reach another.
 *
 * Needs: registers promoted to values, and no pass yet that folds casts.
 */
#include "config.h"

#include "compiler/ptx/ptx.h"

/* Of a chain of sums; what is further back stays an integer. */
#define MAX_DEPTH 200

/* What an integer may be.  A sum is the later of what its terms are. */
enum kind {
	NUMBER,	 /* a constant, a product, or something widened */
	UNKNOWN, /* a parameter, or what was loaded */
	ADDRESS, /* a pointer's */
	DISTANCE /* perhaps from one address to another */
};

struct recovery {
	struct program *program;
	LLVMValueRef function;
	LLVMBuilderRef b;
	LLVMTypeRef pointer;
	struct table kinds; /* of sums and choices */
	struct table pointers;
};

static LLVMOpcode
opcode_of(LLVMValueRef value)
{
	return LLVMIsAConstantExpr(value) ? LLVMGetConstOpcode(value)
					  : LLVMGetInstructionOpcode(value);
}

/* A shift by 32 may be how two halves of an address are joined. */
static bool
is_number(LLVMValueRef value)
{
	LLVMOpcode opcode = opcode_of(value);

	if (opcode == LLVMShl)
		return LLVMIsAConstantInt(LLVMGetOperand(value, 1)) &&
		    LLVMConstIntGetZExtValue(LLVMGetOperand(value, 1)) < 32;
	return LLVMIsAConstantInt(value) || opcode == LLVMSExt ||
	    opcode == LLVMZExt || opcode == LLVMMul || opcode == LLVMAShr;
}

static enum kind
kind_of(const struct recovery *r, LLVMValueRef value)
{
	LLVMOpcode opcode = opcode_of(value);

	if (LLVMIsAInstruction(value) &&
	    (opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMPHI ||
		opcode == LLVMSelect))
		return (enum kind)(uintptr_t)table_get(&r->kinds, value);
	if (opcode == LLVMPtrToInt)
		return ADDRESS;
	return is_number(value) ? NUMBER : UNKNOWN;
}

static void
find_kinds(struct recovery *r, const struct list *all)
{
	for (bool changed = true; changed;) {
		changed = false;
		for (unsigned i = 0; i < all->count; i++) {
			LLVMValueRef at = all->items[i];
			enum kind old = kind_of(r, at), kind = old;
			LLVMOpcode opcode = opcode_of(at);

			if (opcode != LLVMAdd && opcode != LLVMSub &&
			    opcode != LLVMPHI && opcode != LLVMSelect)
				continue;
			for (int j = opcode == LLVMSelect;
			    j < LLVMGetNumOperands(at); j++)
				if (kind_of(r, LLVMGetOperand(at, j)) > kind)
					kind =
					    kind_of(r, LLVMGetOperand(at, j));
			if (opcode == LLVMSub &&
			    kind_of(r, LLVMGetOperand(at, 1)) != NUMBER)
				kind = DISTANCE;
			changed |= kind != old;
			table_put(&r->program->arena, &r->kinds, at,
			    (void *)(uintptr_t)kind);
		}
	}
}

/* Build just after the value is known. */
static void
position_after(const struct recovery *r, LLVMValueRef value)
{
	LLVMValueRef at = LLVMIsAInstruction(value)
	    ? LLVMGetNextInstruction(value)
	    : LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(r->function));

	while (LLVMIsAPHINode(at) || LLVMIsAAllocaInst(at))
		at = LLVMGetNextInstruction(at);
	llvm_position(r->b, at);
}

static LLVMValueRef recover(struct recovery *r, LLVMValueRef value,
    unsigned depth);

static LLVMValueRef
recover_phi(struct recovery *r, LLVMValueRef phi, unsigned depth)
{
	llvm_position(r->b, phi);

	LLVMValueRef result = LLVMBuildPhi(r->b, r->pointer, "");

	table_put(&r->program->arena, &r->pointers, phi, result);
	for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
		LLVMValueRef pointer =
		    recover(r, LLVMGetIncomingValue(phi, i), depth);
		LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);

		LLVMAddIncoming(result, &pointer, &from, 1);
	}
	return result;
}

static LLVMValueRef
recover_select(struct recovery *r, LLVMValueRef select, unsigned depth)
{
	LLVMValueRef yes = recover(r, LLVMGetOperand(select, 1), depth);
	LLVMValueRef no = recover(r, LLVMGetOperand(select, 2), depth);

	llvm_position(r->b, select);
	return LLVMBuildSelect(r->b, LLVMGetOperand(select, 0), yes, no, "");
}

/* Null if either term could be the address. */
static LLVMValueRef
recover_sum(struct recovery *r, LLVMValueRef sum, unsigned depth)
{
	enum kind left = kind_of(r, LLVMGetOperand(sum, 0));
	enum kind right = kind_of(r, LLVMGetOperand(sum, 1));

	if (left == right)
		return NULL;

	LLVMValueRef base =
	    recover(r, LLVMGetOperand(sum, right > left), depth);
	LLVMValueRef offset = LLVMGetOperand(sum, right < left);

	llvm_position(r->b, sum);
	if (opcode_of(sum) == LLVMSub)
		offset = LLVMBuildNeg(r->b, offset, "");
	return LLVMBuildGEP2(r->b, LLVMInt8TypeInContext(r->program->context),
	    base, &offset, 1, "");
}

/* Null if the value cannot be taken apart. */
static LLVMValueRef
take_apart(struct recovery *r, LLVMValueRef value, unsigned depth)
{
	LLVMOpcode opcode = opcode_of(value);
	enum kind kind = kind_of(r, value);

	if (opcode == LLVMPtrToInt) {
		LLVMValueRef pointer = LLVMGetOperand(value, 0);

		return opcode_of(pointer) == LLVMIntToPtr
		    ? recover(r, LLVMGetOperand(pointer, 0), depth)
		    : pointer;
	}
	if (!LLVMIsAInstruction(value) || kind == NUMBER || kind == DISTANCE)
		return NULL;
	if (opcode == LLVMPHI)
		return recover_phi(r, value, depth);
	if (opcode == LLVMSelect)
		return recover_select(r, value, depth);
	return opcode == LLVMAdd || opcode == LLVMSub
	    ? recover_sum(r, value, depth)
	    : NULL;
}

static LLVMValueRef
recover(struct recovery *r, LLVMValueRef value, unsigned depth)
{
	LLVMValueRef pointer = table_get(&r->pointers, value);

	if (!pointer && depth < MAX_DEPTH)
		pointer = take_apart(r, value, depth + 1);
	if (!pointer) {
		position_after(r, value);
		pointer = LLVMBuildIntToPtr(r->b, value, r->pointer, "");
	}
	table_put(&r->program->arena, &r->pointers, value, pointer);
	return pointer;
}

void
recover_pointers(struct program *program, LLVMValueRef function)
{
	struct list all = llvm_instructions(program, function), casts = {0};
	struct recovery r = {program, function,
	    LLVMCreateBuilderInContext(program->context),
	    LLVMPointerTypeInContext(program->context, 0), {0}, {0}};

	find_kinds(&r, &all);
	for (unsigned i = 0; i < all.count; i++)
		if (LLVMIsAIntToPtrInst(all.items[i])) {
			recover(&r, LLVMGetOperand(all.items[i], 0), 0);
			list_add(&program->arena, &casts, all.items[i]);
		}
	/* Only now, since the casts themselves mark what is an address. */
	for (unsigned i = 0; i < casts.count; i++)
		LLVMReplaceAllUsesWith(casts.items[i],
		    table_get(&r.pointers, LLVMGetOperand(casts.items[i], 0)));
	LLVMDisposeBuilder(r.b);
}
