#!/bin/sh
# Programs that are already built depend on the layout of every public struct.
# layouts.txt has a line for each: its size, its alignment, and its members'
# offsets.  A new member may only take the place of reserved ones.
set -eu

printf '#include <%s>\n' cuda_runtime_api.h heddle.h |
	"${CLANG:?}" -I"${top_srcdir:?}/include" -x c -fsyntax-only \
		-Xclang -fdump-record-layouts-complete - |
	awk -F '|' '
	{ count = split($2, words, /[] ,=]+/) }
	/\| (struct|union) / { name = $2 ~ /\(| __/ ? "" : words[3]; members = "" }
	/\|   / && $2 !~ /reserved[0-9]*$|\) ?$/ { members = members " " words[count] "@" $1 + 0 }
	/\| \[sizeof=/ && name { print name, words[3], words[5] ":" members }' |
	LC_ALL=C sort | diff -u "$top_srcdir/tests/runtime/layouts.txt" -
