#!/bin/sh
# Measure what surrounds the kernels: the runtime's calls, whole tasks and,
# where $HEDDLECC and $HEDDLE name the tools, compiling and starting a program.
#
# usage: overhead.sh [-b DIR] [runtime] [tasks] [serial] [tools]

sources=$(dirname "$0")
programs=$sources
while getopts b: option; do
	case $option in
	b) programs=$OPTARG ;;
	*) exit 2 ;;
	esac
done
shift $((OPTIND - 1))
[ $# -gt 0 ] || set -- runtime tasks serial ${HEDDLECC:+tools}
# shellcheck source=bench/common.sh
. "$sources/common.sh"

# compare NAME: the lines that NAME.cu prints, beside those of nvcc's build.
compare() {
	build_with_nvcc "$work/$1-nvcc" "$sources/$1.cu"
	: >"$work/nvcc"
	if [ -x "$work/$1-nvcc" ]; then
		"$work/$1-nvcc" >"$work/nvcc" || exit 1
	fi
	"$programs/$1-heddle" >"$work/heddle" || exit 1
	(cd "$work" && awk -F '\t' '
	$1 == "device" { printf "%-7s %s\n", FILENAME, $2; next }
	FILENAME == "nvcc" { nvcc[$1] = $3; both = 1; next }
	!rows++ {
		printf "\n%-39s %9s", "", "heddle"
		print both ? "      nvcc  heddle/nvcc" : ""
	}
	{
		printf "%-34s %-4s %9.2f", $1, $2, $3
		if (both)
			printf " %9.2f", nvcc[$1]
		if (both && ($2 == "us" || $2 == "ms" || $2 == "GB/s"))
			printf " %12.2f", $3 / nvcc[$1]
		print ""
	}' nvcc heddle)
}

# The best of three runs of a command, in milliseconds.
best() {
	least=
	for _ in 1 2 3; do
		start=$(date +%s%N)
		"$@" >/dev/null || return 1
		time=$((($(date +%s%N) - start) / 1000000))
		[ -n "$least" ] && [ "$least" -le "$time" ] || least=$time
	done
	echo "$least"
}

# row NAME MILLISECONDS YARDSTICK MILLISECONDS
row() {
	printf '%-30s %6d ms' "$1" "$2"
	[ -z "$4" ] || awk -v ours="$2" -v name="$3" -v theirs="$4" 'BEGIN {
		printf "  %5.2f of %s (%d ms)", ours / theirs, name, theirs }'
	echo
}

# Run a command with Heddle's and the drivers' caches in $work/cache.
warm() {
	HEDDLE_CACHE_DIR=$work/cache/heddle POCL_CACHE_DIR=$work/cache/pocl \
		CUDA_CACHE_PATH=$work/cache/nvidia XDG_CACHE_HOME=$work/cache "$@"
}

cold() {
	rm -rf "$work/cache"
	mkdir "$work/cache" && warm "$@"
}

# A program of so many different kernels, which launches each once.
many_kernels() {
	echo '__global__ void k0(int *p) { *p = 0; }'
	for i in $(seq "$1"); do
		echo "__global__ void k$i(int *p) { p[threadIdx.x] += $i; }"
	done
	echo 'int main() { int *p, sum = -1; cudaMalloc(&p, sizeof sum);'
	for i in $(seq 0 "$1"); do echo "k$i<<<1, 1>>>(p);"; done
	echo 'cudaMemcpy(&sum, p, sizeof sum, cudaMemcpyDeviceToHost);'
	echo "return sum != $1 * ($1 + 1) / 2; }"
}

tools() {
	: "${HEDDLECC:?must name heddlecc}" "${HEDDLE:?must name heddle}"
	exercise=$sources/../examples/vector_add.cu
	device=$("$programs/kernels-heddle" | cut -f 2)
	printf '\nvector_add.cu on %s\n' "$device"

	theirs=
	if find_nvcc; then
		theirs=$(best "$nvcc" -O3 -o "$work/a" "$exercise") || exit 1
	fi
	ours=$(best "$HEDDLECC" -O3 -o "$work/a" "$exercise") || exit 1
	row compiling "$ours" "nvcc's compile" "$theirs"
	ours=$(best cold "$HEDDLE" run "$exercise") || exit 1
	row 'heddle run, empty caches' "$ours" "nvcc's compile" "$theirs"
	ours=$(best warm "$HEDDLE" run "$exercise") || exit 1
	theirs=$(best warm "$programs/minimal-opencl" "$device" \
		"$sources/kernels") || exit 1
	row 'heddle run again' "$ours" 'a minimal OpenCL program' "$theirs"

	many_kernels 10 >"$work/few.cu"
	many_kernels 100 >"$work/many.cu"
	for step in 'compiling' 'running'; do
		if [ "$step" = compiling ]; then
			few=$(best "$HEDDLECC" -o "$work/few" "$work/few.cu") &&
				many=$(best "$HEDDLECC" -o "$work/many" "$work/many.cu")
		else
			few=$(best warm "$work/few") && many=$(best warm "$work/many")
		fi || exit 1
		row "$step 100 kernels" "$many" 'ten times 10 kernels' $((10 * few))
	done
}

for part; do
	case $part in
	runtime) compare overhead ;;
	tasks) compare tasks ;;
	serial) "$programs/serial-heddle" | awk -F '\t' '{ printf "%-34s %s %s\n", $1, $3, $2 }' ;;
	tools) tools ;;
	*)
		echo "usage: $0 [-b DIR] [runtime] [tasks] [serial] [tools]" >&2
		exit 2
		;;
	esac
done
