#!/bin/sh
# The analyses reach the fast paths, and the output is always the same.
# shellcheck source=tests/driver/common.sh
. "${top_srcdir:?}/tests/driver/common.sh"

source=$top_srcdir/tests/compiler/shapes.cu
for directory in first second; do
	mkdir $directory
	(cd $directory && "$HEDDLECC" --keep -c "$source")
done
for file in first/*.cl; do
	cmp "$file" "second/${file#first/}"
done

sed -n 's,^// \([a-z_]*\.[-a-z]* [hli]\),\1,p' "$source" >claims
[ -s claims ] || fail "no claims in $source"
while read -r variant verb text; do
	file=first/shapes.$variant.cl
	if [ "$verb" = is ]; then
		[ ! -e "$file" ] || fail "$variant exists"
		continue
	fi
	sed -n '/^HD_KERNEL void/,$p' "$file" >code
	if [ "$verb" = has ]; then
		contains code "$text"
	elif grep -F -- "$text" code; then
		fail "$variant has $text"
	fi
done <claims
