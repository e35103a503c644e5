/* The name and the text of each of CUDA's errors. */
#include "config.h"

#include "runtime/base/base.h"

static const struct error {
	cudaError_t code;
	const char *name;
	const char *text;
} errors[] = {
#define X(name, value, text) {name, #name, text},
    __HEDDLE_ERRORS(X)
#undef X
};

static const struct error *
find_error(cudaError_t code)
{
	static const struct error unknown = {cudaErrorUnknown,
	    "unrecognized error code", "unrecognized error code"};

	for (size_t i = 0; i < RT_COUNT(errors); i++)
		if (errors[i].code == code)
			return &errors[i];
	return &unknown;
}

bool
rt_error_is_known(cudaError_t error)
{
	return find_error(error)->code == error;
}

const char *
rt_error_name(cudaError_t error)
{
	return find_error(error)->name;
}

const char *
rt_error_text(cudaError_t error)
{
	return find_error(error)->text;
}
