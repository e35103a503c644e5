#!/bin/sh
# The headers of the driver API, NVRTC and libnvvm declare just what the library
# defines, and libcuda.so.1 and cuGetProcAddress give every call of cuda.h.
# shellcheck source=tests/driver/common.sh
. "${top_srcdir:?}/tests/driver/common.sh"
export LC_ALL=C
toolkit=${top_builddir:?}/toolkit

printf '#include <%s>\n' cuda.h nvrtc.h nvvm.h >all.c
set -- -std=c99 -pedantic -Werror -I"$toolkit/include" all.c
${CC:?} -fsyntax-only "$@"
# absent.h declares calls only so that a use of one is refused.
$CC -E -P -DCUDA_API_PER_THREAD_DEFAULT_STREAM -DHEDDLE_DRIVER_ABSENT_H "$@" |
	tr '\n' ' ' |
	sed 's/" *"//g' | grep -oE '[ *](cu|nvrtc|nvvm)[A-Z][A-Za-z0-9_]*\(|"cu[^"]*"' |
	tr -d ' *("' | sort >declared
nm -D --defined-only "$top_builddir/.libs/libheddle.so" |
	sed -n 's/^.* [A-Z] \(.*\)@@HEDDLE_2$/\1/p' | sort | diff declared -
nm -D --defined-only "$toolkit/lib64/libcuda.so.1" |
	sed -n 's/^.* i \(.*\)@@.*/\1/p' | sort >forwarded
grep '^cu' declared | comm -23 - forwarded | diff /dev/null -

# A name that resolved to nothing would crash whoever called it.
cat >resolve.c <<'END'
#include <dlfcn.h>
#include <stdio.h>
int main(int argc, char **argv) {
    void *library = dlopen(argv[1], RTLD_NOW);
    for (int i = 2; i < argc; i++)
        if (!library || !dlsym(library, argv[i])) puts(argv[i]);
}
END
$CC resolve.c -o resolve -ldl
# shellcheck disable=SC2046 # the names are words
prints '' ./resolve "$toolkit/lib64/libcuda.so.1" $(cat forwarded)
