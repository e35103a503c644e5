/*
 * The driver's changes to what clang emits.
 */
#ifndef HEDDLE_DRIVER_BITCODE_H
#define HEDDLE_DRIVER_BITCODE_H

#include <llvm-c/Types.h>
#include <stdbool.h>

/* Where the headers put __managed__ variables, so that we can know them. */
#define MANAGED_SECTION "heddle.managed"

/* Apply one of the others to a file, in place. */
bool bitcode_rewrite(const char *path, bool (*rewrite)(LLVMModuleRef module));

/* Device code: give each static variable one name. */
bool bitcode_join_statics(LLVMModuleRef module);
/* Device code: keep the link from taking another unit's inline functions. */
bool bitcode_keep_inline_functions(LLVMModuleRef module);
/* Device code: mark the divisions as --use_fast_math would have them. */
bool bitcode_mark_fast_math(LLVMModuleRef module);
/* Host code: reach __managed__ variables through the runtime. */
bool bitcode_redirect_managed(LLVMModuleRef module);

#endif
