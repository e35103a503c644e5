/*
 * PTX's loads, stores, atomics and fences.
 *
 * An address in any space is the generic one, except in shared memory, where
 * programs count on it fitting 32 bits.  There it is the distance from the start
 * of the block's shared memory.
 */
#include "config.h"

#include <string.h>

#include "compiler/ptx/ptx.h"

/* A cluster is one block. */
#define SHARED "shared shared::cta shared::cluster"

enum {
	LOAD,
	STORE
};

enum ptx_address_space
ptx_take_space(struct ptx *p)
{
	int space = ptx_choose(p,
	    SHARED " global local const param param::func param::entry");

	return space >= 0 && space <= 2 ? PTX_SHARED : PTX_GENERIC;
}

LLVMValueRef
ptx_shared_start(const struct ptx *p)
{
	return llvm_builtin(p->b, SHARED_START_NAME, BUILTIN_PURE,
	    ptx_pointer_type(p), NULL, 0);
}

LLVMValueRef
ptx_shared_address(const struct ptx *p, LLVMValueRef pointer)
{
	LLVMTypeRef type = ptx_llvm_type(p, PTX_U64);

	pointer = ptx_cast(p, pointer, type, false);
	return LLVMBuildSub(p->b, pointer,
	    ptx_cast(p, ptx_shared_start(p), type, false), "");
}

static LLVMValueRef
offset_by(const struct ptx *p, LLVMValueRef pointer, LLVMValueRef bytes)
{
	return LLVMBuildGEP2(p->b, LLVMInt8TypeInContext(p->program->context),
	    pointer, &bytes, 1, "");
}

LLVMValueRef
ptx_symbol_pointer(const struct ptx *p, const struct ptx_operand *symbol)
{
	LLVMValueRef pointer =
	    LLVMBuildPointerCast(p->b, symbol->value, ptx_pointer_type(p), "");

	return symbol->offset ? offset_by(p, pointer,
				    LLVMConstInt(ptx_llvm_type(p, PTX_U64),
					(uint64_t)symbol->offset, false))
			      : pointer;
}

LLVMValueRef
ptx_symbol_address(const struct ptx *p, const struct ptx_operand *symbol)
{
	LLVMValueRef pointer = ptx_symbol_pointer(p, symbol);

	return LLVMGetPointerAddressSpace(LLVMTypeOf(symbol->value)) ==
		SHARED_SPACE
	    ? ptx_shared_address(p, pointer)
	    : pointer;
}

/* A shared address in a word may have been moved below zero, to come back. */
static LLVMValueRef
pointer_to(struct ptx *p, const struct ptx_operand *address,
    enum ptx_address_space space)
{
	bool is_word = address->kind == PTX_REGISTER &&
	    LLVMGetAllocatedType(address->value) == ptx_llvm_type(p, PTX_U32);

	if (address->kind == PTX_SYMBOL)
		return ptx_symbol_pointer(p, address);
	if (space == PTX_GENERIC)
		return ptx_cast(p, ptx_read(p, address, PTX_U64),
		    ptx_pointer_type(p), false);

	LLVMValueRef start = ptx_shared_start(p);

	return offset_by(p, start,
	    ptx_read(p, address, is_word ? PTX_U32 : PTX_U64));
}

/* An offset is a signed word, even where the asm statement gives it. */
LLVMValueRef
ptx_pointer(struct ptx *p, unsigned index, enum ptx_address_space space)
{
	const struct ptx_operand *address = ptx_operand(p, index);

	if (address->kind != PTX_ADDRESS) {
		ptx_fail(p,
		    "the PTX instruction '%s' needs an address in brackets",
		    p->instruction.text);
		return LLVMConstNull(ptx_pointer_type(p));
	}

	LLVMValueRef pointer = pointer_to(p, address->parts.items[0], space);

	for (unsigned i = 1; i < address->parts.count; i++)
		pointer = offset_by(p, pointer,
		    ptx_read(p, address->parts.items[i], PTX_U32));
	return pointer;
}

static LLVMValueRef
read_address(struct ptx *p, unsigned index)
{
	return ptx_pointer(p, index, ptx_take_space(p));
}

/* Going by way of a pointer tells recover_pointers.c that this is one. */
PTX_TRANSLATOR(convert_address)
{
	bool to_space = ptx_take(p, "to");
	enum ptx_address_space space = ptx_take_space(p);
	LLVMValueRef pointer =
	    pointer_to(p, ptx_operand(p, 1), to_space ? PTX_GENERIC : space);

	ptx_result_as(p, PTX_U64,
	    to_space && space == PTX_SHARED ? ptx_shared_address(p, pointer)
					    : pointer);
}

PTX_TRANSLATOR(test_space)
{
	static const int spaces[] = {1, 1, 1, 0, 2};
	int space = ptx_choose(p, SHARED " global local");
	LLVMValueRef pointer = ptx_cast(p, ptx_source_as(p, 1, PTX_U64),
	    ptx_pointer_type(p), false);
	LLVMValueRef found = llvm_builtin(p->b, "__heddle_space", BUILTIN_PURE,
	    ptx_llvm_type(p, PTX_U32), &pointer, 1);

	if (space < 0)
		ptx_unsupported(p);
	else
		ptx_result_as(p, PTX_PRED,
		    ptx_is(p, found, LLVMIntEQ, spaces[space]));
}

static const char *
take_scope(struct ptx *p)
{
	return ptx_choose(p, "cta gl gpu sys cluster") ? "__heddle_fence_device"
						       : "__heddle_fence_block";
}

static void
fence_if(const struct ptx *p, bool wanted, const char *builtin)
{
	if (wanted)
		llvm_builtin(p->b, builtin, BUILTIN_SYNC,
		    LLVMVoidTypeInContext(p->program->context), NULL, 0);
}

PTX_TRANSLATOR(fence)
{
	while (ptx_take(p,
	    "sc acq_rel acquire release proxy async alias global mbarrier_init " SHARED))
		continue;
	fence_if(p, true, take_scope(p));
}

void
ptx_take_hints(struct ptx *p)
{
	while (ptx_take(p,
	    "weak nc ca cs lu wb L1::evict_normal L1::evict_unchanged "
	    "L1::evict_first L1::evict_last L1::no_allocate L2::evict_last "
	    "L2::evict_first L2::evict_normal L2::64B L2::128B L2::256B"))
		continue;
	if (ptx_take(p, "L2::cache_hint") && p->instruction.operands.count > 2)
		p->instruction.operands.count--;
}

static LLVMValueRef
load_or_store(const struct ptx *p, LLVMValueRef pointer, LLVMTypeRef type,
    LLVMValueRef stored, bool is_volatile)
{
	LLVMValueRef at = stored ? LLVMBuildStore(p->b, stored, pointer)
				 : LLVMBuildLoad2(p->b, type, pointer, "");

	LLVMSetVolatile(at, is_volatile);
	return at;
}

/* CUB keeps a status and a value in 16 bytes, and polls them as one. */
static LLVMValueRef
access_whole(const struct ptx *p, LLVMValueRef pointer, LLVMTypeRef type,
    LLVMValueRef stored)
{
	unsigned width =
	    (unsigned)LLVMSizeOfTypeInBits(p->program->layout, type);

	if (width <= 64) {
		LLVMTypeRef bits =
		    LLVMIntTypeInContext(p->program->context, width);
		LLVMValueRef at = load_or_store(p, pointer, bits,
		    stored ? ptx_cast(p, stored, bits, false) : NULL, true);

		return stored ? NULL : ptx_cast(p, at, type, false);
	}
	if (width > 128)
		return load_or_store(p, pointer, type, stored, true);

	LLVMValueRef copy = ptx_new_register(p, type);

	if (stored)
		load_or_store(p, copy, type, stored, false);
	llvm_builtin(p->b, stored ? "heddle.store_whole" : "heddle.load_whole",
	    BUILTIN_EFFECT, LLVMVoidTypeInContext(p->program->context),
	    (LLVMValueRef[]){pointer, copy}, 2);
	return stored ? NULL : load_or_store(p, copy, type, NULL, false);
}

PTX_TRANSLATOR(transfer)
{
	bool is_constant = ptx_take(p, "nc");

	ptx_take_hints(p);

	struct ptx_type element = p->instruction.types[0];
	struct list parts = ptx_registers(p, variant == STORE,
	    1U << (ptx_choose(p, "v2 v4 v8") + 1));
	LLVMValueRef pointer = read_address(p, variant == LOAD);
	LLVMTypeRef type =
	    LLVMVectorType(ptx_llvm_type(p, element), parts.count);
	LLVMValueRef data = variant == STORE ? LLVMGetPoison(type) : NULL;
	LLVMValueRef zero = LLVMConstNull(ptx_llvm_type(p, PTX_U32));
	bool ordered = ptx_take(p, variant == STORE ? "release" : "acquire");
	bool watched = ptx_take(p, "volatile relaxed cg cv wt") || ordered;
	const char *scope = take_scope(p);

	watched &= !is_constant;
	ptx_take(p, "mmio");
	for (unsigned i = 0; variant == STORE && i < parts.count; i++)
		data = LLVMBuildInsertElement(p->b, data,
		    ptx_read(p, parts.items[i], element), ptx_like(zero, i),
		    "");
	fence_if(p, ordered && variant == STORE, scope);
	data = watched ? access_whole(p, pointer, type, data)
		       : load_or_store(p, pointer, type, data, false);
	fence_if(p, ordered && variant == LOAD, scope);
	for (unsigned i = 0; variant == LOAD && i < parts.count; i++)
		ptx_write(p, parts.items[i], element,
		    LLVMBuildExtractElement(p->b, data, ptx_like(zero, i), ""));
}

PTX_TRANSLATOR(prefetch)
{
	ptx_choose(p, "L1 L2");
	ptx_take_hints(p);
	read_address(p, 0);
}

/* No cache here looks at the result. */
PTX_TRANSLATOR(create_policy)
{
	p->instruction.modifiers.count = 0;
	p->instruction.operands_used = p->instruction.operands.count;
	ptx_result(p, LLVMConstNull(ptx_llvm_type(p, PTX_U64)));
}

/* OpenCL has neither 16-bit atomics nor those on short floats. */
static LLVMValueRef
update_short(struct ptx *p, LLVMValueRef pointer, unsigned index, bool swaps)
{
	struct ptx_type type = p->instruction.types[0];
	LLVMValueRef value =
	    ptx_cast(p, ptx_source(p, index), ptx_llvm_type(p, PTX_U32), false);

	if (swaps)
		return PTX_CALL(p, "swap_short", PTX_U32, pointer, value,
		    ptx_source_as(p, index + 1, PTX_U32));
	if (!ptx_is_short(type) || !ptx_take(p, "noftz"))
		ptx_unsupported(p);
	return PTX_CALL(p, type.width == 32 ? "add_to_pair" : "add_to_short",
	    PTX_U32, ptx_word(p, type.kind), pointer, value);
}

/* The variant is the place of the address, since red has no result. */
PTX_TRANSLATOR(atomic)
{
	enum {
		CAS = 9
	};
	char kind = p->instruction.types[0].kind;
	unsigned width = p->instruction.types[0].width;
	const LLVMAtomicRMWBinOp operations[] = {kind == 'f'
		? LLVMAtomicRMWBinOpFAdd
		: LLVMAtomicRMWBinOpAdd,
	    kind == 's' ? LLVMAtomicRMWBinOpMin : LLVMAtomicRMWBinOpUMin,
	    kind == 's' ? LLVMAtomicRMWBinOpMax : LLVMAtomicRMWBinOpUMax,
	    LLVMAtomicRMWBinOpUIncWrap, LLVMAtomicRMWBinOpUDecWrap,
	    LLVMAtomicRMWBinOpAnd, LLVMAtomicRMWBinOpOr, LLVMAtomicRMWBinOpXor,
	    LLVMAtomicRMWBinOpXchg};
	int operation = ptx_choose(p,
	    strchr("fhg", kind) ? "add"
				: "add min max inc dec and or xor exch cas");
	bool ordered = ptx_choose(p, "relaxed acquire release acq_rel") > 0;
	const char *scope = take_scope(p);

	ptx_take_hints(p);

	LLVMValueRef pointer = read_address(p, (unsigned)variant);
	LLVMValueRef value = ptx_source(p, (unsigned)variant + 1);
	LLVMAtomicOrdering relaxed = LLVMAtomicOrderingMonotonic;

	if (operation < 0 || width == 8) {
		ptx_unsupported(p);
		return;
	}
	fence_if(p, ordered, scope);
	if (width == 16 || ptx_is_short(p->instruction.types[0]))
		value = update_short(p, pointer, (unsigned)variant + 1,
		    operation == CAS);
	else if (operation == CAS)
		value = LLVMBuildExtractValue(p->b,
		    LLVMBuildAtomicCmpXchg(p->b, pointer, value,
			ptx_source(p, (unsigned)variant + 2), relaxed, relaxed,
			false),
		    0, "");
	else
		value = LLVMBuildAtomicRMW(p->b, operations[operation], pointer,
		    value, relaxed, false);
	fence_if(p, ordered, scope);
	if (variant)
		ptx_result(p, value);
}

const struct ptx_opcode ptx_memory_opcodes[] = {
    {"ld", transfer, "bsuf", LOAD},
    {"ldu", transfer, "bsuf", LOAD},
    {"st", transfer, "bsuf", STORE},
    {"prefetch", prefetch, "", 0},
    {"prefetchu", prefetch, "", 0},
    {"createpolicy", create_policy, "b", 0},
    {"atom", atomic, "bsufhg", 1},
    {"red", atomic, "bsufhg", 0},
    {"cvta", convert_address, "u", 0},
    {"isspacep", test_space, "", 0},
    {"membar", fence, "", 0},
    {"fence", fence, "", 0},
    {NULL, NULL, NULL, 0},
};
