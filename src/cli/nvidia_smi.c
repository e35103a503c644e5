/*
 * The toolkit's nvidia-smi: the questions that build files and handouts ask,
 * answered about the OpenCL devices.
 */
#include "config.h"

#include <cuda_runtime_api.h>
#include <heddle.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "cli/cli.h"

enum field {
	FIELD_INDEX,
	FIELD_NAME,
	FIELD_UUID,
	FIELD_DRIVER,
	FIELD_CAPABILITY,
	FIELD_MEMORY,
	FIELD_USED,
	FIELD_FREE,
	FIELD_DEVICES,
	FIELD_TIME,
	FIELD_MISSING, /* any that NVIDIA's has, and OpenCL does not report */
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
    {"memory.used", "memory.used", "Used Memory", "MiB"},
    {"memory.free", "memory.free", "Free Memory", "MiB"},
    {"count", "count", "Attached GPUs", NULL},
    {"timestamp", "timestamp", "Timestamp", NULL},
    {"", "", "", NULL},
};

#define MISSING "[N/A]"

/* How the names of NVIDIA's other fields begin. */
static const char *const missing_fields[] = {"clocks", "compute_mode",
    "display_", "ecc.", "fan.", "gpu_bus_id", "gpu_serial", "memory.reserved",
    "mig.", "pci", "persistence_mode", "power.", "pstate", "serial",
    "temperature.", "utilization.", "vbios_version"};

struct column {
	enum field field;
	const char *name;
};

struct request {
	bool list;
	bool details;
	bool header;
	bool units;
	const char *only;  /* devices' indices or UUIDs, with commas */
	const char *parts; /* of the details, with commas; null for all */
	double interval;   /* in seconds, if it repeats */
	struct column *columns;
	size_t column_count;
};

static const char usage[] =
    "Usage: nvidia-smi [-i INDEX,...] [-l [SECONDS] | -lms MILLISECONDS]\n"
    "    [-L | -q [-d PART,...] | --query-gpu=FIELD,... "
    "--format=csv[,noheader][,nounits]]\n"
    "Heddle's stand-in, which reports OpenCL devices.  The fields are index,\n"
    "name, uuid, driver_version, compute_cap, memory.total, memory.used,\n"
    "memory.free, count and timestamp.  Others are " MISSING ".\n";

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

static const char *
timestamp(void)
{
	struct timespec now;
	struct tm parts;
	char text[32];

	clock_gettime(CLOCK_REALTIME, &now);
	strftime(text, sizeof text, "%Y/%m/%d %T",
	    localtime_r(&now.tv_sec, &parts));
	return str_format("%s.%03ld", text, now.tv_nsec / 1000000);
}

static bool
read_device(int index, int count, const char *values[FIELD_COUNT])
{
	struct heddleDeviceDescription d;
	struct cudaDeviceProp p;
	size_t available;

	if (heddleDeviceDescribe(&d, index) != cudaSuccess ||
	    cudaGetDeviceProperties(&p, index) != cudaSuccess)
		return false;
	values[FIELD_INDEX] = str_format("%d", index);
	values[FIELD_NAME] = str_format("%s", d.name);
	values[FIELD_UUID] = format_uuid(&p.uuid);
	values[FIELD_DRIVER] = str_format("%s", d.driver);
	values[FIELD_CAPABILITY] = str_format("%d.%d", p.major, p.minor);
	values[FIELD_MEMORY] = str_format("%zu", d.memorySize >> 20);
	/* OpenCL does not tell what other programs use. */
	values[FIELD_USED] = values[FIELD_FREE] = values[FIELD_MISSING] =
	    MISSING;
	if (cudaSetDevice(index) == cudaSuccess &&
	    cudaMemGetInfo(&available, NULL) == cudaSuccess) {
		values[FIELD_FREE] = str_format("%zu", available >> 20);
	}
	values[FIELD_TIME] = timestamp();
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
		for (size_t i = 0; i < COUNT_OF(missing_fields); i++)
			if (has_prefix(name, missing_fields[i]))
				f = FIELD_MISSING;
		if (f == FIELD_COUNT)
			return print_error("there is no field '%s'", name);
		*APPEND(r->columns, r->column_count) = (struct column){f,
		    f == FIELD_MISSING ? name : fields[f].name};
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
read_interval(struct request *r, const char *text, double unit)
{
	char *end;

	r->interval = unit * strtod(text, &end);
	return (!*end && r->interval > 0 && r->interval < 1e9) ||
	    print_error("'%s' is not an interval", text);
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
		} else if ((value = take_value(&arguments, "-d")) ||
		    (value = take_value(&arguments, "--display"))) {
			r->parts = value;
		} else if ((!strcmp(*arguments, "-l") ||
			       !strcmp(*arguments, "--loop")) &&
		    (!arguments[1] || *arguments[1] == '-')) {
			r->interval = 5;
		} else if ((value = take_value(&arguments, "-l")) ||
		    (value = take_value(&arguments, "--loop"))) {
			if (!read_interval(r, value, 1))
				return false;
		} else if ((value = take_value(&arguments, "-lms")) ||
		    (value = take_value(&arguments, "--loop-ms"))) {
			if (!read_interval(r, value, 1e-3))
				return false;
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
		enum field f = r->columns[i].field;

		printf("%s%s", i ? ", " : "",
		    values ? values[f] : r->columns[i].name);
		if (fields[f].unit &&
		    (!values || (r->units && strcmp(values[f], MISSING) != 0)))
			printf(values ? " %s" : " [%s]", fields[f].unit);
	}
	putchar('\n');
}

/* Of the parts that -d may name, OpenCL reports only the memory. */
static void
print_details(const struct request *r, const char *const *values)
{
	char *rest = str_format("%s", r->parts ? r->parts : "MEMORY");

	printf("GPU %s\n", values[FIELD_INDEX]);
	for (const char *part; (part = strsep(&rest, ","));) {
		if (strcasecmp(part, "MEMORY") != 0) {
			printf("    %-34s: " MISSING "\n", printable(part));
			continue;
		}
		for (enum field f = r->parts ? FIELD_MEMORY : FIELD_NAME;
		    f < FIELD_DEVICES; f++)
			printf("    %-34s: %s%s\n", fields[f].label, values[f],
			    fields[f].unit && strcmp(values[f], MISSING) != 0
				? " MiB"
				: "");
	}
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
		print_details(r, values);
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

static bool
is_chosen(const struct request *r, const char *name)
{
	return !r->only ||
	    strstr(str_format(",%s,", r->only), str_format(",%s,", name));
}

/* False if there is none to print. */
static bool
print_devices(const struct request *r, int count)
{
	bool found = false;

	for (int i = 0; i < count; i++) {
		const char *values[FIELD_COUNT];

		if (!read_device(i, count, values) ||
		    !(is_chosen(r, values[FIELD_INDEX]) ||
			is_chosen(r, values[FIELD_UUID])))
			continue;
		if (!found)
			print_heading(r, count);
		found = true;
		print_device(r, values);
	}
	return found || (count && print_error("no such device"));
}

int
cli_nvidia_smi(char **arguments)
{
	struct request request = {.header = true, .units = true};

	if (*arguments &&
	    (!strcmp(*arguments, "-h") || !strcmp(*arguments, "--help"))) {
		fputs(usage, stdout);
		return EXIT_SUCCESS;
	}
	if (!read_request(arguments, &request)) {
		fputs(usage, stderr);
		return CLI_USAGE_ERROR;
	}
	for (int count = cli_count_devices(); print_devices(&request, count);) {
		struct timespec pause = {.tv_sec = (time_t)request.interval};

		if (request.interval <= 0 || fflush(stdout) != 0)
			return EXIT_SUCCESS;
		pause.tv_nsec =
		    (long)(1e9 * (request.interval - (double)pause.tv_sec));
		nanosleep(&pause, NULL);
		request.header = false;
	}
	return EXIT_FAILURE;
}
