/* The kernel that c_opencl.c loads: ROT13.  A work-group is a CUDA block. */
__kernel void
rotate_letters(__global char *text, int length)
{
	int i = get_global_id(0);

	if (i < length && text[i] >= 'a' && text[i] <= 'z')
		text[i] = 'a' + (text[i] - 'a' + 13) % 26;
}
