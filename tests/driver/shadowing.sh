#!/bin/sh
# The caches notice a header that appears earlier in the search, or goes.
# shellcheck source=common.sh
. "${top_srcdir:?}/tests/driver/common.sh"

export HEDDLE_CACHE_DIR="$scratch/cache"
cat >count++ <<END
#!/bin/sh
case "\$*" in *-lpthread*) echo >>"$scratch/links" ;; esac
exec g++ "\$@"
END
chmod +x count++
export NVCC_CCBIN="$scratch/count++"

# define FILE NAME VALUE
define() {
	mkdir -p "$(dirname "$1")"
	echo "#define $2 $3" >"$1"
}

mkdir source first
define last/near.h NEAR 1
define last/deep/far.h FAR 1
define last/computed.h COMPUTED 1
cat >source/a.cu <<'END'
#include <stdio.h>
#include "near.h"
#include <deep/far.h>
#define NAME "computed.h"
#include NAME
#if defined(__has_include) && \
    __has_include("optional.h") /* Nothing includes it,
                                   so gcc does not list it. */
#define OPTIONAL 1
#else
#define OPTIONAL 0
#endif
int main() { printf("%d%d%d%d\n", NEAR, FAR, COMPUTED, OPTIONAL); }
END
cp source/a.cu source/a.c

# Through clang, and through the host's compiler.
both() {
	prints "$1" "$HEDDLE" run -Inew -Ifirst -Ilast source/a.cu
	prints "$1" "$HEDDLE" run -Inew -Ifirst -Ilast source/a.c
}
both 1110
: >links
touch source/unrelated.h first/unrelated.h
both 1110
[ ! -s links ] || fail "an unrelated file caused a build"
define source/near.h NEAR 2
both 2110
define first/deep/far.h FAR 2
both 2210
define new/deep/far.h FAR 3
both 2310
define source/computed.h COMPUTED 2
both 2320
touch first/optional.h
both 2321
rm first/optional.h
both 2320

cat >b.cu <<'END'
#include <cstdio>
#define HAS(name) __has_include(#name)
int main() {
#if HAS(extra.h)
    puts("extra");
#endif
}
END
prints '' "$HEDDLE" run b.cu
touch extra.h
prints extra "$HEDDLE" run b.cu

# A header that the precompiled cuda_runtime.h includes.
cat >c.cu <<'END'
#include <cstdio>
int main() {
#ifdef OWN_MATH
    puts("own");
#endif
}
END
prints '' "$HEDDLE" run -Ifirst c.cu
touch first/warp.h # a name of ours, but one that is found beside its includer
"$HEDDLECC" -v -Ifirst -c c.cu 2>commands
contains commands -include-pch
CPATH=first prints '' "$HEDDLE" run c.cu
printf '#define OWN_MATH\n#include_next <math.h>\n' >first/math.h
prints own "$HEDDLE" run -Ifirst c.cu
CPATH=first prints own "$HEDDLE" run c.cu
