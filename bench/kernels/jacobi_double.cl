// One Jacobi step for Poisson's equation in a cube, in double precision.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

__kernel void jacobi_double(__global const double *u, __global const double *f,
                            __global double *next, int n)
{
    int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    if (x < 1 || y < 1 || z < 1 || x >= n - 1 || y >= n - 1 || z >= n - 1)
        return;
    int i = (z * n + y) * n + x;
    next[i] = (u[i - 1] + u[i + 1] + u[i - n] + u[i + n] + u[i - n * n] +
               u[i + n * n] - f[i]) / 6.0;
}
