#!/bin/sh
# Run programs on every OpenCL driver that can be found, in both forms.
#
# Usage: check-drivers.sh FILE.cu...
#
# Drivers are the .icd files in /etc/OpenCL/vendors, $OCL_ICD_VENDORS, the
# active conda environment and the directories of $DRIVER_PATH; Oclgrind; and
# rusticl on llvmpipe, as it is and as a GPU, if the machine or the Debian root
# in $MESA_ROOT has it.  DRIVERS, if set, is a pattern that picks among their
# lines in check-drivers/drivers.  Logs of failures stay in check-drivers/.
#
# Each program runs three times on one cache, since the runtime asks PoCL for a
# binary at the second, for the third.  drivers/faults.txt lists what is left out.
set -u

tests=$(cd "$(dirname "$0")" && pwd)
results=$PWD/check-drivers
rm -rf "$results"
mkdir -p "$results/programs" || exit 1
export TEST_PROGRAMS="$results/programs"
passed=0 failed=0 number=0
: "${MESA_ROOT:=/}"

find_drivers() {
	printf '%s\n' "/etc/OpenCL/vendors:${OCL_ICD_VENDORS:-}:${DRIVER_PATH:-}" \
		"${CONDA_PREFIX:-}/etc/OpenCL/vendors" | tr : '\n' | sort -u |
		while read -r directory; do
			[ -z "$directory" ] || ls "$directory"/*.icd 2>/dev/null
		done
	[ ! -e "$MESA_ROOT/etc/OpenCL/vendors/rusticl.icd" ] ||
		printf '%s\n' llvmpipe llvmpipe-gpu
	ls /usr/lib/oclgrind/liboclgrind-rt-icd.so \
		/usr/local/lib/liboclgrind-rt-icd.so 2>/dev/null
}

# Sets the variants to run, and TEST_LAUNCHER, which selects the driver.
choose() {
	variants='warp warp warp thread thread thread'
	TEST_LAUNCHER="env OCL_ICD_VENDORS=$vendors"
	case $1 in
	*.icd)
		cp "$1" "$vendors"
		# A driver from conda needs the newer C++ library that came with it.
		library=${1%/etc/OpenCL/vendors/*}/lib/libstdc++.so.6
		[ ! -e "$library" ] ||
			TEST_LAUNCHER="$TEST_LAUNCHER LD_PRELOAD=$library"
		;;
	llvmpipe*)
		cp "$MESA_ROOT/etc/OpenCL/vendors/rusticl.icd" "$vendors"
		variants='default default default'
		TEST_LAUNCHER="$TEST_LAUNCHER RUSTICL_ENABLE=llvmpipe"
		# rusticl's GPUs have no SVM that the host can use.
		[ "$1" = llvmpipe ] || TEST_LAUNCHER="$TEST_LAUNCHER
			RUSTICL_DEVICE_TYPE=gpu HEDDLE_MEMORY=buffers"
		[ "$MESA_ROOT" = / ] || TEST_LAUNCHER="sh $tests/drivers/root.sh run
			$MESA_ROOT $results $TEST_LAUNCHER"
		;;
	*)
		# Oclgrind judges the portable thread form: it must report nothing.
		echo "$1" >"$vendors/oclgrind.icd"
		variants=thread
		# It is the last driver, and interprets every instruction.
		export TEST_TIMEOUT="${TEST_TIMEOUT:-3600}"
		;;
	esac
	export TEST_LAUNCHER
}

try() {
	name=$(basename "$1" .cu)
	log=$vendors/$name.log
	if awk -v name="$name" -v driver="$driver" '
		$1 == name && driver ~ $2 { print "SKIP:", $0; found = 1 }
		END { exit !found }' "$tests/drivers/faults.txt"; then
		return
	fi
	if OCLGRIND_LOG=$vendors/$name.oclgrind TEST_VARIANTS=$variants \
		sh "$tests/run-cuda.sh" "$1" >"$log" 2>&1 </dev/null &&
		[ ! -s "$vendors/$name.oclgrind" ]; then
		rm -f "$log" "$vendors/$name.oclgrind"
		passed=$((passed + 1))
	else
		echo "FAIL: $name ($log)"
		failed=$((failed + 1))
	fi
}

find_drivers | grep -e "${DRIVERS:-.}" >"$results/drivers"
cp "$HEDDLE" "$results/heddle" || exit 1
unset OCL_ICD_FILENAMES
while read -r driver; do
	number=$((number + 1))
	vendors=$results/$number
	mkdir "$vendors"
	choose "$driver"
	echo "== $driver"
	$TEST_LAUNCHER "$results/heddle" devices </dev/null || continue
	for source; do
		try "$source"
	done
done <"$results/drivers"

echo "$passed passed, $failed failed"
[ $passed -gt 0 ] && [ $failed = 0 ]
