/*
 * The profile as one page that needs nothing else.
 */
#include "config.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cli/report/estimate.h"

/* Lines shown around those that ran, and the widest gap that is filled. */
#define CONTEXT 1
#define MAX_GAP 8

/* page.css and page.js */
extern const unsigned char page_css[], page_js[];

static void
print_element(FILE *out, const char *tag, const char *class, const char *text)
{
	fprintf(out, *class ? "<%s class=\"%s\">" : "<%s>%s", tag, class);
	print_html(out, text);
	fprintf(out, "</%s>", tag);
}

/* With separators in a number that it starts with. */
static const char *
readable(const char *text)
{
	size_t digits = strspn(text, "0123456789");

	return digits > 3 && digits < 20 &&
		(!text[digits] || text[digits] == ' ')
	    ? str_format("%s%s", grouped(strtoull(text, NULL, 10)),
		  text + digits)
	    : text;
}

/* Its last column may be long.  page.js sorts those of the class "sortable". */
static void
print_table(FILE *out, const struct table *table, const char *class)
{
	fprintf(out, "<div class=\"scroll\"><table class=\"%s\">\n", class);
	for (size_t i = 0; i < table->count; i++) {
		fputs("<tr>", out);
		for (size_t j = 0; j < table->rows[i].count; j++)
			print_element(out, i ? "td" : "th",
			    table->layout[j] != 'l'    ? ""
				: table->layout[j + 1] ? "text"
						       : "text long",
			    readable(table->rows[i].items[j]));
		fputs("</tr>\n", out);
	}
	fputs("</table></div>\n", out);
}

/* Each row says its own type, so that they can be sorted. */
static void
print_times(FILE *out, const struct timeline *timeline)
{
	struct table table = summary_table(timeline);

	for (size_t i = 1; i < table.count; i++)
		if (!*table.rows[i].items[0])
			table.rows[i].items[0] = table.rows[i - 1].items[0];
	fputs("<h2>Times on this device</h2>\n", out);
	print_table(out, &table, "sortable");
}

static void
print_estimates(FILE *out, const struct metrics *metrics)
{
	struct table table = estimates_summary(metrics);

	if (!table.count)
		return;
	print_element(out, "h2", "",
	    str_format("Estimates for the %s", metrics->gpu->name));
	print_element(out, "p", "note", estimate_caveat(metrics->gpu));
	print_table(out, &table, "sortable");
	roofline_print(out, metrics);
}

static void
print_timeline(FILE *out, const struct timeline *timeline)
{
	fputs(
	    "<h2>Timeline</h2>\n<p class=\"note\">Scroll to zoom, drag to move, "
	    "double-click to see it all. <label><input type=\"checkbox\" "
	    "id=\"skip\" checked> Leave out start-up and builds</label></p>\n"
	    "<canvas id=\"timeline\"></canvas><p id=\"event\"></p>\n"
	    "<script type=\"application/json\" id=\"data\">{\"tracks\": [",
	    out);
	for (size_t i = 0; i < timeline->track_count; i++) {
		fputs(i ? "," : "", out);
		print_json(out, timeline->tracks[i]->name);
	}
	fputs("], \"events\": [", out);
	for (size_t i = 0; i < timeline->count; i++) {
		const struct event *event = &timeline->events[i];

		fprintf(out, "%s\n[%u,\"%s\",%" PRIu64 ",%" PRIu64 ",",
		    i ? "," : "", event->track->number - 1,
		    event_kind_names[event->kind], event->start, event->end);
		print_json(out, event->name);
		fputc(',', out);
		print_json(out, event->detail);
		fputc(']', out);
	}
	fputs("]}</script>\n", out);
}

/* line is null for one that has no figures. */
static void
print_line(FILE *out, const struct strlist *source, unsigned number,
    const struct line_metrics *line)
{
	static const char *const classes[] = {"", "poor", "bad"};

	if (!line && number - 1 >= source->count)
		return;
	fprintf(out, "<tr><td class=\"note\">%u</td>", number);
	print_element(out, "td", "text code",
	    number - 1 < source->count ? source->items[number - 1] : "");
	for (unsigned i = 0; i < METRIC_COLUMNS; i++) {
		struct cell cell =
		    line ? metrics_cell(line, i) : (struct cell){"", 0};

		print_element(out, "td", classes[cell.badness],
		    readable(cell.text));
	}
	fputs("</tr>\n", out);
}

static void
print_file(FILE *out, const struct strlist *source,
    struct line_metrics *const *lines, size_t count)
{
	unsigned next = 0;

	fputs("<tr><th></th>", out);
	print_element(out, "th", "text",
	    source->count ? lines[0]->place.file
			  : str_format("%s (not found; try --sources)",
				lines[0]->place.file));
	for (unsigned i = 0; i < METRIC_COLUMNS; i++)
		print_element(out, "th", "", metric_headings[i]);
	fputs("</tr>\n", out);
	for (size_t i = 0; i < count; i++) {
		unsigned number = lines[i]->place.line;

		if (!i || number - next > MAX_GAP) {
			if (i)
				fputs(
				    "<tr><td class=\"note\">&vellip;</td></tr>\n",
				    out);
			next = number > 2 * CONTEXT ? number - 2 * CONTEXT : 1;
		}
		for (; next < number; next++)
			print_line(out, source, next, NULL);
		print_line(out, source, next++, lines[i]);
	}
	for (unsigned i = 0; i < CONTEXT; i++)
		print_line(out, source, next++, NULL);
}

static void
print_kernel(FILE *out, struct metrics *metrics, size_t index)
{
	const struct kernel_metrics *kernel = metrics->kernels[index];
	struct strlist advice = advice_for(metrics, kernel);
	struct table table = metrics_totals(kernel);
	struct estimate estimate;

	fprintf(out, "<h2 class=\"code\" id=\"kernel-%zu\">%zu. ", index + 1,
	    index + 1);
	print_html(out, kernel->name);
	fputs("</h2>\n", out);
	print_element(out, "p", "note", metrics_note(kernel));
	if (kernel->uncounted == kernel->launch_count)
		return;
	fputs("<ul>", out);
	for (size_t i = 0; i < advice.count; i++)
		print_element(out, "li", "", advice.items[i]);
	fputs("</ul>\n", out);
	print_table(out, &table, "");
	if (estimate_kernel(metrics->gpu, kernel, &estimate)) {
		table = estimate_table(metrics->gpu, &estimate);
		print_table(out, &table, "");
	}
	fputs("<div class=\"scroll\"><table class=\"source\">\n", out);
	for (size_t first = 0, end = 0; first < kernel->line_count;
	    first = end) {
		const char *file = kernel->lines[first]->place.file;

		while (end < kernel->line_count &&
		    strcmp(kernel->lines[end]->place.file, file) == 0)
			end++;
		print_file(out, metrics_source(metrics, file),
		    kernel->lines + first, end - first);
	}
	fputs("</table></div>\n", out);
}

void
page_print(FILE *out, struct profile *profile, const struct table *comparison)
{
	const char *title = str_format("Profile of %s", profile->program);
	struct metrics *metrics = &profile->metrics;

	fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
	      "<meta name=\"viewport\" content=\"width=device-width\">\n",
	    out);
	print_element(out, "title", "", title);
	fprintf(out, "\n<style>\n%s</style>\n", page_css);
	print_element(out, "h1", "", title);
	print_element(out, "p", "note", profile_note(profile));
	print_timeline(out, &profile->timeline);
	if (comparison->count) {
		fputs("<h2>Compared with the earlier run</h2>\n", out);
		print_table(out, comparison, "sortable");
	}
	print_estimates(out, metrics);
	for (size_t i = 0; i < metrics->count; i++)
		print_kernel(out, metrics, i);
	if (metrics->count)
		fputs(
		    "<p class=\"note\">Lanes: how many of a warp's 32 are active. "
		    "Sectors: the 32-byte pieces of global memory that a warp's "
		    "request touches; 32 neighbouring floats take 4. Conflicts: "
		    "extra passes over the banks of shared memory. Divergent: "
		    "branches that split a warp. Collisions: lanes whose atomic "
		    "waits for another's on the same address.</p>\n",
		    out);
	print_times(out, &profile->timeline);
	fprintf(out, "<script>\n%s</script>\n</html>\n", page_js);
}
