/* The disk cache, when things go wrong. */
#include "config.h"

#include "cache/cache.h"

#include <dirent.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cache/sha256.h"
#include "runtime/api/api.h"
#include "suite.h"

#define SIZE 300000

static char root[] = "tests/runtime/cache-XXXXXX";
static char payload[SIZE];

static void
create_root(void)
{
	ck_assert_ptr_nonnull(mkdtemp(root));
	setenv("HEDDLE_CACHE_DIR", root, 1);
}

static int
remove_one(const char *path, const struct stat *status, int type,
    struct FTW *place)
{
	(void)status, (void)type, (void)place;
	return remove(path);
}

static void
remove_root(void)
{
	ck_assert_int_eq(nftw(root, remove_one, 8, FTW_DEPTH | FTW_PHYS), 0);
}

static bool
store(const char *key, int byte)
{
	memset(payload, byte, SIZE);
	return cache_store("test", key, payload, SIZE);
}

/* The byte that fills the entry, 0 if it is absent, or -1 if it is mixed. */
static int
load(const char *key)
{
	size_t size;
	char *bytes = cache_load("test", key, &size);
	int result = !bytes					      ? 0
	    : size == SIZE && memcmp(bytes, bytes + 1, SIZE - 1) == 0 ? bytes[0]
								      : -1;

	free(bytes);
	return result;
}

START_TEST(the_hash_is_sha256)
{
	struct sha256 hash;
	char digest[SHA256_TEXT_SIZE];

	memset(payload, 'a', 1000);
	sha256_start(&hash);
	for (int i = 0; i < 1000; i++)
		sha256_add(&hash, payload, 1000);
	sha256_finish(&hash, digest);
	ck_assert_str_eq(digest,
	    "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0");
}
END_TEST

START_TEST(sixteen_writers_never_mix)
{
	int status;

	for (int i = 1; i <= 16; i++) {
		if (fork() != 0)
			continue;
		for (int j = 0; j < 4; j++)
			if (!store("key", i) || load("key") <= 0)
				_exit(1);
		_exit(0);
	}
	while (wait(&status) > 0)
		ck_assert_int_eq(status, 0);
}
END_TEST

/* A limit on file size kills the writer, or else acts as a full disk. */
START_TEST(an_unfinished_write_leaves_the_old_entry)
{
	int status;

	ck_assert(store("key", 1));
	for (int killed = 0; killed < 2; killed++) {
		if (fork() == 0) {
			signal(SIGXFSZ, killed ? SIG_DFL : SIG_IGN);
			setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
			setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, 1000});
			_exit(store("key", 2));
		}
		wait(&status);
		ck_assert(killed ? WIFSIGNALED(status) : status == 0);
		ck_assert_int_eq(load("key"), 1);
	}
}
END_TEST

START_TEST(the_cache_is_private_and_bounded)
{
	char *directory = cache_directory("test");
	struct stat status;
	int kept = 0;

	setenv("HEDDLE_CACHE_SIZE", "1", 1);
	for (char key[] = "a"; key[0] < 'i'; key[0]++)
		ck_assert(store(key, 1));
	for (char key[] = "a"; key[0] < 'i'; key[0]++)
		kept += load(key);
	ck_assert_int_eq(kept, 3);
	ck_assert(
	    stat(directory, &status) == 0 && (status.st_mode & 0777) == 0700);
	ck_assert_int_eq(chmod(directory, 0777), 0);
	ck_assert(!store("h", 2) && load("h") == 0);
	free(directory);
}
END_TEST

static uint64_t space_used;

static int
add_space(const char *path, const struct stat *status, int type,
    struct FTW *place)
{
	(void)path, (void)type, (void)place;
	space_used += (uint64_t)status->st_blocks * 512;
	return 0;
}

START_TEST(the_limit_counts_blocks)
{
	char *directory = cache_directory("test");
	char key[SHA256_TEXT_SIZE];
	size_t size;

	setenv("HEDDLE_CACHE_SIZE", "1", 1);
	for (int i = 0; i < 1000; i++) {
		snprintf(key, sizeof key, "%064d", i);
		ck_assert(cache_store("test", key, "", 1));
		if (i % 20 != 0)
			continue;
		space_used = 0;
		ck_assert_int_eq(nftw(directory, add_space, 8, FTW_PHYS), 0);
		ck_assert_uint_le(space_used, 1 << 20);
	}

	void *newest = cache_load("test", key, &size);
	ck_assert_ptr_nonnull(newest);
	free(newest);
	free(directory);
}
END_TEST

/* Only a listing of the directory would find the file that is too large. */
START_TEST(a_store_lists_nothing_until_the_tally_is_lost)
{
	char stray[64], tally[64];

	snprintf(stray, sizeof stray, "%s/test/stray", root);
	snprintf(tally, sizeof tally, "%s/test/.tally", root);
	setenv("HEDDLE_CACHE_SIZE", "1", 1);
	ck_assert(cache_store("test", "stray", "", 1));
	ck_assert_int_eq(truncate(stray, 2 << 20), 0);
	ck_assert(store("a", 1));
	ck_assert_int_eq(access(stray, F_OK), 0);
	ck_assert_int_eq(truncate(tally, 3), 0);
	ck_assert(store("b", 1));
	ck_assert_int_ne(access(stray, F_OK), 0);
}
END_TEST

START_TEST(a_read_only_cache_is_still_read)
{
	char *directory = cache_directory("test");
	const uid_t nobody = 65534;
	int status;

	ck_assert(store("key", 1));
	ck_assert_int_eq(chmod(directory, 0500), 0);
	if (fork() == 0) {
		/* Permissions do not bind root. */
		if (chdir(root) != 0 || chmod(".", 0511) != 0 ||
		    (geteuid() == 0 &&
			(chown("test", nobody, -1) ||
			    chown("test/key", nobody, -1) || setuid(nobody))))
			_exit(2);
		setenv("HEDDLE_CACHE_DIR", ".", 1);
		_exit(store("key", 2) || load("key") != 1 ||
		    cache_store("other", "key", "", 1));
	}
	wait(&status);
	ck_assert(chmod(root, 0700) == 0 && chmod(directory, 0700) == 0);
	ck_assert_int_eq(status, 0);
	free(directory);
}
END_TEST

/* Runs a kernel in a new context, and returns the runtime's log. */
static const char *
run_afresh(void)
{
	start_listening(STDERR_FILENO);

	unsigned *cell = new_cells(1);
	OK(step(cell, 1, 6, NULL));
	ck_assert_uint_eq(read_cell(cell), 6);
	OK(cudaDeviceReset());
	return stop_listening();
}

/* Without the seal, only the driver can tell that the entry is wrong. */
static void
damage_entries(bool sealed)
{
	char *path = cache_directory("kernels");
	DIR *directory = path ? opendir(path) : NULL;

	ck_assert_ptr_nonnull(directory);
	for (struct dirent *entry; (entry = readdir(directory));) {
		char name[4096];

		snprintf(name, sizeof name, "%s/%s", path, entry->d_name);
		if (strlen(entry->d_name) == SHA256_TEXT_SIZE - 1)
			ck_assert(sealed ? cache_store("kernels", entry->d_name,
					       payload, SIZE)
					 : truncate(name, 200) == 0);
	}
	closedir(directory);
	free(path);
}

/* Even PoCL 6 can make binaries of these tests' kernels.  Builds are logged. */
static struct rt_device *
device_with_binaries(void)
{
	struct rt_device *device;

	setenv("HEDDLE_LOG", "1", 1);
	OK(cudaFree(NULL));
	OK(rt_device_current(&device));
	device->quirks &= ~RT_QUIRK_NO_BINARIES;
	return device;
}

START_TEST(a_damaged_kernel_is_rebuilt)
{
	device_with_binaries();
	ck_assert_ptr_nonnull(strstr(run_afresh(), "built kernel step"));
	for (int sealed = 0; sealed < 2; sealed++) {
		/* On PoCL it takes three builds to earn a binary. */
		run_afresh();
		run_afresh();
		ck_assert_ptr_nonnull(
		    strstr(run_afresh(), "loaded kernel step"));
		damage_entries(sealed);
		ck_assert_ptr_nonnull(
		    strstr(run_afresh(), "built kernel step"));
	}
}
END_TEST

static bool
is_cached(struct rt_device *device, const struct rt_build *build)
{
	cl_program program;

	start_listening(STDERR_FILENO);
	OK(rt_build(device, build, &program));
	ck_assert_int_eq(rt_cl.ReleaseProgram(program), CL_SUCCESS);
	return strstr(stop_listening(), "loaded") != NULL;
}

START_TEST(the_key_covers_all_that_a_binary_depends_on)
{
	char source[] = "kernel void k(void) {} // 1", options[] = "-DN=1";
	const char *sources[] = {"\n", source};
	struct rt_build build = {.name = "k",
	    .sources = sources,
	    .source_count = 2,
	    .options = options};
	struct rt_device *device = device_with_binaries();

	device->quirks &= ~RT_QUIRK_COSTLY_BINARIES;
	ck_assert(!is_cached(device, &build));

	char *texts[] = {source, options, device->model, device->platform_name,
	    device->platform_version, device->driver_version};
	for (size_t i = 0; i < COUNT(texts); i++) {
		ck_assert(is_cached(device, &build));
		texts[i][strlen(texts[i]) - 1]++;
		ck_assert_msg(!is_cached(device, &build), "%s", texts[i]);
	}
}
END_TEST

START_TEST(pocl_4_to_6_are_asked_for_no_binary)
{
	const char *source = "kernel void k(void) {}";
	struct rt_build build = {.name = "k",
	    .sources = &source,
	    .source_count = 1,
	    .options = "-w"};
	struct rt_device *device = device_with_binaries();

	snprintf(device->platform_name, sizeof device->platform_name,
	    "Portable Computing Language");
	for (int major = 3; major <= 7; major++) {
		snprintf(device->platform_version,
		    sizeof device->platform_version, "OpenCL 3.0 PoCL %d.0",
		    major);
		rt_quirks_identify(device);
		device->quirks &= ~RT_QUIRK_COSTLY_BINARIES;
		ck_assert(!is_cached(device, &build));
		ck_assert(
		    is_cached(device, &build) == (major == 3 || major == 7));
	}
}
END_TEST

void
add_cache_tests(TCase *tests)
{
	tcase_add_checked_fixture(tests, create_root, remove_root);
	tcase_add_test(tests, the_hash_is_sha256);
	tcase_add_test(tests, sixteen_writers_never_mix);
	tcase_add_test(tests, an_unfinished_write_leaves_the_old_entry);
	tcase_add_test(tests, the_cache_is_private_and_bounded);
	tcase_add_test(tests, the_limit_counts_blocks);
	tcase_add_test(tests, a_store_lists_nothing_until_the_tally_is_lost);
	tcase_add_test(tests, a_read_only_cache_is_still_read);
	tcase_add_test(tests, a_damaged_kernel_is_rebuilt);
	tcase_add_test(tests, pocl_4_to_6_are_asked_for_no_binary);
	tcase_add_test(tests, the_key_covers_all_that_a_binary_depends_on);
}
