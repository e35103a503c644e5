/*
 * nvcc's command line.  One row feeds the parser, the suggestions, --help and
 * the tests.  Rows with the id IGNORED have no meaning off NVIDIA's hardware,
 * or ask for what Heddle does anyway; rows with REFUSED cannot be honoured.
 *
 * X(id, long name, short name, argument, placeholder, help)
 */
#ifndef HEDDLE_DRIVER_OPTION_TABLE_H
#define HEDDLE_DRIVER_OPTION_TABLE_H

/* clang-format off */
#define OPTIONS_WITH_MEANING(X) \
	X(COMPILE, "compile", "c", NONE, "", "stop before linking") \
	X(DEVICE_C, "device-c", "dc", NONE, "", "-c with -rdc=true") \
	X(DEVICE_W, "device-w", "dw", NONE, "", "-c with -rdc=false") \
	X(DEVICE_LINK, "device-link", "dlink", NONE, "", \
	    "link the device code of -dc objects into one object") \
	X(NO_DEVICE_LINK, "no-device-link", "nodlink", NONE, "", \
	    "link without that step") \
	X(RDC, "relocatable-device-code", "rdc", BOOLEAN, "true|false", \
	    "let device code refer to other files") \
	X(LINK, "link", "link", NONE, "", "make a program (the default)") \
	X(SHARED, "shared", "shared", NONE, "", "make a shared library") \
	X(LIB, "lib", "lib", NONE, "", "make a static library") \
	X(FATBIN, "fatbin", "fatbin", NONE, "", \
	    "make a file for cudaLibraryLoadFromFile") \
	X(CUBIN, "cubin", "cubin", NONE, "", "the same, named .cubin") \
	X(PTX, "ptx", "ptx", NONE, "", "write the device code as PTX") \
	X(PREPROCESS, "preprocess", "E", NONE, "", "only preprocess") \
	X(RUN, "run", "run", NONE, "", "run the program after linking it") \
	X(RUN_ARGS, "run-args", "run-args", WORDS, "ARG,...", \
	    "with these arguments") \
	X(OUTPUT, "output-file", "o", ONE, "FILE", "name the result") \
	X(OUTPUT_DIRECTORY, "output-directory", "odir", ONE, "DIR", \
	    "put results that -o does not name here") \
	X(LANGUAGE, "x", "x", ONE, "c|c++|cu", "the language of all sources") \
	X(STANDARD, "std", "std", ONE, "c++NN", "the C++ standard (c++17)") \
	X(DEFINE, "define-macro", "D", MACROS, "NAME[=VALUE],...", \
	    "define macros") \
	X(UNDEFINE, "undefine-macro", "U", MACROS, "NAME,...", \
	    "undefine macros") \
	X(INCLUDE_PATH, "include-path", "I", PATHS, "DIR,...", \
	    "look here for headers") \
	X(SYSTEM_INCLUDE, "system-include", "isystem", PATHS, "DIR,...", \
	    "look here for system headers") \
	X(PRE_INCLUDE, "pre-include", "include", PATHS, "FILE,...", \
	    "include these first") \
	X(LIBRARY_PATH, "library-path", "L", PATHS, "DIR,...", \
	    "look here for libraries") \
	X(LIBRARY, "library", "l", PATHS, "NAME,...", "link these libraries") \
	X(CUDART, "cudart", "cudart", ONE, "static|shared|none", \
	    "how to link the runtime (static)") \
	X(OPTIMIZE, "optimize", "O", ONE, "LEVEL", \
	    "optimise host code; device code always is") \
	X(DEBUG, "debug", "g", NONE, "", "debug information for host code") \
	X(DEVICE_DEBUG, "device-debug", "G", NONE, "", \
	    "build device code for heddle debug, and do not optimise it") \
	X(DEVICE_OPTIMIZE, "dopt", "dopt", ONE, "on", "optimise despite -G") \
	X(PROFILE, "profile", "pg", NONE, "", "instrument host code for gprof") \
	X(FAST_MATH, "use_fast_math", "use_fast_math", NONE, "", \
	    "faster, less exact device math") \
	X(FMAD, "fmad", "fmad", BOOLEAN, "true|false", \
	    "fuse multiplies and adds in device code (true)") \
	X(ARCH, "gpu-architecture", "arch", ONE, "sm_XX", \
	    "choose __CUDA_ARCH__ (sm_80), and nothing else") \
	X(GENCODE, "generate-code", "gencode", ONE, "arch=...,code=...", \
	    "likewise") \
	X(DEFAULT_STREAM, "default-stream", "default-stream", ONE, \
	    "legacy|per-thread", "what stream 0 means") \
	X(LAMBDAS, "extended-lambda", "extended-lambda", NONE, "", \
	    "define __CUDACC_EXTENDED_LAMBDA__; such lambdas always work") \
	X(OLD_LAMBDAS, "expt-extended-lambda", "expt-extended-lambda", NONE, \
	    "", "the same") \
	X(CONSTEXPR, "expt-relaxed-constexpr", "expt-relaxed-constexpr", NONE, \
	    "", "define __CUDACC_RELAXED_CONSTEXPR__, likewise") \
	X(NO_EXCEPTIONS, "no-exceptions", "noeh", NONE, "", \
	    "no exceptions in host code") \
	X(TEMPLATE_DEPTH, "ftemplate-depth", "ftemplate-depth", ONE, "N", \
	    "how deep templates may nest") \
	X(HOST_COMPILER, "compiler-bindir", "ccbin", ONE, "PROGRAM|DIR", \
	    "what compiles C and C++ files, and links (g++)") \
	X(ARCHIVER, "archiver-binary", "arbin", ONE, "PROGRAM", \
	    "what -lib runs (ar)") \
	X(COMPILER_OPTIONS, "compiler-options", "Xcompiler", WORDS, \
	    "OPTION,...", "options for host code and the link") \
	X(LINKER_OPTIONS, "linker-options", "Xlinker", WORDS, "OPTION,...", \
	    "options for the linker") \
	X(ARCHIVE_OPTIONS, "archive-options", "Xarchive", WORDS, "OPTION,...", \
	    "options for the archiver") \
	X(FORWARD_COMPILER, "forward-unknown-to-host-compiler", \
	    "forward-unknown-to-host-compiler", NONE, "", \
	    "treat unknown options as -Xcompiler") \
	X(FORWARD_LINKER, "forward-unknown-to-host-linker", \
	    "forward-unknown-to-host-linker", NONE, "", \
	    "use unknown options in the link") \
	X(FORWARD, "forward-unknown-opts", "forward-unknown-opts", NONE, "", \
	    "both") \
	X(DEPEND, "generate-dependencies", "M", NONE, "", \
	    "only write a rule for make") \
	X(DEPEND_USER, "generate-nonsystem-dependencies", "MM", NONE, "", \
	    "the same, without system headers") \
	X(DEPEND_TOO, "generate-dependencies-with-compile", "MD", NONE, "", \
	    "-M while compiling") \
	X(DEPEND_USER_TOO, "generate-nonsystem-dependencies-with-compile", \
	    "MMD", NONE, "", "-MM while compiling") \
	X(DEPEND_OUTPUT, "dependency-output", "MF", ONE, "FILE", \
	    "write the rule here") \
	X(DEPEND_TARGET, "dependency-target-name", "MT", ONE, "TARGET", \
	    "the rule's target") \
	X(DEPEND_PHONY, "generate-dependency-targets", "MP", NONE, "", \
	    "add an empty rule for each header") \
	X(NO_WARNINGS, "disable-warnings", "w", NONE, "", "print no warnings") \
	X(WERROR, "Werror", "Werror", WORDS, "KIND,...", \
	    "make errors of all-warnings, reorder, deprecated-declarations") \
	X(WREORDER, "Wreorder", "Wreorder", NONE, "", \
	    "warn of member initialisers out of order") \
	X(WNO_DEPRECATED, "Wno-deprecated-declarations", \
	    "Wno-deprecated-declarations", NONE, "", \
	    "do not warn of deprecated names") \
	X(KEEP, "keep", "keep", NONE, "", \
	    "leave the OpenCL C as STEM.KERNEL.VARIANT.cl") \
	X(SAVE_TEMPS, "save-temps", "save-temps", NONE, "", "the same") \
	X(KEEP_DIRECTORY, "keep-dir", "keep-dir", ONE, "DIR", "leave it here") \
	X(OPTIONS_FILE, "options-file", "optf", PATHS, "FILE,...", \
	    "read options from these files") \
	X(PRECOMPILE, "precompile-headers", "precompile-headers", NONE, "", \
	    "speed up these options for every user (Heddle's own)") \
	X(MANIFEST, "manifest", "manifest", ONE, "FILE", \
	    "list what heddle run's cache must watch (Heddle's own)") \
	X(THROUGH_PTX, "through-ptx", "through-ptx", NONE, "", \
	    "translate what -ptx writes, to test both (Heddle's own)") \
	X(RESOURCE_USAGE, "resource-usage", "res-usage", NONE, "", \
	    "print each kernel's use of memory") \
	X(PTXAS_OPTIONS, "ptxas-options", "Xptxas", WORDS, "OPTION,...", \
	    "-v is --resource-usage; the rest have no effect") \
	X(CLANGD, "clangd", "clangd", NONE, "", \
	    "print a .clangd file for these options (Heddle's own)") \
	X(VERBOSE, "verbose", "v", NONE, "", "print each command") \
	X(DRY_RUN, "dryrun", "dryrun", NONE, "", "print them and run none") \
	X(LIST_CODE, "list-gpu-code", "code-ls", NONE, "", \
	    "list some values of -arch, as sm_XX") \
	X(LIST_ARCH, "list-gpu-arch", "arch-ls", NONE, "", \
	    "list them as compute_XX") \
	X(VERSION, "version", "V", NONE, "", "print the version") \
	X(HELP, "help", "h", NONE, "", "print this text")

/* X(long name, short name, what cannot be done) */
#define OPTIONS_REFUSED(X) \
	X("cuda", "cuda", "Heddle makes no host source") \
	X("optix-ir", "optix-ir", "Heddle has no OptiX") \
	X("ltoir", "ltoir", "-dc objects already hold IR") \
	X("compile-as-tools-patch", "astoolspatch", "use heddle check") \
	X("qpp-config", "qpp-config", "Heddle does not run on QNX") \
	X("relocatable-link", "r", "use -dlink, or -lib") \
	X("clean-targets", "clean", "remove the files with rm")

/* X(long name, short name, argument) */
#define OPTIONS_IGNORED(X) \
	X("Ofast-compile", "Ofc", ONE) \
	X("Wdefault-stream-launch", "Wdefault-stream-launch", NONE) \
	X("Wext-lambda-captures-this", "Wext-lambda-captures-this", NONE) \
	X("Wmissing-launch-bounds", "Wmissing-launch-bounds", NONE) \
	X("Wno-deprecated-gpu-targets", "Wno-deprecated-gpu-targets", NONE) \
	X("abi", "abi", ONE) \
	X("allow-unsupported-compiler", "allow-unsupported-compiler", NONE) \
	X("augment-host-linker-script", "aug-hls", NONE) \
	X("brief-diagnostics", "brief-diag", BOOLEAN) \
	X("cicc-options", "Xcicc", ONE) \
	X("compress-mode", "compress-mode", ONE) \
	X("cudadevrt", "cudadevrt", ONE) \
	X("cudafe-options", "Xcudafe", ONE) \
	X("dependency-drive-prefix", "ddp", ONE) \
	X("device-entity-has-hidden-visibility", \
	    "device-entity-has-hidden-visibility", BOOLEAN) \
	X("device-stack-protector", "device-stack-protector", BOOLEAN) \
	X("diag-error", "diag-error", ONE) \
	X("diag-suppress", "diag-suppress", ONE) \
	X("diag-warn", "diag-warn", ONE) \
	X("display-error-number", "err-no", NONE) \
	X("dlink-time-opt", "dlto", NONE) \
	X("dont-use-profile", "noprof", NONE) \
	X("drive-prefix", "dp", ONE) \
	X("entries", "e", ONE) \
	X("extensible-whole-program", "ewp", NONE) \
	X("extra-device-vectorization", "extra-device-vectorization", NONE) \
	X("fatbin-options", "Xfatbin", ONE) \
	X("fdevice-syntax-only", "fdevice-syntax-only", NONE) \
	X("fdevice-time-trace", "fdevice-time-trace", ONE) \
	X("force-cl-env-setup", "force-cl-env-setup", NONE) \
	X("frandom-seed", "frandom-seed", ONE) \
	X("ftemplate-backtrace-limit", "ftemplate-backtrace-limit", ONE) \
	X("ftz", "ftz", BOOLEAN) \
	X("gen-opt-lto", "gen-opt-lto", NONE) \
	X("generate-line-info", "lineinfo", NONE) \
	X("gpu-code", "code", ONE) \
	X("host-linker-script", "hls", ONE) \
	X("input-drive-prefix", "idp", ONE) \
	X("jobserver", "jobserver", NONE) \
	X("jump-table-density", "jtd", ONE) \
	X("keep-device-functions", "keep-device-functions", NONE) \
	X("libdevice-directory", "ldir", ONE) \
	X("lto", "lto", NONE) \
	X("m64", "m64", NONE) \
	X("machine", "m", MACHINE) \
	X("maxrregcount", "maxrregcount", ONE) \
	X("no-align-double", "no-align-double", NONE) \
	X("no-compress", "no-compress", NONE) \
	X("no-display-error-number", "no-err-no", NONE) \
	X("no-host-device-initializer-list", "nohdinitlist", NONE) \
	X("no-host-device-move-forward", "nohdmoveforward", NONE) \
	X("nvlink-options", "Xnvlink", ONE) \
	X("objdir-as-tempdir", "objtemp", NONE) \
	X("opencc-options", "Xopencc", ONE) \
	X("optimization-info", "opt-info", ONE) \
	X("prec-div", "prec-div", BOOLEAN) \
	X("prec-sqrt", "prec-sqrt", BOOLEAN) \
	X("relocatable-ptx", "reloc-ptx", NONE) \
	X("restrict", "restrict", NONE) \
	X("sanitize", "sanitize", ONE) \
	X("source-in-ptx", "src-in-ptx", NONE) \
	X("split-compile", "split-compile", ONE) \
	X("split-compile-extended", "split-compile-extended", ONE) \
	X("static-global-template-stub", \
	    "static-global-template-stub", BOOLEAN) \
	X("target-cpu-architecture", "target-cpu-arch", ONE) \
	X("target-directory", "target-dir", ONE) \
	X("threads", "t", ONE) \
	X("time", "time", ONE) \
	X("use-local-env", "use-local-env", NONE)
/* clang-format on */

#endif
