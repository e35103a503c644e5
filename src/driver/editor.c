/*
 * heddlecc --clangd: a .clangd file, with which an editor reads CUDA files as
 * clang's host pass does.  clangd applies it to the commands that it finds in
 * compile_commands.json, so it also removes the options that only nvcc has.
 */
#include "config.h"

#include <string.h>

#include "driver/driver.h"

/* clang has these too, and they come from the project's own commands. */
static const char *const shared_options[] = {"D", "U", "I", "isystem",
    "include", "std", "c", "o", "O", "g", "w"};

static void
print_item(const char *text)
{
	fputs("    - '", stdout);
	for (; *text; text++) {
		if (*text == '\'')
			putchar('\'');
		putchar(*text);
	}
	puts("'");
}

static void
remove_option(const char *long_name, const char *short_name)
{
	for (size_t i = 0; i < COUNT_OF(shared_options); i++)
		if (strcmp(short_name, shared_options[i]) == 0)
			return;
	print_item(str_format("--%s*", long_name));
	/*
	 * A short one may be the start of another option, as -m is.  But without
	 * the star, clangd would remove the word after -G as its value.
	 */
	print_item(str_format("-%s%s", short_name,
	    strlen(short_name) > 2 || *short_name == 'G' ? "*" : ""));
}

void
editor_print_configuration(const struct settings *settings)
{
	struct strlist command = toolchain_cuda(settings, PASS_HOST);

	puts("# From heddlecc --clangd, for this machine.\n"
	     "If:\n"
	     "  PathMatch: '.*\\.(cu|cuh|CU)'\n"
	     "CompileFlags:\n"
	     "  Compiler: clang++\n"
	     "  Remove:");
#define X(id, long_name, short_name, ...) remove_option(long_name, short_name);
	OPTIONS_WITH_MEANING(X)
#undef X
#define X(long_name, short_name, ...) remove_option(long_name, short_name);
	OPTIONS_IGNORED(X)
#undef X
	puts("  Add:");
	for (size_t i = 1; i < command.count; i++)
		if (settings->standard ||
		    !has_prefix(command.items[i], "-std="))
			print_item(command.items[i]);
}
