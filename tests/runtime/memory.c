/* Allocation, copies and fills. */
#include "config.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "suite.h"

START_TEST(allocations_are_aligned_and_apart)
{
	struct {
		unsigned char *bytes;
		size_t size;
	} slots[64] = {0};
	size_t before, after;
	uint64_t seed = 1;

	use_mode(_i);
	OK(cudaMemGetInfo(&before, NULL));
	for (int i = 0; i < 2000; i++) {
		unsigned slot = next_random(&seed) % COUNT(slots);
		size_t size =
		    1 + next_random(&seed) % (1U << next_random(&seed) % 27);

		OK(cudaFree(slots[slot].bytes));
		slots[slot].size = 0;
		OK(cudaMalloc((void **)&slots[slot].bytes, size));

		uintptr_t start = (uintptr_t)slots[slot].bytes;
		bool apart = true;
		for (size_t j = 0; j < COUNT(slots); j++)
			apart &= start >=
				(uintptr_t)slots[j].bytes + slots[j].size ||
			    start + size <= (uintptr_t)slots[j].bytes ||
			    j == slot;
		ck_assert(apart && start % 256 == 0);
		slots[slot].size = size;
	}
	OK(cudaMemGetInfo(&after, NULL));
	ck_assert_uint_lt(after, before);
	for (size_t i = 0; i < COUNT(slots); i++)
		OK(cudaFree(slots[i].bytes));
	OK(cudaMemGetInfo(&after, NULL));
	ck_assert_uint_eq(after, before);
}
END_TEST

/* The codes here are those that CUDA 13 returned on an H100. */
START_TEST(misuse_changes_nothing)
{
	char host[512] = "unchanged", *pinned;
	void *other;

	use_mode(_i);
	unsigned *cells = new_cells(25), *freed = new_cells(1);
	OK(cudaMallocHost((void **)&pinned, 64));
	OK(cudaFree(freed));
	FAILS(cudaMemcpy(host, cells, 4, cudaMemcpyHostToDevice), InvalidValue);
	FAILS(cudaMemcpy(cells, host, 4, cudaMemcpyDeviceToHost), InvalidValue);
	FAILS(cudaMemcpy(cells, host, 4, cudaMemcpyDeviceToDevice),
	    InvalidValue);
	FAILS(cudaMemcpy(cells, host, 101, cudaMemcpyHostToDevice),
	    InvalidValue);
	FAILS(cudaMemcpy(cells, host, SIZE_MAX, cudaMemcpyDefault),
	    InvalidValue);
	FAILS(cudaMemcpy(host, freed, 4, cudaMemcpyDefault), InvalidValue);
	FAILS(cudaMemcpy2D(cells, 4, host, 8, 8, 2, cudaMemcpyDefault),
	    InvalidPitchValue);
	OK(cudaMemcpy2D(cells, 8, &(uint64_t){0}, 0, 8, 1, cudaMemcpyDefault));
	FAILS(cudaMemset(host, 1, 4), InvalidValue);
	FAILS(cudaMemset(cells, 1, 101), InvalidValue);
	FAILS(cudaMemset2D(cells, 4, 1, 8, 2), InvalidValue);
	FAILS(cudaMemset3D(make_cudaPitchedPtr(cells, 8, 8, 4), 1,
		  make_cudaExtent(8, 2, 4)),
	    InvalidValue);
	FAILS(cudaFree(freed), InvalidValue);
	FAILS(cudaFree(cells + 1), InvalidValue);
	FAILS(cudaFree(pinned), InvalidValue);
	FAILS(cudaFreeHost(cells), InvalidValue);
	FAILS(cudaMalloc(&other, SIZE_MAX), MemoryAllocation);
	FAILS(cudaMemPrefetchAsync(cells, 4, 0, NULL), InvalidValue);
	FAILS(cudaHostRegister(pinned, 64, 0), InvalidValue);
	FAILS(cudaHostUnregister(host), HostMemoryNotRegistered);
	FAILS(cudaHostGetDevicePointer(&other, host, 0), InvalidValue);
	OK(cudaHostRegister(host + 64, 64, 0));
	FAILS(cudaHostRegister(host, 65, 0), HostMemoryAlreadyRegistered);
	FAILS(cudaHostUnregister(host + 65), InvalidValue);
	OK(cudaHostUnregister(host + 64));
	OK(cudaMemcpy(NULL, NULL, 0, cudaMemcpyHostToDevice));
	OK(cudaMemcpy(pinned, cells, 4, cudaMemcpyHostToDevice));
	ck_assert_str_eq(host, "unchanged");
	ck_assert_uint_eq(read_cell(cells), 0);
}
END_TEST

#define SPAN 4096

static void
copy_randomly(uint64_t *seed, unsigned char *real[2], unsigned char *model[2],
    cudaStream_t stream)
{
	struct cudaMemcpy3DParms copy = {.extent = {1 + next_random(seed) % 20,
					     1 + next_random(seed) % 4,
					     1 + next_random(seed) % 3},
	    .kind = cudaMemcpyDefault};
	struct cudaPitchedPtr *pointers[2] = {&copy.dstPtr, &copy.srcPtr};
	struct cudaPos *positions[2] = {&copy.dstPos, &copy.srcPos};

	for (int i = 0; i < 2; i++) {
		size_t start = i * SPAN / 2 + next_random(seed) % 999;

		*positions[i] = make_cudaPos(next_random(seed) % 3,
		    next_random(seed) % 2, next_random(seed) % 2);
		*pointers[i] = make_cudaPitchedPtr(real[i] + start,
		    copy.extent.width + positions[i]->x +
			next_random(seed) % 2 * 7,
		    0,
		    copy.extent.height + positions[i]->y +
			next_random(seed) % 2);
		model[i] += start + positions[i]->x +
		    (positions[i]->z * pointers[i]->ysize + positions[i]->y) *
			pointers[i]->pitch;
	}
	OK(cudaMemcpy3DAsync(&copy, stream));
	for (size_t z = 0; z < copy.extent.depth; z++)
		for (size_t y = 0; y < copy.extent.height; y++)
			memcpy(model[0] +
				(z * copy.dstPtr.ysize + y) * copy.dstPtr.pitch,
			    model[1] +
				(z * copy.srcPtr.ysize + y) * copy.srcPtr.pitch,
			    copy.extent.width);
}

START_TEST(regions_copy_between_all_kinds)
{
	static unsigned char pageable[SPAN], registered[SPAN], models[6][SPAN],
	    result[SPAN];
	unsigned char *kinds[6] = {pageable, registered};
	uint64_t seed = 2;

	use_mode(_i);
	OK(cudaHostRegister(registered, SPAN, 0));
	OK(cudaMallocHost((void **)&kinds[2], SPAN));
	OK(cudaMallocManaged((void **)&kinds[3], SPAN, cudaMemAttachGlobal));
	OK(cudaMalloc((void **)&kinds[4], SPAN));
	OK(cudaMalloc((void **)&kinds[5], SPAN));
	for (int i = 0; i < 6; i++) {
		for (int j = 0; j < SPAN; j++)
			models[i][j] = (unsigned char)next_random(&seed);
		OK(cudaMemcpy(kinds[i], models[i], SPAN, cudaMemcpyDefault));
	}

	cudaStream_t stream = new_stream(0);
	for (int i = 0; i < 6 * 6 * 8; i++) {
		int to = i % 6, from = i / 6 % 6;
		size_t start = SPAN / 2 + next_random(&seed) % 999;

		copy_randomly(&seed,
		    (unsigned char *[]){kinds[to], kinds[from]},
		    (unsigned char *[]){models[to], models[from]}, stream);
		if (to == 0)
			continue;
		OK(cudaMemset2DAsync(kinds[to] + start, 37, i, 5, 3, stream));
		for (int y = 0; y < 3; y++)
			memset(models[to] + start + 37 * y, i, 5);
	}
	for (int i = 0; i < 6; i++) {
		OK(cudaMemcpy(result, kinds[i], SPAN, cudaMemcpyDefault));
		ck_assert_mem_eq(result, models[i], SPAN);
	}
}
END_TEST

START_TEST(large_unaligned_fills_and_overlapping_copies)
{
	enum {
		SIZE = 1 << 20
	};
	static unsigned char model[SIZE], result[SIZE];

	use_mode(_i);
	unsigned char *bytes = (unsigned char *)new_cells(SIZE / 4);
	OK(cudaMemset(bytes + 3, 0x5a, SIZE - 9));
	OK(cudaMemset(bytes + 77, 0x11, 1000));
	OK(cudaMemcpy(bytes + 50, bytes, SIZE - 60, cudaMemcpyDeviceToDevice));
	memset(model + 3, 0x5a, SIZE - 9);
	memset(model + 77, 0x11, 1000);
	memmove(model + 50, model, SIZE - 60);
	OK(cudaMemcpy(result, bytes, SIZE, cudaMemcpyDeviceToHost));
	ck_assert(memcmp(result, model, SIZE) == 0);
}
END_TEST

static void
write_last_byte(void *end)
{
	usleep(20000);
	((unsigned char *)end)[-1] = 0x77;
}

START_TEST(large_pageable_copies_are_whole_and_in_order)
{
	enum {
		SIZE = (19 << 20) + 5
	};
	static unsigned char source[SIZE], result[SIZE + 1];
	uint64_t seed = 1;

	use_mode(_i);
	unsigned char *bytes = (unsigned char *)new_cells(SIZE / 4 + 2);
	for (size_t i = 0; i < SIZE - 1; i += 97)
		source[i] = (unsigned char)next_random(&seed);
	OK(cudaLaunchHostFunc(NULL, write_last_byte, source + SIZE));
	OK(cudaMemcpy(bytes + 3, source, SIZE, cudaMemcpyHostToDevice));
	OK(cudaMemsetAsync(bytes + 3, 0x11, 1, NULL));
	result[SIZE] = 0x22;
	OK(cudaMemcpy(result, bytes + 3, SIZE, cudaMemcpyDeviceToHost));
	source[0] = 0x11;
	ck_assert(memcmp(result, source, SIZE) == 0);
	ck_assert(result[SIZE - 1] == 0x77 && result[SIZE] == 0x22);
}
END_TEST

START_TEST(pageable_source_is_read_during_the_call)
{
	atomic_bool gate = false;
	unsigned value = 5;

	use_mode(_i);
	unsigned *cell = new_cells(1);
	cudaStream_t stream = new_stream(0);
	OK(cudaLaunchHostFunc(stream, wait_at_gate, &gate));
	OK(cudaMemcpyAsync(cell, &value, sizeof value, cudaMemcpyHostToDevice,
	    stream));
	*(volatile unsigned *)&value = 6;
	gate = true;
	ck_assert_uint_eq(read_cell(cell), 5);
}
END_TEST

START_TEST(host_and_kernels_share_a_page)
{
	static unsigned registered[16384];
	unsigned *kinds[3] = {registered}, expected = 0;

	use_mode(_i);
	OK(cudaHostRegister(registered, sizeof registered, 0));
	OK(cudaMallocHost((void **)&kinds[1], sizeof registered));
	OK(cudaMallocManaged((void **)&kinds[2], sizeof registered,
	    cudaMemAttachGlobal));
	for (int i = 1; i < 3; i++)
		memset(kinds[i], 0, sizeof registered);

	cudaStream_t streams[2] = {new_stream(0), new_stream(0)};
	for (unsigned round = 1; round <= 30; round++) {
		for (int i = 0; i < 3; i++) {
			OK(step(kinds[i], 32, round, streams[0]));
			OK(step(kinds[i] + 64, 32, round, streams[1]));
			kinds[i][32] = stepped(kinds[i][32], round);
		}
		expected = stepped(expected, round);
	}
	OK(cudaDeviceSynchronize());
	for (int i = 0; i < 3; i++)
		for (int j = 0; j < 3; j++)
			ck_assert_uint_eq(kinds[i][32 * j], expected);
}
END_TEST

START_TEST(a_stream_ordered_free_waits_its_turn)
{
	atomic_bool gate = false;
	void *first, *again, *elsewhere;
	size_t before, after;

	use_mode(_i);
	cudaStream_t stream = new_stream(cudaStreamNonBlocking);
	OK(cudaMemGetInfo(&before, NULL));
	OK(cudaLaunchHostFunc(stream, wait_at_gate, &gate));
	OK(cudaMallocAsync(&first, 1000, stream));
	OK(cudaFreeAsync(first, stream));
	FAILS(cudaFreeAsync(first, stream), InvalidValue);
	OK(cudaMallocAsync(&elsewhere, 1000, NULL));
	OK(cudaMallocAsync(&again, 1000, stream));
	ck_assert_ptr_ne(elsewhere, first);
	ck_assert_ptr_eq(again, first);
	OK(cudaFreeAsync(again, stream));
	gate = true;
	OK(cudaFree(elsewhere));
	OK(cudaMemGetInfo(&after, NULL));
	ck_assert_uint_eq(after, before);
}
END_TEST

START_TEST(kernels_reach_memory_as_it_grows)
{
	use_mode(_i);
	unsigned *first = new_cells(1);
	OK(step(first, 1, 1, NULL));
	for (size_t size = 100 << 20; size <= 400 << 20; size *= 4) {
		unsigned *cells;

		OK(cudaMalloc((void **)&cells, size));
		cells += size / sizeof *cells - 1;
		OK(cudaMemcpy(cells, first, sizeof *cells, cudaMemcpyDefault));
		OK(step(cells, 1, 2, NULL));
		ck_assert_uint_eq(read_cell(cells), stepped(1, 2));
	}
}
END_TEST

void
add_memory_tests(TCase *tests)
{
	add_in_all_modes(tests, allocations_are_aligned_and_apart);
	add_in_all_modes(tests, misuse_changes_nothing);
	add_in_all_modes(tests, regions_copy_between_all_kinds);
	add_in_all_modes(tests, large_unaligned_fills_and_overlapping_copies);
	add_in_all_modes(tests, large_pageable_copies_are_whole_and_in_order);
	add_in_all_modes(tests, pageable_source_is_read_during_the_call);
	add_in_all_modes(tests, host_and_kernels_share_a_page);
	add_in_all_modes(tests, a_stream_ordered_free_waits_its_turn);
	add_in_all_modes(tests, kernels_reach_memory_as_it_grows);
}
