#!/bin/sh
# heddle run and its cache, and the other subcommands.
# shellcheck source=common.sh
. "${top_srcdir:?}/tests/driver/common.sh"

{ echo '#include "value.h"'; write_program /dev/stdout; } | cat >a.cu
echo '#define VALUE 1' >value.h

# The host compiler links, so this counts the builds.
cat >count++ <<END
#!/bin/sh
case "\$*" in *-lpthread*) echo >>"$scratch/links" ;; esac
exec g++ "\$@"
END
chmod +x count++
export NVCC_CCBIN="$scratch/count++"
builds() {
	wc -l <links
}

prints '1 [-o] [b.cu]' "$HEDDLE" run a.cu -o b.cu
touch a.cu
status=0
"$HEDDLE" run a.cu 1 2 3 >/dev/null || status=$?
[ $status = 4 ] || fail "the exit status is $status, not the program's"
prints 1 builds
echo '#define VALUE 2' >value.h
prints 2 "$HEDDLE" run a.cu
prints 2 builds
: >value.h
prints 3 "$HEDDLE" run -DVALUE=3 a.cu
HEDDLE_CACHE_DIR=/dev/null/none prints 3 "$HEDDLE" run -DVALUE=3 a.cu
echo 'int main() { return oops; }' >a.cu
refuses 'a.cu:1:21: error' "$HEDDLE" run a.cu
refuses usage "$HEDDLE" run
refuses 'ends in .cu' "$HEDDLE" run a.cuda
refuses 'unknown command' "$HEDDLE" walk

"$HEDDLE" devices >described
name=$(sed -n 's/^0: //p' described)
[ -n "$name" ] || fail "no device is listed"
eval "$("$HEDDLE" env)"
prints "$CUDACXX" command -v nvcc
nvidia-smi -L >list
contains list "GPU 0: $name (UUID: GPU-"
nvidia-smi -q >details
contains details ": $name"
capability=$(nvidia-smi -i 0 --query-gpu=compute_cap --format=csv,noheader)
contains described "compute capability $capability,"
prints '[N/A]' nvidia-smi -i 0 --query-gpu=fan.speed --format=csv,noheader
refuses 'no field' nvidia-smi --query-gpu=colour --format=csv
