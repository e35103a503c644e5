# shellcheck shell=sh
# For the tests that need Numba.  PYTHON may name another than Debian's.
# shellcheck source=tests/driver/common.sh
. "${top_srcdir:?}/tests/driver/common.sh"

python=${PYTHON:-/usr/bin/python3}
"$python" -c 'import importlib.util as u, sys; sys.exit(not u.find_spec("numba"))' ||
	{ echo "Numba is not installed"; exit 77; }
eval "$("${HEDDLE:?}" env)"
export PYTHONDONTWRITEBYTECODE=1 NUMBA_CUDA_LOW_OCCUPANCY_WARNINGS=0
