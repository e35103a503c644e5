#!/bin/sh
# Compile kernels to a module file, and write it as the C array heddle_NAME.
#
# Usage: embed.sh HEDDLECC KERNELS.cu DIRECTORY/NAME.c
set -eu

trap 'rm -f "$3.fatbin" "$3.tmp"' EXIT
mkdir -p "$(dirname "$3")"
"$1" -O3 -fatbin -o "$3.fatbin" "$2"
# One long string compiles many times faster than a list of numbers.
{
	echo '__attribute__((visibility("hidden"), aligned(16)))'
	echo "const unsigned char heddle_$(basename "$3" .c)[] ="
	od -An -v -to1 "$3.fatbin" | sed 's/ /\\/g; s/.*/"&"/'
	echo ';'
} >"$3.tmp"
mv "$3.tmp" "$3"
