#!/bin/sh
# Time the course kernels under each contender that is present, and compare.

usage() {
	cat >&2 <<EOF
usage: $0 [OPTION...] [KERNEL...]
  -b DIR    where the executables are (default: beside this script)
  -c LIST   only these contenders, of heddle,opencl,peer,nvcc
  -i ICD    the peer: plain OpenCL on another driver (a .icd file or a folder)
  -r N      rounds, of which the best time counts (default: 1)
  -o FILE   keep the measurements, as tab-separated fields
  -s FILE   draw a chart, as SVG
EOF
	exit 2
}

sources=$(dirname "$0")
programs=$sources
wanted=heddle,opencl,peer,nvcc peer='' rounds=1 keep='' chart=''
while getopts b:c:i:o:r:s: option; do
	case $option in
	b) programs=$OPTARG ;;
	c) wanted=$OPTARG ;;
	i) peer=$OPTARG ;;
	o) keep=$OPTARG ;;
	r) rounds=$OPTARG ;;
	s) chart=$OPTARG ;;
	*) usage ;;
	esac
done
shift $((OPTIND - 1))
case $rounds in '' | 0* | *[!0-9]*) usage ;; esac
# shellcheck source=bench/common.sh
. "$sources/common.sh"
results=$work/results

# contender NAME ARGUMENT...
contender() {
	who=$1
	shift
	case $who in
	heddle) "$programs/kernels-heddle" "$@" ;;
	opencl)
		"$programs/kernels-opencl" -k "$sources/kernels" -d "$device" "$@"
		;;
	peer)
		OCL_ICD_VENDORS=$peer "$programs/kernels-opencl" \
			-k "$sources/kernels" "$@"
		;;
	nvcc) "$work/kernels-nvcc" "$@" ;;
	esac
}

# Enter a contender if it is wanted and its executable is there.
enter() {
	case ,$wanted, in *,$1,*) ;; *) return ;; esac
	[ -x "$2" ] || return
	line=$(contender "$1") || exit 1
	printf '%s\t%s\n' "$1" "$line" >>"$results"
	contenders="$contenders $1"
	[ -n "$device" ] || device=$(printf '%s\n' "$line" | cut -f 2)
}

# measure CONTENDER KERNEL...: a crash costs only the kernel that caused it.
measure() {
	name=$1
	shift
	while [ $# -gt 0 ]; do
		contender "$name" ${gpu_sizes:+-g} "$@" | sed 1d >"$work/lines"
		sed "s/^/$name	/" "$work/lines" >>"$results"
		shift "$(wc -l <"$work/lines")"
		[ $# -gt 0 ] || break
		printf '%s\t%s\t\t\t\t\t\tfailed\n' "$name" "$1" >>"$results"
		shift
	done
}

contenders='' device=''
enter heddle "$programs/kernels-heddle"
enter opencl "$programs/kernels-opencl"
[ -z "$peer" ] || enter peer "$programs/kernels-opencl"
case $wanted:$device in
*nvcc*: | *nvcc*:*NVIDIA* | *nvcc*:Tesla* | *nvcc*:Quadro*)
	build_with_nvcc "$work/kernels-nvcc" "$sources/backend_cuda.cu" \
		"$sources/harness.c" "$sources/support.c" "$sources"/cases_*.c
	enter nvcc "$work/kernels-nvcc"
	;;
esac
if [ -z "$contenders" ]; then
	echo "$0: no contender to run from $programs" >&2
	exit 1
fi

# Only OpenCL can say what kind of device this is.
gpu_sizes=yes
case $(contender opencl 2>/dev/null) in *cpu) gpu_sizes='' ;; esac

# shellcheck disable=SC2086
all=$(set -- $contenders && contender "$1" -l)
for kernel; do
	printf '%s\n' "$all" | grep -qxF -e "$kernel" && continue
	printf '%s: no kernel is called %s; there are:\n%s\n' "$0" "$kernel" \
		"$all" >&2
	exit 2
done
# shellcheck disable=SC2086
[ $# -gt 0 ] || set -- $all

# A CPU is often shared, so there the contenders take turns at each kernel.
while [ $((rounds -= 1)) -ge 0 ]; do
	if [ -n "$gpu_sizes" ]; then
		for each in $contenders; do measure "$each" "$@"; done
	else
		for kernel; do
			for each in $contenders; do measure "$each" "$kernel"; done
		done
	fi
done

[ -z "$keep" ] || cp "$results" "$keep" || exit 1
[ -z "$chart" ] ||
	awk -f "$sources/results.awk" -f "$sources/chart.awk" "$results" \
		>"$chart" || exit 1
awk -f "$sources/results.awk" -f "$sources/table.awk" "$results"
