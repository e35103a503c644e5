#!/bin/sh
# heddle profile's estimates, JSON, advice and comparisons; and the commands of
# NVIDIA's that handouts give.
# shellcheck source=common.sh
. "${top_srcdir:?}/tests/tools/common.sh"
PATH=${top_builddir:?}/toolkit/bin:$PATH

# has FILE PATTERN
has() {
	grep -qE -- "$2" "$1" || { cat "$1"; fail "nothing like '$2' in $1"; }
}

cp "$top_srcdir/tests/tools/estimated.cu" .
exits 0 nvcc -Xptxas -O3,-v estimated.cu -o estimated
has err 'Used 4224 bytes smem.*registers are not known'

echo "an estimate, from a sample of the blocks"
exits 0 heddle profile --gpu t4 --json first.json --save slow ./estimated 0
has out '^right$'
has err 'scaled up from [0-9]+ of its 4,096 blocks'
has err 'global loads +131072 +524288 sectors'
has err 'shared loads +131072 +4063232 bank conflicts'
has err 'occupancy +at most 100%: 4 blocks on an SM, set by threads'
has err 'L1 33.6 MB, L2 33.6 MB, DRAM 3[23].[0-9] MB'
has err 'estimated.cu:18: a shared load takes 32.0 passes where 1.0 would do'
has err 'operations +102k float'
has err '^ +~[0-9.]+us +1 .* atomics +sum\('
has err '~2.[0-9]us +starting the launch.* nothing'
has err 'T4 are estimates.*not been checked on this GPU'
exits 0 heddle profile --gpu T4 --json second.json ./estimated 0
cmp first.json second.json
has first.json '"status": "ok"'
has first.json '"line": 18,.*"shared_loads": \{[^}]*"passes": 4194304'
exits 0 heddle profile --gpu T4 --skip-blocks ./estimated 0
has out '^wrong$'
has err 'Only some blocks ran'
has err 'shared loads +131072 +4063232 bank conflicts'
refuses 'the GPUs are T4, ' heddle profile --gpu Voodoo ./estimated 0

echo "two runs compared"
exits 0 heddle profile --gpu A100 --twice --compare slow --html page.html \
	./estimated 1
has err 'times are from a run without them'
has err 'bank conflicts +4,063,232 +0 +0.00 +transpose'
has err 'estimated time .* 0\.[0-7][0-9] +transpose'
! grep 'a shared load takes' err || fail "advice on a tile that is padded"
has page.html '<circle'
has page.html '<td>131,072</td>'
sed '$d' slow >short
refuses 'cut short' heddle profile --load short
refuses 'not a profile' heddle profile --compare estimated.cu ./estimated 0

echo "ncu"
exits 0 ncu -o report ./estimated 0
exits 0 ncu -i report.ncu-rep
has out 'Duration +us +[0-9.]+ +estimate'
has out 'Registers Per Thread +n/a +missing'
exits 0 ncu -i report.ncu-rep --set full -k regex:^tr
has out 'Shared Load Bank Conflicts +4,063,232'
! grep 'sum(' out || fail "-k left a kernel in"
exits 0 ncu -i report.ncu-rep --csv -s 1 --section Stalls \
	--metrics l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum,lts__t_tags.sum
has out '^"0","sum\(.*op_ld.sum","sector","12,800",""$'
has out '"lts__t_tags.sum","","n/a","missing in Heddle"'
has out '"Stalls",.*"n/a"'

echo "nsys"
exits 0 nsys profile --stats=true -t cuda,nvtx ./estimated 1
has out 'cuda_gpu_kern_sum'
has out ' 3 .* cudaLaunchKernel$'
has report1.trace.json '"cat": "kernel"'
exits 0 nsys stats --format csv report1.nsys-rep -r cuda_gpu_mem_size_sum
has out '^"100.0","0.004","1",.*memset'
refuses 'missing in Heddle' nsys stats -r osrt_sum report1.nsys-rep
refuses 'exists' nsys profile -o report1 ./estimated 1

echo "nvidia-smi"
exits 0 nvidia-smi -i 0 -q -d MEMORY,POWER
has out 'Free Memory +: [0-9]+ MiB'
has out 'POWER +: \[N/A\]'
nvidia-smi -i 0 -lms 10 --query-gpu=memory.free,memory.used --format=csv |
	head -n 3 >out
[ "$(grep -cE '^[0-9]+ MiB, \[N/A\]$' out)" = 2 ] || fail "-lms did not repeat"
