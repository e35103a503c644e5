#!/bin/sh
# The IR of real kernels, after every pass, prints the same once it is read back.
# A mistake in the text is reported at its line.
# shellcheck source=tests/driver/common.sh
. "${top_srcdir:?}/tests/driver/common.sh"

run_passes=${top_builddir:?}/tests/compiler/run_passes

for source in compiler/shapes drivers/demanding compiler/constants; do
	HEDDLE_DUMP_IR=1 "$HEDDLECC" -c "$top_srcdir/tests/$source.cu" \
		2>dump
	contains dump "; after find_usage"
	"$run_passes" dump >again
	# The notes are comments, and are not read.
	sed '/^;/d; s/ ;.*//' dump | cmp - again
done

# mistake MESSAGE LINE: with the line as the third of a kernel.
mistake() {
	printf 'kernel k thread block\nb0:\n%s\nreturn\n' "$2" >bad.ir
	refuses "bad.ir:3: error: $1" "$run_passes" bad.ir
}

mistake "unknown operation: plus" "v1 = i32 plus 1, 2"
mistake "unknown word: i33" "v1 = i33 add 1, 2"
mistake "no such value: v2" "v1 = i32 add v2, 1"
mistake "no such block: b1" "jump b1"
mistake "no such object: object.0" "store object.0, 1"
mistake "unknown word: nand" "v1 = i32 atomic.nand 0:pointer, 1, 0"
mistake "unknown attribute: scale" "v1 = i32 add 1, 2 (scale=4)"
