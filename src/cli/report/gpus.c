/*
 * The GPUs that heddle profile --gpu knows, by their makers' published figures.
 */
#include "config.h"

#include <ctype.h>
#include <string.h>

#include "cli/report/estimate.h"

/* clang-format off */
static const struct gpu gpus[] = {
	/*		      lanes for each SM	     KB in an SM  resident
	  name	    SMs  MHz  fp32 fp64 LSU tensor   L1  shared threads blocks
	  GB/s  L2 MB, checked */
	{"T4",       40, 1590,  64,  2, 16,  512,    96,  64,   1024, 16,
	  320,  4, false},
	{"L4",       58, 2040, 128,  2, 16,  512,   128, 100,   1536, 24,
	  300, 48, false},
	{"A100",    108, 1410,  64, 32, 32, 1024,   192, 164,   2048, 32,
	 1555, 40, false},
	{"H100",    132, 1980, 128, 64, 32, 2048,   256, 228,   2048, 32,
	 3350, 50, true},
	{"H200",    132, 1980, 128, 64, 32, 2048,   256, 228,   2048, 32,
	 4800, 50, false},
	{"RTX3060",  28, 1777, 128,  2, 16,  256,   128, 100,   1536, 16,
	  360,  3, false},
	{"RTX4090", 128, 2520, 128,  2, 16,  512,   128, 100,   1536, 24,
	 1008, 72, false},
};
/* clang-format on */

const struct gpu *
gpu_find(const char *name)
{
	struct strbuf plain = {0}, known = {0};

	strbuf_add_text(&plain, "");
	for (const char *at = name; *at; at++)
		if (isalnum((unsigned char)*at))
			strbuf_add(&plain, at, 1);
	for (size_t i = 0; i < COUNT_OF(gpus); i++) {
		if (strcasecmp(plain.data, gpus[i].name) == 0)
			return &gpus[i];
		strbuf_printf(&known, "%s%s", i ? ", " : "", gpus[i].name);
	}
	print_error("there is no GPU '%s'; the GPUs are %s", name, known.data);
	return NULL;
}
