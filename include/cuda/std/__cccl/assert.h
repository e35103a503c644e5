/*
 * Under NDEBUG, CCCL declares __assert_fail as __host__ __device__.  Here the two
 * sides have a function each, so its declaration gets another name.
 */
#pragma GCC system_header

extern "C" void __assert_fail(const char *, const char *, unsigned,
    const char *) noexcept __attribute__((noreturn));

#define __assert_fail __heddle_unused_assert_fail
#include_next <cuda/std/__cccl/assert.h>
#undef __assert_fail
