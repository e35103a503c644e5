# shellcheck shell=sh
# For the tests of heddle check and heddle profile.
# shellcheck source=../driver/common.sh
. "${top_srcdir:?}/tests/driver/common.sh"
need addr2line

# build PATH [OPTION]: copy a source here, and compile it.
build() {
	cp "$top_srcdir/$1" .
	"$HEDDLECC" ${2:+"$2"} "${1##*/}" -o "$(basename "$1" .cu)"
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

# try_cases PROGRAM LEAST: each "// CASE: SEVERITY KIND" in its source is the one
# finding when it is given CASE.  Leaves CASE.out, CASE.err and CASE.json.
try_cases() {
	grep -noE '// [a-z-]+: (error|warning) [a-z-]+' "$1.cu" |
		tr ':/' '  ' >cases
	[ "$(wc -l <cases)" -ge "$2" ] || fail "the cases were not found"
	while read -r line name severity kind; do
		if [ "$severity" = error ]; then
			exits 1 "$HEDDLE" check --json "$name.json" "./$1" "$name"
			contains err 'heddle check: 1 error, 0 warnings'
		else
			exits 0 "$HEDDLE" check --json "$name.json" "./$1" "$name"
			contains err 'heddle check: 0 errors, 1 warning'
		fi
		names err "$1.cu:$line" "$kind"
		mv out "$name.out"
		mv err "$name.err"
	done <cases
}
