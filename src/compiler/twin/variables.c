/*
 * Give the twin's variables their places.
 *
 *	in the image's segments	stays there, and is reached through a global that
 *				bind() sets, which gdb is told to follow
 *	__shared__		a global, that holds the running block's
 *	extern __shared__	one buffer, under each of the names
 *	threadIdx and its kin	globals, that the runtime sets
 *	any other		stays a global, such as a string
 *
 * The address of a function becomes the number that stands for it in the image,
 * since the segments hold such numbers.
 */
#include "config.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

#include "compiler/twin/twin.h"

/* DWARF's own numbers. */
#define DW_OP_DEREF 0x06
#define DW_ATE_FLOAT 0x04
#define DW_ATE_SIGNED 0x05
#define DW_ATE_UNSIGNED 0x07
/* The kind of LLVM's !dbg. */
#define DEBUG_NOTE 0
#define DYNAMIC_ALIGNMENT 1024

/* The debug information that clang does not write. */
struct describer {
	struct twin *twin;
	LLVMDIBuilderRef builder;
	LLVMMetadataRef file, unit;
};

static bool
needs_building(const struct twin *twin, LLVMValueRef constant)
{
	if (LLVMIsAGlobalValue(constant))
		return LLVMIsAFunction(constant) ||
		    table_get(&twin->addresses, constant);
	for (int i = 0;
	    LLVMIsAConstant(constant) && i < LLVMGetNumOperands(constant); i++)
		if (needs_building(twin, LLVMGetOperand(constant, i)))
			return true;
	return false;
}

/* The value of a constant, by instructions where that takes them. */
static LLVMValueRef
build(struct twin *twin, LLVMValueRef constant)
{
	LLVMBuilderRef b = twin->b;
	LLVMTypeRef type = LLVMTypeOf(constant);

	if (!needs_building(twin, constant))
		return constant;
	if (LLVMIsAFunction(constant))
		return LLVMConstIntToPtr(twin_word(twin,
					     function_address(constant)),
		    type);
	if (LLVMIsAGlobalVariable(constant))
		return LLVMBuildLoad2(b, type,
		    table_get(&twin->addresses, constant), "");

	unsigned count = LLVMGetNumOperands(constant);
	LLVMValueRef *parts =
	    ARENA_NEW(&twin->program->arena, LLVMValueRef, count);
	LLVMValueRef whole = LLVMGetPoison(type);

	for (unsigned i = 0; i < count; i++)
		parts[i] = build(twin, LLVMGetOperand(constant, i));
	if (!LLVMIsAConstantExpr(constant)) {
		for (unsigned i = 0; i < count; i++)
			whole = LLVMBuildInsertValue(b, whole, parts[i], i, "");
		return whole;
	}

	LLVMOpcode op = LLVMGetConstOpcode(constant);

	if (op == LLVMGetElementPtr)
		return LLVMBuildGEP2(b, LLVMGetGEPSourceElementType(constant),
		    parts[0], parts + 1, count - 1, "");
	return count == 1 ? LLVMBuildCast(b, op, parts[0], type, "")
			  : LLVMBuildBinOp(b, op, parts[0], parts[1], "");
}

static void
build_operands(struct twin *twin, LLVMValueRef at)
{
	int count = LLVMGetNumOperands(at) - (LLVMIsACallInst(at) != NULL);

	for (int i = 0; i < count; i++) {
		if (!needs_building(twin, LLVMGetOperand(at, i)))
			continue;
		llvm_position(twin->b,
		    LLVMIsAPHINode(at) ? LLVMGetBasicBlockTerminator(
					     LLVMGetIncomingBlock(at, i))
				       : at);
		LLVMSetOperand(at, i, build(twin, LLVMGetOperand(at, i)));
	}
}

/* All the twins of an executable share these, so that gdb finds only one. */
static LLVMValueRef
add_common(struct twin *twin, const char *name, LLVMTypeRef type)
{
	LLVMValueRef global = LLVMAddGlobal(twin->program->module, type,
	    str_format("__heddle_twin_%s", name));

	LLVMSetInitializer(global, LLVMConstNull(type));
	LLVMSetLinkage(global, LLVMWeakAnyLinkage);
	LLVMSetVisibility(global, LLVMHiddenVisibility);
	return global;
}

/* A global has one note that C can set, so each name gets a global for it. */
static void
describe(struct describer *d, LLVMValueRef global, const char *name,
    LLVMMetadataRef type)
{
	uint64_t follow = DW_OP_DEREF;
	LLVMValueRef address =
	    LLVMAddGlobal(d->twin->program->module, d->twin->pointer, "");

	LLVMSetInitializer(address, global);
	LLVMSetLinkage(address, LLVMInternalLinkage);
	LLVMGlobalSetMetadata(address, DEBUG_NOTE,
	    LLVMDIBuilderCreateGlobalVariableExpression(d->builder, d->unit,
		name, strlen(name), "", 0, d->file, 0, type, false,
		LLVMDIBuilderCreateExpression(d->builder, &follow, 1), NULL,
		0));
}

static LLVMMetadataRef
basic_type(const struct describer *d, const char *name, uint64_t bytes,
    unsigned encoding)
{
	return LLVMDIBuilderCreateBasicType(d->builder, name, strlen(name),
	    8 * bytes, encoding, LLVMDIFlagZero);
}

static void
add_indices(struct describer *d)
{
	static const char *const names[] = {"threadIdx", "blockIdx", "blockDim",
	    "gridDim"};
	struct twin *twin = d->twin;
	LLVMTypeRef triple =
	    LLVMArrayType2(LLVMInt32TypeInContext(twin->program->context), 3);
	LLVMMetadataRef members[3];

	for (size_t i = 0; i < COUNT_OF(members); i++)
		members[i] = LLVMDIBuilderCreateMemberType(d->builder, d->unit,
		    &"xyz"[i], 1, d -> file, 0, 32, 0, 32 * i, LLVMDIFlagZero,
		    basic_type(d, "unsigned int", 4, DW_ATE_UNSIGNED));

	LLVMMetadataRef type = LLVMDIBuilderCreateStructType(d->builder,
	    d->unit, "", 0, d->file, 0, 96, 0, LLVMDIFlagZero, NULL, members,
	    COUNT_OF(members), 0, NULL, "", 0);

	for (size_t i = 0; i < COUNT_OF(names); i++) {
		LLVMValueRef old =
		    LLVMGetNamedGlobal(twin->program->module, names[i]);

		twin->indices[i] = add_common(twin, names[i], triple);
		describe(d, twin->indices[i], names[i], type);
		if (old)
			LLVMReplaceAllUsesWith(old,
			    LLVMConstPointerCast(twin->indices[i],
				LLVMTypeOf(old)));
	}
}

/* clang says nothing of it, and LLVM's type tells only so much. */
static void
describe_dynamic(struct describer *d, LLVMValueRef variable)
{
	struct program *program = d->twin->program;
	LLVMTypeRef type = LLVMGlobalGetValueType(variable);

	while (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
		type = LLVMGetElementType(type);

	LLVMTypeKind kind = LLVMGetTypeKind(type);
	bool real = kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind;
	uint64_t size = real || kind == LLVMIntegerTypeKind
	    ? LLVMABISizeOfType(program->layout, type)
	    : 1;
	const char *name = real ? (size == 4 ? "float" : "double")
	    : size < 4		? (size == 1 ? "char" : "short")
				: (size == 4 ? "int" : "long");
	LLVMMetadataRef range =
	    LLVMDIBuilderGetOrCreateSubrange(d->builder, 0, -1);

	describe(d, d->twin->dynamic_shared,
	    demangle(program, llvm_name(variable)),
	    LLVMDIBuilderCreateArrayType(d->builder, 0, 0,
		basic_type(d, name, size, real ? DW_ATE_FLOAT : DW_ATE_SIGNED),
		&range, 1));
}

/* clang's notes name NVIDIA's address spaces, so all get a new expression. */
static void
move_notes(struct describer *d, LLVMValueRef from, LLVMValueRef to)
{
	LLVMContextRef context = d->twin->program->context;
	unsigned kind = DEBUG_NOTE;
	uint64_t follow = DW_OP_DEREF;
	size_t count;
	LLVMValueMetadataEntry *notes = LLVMGlobalCopyAllMetadata(from, &count);

	for (unsigned i = 0; i < count; i++) {
		LLVMMetadataRef note =
		    LLVMValueMetadataEntriesGetMetadata(notes, i);

		if (LLVMValueMetadataEntriesGetKind(notes, i) != kind)
			continue;

		LLVMValueRef value = LLVMMetadataAsValue(context, note);

		LLVMGlobalEraseMetadata(from, kind);
		LLVMReplaceMDNodeOperandWith(value, 1,
		    LLVMDIBuilderCreateExpression(d->builder, &follow,
			from != to));
		LLVMGlobalSetMetadata(to, kind, LLVMValueAsMetadata(value));
	}
	LLVMDisposeValueMetadataEntries(notes);
}

static const struct image_variable *
find_in_image(const struct twin *twin, LLVMValueRef variable)
{
	for (uint32_t i = 0; i < twin->image->variable_count; i++)
		if (!strcmp(twin->image->variables[i].name,
			llvm_name(variable)))
			return &twin->image->variables[i];
	return NULL;
}

static void
place_in_segment(struct describer *d, LLVMValueRef variable,
    const struct image_variable *place)
{
	struct twin *twin = d->twin;
	LLVMValueRef address =
	    LLVMAddGlobal(twin->program->module, twin->word, "");

	LLVMSetInitializer(address, twin_word(twin, 0));
	LLVMSetLinkage(address, LLVMInternalLinkage);
	LLVMBuildStore(twin->b,
	    LLVMBuildAdd(twin->b, LLVMGetParam(twin->bind, place->segment),
		twin_word(twin, place->offset), ""),
	    address);
	table_put(&twin->program->arena, &twin->addresses, variable, address);
	move_notes(d, variable, address);
}

/* Such as the mark on a __managed__ variable.  No object holds these. */
static bool
is_annotation(LLVMValueRef variable)
{
	const char *section = LLVMGetSection(variable);

	return section && strcmp(section, "llvm.metadata") == 0;
}

static void
place_variable(struct describer *d, LLVMValueRef variable)
{
	struct twin *twin = d->twin;
	const struct image_variable *place = find_in_image(twin, variable);
	bool shared =
	    LLVMGetPointerAddressSpace(LLVMTypeOf(variable)) == SHARED_SPACE;
	struct list *list = shared ? &twin->shared : &twin->literals;

	if (place) {
		place_in_segment(d, variable, place);
	} else if (!LLVMIsDeclaration(variable) && !is_annotation(variable)) {
		move_notes(d, variable, variable);
		list_add(&twin->program->arena, list, variable);
		list_add(&twin->program->arena, list,
		    twin_word(twin,
			LLVMABISizeOfType(twin->program->layout,
			    LLVMGlobalGetValueType(variable))));
	} else if (llvm_index_variable(variable) == IR_UNDEFINED) {
		/* Any other is unused, or the image could not have been made. */
		if (shared)
			describe_dynamic(d, variable);
		LLVMReplaceAllUsesWith(variable,
		    LLVMConstPointerCast(twin->dynamic_shared,
			LLVMTypeOf(variable)));
	}
}

/* Such as a local array's first value, which may hold addresses. */
static void
bind_literal(struct twin *twin, LLVMValueRef variable)
{
	LLVMValueRef value = LLVMGetInitializer(variable);

	if (!needs_building(twin, value))
		return;
	LLVMSetGlobalConstant(variable, false);
	LLVMBuildStore(twin->b, build(twin, value), variable);
	LLVMSetInitializer(variable, LLVMConstNull(LLVMTypeOf(value)));
}

static void
place_all(struct describer *d, const struct list *variables)
{
	struct twin *twin = d->twin;
	LLVMTypeRef segments[] = {twin->word, twin->word};

	twin->dynamic_shared = add_common(twin, "dynamic_shared",
	    LLVMArrayType2(twin->word, DEBUG_DYNAMIC_SIZE / 8));
	LLVMSetAlignment(twin->dynamic_shared, DYNAMIC_ALIGNMENT);
	twin->grid = add_common(twin, "grid", twin->word);
	describe(d, twin->grid, "__heddle_grid",
	    basic_type(d, "unsigned long", 8, DW_ATE_UNSIGNED));
	add_indices(d);
	twin->bind = LLVMAddFunction(twin->program->module, "heddle.bind",
	    LLVMFunctionType(twin->nothing, segments, 2, false));
	llvm_begin(twin->b, llvm_new_block(twin->bind));
	for (unsigned i = 0; i < variables->count; i++)
		place_variable(d, variables->items[i]);
	for (unsigned i = 0; i < twin->literals.count; i += 2)
		bind_literal(twin, twin->literals.items[i]);
	LLVMBuildRetVoid(twin->b);
}

void
twin_place_variables(struct twin *twin)
{
	static const char name[] = "<CUDA's built-in variables>";
	struct program *program = twin->program;
	struct describer d = {twin, LLVMCreateDIBuilder(program->module), NULL,
	    NULL};
	struct list variables = {0};

	d.file = LLVMDIBuilderCreateFile(d.builder, name, strlen(name), "", 0);
	d.unit = LLVMDIBuilderCreateCompileUnit(d.builder,
	    LLVMDWARFSourceLanguageC_plus_plus, d.file, "", 0, false, "", 0, 0,
	    "", 0, LLVMDWARFEmissionFull, 0, false, false, "", 0, "", 0);
	EACH_GLOBAL(variable, program->module) {
		const char *section = LLVMGetSection(variable);

		/* Such as the text that marks __managed__, which is not emitted. */
		if (!section || strcmp(section, "llvm.metadata") != 0)
			list_add(&program->arena, &variables, variable);
	}
	place_all(&d, &variables);
	LLVMDIBuilderFinalize(d.builder);
	LLVMDisposeDIBuilder(d.builder);
	EACH_FUNCTION(function, program->module) {
		struct list all = llvm_instructions(program, function);

		for (unsigned i = 0; i < all.count; i++)
			build_operands(twin, all.items[i]);
	}
	/* What is in a segment needs no second copy. */
	for (unsigned i = 0; i < variables.count; i++) {
		LLVMValueRef variable = variables.items[i];

		if (!table_get(&twin->addresses, variable))
			continue;
		LLVMReplaceAllUsesWith(variable,
		    LLVMConstNull(LLVMTypeOf(variable)));
		LLVMDeleteGlobal(variable);
	}
}
