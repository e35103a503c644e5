#!/bin/sh
# What becomes of a kernel on a GPU that offers less than CUDA does.
# shellcheck source=tests/driver/common.sh
. "${top_srcdir:?}/tests/driver/common.sh"

source=$top_srcdir/tests/compiler/demanding.cu
$CC -c "$top_srcdir/tests/compiler/disguise.c"
"$HEDDLECC" -c "$source"
"$HEDDLECC" -o plain demanding.o
"$HEDDLECC" -o disguised demanding.o disguise.o -Xlinker --wrap=dlsym
unset HEDDLE_FORM HEDDLE_LOG

place() {
	echo "demanding.cu:$(grep -n "line of $1" "$source" | cut -d : -f 1):"
}

# falls_back PROGRAM KERNEL SUM REASON: two launches give one warning.
falls_back() {
	prints "$3" "$1" "$2" 2>warnings
	contains warnings "kernel $2(int*) runs in the warp form"
	contains warnings "$4"
	prints 1 grep -c . warnings
}

falls_back ./disguised both_limits 18889728 "than the device's local memory"
falls_back ./disguised much_shared 2353056 "than the device's local memory"
falls_back ./disguised early_return 2340 "$(place early_return)"
falls_back ./disguised one_warp 3360 "$(place one_warp)"

prints 1498500 env HEDDLE_LOG=1 ./disguised large_block 2>log
contains log '(thread-folded, '
contains log '-DHD_FOLD=4 -DHD_FOLD_WIDTH=256'

refuses "$(place with_double) kernel with_double(int*) uses double" \
	./disguised with_double
contains refusal cudaErrorNoKernelImageForDevice
prints 576 env HEDDLE_LOG=1 ./disguised with_floats 2>log
contains log -DHD_ROUGH_DIVISION

# The three vendors keep these in the thread form.  The build fails on
# purpose, and the error says which variant was tried.
for DISGUISE in 'NVIDIA CUDA' 'AMD Accelerated Parallel Processing' Intel; do
	export DISGUISE
	for kernel in early_return one_warp; do
		refuses "kernel $kernel(int*) (thread" ./disguised $kernel
		! grep 'warp form' refusal || fail "$kernel fell back on $DISGUISE"
	done
done

# Real limits: PoCL's if it is told, and Oclgrind's 32 KB of local memory.
prints 18889728 env HEDDLE_FORM=thread POCL_MAX_WORK_GROUP_SIZE=256 \
	./plain both_limits
oclgrind=/usr/lib/oclgrind/liboclgrind-rt-icd.so
[ -e $oclgrind ] || exit 0
echo $oclgrind >oclgrind.icd
export OCL_ICD_VENDORS="$PWD"
falls_back ./plain both_limits 18889728 "than the device's local memory"
