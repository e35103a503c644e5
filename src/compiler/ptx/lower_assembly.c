/*
 * Replace asm statements, and the NVVM intrinsics that stand for a PTX
 * instruction, with calls to functions translated from their PTX.
 *
 * Before:	asm("add.u32 %0, %1, 4;" : "=r"(y) : "r"(x));
 * After:	y = translated(x);	which returns x + 4
 *
 * Headers are full of statements that no kernel reaches.  So one that cannot be
 * translated becomes a call whose name says why, and is reported only if that
 * survives optimisation.
 *
 * Guarantees: no inline assembly remains.
 */
#include "config.h"

#include <stdlib.h>
#include <string.h>

#include "compiler/ptx/ptx.h"

#define REFUSED_PREFIX "heddle.refused."
#define NAMED_BARRIERS 16
#define NVVM_PREFIX "llvm.nvvm."
#define REGISTER_PREFIX "read.ptx.sreg."

/* The result, if there is one, is $0. */
#define WITH_1(opcode) opcode " $0, $1;"
#define WITH_2(opcode) opcode " $0, $1, $2;"
#define WITH_3(opcode) opcode " $0, $1, $2, $3;"
#define SHUFFLE(mode) \
	{"shfl.sync." mode, "shfl.sync." mode ".b32 $0, $2, $3, $4, $1;"}
#define VOTE(mode, type) \
	{"vote." mode ".sync", "vote.sync." mode type " $0, $2, $1;"}
#define MATCH(bits) \
	{"match.any.sync.i" bits, "match.any.sync.b" bits " $0, $2, $1;"}

static const struct intrinsic {
	const char *name; /* up to any types */
	const char *text;
} intrinsics[] = {
    SHUFFLE("up"),
    SHUFFLE("down"),
    SHUFFLE("bfly"),
    SHUFFLE("idx"),
    VOTE("all", ".pred"),
    VOTE("any", ".pred"),
    VOTE("uni", ".pred"),
    VOTE("ballot", ".b32"),
    MATCH("32"),
    MATCH("64"),
    {"activemask", "activemask.b32 $0;"},
    {"bar.warp.sync", "bar.warp.sync $0;"},
    {"membar.cta", "membar.cta;"},
    {"membar.gl", "membar.gl;"},
    {"membar.sys", "membar.sys;"},
    {"exit", "exit;"},
    {"prmt", WITH_3("prmt.b32")},
    {"sad.i", WITH_3("sad.s32")},
    {"sad.ui", WITH_3("sad.u32")},
    {"mul24.i", WITH_2("mul24.lo.s32")},
    {"mul24.ui", WITH_2("mul24.lo.u32")},
    {"mulhi.i", WITH_2("mul.hi.s32")},
    {"mulhi.ui", WITH_2("mul.hi.u32")},
    {"mulhi.ll", WITH_2("mul.hi.s64")},
    {"mulhi.ull", WITH_2("mul.hi.u64")},
    {"atomic.load.inc.32", "atom.inc.u32 $0, [$1], $2;"},
    {"atomic.load.dec.32", "atom.dec.u32 $0, [$1], $2;"},
    {"lg2.approx.f", WITH_1("lg2.approx.f32")},
    {"sin.approx.f", WITH_1("sin.approx.f32")},
    {"cos.approx.f", WITH_1("cos.approx.f32")},
    {"rsqrt.approx.f", WITH_1("rsqrt.approx.f32")},
};

static bool
is_scalar(LLVMTypeRef type)
{
	LLVMTypeKind kind = LLVMGetTypeKind(type);

	return kind == LLVMIntegerTypeKind || kind == LLVMFloatTypeKind ||
	    kind == LLVMDoubleTypeKind || kind == LLVMPointerTypeKind;
}

static void
bind(struct ptx *p, LLVMTypeRef type)
{
	if (!is_scalar(type)) {
		ptx_fail(p, "this type of asm operand is not supported");
		type = ptx_llvm_type(p, PTX_U32);
	}
	list_add(&p->program->arena, &p->bound, ptx_new_register(p, type));
}

static unsigned
bind_results(struct ptx *p, LLVMTypeRef type)
{
	if (LLVMGetTypeKind(type) == LLVMStructTypeKind)
		for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
			bind(p, LLVMStructGetTypeAtIndex(type, i));
	else if (LLVMGetTypeKind(type) != LLVMVoidTypeKind)
		bind(p, type);
	return p->bound.count;
}

/*
 * Each input has a constraint, which is a number if it shares the register of a
 * result.  A constant is pasted into the text, so it has its sign at any width.
 */
static void
bind_inputs(struct ptx *p, const char *constraints)
{
	unsigned results = p->bound.count;

	if (strchr(constraints, '*'))
		ptx_fail(p, "an asm operand in memory is not supported");
	for (unsigned i = 0; i < results + LLVMCountParams(p->function); i++) {
		const char *constraint = constraints;
		char *end;
		unsigned long tied = strtoul(constraint, &end, 10);

		constraints += strcspn(constraints, ",");
		constraints += *constraints == ',';
		if (i < results)
			continue;

		LLVMValueRef value = LLVMGetParam(p->function, i - results);

		if ((*constraint == 'n' || *constraint == 'i') &&
		    LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMIntegerTypeKind)
			value = ptx_cast(p, value, ptx_llvm_type(p, PTX_U64),
			    LLVMGetIntTypeWidth(LLVMTypeOf(value)) > 1);
		if (end != constraint && tied < results)
			list_add(&p->program->arena, &p->bound,
			    p->bound.items[tied]);
		else
			bind(p, LLVMTypeOf(value));
		if (!p->failure.data && is_scalar(LLVMTypeOf(value)))
			LLVMBuildStore(p->b,
			    ptx_cast(p, value,
				LLVMGetAllocatedType(p->bound.items[i]), false),
			    p->bound.items[i]);
	}
}

static void
return_results(const struct ptx *p, LLVMTypeRef type, unsigned count)
{
	LLVMValueRef all = count ? LLVMGetPoison(type) : NULL;

	for (unsigned i = 0; i < count; i++) {
		LLVMValueRef home = p->bound.items[i];
		LLVMValueRef value =
		    LLVMBuildLoad2(p->b, LLVMGetAllocatedType(home), home, "");

		all = count == 1
		    ? value
		    : LLVMBuildInsertValue(p->b, all, value, i, "");
	}
	if (count)
		LLVMBuildRet(p->b, all);
	else
		LLVMBuildRetVoid(p->b);
}

static LLVMValueRef
translate(struct program *program, LLVMTypeRef type, const char *text,
    const char *constraints)
{
	struct ptx p = {.program = program,
	    .b = LLVMCreateBuilderInContext(program->context),
	    .function = llvm_new_function(program->module, "heddle.asm", type)};

	llvm_begin(p.b, llvm_new_block(p.function));

	unsigned results = bind_results(&p, LLVMGetReturnType(type));

	bind_inputs(&p, constraints);
	/* Such a statement is there to keep accesses on their side of it. */
	if (!text[strspn(text, " \t\n")] && strstr(constraints, "~{memory}"))
		text = "membar.cta;";
	p.next = text;
	ptx_translate(&p);
	if (p.failure.data) {
		LLVMDeleteFunction(p.function);
		p.function = LLVMAddFunction(program->module,
		    str_format(REFUSED_PREFIX "%s\n", p.failure.data), type);
	} else {
		return_results(&p, LLVMGetReturnType(type), results);
	}
	LLVMDisposeBuilder(p.b);
	return p.function;
}

static LLVMValueRef
translate_statement(struct program *program, LLVMValueRef statement)
{
	size_t length;
	const char *text = LLVMGetInlineAsmAsmString(statement, &length);

	text = arena_copy(&program->arena, text, length);

	const char *constraints =
	    LLVMGetInlineAsmConstraintString(statement, &length);

	return translate(program, LLVMGetInlineAsmFunctionType(statement), text,
	    arena_copy(&program->arena, constraints, length));
}

/* Null if the importer is to deal with it. */
static LLVMValueRef
translate_intrinsic(struct program *program, LLVMValueRef function)
{
	const char *name = llvm_name(function) + strlen(NVVM_PREFIX);
	LLVMTypeRef type = LLVMGlobalGetValueType(function);
	struct strbuf text = {0};

	if (LLVMGetTypeKind(LLVMGetReturnType(type)) == LLVMStructTypeKind)
		return NULL;
	if (release_intrinsic_text(name))
		strbuf_printf(&text, "%s", release_intrinsic_text(name));
	if (has_prefix(name, REGISTER_PREFIX))
		strbuf_printf(&text, "mov.u64 $0, %%%s;",
		    name + strlen(REGISTER_PREFIX));
	if (text.data && strstr(text.data, "%lanemask."))
		*strrchr(text.data, '.') = '_';
	for (size_t i = 0; i < COUNT_OF(intrinsics); i++) {
		size_t length = strlen(intrinsics[i].name);

		if (has_prefix(name, intrinsics[i].name) &&
		    (!name[length] || name[length] == '.'))
			strbuf_printf(&text, "%s", intrinsics[i].text);
	}
	return text.data ? translate(program, type, text.data, "") : NULL;
}

/* The handle of a texture reference is the value of its variable. */
static bool
is_load(const char *callee)
{
	return has_prefix(callee, NVVM_PREFIX "texsurf.handle.internal") ||
	    has_prefix(callee, NVVM_PREFIX "ldg.global.") ||
	    has_prefix(callee, NVVM_PREFIX "ldu.global.");
}

static void
lower_call(struct program *program, LLVMBuilderRef b, LLVMValueRef call,
    struct table *translated)
{
	LLVMValueRef callee = LLVMGetCalledValue(call);
	LLVMValueRef function = table_get(translated, callee);

	if (is_load(llvm_callee(call))) {
		llvm_position(b, call);
		llvm_replace(call,
		    LLVMBuildLoad2(b, LLVMTypeOf(call), LLVMGetOperand(call, 0),
			""));
		return;
	}
	if (!function && LLVMIsAInlineAsm(callee))
		function = translate_statement(program, callee);
	if (!function && has_prefix(llvm_callee(call), NVVM_PREFIX))
		function = translate_intrinsic(program, callee);
	if (!function)
		return;
	table_put(&program->arena, translated, callee, function);
	llvm_position(b, call);
	llvm_replace(call,
	    llvm_call(b, function, llvm_arguments(program, call),
		LLVMGetNumArgOperands(call)));
}

void
lower_assembly(struct program *program)
{
	LLVMBuilderRef b = LLVMCreateBuilderInContext(program->context);
	struct table translated = {0};

	EACH_FUNCTION(function, program->module) {
		struct list all = llvm_instructions(program, function);

		for (unsigned i = 0; i < all.count; i++)
			if (LLVMIsACallInst(all.items[i]))
				lower_call(program, b, all.items[i],
				    &translated);
	}
	LLVMDisposeBuilder(b);
	ptx_link_routines(program);
}

bool
check_assembly(struct program *program, LLVMModuleRef module)
{
	EACH_FUNCTION(function, module) {
		struct list all = llvm_instructions(program, function);

		for (unsigned i = 0; i < all.count; i++) {
			const char *why = llvm_callee(all.items[i]);

			if (!has_prefix(why, REFUSED_PREFIX))
				continue;
			why += strlen(REFUSED_PREFIX);
			report(program, locate(all.items[i]), "%.*s",
			    (int)strcspn(why, "\n"), why);
		}
	}
	return !program->errors;
}

static void
localize_carry(struct program *program)
{
	LLVMValueRef flag = LLVMGetNamedGlobal(program->module, CARRY_NAME);
	struct table own = {0};

	if (!flag)
		return;

	LLVMBuilderRef b = LLVMCreateBuilderInContext(program->context);
	struct list users = llvm_users(program, flag);

	for (unsigned i = 0; i < users.count; i++) {
		LLVMValueRef user = users.items[i],
			     function = llvm_function_of(user);

		llvm_position(b,
		    LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
		if (!table_get(&own, function))
			table_put(&program->arena, &own, function,
			    LLVMBuildAlloca(b, LLVMGlobalGetValueType(flag),
				""));
		LLVMSetOperand(user, LLVMIsAStoreInst(user) != NULL,
		    table_get(&own, function));
	}
	LLVMDisposeBuilder(b);
}

/* Every thread clears the state, and then all meet. */
static void
clear_barriers(struct program *program, LLVMBuilderRef b, LLVMValueRef kernel,
    LLVMValueRef state)
{
	LLVMValueRef at =
	    LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(kernel));

	while (LLVMIsAAllocaInst(at))
		at = LLVMGetNextInstruction(at);
	llvm_position(b, at);
	LLVMBuildStore(b, LLVMConstNull(LLVMGlobalGetValueType(state)), state);
	llvm_builtin(b, "__heddle_barrier", BUILTIN_SYNC,
	    LLVMVoidTypeInContext(program->context), NULL, 0);
}

static void
provide_named_barriers(struct program *program)
{
	LLVMValueRef stand_in =
	    LLVMGetNamedFunction(program->module, PTX_BARRIERS_NAME);

	if (!stand_in)
		return;

	LLVMBuilderRef b = LLVMCreateBuilderInContext(program->context);
	LLVMTypeRef type =
	    LLVMArrayType2(LLVMInt32TypeInContext(program->context),
		NAMED_BARRIERS);
	LLVMValueRef state = LLVMAddGlobalInAddressSpace(program->module, type,
	    "named barriers", SHARED_SPACE);
	struct list calls = llvm_users(program, stand_in);
	struct table cleared = {0};

	LLVMSetInitializer(state, LLVMGetUndef(type));
	LLVMSetLinkage(state, LLVMInternalLinkage);
	LLVMSetAlignment(state, 4);
	for (unsigned i = 0; i < calls.count; i++) {
		LLVMValueRef kernel = llvm_function_of(calls.items[i]);

		llvm_replace(calls.items[i],
		    LLVMConstAddrSpaceCast(state, LLVMTypeOf(calls.items[i])));
		if (!table_get(&cleared, kernel))
			clear_barriers(program, b, kernel, state);
		table_put(&program->arena, &cleared, kernel, kernel);
	}
	LLVMDisposeBuilder(b);
}

void
finish_assembly(struct program *program)
{
	localize_carry(program);
	provide_named_barriers(program);
}
