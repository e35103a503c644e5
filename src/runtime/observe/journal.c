/* Writing the journal, in whole lines so that processes can share it. */
#include "config.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "runtime/observe/observe.h"

#define FLUSH_SIZE (32 << 10)

struct buffer {
	char *bytes;
	size_t size, room;
};

static int file = -1;
static uint64_t birth;
static struct buffer lines, record, other_record;

/* A process that lost records must not pass for one that had none. */
static void
give_up(void)
{
	rt_warn("cannot write the tool's journal: %s", strerror(errno));
	_exit(EXIT_FAILURE);
}

static void
append(struct buffer *buffer, const char *bytes, size_t size)
{
	if (size > buffer->room - buffer->size) {
		size_t room = 2 * (buffer->size + size);
		char *moved = realloc(buffer->bytes, room);

		if (!moved)
			give_up();
		buffer->bytes = moved;
		buffer->room = room;
	}
	if (size)
		memcpy(buffer->bytes + buffer->size, bytes, size);
	buffer->size += size;
}

static void
forget_parent(void)
{
	lines.size = 0;
	birth = rt_now();
}

bool
rt_journal_open(const char *path)
{
	file = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
	birth = rt_now();
	return file >= 0 && pthread_atfork(NULL, NULL, forget_parent) == 0;
}

void
rt_journal_flush(void)
{
	for (size_t done = 0; done < lines.size;) {
		ssize_t size =
		    write(file, lines.bytes + done, lines.size - done);

		if (size < 0 && errno != EINTR)
			give_up();
		done += size > 0 ? size : 0;
	}
	lines.size = 0;
}

void
rt_journal_write_now(const char *line)
{
	if (write(file, line, strlen(line)) < 0)
		give_up();
}

void
rt_journal_begin(const char *type)
{
	append(&record, type, strlen(type));
}

void
rt_journal_text(const char *key, const char *text)
{
	append(&record, "\t", 1);
	append(&record, key, strlen(key));
	append(&record, "=", 1);
	for (; *text; text++) {
		size_t plain = strcspn(text, "\t\n\\");

		append(&record, text, plain);
		text += plain;
		if (!*text)
			break;
		append(&record,
		    *text == '\t'	? "\\t"
			: *text == '\n' ? "\\n"
					: "\\\\",
		    2);
	}
}

void
rt_journal_number(const char *key, uint64_t number)
{
	char text[24];

	snprintf(text, sizeof text, "%" PRIu64, number);
	rt_journal_text(key, text);
}

void
rt_journal_triple(const char *key, uint32_t x, uint32_t y, uint32_t z)
{
	char text[40];

	snprintf(text, sizeof text, "%u,%u,%u", x, y, z);
	rt_journal_text(key, text);
}

void
rt_journal_name(const char *key, uint64_t number)
{
	char text[40];

	snprintf(text, sizeof text, "%" PRIx64 ".%" PRIx64, birth, number);
	rt_journal_text(key, text);
}

void
rt_journal_end(void)
{
	append(&lines, record.bytes, record.size);
	append(&lines, "\n", 1);
	record.size = 0;
	/* A program that is being checked may crash at any moment. */
	if (lines.size > FLUSH_SIZE || rt_tool == RT_TOOL_CHECK)
		rt_journal_flush();
}

void
rt_journal_switch(void)
{
	struct buffer open = record;

	record = other_record;
	other_record = open;
}

void
rt_journal_failure(const char *format, ...)
{
	char text[512];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(text, sizeof text, format, arguments);
	va_end(arguments);
	rt_journal_begin("failure");
	rt_journal_text("reason", text);
	rt_journal_end();
	rt_journal_flush();
}
