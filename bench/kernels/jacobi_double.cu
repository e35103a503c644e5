// One Jacobi step for Poisson's equation in a cube, in double precision.
__global__ void jacobi_double(const double *u, const double *f, double *next,
                              int n)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    int z = blockIdx.z * blockDim.z + threadIdx.z;
    if (x < 1 || y < 1 || z < 1 || x >= n - 1 || y >= n - 1 || z >= n - 1)
        return;
    int i = (z * n + y) * n + x;
    next[i] = (u[i - 1] + u[i + 1] + u[i - n] + u[i + n] + u[i - n * n] +
               u[i + n * n] - f[i]) / 6.0;
}
