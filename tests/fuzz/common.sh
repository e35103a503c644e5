# shellcheck shell=sh
# What the fuzzer's scripts share.  make gives them HEDDLECC and top_builddir.
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d) || exit 99
trap 'rm -rf "$work"' EXIT
trap 'exit 99' HUP INT TERM
# No build of a random kernel is ever wanted again.
export HEDDLE_CACHE_DIR="$work/cache" POCL_CACHE_DIR="$work/cache/pocl"

# Make $work/program from $work/kernels.inc, with these options.
build() {
	rm -rf "$work/program" "$HEDDLE_CACHE_DIR"
	# shellcheck disable=SC2086 # it may bring options
	${FUZZ_COMPILER:-"$HEDDLECC"} -w -I"$work" -Xcompiler -fno-strict-aliasing \
		"$@" -o "$work/program" "$here/harness.cu"
}

# Run the program in a form or a variant, with its arguments.  The limit is on
# CPU time, which a busy machine does not use up.
run() (
	case $1 in *buffers) export HEDDLE_MEMORY=buffers ;; esac
	export HEDDLE_FORM="${1%+*}"
	shift
	# shellcheck disable=SC3045 # every sh that we meet has -t
	ulimit -t "${FUZZ_CPU_SECONDS:-120}"
	exec "$work/program" "$@"
)

# Write $work/kernels.inc, given the first seed and the count.
generate() {
	"${top_builddir:?}/tests/fuzz/generate" "$@" >"$work/kernels.inc"
}
