/*
 * heddlecc's stages.  Each prints its own errors and returns false on failure.
 *
 *   x.cu -+- clang, device pass -- translate -+
 *         +- gcc, or else clang's host pass --+- embed -- x.o -- link
 *
 * pass.h has the passes.  Under -dc the object gets the bitcode instead, and the device link
 * translates that of all objects together.
 */
#ifndef HEDDLE_DRIVER_H
#define HEDDLE_DRIVER_H

#include <stdint.h>

#include "driver/options/options.h"
#include "image/message.h"

/* The release of CUDA whose nvcc we answer as; see CUDART_VERSION. */
#define NVCC_MAJOR "12"
#define NVCC_MINOR "8"
#define NVCC_BUILD "0"

/* object.c */

/* clang's names: where a whole image goes, and where -dc's bitcode does. */
#define OBJECT_IMAGE_SECTION ".nv_fatbin"
#define OBJECT_BITCODE_SECTION "__nv_relfatbin"
/* Where the one pointer to either is. */
#define OBJECT_WRAPPER_SECTION ".nvFatBinSegment"
/* A -dc object calls this plus its id, which the device link defines. */
#define OBJECT_REGISTER_PREFIX "__cudaRegisterLinkedBinary__nv_"

struct object {
	const char *name;
	struct strbuf bytes;
};

struct objects {
	struct object *items;
	size_t count;
};

/* Add the file if it is an object, or its members if it is an archive. */
void objects_read(struct objects *objects, const char *path);

/* The section's bytes, or null. */
const char *object_section(const struct object *object, const char *name,
    size_t *size);
/* Add the names of the symbols that start with the prefix. */
void object_symbols(const struct object *object, const char *prefix,
    bool defined, struct strlist *names);

/*
 * Finish an object that was compiled with a placeholder for its device code.
 * The id is at least 16 hexadecimal digits.
 */
void object_embed(struct object *object, const struct strbuf *device_code,
    const char *id);

/* Whether it has OpenMP code from clang, which calls LLVM's runtime. */
bool object_uses_openmp(const struct object *object);
/*
 * If so, make its omp_ calls go there too.  gcc's runtime may come first in the
 * link, and would tell every thread that it is number 0.
 */
void object_pin_openmp(struct object *object);

/* command.c */

/* Under --dryrun nothing starts, and the result is 0. */
pid_t command_start(const struct settings *settings,
    const struct strlist *command, const char *errors);
bool command_wants_colours(void);
bool command_finish(pid_t child, const struct strlist *command);
bool command_run(const struct settings *settings,
    const struct strlist *command);
/* The same for a compile, whose errors may be those of a missing feature. */
bool command_compile(const struct settings *settings, struct strlist *command);

/* toolchain.c */

enum pass {
	PASS_DEVICE,
	PASS_HOST,
	PASS_COUNT
};

/* The host's C++ compiler, which also links. */
void toolchain_host(const struct settings *settings, struct strlist *command);
/* A command, less its files and its goal, for a file that is not CUDA. */
struct strlist toolchain_plain(const struct settings *settings,
    enum input_kind kind, bool need_clang);
/* The same for one pass over a CUDA file. */
struct strlist toolchain_cuda(const struct settings *settings, enum pass pass);
/* The same for gcc's pass over one. */
struct strlist toolchain_gcc(const struct settings *settings);
/* A copy with which the preprocessor's output shows where the prelude ends. */
struct settings toolchain_mark_prelude(const struct settings *settings);
/* As in "12.2.0"; null if the host's compiler is not gcc. */
const char *toolchain_gcc_version(const struct settings *settings);
/* Differs between any two builds of it. */
const char *toolchain_gcc_build(const struct settings *settings);
/* Tell heddle/gnu_version.h the version. */
void toolchain_gnu_version(const struct settings *settings,
    struct strlist *command);
void toolchain_host_options(const struct settings *settings,
    struct strlist *command);
void toolchain_clean_environment(void);

/* editor.c */

void editor_print_configuration(const struct settings *settings);

/* includes.c */

/* A compiler that is being asked where it looks for headers. */
struct search {
	pid_t child;
	const char *log;
	struct strlist first_headers;
};

struct includes {
	struct strlist directories;   /* of the search for headers */
	struct strlist first_headers; /* named by -include */
	struct strlist anywhere;      /* named by __has_include */
	struct strlist names;	      /* all that were asked for */
};

/* The command is a compile's, less its files and its goal. */
struct search includes_start_search(const struct strlist *compile);
bool includes_add_search(struct includes *includes,
    const struct search *search);
/*
 * Add to the manifest the places where a new header would change what these
 * files include.  False if they cannot all be known, or have just changed.
 */
bool includes_watch(struct includes *includes, const struct strlist *files,
    const struct timespec *read_at, struct strbuf *manifest);

/* precompiled.c */

/* Where new precompiled headers go; null if nowhere. */
const char *precompiled_directory(const struct settings *settings);
/* Find or make the pass's precompiled header.  Null if there can be none. */
const char *precompiled_find(const struct settings *settings, enum pass pass);

/* compile.c */

/* Make the settings' kind of output, or else an object.  Null is stdout. */
bool compile_file(const struct settings *settings, const struct input *input,
    const char *output);

/* Precompile all that a CUDA file with these settings would need. */
bool compile_headers(const struct settings *settings);

/* dependencies.c */

/* Ask a compiler for a list of headers; add its future path to lists. */
void dependencies_request(const struct settings *settings,
    struct strlist *command, struct strlist *lists);
bool dependencies_write(const struct settings *settings, const char *source,
    const char *output, const struct strlist *lists);
/* For --manifest, which is left empty if no manifest can be sure. */
bool dependencies_write_manifest(const struct settings *settings,
    const struct search *search, const struct strlist *lists,
    const struct timespec *read_at);

/* device.c */

struct units {
	struct compiler_input *inputs;
	uint32_t *own_flags;
	size_t count;
	uint32_t flags; /* for the translation of them all */
};

/* Of enum image_unit_flag. */
uint32_t device_flags(const struct settings *settings);
void device_add_unit(struct units *units, const char *name, const void *bitcode,
    size_t size, uint32_t flags);
bool device_link_units(const struct settings *settings, struct units *units,
    const char *name, struct strbuf *image);
/* Add the units of a -dc object. */
bool device_unwrap(const struct object *object, struct units *units);
/* Make a module file of a file of PTX. */
bool device_compile_ptx(const struct settings *settings, const char *source,
    const char *output);
/* One file's bitcode: as an image, or in the form that -dc objects hold. */
bool device_translate(const struct settings *settings, const char *source,
    const struct strbuf *bitcode, struct strbuf *image);
struct strbuf device_wrap(const struct settings *settings,
    const struct strbuf *bitcode);
/* Whether any of these is a -dc object that no device link has served. */
bool device_link_needed(const struct objects *objects);
/* Write an object, or under -fatbin the bare image. */
bool device_link(const struct settings *settings, const struct objects *objects,
    const char *output);

/* cuobjdump.c */
bool cuobjdump(char **arguments);

/* instrument.c: the arguments are as image/probe.h says. */
bool instrument_image(char **arguments);

/* jit.c: the arguments are as image/message.h says. */
bool jit_serve(char **arguments);
/* What has been printed on standard error so far. */
struct strbuf jit_errors(void);
/* For the build: the arguments are libdevice's source and its bitcode file. */
bool jit_make_libdevice(char **arguments);

/* nvrtc.c */
enum verdict nvrtc_compile(const struct message *request,
    struct message *reply);

/* carrier.c: a unit as the text that clients take for PTX. */
struct strbuf carrier_write(const struct strbuf *bitcode, uint32_t flags,
    unsigned architecture);
/* Takes any other PTX too. */
bool carrier_read(const char *name, const char *text, struct units *units);
/* twin.c: if the image was compiled with -G, adds its twin to the object. */
bool twin_add(const struct settings *settings, const struct strbuf *image_bytes,
    struct object *object);

/* link.c */

/* These take settings whose sources have been replaced by their objects. */
bool link_program(const struct settings *settings, const char *output);
bool link_device(const struct settings *settings, const char *output);
bool link_archive(const struct settings *settings, const char *output);
/* What -v prints first, which CMake reads to find the toolkit. */
void link_print_configuration(void);

#endif
