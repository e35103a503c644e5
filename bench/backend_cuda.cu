// Run the benchmark's kernels as CUDA.  Both heddlecc and nvcc build this.
#include <cstdio>
#include <cstring>

#include "backend.h"

#include "kernels/bitonic.cu"
#include "kernels/black_scholes.cu"
#include "kernels/convolution.cu"
#include "kernels/float_atomics.cu"
#include "kernels/gather.cu"
#include "kernels/histogram.cu"
#include "kernels/jacobi_double.cu"
#include "kernels/kmeans.cu"
#include "kernels/life.cu"
#include "kernels/limits.cu"
#include "kernels/mandelbrot.cu"
#include "kernels/matmul_naive.cu"
#include "kernels/matmul_tiled.cu"
#include "kernels/nbody.cu"
#include "kernels/raytrace.cu"
#include "kernels/reduce_shuffle.cu"
#include "kernels/reduce_tree.cu"
#include "kernels/saxpy.cu"
#include "kernels/scan.cu"
#include "kernels/sgemm_float4.cu"
#include "kernels/softmax.cu"
#include "kernels/spmv.cu"
#include "kernels/stencil.cu"
#include "kernels/transpose.cu"

#define NAMED(name) {#name, (const void *)name}

static const struct {
    const char *name;
    const void *address;
} symbols[] = {
    NAMED(bitonic_global), NAMED(bitonic_shared),   NAMED(black_scholes),
    NAMED(convolution),    NAMED(convolution_mask), NAMED(float_atomics),
    NAMED(gather),         NAMED(histogram),        NAMED(jacobi_double),
    NAMED(kmeans),         NAMED(life),             NAMED(limit_bandwidth),
    NAMED(limit_fma),      NAMED(mandelbrot),       NAMED(matmul_naive),
    NAMED(matmul_tiled),   NAMED(nbody),            NAMED(raytrace),
    NAMED(reduce_shuffle), NAMED(reduce_tree),      NAMED(saxpy),
    NAMED(scan_add),       NAMED(scan_blocks),      NAMED(sgemm_float4),
    NAMED(softmax),        NAMED(spmv),             NAMED(stencil),
    NAMED(transpose),
};

static const void *find(const char *name)
{
    for (auto &symbol : symbols)
        if (strcmp(symbol.name, name) == 0)
            return symbol.address;
    die("nothing is called %s", name);
}

static void check(cudaError_t status, const char *what)
{
    if (status != cudaSuccess)
        die("%s: %s", what, cudaGetErrorString(status));
}

void backend_open(device *out, const char *, const char *)
{
    cudaDeviceProp properties;
    check(cudaGetDeviceProperties(&properties, 0), "opening the device");
    snprintf(out->name, sizeof out->name, "%s", properties.name);
#ifdef __HEDDLE__
    snprintf(out->driver, sizeof out->driver, "Heddle");
#else
    snprintf(out->driver, sizeof out->driver, "nvcc %d.%d",
             __CUDACC_VER_MAJOR__, __CUDACC_VER_MINOR__);
#endif
    out->cpu = false;
    out->lanes = 1;
}

// The kernels are part of the executable.
void backend_load(const char *) {}
void backend_unload() {}
void backend_release(launch *) {}

void backend_allocate(buffer *b)
{
    check(cudaMalloc(&b->device, b->size), "allocating");
}

void backend_free(buffer *b) { check(cudaFree(b->device), "freeing"); }

void backend_upload(buffer *b)
{
    check(cudaMemcpy(b->device, b->host, b->size, cudaMemcpyHostToDevice),
          "uploading");
}

void backend_download(buffer *b)
{
    check(cudaMemcpy(b->host, b->device, b->size, cudaMemcpyDeviceToHost),
          "downloading");
}

void backend_prepare(launch *l)
{
    l->handle = (void *)find(l->kernel);
    for (argument *a = l->arguments; a->kind != ARGUMENT_END; a++)
        if (a->kind == ARGUMENT_CONSTANT)
            check(cudaMemcpyToSymbol(find(a->symbol), a->buffer->host,
                                     a->buffer->size),
                  a->symbol);
}

void backend_enqueue(launch *l)
{
    void *values[MAX_ARGUMENTS], **next = values;
    size_t shared = 0;
    for (argument *a = l->arguments; a->kind != ARGUMENT_END; a++) {
        if (a->kind == ARGUMENT_INT)
            *next++ = &a->integer;
        else if (a->kind == ARGUMENT_FLOAT)
            *next++ = &a->real;
        else if (a->kind == ARGUMENT_BUFFER)
            *next++ = &a->buffer->device;
        else if (a->kind == ARGUMENT_SHARED)
            shared = a->integer;
    }
    dim3 grid(l->grid.x, l->grid.y, l->grid.z);
    dim3 block(l->block.x, l->block.y, l->block.z);
    check(cudaLaunchKernel((const void *)l->handle, grid, block, values, shared,
                           0),
          l->kernel);
}

void backend_finish() { check(cudaDeviceSynchronize(), "running"); }
