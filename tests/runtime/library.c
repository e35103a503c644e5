/* Loading device code while the program runs, and launching it. */
#include "config.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cache/cache.h"
#include "image/image.h"
#include "suite.h"

static cudaError_t
load(cudaLibrary_t *library, const void *code)
{
	return cudaLibraryLoadData(library, code, NULL, NULL, 0, NULL, NULL, 0);
}

/* kernels.cu as each release compiled it: all of these must run for good. */
START_TEST(stored_images_still_run)
{
	char path[4096];
	cudaLibrary_t library;
	cudaKernel_t function;
	int value = 5, *tally;
	unsigned *counter;
	void *arguments[] = {&value};

	use_mode(_i);
	snprintf(path, sizeof path, "%s/tests/runtime/version-1.fatbin",
	    getenv("top_srcdir") ? getenv("top_srcdir") : ".");
	OK(cudaLibraryLoadFromFile(&library, path, NULL, NULL, 0, NULL, NULL,
	    0));
	OK(cudaLibraryGetKernel(&function, library, "report"));
	OK(cudaLibraryGetGlobal((void **)&counter, NULL, library, "counter"));
	OK(cudaLibraryGetManaged((void **)&tally, NULL, library, "tally"));
	start_listening(STDOUT_FILENO);
	OK(cudaLaunchKernel(function, ONE, ONE, arguments, 0, NULL));
	ck_assert_uint_eq(read_cell(counter), 8);
	ck_assert_str_eq(stop_listening(), "value 5\n");
	ck_assert_int_eq(*tally, 11);
	FAILS(cudaFree(counter), InvalidValue);
	FAILS(cudaLibraryGetManaged((void **)&tally, NULL, library, "counter"),
	    SymbolNotFound);
	OK(cudaLibraryUnload(library));
	FAILS(cudaLaunchKernel(function, ONE, ONE, arguments, 0, NULL),
	    InvalidDeviceFunction);
	FAILS(cudaLibraryUnload(library), InvalidResourceHandle);
}
END_TEST

START_TEST(bad_code_is_refused_with_a_reason)
{
	size_t size;
	char *image = cache_read_file(kernels_path(), &size);
	cudaLibrary_t library;

	ck_assert_ptr_nonnull(image);
	FAILS(cudaLibraryLoadFromFile(&library, "/dev/null/none", NULL, NULL, 0,
		  NULL, NULL, 0),
	    FileNotFound);
	image[8]++;
	start_listening(STDERR_FILENO);
	FAILS(load(&library, image), InvalidKernelImage);
	FAILS(load(&library, "kernel void k(void) { no_such_name = 1; }"),
	    InvalidKernelImage);

	const char *text = stop_listening();
	ck_assert_ptr_nonnull(strstr(text, "later version"));
	ck_assert_ptr_nonnull(strstr(text, "no_such_name"));
	free(image);
}
END_TEST

START_TEST(a_failed_build_names_the_kernel_and_keeps_the_log)
{
	size_t size;
	char *file = cache_read_file(kernels_path(), &size);
	unsigned char *bytes;
	struct image *image;
	cudaLibrary_t library;
	cudaKernel_t function;
	void *arguments[] = {&(int){0}};

	ck_assert_int_eq(image_read(file, size, &image), IMAGE_OK);
	for (uint32_t i = 0; i < image->source_count; i++) {
		free(image->sources[i]);
		image->sources[i] = strdup("constant int x = no_such_name;\n");
	}
	ck_assert_int_eq(image_write(image, &bytes, &size), IMAGE_OK);
	OK(load(&library, bytes));
	OK(cudaLibraryGetKernel(&function, library, "report"));
	start_listening(STDERR_FILENO);
	FAILS(cudaLaunchKernel(function, ONE, ONE, arguments, 0, NULL),
	    InvalidKernelImage);

	const char *text = stop_listening();
	ck_assert_ptr_nonnull(strstr(text, "could not build kernel report"));
	ck_assert_ptr_nonnull(strstr(text, "kernels.cu:"));
	ck_assert_ptr_nonnull(strstr(text, "no_such_name"));
	OK(report(0, NULL));
	OK(cudaDeviceSynchronize());
	image_free(image);
	free(bytes);
	free(file);
}
END_TEST

START_TEST(plain_opencl_takes_every_kind_of_parameter)
{
	static const char source[] =
	    "typedef struct { char tag; int scale[3]; } Options;\n"
	    "kernel void reverse(global int *cells, constant int *unused, local int *tile,\n"
	    "    Options options, short4 bias)\n"
	    "{\n"
	    "	size_t i = get_local_id(0), n = get_local_size(0);\n"
	    "	tile[i] = get_global_id(0) * options.scale[2] + bias.w;\n"
	    "	barrier(CLK_LOCAL_MEM_FENCE);\n"
	    "	cells[get_global_id(0)] = tile[n - 1 - i];\n"
	    "}\n";
	struct {
		char tag;
		int scale[3];
	} options = {1, {2, 3, 10}};
	short4 bias = {0, 0, 0, 7};
	cudaLibrary_t library;
	cudaKernel_t function;
	void *null = NULL;

	use_mode(_i);
	unsigned *cells = new_cells(1024) + 256;
	void *arguments[] = {(void *)&cells, (void *)&null, NULL, &options,
	    &bias};
	OK(load(&library, source));
	FAILS(cudaLibraryGetKernel(&function, library, "absent"),
	    SymbolNotFound);
	OK(cudaLibraryGetKernel(&function, library, "reverse"));
	OK(cudaLaunchKernel(function, ((dim3){2, 1, 1}), ((dim3){8, 1, 1}),
	    arguments, 8 * sizeof(int), NULL));
	ck_assert_uint_eq(read_cell(cells), 77);
	ck_assert_uint_eq(read_cell(cells + 15), 87);
	OK(cudaLibraryUnload(library));
}
END_TEST

START_TEST(launches_are_checked)
{
	const void *function = kernel("report");
	int value = 0, blocks;
	void *arguments[] = {&value};

	FAILS(cudaLaunchKernel(function, ONE, ((dim3){33, 32, 1}), arguments, 0,
		  NULL),
	    InvalidConfiguration);
	FAILS(cudaLaunchKernel(function, ONE, ((dim3){1U << 31, 2, 1}),
		  arguments, 0, NULL),
	    InvalidConfiguration);
	FAILS(cudaLaunchKernel(function, ((dim3){1, 1, 65536}), ONE, arguments,
		  0, NULL),
	    InvalidConfiguration);
	FAILS(cudaLaunchKernel(function, ONE, ONE, NULL, 0, NULL),
	    InvalidValue);
	FAILS(cudaLaunchKernel(function, ONE, ONE, arguments, 50000, NULL),
	    InvalidValue);
	OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, function, 256,
	    0));
	ck_assert_int_eq(blocks, 8);
	OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, function, 256,
	    50000));
	ck_assert_int_eq(blocks, 0);
	OK(cudaFuncSetAttribute(function,
	    cudaFuncAttributeMaxDynamicSharedMemorySize, 50000));
	OK(cudaLaunchKernel(function, ONE, ONE, arguments, 50000, NULL));
	OK(cudaDeviceSynchronize());
}
END_TEST

START_TEST(a_static_variable_has_its_plain_name)
{
	cudaLibrary_t library;
	cudaKernel_t function;
	unsigned *hidden, *cell, value = 34;
	void *arguments[] = {(void *)&cell};

	OK(cudaLibraryLoadFromFile(&library, kernels_path(), NULL, NULL, 0,
	    NULL, NULL, 0));
	OK(cudaLibraryGetKernel(&function, library, "reveal"));
	OK(cudaLibraryGetGlobal((void **)&hidden, NULL, library, "hidden"));
	OK(cudaMalloc((void **)&cell, sizeof *cell));
	OK(cudaMemcpy(hidden, &value, sizeof value, cudaMemcpyHostToDevice));
	OK(cudaLaunchKernel(function, ONE, ONE, arguments, 0, NULL));
	ck_assert_uint_eq(read_cell(cell), value);
}
END_TEST

void
add_library_tests(TCase *tests)
{
	add_in_all_modes(tests, stored_images_still_run);
	tcase_add_test(tests, bad_code_is_refused_with_a_reason);
	tcase_add_test(tests,
	    a_failed_build_names_the_kernel_and_keeps_the_log);
	add_in_all_modes(tests, plain_opencl_takes_every_kind_of_parameter);
	tcase_add_test(tests, launches_are_checked);
	tcase_add_test(tests, a_static_variable_has_its_plain_name);
}
