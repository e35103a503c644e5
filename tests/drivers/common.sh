# shellcheck shell=sh
# For the tests that run under the layer: see layer.h.
# shellcheck source=tests/driver/common.sh
. "${top_srcdir:?}/tests/driver/common.sh"

unset HEDDLE_DEVICE HEDDLE_FORM HEDDLE_MEMORY HEDDLE_LOG CUDA_VISIBLE_DEVICES \
	RUSTICL_ENABLE RUSTICL_FEATURES
# The machine's own GPUs stay out of it.
export HEDDLE_SYSTEM_ROOT="$scratch/system"

# on PROFILE[,PROFILE]... COMMAND...
on() {
	profiles=$1
	shift
	env OPENCL_LAYERS="${top_builddir:?}/tests/drivers/.libs/layer.so" \
		LAYER_PROFILES="$profiles" POCL_PREGION_VALUE_REMAT=0 \
		POCL_DEVICES="$(echo "$profiles" | sed 's/[^,]*/pthread/g; y/,/ /')" \
		"$@"
}

# lacks FILE TEXT
lacks() {
	! grep -qF -- "$2" "$1" || { cat "$1"; fail "'$2' is in $1"; }
}

# put FILE LINE...: a file of the mock system.
put() {
	file=$HEDDLE_SYSTEM_ROOT/$1
	shift
	mkdir -p "${file%/*}"
	printf '%s\n' "$@" >"$file"
}

if on small "$HEDDLE" devices 2>&1 | grep -q 'Portable Computing'; then
	echo "this OpenCL loader has no layers; ocl-icd has them from 2.3"
	exit 77
fi
