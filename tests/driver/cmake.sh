#!/bin/sh
# CMake's CUDA language, FindCUDAToolkit and FindCUDA.
# shellcheck source=common.sh
. "${top_srcdir:?}/tests/driver/common.sh"

need cmake
eval "$("$HEDDLE" env)"
cmake -S "$project" -B build
cmake --build build
for program in with_language old_style/with_find_cuda; do
	prints 'sum 2376, calls 32' "build/$program"
done
