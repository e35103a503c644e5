/*
 * Import address arithmetic, loads, stores and atomics.
 *
 * Guarantees: every access is aligned to its size.
 */
#include "config.h"

#include "compiler/import/import.h"

struct ir_value *
import_gep(struct importer *im, LLVMValueRef gep)
{
	struct ir_builder *b = &im->b;
	struct ir_value *pointer = import_operand(im, gep, 0);
	LLVMTypeRef type = NULL;
	uint64_t fixed = 0, scale;

	for (int i = 1; i < LLVMGetNumOperands(gep); i++) {
		fixed += llvm_gep_step(im->program, gep, i, &type, &scale);
		if (!scale)
			continue;

		struct ir_value *index =
		    ir_resize(b, promote(im, gep, i, true), IR_I64, true);

		if (index->op == IR_CONSTANT)
			fixed += ir_bits(index) * scale;
		else
			pointer = ir_binary(b, IR_OFFSET, pointer,
			    ir_with(b, IR_MUL, index, scale));
	}
	return ir_with(b, IR_OFFSET, pointer, fixed);
}

static struct ir_access
describe(struct importer *im, LLVMValueRef instruction, struct ir_value *base,
    const struct member *member)
{
	uint64_t bits = LLVMGetAlignment(instruction) | member->offset;
	unsigned alignment = (unsigned)(bits & -bits);
	/* The driver would take an access through null for unreachable code. */
	bool is_volatile = LLVMGetVolatile(instruction) ||
	    base->op == IR_CONSTANT ||
	    LLVMGetOrdering(instruction) != LLVMAtomicOrderingNotAtomic;

	return (
	    struct ir_access){ir_with(&im->b, IR_OFFSET, base, member->offset),
	    member->size, alignment, alignment, is_volatile ? IR_VOLATILE : 0};
}

static void
import_load(struct importer *im, LLVMValueRef load, struct list *out)
{
	struct list members = members_of(im, LLVMTypeOf(load));
	struct ir_value *pointer = NULL;
	uint64_t offset = 0;
	LLVMValueRef base =
	    llvm_strip_offsets(im->program, LLVMGetOperand(load, 0), &offset);

	for (unsigned i = 0; i < members.count; i++) {
		const struct member *member = members.items[i];
		struct ir_value *value = import_fixed_load(im, base,
		    offset + member->offset, member);

		if (!value && !pointer)
			pointer = import_operand(im, load, 0);
		if (!value)
			value = ir_load(&im->b, member->type,
			    describe(im, load, pointer, member));
		list_add(im->arena, out, value);
	}
}

static void
import_store(struct importer *im, LLVMValueRef store)
{
	LLVMValueRef stored = LLVMGetOperand(store, 0);
	struct list members = members_of(im, LLVMTypeOf(stored));
	struct list scalars = import_value(im, stored);
	struct ir_value *pointer = import_operand(im, store, 1);

	for (unsigned i = 0; i < members.count; i++)
		ir_store(&im->b, scalars.items[i],
		    describe(im, store, pointer, members.items[i]));
}

static void
import_fence(struct importer *im, LLVMAtomicOrdering ordering)
{
	if (ordering > LLVMAtomicOrderingMonotonic)
		ir_insert(&im->b, IR_FENCE, IR_VOID, 0)->fence =
		    IR_FENCE_DEVICE;
}

/* False if the device library has no such atomic. */
static bool
find_atomic(LLVMValueRef instruction, enum ir_atomic *atomic)
{
	static const struct {
		LLVMAtomicRMWBinOp operation;
		enum ir_atomic atomic;
	} atomics[] = {
	    {LLVMAtomicRMWBinOpXchg, IR_ATOMIC_EXCHANGE},
	    {LLVMAtomicRMWBinOpAdd, IR_ATOMIC_ADD},
	    {LLVMAtomicRMWBinOpSub, IR_ATOMIC_SUB},
	    {LLVMAtomicRMWBinOpAnd, IR_ATOMIC_AND},
	    {LLVMAtomicRMWBinOpOr, IR_ATOMIC_OR},
	    {LLVMAtomicRMWBinOpXor, IR_ATOMIC_XOR},
	    {LLVMAtomicRMWBinOpMax, IR_ATOMIC_SMAX},
	    {LLVMAtomicRMWBinOpMin, IR_ATOMIC_SMIN},
	    {LLVMAtomicRMWBinOpUMax, IR_ATOMIC_UMAX},
	    {LLVMAtomicRMWBinOpUMin, IR_ATOMIC_UMIN},
	    {LLVMAtomicRMWBinOpFAdd, IR_ATOMIC_ADD},
	    {LLVMAtomicRMWBinOpUIncWrap, IR_ATOMIC_INC},
	    {LLVMAtomicRMWBinOpUDecWrap, IR_ATOMIC_DEC},
	};

	*atomic = IR_ATOMIC_CAS;
	if (LLVMIsAAtomicCmpXchgInst(instruction))
		return true;
	for (size_t i = 0; i < COUNT_OF(atomics); i++)
		if (atomics[i].operation ==
		    LLVMGetAtomicRMWBinOp(instruction)) {
			*atomic = atomics[i].atomic;
			return true;
		}
	return false;
}

/* A comparison that fails may ask for more than one that succeeds. */
static LLVMAtomicOrdering
ordering_of(LLVMValueRef atomic)
{
	if (!LLVMIsAAtomicCmpXchgInst(atomic))
		return LLVMGetOrdering(atomic);

	LLVMAtomicOrdering success = LLVMGetCmpXchgSuccessOrdering(atomic);
	LLVMAtomicOrdering failure = LLVMGetCmpXchgFailureOrdering(atomic);

	return success > failure ? success : failure;
}

static void
import_atomic(struct importer *im, LLVMValueRef instruction, struct list *out)
{
	struct ir_builder *b = &im->b;
	bool compares = LLVMIsAAtomicCmpXchgInst(instruction) != NULL;
	enum ir_atomic atomic;
	LLVMAtomicOrdering ordering = ordering_of(instruction);
	struct ir_value *pointer = import_operand(im, instruction, 0);
	struct ir_value *expected = import_operand(im, instruction, 1);
	struct ir_value *value = import_operand(im, instruction, 1 + compares);
	enum ir_type original = value->type;
	enum ir_type type = !compares &&
		LLVMGetAtomicRMWBinOp(instruction) == LLVMAtomicRMWBinOpFAdd
	    ? original
	    : ir_integer_type(ir_size(original));

	if (!find_atomic(instruction, &atomic) || ir_size(type) < 4)
		refuse(im, type, "this atomic operation is not supported",
		    NULL);
	expected = ir_reinterpret(b, expected, type);
	value = ir_reinterpret(b, value, type);
	import_fence(im, ordering);

	struct ir_value *old = ir_insert(b, IR_ATOMIC, type, 3);

	old->atomic = atomic;
	old->operands[0] = pointer;
	old->operands[1] = value;
	old->operands[2] = compares ? expected : ir_constant(b, type, 0);
	import_fence(im, ordering);
	list_add(im->arena, out, ir_reinterpret(b, old, original));
	if (compares)
		list_add(im->arena, out, ir_binary(b, IR_EQ, old, expected));
}

static struct ir_value *
import_alloca(struct importer *im, LLVMValueRef alloca)
{
	LLVMValueRef count = LLVMGetOperand(alloca, 0);
	uint64_t size = LLVMABISizeOfType(im->program->layout,
	    LLVMGetAllocatedType(alloca));

	if (!LLVMIsAConstantInt(count))
		return refuse(im, IR_POINTER,
		    "an array whose size is not constant is not supported in device code",
		    NULL);

	struct ir_object *object = ir_new_object(im->b.function,
	    IR_OBJECT_PRIVATE, size * LLVMConstIntGetZExtValue(count),
	    LLVMGetAlignment(alloca));

	object->name = llvm_name(alloca);
	return import_object(im, object);
}

bool
import_access(struct importer *im, LLVMValueRef instruction, struct list *out)
{
	switch (LLVMGetInstructionOpcode(instruction)) {
	case LLVMAlloca:
		list_add(im->arena, out, import_alloca(im, instruction));
		return true;
	case LLVMLoad:
		import_load(im, instruction, out);
		import_fence(im, LLVMGetOrdering(instruction));
		return true;
	case LLVMStore:
		import_fence(im, LLVMGetOrdering(instruction));
		import_store(im, instruction);
		/* No later load may pass it. */
		if (LLVMGetOrdering(instruction) ==
		    LLVMAtomicOrderingSequentiallyConsistent)
			import_fence(im, LLVMGetOrdering(instruction));
		return true;
	case LLVMAtomicRMW:
	case LLVMAtomicCmpXchg:
		import_atomic(im, instruction, out);
		return true;
	case LLVMFence:
		import_fence(im, LLVMAtomicOrderingSequentiallyConsistent);
		return true;
	default:
		return false;
	}
}
