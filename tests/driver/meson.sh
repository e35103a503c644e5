#!/bin/sh
# Meson's CUDA language, and dependency('cuda').
# shellcheck source=common.sh
. "${top_srcdir:?}/tests/driver/common.sh"

need meson
eval "$("$HEDDLE" env)"
meson setup build "$project"
meson compile -C build
prints 'sum 2376, calls 32' build/with_meson

# Makefiles take CUDA_BIN_PATH in two ways.
"$CUDA_BIN_PATH/nvcc" --version
"$CUDA_BIN_PATH/bin/nvcc" --version
