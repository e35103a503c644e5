/*
 * Getting between PoCL and a kernel's code.
 *
 * PoCL compiles a kernel to a shared object, and asks dlsym for the function
 * _pocl_kernel_ENTRY_workgroup.  That code has no unwind tables, so nothing can
 * return from the middle of it unless it noted the way back beforehand.  PoCL
 * therefore gets a stub, which calls a runner with the real function as a sixth
 * argument.  The kernel's source plays no part, so stored images gain too.
 */
#include "config.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "runtime/device/device.h"

#define PREFIX "_pocl_kernel_"
#define SUFFIX "_workgroup"
#define MAX_ENTRY 256 /* PoCL names a file after it */

/*
 * A stub is a page of code and then this.  It is never freed, since PoCL keeps
 * it across contexts, and after a library that holds the runtime is unloaded.
 */
struct stub {
	void *_Atomic target;
	struct stub *next;
	struct rt_group group;
	char entry[];
};

static struct stub *_Atomic stubs;
static rt_group_runner runner;
static bool (*is_wanted)(const char *entry);
static struct stub *finder; /* stands for dlsym */

#ifdef __aarch64__
/* adr x5, group; ldr x16, target; br x16 */
static void
write_code(unsigned char *code, size_t page)
{
	uint32_t group = page + offsetof(struct stub, group);
	uint32_t target = page + offsetof(struct stub, target) - 4;
	const uint32_t words[] = {0x10000005 | group / 4 << 5,
	    0x58000010 | target / 4 << 5, 0xd61f0200};

	memcpy(code, words, sizeof words);
	__builtin___clear_cache((char *)code, (char *)code + sizeof words);
}
#else
/* x86-64: lea group(%rip), %r9; jmp *target(%rip) */
static void
write_code(unsigned char *code, size_t page)
{
	static const unsigned char lea[] = {0x4c, 0x8d, 0x0d},
				   jmp[] = {0xff, 0x25};
	uint32_t group = page + offsetof(struct stub, group) - 7;
	uint32_t target = page + offsetof(struct stub, target) - 13;

	memcpy(code, lea, sizeof lea);
	memcpy(code + 3, &group, sizeof group);
	memcpy(code + 7, jmp, sizeof jmp);
	memcpy(code + 9, &target, sizeof target);
}
#endif

static void *
code_of(struct stub *stub)
{
	return (char *)stub - sysconf(_SC_PAGESIZE);
}

/* Null on failure. */
static struct stub *
make_stub(void *target, void *function, const char *entry)
{
	size_t page = sysconf(_SC_PAGESIZE), length = strlen(entry) + 1;
	size_t size = page + sizeof(struct stub) + length;
	unsigned char *code = mmap(NULL, size, PROT_READ | PROT_WRITE,
	    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (code == MAP_FAILED)
		return NULL;
	write_code(code, page);
	if (mprotect(code, page, PROT_READ | PROT_EXEC) != 0) {
		munmap(code, size);
		return NULL;
	}

	struct stub *stub = (struct stub *)(code + page);
	memcpy(stub->entry, entry, length);
	stub->target = target;
	stub->group.function = function;
	stub->group.entry = stub->entry;
	stub->next = stubs;
	while (!atomic_compare_exchange_weak(&stubs, &stub->next, stub))
		continue;
	return stub;
}

/* What the finder stands for may be that of another copy of the runtime. */
static void *
find_symbol(void *library, const char *name)
{
	void *symbol =
	    ((__typeof__(dlsym) *)finder->group.function)(library, name);
	size_t length = strlen(name), frame = strlen(PREFIX SUFFIX);
	char entry[MAX_ENTRY] = "";

	if (!symbol || length <= frame || length - frame >= sizeof entry ||
	    strncmp(name, PREFIX, strlen(PREFIX)) != 0 ||
	    strcmp(name + length - strlen(SUFFIX), SUFFIX) != 0)
		return symbol;
	memcpy(entry, name + strlen(PREFIX), length - frame);

	if (!is_wanted(entry))
		return symbol;
	rt_pocl_cache_spare_compile(library);

	struct stub *stub = make_stub((void *)runner, symbol, entry);

	return stub ? code_of(stub) : symbol;
}

bool
rt_groups_intercept(rt_group_runner new_runner,
    bool (*wanted)(const char *entry))
{
	static struct rt_import import = {.name = "dlsym"};

#if !defined(__x86_64__) && !defined(__aarch64__)
	return false;
#endif
	if (finder)
		return import.redirected;
	runner = new_runner;
	is_wanted = wanted;
	finder = make_stub((void *)find_symbol, (void *)dlsym, "");
	if (finder) {
		import.original = &finder->group.function;
		import.replacement = code_of(finder);
		rt_imports_redirect("libpocl.so", &import, 1);
	}
	return import.redirected;
}

__attribute__((destructor)) static void
bypass_stubs(void)
{
	for (struct stub *stub = stubs; stub; stub = stub->next)
		stub->target = stub->group.function;
}
