#!/bin/sh
# Compile for what no driver here can stand for: other x86-64 CPUs, and Intel's
# Arc.  tests/drivers/vendors.sh has the GPUs whose drivers start without them.
#
# Usage: other_targets.sh [FILE.cu]...
#
# With no files it takes a sample, and leaves Arc out if ocloc is missing.
# shellcheck source=tests/driver/common.sh
. "${top_srcdir:?}/tests/driver/common.sh"

if [ $# = 0 ]; then
	cd "$top_srcdir/tests/conformance"
	set -- "$PWD/warp/partial_masks.cu" "$PWD/warp/block_spin_lock.cu" \
		"$PWD/core/generic_pointer.cu" "$PWD/edges/barrier_inside_if.cu"
	cd "$scratch"
else
	command -v ocloc >/dev/null || fail "ocloc (intel-opencl-icd) is missing"
fi

common='-w -DHD_BLOCK_X=32 -DHD_BLOCK_Y=32 -DHD_BLOCK_Z=1 -DHD_LANES=32'
compiled=0

# The paths of cl/vector/vector_x86.cl that this machine may not take.
for_cpus() {
	for cpu in x86-64 skylake-avx512; do
		# shellcheck disable=SC2086 # the options are words
		"$CLANG" -x cl -cl-std=CL1.2 -O1 -target x86_64-linux-gnu \
			-march=$cpu $common -c -o out "$1" || fail "$1 for $cpu"
		compiled=$((compiled + 1))
	done
}

for_arc() {
	command -v ocloc >/dev/null || return 0
	macros='-DHD_INTEL -DHD_ROUGH_DIVISION'
	# The runtime does the same past the device's limit of 2 KB.
	[ "$(sed -n 's/^#define HD_PARAMETER_SIZE //p' "$1")" -le 1900 ] ||
		macros="$macros -DHD_ARGS_IN_MEMORY"
	! grep -q '^#define HD_WHOLE_WARPS 1' "$1" ||
		macros="$macros -DHD_FLAT_BLOCK"
	# Double is emulated, as the runtime asks.  Without the revision, ocloc
	# 22.43 gives an older kind of loads and stores than Arc has.
	IGC_EnableDPEmulation=1 ocloc compile -file "$1" -device dg2 -revision_id 8 \
		-out_dir arc -options "-cl-std=CL3.0 $common $macros" \
		-internal_options -cl-ext=+cl_khr_fp64,+__opencl_c_fp64 >log 2>&1 ||
		{ cat log; fail "$1 for dg2"; }
	compiled=$((compiled + 1))
}

# dump_for_arc FILE DIRECTORY: leave the assembly there.
dump_for_arc() (
	export IGC_ShaderDumpEnable=1 IGC_DumpToCustomDir="$PWD/$2"
	for_arc "$1"
)

# AMD's fast paths come out as the chips' own instructions.
cat >probe.cu <<'END'
__global__ void add(float *sum) {
    __shared__ float part;
    atomicAdd(&part, __shfl_xor_sync(~0u, sum[threadIdx.x], 1));
    atomicAdd(sum, part);
}
__global__ void tick(long long *now) { *now = clock64(); }
__global__ void pass(volatile int *flags) { flags[1] = flags[0]; }
__global__ void bytes(int *p) {
    p += 8 * threadIdx.x;
    p[4] = __dp4a(p[0], p[1], p[2]);
    p[5] = __byte_perm(p[0], p[1], p[2]);
    p[6] = __vsadu4(p[2], p[3]);
}
__global__ void roots(float *p, float x) { p[threadIdx.x] = rsqrtf(p[threadIdx.x]) + rsqrtf(x); }
END
"$HEDDLECC" --keep -c probe.cu
for chip in gfx90a gfx1100; do
	# shellcheck disable=SC2086 # the options are words
	"$CLANG" -x cl -cl-std=CL1.2 -O2 -target amdgcn-amd-amdhsa -nogpulib \
		$common -DHD_AMD -mcpu=$chip -S -o out probe.add.thread.cl
	for instruction in ds_bpermute_b32 ds_add_f32 global_atomic_add_f32; do
		contains out $instruction
	done
	# shellcheck disable=SC2086 # the options are words
	"$CLANG" -x cl -cl-std=CL1.2 -O2 -target amdgcn-amd-amdhsa -nogpulib \
		$common -DHD_AMD -mcpu=$chip -S -o out probe.bytes.thread.cl
	for instruction in v_dot4 v_perm_b32 v_sad_u8; do
		contains out $instruction
	done
done

# With AVX-512, scalars and vectors of each width start from its estimate.
for lanes in 8 16 32; do
	"$CLANG" -x cl -cl-std=CL1.2 -O1 -w -target x86_64-linux-gnu \
		-march=skylake-avx512 -DHD_LANES=$lanes -S -o out probe.roots.warp-rows.cl
	[ "$(grep -c vrsqrt14ps out)" -ge 2 ] || fail "no estimate with $lanes lanes"
	! grep 'call.*rsqrt' out || fail "rsqrtf is a call with $lanes lanes"
done

# RDNA's cycle counter has only 20 bits.
for chip in gfx1030 gfx1100; do
	# shellcheck disable=SC2086 # the options are words
	"$CLANG" -x cl -cl-std=CL1.2 -O2 -target amdgcn-amd-amdhsa -nogpulib \
		$common -DHD_AMD -mcpu=$chip -S -o out probe.tick.thread.cl
	grep -q 's_memtime\|GET_REALTIME' out || fail "$chip has a short clock"
done

# On Arc, only atomics get past a core's cache.
if command -v ocloc >/dev/null; then
	dump_for_arc probe.pass.thread.cl dump
	dump_for_arc probe.bytes.thread.cl dots
	grep -q dp4a dots/*.asm || fail "dg2 does not use its dp4a"
	cat dump/*.asm >out
	contains out atomic_store.ugm
	! grep 'load.ugm.*a64' out || fail "a volatile load is cached on dg2"
fi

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
		for_arc "$machine"
		[ ! -e "$kernel.warp.cl" ] || for_cpus "$kernel.warp.cl"
	done
done
echo "$compiled compilations"
[ $compiled -gt 0 ]
