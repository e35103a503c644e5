#!/bin/sh
# An installation stands alone: it can be moved, and needs nothing of NVIDIA's.
# It has the whole manual, and `make uninstall` leaves no file behind.
# shellcheck source=common.sh
. "${top_srcdir:?}/tests/driver/common.sh"

make -s -C "${top_builddir:?}" install DESTDIR="$scratch/stage" >/dev/null
bin=$(dirname "$(find stage -type f -name heddlecc)")
mv "${bin%/*}" 'moved here'
[ ! -e 'moved here/bin/nvcc' ] || fail "the installation would shadow nvcc"
eval "$('moved here/bin/heddle' env)"
case $CUDA_HOME in
"$(pwd -P)/moved here"/*) ;;
*) fail "the toolkit is $CUDA_HOME" ;;
esac

write_program a.cu
if strace -o /dev/null true 2>/dev/null; then
	PATH=/usr/bin:/bin strace -f -e trace=openat,open,execve -o trace \
		"$CUDACXX" -I/usr/local/cuda/include -L/usr/local/cuda/lib64 a.cu
	contains trace 'moved here/lib'
	! grep -e '(AT_FDCWD, "/usr/local/cuda' -e "\"$top_srcdir/include" trace ||
		fail "a compile opened those files"
else
	nvcc a.cu
fi
prints 7 ./a.out
'moved here/bin/heddle' selftest managed >report
contains report '1 passed'
for program in a.out 'moved here/bin/heddle'; do
	! ldd "$program" | grep -e LLVM -e OpenCL -e heddle ||
		fail "$program links that"
done

manual=$(dirname "$(find 'moved here' -name CONTRIBUTING.md)")
(cd "$top_srcdir" && find README.md docs -type f ! -name local.am) >pages
while read -r page; do
	cmp "$top_srcdir/$page" "$manual/$page"
done <pages
find "$manual" -name '*.md' -exec sh "$top_srcdir/tests/check-links.sh" {} +
nvcc "$manual/examples/vector_add.cu"
./a.out

mv 'moved here' "${bin%/*}"
make -s -C "$top_builddir" uninstall DESTDIR="$scratch/stage" >/dev/null
find stage ! -type d | diff /dev/null -
