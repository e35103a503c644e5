/* What the loader and the linker need of heddlecc, and the logs that they keep. */
#include "config.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/jit/jit.h"

/* CU_JIT_GLOBAL_SYMBOL_COUNT */
#define SYMBOL_COUNT_OPTION 19

cudaError_t
rt_jit_read_options(unsigned count, const enum cudaJitOption *options,
    void **values, struct rt_jit_logs *logs)
{
	*logs = (struct rt_jit_logs){0};
	if (count && (!options || !values))
		return rt_null_argument();
	for (unsigned i = 0; i < count; i++) {
		struct rt_jit_log *log = options[i] < cudaJitErrorLogBuffer
		    ? &logs->information
		    : &logs->errors;

		switch ((int)options[i]) {
		case cudaJitWallTime:
			logs->time = &values[i];
			break;
		case cudaJitInfoLogBuffer:
		case cudaJitErrorLogBuffer:
			log->text = values[i];
			break;
		case cudaJitInfoLogBufferSizeBytes:
		case cudaJitErrorLogBufferSizeBytes:
			log->room = (unsigned)(uintptr_t)values[i];
			log->size = &values[i];
			break;
		case SYMBOL_COUNT_OPTION:
			if (values[i])
				return rt_refuse(cudaErrorNotSupported,
				    "device symbols cannot be bound to the host's addresses");
			break;
		default:
			break; /* a hint to NVIDIA's compiler */
		}
	}
	return cudaSuccess;
}

static void
write_log(const struct rt_jit_log *log, const char *text)
{
	if (!log->text || !log->room)
		return;
	snprintf(log->text, log->room, "%s", text);
	*log->size = (void *)strlen(log->text);
}

/* A program that has given no log would be left with only a number. */
static cudaError_t
fail(cudaError_t error, const struct rt_jit_logs *logs, const char *text)
{
	size_t length = strlen(text);

	write_log(&logs->errors, text);
	return rt_failed(error, !logs->errors.room, "%.*s",
	    (int)(length - (length && text[length - 1] == '\n')), text);
}

/* After any comments, PTX has its version. */
bool
rt_jit_is_ptx(const char *text)
{
	static const char bom[] = "\xef\xbb\xbf";

	text += strncmp(text, bom, 3) == 0 ? 3 : 0;
	for (;;) {
		text += strspn(text, " \t\r\n");
		if (strncmp(text, "//", 2) == 0)
			text += strcspn(text, "\n");
		else if (strncmp(text, "/*", 2) == 0 && strstr(text + 2, "*/"))
			text = strstr(text + 2, "*/") + 2;
		else
			return text[0] == '.';
	}
}

static bool
is_foreign(const char *code, size_t size)
{
	/* A fat binary, and the structure that points to one. */
	static const char *const magics[] = {"\x50\xed\x55\xba",
	    "\xb1\x43\x62\x46"};
	Elf64_Half machine;

	for (size_t i = 0; i < RT_COUNT(magics); i++)
		if (size >= 4 && strncmp(code, magics[i], 4) == 0)
			return true;
	if (size < sizeof(Elf64_Ehdr) || strncmp(code, ELFMAG, SELFMAG) != 0)
		return false;
	memcpy(&machine, code + offsetof(Elf64_Ehdr, e_machine),
	    sizeof machine);
	return machine == EM_CUDA;
}

cudaError_t
rt_jit_refuse_foreign(const char *code, size_t size, const char *name,
    const struct rt_jit_logs *logs)
{
	static const char reason[] =
	    "NVIDIA's compiler made this cubin or fat binary, and Heddle cannot run its machine code; build it from source with heddlecc, or load PTX";

	if (!is_foreign(code, size))
		return cudaSuccess;
	write_log(&logs->errors, reason);
	return rt_refuse(cudaErrorInvalidKernelImage, "%s: %s", name, reason);
}

static cudaError_t
run(const char *job, const struct message *request,
    const struct rt_jit_logs *logs, struct message *reply)
{
	uint64_t start = rt_now();
	struct part log;

	if (rt_observer)
		rt_observer->building();
	rt_unlock();
	enum verdict verdict = rt_jit_ask_once(job, request, reply);
	rt_lock();
	if (rt_observer)
		rt_observer->built("a module");

	float milliseconds = (float)(rt_now() - start) / 1e6F;
	if (logs->time)
		memcpy((void *)logs->time, &milliseconds, sizeof milliseconds);
	message_find(reply, PART_LOG, &log);
	write_log(&logs->information, verdict == VERDICT_DONE ? log.bytes : "");
	write_log(&logs->errors, "");
	if (verdict == VERDICT_DONE)
		return cudaSuccess;
	return fail(verdict == VERDICT_NO_ANSWER ? cudaErrorJitCompilerNotFound
						 : cudaErrorInvalidPtx,
	    logs, log.bytes);
}

/* As in CUDA, a mistake in PTX is known as soon as the text is added. */
cudaError_t
rt_jit_check_input(const char *code, size_t size, const char *name,
    const struct rt_jit_logs *logs)
{
	struct message request = {0}, reply = {0};
	cudaError_t error = rt_jit_refuse_foreign(code, size, name, logs);
	struct part copy;

	if (error)
		return error;
	message_add(&request, PART_CODE, name, code, size);
	if (!message_find(&request, PART_CODE, &copy))
		return rt_no_memory();
	if (rt_jit_is_ptx(copy.bytes) && !strstr(copy.bytes, MESSAGE_UNIT_MARK))
		error = run("check", &request, logs, &reply);
	message_free(&request);
	message_free(&reply);
	return error;
}

cudaError_t
rt_jit_link(const struct message *inputs, const struct rt_jit_logs *logs,
    struct message *reply, struct part *image)
{
	cudaError_t error = run("link", inputs, logs, reply);

	message_find(reply, PART_IMAGE, image);
	return error;
}
