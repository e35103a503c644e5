/*
 * PTX's loads, stores, atomics and fences.
 *
 * An address in any space is the generic one, except in shared memory, where
 * programs count on it fitting 32 bits.  There it is the distance from a fixed
 * place, plus enough to be positive.
 */
#include "config.h"

#include "compiler/ptx/ptx.h"

#define WINDOW_NAME "heddle.shared_window"
#define WINDOW_START 65536
#define SPACES "shared shared::cta global local const"

enum {
	LOAD,
	STORE
};

static LLVMTypeRef
pointer_type(const struct ptx *p)
{
	return LLVMPointerTypeInContext(p->program->context, 0);
}

static bool
take_space(struct ptx *p)
{
	int space = ptx_choose(p, SPACES);

	return space == 0 || space == 1;
}

/* What turns a shared address into a generic one. */
static LLVMValueRef
shared_base(const struct ptx *p)
{
	LLVMModuleRef module = p->program->module;
	LLVMValueRef window = LLVMGetNamedGlobal(module, WINDOW_NAME);

	if (!window) {
		window = LLVMAddGlobalInAddressSpace(module,
		    LLVMArrayType2(LLVMInt8TypeInContext(p->program->context),
			0),
		    WINDOW_NAME, SHARED_SPACE);
		LLVMSetAlignment(window, 16);
	}
	window = LLVMConstAddrSpaceCast(window, pointer_type(p));
	return ptx_with(p, LLVMSub,
	    ptx_cast(p, window, ptx_llvm_type(p, PTX_U64), false),
	    WINDOW_START);
}

static LLVMValueRef
offset_by(const struct ptx *p, LLVMValueRef pointer, LLVMValueRef bytes)
{
	return LLVMBuildGEP2(p->b, LLVMInt8TypeInContext(p->program->context),
	    pointer, &bytes, 1, "");
}

/* An offset is a signed word, even where the asm statement gives it. */
static LLVMValueRef
read_address(struct ptx *p, unsigned index)
{
	const struct ptx_operand *address = ptx_operand(p, index);
	bool shared = take_space(p);

	if (address->kind != PTX_ADDRESS) {
		ptx_fail(p,
		    "the PTX instruction '%s' needs an address in brackets",
		    p->instruction.text);
		return LLVMConstNull(pointer_type(p));
	}

	LLVMValueRef pointer = ptx_read(p, address->parts.items[0], PTX_U64);

	if (shared)
		pointer = LLVMBuildAdd(p->b, pointer, shared_base(p), "");
	pointer = ptx_cast(p, pointer, pointer_type(p), false);
	for (unsigned i = 1; i < address->parts.count; i++)
		pointer = offset_by(p, pointer,
		    ptx_read(p, address->parts.items[i], PTX_U32));
	return pointer;
}

PTX_TRANSLATOR(convert_address)
{
	bool to_space = ptx_take(p, "to");
	LLVMValueRef address = ptx_source_as(p, 1, PTX_U64);

	if (take_space(p))
		address = LLVMBuildBinOp(p->b, to_space ? LLVMSub : LLVMAdd,
		    address, shared_base(p), "");
	ptx_result_as(p, PTX_U64, address);
}

PTX_TRANSLATOR(test_space)
{
	static const int spaces[] = {1, 1, 0, 2};
	int space = ptx_choose(p, "shared shared::cta global local");
	LLVMValueRef pointer =
	    ptx_cast(p, ptx_source_as(p, 1, PTX_U64), pointer_type(p), false);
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
	ptx_choose(p, "sc acq_rel");
	fence_if(p, true, take_scope(p));
}

static void
take_hints(struct ptx *p)
{
	while (ptx_take(p,
	    "weak nc ca cs lu wb L1::evict_normal L1::evict_unchanged "
	    "L1::evict_first L1::evict_last L1::no_allocate L2::evict_last "
	    "L2::evict_normal L2::64B L2::128B L2::256B"))
		continue;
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

/* The registers of a load or store. */
static struct list
elements(struct ptx *p, unsigned index)
{
	const struct ptx_operand *data = ptx_operand(p, index);
	unsigned count = 1U << (ptx_choose(p, "v2 v4") + 1);
	struct list parts = data->parts;

	if (data->kind != PTX_VECTOR)
		list_add(&p->program->arena, &parts, (void *)data);
	if (parts.count != count)
		ptx_fail(p, "the PTX instruction '%s' needs %u registers",
		    p->instruction.text, count);
	return parts;
}

PTX_TRANSLATOR(transfer)
{
	struct ptx_type element = p->instruction.types[0];
	struct list parts = elements(p, variant == STORE);
	LLVMValueRef pointer = read_address(p, variant == LOAD);
	LLVMTypeRef type =
	    LLVMVectorType(ptx_llvm_type(p, element), parts.count);
	LLVMValueRef data = variant == STORE ? LLVMGetPoison(type) : NULL;
	LLVMValueRef zero = LLVMConstNull(ptx_llvm_type(p, PTX_U32));
	bool ordered = ptx_take(p, variant == STORE ? "release" : "acquire");
	bool watched = ptx_take(p, "volatile relaxed cg cv wt") || ordered;
	const char *scope = take_scope(p);

	watched &= !ptx_take(p, "nc");
	take_hints(p);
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
	take_hints(p);
	read_address(p, 0);
}

/* The variant is the place of the address, since red has no result. */
PTX_TRANSLATOR(atomic)
{
	enum {
		CAS = 9
	};
	char kind = p->instruction.types[0].kind;
	const LLVMAtomicRMWBinOp operations[] = {kind == 'f'
		? LLVMAtomicRMWBinOpFAdd
		: LLVMAtomicRMWBinOpAdd,
	    kind == 's' ? LLVMAtomicRMWBinOpMin : LLVMAtomicRMWBinOpUMin,
	    kind == 's' ? LLVMAtomicRMWBinOpMax : LLVMAtomicRMWBinOpUMax,
	    LLVMAtomicRMWBinOpUIncWrap, LLVMAtomicRMWBinOpUDecWrap,
	    LLVMAtomicRMWBinOpAnd, LLVMAtomicRMWBinOpOr, LLVMAtomicRMWBinOpXor,
	    LLVMAtomicRMWBinOpXchg};
	int operation = ptx_choose(p,
	    kind == 'f' ? "add" : "add min max inc dec and or xor exch cas");
	bool ordered = ptx_choose(p, "relaxed acquire release acq_rel") > 0;
	const char *scope = take_scope(p);
	LLVMValueRef pointer = read_address(p, (unsigned)variant);
	LLVMValueRef value = ptx_source(p, (unsigned)variant + 1);
	LLVMAtomicOrdering relaxed = LLVMAtomicOrderingMonotonic;

	if (operation < 0) {
		ptx_unsupported(p);
		return;
	}
	fence_if(p, ordered, scope);
	if (operation == CAS)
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
    {"atom", atomic, "bsuf", 1},
    {"red", atomic, "bsuf", 0},
    {"cvta", convert_address, "u", 0},
    {"isspacep", test_space, "", 0},
    {"membar", fence, "", 0},
    {"fence", fence, "", 0},
    {NULL, NULL, NULL, 0},
};
