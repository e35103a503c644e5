#!/bin/sh
# cuBLAS's old API and cuRAND from C99, built by the host's compiler with no
# more than -lcublas -lcurand.
set -eu

toolkit=${top_builddir:?}/toolkit
program=$(mktemp)
trap 'rm -f "$program"' EXIT
${CC:-cc} -std=c99 -Wall -Wextra -Werror -I"$toolkit/include" \
	"${top_srcdir:?}/tests/libs/blas_legacy.c" -L"$toolkit/lib64" \
	-lcublas -lcurand -o "$program"
"$program"
