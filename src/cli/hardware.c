/*
 * Why a GPU that is in the machine is not among the devices.
 *
 * Between the two stand a kernel module, the files in /dev through which a user
 * reaches it, and an OpenCL driver.  We name whichever of them is missing.
 */
#include "config.h"

#include <dlfcn.h>
#include <glob.h>
#include <grp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/cli.h"

#define DISPLAY_CLASS 0x03
#define ACCELERATOR_CLASS 0x12

static const struct vendor {
	unsigned long id;
	const char *name;
	const char *modules;  /* those that OpenCL can use */
	const char *firmware; /* the package that makes one of them work */
	const char *node;     /* a file that its own driver needs; or null */
	const char *library;  /* in the .icd file of that driver */
	const char *packages; /* that driver's */
	const char *remark;   /* on getting that driver to work */
	bool rusticl;	      /* can run it, through its render node alone */
} vendors[] = {
    {0x1002, "AMD", "amdgpu", "firmware-amd-graphics", "/dev/kfd", "amdocl",
	"rocm-opencl-icd",
	"On Debian 13, ROCm also needs ocl-icd-libopencl1 and libclang-common-17-dev.",
	true},
    {0x8086, "Intel", "i915 xe", "firmware-misc-nonfree", NULL, "igdrcl",
	"intel-opencl-icd",
	"Debian 13 has no intel-opencl-icd, but Intel publishes it.", true},
    {0x10de, "NVIDIA", "nvidia", "nvidia-driver", "/dev/nvidiactl",
	"nvidia-opencl", "nvidia-opencl-icd",
	"In a container, write libnvidia-opencl.so.1 into /etc/OpenCL/vendors/nvidia.icd.",
	false},
};

/* Tests put a tree of their own in the system's place. */
static const char *
in_system(const char *path)
{
	const char *root = getenv("HEDDLE_SYSTEM_ROOT");

	return str_format("%s%s", root ? root : "", path);
}

static struct strlist
files_like(const char *pattern)
{
	struct strlist files = {0};
	glob_t found = {0};

	if (glob(pattern, 0, NULL, &found) == 0)
		for (size_t i = 0; i < found.gl_pathc; i++)
			strlist_add(&files,
			    str_format("%s", found.gl_pathv[i]));
	globfree(&found);
	return files;
}

static unsigned long
read_number(const char *directory, const char *name)
{
	struct strbuf text;

	return file_read(str_format("%s/%s", directory, name), &text)
	    ? strtoul(text.data, NULL, 16)
	    : 0;
}

static bool
is_installed(const char *library)
{
	struct strlist files =
	    files_like(in_system("/etc/OpenCL/vendors/*.icd"));
	struct strbuf text;

	for (size_t i = 0; i < files.count; i++)
		if (file_read(files.items[i], &text) &&
		    strstr(text.data, library))
			return true;
	return false;
}

/* Each of these says what is wrong, and returns false if it did. */

static bool
check_module(const char *gpu, const struct vendor *vendor)
{
	char target[256] = "";
	struct strlist modules = {0};

	strlist_add_words(&modules, vendor->modules);
	if (readlink(str_format("%s/driver", gpu), target, sizeof target - 1) <
	    0)
		printf("   No kernel module drives it.");
	else if (!strlist_has(&modules, path_base(target)))
		printf("   Its kernel module is %s.", path_base(target));
	else
		return true;
	printf("  It needs %s: install %s, and restart.\n", modules.items[0],
	    vendor->firmware);
	return false;
}

static bool
check_node(const char *node)
{
	struct stat status;

	if (stat(in_system(node), &status) != 0) {
		printf("   There is no %s.  A container must be given it: "
		       "--device %s\n",
		    node, node);
		return false;
	}
	if (access(in_system(node), R_OK | W_OK) == 0)
		return true;

	const struct group *group = getgrgid(status.st_gid);
	printf("   You may not use %s.  ", node);
	if (group && (status.st_mode & S_IWGRP))
		printf("Join the group %s, and log in again: "
		       "sudo usermod -aG %s \"$USER\"\n",
		    group->gr_name, group->gr_name);
	else if (status.st_mode & S_IWGRP)
		printf("Its group is number %u; in a container: "
		       "--group-add %u\n",
		    status.st_gid, status.st_gid);
	else
		printf("Only its owner may.\n");
	return false;
}

static bool
check_nodes(const char *gpu, const struct vendor *vendor)
{
	struct strlist renders = files_like(str_format("%s/drm/renderD*", gpu));
	bool fine = true;

	if (vendor->rusticl && renders.count)
		fine = check_node(
		    str_format("/dev/dri/%s", path_base(renders.items[0])));
	if (vendor->node && (!vendor->rusticl || is_installed(vendor->library)))
		fine &= check_node(vendor->node);
	return fine;
}

static bool
check_driver(const struct vendor *vendor)
{
	if (is_installed(vendor->library) ||
	    (vendor->rusticl && is_installed("Rusticl")))
		return true;
	printf(
	    "   No OpenCL driver for it is installed: sudo apt install %s%s\n",
	    vendor->packages, vendor->rusticl ? " (or mesa-opencl-icd)" : "");
	return false;
}

/* All is in place, so a setting hides it or the driver does not know it. */
static void
explain_the_rest(const struct vendor *vendor)
{
	const char *directory = getenv("OCL_ICD_VENDORS");

	if (!dlopen("libOpenCL.so.1", RTLD_LAZY))
		printf("   The OpenCL loader is missing: "
		       "sudo apt install ocl-icd-libopencl1\n");
	else if (directory && *directory)
		printf("   OCL_ICD_VENDORS hides the installed drivers; "
		       "unset it.\n");
	else if (!is_installed(vendor->library))
		printf("   Mesa's rusticl does not offer it, with "
		       "RUSTICL_ENABLE=%s.  Try %s.\n",
		    getenv("RUSTICL_ENABLE"), vendor->packages);
	else
		printf("   Its OpenCL driver does not offer it, and may be too "
		       "old or too new for it.%s\n",
		    vendor->rusticl && !is_installed("Rusticl")
			? "  Try mesa-opencl-icd."
			: "");
}

static bool
explain_gpu(const char *gpu)
{
	unsigned long class = read_number(gpu, "class") >> 16;
	unsigned long id = read_number(gpu, "vendor");
	const struct vendor *vendor = NULL;

	for (size_t i = 0; i < COUNT_OF(vendors); i++)
		if (vendors[i].id == id)
			vendor = &vendors[i];
	/* AMD's Instinct calls itself an accelerator, but so do NPUs. */
	if (!vendor ||
	    (class != DISPLAY_CLASS &&
		(class != ACCELERATOR_CLASS || vendor != vendors)))
		return false;
	printf("Not usable: the %s GPU at %s (%04lx:%04lx)\n", vendor->name,
	    path_base(gpu), id, read_number(gpu, "device"));

	bool fine = check_module(gpu, vendor) && check_nodes(gpu, vendor);
	bool installed = check_driver(vendor);
	if (installed && fine)
		explain_the_rest(vendor);
	if (fine || !installed)
		printf("   %s\n", vendor->remark);
	return true;
}

void
cli_explain_hardware(void)
{
	struct strlist gpus = files_like(in_system("/sys/bus/pci/devices/*"));
	bool any = false;

	for (size_t i = 0; i < gpus.count; i++)
		any |= explain_gpu(gpus.items[i]);
	if (any)
		return;
	if (access(in_system("/dev/dxg"), F_OK) == 0)
		printf(
		    "No GPU is usable.  Under WSL 2, Intel's need intel-opencl-icd, AMD's need ROCm, and NVIDIA's have no OpenCL.\n");
	else
		printf("This machine shows no GPU of AMD, Intel or NVIDIA.\n");
}
