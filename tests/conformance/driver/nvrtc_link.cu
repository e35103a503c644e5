// flags: -lnvrtc -lcuda
// NVRTC's options and cubins, two relocatable programs through the linker, and its result as a library of the runtime API.
#include <cstdio>
#include <cstring>
#include <cuda.h>
#include <nvrtc.h>
#include <string>
#include <vector>

#define OK(call) do { if (int e = (call)) printf("line %d failed: %d\n", __LINE__, e); } while (0)

static nvrtcProgram compile(const char *source, std::vector<const char *> options, const char *expression = nullptr) {
    const char *names[] = {"lib/first.h", "lib/second.h"}, *headers[] = {"#include \"lib/second.h\"\n", "#define BASE 100\n"};
    nvrtcProgram program;
    OK(nvrtcCreateProgram(&program, source, nullptr, 2, headers, names));
    if (expression) OK(nvrtcAddNameExpression(program, expression));
    printf("%s\n", nvrtcGetErrorString(nvrtcCompileProgram(program, options.size(), options.data())));
    return program;
}

static std::string ptx_of(nvrtcProgram program) {
    size_t size;
    OK(nvrtcGetPTXSize(program, &size));
    std::string text(size, 0);
    OK(nvrtcGetPTX(program, &text[0]));
    OK(nvrtcDestroyProgram(&program));
    return text;
}

static CUresult link(std::vector<std::string> texts, void **image, char (&log)[999]) {
    static CUjit_option keys[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    void *values[] = {log, (void *)sizeof log};
    CUlinkState state;
    OK(cuLinkCreate(2, keys, values, &state));
    for (auto &text : texts) OK(cuLinkAddData(state, CU_JIT_INPUT_PTX, &text[0], text.size(), "part", 0, nullptr, nullptr));
    return cuLinkComplete(state, image, nullptr);
}

int main() {
    int *out, major, minor;
    void *arguments[] = {&out}, *image;
    char log[999] = "", architecture[32];
    OK(cudaMallocManaged(&out, 8));

    std::string caller = ptx_of(compile("#include <lib/first.h>\nextern __device__ int twice(int);\n__device__ int seen = 5;\n"
        "extern \"C\" __global__ void run(int *p) { int both[] = {PAIR}; *p = twice(BASE + both[1]) + seen; }", {"-rdc=true", "-DPAIR=1,2"}));
    std::string callee = ptx_of(compile("int twice(int x) { return 2 * x; }", {"--device-c", "-default-device"}));
    printf("alone it fails: %d", link({caller}, &image, log) != CUDA_SUCCESS);
    printf(", and the log says why: %d\n", strstr(log, "twice") != nullptr);
    OK(link({caller, callee}, &image, log));
    cudaLibrary_t library;
    cudaKernel_t kernel;
    OK(cudaLibraryLoadData(&library, image, nullptr, nullptr, 0, nullptr, nullptr, 0));
    OK(cudaLibraryGetKernel(&kernel, library, "run"));
    OK(cudaLaunchKernel((const void *)kernel, 1, 1, arguments, 0, 0));
    OK(cudaDeviceSynchronize());
    printf("linked: %d\n", *out);

    OK(cuDeviceGetAttribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 0));
    OK(cuDeviceGetAttribute(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 0));
    snprintf(architecture, sizeof architecture, "-arch=sm_%d%d", major, minor);
    nvrtcProgram whole = compile("#ifndef __CUDACC_RTC__\n#error\n#endif\n"
        "namespace n { template <int K> __global__ void set(int *p) { *p = K; } }", {architecture}, "n::set<7>");
    const char *name;
    size_t size;
    CUmodule module;
    CUfunction function;
    printf("late: %s\n", nvrtcGetErrorString(nvrtcAddNameExpression(whole, "n::set<8>")));
    printf("not added: %s\n", nvrtcGetErrorString(nvrtcGetLoweredName(whole, "n::set<8>", &name)));
    OK(nvrtcGetLoweredName(whole, "n::set<7>", &name));
    OK(nvrtcGetCUBINSize(whole, &size));
    std::vector<char> cubin(size);
    OK(nvrtcGetCUBIN(whole, cubin.data()));
    OK(cuModuleLoadData(&module, cubin.data()));
    OK(cuModuleGetFunction(&function, module, name));
    OK(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, 0, arguments, nullptr));
    OK(cuCtxSynchronize());
    printf("%s: %d\n", name, *out);
    OK(cuModuleUnload(module));
    printf("no file: %d\n", (int)cuModuleLoad(&module, "/nonexistent.cubin"));
    compile("", {"--frobnicate"});
}
