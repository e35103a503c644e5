/*
 * From the host's call stacks to the user's lines, by way of addr2line.
 */
#include "config.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cli/report/report.h"

/* Addresses for one command line. */
#define BATCH 4096
/* Where the sources of the runtime lie, and of our cuBLAS and its kin. */
#define RUNTIME_SOURCES "src/runtime/api/"

struct frame {
	const char *address;
	/* One for each level of inlining, the innermost first. */
	struct place *places;
	size_t count;
};

struct binary {
	const char *path;
	struct frame **frames;
	size_t count;
};

struct stack {
	struct frame **frames;
	size_t count;
	bool has_stub;
};

bool
place_is_in_library(struct place place)
{
	/* A user's project may have such a folder too. */
	return place.file &&
	    (path_is_library_header(place.file) ||
		(strstr(place.file, LIBRARY_SOURCES) &&
		    !has_suffix(place.file, ".cu") &&
		    !has_suffix(place.file, ".cpp")));
}

/* Even if they have lines, they are not the user's. */
static bool
is_library(const char *path)
{
	static const char *const names[] = {"libc.so", "ld-", "libstdc++",
	    "libheddle", "libcu"};

	for (size_t i = 0; i < COUNT_OF(names); i++)
		if (has_prefix(path_base(path), names[i]) &&
		    strstr(path_base(path), ".so"))
			return true;
	return false;
}

static const char *
shorten(const char *file)
{
	const char *here = str_format("%s/", path_absolute("."));

	file = *file == '/' ? path_absolute(file) : file;
	return has_prefix(file, here) ? file + strlen(here) : file;
}

/* Each address, then a function and a FILE:LINE for each level of inlining. */
static void
parse(char *text, struct frame **frames, size_t count)
{
	size_t seen = 0;

	for (char *line; (line = strsep(&text, "\n")) && text;) {
		if (has_prefix(line, "0x")) {
			seen++;
			continue;
		}

		char *file = strsep(&text, "\n"), *colon = strrchr(file, ':');
		if (!colon || seen == 0 || seen > count)
			continue;
		*colon = '\0';

		unsigned number = strtoul(colon + 1, NULL, 10);
		struct frame *frame = frames[seen - 1];
		/* An older executable does not say that it has a stub. */
		bool is_stub = strstr(line, "__device_stub__");

		if (*file != '?' && !strstr(file, RUNTIME_SOURCES))
			*APPEND(frame->places, frame->count) =
			    (struct place){shorten(file), is_stub ? 0 : number};
	}
}

static void
resolve(const struct binary *binary)
{
	const char *output = process_temporary("lines");

	if (is_library(binary->path) || !process_exists("addr2line"))
		return;
	for (size_t first = 0; first < binary->count; first += BATCH) {
		size_t left = binary->count - first;
		size_t count = left < BATCH ? left : BATCH;
		struct strlist command = {0};
		struct strbuf text;

		STRLIST_ADD(&command, "addr2line", "-a", "-f", "-i", "-e",
		    binary->path);
		for (size_t i = 0; i < count; i++)
			strlist_add(&command,
			    binary->frames[first + i]->address);
		if (process_wait(
			process_start(&command, output, "/dev/null")) == 0 &&
		    file_read(output, &text))
			parse(text.data, binary->frames + first, count);
	}
}

struct resolver {
	struct map frames, by_path;
	struct binary **binaries;
	size_t count;
};

static struct frame *
find_frame(struct resolver *resolver, const char *path, const char *address)
{
	void **known =
	    map_slot(&resolver->frames, str_format("%s %s", address, path));
	void **owner = map_slot(&resolver->by_path, path);

	if (*known)
		return *known;
	if (!*owner) {
		*owner = pool_allocate(sizeof(struct binary));
		*APPEND(resolver->binaries, resolver->count) = *owner;
	}

	struct binary *binary = *owner;
	struct frame *frame = pool_allocate(sizeof *frame);

	binary->path = path;
	frame->address = str_format("%#llx", strtoull(address, NULL, 10));
	*APPEND(binary->frames, binary->count) = frame;
	return *known = frame;
}

/* Python has named the line itself. */
static struct frame *
python_frame(const struct record *record)
{
	struct frame *frame = pool_allocate(sizeof *frame);

	*APPEND(frame->places, frame->count) =
	    (struct place){shorten(record_text(record, "text")),
		(unsigned)record_number(record, "line")};
	return frame;
}

void
lines_resolve(struct journal *journal)
{
	struct resolver resolver = {0};

	EACH_RECORD(record, journal, "stack") {
		struct stack *stack = pool_allocate(sizeof *stack);
		const struct strlist *fields = &record->fields;
		bool in_python = record_text(record, "text");

		if (in_python)
			*APPEND(stack->frames, stack->count) =
			    python_frame(record);
		for (size_t i = 1; !in_python && i + 1 < fields->count; i += 2)
			*APPEND(stack->frames, stack->count) =
			    find_frame(&resolver,
				fields->items[i] + strlen("file="),
				fields->items[i + 1] + strlen("address="));
		stack->has_stub = record_number(record, "stub");
		*map_slot(&journal->stacks, record_text(record, "id")) = stack;
	}
	for (size_t i = 0; i < resolver.count; i++)
		resolve(resolver.binaries[i]);
}

struct place
record_place(struct journal *journal, const struct record *record,
    const char *key)
{
	const char *id = record_text(record, key);
	const struct stack *stack = id ? *map_slot(&journal->stacks, id) : NULL;

	/* addr2line gives an inlined stub the name of its caller. */
	bool is_stub = stack && stack->has_stub;

	for (size_t i = 0; stack && i < stack->count; i++)
		for (size_t j = 0; j < stack->frames[i]->count; j++) {
			struct place place = stack->frames[i]->places[j];

			if (!is_stub && place.line &&
			    !place_is_in_library(place))
				return place;
			is_stub = false;
		}
	return (struct place){0};
}

const char *
place_text(struct place place)
{
	return place.file ? str_format("%s:%u", place.file, place.line)
			  : "an unknown line";
}
