# shellcheck shell=sh
# What run.sh and overhead.sh share.  They set $sources and $programs.
# shellcheck disable=SC2154

work=$(mktemp -d) || exit 1
trap 'rm -rf "$work"' EXIT
trap 'exit 130' HUP INT TERM

# Succeed if $nvcc is NVIDIA's compiler, and not Heddle's stand-in for it.
find_nvcc() {
	for nvcc in "${NVCC:-nvcc}" /usr/local/cuda/bin/nvcc; do
		nvcc=$(command -v "$nvcc") || continue
		[ -x "$(dirname "$(readlink -f "$nvcc")")/ptxas" ] && return 0
	done
	return 1
}

have_nvidia_gpu() {
	[ -e /dev/nvidiactl ] || [ -e /dev/dxg ]
}

# build_with_nvcc OUTPUT SOURCE...: do nothing where the result could not run.
build_with_nvcc() {
	have_nvidia_gpu && find_nvcc || return 0
	"$nvcc" -O3 -arch=native -o "$@" || exit 1
}
