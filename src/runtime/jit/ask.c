/* Giving heddlecc a request, and remembering its replies. */
#include "config.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cache/cache.h"
#include "cache/sha256.h"
#include "runtime/jit/jit.h"

#define CACHE_KIND "jit"

static char *
read_back(int file, size_t *size)
{
	char path[32];

	snprintf(path, sizeof path, "/proc/self/fd/%d", file);
	return cache_read_file(path, size);
}

static enum verdict
verdict_of(const struct message *reply)
{
	struct part end;

	return message_find(reply, PART_END, &end) && end.size == 1
	    ? (enum verdict)end.bytes[0]
	    : VERDICT_NO_ANSWER;
}

static enum verdict
give_up(struct message *reply, const char *what, const char *detail)
{
	char *log;

	message_free(reply);
	if (asprintf(&log, "error: %s: %s\n", what, detail ? detail : "") >=
	    0) {
		message_add(reply, PART_LOG, "", log, strlen(log));
		free(log);
	}
	return VERDICT_NO_ANSWER;
}

/* The program may reap our child, so only its output tells how it fared. */
static enum verdict
exchange(const char *const *command, const int files[RT_STANDARD_FILES],
    const struct message *request, struct message *reply)
{
	pid_t child;
	size_t size;

	for (size_t done = 0; done < request->size;) {
		ssize_t count = pwrite(files[STDIN_FILENO],
		    request->bytes + done, request->size - done, (off_t)done);

		if (count <= 0)
			return give_up(reply, "cannot write to heddlecc",
			    strerror(errno));
		done += count;
	}

	int error = rt_tool_start(&child, command, files);
	if (error)
		return give_up(reply, command[0], strerror(error));
	while (waitpid(child, NULL, 0) < 0 && errno == EINTR)
		continue;
	if ((reply->bytes = read_back(files[STDOUT_FILENO], &size)))
		reply->size = size;
	if (verdict_of(reply) != VERDICT_NO_ANSWER)
		return verdict_of(reply);

	char *said = read_back(files[STDERR_FILENO], &size);
	give_up(reply, "heddlecc stopped early", said);
	free(said);
	return VERDICT_NO_ANSWER;
}

static enum verdict
run(const char *compiler, const char *job, const struct message *request,
    struct message *reply)
{
	const char *command[] = {compiler, "--jit", MESSAGE_VERSION, job, NULL};
	int files[RT_STANDARD_FILES], count = 0;
	uint64_t start = rt_now();

	while (count < RT_STANDARD_FILES &&
	    (files[count] = memfd_create("heddlecc", MFD_CLOEXEC)) >= 0)
		count++;

	enum verdict verdict = count == RT_STANDARD_FILES
	    ? exchange(command, files, request, reply)
	    : give_up(reply, "cannot run heddlecc", strerror(errno));
	while (count > 0)
		close(files[--count]);
	rt_log("ran heddlecc --jit %s in %.0f ms", job,
	    (double)(rt_now() - start) / 1e6);
	return verdict;
}

static void
make_key(const char *compiler, const char *job, const struct message *request,
    char key[SHA256_TEXT_SIZE])
{
	struct stat file = {0};
	struct sha256 hash;

	(void)stat(compiler, &file);
	sha256_start(&hash);
	sha256_add(&hash, &file.st_size, sizeof file.st_size);
	sha256_add(&hash, &file.st_mtim, sizeof file.st_mtim);
	sha256_add_text(&hash, job);
	sha256_add(&hash, request->bytes, request->size);
	sha256_finish(&hash, key);
}

static enum verdict
ask(const char *job, const struct message *request, bool remember,
    struct message *reply)
{
	char compiler[PATH_MAX], key[SHA256_TEXT_SIZE];
	size_t size;

	*reply = (struct message){0};
	if (request->failed)
		return give_up(reply, "cannot compile", strerror(ENOMEM));
	if (!rt_tool_find("heddlecc", compiler))
		return give_up(reply, "heddlecc was not found",
		    "it is needed to compile at run time; run eval \"$(heddle env)\" first");
	if (!remember)
		return run(compiler, job, request, reply);
	make_key(compiler, job, request, key);
	if ((reply->bytes = cache_load(CACHE_KIND, key, &size))) {
		reply->size = size;
		return verdict_of(reply);
	}

	enum verdict verdict = run(compiler, job, request, reply);
	if (verdict == VERDICT_DONE)
		cache_store(CACHE_KIND, key, reply->bytes, reply->size);
	return verdict;
}

enum verdict
rt_jit_ask(const char *job, const struct message *request,
    struct message *reply)
{
	return ask(job, request, false, reply);
}

enum verdict
rt_jit_ask_once(const char *job, const struct message *request,
    struct message *reply)
{
	return ask(job, request, true, reply);
}

static struct part
part_to_give(const struct message *reply, enum part_kind kind)
{
	struct part part;

	message_find(reply, kind, &part);
	part.size += kind != PART_IMAGE;
	return part;
}

bool
rt_jit_give_size(const struct message *reply, enum part_kind kind, size_t *size)
{
	if (size)
		*size = part_to_give(reply, kind).size;
	return size != NULL;
}

bool
rt_jit_give(const struct message *reply, enum part_kind kind, char *bytes)
{
	struct part part = part_to_give(reply, kind);

	if (bytes)
		memcpy(bytes, part.bytes, part.size);
	return bytes != NULL;
}

bool
rt_jit_add_options(struct message *request, int count,
    const char *const *options)
{
	if (count < 0 || (count && !options))
		return false;
	for (int i = 0; i < count; i++)
		if (!options[i])
			return false;
	for (int i = 0; i < count; i++)
		message_add(request, PART_OPTION, options[i], NULL, 0);
	return true;
}
