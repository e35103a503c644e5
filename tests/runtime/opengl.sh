#!/bin/sh
# opengl_interop.cu, in a window of a virtual screen, with each kind of device memory.
# shellcheck source=../driver/common.sh
. "${top_srcdir:?}/tests/driver/common.sh"

need xvfb-run
[ -e /usr/include/GL/glut.h ] || exit 77
"$HEDDLECC" "$top_srcdir/tests/runtime/opengl_interop.cu" -lglut -lGL
xvfb-run -a sh -c "./a.out && HEDDLE_MEMORY=buffers ./a.out"
