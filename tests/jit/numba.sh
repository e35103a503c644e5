#!/bin/sh
# Debian's Numba, as packaged: its results, the cache, and what heddle check and
# heddle profile say of it.
# shellcheck source=tests/jit/common.sh
. "${top_srcdir:?}/tests/jit/common.sh"

program=$top_srcdir/tests/conformance/python/numba_tiled_matmul
"$python" "$program.py" | diff "$program.expected" -

prints 'matches the host' "$python" "$top_srcdir/examples/numba_matmul.py"
HEDDLE_LOG=1 "$python" "$top_srcdir/examples/numba_matmul.py" 2>log
contains log ' kernel matmul('
! grep 'ran heddlecc' log || fail "a second run compiled"

cat >lab.py <<'END'
import numpy as np
from numba import cuda

@cuda.jit
def squares(out):
    i = cuda.grid(1)
    out[i] = i * i

out = cuda.device_array(100, np.int32)
squares[2, 64](out)
cuda.synchronize()
END
refuses 'lab.py:7: error: out-of-bounds: write of 4 bytes' "$HEDDLE" check "$python" lab.py
contains refusal 'in kernel squares('
contains refusal 'allocated at lab.py:9'
contains refusal 'launched at lab.py:10'
contains refusal '1 error'

sed -i 's/(100,/(128,/' lab.py
"$HEDDLE" profile "$python" lab.py 2>summary
contains summary cuLaunchKernel
