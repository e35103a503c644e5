#!/bin/sh
# Build Heddle again with sanitizers, in a subdirectory, and run tests there.
#
# Usage: sanitize.sh address|thread TEST...
set -eu

kind=$1
build=${top_builddir:?}/sanitize-$kind
case $kind in
address) sanitizers=address,undefined libraries='-lasan -lubsan' ;;
thread) sanitizers=thread libraries=-ltsan ;;
esac
shift

# Programs get the sanitized runtime, and so need GCC's libraries for it.
export NVCC_APPEND_FLAGS="$libraries"
suppressions=${top_srcdir:?}/tests/fuzz/suppressions
export ASAN_OPTIONS=allocator_may_return_null=1:handle_segv=0:handle_sigbus=0
# With glibc 2.36, the leak check of GCC 12 crashes on a loaded library's TLS.
ASAN_OPTIONS=$ASAN_OPTIONS:intercept_tls_get_addr=0
export LSAN_OPTIONS="suppressions=$suppressions-leak.txt:print_suppressions=0"
export UBSAN_OPTIONS=print_stacktrace=1
export TSAN_OPTIONS="suppressions=$suppressions-thread.txt:allocator_may_return_null=1:die_after_fork=0"

mkdir -p "$build" "$top_builddir/test-cache"
cd "$build"
# The kernels are the same, so the driver need not build them again.
[ -e test-cache ] || ln -s ../test-cache .
[ -e Makefile ] || "$top_srcdir/configure" --quiet CC=gcc \
	CFLAGS="-O0 -g -fsanitize=$sanitizers -fno-sanitize-recover=all"
programs=$(printf '%s\n' "$@" | grep -v '\.' | xargs)
set -- check-TESTS TESTS="$*" check_PROGRAMS="$programs"
if [ "$kind" = thread ]; then
	# The compiler has one thread.
	set -- "$@" HEDDLECC="$HEDDLECC" HEDDLECC_DEPS=
else
	# Only "all" and "check" make the built sources by themselves.
	"${MAKE:-make}" -s src/compiler/ptx/routines.inc
	"${MAKE:-make}" -s heddlecc heddle toolkit/precompiled/stamp \
		tests/compiler/run_passes
fi
"${MAKE:-make}" -s "$@"
