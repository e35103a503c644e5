/*
 * The least that an OpenCL program can do: build one kernel, run it and read
 * the result.  It is the yardstick for the start-up time of `heddle run`.
 */
#include <stdlib.h>

#include "backend.h"

int
main(int argc, char **argv)
{
	float values[32] = {1};
	struct device device;
	struct buffer buffer = {values, NULL, sizeof values, true, true};
	struct launch launch = {"saxpy", {1, 1, 1}, {32, 1, 1},
	    {
		{.kind = ARGUMENT_INT, .integer = 32},
		{.kind = ARGUMENT_FLOAT, .real = 2},
		{.kind = ARGUMENT_BUFFER, .buffer = &buffer},
		{.kind = ARGUMENT_BUFFER, .buffer = &buffer},
	    },
	    NULL};

	if (argc != 3)
		die("usage: %s DEVICE KERNEL_DIRECTORY", argv[0]);
	backend_open(&device, argv[1], argv[2]);
	backend_load("saxpy");
	backend_allocate(&buffer);
	backend_upload(&buffer);
	backend_prepare(&launch);
	backend_enqueue(&launch);
	backend_download(&buffer);
	return values[0] == 3 ? EXIT_SUCCESS : EXIT_FAILURE;
}
