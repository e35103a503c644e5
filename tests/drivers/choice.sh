#!/bin/sh
# Which devices a program gets where there are several drivers, and what it is
# told of them.
# shellcheck source=tests/drivers/common.sh
. "${top_srcdir:?}/tests/drivers/common.sh"

# listed PROFILES [VARIABLE=VALUE]...: each device's name and driver.
listed() {
	on "$@" "$HEDDLE" devices >described
	sed -n 's/^[0-9]*: //p; s/^   driver   \([^ ,]*\).*/\1/p' described |
		paste -sd '|'
}

radeon='Radeon RX 7900 XTX'
xe='Intel(R) Iris(R) Xe Graphics|Intel(R)'
mesa_xe='Mesa Intel(R) Xe Graphics (TGL GT2)|rusticl'

# Debian's Mesa package: Clover cannot work, and rusticl must be asked.
prints "AMD $radeon|rusticl" listed clover,radeonsi
contains described 'double   yes'
prints "$mesa_xe" listed radeonsi,iris RUSTICL_ENABLE=iris RUSTICL_FEATURES=
contains described 'double   no'
refuses 'no OpenCL device' on clover "$HEDDLE" devices

# One GPU is one device, under its better driver.  The other can be named.
prints "$radeon|AMD" listed radeonsi,rx7900
contains described 'HEDDLE_DEVICE=rusticl'
prints "AMD $radeon|rusticl" listed radeonsi,rx7900 HEDDLE_DEVICE=rusticl
for wanted in radeon gfx1100 gpu 0; do
	prints "$radeon|AMD" listed radeonsi,rx7900 HEDDLE_DEVICE=$wanted
done
prints "$radeon|AMD" listed rx7900,rx7900
prints "$xe" listed iris22,xe
# Two GPUs are two, and the discrete one comes first.
prints "AMD $radeon|rusticl|AMD Radeon 780M|AMD" listed apu,radeonsi
prints "$radeon|AMD|$mesa_xe" listed iris,radeonsi,rx7900

"$HEDDLECC" -o properties "$top_srcdir/tests/drivers/properties.c"

# has PROFILE TEXT
has() {
	on "$1" ./properties >properties.txt
	contains properties.txt "$2"
}

has arc 'at 0:03, 32 units'
has xe ' 6 units'
has uhd 'concurrent 1'
has rx7900 "$radeon: at 0:83, 48 units, L2 32 KB, 32 GB/s, concurrent 0"
on rx7900 "$HEDDLE" devices >described
contains described 'bandwidth unknown'

# node NUMBER BUS CHIP SIMDS WIDTH CLOCK L2
node() {
	node=sys/class/kfd/kfd/topology/nodes/$1
	put "$node/properties" "simd_count $4" 'caches_count 3' \
		"gfx_target_version $3" "location_id $(($2 << 8))" 'domain 1'
	put "$node/mem_banks/0/properties" "width $5" "mem_clk_max $6"
	put "$node/caches/0/properties" 'level 1' 'size 32'
	put "$node/caches/1/properties" 'level 2' "size $7"
	put "$node/caches/2/properties" 'level 3' 'size 98304'
}

# The bandwidths are those that AMD publishes.
node 0 0 0 0 64 0 0
node 1 0x83 110000 192 384 1250 6144
node 2 0xc3 90010 416 4096 1600 8192
node 3 0xc4 110003 24 128 2800 2048
has rx7900 'at 1:83, 48 units, L2 6144 KB, 960 GB/s'
has radeonsi 'at 1:83, 48 units, L2 6144 KB, 960 GB/s'
has mi210 'at 1:c3, 104 units, L2 8192 KB, 1638 GB/s'
has apu '6 units, L2 2048 KB, 90 GB/s'
on rx7900 "$HEDDLE" devices >described
contains described ', 960 GB/s'

mkdir none some
: >none/libnvidia-ml.so.1
$CC -shared -fPIC -o some/libnvidia-ml.so.1 "$top_srcdir/tests/drivers/nvml.c"
export LD_LIBRARY_PATH=some
has h200 ' 4814 GB/s'
LD_LIBRARY_PATH=none
has h200 ' 32 GB/s'
