#!/bin/sh
# The public headers are clean C99 and C++ for the host compiler alone.
set -eu
include=${top_srcdir:?}/include

program() {
	printf '#include <%s>\n' cuda_runtime.h cuda.h cuComplex.h cuda_fp16.h \
		cuda_bf16.h math_constants.h nvToolsExt.h library_types.h \
		device_launch_parameters.h cuda_profiler_api.h cooperative_groups.h
	echo 'float f(void) { nvtxRangePush("f");'
	echo 'return cuCabsf(make_float2(CUDART_PI_F, CUDA_VERSION)); }'
}

check() {
	"$@" -Wall -Wextra -Werror -fsyntax-only -I"$include" -
}

program | check cc -xc -std=c99 -pedantic
program | check c++ -xc++ -std=c++11
echo '#include <cuda_runtime.h>' | check c++ -xc++ -std=c++98
