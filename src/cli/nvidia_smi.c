/*
 * The toolkit's nvidia-smi: the questions that build files and handouts ask,
 * answered about the OpenCL devices.
 */
#include "config.h"

#include <cuda_runtime_api.h>
#include <heddle.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"

enum field {
	FIELD_INDEX,
	FIELD_NAME,
	FIELD_UUID,
	FIELD_DRIVER,
	FIELD_CAPABILITY,
	FIELD_MEMORY,
	FIELD_DEVICES,
	FIELD_COUNT
};

static const struct {
	const char *name;
	const char *other_name;
	const char *label;
	const char *unit;
} fields[FIELD_COUNT] = {
    {"index", "index", "Index", NULL},
    {"name", "gpu_name", "Product Name", NULL},
    {"uuid", "gpu_uuid", "GPU UUID", NULL},
    {"driver_version", "driver_version", "Driver Version", NULL},
    {"compute_cap", "compute_cap", "Compute Capability", NULL},
    {"memory.total", "memory.total", "Total Memory", "MiB"},
    {"count", "count", "Attached GPUs", NULL},
};

struct request {
	bool list;
	bool details;
	bool header;
	bool units;
	const char *only; /* a device's index */
	enum field *columns;
	size_t column_count;
};

static const char usage[] =
    "Usage: nvidia-smi [-i INDEX] [-L | -q | --query-gpu=FIELD,... "
    "--format=csv[,noheader][,nounits]]\n"
    "Heddle's stand-in, which reports OpenCL devices.  The fields are index,\n"
    "name, uuid, driver_version, compute_cap, memory.total and count.\n";

static const char *
format_uuid(const cudaUUID_t *uuid)
{
	struct strbuf text = {0};

	strbuf_add_text(&text, "GPU");
	for (size_t i = 0; i < sizeof uuid->bytes; i++)
		strbuf_add_text(&text,
		    str_format("%s%02x",
			i == 0 || (i >= 4 && i <= 10 && i % 2 == 0) ? "-" : "",
			(unsigned char)uuid->bytes[i]));
	return text.data;
}

static bool
read_device(int index, int count, const char *values[FIELD_COUNT])
{
	struct heddleDeviceDescription d;
	struct cudaDeviceProp p;

	if (heddleDeviceDescribe(&d, index) != cudaSuccess ||
	    cudaGetDeviceProperties(&p, index) != cudaSuccess)
		return false;
	values[FIELD_INDEX] = str_format("%d", index);
	values[FIELD_NAME] = str_format("%s", d.name);
	values[FIELD_UUID] = format_uuid(&p.uuid);
	values[FIELD_DRIVER] = str_format("%s", d.driver);
	values[FIELD_CAPABILITY] = str_format("%d.%d", p.major, p.minor);
	values[FIELD_MEMORY] = str_format("%zu", d.memorySize >> 20);
	values[FIELD_DEVICES] = str_format("%d", count);
	return true;
}

static bool
add_columns(struct request *r, const char *names)
{
	char *rest = str_format("%s", names);

	for (const char *name; (name = strsep(&rest, ", "));) {
		enum field f = 0;

		if (!*name)
			continue;
		while (f < FIELD_COUNT && strcmp(name, fields[f].name) != 0 &&
		    strcmp(name, fields[f].other_name) != 0)
			f++;
		if (f == FIELD_COUNT)
			return print_error("OpenCL does not report '%s'", name);
		*APPEND(r->columns, r->column_count) = f;
	}
	return r->column_count > 0;
}

/* The value of NAME=VALUE or NAME VALUE, if that is the next argument. */
static const char *
take_value(char ***arguments, const char *name)
{
	const char *argument = **arguments;

	if (has_prefix(argument, name) && argument[strlen(name)] == '=')
		return argument + strlen(name) + 1;
	if (strcmp(argument, name) == 0 && (*arguments)[1])
		return *++*arguments;
	return NULL;
}

static bool
read_request(char **arguments, struct request *r)
{
	for (const char *value; *arguments; arguments++) {
		if (!strcmp(*arguments, "-L") ||
		    !strcmp(*arguments, "--list-gpus")) {
			r->list = true;
		} else if (!strcmp(*arguments, "-q") ||
		    !strcmp(*arguments, "--query")) {
			r->details = true;
		} else if ((value = take_value(&arguments, "-i")) ||
		    (value = take_value(&arguments, "--id"))) {
			r->only = value;
		} else if ((value = take_value(&arguments, "--format"))) {
			r->header = !strstr(value, "noheader");
			r->units = !strstr(value, "nounits");
		} else if ((value = take_value(&arguments, "--query-gpu"))) {
			if (!add_columns(r, value))
				return false;
		} else {
			return print_error("unknown option '%s'", *arguments);
		}
	}
	return true;
}

/* With no values, print the header. */
static void
print_row(const struct request *r, const char *const *values)
{
	for (size_t i = 0; i < r->column_count; i++) {
		enum field f = r->columns[i];

		printf("%s%s", i ? ", " : "",
		    values ? values[f] : fields[f].name);
		if (fields[f].unit && (r->units || !values))
			printf(values ? " %s" : " [%s]", fields[f].unit);
	}
	putchar('\n');
}

static void
print_device(const struct request *r, const char *const *values)
{
	if (r->column_count) {
		print_row(r, values);
	} else if (r->list) {
		printf("GPU %s: %s (UUID: %s)\n", values[FIELD_INDEX],
		    values[FIELD_NAME], values[FIELD_UUID]);
	} else if (r->details) {
		printf("GPU %s\n", values[FIELD_INDEX]);
		for (enum field f = FIELD_NAME; f < FIELD_DEVICES; f++)
			printf("    %-34s: %s%s%s\n", fields[f].label,
			    values[f], fields[f].unit ? " " : "",
			    fields[f].unit ? fields[f].unit : "");
	} else {
		printf("%3s  %8s MiB  %s\n", values[FIELD_INDEX],
		    values[FIELD_MEMORY], values[FIELD_NAME]);
	}
}

static void
print_heading(const struct request *r, int count)
{
	if (r->column_count && r->header)
		print_row(r, NULL);
	if (r->column_count || r->list)
		return;
	printf("%s on OpenCL    CUDA Version: %d.%d\n", PACKAGE_STRING,
	    CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10);
	if (r->details)
		printf("%-38s: %d\n", fields[FIELD_DEVICES].label, count);
	else
		printf("%3s  %12s  %s\n", "GPU", "Memory", "Name");
}

int
cli_nvidia_smi(char **arguments)
{
	struct request request = {.header = true, .units = true};
	bool found = false;

	if (*arguments &&
	    (!strcmp(*arguments, "-h") || !strcmp(*arguments, "--help"))) {
		fputs(usage, stdout);
		return EXIT_SUCCESS;
	}
	if (!read_request(arguments, &request)) {
		fputs(usage, stderr);
		return CLI_USAGE_ERROR;
	}

	int count = cli_count_devices();
	for (int i = 0; i < count; i++) {
		const char *values[FIELD_COUNT];

		if (!read_device(i, count, values) ||
		    (request.only &&
			strcmp(request.only, values[FIELD_INDEX]) != 0))
			continue;
		if (!found)
			print_heading(&request, count);
		found = true;
		print_device(&request, values);
	}
	if (!found && count)
		print_error("no such device");
	return found ? EXIT_SUCCESS : EXIT_FAILURE;
}
