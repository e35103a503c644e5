#!/bin/sh
# The driver API and the runtime API share their state however each is linked,
# and compiling at run time is cached and leaves no files.
# shellcheck source=tests/driver/common.sh
. "${top_srcdir:?}/tests/driver/common.sh"
toolkit=${top_builddir:?}/toolkit

cat >state.c <<'END'
#include <cuda.h>
#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <stdio.h>
int main(void) {
#ifdef OPENED
    __typeof__(cuMemGetAddressRange) *cuMemGetAddressRange =
        dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuMemGetAddressRange_v2");
#endif
    void *memory;
    size_t size = 0;
    cudaMalloc(&memory, 42);
    cuMemGetAddressRange(NULL, &size, (CUdeviceptr)memory);
    printf("%zu\n", size);
}
END
for options in -lcuda '-lcuda -cudart shared' -DOPENED '-DOPENED -cudart shared'; do
	# shellcheck disable=SC2086 # the options are words
	"$HEDDLECC" state.c -o state $options
	prints 42 ./state
done
for libraries in '-lcuda -lcudart' '-lcudart -lcuda' '-lcuda -lcudart_static' \
	'-lcudart_static -lcuda'; do
	# shellcheck disable=SC2086 # the libraries are words
	${CC:?} state.c -o state -I"$toolkit/include" -L"$toolkit/lib64" $libraries
	prints 42 env LD_LIBRARY_PATH="$toolkit/lib64" ./state
done

# Prints the variable "value" of a source file, or of a module file.
cat >value.c <<'END'
#include <cuda.h>
#include <nvrtc.h>
#include <stdio.h>
int main(int argc, char **argv) {
    static char text[1 << 20];
    const char *header = "#include <deep/base.h>", *name = "in/memory.h";
    const char *options[] = {"-Ifirst", "-I second"};
    nvrtcProgram program;
    CUcontext context;
    CUmodule module;
    CUdeviceptr address;
    int value = 0;
    cuInit(0);
    cuCtxCreate(&context, NULL, 0, 0); /* as in CUDA 13 */
    if (argc > 1) return cuModuleLoad(&module, argv[1]);
    nvrtcCreateProgram(&program, "#include \"in/memory.h\"\n__device__ int value = BASE;",
        "a b/value.cu", 1, &header, &name);
    int failed = nvrtcCompileProgram(program, 2, options);
    nvrtcGetProgramLog(program, text);
    fputs(text, stderr);
    nvrtcGetPTX(program, text);
    if (failed || cuModuleLoadData(&module, text)) return 1;
    cuModuleGetGlobal(&address, NULL, module, "value");
    cuMemcpyDtoH(&value, address, sizeof value);
    printf("%d\n", value);
}
END
"$HEDDLECC" value.c -o value -lcuda -lnvrtc
mkdir -p tmp first/deep second/deep
export TMPDIR="$PWD/tmp"
refuses 'in/memory.h:1:10: fatal error' ./value
echo '#define BASE 1' >second/deep/base.h
prints 1 ./value
prints 1 ./value
echo '#define BASE 2' >second/deep/base.h
prints 2 ./value
echo '#define BASE 3' >first/deep/base.h
prints 3 ./value
echo '#define BASE nothing' >first/deep/base.h
refuses 'a b/value.cu:2:' ./value
prints '' ls tmp

# The start of a cubin, and of a fat binary.
printf '\177ELF\2\1\1\63\7\0\0\0\0\0\0\0\2\0\276\0%064d' 0 >foreign.cubin
printf '\120\355\125\272%064d' 0 >foreign.fatbin
for file in foreign.cubin foreign.fatbin; do
	refuses "$file: NVIDIA's compiler made" ./value $file
done
