/*
 * The steps from the linked module to the twin's object file.
 *
 * No pass touches the user's own functions, so each variable and line is there
 * for gdb.  The libraries' functions are inlined and cleaned a little, which
 * drops their code for other devices.
 */
#include "config.h"

#include <llvm-c/Comdat.h>
#include <llvm-c/DebugInfo.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/twin/twin.h"

/* Before any constructor that could use a module. */
#define REGISTRATION_PRIORITY 101

static void
unmark(LLVMValueRef function, const char *attribute)
{
	LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex,
	    llvm_attribute(attribute));
}

/* clang was told to name the directory ".", and gdb may start in another. */
static void
anchor_file(const struct twin *twin, LLVMValueRef function)
{
	LLVMContextRef context = twin->program->context;
	LLVMMetadataRef subprogram = LLVMGetSubprogram(function);
	LLVMMetadataRef file =
	    subprogram ? LLVMDIScopeGetFile(subprogram) : NULL;
	unsigned length = 0;
	const char *directory =
	    file ? LLVMDIFileGetDirectory(file, &length) : "";

	if (length != 1 || *directory != '.')
		return;
	directory = path_absolute(".");
	LLVMReplaceMDNodeOperandWith(LLVMMetadataAsValue(context, file), 1,
	    LLVMMDStringInContext2(context, directory, strlen(directory)));
}

static void
retarget_function(LLVMValueRef function)
{
	static const char *const of_nvidia[] = {"target-cpu",
	    "target-features"};
	const char *file = locate(function).file;

	for (size_t i = 0; i < COUNT_OF(of_nvidia); i++)
		LLVMRemoveStringAttributeAtIndex(function,
		    LLVMAttributeFunctionIndex, of_nvidia[i],
		    strlen(of_nvidia[i]));
	LLVMSetFunctionCallConv(function, LLVMCCallConv);
	if (!file || path_is_library_header(file))
		return;
	unmark(function, "alwaysinline");
	llvm_mark(function, "noinline");
	llvm_mark(function, "optnone");
}

static void
retarget(struct twin *twin, LLVMTargetMachineRef machine, const char *triple)
{
	LLVMModuleRef module = twin->program->module;
	LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(machine);

	LLVMSetTarget(module, triple);
	LLVMSetModuleDataLayout(module, layout);
	LLVMDisposeTargetData(layout);
	LLVMSetModuleInlineAsm2(module, "", 0);
	for (LLVMValueRef global = LLVMGetFirstGlobal(module), next; global;
	    global = next) {
		next = LLVMGetNextGlobal(global);
		if (has_prefix(llvm_name(global), "llvm."))
			LLVMDeleteGlobal(global);
	}
	resolve_aliases(twin->program);
	EACH_FUNCTION(function, module) {
		retarget_function(function);
		anchor_file(twin, function);
	}
}

/* The host's side of the file has many of the same names. */
static void
hide(LLVMValueRef global)
{
	if (LLVMIsDeclaration(global) ||
	    LLVMGetLinkage(global) == LLVMPrivateLinkage ||
	    has_prefix(llvm_name(global), "__heddle_twin_"))
		return;
	LLVMSetComdat(global, NULL);
	LLVMSetLinkage(global, LLVMInternalLinkage);
	LLVMSetVisibility(global, LLVMDefaultVisibility);
}

static LLVMValueRef
add_constant(const struct twin *twin, LLVMValueRef value)
{
	LLVMValueRef global =
	    LLVMAddGlobal(twin->program->module, LLVMTypeOf(value), "");

	LLVMSetInitializer(global, value);
	LLVMSetLinkage(global, LLVMPrivateLinkage);
	return global;
}

/* Of words and pointers, with two zeros after them. */
static LLVMValueRef
add_table(struct twin *twin, struct list *items)
{
	for (unsigned i = 0; i < 2; i++)
		list_add(&twin->program->arena, items, twin_word(twin, 0));
	return add_constant(twin,
	    LLVMConstStructInContext(twin->program->context,
		(LLVMValueRef *)items->items, items->count, false));
}

static LLVMValueRef
begin_function(const struct twin *twin, const char *name, unsigned pointers)
{
	LLVMTypeRef pointer = twin->pointer;
	LLVMValueRef function = LLVMAddFunction(twin->program->module, name,
	    LLVMFunctionType(twin->nothing, &pointer, pointers, false));

	llvm_begin(twin->b, llvm_new_block(function));
	return function;
}

/* A function that calls the kernel with the parameters of a launch. */
static LLVMValueRef
add_entry(struct twin *twin, const struct kernel *kernel)
{
	struct program *program = twin->program;
	LLVMValueRef function =
	    LLVMGetNamedFunction(program->module, kernel->name);

	if (!function || table_get(&twin->lacking, function))
		return twin_word(twin, 0);

	LLVMValueRef entry = begin_function(twin, "__heddle_launch", 1);
	LLVMValueRef *arguments =
	    ARENA_NEW(&program->arena, LLVMValueRef, kernel->parameter_count);

	for (unsigned i = 0; i < kernel->parameter_count; i++) {
		struct llvm_parameter parameter =
		    llvm_parameter(program, function, i);
		LLVMValueRef offset =
		    twin_word(twin, kernel->parameters[i].offset);

		arguments[i] = LLVMBuildGEP2(twin->b,
		    LLVMInt8TypeInContext(program->context),
		    LLVMGetParam(entry, 0), &offset, 1, "");
		if (!parameter.is_struct)
			arguments[i] = LLVMBuildLoad2(twin->b, parameter.type,
			    arguments[i], "");
	}
	llvm_call(twin->b, function, arguments, kernel->parameter_count);
	LLVMBuildRetVoid(twin->b);
	return entry;
}

static LLVMValueRef
add_kernels(struct twin *twin)
{
	struct program *program = twin->program;
	struct list items = {0};

	for (unsigned i = 0; i < program->kernels.count; i++) {
		const struct kernel *kernel = program->kernels.items[i];

		list_add(&program->arena, &items,
		    add_constant(twin,
			LLVMConstStringInContext(program->context, kernel->name,
			    strlen(kernel->name), false)));
		list_add(&program->arena, &items, add_entry(twin, kernel));
	}
	return add_table(twin, &items);
}

static LLVMValueRef
add_functions(struct twin *twin)
{
	struct arena *arena = &twin->program->arena;
	struct list items = {0};

	EACH_FUNCTION(function, twin->program->module) {
		if (LLVMIsDeclaration(function) || function == twin->ask)
			continue;
		list_add(arena, &items,
		    twin_word(twin, function_address(function)));
		list_add(arena, &items, function);
	}
	return add_table(twin, &items);
}

/* The list is llvm.global_ctors or llvm.global_dtors. */
static void
add_registration(struct twin *twin, const char *list,
    enum debug_request request, LLVMValueRef description)
{
	LLVMContextRef context = twin->program->context;
	LLVMValueRef members[] = {LLVMConstInt(LLVMInt32TypeInContext(context),
				      REGISTRATION_PRIORITY, false),
	    begin_function(twin, "heddle.register", 0),
	    LLVMConstNull(twin->pointer)};
	LLVMValueRef item = LLVMConstStructInContext(context, members,
	    COUNT_OF(members), false);
	LLVMValueRef global =
	    add_constant(twin, LLVMConstArray2(LLVMTypeOf(item), &item, 1));

	twin_request(twin, request, &description, 1);
	LLVMBuildRetVoid(twin->b);
	hide(members[1]);
	LLVMSetLinkage(global, LLVMAppendingLinkage);
	LLVMSetValueName2(global, list, strlen(list));
}

/* A struct debug_twin. */
static void
add_description(struct twin *twin)
{
	LLVMModuleRef module = twin->program->module;
	LLVMValueRef functions = add_functions(twin);
	LLVMValueRef members[] = {twin_word(twin, debug_key(twin->image)),
	    add_kernels(twin), functions, add_table(twin, &twin->shared),
	    add_table(twin, &twin->literals), twin->bind, twin->indices[0],
	    twin->indices[1], twin->indices[2], twin->indices[3],
	    twin->dynamic_shared, twin->grid};
	LLVMValueRef description = add_constant(twin,
	    LLVMConstStructInContext(twin->program->context, members,
		COUNT_OF(members), false));

	EACH_FUNCTION(function, module)
		hide(function);
	EACH_GLOBAL(variable, module)
		hide(variable);
	add_registration(twin, "llvm.global_ctors", DEBUG_REGISTER,
	    description);
	add_registration(twin, "llvm.global_dtors", DEBUG_UNREGISTER,
	    description);
}

static bool
rewrite(struct twin *twin)
{
	struct program *program = twin->program;

	twin_settle_choices(twin);
	if (!llvm_run_passes(program, program->module,
		"cgscc(inline<only-mandatory>,"
		"function(sroa,sccp,instsimplify,simplifycfg)),always-inline"))
		return false;
	twin_define_ask(twin);
	twin_add_requests(twin);
	twin_place_variables(twin);
	add_description(twin);
	return llvm_run_passes(program, program->module, "always-inline");
}

static LLVMTargetMachineRef
host_machine(const char *triple)
{
	LLVMTargetRef target;
	char *reason;

	LLVMInitializeNativeTarget();
	LLVMInitializeNativeAsmPrinter();
	if (!LLVMGetTargetFromTriple(triple, &target, &reason))
		return LLVMCreateTargetMachine(target, triple, "", "",
		    LLVMCodeGenLevelNone, LLVMRelocPIC, LLVMCodeModelDefault);
	print_error("%s", reason);
	LLVMDisposeMessage(reason);
	return NULL;
}

static bool
emit(struct program *program, LLVMTargetMachineRef machine,
    struct strbuf *object)
{
	LLVMMemoryBufferRef buffer;
	char *reason;

	if (LLVMTargetMachineEmitToMemoryBuffer(machine, program->module,
		LLVMObjectFile, &reason, &buffer)) {
		print_error("%s", reason);
		LLVMDisposeMessage(reason);
		return false;
	}
	strbuf_add(object, LLVMGetBufferStart(buffer),
	    LLVMGetBufferSize(buffer));
	LLVMDisposeMemoryBuffer(buffer);
	return !program->errors;
}

bool
write_twin(struct program *program, const struct image *image,
    struct strbuf *object)
{
	LLVMContextRef context = program->context;
	char *triple = LLVMGetDefaultTargetTriple();
	LLVMTargetMachineRef machine = host_machine(triple);
	struct twin twin = {.program = program,
	    .image = image,
	    .b = LLVMCreateBuilderInContext(context),
	    .word = LLVMInt64TypeInContext(context),
	    .pointer = LLVMPointerTypeInContext(context, 0),
	    .nothing = LLVMVoidTypeInContext(context)};
	bool written = false;

	if (machine) {
		lower_launches(program);
		lower_assembly(program);
		drop_assumptions(program);
		retarget(&twin, machine, triple);
		written = rewrite(&twin) && emit(program, machine, object);
		LLVMDisposeTargetMachine(machine);
	}
	LLVMDisposeBuilder(twin.b);
	LLVMDisposeMessage(triple);
	return written;
}
