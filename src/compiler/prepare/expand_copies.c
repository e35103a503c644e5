/*
 * Expand memcpy, memmove and memset into loads and stores: straight-line code
 * for a few words, and otherwise a call to a loop that is then inlined.
 *
 * Before:	memcpy(to, from, 8);			memset(to, 1, n);
 * After:	a = from[0], b = from[1];		for (i = 0; i < n; i++)
 *		to[0] = a, to[1] = b;				to[i] = 1;
 *
 * A word is as wide as the alignment and the length allow, up to 4 bytes.
 *
 * Guarantees: none of the three intrinsics remains.
 */
#include "config.h"

#include <stdio.h>

#include "compiler/prepare/prepare.h"

#define MAX_STRAIGHT_WORDS 32
#define MAX_WORD_SIZE 4

enum copy_kind {
	COPY,
	MOVE,
	FILL
};

struct expander {
	LLVMModuleRef module;
	LLVMContextRef context;
	LLVMBuilderRef builder;
	LLVMTypeRef size;
};

/* The source of a fill is its byte. */
struct copy {
	enum copy_kind kind;
	LLVMValueRef target, source, length;
	unsigned target_alignment, source_alignment;
	unsigned word;
};

static unsigned
lowest_bit(uint64_t bits)
{
	return (unsigned)(bits & -bits);
}

static unsigned
alignment_of(LLVMValueRef call, unsigned argument)
{
	LLVMAttributeRef aligned = LLVMGetCallSiteEnumAttribute(call,
	    argument + 1, llvm_attribute("align"));

	return aligned ? (unsigned)LLVMGetEnumAttributeValue(aligned) : 1;
}

static LLVMValueRef
offset_by(const struct expander *e, LLVMValueRef pointer, LLVMValueRef bytes)
{
	return LLVMBuildGEP2(e->builder, LLVMInt8TypeInContext(e->context),
	    pointer, &bytes, 1, "");
}

static LLVMValueRef
read_word(const struct expander *e, const struct copy *copy, LLVMValueRef at,
    unsigned alignment)
{
	LLVMTypeRef type = LLVMIntTypeInContext(e->context, 8 * copy->word);

	if (copy->kind == FILL)
		return LLVMBuildMul(e->builder,
		    LLVMBuildZExtOrBitCast(e->builder, copy->source, type, ""),
		    LLVMConstInt(type, 0x01010101U >> (32 - 8 * copy->word),
			false),
		    "");

	LLVMValueRef word = LLVMBuildLoad2(e->builder, type,
	    offset_by(e, copy->source, at), "");

	LLVMSetAlignment(word, alignment);
	return word;
}

static void
write_word(const struct expander *e, const struct copy *copy, LLVMValueRef at,
    unsigned alignment, LLVMValueRef word)
{
	LLVMSetAlignment(LLVMBuildStore(e->builder, word,
			     offset_by(e, copy->target, at)),
	    alignment);
}

/* Loading everything first suits memmove, and lets drivers merge accesses. */
static void
expand_straight(const struct expander *e, const struct copy *copy,
    unsigned length)
{
	LLVMValueRef words[MAX_STRAIGHT_WORDS];

	for (unsigned at = 0; at < length; at += copy->word)
		words[at / copy->word] =
		    read_word(e, copy, LLVMConstInt(e->size, at, false),
			lowest_bit(copy->source_alignment | at));
	for (unsigned at = 0; at < length; at += copy->word)
		write_word(e, copy, LLVMConstInt(e->size, at, false),
		    lowest_bit(copy->target_alignment | at),
		    words[at / copy->word]);
}

static void
define_loop(const struct expander *e, struct copy copy, LLVMValueRef function)
{
	LLVMBuilderRef b = e->builder;
	LLVMBasicBlockRef blocks[3];
	LLVMValueRef zero = LLVMConstNull(e->size);

	for (unsigned i = 0; i < 3; i++)
		blocks[i] =
		    LLVMAppendBasicBlockInContext(e->context, function, "");
	copy.target = LLVMGetParam(function, 0);
	copy.source = LLVMGetParam(function, 1);
	copy.length = LLVMGetParam(function, 2);
	LLVMSetCurrentDebugLocation2(b, NULL);
	LLVMPositionBuilderAtEnd(b, blocks[0]);
	LLVMBuildCondBr(b, LLVMBuildICmp(b, LLVMIntEQ, copy.length, zero, ""),
	    blocks[2], blocks[1]);

	LLVMPositionBuilderAtEnd(b, blocks[1]);
	LLVMValueRef done = LLVMBuildPhi(b, e->size, ""), at = done;
	LLVMValueRef next =
	    LLVMBuildAdd(b, done, LLVMConstInt(e->size, copy.word, false), "");

	if (copy.kind == MOVE)
		at = LLVMBuildSelect(b,
		    LLVMBuildICmp(b, LLVMIntULT, copy.source, copy.target, ""),
		    LLVMBuildSub(b, copy.length, next, ""), done, "");
	write_word(e, &copy, at, copy.word, read_word(e, &copy, at, copy.word));
	LLVMBuildCondBr(b, LLVMBuildICmp(b, LLVMIntULT, next, copy.length, ""),
	    blocks[1], blocks[2]);
	LLVMAddIncoming(done, (LLVMValueRef[]){zero, next}, blocks, 2);

	LLVMPositionBuilderAtEnd(b, blocks[2]);
	LLVMBuildRetVoid(b);
	llvm_always_inline(function);
}

static void
expand_as_loop(const struct expander *e, const struct copy *copy,
    LLVMValueRef call)
{
	LLVMTypeRef pointer = LLVMPointerTypeInContext(e->context, 0);
	LLVMTypeRef types[] = {pointer,
	    copy->kind == FILL ? LLVMTypeOf(copy->source) : pointer, e->size};
	LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(e->context),
	    types, 3, false);
	char name[32];

	snprintf(name, sizeof name, "heddle.copy.%d.%u", copy->kind,
	    copy->word);

	LLVMValueRef function = LLVMGetNamedFunction(e->module, name);

	if (!function) {
		function = LLVMAddFunction(e->module, name, type);
		define_loop(e, *copy, function);
		llvm_position(e->builder, call);
	}

	LLVMValueRef arguments[] = {
	    LLVMBuildPointerCast(e->builder, copy->target, pointer, ""),
	    copy->kind == FILL
		? copy->source
		: LLVMBuildPointerCast(e->builder, copy->source, pointer, ""),
	    LLVMBuildZExtOrBitCast(e->builder, copy->length, e->size, ""),
	};

	LLVMBuildCall2(e->builder, type, function, arguments, 3, "");
}

static void
expand(const struct expander *e, LLVMValueRef call, enum copy_kind kind)
{
	struct copy copy = {kind, LLVMGetOperand(call, 0),
	    LLVMGetOperand(call, 1), LLVMGetOperand(call, 2),
	    alignment_of(call, 0), alignment_of(call, kind != FILL), 1};
	bool known = LLVMIsAConstantInt(copy.length) != NULL;
	uint64_t length = known ? LLVMConstIntGetZExtValue(copy.length) : 1;

	copy.word = lowest_bit(copy.target_alignment | copy.source_alignment |
	    length | MAX_WORD_SIZE);
	llvm_position(e->builder, call);
	if (known && length / copy.word <= MAX_STRAIGHT_WORDS)
		expand_straight(e, &copy, (unsigned)length);
	else
		expand_as_loop(e, &copy, call);
	LLVMInstructionEraseFromParent(call);
}

void
expand_copies(struct program *program, LLVMModuleRef module)
{
	struct expander e = {module, program->context,
	    LLVMCreateBuilderInContext(program->context),
	    LLVMInt64TypeInContext(program->context)};

	EACH_FUNCTION(function, module) {
		struct list all = llvm_instructions(program, function);

		for (unsigned i = 0; i < all.count; i++) {
			const char *name = llvm_callee(all.items[i]);

			if (has_prefix(name, "llvm.memcpy."))
				expand(&e, all.items[i], COPY);
			else if (has_prefix(name, "llvm.memmove."))
				expand(&e, all.items[i], MOVE);
			else if (has_prefix(name, "llvm.memset."))
				expand(&e, all.items[i], FILL);
		}
	}
	LLVMDisposeBuilder(e.builder);
}
