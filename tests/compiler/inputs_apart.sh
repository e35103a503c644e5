#!/bin/sh
# inputs.cu is built with HD_INPUTS only for pointers into different allocations.
# shellcheck source=tests/driver/common.sh
. "${top_srcdir:?}/tests/driver/common.sh"

"$HEDDLECC" -o inputs "$top_srcdir/tests/compiler/inputs.cu"
HEDDLE_FORM=thread HEDDLE_LOG=1 ./inputs 2>log
grep -e -DHD_INPUTS log >builds
contains builds 'kernel count_up'
[ "$(wc -l <builds)" = 1 ] || fail "pointers that meet were taken as apart"
