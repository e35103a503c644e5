/*
 * The image: what the compiler hands to the runtime for one linked module.
 *
 * An image is self-contained.  It carries the device library that its kernels
 * were written against, so a stored image needs nothing from a later runtime
 * but the launch protocol of launch.h.
 */
#ifndef HEDDLE_IMAGE_H
#define HEDDLE_IMAGE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define IMAGE_VERSION 1

/* A module's variables live in one allocation per segment and device. */
enum image_segment_id {
	IMAGE_SEGMENT_DEVICE,  /* __device__, __constant__ and literals */
	IMAGE_SEGMENT_MANAGED, /* __managed__ */
	IMAGE_SEGMENT_COUNT
};

struct image_segment {
	uint64_t size;
	uint64_t alignment;
	uint64_t initial_size; /* the bytes after these start as zero */
	unsigned char *initial;
};

/* Add the address of segment target to the 64-bit word at offset. */
struct image_relocation {
	uint32_t segment;
	uint32_t target;
	uint64_t offset;
};

enum image_variable_flag {
	IMAGE_VARIABLE_CONSTANT = 1 << 0,
};

struct image_variable {
	char *name; /* as __cudaRegisterVar gives it */
	uint32_t segment;
	uint32_t flags;
	uint64_t offset;
	uint64_t size;
};

struct image_parameter {
	uint32_t offset; /* from the end of struct launch_header */
	uint32_t size;
};

enum image_form {
	IMAGE_FORM_THREAD, /* a CUDA thread is a work-item */
	IMAGE_FORM_WARP,   /* a CUDA block is a work-item */
};

/* What a variant asks of the device and of the launch. */
enum image_need {
	/* Shuffles, votes and lock step across 32 work-items. */
	IMAGE_NEED_NATIVE_WARPS = 1 << 0,
	/* A barrier does not wait for work-items that have returned. */
	IMAGE_NEED_LOOSE_BARRIERS = 1 << 1,
	/* A spinning work-item does not starve the others of its warp. */
	IMAGE_NEED_LANE_PROGRESS = 1 << 2,
	/* The driver compiles a barrier inside a while/switch machine. */
	IMAGE_NEED_BARRIER_MACHINE = 1 << 3,
	/* One flat address space, and clang's vectors of any width. */
	IMAGE_NEED_CPU = 1 << 4,
	/* No vector spans two rows of the block: see launch_lanes(). */
	IMAGE_NEED_ROWS = 1 << 5,
	/* block[0] is a multiple of 32, and times grid[0] at most 2^31. */
	IMAGE_NEED_FULL_WARPS = 1 << 6,
	/* The driver compiles any barrier in a branch that all items take. */
	IMAGE_NEED_BRANCHED_BARRIERS = 1 << 7,
	/* A spinning warp does not starve the others of its block. */
	IMAGE_NEED_WARP_PROGRESS = 1 << 8,
	/* A work-item runs several threads: see HD_FOLD in launch.h. */
	IMAGE_NEED_FOLDING = 1 << 9,
};

struct image_variant {
	char *name; /* for logs and kept files, such as "warp-rows" */
	uint32_t form;
	uint32_t needs;
	/* Not for a launch that can reach an allocation this large; 0 for none. */
	uint64_t allocation_limit;
	/* Warp form: see launch_scratch_size(). */
	uint32_t scratch_per_warp;
	uint32_t scratch_per_lane;
	/* The program is these entries of image.sources, in order. */
	uint32_t source_count;
	uint32_t *sources;
	char *sites; /* "" unless instrumented: see probe.h */
	/* In operations: its code, and a guess at what a thread runs.  May be 0. */
	uint32_t size, work;
};

enum image_kernel_flag {
	IMAGE_KERNEL_DYNAMIC_SHARED = 1 << 0, /* has extern __shared__ */
	IMAGE_KERNEL_DATA = 1 << 1,	      /* reads the header's segments */
	IMAGE_KERNEL_LOG = 1 << 2,	      /* may print, assert or trap */
	IMAGE_KERNEL_FP64 = 1 << 3,
	IMAGE_KERNEL_WHOLE_WARPS = 1 << 4, /* can tell how warps are formed */
	IMAGE_KERNEL_HEAP = 1 << 5,	   /* calls malloc or free */
	IMAGE_KERNEL_STACK = 1 << 6,	   /* is recursive */
	IMAGE_KERNEL_SEAMLESS = 1 << 7,	   /* see launch_is_seamless() */
	IMAGE_KERNEL_APART = 1 << 8,	   /* gains from HD_APART */
	IMAGE_KERNEL_WAITS = 1 << 9,	   /* a thread may wait for another */
	IMAGE_KERNEL_SUBGROUPS = 1 << 10,  /* its library knows HD_SUBGROUPS */
	/* It follows no pointer but its parameters and its module's segments. */
	IMAGE_KERNEL_DIRECT = 1 << 12,
	/* All its waits are in libraries' headers, and so not for the host. */
	IMAGE_KERNEL_LIBRARY_WAITS = 1 << 13,
	/* Its rows may be cut into vectors of 8 or 16, and are faster so. */
	IMAGE_KERNEL_NARROW = 1 << 14,
	IMAGE_KERNEL_BUILTINS = 1 << 15, /* its library knows HD_OWN_BUILTINS */
	IMAGE_KERNEL_FIXED_SHARED = 1 << 16, /* and HD_FIXED_SHARED */
	IMAGE_KERNEL_STEP = 1 << 17,   /* "thread" can be built with HD_STEP */
	IMAGE_KERNEL_MEETS = 1 << 18,  /* has a barrier or a warp function */
	IMAGE_KERNEL_INPUTS = 1 << 19, /* gains from HD_INPUTS */
};

struct image_kernel {
	char *name;	     /* as __cudaRegisterFunction gives it */
	char *display_name;  /* demangled */
	char *entry;	     /* the __kernel function in every variant */
	char *location;	     /* "FILE:LINE" of the definition */
	char *fp64_location; /* of the first use of double, or "" */
	/* "FILE:LINE: why" the thread form needs what it does, or "". */
	char *thread_form_reason;
	uint32_t flags;
	uint32_t max_threads;	 /* from __launch_bounds__, or 0 */
	uint32_t shared_size;	 /* static; dynamic shared memory follows it */
	uint32_t private_size;	 /* per thread */
	uint32_t parameter_size; /* a multiple of 8 */
	uint32_t parameter_count;
	struct image_parameter *parameters;
	/* Best first within each form.  The last needs nothing. */
	uint32_t variant_count;
	struct image_variant *variants;
	uint32_t architecture; /* its __CUDA_ARCH__ / 10, or 0 if not known */
	/* The part of the device segment that HD_CONSTANT_ARGUMENT passes. */
	uint32_t constant_start;
	uint32_t constant_size;
	uint64_t apart_words; /* for HD_APART; bit N is bytes 8N to 8N + 7 */
	/*
	 * The offsets of the pointers among the parameters, members included.
	 * An image that does not say gets every parameter of 8 bytes.
	 */
	uint32_t pointer_count;
	uint32_t *pointers;
	/* With IMAGE_KERNEL_WAITS, "FILE:LINE\n" for each loop that may wait. */
	char *wait_locations;
	/* "FILE:LINE" of the first of each; null if there is none, or not known. */
	char *wide_atomic_location; /* an atomic of 64 bits */
	char *float_location; /* float arithmetic that must keep subnormals */
	/*
	 * Hidden parameters, after the user's; the size is 0 if it lacks one.  The
	 * first points to a struct __heddle_grid_barrier in a cooperative launch.
	 * The second is a struct __heddle_children.
	 */
	struct image_parameter barrier, children;
	uint64_t address; /* by which device code launches it, or 0 */
};

/* An input of the compiler, kept so that it can be instrumented later. */
struct image_unit {
	uint64_t size;
	unsigned char *bitcode;
};

enum image_unit_flag {
	IMAGE_UNIT_OPTIMIZE = 1 << 0,
	IMAGE_UNIT_FAST_MATH = 1 << 1,
	IMAGE_UNIT_FUSE = 1 << 2,
};

/* Every pointer in an image is its own block from malloc. */
struct image {
	struct image_segment segments[IMAGE_SEGMENT_COUNT];
	uint32_t relocation_count;
	struct image_relocation *relocations;
	uint32_t variable_count;
	struct image_variable *variables;
	uint32_t source_count;
	char **sources; /* OpenCL C */
	uint32_t kernel_count;
	struct image_kernel *kernels;
	uint32_t unit_flags;
	uint32_t unit_count;
	struct image_unit *units;
};

enum image_status {
	IMAGE_OK,
	IMAGE_NO_MEMORY,
	IMAGE_NOT_AN_IMAGE,
	IMAGE_TOO_NEW,
	IMAGE_DAMAGED,
};

/* Pass as the size when only the image's own header says how long it is. */
#define IMAGE_SIZE_UNKNOWN SIZE_MAX

/* These are linked into users' programs, which may have the short names. */
#define image_write heddle_image_write
#define image_read heddle_image_read
#define image_free heddle_image_free
#define image_status_text heddle_image_status_text

/* The caller frees *bytes. */
enum image_status image_write(const struct image *image, unsigned char **bytes,
    size_t *size);
enum image_status image_read(const void *bytes, size_t size,
    struct image **image);
/* Frees the image and all that it points to. */
void image_free(struct image *image);
const char *image_status_text(enum image_status status);

#endif
