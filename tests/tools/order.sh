#!/bin/sh
# The cases of order_cases.cu, each of which has one finding or none.
# shellcheck source=common.sh
. "${top_srcdir:?}/tests/tools/common.sh"

# Optimised, so that the host's lines are tried where calls have been inlined.
build tests/tools/order_cases.cu -O3
exits 0 "$HEDDLE" check ./order_cases
contains err 'heddle check: 0 errors, 0 warnings'
try_cases order_cases 12
contains blocks.err 'No barrier joins blocks'
contains unfenced.err 'Call __threadfence()'
contains early.err 'the host reads memory that a stream may still be writing'
contains early.err 'against the write by cudaMemcpyAsync at order_cases.cu:'
contains event.json '"access": "write", "kernel": "copy_half(int*, int const*, int)"'
