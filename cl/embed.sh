#!/bin/sh
# Print C that holds the given .cl files, as src/compiler/emit/emit.h declares.
set -eu

echo '#include "compiler/emit/emit.h"'
for file; do
	echo "static const unsigned char text_$(basename "$file" .cl)[] = {"
	od -An -v -tu1 "$file" | sed 's/[0-9][0-9]*/&,/g'
	echo '0};'
done
echo 'const struct library_file library_files[] = {'
for file; do
	name=$(basename "$file" .cl)
	echo "{\"$name\", text_$name},"
done
echo '{0, 0}};'
