#!/bin/sh
# Build and run the two C examples as their opening comments say, against the
# build tree.  `make check` runs this.
set -eu

examples=${top_srcdir:?}/examples
libraries=${top_builddir:?}/toolkit/lib64
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
flags=$(PKG_CONFIG_PATH=$libraries/pkgconfig pkg-config --cflags --libs heddle)

# run NAME KERNEL_FILE
run() {
	# shellcheck disable=SC2086 # the flags are words
	${CC:-cc} -std=c99 -Wall -Wextra -Werror "$examples/$1.c" $flags \
		-o "$work/$1"
	LD_LIBRARY_PATH=$libraries "$work/$1" "$2"
}

run c_opencl "$examples/rotate_kernel.cl"
"${HEDDLECC:?}" -fatbin "$examples/saxpy_kernel.cu" -o "$work/saxpy.fatbin"
run c_fatbin "$work/saxpy.fatbin"
