#!/bin/sh
# A whole program gives the right result, whatever has happened to the caches.
# tests/runtime/cache.c has the cases that need a write to be cut short.
# shellcheck source=common.sh
. "${top_srcdir:?}/tests/driver/common.sh"

export HEDDLE_CACHE_DIR="$scratch/cache" POCL_CACHE_DIR="$scratch/pocl"
write_program a.cu

# Sixteen at once, from nothing.
for i in $(seq 16); do
	"$HEDDLE" run a.cu "$i" >"printed-$i" 2>&1 &
done
wait
for i in $(seq 16); do
	prints "7 [$i]" cat "printed-$i"
done

# This architecture needs headers of its own, so now all three caches are in use.
run() {
	prints 7 "$HEDDLE" run -arch=sm_61 a.cu
}
run
kinds='headers kernels programs'
# These are asked for no binaries.
if "$HEDDLE" devices | grep -q 'Portable Computing Language, [4-6]\.'; then
	kinds='headers programs'
fi
for kind in $kinds; do
	[ -n "$(ls "cache/$kind")" ] || fail "there are no $kind"
done
prints '' find cache -type d ! -perm 700

# Damage that keeps each file's size and time.
find cache -type f ! -name '*.list' | while read -r file; do
	touch -r "$file" stamp
	printf 'damage' | dd of="$file" bs=1 conv=notrunc status=none \
		seek=$(($(wc -c <"$file") / 2))
	touch -r stamp "$file"
done
run
find cache -type f -exec truncate -s 50 {} +
run

# PoCL's own files cut short, before and after Heddle has kept a binary.
"$HEDDLECC" a.cu -o program
cut_short() {
	find pocl -name "$1" -exec truncate -s "$2" {} +
	prints 7 ./program
}
rm -rf cache/kernels
cut_short '*.so' 0
cut_short '*.bc' 5000
cut_short '*.so' 5000
cut_short '*.so' -1
cut_short '*.bc' 0

# The second run keeps a binary, for which PoCL is not made to compile again.
rm -r cache/kernels pocl
for i in 1 2 3; do
	prints 7 env HEDDLE_LOG=1 ./program 2>"log$i"
done
prints '' find pocl -name '*.so' -links 1
[ "$kinds" = 'headers programs' ] || contains log3 'loaded kernel'

# No room at all.
export HEDDLE_CACHE_SIZE=0
rm -r cache
run
prints '' find cache -type f

# A disk that is nearly full, where the system lets a user mount one.
unset HEDDLE_CACHE_SIZE
mkdir small roomy
# shellcheck disable=SC2016 # the inner shell expands them
if unshare -rm mount -t tmpfs none small 2>/dev/null; then
	for size in 16k 400k; do
		prints 7 unshare -rm sh -c \
			'mount -t tmpfs -o "size=$0" none small && exec "$@"' $size \
			env HEDDLE_CACHE_DIR=small/heddle POCL_CACHE_DIR=small/pocl \
			TMPDIR="$scratch/roomy" "$HEDDLE" run -arch=sm_61 a.cu
	done
fi

# As graders run things: no environment, no home to write to, or SIGCHLD ignored.
mkdir temporary
bare() {
	env -i TMPDIR="$scratch/temporary" \
		${OCL_ICD_VENDORS+"OCL_ICD_VENDORS=$OCL_ICD_VENDORS"} "$@"
}
prints 1 bare "$HEDDLE" run -DVALUE=1 a.cu
prints 700 stat -c %a "temporary/heddle-pocl-$(id -u)"
bare env --ignore-signal=CHLD "$HEDDLECC" -DVALUE=2 a.cu
prints 2 bare HOME=/proc env --ignore-signal=CHLD ./a.out
prints 2 bare POCL_CACHE_DIR=/dev/null/none ./a.out
