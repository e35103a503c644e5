#!/bin/sh
# constants.cu takes both paths: by value at first, and then from memory.
# shellcheck source=tests/driver/common.sh
. "${top_srcdir:?}/tests/driver/common.sh"

"$HEDDLECC" -o constants "$top_srcdir/tests/compiler/constants.cu"
HEDDLE_FORM=thread HEDDLE_LOG=1 ./constants 2>log
grep 'kernel look_up' log >builds
contains builds -DHD_CONSTANT_ARGUMENT
grep -qv -e -DHD_CONSTANT_ARGUMENT builds || fail "always by value"
