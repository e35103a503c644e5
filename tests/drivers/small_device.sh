#!/bin/sh
# What becomes of a kernel on a GPU that offers less than CUDA does.
# shellcheck source=tests/drivers/common.sh
. "${top_srcdir:?}/tests/drivers/common.sh"

source=$top_srcdir/tests/drivers/demanding.cu
"$HEDDLECC" -o demanding "$source"

place() {
	echo "demanding.cu:$(grep -n "line of $1" "$source" | cut -d : -f 1):"
}

# falls_back KERNEL SUM REASON [COMMAND]...: two launches give one warning.
falls_back() {
	kernel=$1 sum=$2 reason=$3
	shift 3
	prints "$sum" "$@" ./demanding "$kernel" 2>warnings
	contains warnings "kernel $kernel(int*) runs in the warp form"
	contains warnings "$reason"
	prints 1 grep -c . warnings
}

falls_back both_limits 18889728 "than the device's local memory" on small
falls_back much_shared 2353056 "than the device's local memory" on small
falls_back one_warp 3360 "$(place one_warp)" on small

# NVIDIA has more local memory than it reports, but only for an array.
prints 2353056 on h200 HEDDLE_LOG=1 ./demanding more_shared 2>log
contains log '-DHD_FIXED_SHARED=102400'
lacks log 'warp form'
prints 2353056 on h200 ./demanding most_shared 2>warnings
contains warnings 'kernel much_shared(int*) runs in the warp form'
prints 1 grep -c . warnings

prints 1498500 on small HEDDLE_LOG=1 ./demanding large_block 2>log
contains log '(thread-folded, '
contains log '-DHD_FOLD=4 -DHD_FOLD_WIDTH=256'

refuses "$(place with_double) kernel with_double(int*) uses double" \
	on small ./demanding with_double
contains refusal cudaErrorNoKernelImageForDevice
prints 576 on small HEDDLE_LOG=1 ./demanding with_floats 2>log
contains log -DHD_ROUGH_DIVISION

# chooses PROFILE KERNEL VARIANT: PoCL could not run these, so the build fails on
# purpose, and the error says which variant was tried.
chooses() {
	refuses "kernel $2(int*) ($3, " on "$1" LAYER_BUILDS=none ./demanding "$2"
}

for profile in h200 rx7900 mi210; do
	chooses $profile early_return thread
	chooses $profile one_warp thread
	chooses $profile large_block thread
done
chooses xe one_warp thread
chooses xe early_return thread-machine
chooses small early_return thread-machine

# Real limits: PoCL's if it is told, and Oclgrind's 32 KB of local memory.
prints 18889728 env HEDDLE_FORM=thread POCL_MAX_WORK_GROUP_SIZE=256 \
	./demanding both_limits
prints 2340 env HEDDLE_FORM=thread HEDDLE_LOG=1 ./demanding early_return 2>log
contains log "$(place early_return)"
oclgrind=/usr/lib/oclgrind/liboclgrind-rt-icd.so
[ -e $oclgrind ] || exit 0
echo $oclgrind >oclgrind.icd
export OCL_ICD_VENDORS="$PWD"
falls_back both_limits 18889728 "than the device's local memory"
