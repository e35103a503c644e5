/* What the runtime's unit tests share.  Each test runs in its own process. */
#ifndef TESTS_RUNTIME_SUITE_H
#define TESTS_RUNTIME_SUITE_H

#include <check.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#include "cuda_runtime_api.h"

#define OK(call) ck_assert_int_eq(call, cudaSuccess)
/* The call returns the error, and leaves it as the thread's last one. */
#define FAILS(call, error) \
	do { \
		ck_assert_int_eq(call, cudaError##error); \
		ck_assert_int_eq(cudaGetLastError(), cudaError##error); \
	} while (0)

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define ONE ((dim3){1, 1, 1})

/* Runs the test on the device's own kind of memory, and again on buffers. */
#define add_in_both_modes(tests, test) tcase_add_loop_test(tests, test, 0, 2)
/* And then with the memory of NVIDIA's, AMD's and Mesa's GPUs, imitated on a CPU. */
#define add_in_all_modes(tests, test) tcase_add_loop_test(tests, test, 0, 5)
void use_mode(int mode);

const char *kernels_path(void);
cudaLibrary_t kernels(void);
const void *kernel(const char *name);

/* The kernel "step", and the same on the host. */
cudaError_t step(unsigned *cells, unsigned count, unsigned salt,
    cudaStream_t stream);
unsigned stepped(unsigned cell, unsigned salt);
cudaError_t report(int value, cudaStream_t stream);

/* Zeroed device memory. */
unsigned *new_cells(size_t count);
unsigned read_cell(const unsigned *cell);
cudaStream_t new_stream(unsigned flags);
cudaEvent_t new_event(void);
/* A host function that waits until its atomic_bool is true. */
void wait_at_gate(void *gate);

/* What is written to the descriptor between these two calls. */
void start_listening(int descriptor);
const char *stop_listening(void);
uint32_t next_random(uint64_t *state);

void add_cache_tests(TCase *tests);
void add_capture_tests(TCase *tests);
void add_device_tests(TCase *tests);
void add_fault_tests(TCase *tests);
void add_format_tests(TCase *tests);
void add_graph_tests(TCase *tests);
void add_image_tests(TCase *tests);
void add_library_tests(TCase *tests);
void add_memory_tests(TCase *tests);
void add_model_tests(TCase *tests);
void add_process_tests(TCase *tests);
void add_stream_tests(TCase *tests);
void add_variant_tests(TCase *tests);

#endif
