// A repair must not hide a kernel's real use of a host function.
int ask();
__host__ __device__ int relay() {
    return ask(); // error: reference to __host__ function 'ask'
}
__global__ void use(int *out) { *out = relay(); }
int main() { use<<<1, 1>>>(nullptr); }
