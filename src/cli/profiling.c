/*
 * Taking a profile, for heddle profile and for its front ends.
 */
#include "config.h"

#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"

/* About how many blocks of a launch are counted, unless all are. */
#define SAMPLES "48"

static bool
run_counted(struct profiling *how)
{
	/* Empty for no tracing, and 0 for that of all blocks. */
	setenv("HEDDLE_TOOL_SAMPLES",
	    !how->gpu	     ? ""
		: how->exact ? "0"
			     : SAMPLES,
	    true);
	setenv("HEDDLE_TOOL_SKIPS", how->skips ? "1" : "", true);
	how->run.tool = "metrics";
	return watch(&how->run);
}

/* The times of the first run, with the counts of the second. */
static bool
run_twice(struct profiling *how)
{
	struct journal times = how->run.journal, *counts = &how->run.journal;

	*counts = (struct journal){0};
	if (!run_counted(how))
		return false;
	EACH_RECORD(record, counts, "variant")
		*APPEND(times.records, times.count) = *record;
	EACH_RECORD(record, counts, "counts")
		*APPEND(times.records, times.count) = *record;
	counts->records = times.records;
	counts->count = times.count;
	return true;
}

static bool
run(struct profiling *how, struct profile *profile)
{
	struct journal *journal = &how->run.journal;
	bool timed = !how->counts || how->twice;

	how->run.tool = "profile";
	if (timed && !watch(&how->run))
		return false;
	if (how->counts && !how->run.timed_out &&
	    !(timed ? run_twice(how) : run_counted(how)))
		return false;

	struct record about = {.type = "about"};

	STRLIST_ADD(&about.fields, str_format("program=%s", *how->run.command),
	    str_format("true_times=%d", timed),
	    str_format("skipped=%d", how->skips));
	*APPEND(journal->records, journal->count) = about;
	profile_read(profile, journal);
	if (how->gpu && profile->metrics.count &&
	    !profile->metrics.launches[0]->grid)
		how->run.complete = print_error(
		    "an estimate needs the program to be built again");
	return true;
}

bool
profile_take(struct profiling *how, struct profile *profile)
{
	how->run.status = CLI_USAGE_ERROR;
	how->run.unstarted = true;
	if (!how->run.command ||
	    (how->gpu && !(profile->metrics.gpu = gpu_find(how->gpu))))
		return false;
	if (!how->load == !*how->run.command)
		return print_error(how->load
			? "a saved profile needs no program"
			: "no program is named; see heddle(1)");
	if (how->load) {
		how->run.complete = profile_load(profile, how->load);
		how->run.unstarted = false;
		how->run.status = EXIT_SUCCESS;
		how->run.command = (char **)&profile->program;
		return how->run.complete;
	}
	if (!run(how, profile))
		return false;
	if (how->save && !profile_save(profile, how->save))
		how->run.complete = false;
	return true;
}

const char *
profile_file_name(const char *given, const char *suffix)
{
	return !given || has_suffix(given, suffix)
	    ? given
	    : str_format("%s%s", given, suffix);
}
