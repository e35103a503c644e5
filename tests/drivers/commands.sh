#!/bin/sh
# No launch is dropped, no failure goes unreported, and the GPU is kept fed.
# shellcheck source=tests/drivers/common.sh
. "${top_srcdir:?}/tests/drivers/common.sh"

"$HEDDLECC" -o commands "$top_srcdir/tests/drivers/launches.cu"

prints 5 on rx7900 ./commands grow

for profile in rx7900 radeonsi; do
	prints 3 on $profile ./commands copy
	for wait in device stream event copy query; do
		refuses cudaErrorIllegalAddress \
			on $profile LAYER_FAIL=launch:3 ./commands $wait
	done
done
for command in fill:1 write:1 write:2; do
	refuses cudaError on rx7900 LAYER_FAIL=$command ./commands device
done
prints 7 on radeonsi ./commands registered
refuses cudaError on radeonsi LAYER_FAIL=write:2 ./commands registered

# flushes PROFILE: how many there are among 200 launches.
flushes() {
	on "$1" LAYER_TRACE=1 ./commands burst >sum 2>trace
	contains sum 201
	sed -n '/^burst/,$p' trace | grep -c flush || :
}

prints 0 flushes rx7900
count=$(flushes radeonsi)
[ "$count" -lt 100 ] || fail "$count flushes on rusticl"

# There, a launch starts though the program makes no other call.
prints 2 on radeonsi LAYER_TRACE=1 ./commands alone 2>trace
sed -n '/^alone/,/^rested/p' trace >resting
contains resting flush

refuses 'apt install libclang-common' on rx7900 \
	LAYER_BUILDS="could not find file 'opencl-c-base.h'" ./commands burst

prints plausible on iris22 ./commands timed

# NVIDIA's queues time only the commands whose times are read.
prints plausible on h200 ./commands timed 2>log
lacks log 'no times'
on h200 "$HEDDLE" profile ./commands timed >report 2>&1
contains report add_one
lacks report 'no times'
# A small fill with zeros goes as a write.
prints 3 on h200 LAYER_FAIL=fill:1 ./commands copy

prints 7 on rx7900 HEDDLE_LOG=1 ./commands large 2>log
lacks log ARGS_IN_MEMORY
prints 7 on xe HEDDLE_LOG=1 ./commands large 2>log
contains log ARGS_IN_MEMORY
