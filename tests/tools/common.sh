# shellcheck shell=sh
# For the tests of heddle check and heddle profile.
# shellcheck source=../driver/common.sh
. "${top_srcdir:?}/tests/driver/common.sh"
need addr2line

# build PATH: copy a source here, and compile it with no option.
build() {
	cp "$top_srcdir/$1" .
	"$HEDDLECC" "${1##*/}" -o "$(basename "$1" .cu)"
}

# exits STATUS COMMAND...: leaves its output in the files out and err.
exits() {
	wanted=$1 status=0
	shift
	"$@" >out 2>err || status=$?
	[ "$status" = "$wanted" ] ||
		{ cat out err; fail "$* exited with $status, not $wanted"; }
}

# names FILE PLACE KIND: one finding in the file has this place and kind.
names() {
	grep -A2 -F ": $3: " "$1" | grep -qE "(^| )$2(:|\$)" ||
		{ cat "$1"; fail "no $3 at $2"; }
}
