/*
 * Lay the module's variables out in the image's segments, with their initial
 * bytes and relocations, and give functions addresses that only name them.
 */
#include "config.h"

#include <stdlib.h>
#include <string.h>

#include "compiler/llvm/llvm.h"

/* cudaMalloc's alignment, so that copies and vector accesses behave alike. */
#define SEGMENT_ALIGNMENT 256
/* The widest access of a GPU thread. */
#define VARIABLE_ALIGNMENT 16
/* No real address has this top byte; cl/thread.cl has the next two. */
#define FUNCTION_TAG ((uint64_t)0x7c << 56)
/* The FNV-1a hash. */
#define HASH_START 0xcbf29ce484222325
#define HASH_FACTOR 0x100000001b3

struct writer {
	struct program *program;
	struct image *image;
	LLVMValueRef variable;
	enum image_segment_id segment;
};

static int
compare_symbols(const void *a, const void *b)
{
	return strcmp((*(const struct symbol *const *)a)->name,
	    (*(const struct symbol *const *)b)->name);
}

const struct symbol *
find_symbol(const struct program *program, const char *name)
{
	const struct symbol key = {.name = name}, *pointer = &key;

	if (!program->symbols.count)
		return NULL;

	const struct symbol **found =
	    (const struct symbol **)bsearch(&pointer, program->symbols.items,
		program->symbols.count, sizeof pointer, compare_symbols);

	return found ? *found : NULL;
}

static struct symbol *
add_symbol(struct program *program, LLVMValueRef value)
{
	struct symbol *symbol = ARENA_NEW(&program->arena, struct symbol, 1);
	const char *name = llvm_name(value);

	symbol->name = arena_copy(&program->arena, name, strlen(name));
	list_add(&program->arena, &program->symbols, symbol);
	return symbol;
}

static void
write_bits(const struct writer *w, uint64_t offset, uint64_t bits,
    uint64_t size)
{
	struct image_segment *segment = &w->image->segments[w->segment];

	for (unsigned i = 0; i < size && i < 8; i++)
		segment->initial[offset + i] = (unsigned char)(bits >> 8 * i);
}

static void
write_address(const struct writer *w, LLVMValueRef constant, uint64_t offset)
{
	struct image *image = w->image;
	uint64_t address = 0;

	constant = llvm_strip_offsets(w->program, constant, &address);
	if (LLVMIsAConstantExpr(constant) &&
	    (LLVMGetConstOpcode(constant) == LLVMPtrToInt ||
		LLVMGetConstOpcode(constant) == LLVMIntToPtr))
		constant = llvm_strip_offsets(w->program,
		    LLVMGetOperand(constant, 0), &address);

	const struct symbol *target = LLVMIsAGlobalValue(constant)
	    ? find_symbol(w->program, llvm_name(constant))
	    : NULL;

	if (target)
		address += target->offset;
	else if (LLVMIsAConstantInt(constant))
		address += llvm_constant_bits(w->program, constant, 0);
	else if (!LLVMIsNull(constant))
		report(w->program, (struct ir_location){0},
		    "the initial value of '%s' is not a constant or the address of a defined device variable",
		    demangle(w->program, llvm_name(w->variable)));
	write_bits(w, offset, address, 8);
	if (!target || LLVMIsAFunction(constant))
		return;
	image->relocations = heap_resize(image->relocations,
	    image->relocation_count + 1, sizeof *image->relocations);
	image->relocations[image->relocation_count++] =
	    (struct image_relocation){w->segment, target->segment, offset};
}

static void
write_constant(const struct writer *w, LLVMValueRef constant, uint64_t offset)
{
	LLVMTargetDataRef layout = w->program->layout;
	LLVMTypeRef type = LLVMTypeOf(constant);
	LLVMTypeKind kind = LLVMGetTypeKind(type);
	uint64_t size = LLVMStoreSizeOfType(layout, type);

	if (LLVMIsNull(constant) || LLVMIsUndef(constant))
		return;
	if (LLVMIsAConstantInt(constant) || LLVMIsAConstantFP(constant)) {
		for (unsigned at = 0; at < size; at += 8)
			write_bits(w, offset + at,
			    llvm_constant_bits(w->program, constant, at / 8),
			    size - at);
	} else if (kind == LLVMStructTypeKind) {
		for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
			write_constant(w, LLVMGetAggregateElement(constant, i),
			    offset + LLVMOffsetOfElement(layout, type, i));
	} else if (kind == LLVMArrayTypeKind || kind == LLVMVectorTypeKind) {
		uint64_t step =
		    LLVMABISizeOfType(layout, LLVMGetElementType(type));

		for (unsigned i = 0; i * step < size; i++)
			write_constant(w, LLVMGetAggregateElement(constant, i),
			    offset + i * step);
	} else {
		write_address(w, constant, offset);
	}
}

static unsigned
space_of(LLVMValueRef variable)
{
	return LLVMGetPointerAddressSpace(LLVMTypeOf(variable));
}

static bool
is_stored(LLVMValueRef variable)
{
	return !LLVMIsDeclaration(variable) &&
	    space_of(variable) != SHARED_SPACE;
}

static bool
starts_as_zero(LLVMValueRef variable)
{
	LLVMValueRef initial = LLVMGetInitializer(variable);

	return LLVMIsNull(initial) || LLVMIsUndef(initial);
}

/*
 * Constants lie together.  Zeros go last, where the image need not hold them.
 */
enum rank {
	CONSTANTS,
	INITIALIZED,
	ZEROS,
	RANK_COUNT
};

static enum rank
rank_of(LLVMValueRef variable)
{
	if (space_of(variable) == CONSTANT_SPACE)
		return CONSTANTS;
	return starts_as_zero(variable) ? ZEROS : INITIALIZED;
}

static void
place_variable(struct program *program, struct image *image,
    LLVMValueRef variable)
{
	struct symbol *symbol = add_symbol(program, variable);
	uint64_t size = LLVMABISizeOfType(program->layout,
	    LLVMGlobalGetValueType(variable));
	uint64_t alignment = LLVMGetAlignment(variable);

	for (unsigned i = 0; i < program->managed.count; i++)
		if (!strcmp(program->managed.items[i], symbol->name))
			symbol->segment = IMAGE_SEGMENT_MANAGED;

	struct image_segment *segment = &image->segments[symbol->segment];

	/* Under check, an overrun lands in no variable. */
	if (program->options->probes == PROBES_CHECK)
		segment->size += SEGMENT_ALIGNMENT;
	if (alignment < VARIABLE_ALIGNMENT)
		alignment = VARIABLE_ALIGNMENT;
	if (alignment > segment->alignment)
		segment->alignment = alignment;
	symbol->offset = round_up(segment->size, alignment);
	segment->size = symbol->offset + size;
	symbol->size = size;
	symbol->constant = rank_of(variable) == CONSTANTS &&
	    symbol->segment == IMAGE_SEGMENT_DEVICE;
	if (!starts_as_zero(variable))
		segment->initial_size = segment->size;
	if (has_prefix(symbol->name, ".str") && !program->options->probes)
		return;
	image->variables = heap_resize(image->variables,
	    image->variable_count + 1, sizeof *image->variables);
	image->variables[image->variable_count++] =
	    (struct image_variable){heap_copy(symbol->name), symbol->segment,
		space_of(variable) == CONSTANT_SPACE ? IMAGE_VARIABLE_CONSTANT
						     : 0,
		symbol->offset, size};
}

static uint64_t
hash_text(uint64_t hash, const char *text)
{
	for (; text && *text; text++)
		hash = (hash ^ (unsigned char)*text) * HASH_FACTOR;
	return hash;
}

/*
 * The tag, 52 bits of a hash, and four zeros.  With a plain count, a pointer
 * from another module could pass for one of ours.
 */
uint64_t
function_address(LLVMValueRef function)
{
	uint64_t hash = hash_text(HASH_START, llvm_name(function));

	hash = hash_text(hash, locate(function).file);
	return FUNCTION_TAG | (hash << 12 >> 8);
}

bool
layout_data(struct program *program, struct image *image)
{
	struct writer w = {.program = program, .image = image};

	for (unsigned i = 0; i < IMAGE_SEGMENT_COUNT; i++)
		image->segments[i].alignment = SEGMENT_ALIGNMENT;
	for (unsigned rank = 0; rank < RANK_COUNT; rank++)
		EACH_GLOBAL(variable, program->module)
			if (is_stored(variable) && rank_of(variable) == rank)
				place_variable(program, image, variable);
	EACH_FUNCTION(function, program->module)
		add_symbol(program, function)->offset =
		    function_address(function);
	if (program->symbols.count)
		qsort((void *)program->symbols.items, program->symbols.count,
		    sizeof(void *), compare_symbols);

	for (unsigned i = 0; i < IMAGE_SEGMENT_COUNT; i++)
		image->segments[i].initial =
		    heap_allocate(image->segments[i].initial_size, 1);
	EACH_GLOBAL(variable, program->module) {
		if (!is_stored(variable))
			continue;

		const struct symbol *symbol =
		    find_symbol(program, llvm_name(variable));

		w.variable = variable;
		w.segment = symbol->segment;
		write_constant(&w, LLVMGetInitializer(variable),
		    symbol->offset);
	}
	return !program->errors;
}
