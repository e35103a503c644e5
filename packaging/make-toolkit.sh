#!/bin/sh
# Lay out a directory the way build files expect a CUDA toolkit to be.
#
# Usage: make-toolkit.sh TOOLKIT BINDIR INCLUDEDIR LIBDIR HEDDLE_PC [OMP_H]
#
# Run it in the build directory.  Links are relative, so the whole
# installation can be moved.
set -eu

toolkit=$1 bin=$2 include=$3 lib=$4 pc=$5 omp=${6:-}

link() {
	ln -rsfn "$1" "$toolkit/$2"
}

for directory in bin/bin lib64/pkgconfig lib64/stubs nvvm/lib64 \
	nvvm/libdevice openmp precompiled; do
	mkdir -p "$toolkit/$directory"
done
link "$bin/heddlecc" bin/nvcc
link "$bin/heddlecc" bin/heddlecc
link "$bin/heddlecc" bin/cuobjdump
# To some build files CUDA_BIN_PATH is bin, and to others it holds bin.
link "$bin/heddlecc" bin/bin/nvcc
for name in heddle nvidia-smi compute-sanitizer cuda-memcheck cuda-gdb \
	ncu nsys nvprof; do
	link "$bin/heddle" "bin/$name"
done
link "$include" include
link "$toolkit/lib64" lib
# Newer releases of Meson look only here.  NVIDIA calls its ARM servers sbsa.
target=targets/$(uname -m | sed s/aarch64/sbsa/)-linux
mkdir -p "$toolkit/$target"
link "$include" "$target/include"
link "$toolkit/lib64" "$target/lib"
# In the build tree, where bootstrap may put one.
[ "$bin" != . ] || link cccl cccl
link "$include" nvvm/include
for name in lib64/libcudart.so lib64/libheddle.so lib64/libnvrtc.so \
	lib64/libnvrtc.so.12 lib64/libnvvm.so lib64/libnvvm.so.4 \
	nvvm/lib64/libnvvm.so nvvm/lib64/libnvvm.so.4; do
	link "$lib/libheddle.so" "$name"
done
for name in libcuda.so libcuda.so.1; do
	ln -sfn libheddle_cuda.so.0 "$toolkit/lib64/$name"
done
for library in "$lib"/libheddle.so.?; do
	link "$library" "lib64/${library##*/}"
done
if [ -n "$omp" ]; then
	ln -sfn "$omp" "$toolkit/openmp/omp.h"
fi

# Meson reads this, as it does not look for CUDART_VERSION through a link.
awk '$2 == "CUDART_VERSION" {
	printf "CUDA Version %d.%d.0\n", $3 / 1000, $3 % 1000 / 10 }' \
	"$include/cuda_runtime_api.h" >"$toolkit/version.txt"

rm -f "$toolkit/lib64/libcudart_static.a"
"${AR:-ar}" rcs "$toolkit/lib64/libcudart_static.a" runtime.o
link "$toolkit/lib64/libcudart_static.a" lib64/libheddle.a

# Build files name these, and CMake gives up on a whole project for want of one.
# Their headers either need no library or say that it is not supported.
for name in cudadevrt culibos nvToolsExt cufftw nvJitLink; do
	printf '!<arch>\n' >"$toolkit/lib64/lib$name.a"
done

# Only heddlecc looks here, and last.  A project that can do without one of these
# libraries must not find it.
for name in cudnn nccl nvjpeg nppc nppial nppicc nppidei nppif nppig nppim \
	nppist nppisu nppitc npps; do
	printf '!<arch>\n' >"$toolkit/lib64/stubs/lib$name.a"
done

# CMake adds this one to every link with CUDA objects, whichever compiler links.
if [ -n "$omp" ]; then
	echo 'INPUT(AS_NEEDED(-l:libomp.so.5))' >"$toolkit/lib64/libcudadevrt.a"
fi

# shellcheck disable=SC2016 # pkg-config expands these
sed -e 's|^libdir=.*|libdir=${pcfiledir}/..|' \
	-e 's|^includedir=.*|includedir=${pcfiledir}/../../include|' \
	-e 's|^Cflags:.*|Cflags: -I${includedir}|' -e '/prefix=/d' \
	"$pc" >"$toolkit/lib64/pkgconfig/heddle.pc"
