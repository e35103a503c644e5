#!/bin/sh
# Write a file's bytes as the C array heddle_NAME.
#
# Usage: embed.sh FILE DIRECTORY/NAME.c
set -eu

trap 'rm -f "$2.tmp"' EXIT
mkdir -p "$(dirname "$2")"
# One long string compiles many times faster than a list of numbers.
{
	echo '__attribute__((visibility("hidden"), aligned(16)))'
	echo "const unsigned char heddle_$(basename "$2" .c)[] ="
	od -An -v -to1 "$1" | sed 's/ /\\/g; s/.*/"&"/'
	echo ';'
} >"$2.tmp"
mv "$2.tmp" "$2"
