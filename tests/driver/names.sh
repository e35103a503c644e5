#!/bin/sh
# File names and arguments are only text, to every command.
# shellcheck source=common.sh
. "${top_srcdir:?}/tests/driver/common.sh"

# shellcheck disable=SC2016 # nothing may expand it
name='$(touch ran) `touch ran`;touch ran;'\''"\n*%s é'
mkdir "$name"
export TMPDIR="$scratch/$name"
write_program "$name/$name.cu"
cd "$name"

"$HEDDLECC" -dc "$name.cu" -I "$name" -MD
"$HEDDLECC" -lib "$name.o" -o "$name.a"
"$HEDDLECC" "$name.a" -o "$name" --keep --keep-dir "kept $name"
prints "7 [$name]" "./$name" "$name"
prints "7 [$name]" "$HEDDLE" run "$name.cu" "$name"
prints "7 [$name]" "$HEDDLE" profile --html "$name.html" "./$name" "$name"
refuses "$name.cu:8: error: leak" "$HEDDLE" check "./$name" "$name"
prints '' find "$scratch" -name ran
