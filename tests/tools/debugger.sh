#!/bin/sh
# Each feature of heddle debug in a scripted gdb, the main ones again through
# gdb's MI, and conformance programs as the twins that gdb would run.
set -eu
# shellcheck source=common.sh
. "${top_srcdir:?}/tests/tools/common.sh"
need gdb
cp "$top_srcdir/tests/tools/debugged.cu" .
"$HEDDLECC" -g -G debugged.cu -o debugged
cuda_gdb=${top_builddir:?}/toolkit/bin/cuda-gdb

# The place of the line with this comment.
at() {
	echo "debugged.cu:$(grep -n "// $1\$" debugged.cu | cut -d : -f 1)"
}

# shows PATTERN...: the file out has lines that match these, in this order.
shows() {
	cp out rest
	for pattern; do
		line=$(grep -nE -m 1 -e "$pattern" rest | cut -d : -f 1)
		[ -n "$line" ] || { cat out; fail "gdb did not go on to show $pattern"; }
		sed -i "1,${line}d" rest
	done
}

# Gives gdb the commands on standard input, one at a time.
debug() {
	set --
	while IFS= read -r command; do
		set -- "$@" -ex "$command"
	done
	"$HEDDLE" debug --batch "$@" debugged >out 2>&1 </dev/null || :
}

echo "outside gdb, the program runs as ever"
./debugged >out
shows '^result 2126 2384 1$'

echo "breakpoints, variables and threads"
debug <<END
break $(at fill) if threadIdx.x == 5 && blockIdx.x == 1
run
print i
print pair
print tile[4]
print extra[4]
print scale
print launches
print in[i]
info cuda kernels
info cuda threads
cuda thread 40
print i
cuda thread 2
print i
cuda block 3 thread 7
print i
print tile[7]
cuda block 1 thread 5
print tile[4]
cuda block 0
cuda thread 64
delete
continue
END
shows 'CUDA kernel reverse.*block \(1,0,0\), thread \(5,0,0\)' '= 69$' \
	'= \{count = 7, weight = 2\}' '= 1068$' '= 34$' '= \{0.5, 2\}' '= 1$' \
	'= 1069$' '^\(4,1,1\) +\(64,1,1\) +reverse' ' 64 +exited' \
	" 5 +at barrier +$(at barrier)" "^\\* .* 1 +running +$(at fill)" \
	' 186 +not started' 'thread \(40,0,0\)' '= 104$' 'thread \(2,0,0\)' \
	"$(at barrier)" '= 66$' 'block \(3,0,0\), thread \(7,0,0\)\]' '= 199$' \
	'= 1199$' "$(at fill)" '= 1068$' 'has exited' 'No thread 64' \
	'^result 2126 2384 1$' 'exited normally'

echo "steps, backtraces and watchpoints"
debug <<END
break $(at fill)
run
next
next
next
print threadIdx.x
next
print mirrored
step
backtrace
finish
delete
watch tile[9]
continue
delete
continue
END
shows '// barrier$' '// read$' '= 0$' '= 1063$' '// weigh$' '^#0 +weigh .*i=1063' \
	"^#1 .* reverse .* at $(at call)" 'Value returned .* 2126$' \
	'Old value = 1009' 'New value = 1073' \
	'block \(1,0,0\), thread \(9,0,0\)' 'exited normally'

echo "faults"
debug <<END
run global
print threadIdx.x
continue
run local
run misaligned
run assert
cuda thread 12
continue
END
shows 'thread \(6,0,0\): a write of 4 bytes .* not in device memory' \
	"$(at global)" '= 6$' 'status cudaErrorIllegalAddress' \
	'thread \(4,0,0\): a read of 4 bytes at offset 16 of a variable of 16' \
	"$(at local)" 'not a multiple of 16' "$(at misaligned)" \
	'thread \(9,0,0\): .*threadIdx.x != 9. failed' "$(at assert)" \
	'status cudaErrorAssert'

echo "MI, from another directory, as an editor's adapter drives it"
mkdir elsewhere
(cd elsewhere && "$cuda_gdb" --interpreter=mi ../debugged) >out 2>&1 <<END
-break-insert -f -c "threadIdx.x == 3 && blockIdx.x == 2" "$PWD/$(at call)"
-exec-run
-stack-list-variables --simple-values
-var-create v * tile
-data-evaluate-expression blockIdx.x
-interpreter-exec console "cuda thread 9"
-data-evaluate-expression mirrored
-exec-step
-stack-list-frames
-exec-finish
-break-delete
-exec-continue
-gdb-exit
END
shows 'reason="breakpoint-hit".*func="reverse"' \
	'name="mirrored",type="int",value="1188"' 'numchild="64"' 'value="2"' \
	'thread \(9,0,0\)' 'value="1182"' 'end-stepping-range.*func="weigh"' \
	"func=\"weigh\".*func=\"reverse\".*fullname=\"$PWD/debugged.cu\"" \
	'return-value="2364"' 'exited-normally'

echo "without -G, it says so"
"$HEDDLECC" debugged.cu -o debugged
echo run | debug
shows 'cannot see into kernel reverse.* with -G' '^result 2126 2384 1$'

for name in grids/grid_sync_relaxation language/virtual_functions \
	runtime/managed_memory warp/partial_masks warp/volatile_reduction; do
	echo "$name"
	"$HEDDLECC" -G -rdc=true "$top_srcdir/tests/conformance/$name.cu" -o twin
	"$HEDDLE" debug --batch -ex 'run >out 2>err' twin >log 2>&1 ||
		{ cat log; fail "gdb failed"; }
	diff /dev/null err
	diff "$top_srcdir/tests/conformance/$name.expected" out
done
