#!/bin/sh
# Finding CCCL, and using the system's, the documented one and the newest.
# shellcheck source=../driver/common.sh
. "${top_srcdir:?}/tests/driver/common.sh"
unset HEDDLE_CCCL CONDA_PREFIX XDG_DATA_HOME

current=$top_srcdir/tests/libs/cccl_current.cu
cat >list.cu <<'END'
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/universal_vector.h>
int main() {
    thrust::device_vector<int> two{4, 9}, nines(4, 9);
    thrust::host_vector<int> three = {1, 2, 3};
    thrust::universal_vector<int> one{5};
    printf("%zu %d %zu %zu %zu\n", two.size(), (int)two[0], nines.size(), three.size(), one.size());
}
END

# imitate DIRECTORY VERSION
imitate() {
	mkdir -p "$1/thrust"
	echo "#define THRUST_VERSION $2" >"$1/thrust/version.h"
}

found() {
	"$HEDDLECC" -E "$@" version.cpp | tail -n 1
}

printf '#include <thrust/version.h>\nTHRUST_VERSION\n' >version.cpp
export HOME="$scratch"
imitate .local/share/heddle/cccl/include/cccl 390000
prints 390000 found
[ "$(found -std=c++14)" != 390000 ] || fail "CCCL 3 was chosen for C++14"
(
	eval "$("$HEDDLE" env)"
	c++ -E version.cpp | grep -qx 390000 || fail "heddle env left CCCL out"
	[ "$(found -std=c++14)" != 390000 ] || fail "heddle env forced CCCL 3"
)
imitate own 200900
prints 200900 found -Iown
imitate clone/thrust 200800
imitate old 101000
(
	export HEDDLE_CCCL=clone
	prints 200800 found
	HEDDLE_CCCL=old
	echo '#include <cuda/std/absent>' >absent.cu
	refuses 'than the 1.10 that Heddle found' "$HEDDLECC" -c absent.cu
	contains refusal 'micromamba create'
	HEDDLE_CCCL=nowhere
	refuses 'has no Thrust' "$HEDDLECC" -c absent.cu
)
rm -r .local/share/heddle/cccl

[ -e /usr/include/thrust ] || exit 77
HEDDLE_CCCL=/usr "$HEDDLECC" list.cu
prints '2 4 4 3 1' ./a.out

[ -e "${top_builddir:?}/cccl" ] && [ -e "$top_builddir/cccl-newest" ] || exit 77
ln -s "$top_builddir/cccl" .local/share/heddle/cccl
# NDEBUG, as in CMake's Release, makes CCCL declare what assert calls.
"$HEDDLECC" -DNDEBUG "$current"
prints '256 128 5 1 2 5.000' ./a.out

# As one file, since most of the time goes to reading headers.
printf '#define main current\n#include "%s"\n#undef main\n' "$current" >both.cu
sed 's/int main() {/& current();/' list.cu >>both.cu
HEDDLE_CCCL=$top_builddir/cccl-newest "$HEDDLECC" -Werror all-warnings both.cu
prints '256 128 5 1 2 5.000
2 4 4 3 1' ./a.out
