/*
 * Read a whole module of PTX into an LLVM module like the one that clang makes of
 * a CUDA file.  Each instruction has its line in the PTX, or that which the last
 * .loc gave, so messages, heddle check and heddle profile can name it.
 */
#include "config.h"

#include <llvm-c/DebugInfo.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/ptx/ptx.h"

/* The metadata that keeps the text. */
#define TEXT_NAME "heddle.ptx"
#define MAX_TEXT_SIZE (64 << 20)
#define MAX_PARAMETERS 4096
#define MAX_THREADS 1024

struct ptx_module {
	const char *name, *text;
	/* Lines are counted as far as this. */
	const char *counted;
	unsigned line;
	const char *architecture;
	struct list managed;
	LLVMDIBuilderRef debug;
	LLVMMetadataRef file;
	struct table files;	/* by 1 + the number that .file gives */
	LLVMMetadataRef source; /* the place that the last .loc gave */
};

struct signature {
	struct list results, parameters; /* of struct ptx_variable */
	uint64_t max_threads;
};

static unsigned
line_at(struct ptx_module *m, const char *at)
{
	if (at < m->counted) {
		m->counted = m->text;
		m->line = 1;
	}
	for (; m->counted < at; m->counted++)
		m->line += *m->counted == '\n';
	return m->line;
}

void
ptx_locate(struct ptx *p)
{
	struct ptx_module *m = p->module;

	LLVMSetCurrentDebugLocation2(p->b,
	    m->source ? m->source
		      : LLVMDIBuilderCreateDebugLocation(p->program->context,
			    line_at(m, p->statement), 0,
			    LLVMGetSubprogram(p->function), NULL));
}

static LLVMMetadataRef
new_file(const struct ptx_module *m, const char *name, size_t length)
{
	return LLVMDIBuilderCreateFile(m->debug, name, length, ".", 1);
}

/* .file 1 "x.cu" most often comes after the code that refers to it. */
static void
find_files(struct ptx *p)
{
	struct ptx_module *m = p->module;

	for (const char *at = m->text; *at; at += strcspn(at, "\n")) {
		char *end;

		at += strspn(at, " \t\r\n");
		if (!has_prefix(at, ".file"))
			continue;

		uintptr_t number = strtoul(at + strlen(".file"), &end, 10);

		end += strspn(end, " \t");
		if (*end == '"' && number + 1)
			table_put(&p->program->arena, &m->files,
			    (void *)(number + 1),
			    new_file(m, end + 1, strcspn(end + 1, "\"\n")));
	}
}

void
ptx_scan_location(struct ptx *p)
{
	struct ptx_module *m = p->module;
	LLVMMetadataRef file = table_get(&m->files,
	    (void *)(uintptr_t)(ptx_scan_count(p, UINT32_MAX) + 1));
	unsigned line = (unsigned)ptx_scan_count(p, UINT32_MAX);

	ptx_skip_to(p, '\n');
	if (file && line)
		m->source =
		    LLVMDIBuilderCreateDebugLocation(p->program->context, line,
			0,
			LLVMDIBuilderCreateLexicalBlockFile(m->debug,
			    LLVMGetSubprogram(p->function), file, 0),
			NULL);
}

void
ptx_note_managed(struct ptx *p, LLVMValueRef variable)
{
	list_add(&p->program->arena, &p->module->managed, variable);
}

/* As clang notes them: the variable, a text, and three things that we ignore. */
static void
annotate_managed(struct ptx *p)
{
	static const char word[] = "heddle.managed";
	struct list notes = p->module->managed;
	LLVMContextRef context = p->program->context;
	LLVMValueRef null = LLVMConstNull(ptx_pointer_type(p));

	if (!notes.count)
		return;

	LLVMValueRef value =
	    LLVMConstStringInContext(context, word, sizeof word - 1, false);
	LLVMValueRef text =
	    LLVMAddGlobal(p->program->module, LLVMTypeOf(value), ".str");

	LLVMSetInitializer(text, value);
	LLVMSetLinkage(text, LLVMPrivateLinkage);
	for (unsigned i = 0; i < notes.count; i++)
		notes.items[i] = LLVMConstStructInContext(context,
		    (LLVMValueRef[]){LLVMConstPointerCast(notes.items[i],
					 LLVMTypeOf(null)),
			text, null, ptx_word(p, 0), null},
		    5, false);
	value = LLVMConstArray2(LLVMTypeOf(notes.items[0]),
	    (LLVMValueRef *)notes.items, notes.count);
	text = LLVMAddGlobal(p->program->module, LLVMTypeOf(value),
	    "llvm.global.annotations");
	LLVMSetInitializer(text, value);
	LLVMSetLinkage(text, LLVMAppendingLinkage);
}

static struct list
scan_parameters(struct ptx *p)
{
	struct list all = {0};

	if (!ptx_accept(p, '(') || ptx_accept(p, ')'))
		return all;
	do {
		struct ptx_variable *v =
		    ARENA_NEW(&p->program->arena, struct ptx_variable, 1);

		if (!ptx_scan_variable(p, v) || v->space > PTX_IN_PARAM ||
		    (v->space == PTX_IN_REGISTER && v->is_array))
			ptx_fail_here(p);
		if (all.count == MAX_PARAMETERS)
			ptx_fail(p,
			    "a PTX function may have at most %d parameters",
			    MAX_PARAMETERS);
		list_add(&p->program->arena, &all, v);
	} while (ptx_accept(p, ','));
	ptx_expect(p, ')');
	return all;
}

/* Only a bound on the block means anything here. */
static void
scan_tuning(struct ptx *p, struct signature *s)
{
	int word;

	while ((word = ptx_scan_directive(p,
		    "maxntid reqntid maxnreg minnctapersm maxnctapersm "
		    "maxclusterrank noreturn pragma")) >= 0) {
		uint64_t product = 1;

		if (word == 7) {
			ptx_skip_to(p, ';');
			ptx_expect(p, ';');
		}
		if (word >= 6)
			continue;
		do
			product *= ptx_scan_count(p, MAX_THREADS);
		while (product <= MAX_THREADS && ptx_accept(p, ','));
		if (word <= 1)
			s->max_threads = product;
	}
}

static LLVMTypeRef
passed_type(const struct ptx *p, const struct ptx_variable *v)
{
	return v->is_array
	    ? ptx_pointer_type(p)
	    : ptx_llvm_type(p, (struct ptx_type){'u', v->type.width});
}

/* ptx_calls.c says how values are passed. */
static LLVMTypeRef
function_type(struct ptx *p, struct signature *s)
{
	struct arena *arena = &p->program->arena;
	struct ptx_variable *result =
	    s->results.count ? s->results.items[0] : NULL;
	struct list all = {0}, types = {0};

	if (result && result->is_array) {
		list_add(arena, &all, result);
		s->results.count = 0;
	}
	for (unsigned i = 0; i < s->parameters.count; i++)
		list_add(arena, &all, s->parameters.items[i]);
	s->parameters = all;
	for (unsigned i = 0; i < all.count; i++)
		list_add(arena, &types, passed_type(p, all.items[i]));
	return LLVMFunctionType(s->results.count ? passed_type(p, result)
						 : ptx_llvm_type(p, PTX_VOID),
	    (LLVMTypeRef *)types.items, types.count, false);
}

static void
make_kernel(const struct ptx *p, LLVMValueRef function,
    const struct signature *s)
{
	LLVMContextRef context = p->program->context;

	LLVMSetFunctionCallConv(function, LLVMPTXKernelCallConv);
	LLVMAddTargetDependentFunctionAttr(function,
	    COMPILER_ARCHITECTURE_ATTRIBUTE, p->module->architecture);
	if (s->max_threads)
		LLVMAddTargetDependentFunctionAttr(function,
		    MAX_THREADS_ATTRIBUTE,
		    str_format("%u", (unsigned)s->max_threads));
	for (unsigned i = 0; i < s->parameters.count; i++) {
		const struct ptx_variable *v = s->parameters.items[i];

		if (!v->is_array)
			continue;
		LLVMAddAttributeAtIndex(function, i + 1,
		    LLVMCreateTypeAttribute(context, llvm_attribute("byval"),
			ptx_variable_type(p, v)));
		LLVMSetParamAlignment(LLVMGetParam(function, i), v->alignment);
	}
}

static void
begin_body(struct ptx *p, const struct signature *s)
{
	struct ptx_module *m = p->module;
	const char *name = llvm_name(p->function);
	unsigned line = line_at(m, p->statement);

	m->source = NULL;
	LLVMSetSubprogram(p->function,
	    LLVMDIBuilderCreateFunction(m->debug, m->file, name, strlen(name),
		"", 0, m->file, line,
		LLVMDIBuilderCreateSubroutineType(m->debug, m->file, NULL, 0,
		    LLVMDIFlagZero),
		false, true, line, LLVMDIFlagZero, true));
	llvm_begin(p->b, llvm_new_block(p->function));
	ptx_locate(p);
	p->exit = llvm_new_block(p->function);
	ptx_open_scope(p);
	for (unsigned i = 0; i < s->parameters.count; i++) {
		const struct ptx_variable *v = s->parameters.items[i];
		LLVMValueRef value = LLVMGetParam(p->function, i);

		if (v->is_array)
			ptx_declare(p, v->name, PTX_SYMBOL, value);
		else
			LLVMBuildStore(p->b, value, ptx_define_local(p, v));
	}
}

static void
read_body(struct ptx *p, LLVMValueRef function, const struct signature *s)
{
	LLVMTypeRef type = LLVMGetReturnType(LLVMGlobalGetValueType(function));

	p->function = function;
	begin_body(p, s);

	LLVMValueRef result =
	    s->results.count ? ptx_define_local(p, s->results.items[0]) : NULL;

	ptx_translate(p);
	LLVMBuildBr(p->b, p->exit);
	LLVMPositionBuilderAtEnd(p->b, p->exit);
	if (result)
		LLVMBuildRet(p->b, LLVMBuildLoad2(p->b, type, result, ""));
	else
		LLVMBuildRetVoid(p->b);
	p->function = NULL;
}

static void
read_function(struct ptx *p, bool is_kernel, LLVMLinkage linkage)
{
	struct signature s = {
	    .results = is_kernel ? (struct list){0} : scan_parameters(p)};
	const char *name = ptx_scan_word(p), *symbol = ptx_symbol_name(name);

	s.parameters = scan_parameters(p);
	scan_tuning(p, &s);
	if (s.results.count > 1)
		ptx_fail(p,
		    "a PTX function with several results is not supported");
	if (p->failure.data)
		return;

	LLVMTypeRef type = function_type(p, &s);
	LLVMValueRef function =
	    LLVMGetNamedFunction(p->program->module, symbol);
	bool has_body = ptx_accept(p, '{');

	if (LLVMGetNamedGlobal(p->program->module, symbol) ||
	    (function &&
		(LLVMGlobalGetValueType(function) != type ||
		    (has_body && !LLVMIsDeclaration(function))))) {
		ptx_fail(p, "the PTX declares '%s' twice", name);
		return;
	}
	if (!function)
		function = LLVMAddFunction(p->program->module, symbol, type);
	llvm_mark(function, "convergent");
	llvm_mark(function, "nounwind");
	ptx_declare(p, name, PTX_SYMBOL, function);
	if (!has_body) {
		ptx_expect(p, ';');
		return;
	}
	LLVMSetLinkage(function,
	    is_kernel && linkage == LLVMInternalLinkage ? LLVMExternalLinkage
							: linkage);
	if (is_kernel)
		make_kernel(p, function, &s);
	read_body(p, function, &s);
}

static void
read_definition(struct ptx *p)
{
	static const LLVMLinkage linkages[] = {LLVMInternalLinkage,
	    LLVMExternalLinkage, LLVMExternalLinkage, LLVMWeakODRLinkage,
	    LLVMWeakODRLinkage};
	int linkage = ptx_scan_directive(p, "extern visible weak common");
	struct ptx_variable variable = {.linkage = linkages[linkage + 1],
	    .is_extern = !linkage};
	int is_kernel = ptx_scan_directive(p, "func entry");

	if (is_kernel >= 0)
		read_function(p, is_kernel, variable.linkage);
	else if (ptx_scan_variable(p, &variable))
		ptx_define_all(p, &variable);
	else if (*p->next == '.')
		ptx_fail(p, "this PTX directive is not supported: %s",
		    ptx_scan_word(p));
	else
		ptx_fail_here(p);
}

static bool
next_statement(struct ptx *p)
{
	ptx_skip_space(p);
	p->statement = p->next;
	return *p->next && !p->failure.data;
}

static void
read_heading(struct ptx *p)
{
	next_statement(p);
	if (ptx_scan_directive(p, "version") < 0 || !ptx_scan_number(p))
		ptx_fail(p, "PTX must start with .version");
	next_statement(p);
	if (ptx_scan_directive(p, "target") < 0)
		ptx_fail(p, "in PTX, .target must follow .version");
	do {
		const char *word = ptx_scan_word(p);

		if (has_prefix(word, "sm_") || has_prefix(word, "compute_"))
			p->module->architecture = strchr(word, '_') + 1;
	} while (ptx_accept(p, ','));
	next_statement(p);
	if (ptx_scan_directive(p, "address_size") >= 0 &&
	    ptx_scan_count(p, 64) != 64)
		ptx_fail(p, "PTX with 32-bit addresses is not supported");
}

/* A section holds only what a debugger reads. */
static void
read_statements(struct ptx *p)
{
	read_heading(p);
	while (next_statement(p)) {
		int ignored = ptx_scan_directive(p, "file pragma section");

		if (ignored < 0 && !ptx_accept(p, ';'))
			read_definition(p);
		if (ignored < 0)
			continue;
		ptx_skip_to(p, "\n;}"[ignored]);
		p->next += *p->next != '\0';
	}
}

static void
begin_module(struct ptx *p)
{
	struct program *program = p->program;
	struct ptx_module *m = p->module;
	static const char version[] = "Debug Info Version";

	program->module = llvm_new_module(program->context, m->name);
	program->layout = LLVMGetModuleDataLayout(program->module);
	LLVMAddModuleFlag(program->module, LLVMModuleFlagBehaviorWarning,
	    version, sizeof version - 1,
	    LLVMValueAsMetadata(ptx_word(p, LLVMDebugMetadataVersion())));
	m->debug = LLVMCreateDIBuilder(program->module);
	m->file = new_file(m, m->name, strlen(m->name));
	LLVMDIBuilderCreateCompileUnit(m->debug, LLVMDWARFSourceLanguageC,
	    m->file, "", 0, true, "", 0, 0, "", 0,
	    LLVMDWARFEmissionLineTablesOnly, 0, false, false, "", 0, "", 0);
}

/* A file may start with UTF-8's mark, and a string end with any zeros. */
static void
take_text(struct ptx *p, const char *text, size_t size)
{
	struct ptx_module *m = p->module;

	while (size && !text[size - 1])
		size--;
	m->text = m->counted = p->next = p->statement =
	    arena_copy(&p->program->arena, text,
		size > MAX_TEXT_SIZE ? 0 : size);
	if (size > MAX_TEXT_SIZE)
		ptx_fail(p, "the PTX is too long: the limit is %d MiB",
		    MAX_TEXT_SIZE >> 20);
	else if (strlen(m->text) < size)
		ptx_fail(p,
		    "this is not PTX: it must be text in ASCII or UTF-8");
	p->next += has_prefix(p->next, "\xef\xbb\xbf") ? 3 : 0;
}

bool
ptx_read_module(struct program *program, const char *name, const char *text,
    size_t size)
{
	struct ptx_module module = {.name = name,
	    .line = 1,
	    .architecture = ""};
	struct ptx p = {.program = program,
	    .b = LLVMCreateBuilderInContext(program->context),
	    .module = &module};

	take_text(&p, text, size);
	begin_module(&p);
	find_files(&p);
	read_statements(&p);
	EACH_FUNCTION(function, program->module)
		if (LLVMIsDeclaration(function) && !p.failure.data)
			ptx_provide(&p, function);
	annotate_managed(&p);
	LLVMDIBuilderFinalize(module.debug);
	LLVMDisposeDIBuilder(module.debug);
	LLVMDisposeBuilder(p.b);
	if (p.failure.data)
		report(program,
		    (struct ir_location){name, line_at(&module, p.failed_at),
			0},
		    "%s", p.failure.data);
	if (p.failure.data ||
	    !llvm_run_passes(program, program->module,
		"function(sroa,simplifycfg)"))
		return false;
	EACH_FUNCTION(function, program->module)
		recover_pointers(program, function);
	ptx_link_routines(program);
	LLVMAddNamedMetadataOperand(program->module, TEXT_NAME,
	    LLVMMetadataAsValue(program->context,
		LLVMMDStringInContext2(program->context, module.text,
		    strlen(module.text))));
	return !program->errors;
}

bool
ptx_original_text(struct program *program, struct strbuf *text)
{
	unsigned count =
	    LLVMGetNamedMetadataNumOperands(program->module, TEXT_NAME);
	LLVMValueRef *notes = ARENA_NEW(&program->arena, LLVMValueRef, count);

	LLVMGetNamedMetadataOperands(program->module, TEXT_NAME, notes);
	for (unsigned i = 0; i < count; i++) {
		unsigned size;
		const char *bytes =
		    LLVMGetMDString(LLVMGetOperand(notes[i], 0), &size);

		strbuf_add(text, bytes, size);
	}
	return count;
}
