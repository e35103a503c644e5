/*
 * Errors that come from a part of CUDA that Heddle lacks.
 *
 * The compiler knows only that a name is unknown, and says so for every use:
 *
 *   net.cu:9:2: error: unknown type name 'cudnnRNNDescriptor_t'
 *
 * The user should read the cause instead, once:
 *
 *   net.cu:9:2: error: cuDNN is not supported by Heddle: 'cudnnRNNDescriptor_t'
 *
 * CUDA's names go by their prefixes, so a short table knows them all.
 */
#include "config.h"

#include <ctype.h>
#include <fnmatch.h>
#include <glob.h>
#include <string.h>

#include "driver/dialect/dialect.h"

#define REFUSAL "not supported by Heddle"
#define CCCL_ADVICE \
	"for CUDA 12's, run: micromamba create -p ~/.local/share/heddle/cccl " \
	"-c conda-forge cccl=2.8"

enum extent {
	LACKS_ALL,
	LACKS_SOME /* so an unknown name may also be the user's mistake */
};

/* The first row that matches counts.  Patterns are the shell's. */
static const struct feature {
	const char *name;
	enum extent extent;
	const char *names;
	const char *headers;
} features[] = {
    {"cuDNN", LACKS_ALL, "cudnn[A-Z]* CUDNN_*", "cudnn_*.h"},
    {"NCCL", LACKS_ALL, "nccl[A-Z]* NCCL_*", "nccl_*.h"},
    {"NPP", LACKS_ALL, "npp[A-Z]* npp[is][A-Z]* Npp* NPP_* NPPI_*",
	"npp[is]*.h nppcore.h nppdefs.h"},
    {"NVSHMEM", LACKS_ALL, "", "nvshmem*.h"},
    {"nvJPEG", LACKS_ALL, "", "nvjpeg*.h"},
    {"nvGRAPH", LACKS_ALL, "", "nvgraph.h"},
    {"cuTENSOR", LACKS_ALL, "", "cutensor*.h"},
    {"cuSPARSELt", LACKS_ALL, "", "cusparseLt.h"},
    {"cuFile", LACKS_ALL, "", "cufile.h"},
    {"CUPTI", LACKS_ALL, "", "cupti*.h nvperf_*.h"},
    {"OptiX", LACKS_ALL, "", "optix*.h"},
    {"TensorRT", LACKS_ALL, "", "NvInfer*.h"},
    {"video coding", LACKS_ALL, "", "nvcuvid.h cuviddec.h nvEncodeAPI.h"},
    {"linking at run time", LACKS_ALL, "",
	"nvJitLink.h nvFatbin.h nvPTXCompiler.h"},
    {"BLAS on several GPUs", LACKS_ALL, "", "cublasXt.h nvblas.h"},
    {"4- and 6-bit floating point", LACKS_ALL, "", "cuda_fp[46].h*"},
    {"EGL interop", LACKS_ALL, "cudaEgl* cudaEGL* cudaGraphicsEGL*",
	"cudaEGL*.h"},
    {"VDPAU interop", LACKS_ALL, "", "cuda_vdpau_interop.h cudaVDPAU*.h"},
    {"Direct3D interop", LACKS_ALL, "", "cuda_d3d*_interop.h cudaD3D*.h"},
    {"OpenGL interop through the driver API", LACKS_ALL,
	"cuGL[A-Z]* cuGraphics[A-Z]*", ""},
    {"launching thread block clusters", LACKS_ALL,
	"this_cluster cluster_group __cluster*", ""},
    {"mipmapping", LACKS_ALL, "cuda*Mipmapped*", ""},
    {"cuBLAS", LACKS_SOME, "cublas[A-Z]* CUBLAS_* CUBLASLT_*", "cublas*.h"},
    {"cuRAND", LACKS_SOME, "curand[A-Z_]* CURAND_*", "curand_*.h"},
    {"cuFFT", LACKS_SOME, "cufft[A-Z]* CUFFT_*", "cufft[dM]*.h* cudalibxt.h"},
    {"cuSOLVER", LACKS_SOME, "cusolver[A-Z]* CUSOLVER_* syevjInfo_t",
	"cusolver[A-Z]*.h"},
    {"cuSPARSE", LACKS_SOME, "cusparse[A-Z]* CUSPARSE_*", ""},
    {"NVML", LACKS_SOME, "nvml[A-Z]* NVML_*", ""},
    {"NVRTC", LACKS_SOME, "nvrtc[A-Z]* NVRTC_*", ""},
    {"NVTX", LACKS_SOME, "nvtx[A-Z]* NVTX_*", "nvtx3/* nvToolsExt*.h"},
    {"the driver API", LACKS_SOME,
	"cuCtx* cuDevice* cuEvent* cuFunc* cuGraph* cuGreen* cuIpc* "
	"cuKernel* cuLaunch* cuLibrary* cuLink* cuMem* cuModule* "
	"cuMulticast* cuArray* cuOccupancy* cuPointer* cuStream* cuSurf* "
	"cuTex* cuTensorMap* CU_* CUDA_ERROR_* CUmem* CUtensorMap*",
	"cuda*Typedefs.h"},
    /* Not cuda*: programs have their own cudaStatus and cudaCheck. */
    {"the runtime API", LACKS_SOME,
	"cudaArray?* cudaCtx?* cudaDevAttr?* cudaDevice?* cudaError[A-Z]* "
	"cudaEvent?* cudaExternal?* cudaFunc?* cudaGet?* cudaGraph?* "
	"cudaHost?* cudaImport?* cudaIpc?* cudaKernel?* cudaLaunch?* "
	"cudaLibrary?* cudaLimit?* cudaMem?* cudaOcc?* cudaRes[A-Z]* "
	"cudaResource?* cudaStream?* cudaUserObject*",
	"crt/*.h* cuda_awbarrier*.h cooperative_groups/* sm_[0-9]*.h*"},
    {"the device functions", LACKS_SOME, "__nv_* __h[a-z2]* __v[a-z]*[24]", ""},
};

/* How clang and gcc say that a name is unknown.  It is the first in quotes. */
static const char *const unknown_name[] = {"undeclared", "unknown type name",
    "no member named", "no type named", "no template named", "was not declared",
    "has not been declared", "does not name a", "is not a member of",
    "implicit declaration"};

static bool
matches(const char *patterns, const char *text)
{
	char *rest = str_format("%s", patterns);

	for (const char *pattern; (pattern = strsep(&rest, " "));)
		if (*pattern && fnmatch(pattern, text, 0) == 0)
			return true;
	return false;
}

static const struct feature *
find_feature(const char *text, bool is_header)
{
	for (size_t i = 0; text && i < COUNT_OF(features); i++)
		if (matches(is_header ? features[i].headers : features[i].names,
			text))
			return &features[i];
	return NULL;
}

static bool
is_word_byte(char byte)
{
	return isalnum((unsigned char)byte) || byte == '_';
}

static const char *
missing_name(const char *error)
{
	static const char curly[] = "\xe2\x80\x98"; /* gcc's, in UTF-8 */
	const char *name = strstr(error, curly);
	bool unknown = false;
	size_t length = 0;

	for (size_t i = 0; i < COUNT_OF(unknown_name); i++)
		unknown |= strstr(error, unknown_name[i]) != NULL;
	if (!unknown || (!name && !strchr(error, '\'')))
		return NULL;
	name = name ? name + strlen(curly) : strchr(error, '\'') + 1;
	while (is_word_byte(name[length]))
		length++;
	return str_copy(name, length);
}

static const char *
missing_header(const char *error)
{
	const char *end = strstr(error, "' file not found");

	if (end && *error == '\'')
		return str_copy(error + 1, (size_t)(end - error) - 1);
	end = strstr(error, ": No such file or directory");
	return end ? str_copy(error, (size_t)(end - error)) : NULL;
}

static bool
has_word(const char *text, const char *word)
{
	for (const char *p = text; (p = strstr(p, word)); p++)
		if ((p == text || !is_word_byte(p[-1])) &&
		    !is_word_byte(p[strlen(word)]))
			return true;
	return false;
}

static bool
is_in_our_headers(const char *name)
{
	static const char *const patterns[] = {"*.h", "*/*.h", "*/*/*.h"};
	bool found = false;

	for (size_t i = 0; !found && i < COUNT_OF(patterns); i++) {
		glob_t headers = {0};
		struct strbuf text;

		glob(str_format("%s/include/%s", toolkit_directory(),
			 patterns[i]),
		    0, NULL, &headers);
		for (size_t j = 0; !found && j < headers.gl_pathc; j++)
			found = file_read(headers.gl_pathv[j], &text) &&
			    has_word(text.data, name);
		globfree(&headers);
	}
	return found;
}

/* What one error says about a feature. */
struct finding {
	const char *feature; /* null if it is about none */
	const char *message; /* null if the compiler's own is right */
	bool is_certain;
	const char *advice;
};

static unsigned cccl_version;

void
missing_set_cccl(const struct cccl *cccl)
{
	cccl_version = cccl->version;
}

/* Whether the error is one that another version of CCCL might not give. */
static bool
may_depend_on_cccl(const struct diagnostic *d)
{
	static const char *const marks[] = {"'thrust'", "'cub'", "'cuda'",
	    "'thrust::", "'cub::", "'cuda::", "\x98thrust", "\x98\x63ub\xe2"};
	bool named = false;

	for (size_t i = 0; i < COUNT_OF(marks); i++)
		named |= strstr(d->error, marks[i]) != NULL;
	if (strstr(d->error, "decompose") ||
	    strstr(d->error, "thrust::detail::cons") || /* the old tuple */
	    has_prefix(d->error, "no matching"))
		return cccl_version < CCCL_EXPECTED &&
		    (named || strstr(d->text.data, "/thrust/") ||
			strstr(d->text.data, "/cub/"));
	if (cccl_version >= CCCL_EXPECTED && strchr(d->error, '<'))
		return false; /* the names that went were not in templates */
	return named && missing_name(d->error);
}

static struct finding
examine_cccl(const struct diagnostic *d, const char *header)
{
	const char *version = str_format("%u.%u", cccl_version / 100000,
	    cccl_version / 100 % 1000);
	const char *glue = has_suffix(d->error, "?") ? "" : ";";

	if (header ? !matches("thrust/* cub/* cuda/* nv/*", header)
		   : !cccl_version || !may_depend_on_cccl(d))
		return (struct finding){0};
	if (!cccl_version)
		return (struct finding){"CCCL",
		    str_format(
			"'%s' is part of CCCL (Thrust, CUB and libcu++), "
			"and Heddle found none for this C++ standard",
			header),
		    true, CCCL_ADVICE};
	if (cccl_version < CCCL_EXPECTED)
		return (struct finding){"CCCL",
		    str_format("%s%s this may need a newer CCCL (Thrust, CUB "
			       "and libcu++) than the %s that Heddle found",
			d->error, glue, version),
		    header != NULL, CCCL_ADVICE};
	if (cccl_version < CCCL_THIRD)
		return (struct finding){0};
	return (struct finding){"CCCL",
	    str_format("%s%s this may need an older CCCL than the %s that "
		       "Heddle found",
		d->error, glue, version),
	    false, CCCL_ADVICE};
}

/* A header has refused a name, in its own words. */
static struct finding
read_refusal(const char *error)
{
	const char *why = strstr(error, "unavailable: ");
	const char *start = why ? strchr(why, ' ') + 1 : error;
	const char *end = strstr(start, " is " REFUSAL);

	return (struct finding){end ? str_copy(start, (size_t)(end - start))
				    : start,
	    error, true, NULL};
}

static struct finding
examine(const struct diagnostic *d)
{
	const char *error = d->error;

	if (strstr(error, REFUSAL))
		return read_refusal(error);

	const char *header = missing_header(error);
	const char *name = header ? header : missing_name(error);
	const struct feature *feature = find_feature(name, header);

	if (!feature)
		return examine_cccl(d, header);
	if (!header && is_in_our_headers(name)) /* an #include was forgotten */
		return (struct finding){feature->name, NULL, false, NULL};
	if (feature->extent == LACKS_ALL)
		return (struct finding){feature->name,
		    str_format("%s is " REFUSAL ": '%s'", feature->name, name),
		    true, NULL};
	return (struct finding){feature->name,
	    str_format("%s%s if it is part of %s, that part is " REFUSAL, error,
		has_suffix(error, "?") ? "" : ";", feature->name),
	    false, NULL};
}

/* The source that the compiler quoted for the error, with its marks. */
static void
print_quotation(const struct diagnostic *d)
{
	char *rest = str_format("%s", d->text.data);
	bool started = false;

	for (const char *line; (line = strsep(&rest, "\n"));) {
		if (line[strspn(line, " 0123456789")] == '|') {
			fprintf(stderr, "%s\n", line);
			started = true;
		} else if (started) {
			return;
		}
	}
}

/* All that the compiler said after the error's own line. */
static const char *
details(const struct diagnostic *d)
{
	const char *heading = strstr(d->text.data, "error: ");
	const char *end = heading ? strchr(heading, '\n') : NULL;

	return end ? end + 1 : "";
}

static void
print_finding(const struct diagnostic *d, const struct finding *found)
{
	const struct location *at =
	    d->in_user_code.file ? &d->in_user_code : &d->location;

	fprintf(stderr, "%s:%zu:%zu: error: %s\n", at->file, at->line,
	    at->column, found->message);
	if (!found->is_certain)
		fputs(details(d), stderr);
	else if (at->line == d->location.line &&
	    !strcmp(at->file, d->location.file))
		print_quotation(d);
	if (found->advice)
		fprintf(stderr, "%s: note: %s\n", own_name, found->advice);
}

bool
missing_report(const struct diagnostics *diagnostics, struct strlist *printed)
{
	struct strlist forgotten = {0};
	bool certain = false;

	for (size_t i = 0; i < diagnostics->count; i++) {
		const struct diagnostic *d = &diagnostics->items[i];

		if (!d->error || !d->location.file)
			continue;

		struct finding found = examine(d);
		if (!found.feature || strlist_has(&forgotten, found.feature))
			continue;
		if (!found.message) {
			strlist_add(&forgotten, found.feature);
			continue;
		}
		if (!strlist_has(printed, found.feature))
			print_finding(d, &found);
		STRLIST_ADD(printed, found.feature, d->heading);
		certain |= found.is_certain;
	}
	return certain;
}
