/*
 * heddle's subcommands.  Each takes the arguments after its name, ending with
 * a null pointer, and returns the exit status.
 */
#ifndef HEDDLE_CLI_H
#define HEDDLE_CLI_H

#include "cli/report/estimate.h"

#define CLI_USAGE_ERROR 2
#define CLI_TIMED_OUT 124 /* as with timeout(1) */

int cli_run(char **arguments);
int cli_devices(char **arguments);
int cli_selftest(char **arguments);
int cli_builders(char **arguments);
int cli_env(char **arguments);
int cli_check(char **arguments);
int cli_debug(char **arguments);
int cli_profile(char **arguments);
int cli_nvidia_smi(char **arguments);
int cli_compute_sanitizer(char **arguments);
int cli_cuda_gdb(char **arguments);
int cli_ncu(char **arguments);
int cli_nsys(char **arguments);
int cli_nvprof(char **arguments);

/* devices.c */

/* The number of devices; if there is none, says why. */
int cli_count_devices(void);

/* hardware.c */

/* Prints what each GPU in the machine lacks, given that none is a device. */
void cli_explain_hardware(void);

/* program.c */

/*
 * The bytes of the program that heddlecc makes from these arguments, from the
 * cache if none of its files has changed.
 */
bool program_build(const struct strlist *arguments, struct strbuf *program);

/* watch.c */

/*
 * False if the program could not be started; status then says how to exit.  It
 * reports a time-out itself, except under check, where that is a finding.
 */
bool watch(struct run *run);
/* The program's status, unless that hides an incomplete journal. */
int run_status(const struct run *run);

/* profiling.c */

struct profiling {
	struct run run;
	bool counts;
	bool twice;	 /* once for the times, and again for the counts */
	const char *gpu; /* to estimate for, or null */
	bool exact;	 /* even so, all blocks are counted */
	bool skips;	 /* the blocks that are not counted do not run */
	const char *save, *load; /* files, or null */
};

/* If it gives false, it has said why.  Either way, see run_status. */
bool profile_take(struct profiling *how, struct profile *profile);
/* With the suffix; or null, if it is given that. */
const char *profile_file_name(const char *given, const char *suffix);

/* options.c */

struct cli_option {
	const char *names; /* separated by spaces */
	/* A flag sets flag; any other option takes a value. */
	bool *flag;
	const char **value; /* the last that is given */
	struct strlist *values;
};

/* Returns what follows the options, or null after saying what is wrong. */
char **cli_read_options(char **arguments, const struct cli_option *options,
    size_t count);

#endif
