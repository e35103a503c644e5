#!/bin/sh
# An object file from the first release links with today's runtime and runs,
# and the same object, marked as from a later version, is refused.
#
# stored-1.o.gz is `heddlecc -c stored.cu` as that release made it, and
# stored-1-rdc.o.gz the same with -rdc=true, which holds LLVM 19's bitcode.  They
# are never made again: a new image version gets new files beside them.
set -eu
[ "$(uname -m)" = x86_64 ] || exit 77

here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

gzip -dc "$here/stored-1.o.gz" >stored.o
"${HEDDLECC:?}" stored.o -o stored
# 5 + 3 * 9 * (0 + ... + 95), 288 * fibonacci(7), and 48 * 3 / 8.
for setting in HEDDLE_FORM=warp HEDDLE_FORM=thread HEDDLE_MEMORY=buffers; do
	output=$(env $setting ./stored) || true
	echo "$setting: $output"
	[ "$output" = 'stored 123125 3744 18.000' ]
done

gzip -dc "$here/stored-1-rdc.o.gz" >rdc.o
"$HEDDLECC" -rdc=true rdc.o -o rdc
[ "$(./rdc)" = 'stored 123125 3744 18.000' ]

# The version follows the image's 8 bytes of magic.
at=$(LC_ALL=C grep -abo "$(printf '\177HEDDLE')" stored.o | head -n 1)
printf '\377' | dd of=stored.o bs=1 seek=$((${at%%:*} + 8)) conv=notrunc
"$HEDDLECC" stored.o -o later
if ./later >output 2>&1; then
	exit 1
fi
cat output
grep -q 'later version of Heddle' output
grep -q '^cudaError' output
