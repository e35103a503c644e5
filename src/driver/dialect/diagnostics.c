/*
 * Splitting clang's standard error into messages.
 */
#include "config.h"

#include <stdlib.h>
#include <string.h>

#include "driver/dialect/dialect.h"

/* What to add where clang's words would not tell the user what is wrong. */
static const struct {
	const char *message;
	const char *note;
} explanations[] = {
    {"reference to __global__ function",
	"launching a kernel from device code needs -rdc=true"},
    {"'__cudaPushCallConfiguration'",
	"launching a kernel from device code needs -rdc=true"},
    {"__host__ function 'cudaDeviceSynchronize'",
	"since CUDA 12 a kernel cannot wait for its children: launch what comes "
	"after them in cudaStreamTailLaunch"},
    {"'omp.h' file not found",
	"OpenMP in a CUDA file needs LLVM's runtime (Debian: libomp-19-dev)"},
};

static const char *
without_colours(const char *line)
{
	char *plain = str_format("%s", line);
	char *end = plain;

	for (; *line; line++) {
		if (*line == '\033' && strpbrk(line, "mK"))
			line += strcspn(line, "mK");
		else
			*end++ = *line;
	}
	*end = '\0';
	return plain;
}

/* The place before the label, in "FILE:LINE:COLUMN: label: ...". */
static struct location
read_location(const char *line, const char *label)
{
	char *place = str_copy(line, (size_t)(label - line));
	size_t numbers[2];

	for (size_t i = 0; i < 2; i++) {
		char *colon = strrchr(place, ':');

		if (!colon)
			return (struct location){0};
		numbers[i] = strtoul(colon + 1, NULL, 10);
		*colon = '\0';
	}
	return (struct location){place, numbers[1], numbers[0]};
}

static const char *
find_label(const char *line, const char **error)
{
	static const char *const labels[] = {": note: ", ": warning: ",
	    ": error: ", ": fatal error: "};
	const char *first = NULL;

	*error = NULL;
	if (line[strspn(line, " 0123456789")] == '|')
		return NULL; /* quoted source */
	for (size_t i = 0; i < COUNT_OF(labels); i++) {
		const char *label = strstr(line, labels[i]);

		/* One with no place starts the line. */
		if (i >= 2 && has_prefix(line, labels[i] + 2)) {
			*error = line + strlen(labels[i] + 2);
			return line;
		}
		if (label && (!first || label < first)) {
			first = label;
			*error = i >= 2 ? label + strlen(labels[i]) : NULL;
		}
	}
	return first;
}

static struct diagnostic *
add_diagnostic(struct diagnostics *all, const char *heading)
{
	all->items = pool_grow(all->items, all->count, sizeof *all->items);
	all->items[all->count].heading = heading;
	return &all->items[all->count++];
}

static void
note_user_code(struct diagnostic *d, struct location place)
{
	if (!d->in_user_code.file && place.file &&
	    !path_is_library_header(place.file))
		d->in_user_code = place;
}

struct diagnostics
diagnostics_read(const char *path)
{
	struct diagnostics all = {0};
	struct diagnostic *current = NULL;
	struct strbuf log, pending = {0};

	file_read(path, &log);
	for (char *line;
	    log.data && *log.data && (line = strsep(&log.data, "\n"));) {
		const char *plain = without_colours(line);
		const char *error, *label = find_label(plain, &error);

		if (!label && strstr(plain, " generated when compiling for "))
			continue;
		/* An include stack belongs to the message after it. */
		strbuf_add_text(&pending, str_format("%s\n", line));
		if (has_prefix(plain, "In file included from "))
			continue;

		bool note = label && has_prefix(label, ": note: ");
		if (!current || (label && !note)) {
			current = add_diagnostic(&all, plain);
			current->error = error;
			if (label)
				current->location = read_location(plain, label);
		} else if (note) {
			*APPEND(current->notes, current->note_count) =
			    (struct note){label + strlen(": note: "),
				read_location(plain, label)};
		}
		if (label)
			note_user_code(current, read_location(plain, label));
		strbuf_add_text(&current->text, pending.data);
		strbuf_printf(&current->plain, "%s\n", plain);
		pending = (struct strbuf){0};
	}
	return all;
}

void
diagnostics_print(const struct diagnostics *diagnostics,
    struct strlist *printed)
{
	if (missing_report(diagnostics, printed))
		return;
	for (size_t i = 0; i < diagnostics->count; i++) {
		const struct diagnostic *d = &diagnostics->items[i];

		if (strlist_has(printed, d->heading))
			continue;
		strlist_add(printed, d->heading);
		fputs(d->text.data, stderr);
		for (size_t j = 0; j < COUNT_OF(explanations); j++)
			if (d->error &&
			    strstr(d->error, explanations[j].message))
				fprintf(stderr, "%s: note: %s\n", own_name,
				    explanations[j].note);
	}
}
