#!/bin/sh
# The headers, the library, docs/api.md and exports.txt name the same calls.
# A name is added to exports.txt with its call, and is never taken out.
set -eu
export LC_ALL=C
source=${top_srcdir:?}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

preprocess() {
	echo '#include <cuda_runtime_api.h>
#include <heddle/api/annotate.h>
#include <heddle/api/builder.h>
#include <heddle/api/gl_api.h>
#include <heddle.h>' | ${CC:?} -std=c99 -pedantic -Werror -I"$source/include" \
		-DCUDA_API_PER_THREAD_DEFAULT_STREAM -x c "$@" -
}

# The calls in the rows of the table whose status matches $1.
documented() {
	grep -E "^\|[^|]*\| ($1) \|" "$source/docs/api.md" | cut -d '|' -f 2 |
		grep -oE '(cuda|heddle)[A-Za-z0-9_]+' | sort
}

preprocess -fsyntax-only
preprocess -E -P | tr '\n' ' ' | sed 's/" *"//g' >"$work/text"
{
	grep -oE '[ *](__)?(cuda|heddle)[A-Za-z0-9_]+\(' "$work/text"
	grep -oE '"[A-Za-z0-9_]+_ptsz"' "$work/text"
} | tr -d ' *("' | sort -u >"$work/declared"

nm -g --defined-only "${top_builddir:?}/.libs/libheddle.a" |
	awk 'NF == 3 { print $3 }' | sort -u >"$work/symbols"
grep -E '^(__)?(cuda|heddle)[A-Z]' "$work/symbols" >"$work/defined"

echo "declared against defined"
diff "$work/declared" "$work/defined"
echo "exports.txt against defined"
diff "$source/tests/runtime/exports.txt" "$work/defined"
echo "exports.txt against the shared library"
nm -D --defined-only "$top_builddir/.libs/libheddle.so" |
	sed -n 's/^.* [A-Z] \(.*\)@@HEDDLE_1$/\1/p' | sort |
	diff "$source/tests/runtime/exports.txt" -
echo "docs/api.md against declared"
grep -vE '^__|_ptsz$' "$work/declared" >"$work/public"
documented 'works|differs|refused' | diff - "$work/public"
echo "documented as missing, yet declared"
documented missing | comm -12 - "$work/public" | diff /dev/null -
echo "returns that would lose the last error"
awk '/^cudaError_t$/ { getline; in_call = /^(cuda|heddle)/ && !/LastError/ }
	/^}/ { in_call = 0 }
	in_call && /\treturn / && !/return (cudaSuccess;|(rt_result|cuda[A-Za-z0-9_]*)\()/ {
		print FILENAME ":" FNR
	}' "$source"/src/runtime/api/*.c "$source"/src/runtime/api/*/*.c | diff /dev/null -
echo "names that could collide with a program's own"
grep -vE '^(__|cuda|cu[A-Z]|nvrtc|nvvm|heddle|rt_)' "$work/symbols" | diff /dev/null -
