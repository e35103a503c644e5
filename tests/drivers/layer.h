/*
 * An OpenCL layer that makes PoCL pass for other drivers, with their limits and
 * their habits.  PoCL still runs the kernels.
 *
 *   OPENCL_LAYERS=.../layer.so LAYER_PROFILES=rx7900,clover ./program
 *
 * Each profile is a platform with one of PoCL's devices, so POCL_DEVICES must
 * give as many.  The habits are those of the first.
 *
 *   LAYER_TRACE=1       prints "layer: launch" as it happens; flush, read, write too
 *   LAYER_FAIL=launch:3 the third launch fails on the device; or write, or fill
 *   LAYER_FAIL=lose:3   it does nothing, and seems to succeed; or hang, or crash
 *   LAYER_BUILDS=TEXT   every build fails, with this log
 *
 * What it cannot show: PoCL has no warps, and is wrong about barriers that not
 * all work-items reach.  So the layer builds the portable paths of cl/ in place
 * of a vendor's, and a kernel that needs more must not be run under it.  The
 * vendors' paths are for `make check-vendors`.
 */
#ifndef TESTS_DRIVERS_LAYER_H
#define TESTS_DRIVERS_LAYER_H

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>
#include <stdbool.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

enum habit {
	/* Reports 256 for a work-group, and runs more only if it was built for it. */
	ANNOUNCED_GROUPS = 1 << 0,
	/* A launch fails if its kernel's list of SVM grows before it has ended. */
	LIVE_SVM_LIST = 1 << 1,
	/* Only its own event shows that a command has failed. */
	SILENT_FINISH = 1 << 2,
	/* Nothing starts before a flush. */
	LAZY = 1 << 3,
	/* RUSTICL_ENABLE shows the device, and RUSTICL_FEATURES its double. */
	SHY = 1 << 4,
	/* Its time stamps are 0, 1, 2 and 3. */
	NO_TIMER = 1 << 5,
	/* Takes more bytes of arguments than it reports. */
	LARGE_ARGUMENTS = 1 << 6,
	/* A command has times only if its queue's timing was switched on for it. */
	TIMING_SWITCH = 1 << 7,
};

struct driver {
	const char *platform;
	const char *version;
	const char *language;
	const char *extensions;
	cl_device_svm_capabilities svm;
	size_t argument_size;
	bool exact_division;
	bool fp64;
	unsigned habits;
};

struct profile {
	const char *key;
	const struct driver *driver;
	const char *name;
	const char *board; /* ROCm's name for the product */
	const char *mesa;  /* what RUSTICL_ENABLE must have */
	cl_uint vendor;
	cl_uint bus; /* 0 if the driver does not say */
	cl_uint units;
	cl_uint units_in_sub_slice;
	size_t group;
	cl_ulong local_size;
	cl_ulong
	    array_size; /* of local memory that a kernel declares, if more */
	cl_ulong allocation;
	bool integrated;
};

/* layer.c */
extern struct _cl_icd_dispatch below;
/* The first of LAYER_PROFILES. */
extern const struct profile *acting;

/* Answers a query as OpenCL's clGet...Info do. */
cl_int answer(const void *value, size_t size, size_t room, void *to,
    size_t *needed);

/* profiles.c */
/* Null if there is none with this key. */
const struct profile *profile_find(const char *key, size_t length);
bool profile_is_listed(const struct profile *profile);
cl_int profile_answer(const struct profile *profile, cl_device_id device,
    cl_device_info what, size_t room, void *to, size_t *needed);

/* limits.c and habits.c: each puts its calls in the table. */
void limits_install(struct _cl_icd_dispatch *calls);
cl_int limits_check_launch(cl_kernel kernel, cl_uint rank, const size_t *local);
void habits_install(struct _cl_icd_dispatch *calls);

#endif
