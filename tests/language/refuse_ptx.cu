// What cannot be translated is blamed on its line, if a kernel can reach it.
__device__ void
never_called()
{
	asm volatile("wgmma.fence.sync.aligned;");
}

__global__ void
assemble(float *x, int *n)
{
	if (warpSize != 32)
		never_called();
	asm("mul.rz.f32 %0, %0, %0;" : "+f"(*x)); // error: not supported: mul.rz.f32
	asm("mov.u32 %0, %%smid;" : "=r"(n[0])); // error: '%smid' is not a supported
	asm("add.s32 %0, %0;" : "+r"(n[1])); // error: lacks an operand
	asm("add.s32 %0, %0 # 1;" : "+r"(n[2])); // error: cannot parse the PTX at '# 1'
	asm volatile("bra elsewhere;"); // error: label 'elsewhere' is not in
	asm volatile("bar.sync 1, 64;"); // error: a count of threads
	asm volatile("cp.async.wait_all;"); // error: not supported: cp.async.wait_all
}

int
main()
{
}
