#!/bin/sh
# Build and launch every kernel of some programs on AMD's, Intel's and Mesa's
# real drivers, with no GPU.  No kernel runs, so the log is what is judged: it
# must show no failed build, and no refusal or fallback to the warp form that
# fallbacks.txt does not list.
#
# Usage: vendors.sh FILE.cu...
#
# STACKS picks among those below.  ROCM_ROOT, MESA_ROOT and NEO_ROOT name the
# Debian roots that have the drivers, and / is the machine itself.  Missing ones
# are made, by default in vendor-roots/.  The logs stay in check-vendors/.
set -u

here=$(cd "$(dirname "$0")" && pwd)
results=$PWD/check-vendors
stacks=${STACKS:-gfx1100 gfx90a tgllp kbl radeonsi}
neo=$(ls /usr/lib/*/intel-opencl/libigdrcl.so 2>/dev/null)
[ -z "$neo" ] || : "${NEO_ROOT:=/}"
: "${ROCM_ROOT:=$PWD/vendor-roots/rocm}" "${MESA_ROOT:=$PWD/vendor-roots/mesa}"
: "${NEO_ROOT:=$PWD/vendor-roots/neo}"
unset HEDDLE_DEVICE HEDDLE_FORM HEDDLE_MEMORY OCL_ICD_VENDORS OCL_ICD_FILENAMES \
	RUSTICL_ENABLE RUSTICL_FEATURES CUDA_VISIBLE_DEVICES

set_up_rocm() {
	# It needs the loader and clang's headers, but depends on neither.
	sh "$here/root.sh" make "$ROCM_ROOT" trixie rocm-opencl-icd \
		ocl-icd-libopencl1 libclang-common-17-dev libhsa-runtime-dev &&
		mkdir -p "$results/include" &&
		ln -sfn "$ROCM_ROOT/usr/include/hsa" "$results/include/hsa" &&
		$CC -std=c11 -O1 -shared -fPIC -I"$results/include" \
			-o "$results/hsa.so" "$here/hsa.c"
}

# Debian 13 does not have it.  The runtime looks for i915 before it has double
# emulated.
set_up_neo() {
	sh "$here/root.sh" make "$NEO_ROOT" bookworm intel-opencl-icd \
		ocl-icd-libopencl1 &&
		mkdir -p "$results/neo" "$results/system/sys/module/i915" &&
		(cd "$NEO_ROOT" && ls usr/lib/*/intel-opencl/libigdrcl.so) |
		sed 's|^|/|' >"$results/neo/intel.icd"
}

# choose STACK: sets its root, and the variables that make it start.
choose() {
	case $1 in
	gfx*)
		root=$ROCM_ROOT
		settings="HEDDLE_DEVICE=$1 HSA_CHIP=$1 LD_PRELOAD=/mnt/hsa.so"
		set_up_rocm
		;;
	radeonsi)
		# Clover is there too, and the runtime must pass it over.
		root=$MESA_ROOT
		settings='HEDDLE_DEVICE=radeonsi AMDGPU_GPU_ID=navi31
			LD_PRELOAD=libamdgpu_noop_drm_shim.so'
		sh "$here/root.sh" make "$root" trixie mesa-opencl-icd mesa-drm-shim
		;;
	*)
		root=$NEO_ROOT
		settings="OCL_ICD_VENDORS=/mnt/neo HEDDLE_SYSTEM_ROOT=/mnt/system
			NEOReadDebugKeys=1 SetCommandStreamReceiver=1
			ProductFamilyOverride=$1 AUBDumpCaptureFileName=/dev/null"
		set_up_neo
		;;
	esac
}

# inside [VARIABLE=VALUE]... COMMAND...
inside() {
	# shellcheck disable=SC2086 # the settings are words
	timeout "${TEST_TIMEOUT:-900}" sh "$here/root.sh" run "$root" "$results" \
		$settings "$@" </dev/null
}

compile() {
	# shellcheck disable=SC2046 # the flags are words
	"$HEDDLECC" -o "$results/programs/$name" "$1" "$results/every_kernel.o" \
		$(LC_ALL=C sed -n '1s|^// flags: *||p' "$1" | tr -d '\r') -w \
		-Xlinker --wrap=main,--wrap=cudaLaunchKernel,--wrap=__cudaRegisterFunction
}

# The kernels that the log's lines of one form name, each once.
kernels_in() {
	LC_ALL=C sed -n "s/^heddle: $1.*/\\1/p" "$log" | sort -u
}

complain() {
	echo "FAIL: $stack: $name: $1 ($log)"
	failures=$((failures + 1))
}

# allowed KIND: whether fallbacks.txt has a line for it.
allowed() {
	awk -v stack="$stack" -v name="$name" -v kind="$1" '
		$1 == name && $2 == kind && stack ~ "^(" $3 ")$" { found = 1 }
		END { exit !found }' "$here/fallbacks.txt"
}

try() {
	log=$results/$stack/$name.log
	set -- HEDDLE_LOG=1 LAUNCHED="$results/launched" "$results/programs/$name"
	: >"$results/launched"
	# The program's own verdict means nothing, since no kernel has run.
	(inside "$@" >/dev/null || :) 2>"$log"
	inside REST=1 "$@" >/dev/null 2>>"$log"
	status=$?

	built=$(kernels_in '[a-z]* kernel \(.*\) ([a-z-]*, .* in [0-9]* ms' | wc -l)
	slow=$(kernels_in 'warning: kernel \(.*\) runs in the warp form' | wc -l)
	refused=$(kernels_in '[^ ]*:[0-9:]* kernel \(.*\) \(uses\|cannot\) ' | wc -l)
	kernels=$((kernels + built))
	fallbacks=$((fallbacks + slow))
	refusals=$((refusals + refused))

	if grep -aq 'could not build' "$log"; then
		complain "a build failed"
	elif [ "$refused" -gt 0 ]; then
		allowed refused || complain "$refused refused"
	elif [ $status != 0 ]; then
		complain "a launch failed, with status $status"
	fi
	[ "$slow" = 0 ] || allowed slow || complain "$slow in the warp form"
}

mkdir -p "$results" && find "$results" -mindepth 1 -maxdepth 1 ! -name cache \
	! -name .cache -exec rm -rf {} + && mkdir "$results/programs" &&
	cp "$HEDDLE" "$results/heddle" &&
	"$HEDDLECC" -c -o "$results/every_kernel.o" "$here/every_kernel.c" || exit 1

failed=0
for stack in $stacks; do
	kernels=0 fallbacks=0 refusals=0 failures=0
	mkdir "$results/$stack"
	if ! choose "$stack" || ! inside "$results/heddle" devices \
		>"$results/$stack/devices" 2>&1; then
		cat "$results/$stack/devices" 2>/dev/null
		echo "FAIL: $stack does not start"
		failed=1
		continue
	fi
	for source; do
		name=$(basename "$source" .cu)
		[ -e "$results/programs/$name" ] || compile "$source" || exit 1
		try
	done
	echo "$stack, $(sed -n 's/^   driver   //p' "$results/$stack/devices"):" \
		"$# programs, $kernels kernels built, $fallbacks of them in the warp" \
		"form, $refusals refused, $failures failures"
	[ $failures = 0 ] && [ $kernels -gt 0 ] || failed=1
done
exit $failed
