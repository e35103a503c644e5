/*
 * Compiling while the program runs: NVRTC, libnvvm, and PTX and linking for the
 * loader.  The runtime has no compiler in it, so each makes a request of heddlecc,
 * as image/message.h describes.
 *
 * May use: base/.
 */
#ifndef HEDDLE_RUNTIME_JIT_H
#define HEDDLE_RUNTIME_JIT_H

#include "image/message.h"
#include "runtime/base/base.h"

/* ask.c: these need no lock. */
/* The reply always has a log, unless memory runs out.  The caller frees it. */
enum verdict rt_jit_ask(const char *job, const struct message *request,
    struct message *reply);
/* The same, for a request that names no file: a second time, the cache answers. */
enum verdict rt_jit_ask_once(const char *job, const struct message *request,
    struct message *reply);
/* False, with nothing added, if the list is not a sound one. */
bool rt_jit_add_options(struct message *request, int count,
    const char *const *options);
/* As CUDA's pairs of calls give a part: a text's size counts its NUL. */
bool rt_jit_give_size(const struct message *reply, enum part_kind kind,
    size_t *size);
bool rt_jit_give(const struct message *reply, enum part_kind kind, char *bytes);

/* load.c */
/* Where a call's options want its results. */
struct rt_jit_logs {
	struct rt_jit_log {
		char *text;
		size_t room;
		void **size; /* the option's value, which becomes the length */
	} information, errors;
	void **time;
};

cudaError_t rt_jit_read_options(unsigned count,
    const enum cudaJitOption *options, void **values, struct rt_jit_logs *logs);
bool rt_jit_is_ptx(const char *text);
/* Fails for machine code from NVIDIA's compiler.  The size may be unknown. */
cudaError_t rt_jit_refuse_foreign(const char *code, size_t size,
    const char *name, const struct rt_jit_logs *logs);
/* These two wait. */
cudaError_t rt_jit_check_input(const char *code, size_t size, const char *name,
    const struct rt_jit_logs *logs);
/* The image lies in the reply, which the caller frees even on failure. */
cudaError_t rt_jit_link(const struct message *inputs,
    const struct rt_jit_logs *logs, struct message *reply, struct part *image);

#endif
