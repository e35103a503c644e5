#!/bin/sh
# Take statements out of a kernel that fails, for as long as it still does.
#
# Usage: reduce.sh SEED FORM [OPTION]...
set -u
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

seed=$1
form=$2
shift 2

fails() {
	build "$@" 2>/dev/null && ! run "$form" >"$work/log" 2>&1 &&
		! grep -q 'the reference' "$work/log"
}

# Without the statement on line $1, which ends where its indentation returns.
without() {
	awk -v first="$1" '
		NR == first { inside = /\{$|= 5;$/; indent = $0; sub(/[^\t].*/, "", indent)
			if (/^\t*(\}|\/\*|case|default|l[0-9])/) exit 1
			next }
		inside { if (index($0, indent "}") == 1 && !/\{$/) inside = 0; next }
		{ print }' "$work/best"
}

generate "$seed" 1 && cp "$work/kernels.inc" "$work/best"
fails "$@" || { echo "it does not fail"; exit 1; }
line=$(($(grep -n '/\* body' "$work/best" | cut -d : -f 1) + 1))
until sed -n "${line}p" "$work/best" | grep -q '/\* end'; do
	if without "$line" >"$work/kernels.inc" && fails "$@"; then
		cp "$work/kernels.inc" "$work/best"
	else
		line=$((line + 1))
	fi
done
cat "$work/best"
