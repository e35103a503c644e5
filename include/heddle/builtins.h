/*
 * What the device compiler provides, and the device headers are written on.
 *
 * Beside these it understands LLVM's own instructions and generic intrinsics
 * (so __atomic_*, __builtin_fmaf, __builtin_clz, __builtin_memcpy and the
 * like), __syncthreads(), __builtin_trap(), device printf, malloc and free,
 * and reads of the extern variables threadIdx, blockIdx, blockDim and gridDim.
 * A cast from floating point to an integer saturates, as on an NVIDIA GPU.
 *
 * An extern "C" function __heddle_cl_NAME_f32 or __heddle_cl_NAME_f64, declared
 * with __HEDDLE_PURE, is the OpenCL C function NAME.  It takes one to three
 * arguments; they and its result are float, double or int.
 *
 * instructions.h declares single instructions of NVIDIA's GPUs, and
 * half/formats.h the builtins for pairs of 16-bit floats.
 */
#ifndef HEDDLE_BUILTINS_H
#define HEDDLE_BUILTINS_H

#define __HEDDLE_PURE __device__ __attribute__((const, nothrow))
#define __HEDDLE_EFFECT __device__ __attribute__((nothrow))
#define __HEDDLE_SYNC __device__ __attribute__((convergent, nothrow))

extern "C" {

/* A constant: true in the warp form, where branch-free code is vectorised. */
__HEDDLE_PURE bool __heddle_vectorized(void);
/* Whether the functions of cl/ are there, as they are not under the debugger. */
__HEDDLE_PURE bool __heddle_has_library(void);

/* In the thread form, a constant: whether the device runs that sm_NN's PTX. */
__HEDDLE_PURE int __heddle_has_ptx(int) __asm__("__heddle_cl_hd_has_ptx_i32");

__HEDDLE_PURE unsigned __heddle_lane(void);
__HEDDLE_PURE unsigned __heddle_dynamic_shared_size(void);

/* CUDA's shuffles on one word: mask, value, lane or distance, width. */
__HEDDLE_SYNC unsigned __heddle_shuffle_index(unsigned, unsigned, unsigned,
    unsigned);
__HEDDLE_SYNC unsigned __heddle_shuffle_up(unsigned, unsigned, unsigned,
    unsigned);
__HEDDLE_SYNC unsigned __heddle_shuffle_down(unsigned, unsigned, unsigned,
    unsigned);
__HEDDLE_SYNC unsigned __heddle_shuffle_xor(unsigned, unsigned, unsigned,
    unsigned);
/* The lanes of the mask that have not exited and that pass true. */
__HEDDLE_SYNC unsigned __heddle_ballot(unsigned, bool);
__HEDDLE_SYNC unsigned __heddle_active_mask(void);
__HEDDLE_SYNC void __heddle_sync_warp(unsigned);

/* A barrier that counts the threads that pass true. */
__HEDDLE_SYNC unsigned __heddle_barrier_count(bool);
__HEDDLE_SYNC void __heddle_fence_block(void);
__HEDDLE_SYNC void __heddle_fence_device(void);

/* Hidden parameters, and the thread's own state: see device/grid_layout.h. */
__HEDDLE_EFFECT struct __heddle_grid_barrier *const *__heddle_barrier_parameter(
    void);
__HEDDLE_PURE const struct __heddle_children *__heddle_children_parameter(void);
__HEDDLE_EFFECT struct __heddle_thread *__heddle_thread_state(void);

/* A kernel's launch bounds, or the most threads that any block can have. */
__HEDDLE_PURE unsigned __heddle_max_threads(const void *);
/* The bytes that a kernel's parameters take. */
__HEDDLE_PURE unsigned __heddle_parameter_size(const void *);

/* A counter that never goes back. */
__HEDDLE_EFFECT unsigned long long __heddle_clock(void);

/* Where a pointer points: 0 global or constant, 1 shared, 2 local. */
__HEDDLE_PURE unsigned __heddle_space(const void *);

/* Report a failed assertion (text, file, line, function); end the thread. */
__HEDDLE_EFFECT __attribute__((noreturn)) void __heddle_assert_fail(
    const char *, const char *, unsigned, const char *);
}

#endif
