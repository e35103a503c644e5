/*
 * heddle's subcommands.  Each takes the arguments after its name, ending with
 * a null pointer, and returns the exit status.
 */
#ifndef HEDDLE_CLI_H
#define HEDDLE_CLI_H

#include "common/common.h"

#define CLI_USAGE_ERROR 2

int cli_run(char **arguments);
int cli_devices(char **arguments);
int cli_env(char **arguments);
int cli_check(char **arguments);
int cli_profile(char **arguments);
int cli_nvidia_smi(char **arguments);
int cli_compute_sanitizer(char **arguments);
int cli_nvprof(char **arguments);

/* devices.c */

/* The number of devices; if there is none, says why. */
int cli_count_devices(void);

/* program.c */

/*
 * The bytes of the program that heddlecc makes from these arguments, from the
 * cache if none of its files has changed.
 */
bool program_build(const struct strlist *arguments, struct strbuf *program);

#endif
