/*
 * The command lines of clang and of the host's compiler.
 *
 * clang compiles the device's side of a CUDA file.  The host's compiler takes the
 * other side and C and C++ files, and links, as it does under nvcc.
 */
#include "config.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "compiler/compiler.h"
#include "driver/dialect/dialect.h"
#include "driver/driver.h"

/* Line tables, by which heddle check names the line of a cudaMalloc. */
#define HOST_LINES "-g1"

/* What nvcc takes without a word. */
static const char *const leniency[] = {"-Wno-register",
    "-Wno-deprecated-register", "-Wno-c++11-narrowing",
    "-Wno-reserved-user-defined-literal", "-Wno-invalid-source-encoding",
    "-Wno-vla-cxx-extension", "-Wno-cuda-compat", "-Wno-unknown-cuda-version",
    "-Wno-unknown-warning-option", "-Wno-ignored-optimization-argument",
    "-Wno-unused-command-line-argument", "-Wno-error=non-pod-varargs",
    "-Wno-error=enum-constexpr-conversion", "-Wno-dynamic-exception-spec",
    "-Wno-missing-template-arg-list-after-template-kw", "-Wno-pass-failed",
    "-Wno-parentheses", "-Wno-dangling-else", "-Wno-switch",
    "-Wno-duplicate-decl-specifier", "-Wno-error=return-mismatch",
    "-Wno-gnu-folding-constant", "-Wno-invalid-constexpr",
    "-Wno-error=address-of-temporary",
    "-Wno-implicit-const-int-float-conversion", "-fno-strict-return", NULL};

/* Host options that change what a file means, so both passes need them. */
static const char *const shared_prefixes[] = {"-D", "-U", "-i", "-Wp,", "-Wno-",
    "-w", "-march=", "-mavx", "-msse", "-mfma", "-pthread", "-fsigned-char",
    "-funsigned-char", "-fshort-", "-fpack-struct", "-fms-extensions",
    "-fno-exceptions", "-fexceptions", "-fno-rtti", "-ftemplate-",
    "-fconstexpr-", "-fdiagnostics-", "--sysroot", "--gcc-"};

void
toolchain_clean_environment(void)
{
	static const char *const variables[] = {"CPATH", "C_INCLUDE_PATH",
	    "CPLUS_INCLUDE_PATH", "LIBRARY_PATH"};
	/* heddle env names it, but we choose by the C++ standard. */
	struct cccl cccl = cccl_find(true);

	for (size_t i = 0; i < COUNT_OF(variables); i++) {
		const char *value = getenv(variables[i]);
		char *rest = value ? str_format("%s", value) : NULL;
		struct strbuf kept = {0};

		for (const char *entry; (entry = strsep(&rest, ":"));)
			if (!toolkit_is_foreign(entry) &&
			    !strlist_has(&cccl.directories, entry))
				strbuf_add_text(&kept,
				    str_format(":%s", entry));
		if (kept.data)
			setenv(variables[i], kept.data + 1, 1);
		else
			unsetenv(variables[i]);
	}
}

void
toolchain_host(const struct settings *settings, struct strlist *command)
{
	const char *chosen = settings->host_compiler;

	if (chosen && file_is_directory(chosen))
		strlist_add(command, str_format("%s/g++", chosen));
	else if (chosen && *chosen)
		strlist_add(command, chosen);
	else if (process_exists("g++"))
		strlist_add(command, "g++");
	else
		STRLIST_ADD(command, HEDDLE_CLANG, "--driver-mode=g++");
}

/* MPI's compilers are wrappers, and -show says what they would add. */
static void
add_wrapper_options(const struct settings *settings, struct strlist *command)
{
	static struct strbuf shown;
	struct strlist words = {0};

	if (!settings->host_compiler ||
	    !has_prefix(path_base(settings->host_compiler), "mpi"))
		return;
	if (!shown.data) {
		const char *output = process_temporary("wrapper");
		struct strlist query = {0};

		STRLIST_ADD(&query, settings->host_compiler, "-show");
		process_wait(process_start(&query, output, NULL));
		file_read(output, &shown);
	}
	strlist_add_words(&words, shown.data);
	for (size_t i = 0; i < words.count; i++) {
		if (has_prefix(words.items[i], "-I"))
			STRLIST_ADD(command, "-isystem", words.items[i] + 2);
		else if (has_prefix(words.items[i], "-D"))
			strlist_add(command, words.items[i]);
	}
}

static void
add_preprocessor(const struct settings *settings, struct strlist *command)
{
	STRLIST_ADD(command, "-D__NVCC__", "-D__HEDDLE__",
	    ("-D__CUDACC_VER_MAJOR__=" NVCC_MAJOR),
	    ("-D__CUDACC_VER_MINOR__=" NVCC_MINOR),
	    ("-D__CUDACC_VER_BUILD__=" NVCC_BUILD), "-isystem",
	    str_format("%s/include", toolkit_directory()));
	strlist_extend(command, &settings->preprocessor);
	for (size_t i = 0; i < settings->pre_includes.count; i++)
		STRLIST_ADD(command, "-include",
		    settings->pre_includes.items[i]);
}

struct strlist
toolchain_plain(const struct settings *settings, enum input_kind kind,
    bool need_clang)
{
	struct strlist command = {0};

	if (need_clang) {
		strlist_add(&command, HEDDLE_CLANG);
		strlist_add_array(&command, leniency);
		add_wrapper_options(settings, &command);
	} else {
		toolchain_host(settings, &command);
	}
	if (kind != INPUT_ASSEMBLY)
		STRLIST_ADD(&command, "-x", kind == INPUT_C ? "c" : "c++");
	if (kind != INPUT_ASSEMBLY)
		strlist_add(&command, HOST_LINES);
	if (kind == INPUT_CXX && settings->standard)
		strlist_add(&command,
		    str_format("-std=%s", settings->standard));
	add_preprocessor(settings, &command);
	strlist_extend(&command, &settings->host_options);
	return command;
}

void
toolchain_host_options(const struct settings *settings, struct strlist *command)
{
	for (size_t i = 0; i < settings->host_options.count; i++) {
		const char *option = settings->host_options.items[i];

		/* We patch the object, so it has to be whole machine code. */
		if (has_prefix(option, "-flto") ||
		    has_prefix(option, "-gsplit-dwarf"))
			continue;
		/* A standard of C, which settings_read leaves for C files. */
		if (has_prefix(option, "-std="))
			continue;
		/* gcc's own spelling of an option for the link. */
		if (strcmp(option, "-export-dynamic") != 0)
			strlist_add(command, option);
	}
}

static void
add_device_options(const struct settings *settings, struct strlist *command)
{
	struct strlist host = {0};
	bool wanted = false;

	STRLIST_ADD(command, "--cuda-device-only", "--cuda-feature=+ptx70",
	    "-U__CUDA_ARCH__",
	    str_format("-D__CUDA_ARCH__=%u0", settings->architecture),
	    "-Xclang", "-default-function-attr", "-Xclang",
	    str_format(COMPILER_ARCHITECTURE_ATTRIBUTE "=%u",
		settings->architecture),
	    "-O2", "-Xclang", "-disable-llvm-passes", "-gline-tables-only",
	    "-fdebug-compilation-dir=.", "-fno-discard-value-names",
	    "-fno-strict-aliasing", "-fno-strict-float-cast-overflow",
	    "-emit-llvm");
	/* As the host's is, on ARM.  clang 19 would make the device's signed. */
	if (CHAR_MIN == 0)
		strlist_add(command, "-funsigned-char");
	/* Without the second, clang drops the variables of optimised code. */
	if (!settings->device_optimize)
		STRLIST_ADD(command, "-g", "--cuda-noopt-device-debug");
	/* Under -G, nvcc fuses nothing. */
	if (!settings->fuse || !settings->device_optimize)
		strlist_add(command, "-ffp-contract=off");

	toolchain_host_options(settings, &host);
	for (size_t i = 0; i < host.count; i++) {
		const char *option = host.items[i];

		/* A word with no dash is the value of the option before it. */
		wanted &= *option != '-';
		for (size_t j = 0; j < COUNT_OF(shared_prefixes); j++)
			wanted |= has_prefix(option, shared_prefixes[j]);
		if (wanted)
			strlist_add(command, option);
	}
}

static const char *
cuda_standard(const struct settings *settings)
{
	const char *standard = settings->standard;

	if (!standard)
		return "-std=gnu++17";
	/* Our headers need C++11, which takes nearly all of C++03. */
	if (has_suffix(standard, "03") || has_suffix(standard, "98"))
		return "-std=gnu++11";
	return str_format("-std=%s", standard);
}

/* What every pass over a CUDA file sees. */
static void
add_cuda_language(const struct settings *settings, struct strlist *command)
{
	STRLIST_ADD(command, cuda_standard(settings), "-D__CUDACC__",
	    str_format("-D__CUDA_ARCH_LIST__=%u0", settings->architecture),
	    "-include", "cuda_runtime.h");
	if (settings->relocatable)
		strlist_add(command, "-D__CUDACC_RDC__");
	if (settings->fast_math)
		strlist_add(command, "-D__USE_FAST_MATH__");
	if (settings->device_debug)
		strlist_add(command, "-D__CUDACC_DEBUG__");
	add_preprocessor(settings, command);
}

struct strlist
toolchain_gcc(const struct settings *settings)
{
	static const char *const known[] = {"-Werror", "-Wreorder",
	    "-Werror=reorder", "-Werror=deprecated-declarations"};
	struct strlist command = {0};

	toolchain_host(settings, &command);
	STRLIST_ADD(&command, "-D__CUDA__", "-D__HEDDLE_EXPANDING",
	    "-D__HEDDLE_GCC_PASS", "-fno-canonical-system-headers",
	    "-Wno-psabi", HOST_LINES);
	add_cuda_language(settings, &command);
	for (size_t i = 0; i < COUNT_OF(known); i++)
		if (strlist_has(&settings->warnings, known[i]))
			strlist_add(&command, known[i]);
	toolchain_host_options(settings, &command);
	return command;
}

struct settings
toolchain_mark_prelude(const struct settings *settings)
{
	struct settings marked = *settings;

	marked.pre_includes = (struct strlist){0};
	strlist_add(&marked.pre_includes,
	    str_format("%s/include/" EXPANSION_FIRST_HEADER,
		toolkit_directory()));
	strlist_extend(&marked.pre_includes, &settings->pre_includes);
	return marked;
}

/* The first line that the host's compiler prints for this option. */
static const char *
ask_host(const struct settings *settings, const char *option)
{
	const char *output = process_temporary("answer");
	struct strlist query = {0};
	struct strbuf answer;

	toolchain_host(settings, &query);
	strlist_add(&query, option);
	if (access(query.items[0], X_OK) == 0 || process_exists(query.items[0]))
		process_wait(process_start(&query, output, "/dev/null"));
	file_read(output, &answer);
	return str_copy(answer.data, strcspn(answer.data, "\n"));
}

/* Only gcc has this option, from release 7. */
const char *
toolchain_gcc_version(const struct settings *settings)
{
	static const char *version;

	if (!version)
		version = ask_host(settings, "-dumpfullversion");
	return *version && !version[strspn(version, "0123456789.")] ? version
								    : NULL;
}

const char *
toolchain_gcc_build(const struct settings *settings)
{
	static const char *build;

	if (!build)
		build = file_version(
		    ask_host(settings, "-print-prog-name=cc1plus"));
	return build;
}

void
toolchain_gnu_version(const struct settings *settings, struct strlist *command)
{
	static const char *const parts[] = {"MAJOR", "MINOR", "PATCH"};
	const char *version = toolchain_gcc_version(settings);
	char *rest = version ? str_format("%s.0.0", version) : NULL;

	for (size_t i = 0; rest && i < COUNT_OF(parts); i++)
		strlist_add(command,
		    str_format("-D__HEDDLE_GCC_%s=%s", parts[i],
			strsep(&rest, ".")));
}

struct strlist
toolchain_cuda(const struct settings *settings, enum pass pass)
{
	struct strlist command = {0};

	/* The SDK version selects the launch and registration calls. */
	STRLIST_ADD(&command, HEDDLE_CLANG, "-x", "cuda", "-nocudainc",
	    "-nocudalib", "--cuda-path=/nonexistent",
	    "--rocm-path=/nonexistent", "--cuda-gpu-arch=sm_80", "-Xclang",
	    "-target-sdk-version=12.0", "-Xclang",
	    "-fcuda-allow-variadic-functions", "-ferror-limit=100",
	    "-idirafter", str_format("%s/openmp", toolkit_directory()));
	strlist_add_array(&command, leniency);
	/*
	 * With C++20's modules, which nvcc lacks, clang 19 takes the host's and
	 * the device's overloads in a precompiled header for one function.
	 */
	STRLIST_ADD(&command, "-Xclang", "-fno-cxx-modules");
	/* From clang 20, the other leaves -fgpu-rdc's kernels unregistered. */
	strlist_add(&command, "--no-offload-new-driver");
	/* Later releases name some templates as gcc does not. */
	strlist_add(&command, "-fclang-abi-compat=17");
	if (settings->relocatable)
		strlist_add(&command, "-fgpu-rdc");
	add_cuda_language(settings, &command);
	add_wrapper_options(settings, &command);
	strlist_extend(&command, &settings->warnings);

	if (pass == PASS_DEVICE) {
		add_device_options(settings, &command);
	} else {
		/* clang makes more of overflow than gcc does. */
		STRLIST_ADD(&command, "--cuda-host-only",
		    "-fno-strict-overflow", HOST_LINES);
		toolchain_host_options(settings, &command);
	}
	return command;
}
