#!/bin/sh
# With no usable GPU, heddle devices says what the machine's GPUs lack.
# shellcheck source=tests/drivers/common.sh
. "${top_srcdir:?}/tests/drivers/common.sh"

# Permissions mean nothing to root, so it takes away its own exemption.
as_user=
[ "$(id -u)" != 0 ] ||
	as_user='setpriv --bounding-set -dac_override,-dac_read_search'

# says TEXT [VARIABLE=VALUE]...
says() {
	text=$1
	shift
	# shellcheck disable=SC2086 # it is words
	on clover env -u OCL_ICD_VENDORS "$@" $as_user "$HEDDLE" devices \
		>said 2>errors || :
	contains said "$text"
}

# machine VENDOR CLASS: it has that one device, and no drivers.
machine() {
	rm -rf system
	gpu=sys/bus/pci/devices/0000:03:00.0
	put $gpu/vendor "$1"
	put $gpu/device 0x744c
	put $gpu/class "$2"
}

module() {
	ln -sfn "../../drivers/$1" system/$gpu/driver
	put $gpu/drm/renderD129/dev 226:129
}

machine 0x8086 0x020000
says 'shows no GPU'
put dev/dxg
says 'WSL 2'

machine 0x1002 0x030000
says 'the AMD GPU at 0000:03:00.0 (1002:744c)'
contains said 'No kernel module drives it.  It needs amdgpu'
module radeon
says 'Its kernel module is radeon'
module amdgpu
says 'There is no /dev/dri/renderD129'
contains said 'apt install rocm-opencl-icd'
put dev/dri/renderD129
chmod 060 system/dev/dri/renderD129
says "You may not use /dev/dri/renderD129.  Join the group $(id -gn)"
chmod 660 system/dev/dri/renderD129
put etc/OpenCL/vendors/rusticl.icd libRusticlOpenCL.so.1
says 'RUSTICL_ENABLE=llvmpipe' RUSTICL_ENABLE=llvmpipe
lacks said /dev/
put etc/OpenCL/vendors/amdocl64.icd libamdocl64.so
says 'There is no /dev/kfd'
put dev/kfd
says 'too old or too new'
contains said libclang-common-17-dev
mkdir broken
touch broken/libOpenCL.so.1 broken/libOpenCL.so
says 'loader is missing' LD_LIBRARY_PATH=broken
says 'OCL_ICD_VENDORS hides' OCL_ICD_VENDORS=/etc/OpenCL/vendors

machine 0x8086 0x030000
module xe
put dev/dri/renderD129
says 'apt install intel-opencl-icd'

machine 0x10de 0x030200
module nouveau
says 'It needs nvidia: install nvidia-driver'
module nvidia
put dev/nvidiactl
says 'apt install nvidia-opencl-icd'

# Beside a CPU it still succeeds.  With a GPU, or a choice, it has nothing to add.
"$HEDDLE" devices >said
if grep -q 'device   GPU' said; then
	lacks said 'Not usable'
else
	contains said 'Not usable'
fi
on xe "$HEDDLE" devices >said
lacks said 'Not usable'
HEDDLE_DEVICE=cpu "$HEDDLE" devices >said
lacks said 'Not usable'
