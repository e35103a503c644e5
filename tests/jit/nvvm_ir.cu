// flags: -lcuda -lnvvm
// What NVVM's IR can say that Numba's does not: managed and kept variables, the
// old name of the barrier, and both ways to launch from a kernel.
#include <cstdio>
#include <cuda.h>
#include <nvvm.h>
#include <vector>

#define EXPECT(condition) \
    if (!(condition)) \
        return printf("line %d: %s\n", __LINE__, #condition), 1

static const char source[] = R"(
target triple = "nvptx64-nvidia-cuda"
%shape = type { i32, i32, i32 }

@total = internal addrspace(1) global i32 5
@factor = internal addrspace(1) global i32 1
@box = internal addrspace(3) global i32 undef
@llvm.used = appending global [1 x i8*] [i8* addrspacecast (i8 addrspace(1)*
    bitcast (i32 addrspace(1)* @factor to i8 addrspace(1)*) to i8*)], section "llvm.metadata"

; Each thread adds (a + b) * factor to total.
define void @child(i32 %a, i64 %b) {
  %low = trunc i64 %b to i32
  %sum = add i32 %a, %low
  %factor = load i32, i32 addrspace(1)* @factor
  %term = mul i32 %sum, %factor
  %old = atomicrmw add i32 addrspace(1)* @total, i32 %term monotonic
  ret void
}

define internal void @pack(i8* %buffer, i32 %a, i64 %b) {
  %first = bitcast i8* %buffer to i32*
  %after = getelementptr i8, i8* %buffer, i64 8
  %second = bitcast i8* %after to i64*
  store i32 %a, i32* %first
  store i64 %b, i64* %second
  ret void
}

; The last of 64 threads hands its number to the first, which launches twice.
define void @parent() {
  %me = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %last = icmp eq i32 %me, 63
  br i1 %last, label %give, label %meet
give:
  store i32 %me, i32 addrspace(3)* @box
  br label %meet
meet:
  call void @llvm.cuda.syncthreads()
  %first = icmp eq i32 %me, 0
  br i1 %first, label %launch, label %end
launch:
  %n = load i32, i32 addrspace(3)* @box
  %kernel = bitcast void (i32, i64)* @child to i8*
  %new = call i8* @cudaGetParameterBufferV2(i8* %kernel, %shape { i32 2, i32 1, i32 1 },
      %shape { i32 1, i32 3, i32 1 }, i32 0)
  %old = call i8* @cudaGetParameterBuffer(i64 8, i64 16)
  call void @pack(i8* %new, i32 %n, i64 37)
  call void @pack(i8* %old, i32 400, i64 600)
  call i32 @cudaLaunchDeviceV2(i8* %new, i8* null)
  call i32 @cudaLaunchDevice(i8* %kernel, i8* %old, %shape { i32 1, i32 1, i32 7 },
      %shape { i32 1, i32 1, i32 1 }, i32 0, i8* null)
  br label %end
end:
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare void @llvm.cuda.syncthreads()
declare i8* @cudaGetParameterBuffer(i64, i64)
declare i32 @cudaLaunchDevice(i8*, i8*, %shape, %shape, i32, i8*)
declare i8* @cudaGetParameterBufferV2(i8*, %shape, %shape, i32)
declare i32 @cudaLaunchDeviceV2(i8*, i8*)

!nvvm.annotations = !{!0, !1, !2}
!0 = !{void ()* @parent, !"kernel", i32 1}
!1 = !{void (i32, i64)* @child, !"kernel", i32 1}
!2 = !{i32 addrspace(1)* @total, !"managed", i32 1}
)";

int main()
{
    nvvmProgram program;
    CUmodule module;
    CUfunction parent;
    CUdeviceptr total, factor;
    size_t size;
    bool managed;

    EXPECT(!nvvmCreateProgram(&program));
    EXPECT(!nvvmAddModuleToProgram(program, source, sizeof source, "source"));
    EXPECT(!nvvmCompileProgram(program, 0, NULL));
    EXPECT(!nvvmGetCompiledResultSize(program, &size));

    std::vector<char> ptx(size);
    EXPECT(!nvvmGetCompiledResult(program, ptx.data()));
    EXPECT(!nvvmDestroyProgram(&program));
    EXPECT(!cudaFree(0) && !cuModuleLoadData(&module, ptx.data()));
    EXPECT(!cuModuleGetFunction(&parent, module, "parent"));
    EXPECT(!cuModuleGetGlobal(&total, NULL, module, "total"));
    EXPECT(!cuModuleGetGlobal(&factor, NULL, module, "factor"));
    EXPECT(!cuPointerGetAttribute(&managed, CU_POINTER_ATTRIBUTE_IS_MANAGED, factor) && !managed);
    EXPECT(!cuPointerGetAttribute(&managed, CU_POINTER_ATTRIBUTE_IS_MANAGED, total) && managed);
    ++*(int *)total;
    EXPECT(!cuMemsetD32(factor, 10, 1));
    EXPECT(!cuLaunchKernel(parent, 1, 1, 1, 64, 1, 1, 0, NULL, NULL, NULL));
    EXPECT(!cuCtxSynchronize());
    EXPECT(*(int *)total == 6 + 10 * (6 * (63 + 37) + 7 * (400 + 600)));

    // The children of a launch still run if the module is unloaded at once.
    EXPECT(!cuLaunchKernel(parent, 1, 1, 1, 64, 1, 1, 0, NULL, NULL, NULL));
    EXPECT(!cuModuleUnload(module) && !cuCtxSynchronize());
    return 0;
}
