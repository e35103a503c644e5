#!/bin/sh
# Source as people save it gives the same result as a clean file.
# shellcheck source=common.sh
. "${top_srcdir:?}/tests/driver/common.sh"

# shellcheck disable=SC2016 # it must not be expanded
directory='mes données; $(x) "é"'
mkdir -p "$directory/in clude"
write_program clean.cu
main=$directory/a\ b.cu

# UTF-16 in both orders, with CRLF, in the file and in a header.
{ echo '#include <value.h>'; cat clean.cu; } | sed 's/$/\r/' |
	iconv -t UTF-16 >"$main"
printf '// \303\251 \360\237\230\200\n#define VALUE sizeof("\303\251")' |
	iconv -f UTF-8 -t UTF-16BE >"$directory/in clude/value.h"
prints 3 "$HEDDLE" run -I "$directory/in clude" "$main"

# Latin-1, a GBK character that ends in a backslash, and no final newline.
printf '/* caf\351 */ // \261\134\n#define VALUE 5\n%s' "$(cat clean.cu)" >"$main"
prints 5 "$HEDDLE" run "$main"

# Carriage returns alone, and a suffix in capitals.
{ printf '// one\n#define VALUE 6\n'; cat clean.cu; } | tr '\n' '\r' >OLD.CU
prints 6 "$HEDDLE" run OLD.CU

printf 'int one() { return 1; }\n' | iconv -t UTF-16 >plain.cpp
"$HEDDLECC" -c plain.cpp
printf '\n\nint broken = ;\n' | iconv -t UTF-16 >"$main"
refuses "$main:3:14: error" "$HEDDLECC" -c "$main"
