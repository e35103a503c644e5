/*
 * The driver's changes to what clang emits.
 */
#ifndef HEDDLE_DRIVER_BITCODE_H
#define HEDDLE_DRIVER_BITCODE_H

#include <llvm-c/Types.h>

#include "common/common.h"

/* Where the headers put __managed__ variables, so that we can know them. */
#define MANAGED_SECTION "heddle.managed"

/* What device code defines, for the host's code to name. */
struct device_symbols {
	struct strlist functions;
	struct strlist variables;
};

bool bitcode_list_symbols(const char *path, struct device_symbols *symbols);

/* Changes a module's device code, so that its static variables are not folded. */
bool bitcode_keep_static_constants(const char *path);

/* Apply one of those below to a file, in place. */
bool bitcode_rewrite(const char *path, bool (*rewrite)(LLVMModuleRef module));

/* Device code: give each static variable one name. */
bool bitcode_join_statics(LLVMModuleRef module);
/* Device code: keep the link from taking another unit's inline functions. */
bool bitcode_keep_inline_functions(LLVMModuleRef module);
/* Device code: mark the divisions as --use_fast_math would have them. */
bool bitcode_mark_fast_math(LLVMModuleRef module);
/* Host code: reach __managed__ variables through the runtime. */
bool bitcode_redirect_managed(LLVMModuleRef module);
/* Device code: make it the library of NVVM's math functions. */
bool bitcode_make_libdevice(LLVMModuleRef module);

/* names.c: this and a number, from 0, name the variable of an expression. */
#define NAME_PREFIX "__heddle_name_"
/* Changes the file.  A symbol is "" if its expression names nothing. */
bool bitcode_take_names(const char *path, struct strlist *symbols);

/* nvvm.c */
#define LIBDEVICE_PATH "nvvm/libdevice/libdevice.10.bc" /* in the toolkit */

/* Text or bitcode, with a NUL after it. */
struct nvvm_module {
	const char *name;
	const char *bytes;
	size_t size;
	bool is_library; /* only what the others use is taken from it */
};

struct nvvm_settings {
	unsigned architecture;
	bool fuse;
	bool rough_division;
};

bool bitcode_from_nvvm(const struct nvvm_module *inputs, size_t count,
    const struct nvvm_settings *settings, struct strbuf *bitcode);

#endif
