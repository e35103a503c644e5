/* Formatting what kernels print.  See struct launch_record. */
#ifndef HEDDLE_RUNTIME_FORMAT_H
#define HEDDLE_RUNTIME_FORMAT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

/* Prints each record.  A kernel may have overwritten them: false if so. */
bool rt_format_records(const unsigned char *records, size_t size, FILE *output,
    FILE *errors);

#endif
