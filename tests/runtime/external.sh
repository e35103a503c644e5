#!/bin/sh
# External memory from lavapipe, and then semaphores from a stand-in over it.
# shellcheck source=tests/driver/common.sh
. "${top_srcdir:?}/tests/driver/common.sh"

set -- /usr/share/vulkan/icd.d/lvp_icd*.json
[ -e "$1" ] || { echo "lavapipe is not installed"; exit 77; }
export VK_ICD_FILENAMES="$1"
REAL_VULKAN=$("${CC:?}" -print-file-name=libvulkan.so.1)
export REAL_VULKAN

"${HEDDLECC:?}" "$top_srcdir/tests/runtime/external_objects.cu" -o external
mkdir stand-in
"$CC" -shared -fPIC "$top_srcdir/tests/runtime/vulkan_stand_in.c" \
	-o stand-in/libvulkan.so.1

./external || fail "memory"
for memory in svm buffers; do
	HEDDLE_MEMORY=$memory LD_LIBRARY_PATH=stand-in timeout 60 \
		./external semaphores || fail "semaphores with $memory memory"
done
