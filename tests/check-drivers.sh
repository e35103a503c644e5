#!/bin/sh
# Run programs on every OpenCL driver that can be found, in both forms.
#
# Usage: check-drivers.sh FILE.cu...
#
# Drivers are the .icd files in /etc/OpenCL/vendors, $OCL_ICD_VENDORS, the
# active conda environment and the directories of $DRIVER_PATH, plus Oclgrind.
# DRIVERS, if set, is a pattern that their paths must match.  Logs of failures
# stay in check-drivers/.
set -u

tests=$(dirname "$0")
results=$PWD/check-drivers
rm -rf "$results"
mkdir -p "$results/programs" || exit 1
export TEST_PROGRAMS="$results/programs"
passed=0 failed=0 number=0

find_drivers() {
	printf '%s\n' "/etc/OpenCL/vendors:${OCL_ICD_VENDORS:-}:${DRIVER_PATH:-}" \
		"${CONDA_PREFIX:-}/etc/OpenCL/vendors" | tr : '\n' | sort -u |
		while read -r directory; do
			[ -z "$directory" ] || ls "$directory"/*.icd 2>/dev/null
		done
	ls /usr/lib/oclgrind/liboclgrind-rt-icd.so \
		/usr/local/lib/liboclgrind-rt-icd.so 2>/dev/null
}

# Oclgrind is there to judge the portable thread form: it must report nothing.
try() {
	name=$(basename "$1" .cu)
	log=$vendors/$name.log
	if [ "$variants" = thread ] &&
		limit=$(grep "^$name " "$tests/oclgrind-limits.txt"); then
		echo "SKIP: $limit"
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
unset OCL_ICD_FILENAMES
while read -r driver; do
	number=$((number + 1))
	vendors=$results/$number
	mkdir "$vendors"
	case $driver in
	*.icd) cp "$driver" "$vendors" && variants="warp thread" ;;
	*)
		echo "$driver" >"$vendors/oclgrind.icd" && variants=thread
		# It is the last driver, and interprets every instruction.
		export TEST_TIMEOUT="${TEST_TIMEOUT:-3600}"
		;;
	esac
	export OCL_ICD_VENDORS="$vendors"
	# A driver from conda needs the newer C++ library that came with it.
	LD_PRELOAD=$(ls "${driver%/etc/OpenCL/vendors/*}/lib/libstdc++.so.6" \
		2>/dev/null) || LD_PRELOAD=
	export LD_PRELOAD
	echo "== $driver"
	"$HEDDLE" devices </dev/null || continue
	for source; do
		try "$source"
	done
done <"$results/drivers"

echo "$passed passed, $failed failed"
[ $passed -gt 0 ] && [ $failed = 0 ]
