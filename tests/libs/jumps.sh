#!/bin/sh
# The committed skip-ahead table is what its program computes.
set -eu

program=$(mktemp)
trap 'rm -f "$program"' EXIT
cd "${top_srcdir:?}"
${CC:-cc} -O2 -Iinclude tests/libs/make_jumps.c -lm -o "$program"
"$program" | cmp - include/heddle/random/jumps.h
