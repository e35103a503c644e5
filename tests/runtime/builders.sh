#!/bin/sh
# After one cold launch, builders fill the caches with the module's other kernels.
# They change no result, are not the program's children, and end with it.
# shellcheck source=tests/driver/common.sh
. "${top_srcdir:?}/tests/driver/common.sh"

unset HEDDLE_FORM
PATH=${top_builddir:?}/toolkit/bin:$PATH
export HEDDLE_CACHE_DIR="$PWD/cache" POCL_CACHE_DIR="$PWD/cache/pocl" HEDDLE_LOG=1

cat >six.cu <<'END'
#include <stdio.h>
#include <sys/wait.h>
template <int N> __global__ void add(int *sum) { atomicAdd(sum, N); }
int main(int argc, char **argv) {
	int *sum;
	cudaMallocManaged(&sum, sizeof *sum);
	*sum = 0;
	add<1><<<2, 64>>>(sum);
	cudaDeviceSynchronize();
	if (wait(NULL) != -1)
		return 1;
	if (argc > 1 && system(argv[1]))
		return 2;
	add<2><<<2, 64>>>(sum);
	add<3><<<2, 64>>>(sum);
	add<4><<<2, 32>>>(sum);
	add<5><<<2, 64>>>(sum);
	add<6><<<2, 64>>>(sum);
	cudaDeviceSynchronize();
	printf("%d\n", *sum);
}
END
"$HEDDLECC" -o six six.cu

cat >await <<'END'
for _ in $(seq 1200); do
	[ "$(find cache/pocl -path '*/1-1-1*/k_add*.so' | wc -l)" -lt 6 ] || exit 0
	sleep 0.1
done
exit 1
END
prints 2432 env HEDDLE_BUILDERS=2 ./six 'sh await' 2>log
contains log 'started 2 builders'
# Only the wrong guess was built again.
[ "$(find cache/pocl -path '*/1-1-1*/k_add*.so' | wc -l)" = 7 ] || fail "$(ls -R cache)"

prints 2432 env HEDDLE_BUILDERS=2 ./six 2>log
! grep builders log || fail "a warm run started builders"

rm -r cache
prints 2432 env HEDDLE_BUILDERS=0 ./six 2>log
! grep builders log || fail "HEDDLE_BUILDERS=0 started builders"

# Builders that are stopped in their work do not hold the program up.  They inherit
# the pipe to cat, which therefore ends only once they have.
cat >stop <<'END'
for process in /proc/[0-9]*; do
	grep -qxz builders $process/cmdline && [ "$(readlink $process/cwd)" = "$(pwd -P)" ] &&
		kill -STOP ${process#/proc/} && echo stopped
done 2>/dev/null | grep stopped >/dev/null
END
rm -r cache
HEDDLE_BUILDERS=5 ./six 'sh stop' 3>&1 2>log | timeout 60 cat >sum ||
	fail "a builder outlived the program"
contains sum 2432
