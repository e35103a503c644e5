# shellcheck shell=sh
# For the tests of the commands: a scratch directory, and assertions.
set -eu

# shellcheck disable=SC2034 # the tests use it
project=${top_srcdir:?}/tests/driver/project
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
unset MAKEFLAGS MAKELEVEL MFLAGS

fail() {
	echo "FAILED: $*"
	exit 1
}

need() {
	for program; do
		command -v "$program" >/dev/null ||
			{ echo "$program is not installed"; exit 77; }
	done
}

# prints TEXT COMMAND...
prints() {
	wanted=$1
	shift
	got=$("$@") || fail "$* exited with $?"
	[ "$got" = "$wanted" ] || fail "$* printed '$got', not '$wanted'"
}

# refuses TEXT COMMAND...: it fails, and says TEXT on standard error.
refuses() {
	wanted=$1
	shift
	! "$@" 2>refusal || fail "$* succeeded"
	contains refusal "$wanted"
}

# contains FILE TEXT
contains() {
	grep -qF -- "$2" "$1" || { cat "$1"; fail "no '$2' in $1"; }
}

# write_program FILE: it prints VALUE, which comes from the device.
write_program() {
	cat >"$1" <<'END'
#include <cstdio>
#ifndef VALUE
#define VALUE 7
#endif
__global__ void store(int *out) { *out = VALUE; }
int main(int argc, char **argv) {
    int *device, host = -1;
    cudaMalloc(&device, sizeof host);
    store << <1, 1 >> > (device);
    cudaMemcpy(&host, device, sizeof host, cudaMemcpyDeviceToHost);
    printf("%d", host);
    for (int i = 1; i < argc; i++) printf(" [%s]", argv[i]);
    printf("\n");
    return argc > 3 ? argc : 0;
}
END
}
