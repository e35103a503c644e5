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
	asm("mul.rna.f32 %0, %0, %0;" : "+f"(*x)); // error: not supported: mul.rna.f32
	asm("mov.u32 %0, %%pm0;" : "=r"(n[0])); // error: '%pm0' is not a supported
	asm("add.s32 %0, %0;" : "+r"(n[1])); // error: lacks an operand
	asm("add.s32 %0, %0 # 1;" : "+r"(n[2])); // error: cannot parse the PTX at '# 1'
	asm volatile("bra elsewhere;"); // error: label 'elsewhere' is not in
	asm("mma.sync.aligned.m8n8k4.row.col.f32.f16.f16.f32 %0;" : "=f"(*x)); // error: not supported: mma
	asm("mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 %0, 1, 2, 3;" : "=r"(*n)); // error: needs 2 registers
	asm volatile("barrier.cluster.arrive;"); // error: barrier.cluster.arrive
}

int
main()
{
}
