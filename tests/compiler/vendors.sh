#!/bin/sh
# Compile for devices that are not here: AMD's and Intel's GPUs, and other CPUs.
#
# Usage: vendors.sh [FILE.cu]...
#
# With no files it takes a sample, and leaves Intel out if ocloc is missing.
# shellcheck source=tests/driver/common.sh
. "${top_srcdir:?}/tests/driver/common.sh"

amd_devices='gfx90a gfx1100'
intel_devices='tgllp dg2'
if [ $# = 0 ]; then
	command -v ocloc >/dev/null || intel_devices=
	cd "$top_srcdir/tests/conformance"
	set -- "$PWD/warp/partial_masks.cu" "$PWD/warp/block_spin_lock.cu" \
		"$PWD/core/generic_pointer.cu" "$PWD/edges/barrier_inside_if.cu"
	cd "$scratch"
else
	command -v ocloc >/dev/null || fail "ocloc (intel-opencl-icd) is missing"
fi

common='-w -DHD_BLOCK_X=32 -DHD_BLOCK_Y=32 -DHD_BLOCK_Z=1 -DHD_LANES=32'
compiled=0 doubles=0

# amd CHIP -c|-S FILE
amd() {
	# shellcheck disable=SC2086 # the options are words
	"$CLANG" -x cl -cl-std=CL1.2 -O2 -target amdgcn-amd-amdhsa -nogpulib \
		-cl-fp32-correctly-rounded-divide-sqrt $common -DHD_AMD -o out \
		-mcpu="$1" "$2" "$3"
}

# intel CHIP FILE MACROS [ARGUMENT]...
intel() {
	target=$1 file=$2 macros="-DHD_INTEL -DHD_ROUGH_DIVISION $3"
	shift 3
	ocloc compile -file "$file" -device "$target" -out_dir intel \
		-options "-cl-std=CL3.0 $common $macros" "$@" >log 2>&1
}

for_amd() {
	for chip in $amd_devices; do
		amd "$chip" -c "$1" || fail "$1 for $chip"
		compiled=$((compiled + 1))
	done
}

# The paths of cl/vector_x86.cl that this machine may not take.
for_cpus() {
	for cpu in x86-64 skylake-avx512; do
		# shellcheck disable=SC2086 # the options are words
		"$CLANG" -x cl -cl-std=CL1.2 -O1 -target x86_64-linux-gnu \
			-march=$cpu $common -c -o out "$1" || fail "$1 for $cpu"
		compiled=$((compiled + 1))
	done
}

for_intel() {
	if grep -q '^#define HD_FP64 1' "$1"; then
		doubles=$((doubles + 1))
		return
	fi
	# The runtime does the same past the device's limit of 2 KB.
	large=
	[ "$(sed -n 's/^#define HD_PARAMETER_SIZE //p' "$1")" -le 1900 ] ||
		large=-DHD_ARGS_IN_MEMORY
	flat=
	! grep -q '^#define HD_WHOLE_WARPS 1' "$1" || flat=-DHD_FLAT_BLOCK
	for chip in $intel_devices; do
		intel "$chip" "$1" "$flat $large" ||
			{ cat log; fail "$1 for $chip"; }
		compiled=$((compiled + 1))
	done
}

cat >probe.cu <<'END'
__global__ void add(float *sum) {
    __shared__ float part;
    atomicAdd(&part, __shfl_xor_sync(~0u, sum[threadIdx.x], 1));
    atomicAdd(sum, part);
}
__global__ void twice(double *x) { x[0] = x[1] * x[2] + x[3] / sqrt(x[4]); }
END
"$HEDDLECC" --keep -c probe.cu

# AMD's fast paths come out as the chips' own instructions.
for chip in $amd_devices; do
	amd "$chip" -S probe.add.thread.cl
	for instruction in ds_bpermute_b32 ds_add_f32 global_atomic_add_f32; do
		contains out $instruction
	done
done

# The switch that src/runtime/device/quirks.c sets makes Intel's compiler emulate
# double.  Its other switch has the driver offer the extension, as done here.
with_double() {
	intel "$1" probe.twice.thread.cl '' \
		-internal_options -cl-ext=+cl_khr_fp64,+__opencl_c_fp64
}
for chip in $intel_devices; do
	! with_double "$chip" || fail "$chip has double without emulation"
	(export IGC_EnableDPEmulation=1 && with_double "$chip") ||
		{ cat log; fail "emulated double for $chip"; }
done

for source; do
	echo "${source##*/}"
	rm -f ./*.cl
	# shellcheck disable=SC2046 # the flags are words
	"$HEDDLECC" --keep -c -o object.o "$source" \
		$(LC_ALL=C sed -n '1s|^// flags: *||p' "$source")
	for thread in ./*.thread.cl; do
		[ -e "$thread" ] || continue
		kernel=${thread%.thread.cl}
		machine=$kernel.thread-machine.cl
		[ -e "$machine" ] || machine=$thread
		for_amd "$thread"
		for_intel "$machine"
		if [ -e "$kernel.warp.cl" ]; then
			for_cpus "$kernel.warp.cl"
		else
			# A GPU may need the fallback too.
			for_amd "$kernel.warp-lanes.cl"
			for_intel "$kernel.warp-lanes.cl"
		fi
	done
done
echo "$compiled compilations; $doubles variants with double left out for Intel"
[ $compiled -gt 0 ]
