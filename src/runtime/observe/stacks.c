/* The host's call stacks, from which heddle finds the user's lines. */
#include "config.h"

#include <execinfo.h>
#include <limits.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "runtime/observe/observe.h"

/* Thrust is this deep when it is not optimised. */
#define MAX_FRAMES 80
#define BUCKETS 4096

struct rt_stack {
	struct rt_stack *next;
	bool written;
	bool in_python; /* its two frames are a file's name and a line */
	bool has_stub;	/* the function that <<< >>> calls */
	int count;
	char *frames[];
};

static struct rt_stack *buckets[BUCKETS];
static _Thread_local struct rt_stack *call_stack;

static struct rt_stack *
intern(char **frames, int count)
{
	size_t size = count * sizeof *frames;
	uintptr_t hash = 0;

	for (int i = 0; i < count; i++)
		hash = hash * 31 + (uintptr_t)frames[i];

	struct rt_stack **bucket = &buckets[hash % BUCKETS], *stack = *bucket;
	while (stack &&
	    (stack->count != count ||
		memcmp((void *)stack->frames, (void *)frames, size) != 0))
		stack = stack->next;
	if (!stack && (stack = malloc(sizeof *stack + size))) {
		*stack = (struct rt_stack){.next = *bucket, .count = count};
		memcpy((void *)stack->frames, (void *)frames, size);
		*bucket = stack;
	}
	return stack;
}

struct rt_stack *
rt_stack_above(const void *address, bool interrupted)
{
	char *frames[MAX_FRAMES];
	int count = backtrace((void **)frames, MAX_FRAMES), first = 0;

	while (first < count && frames[first] != address)
		first++;
	first += first < count;
	/* A return address may belong to the line after the call. */
	for (int i = first + interrupted; i < count; i++)
		frames[i]--;
	return intern(frames + first, count - first);
}

void
rt_stack_note_call(void *caller)
{
	struct rt_python_line python = rt_python_line;

	rt_python_line.asked = false;
	if (!python.asked)
		call_stack = rt_stack_above(caller, false);
	else if ((call_stack = intern(
		      (char *[]){(char *)(python.file ? python.file : ""),
			  (char *)(uintptr_t)python.line},
		      2)))
		call_stack->in_python = true;
	if (call_stack)
		call_stack->has_stub |= rt_thread.bracketed;
}

void
rt_stack_resume(struct rt_stack *call)
{
	call_stack = call;
}

struct rt_stack *
rt_stack_of_call(void)
{
	return call_stack;
}

bool
rt_stack_is_pythons(const struct rt_stack *stack)
{
	return stack && stack->in_python;
}

static void
write_frame(const char *address)
{
	static char program[PATH_MAX];
	struct link_map *map;
	Dl_info info;

	if (!dladdr1(address, &info, (void **)&map, RTLD_DL_LINKMAP))
		return;
	if (!*program &&
	    readlink("/proc/self/exe", program, sizeof program - 1) < 0)
		return;
	rt_journal_text("file", *map->l_name ? map->l_name : program);
	rt_journal_number("address", (uintptr_t)address - map->l_addr);
}

void
rt_journal_stack(const char *key, struct rt_stack *stack)
{
	if (!stack)
		return;
	if (!stack->written) {
		stack->written = true;
		rt_journal_switch();
		rt_journal_begin("stack");
		rt_journal_name("id", (uintptr_t)stack);
		if (stack->in_python) {
			rt_journal_text("text", stack->frames[0]);
			rt_journal_number("line", (uintptr_t)stack->frames[1]);
		}
		for (int i = 0; !stack->in_python && i < stack->count; i++)
			write_frame(stack->frames[i]);
		rt_journal_number("stub", stack->has_stub);
		rt_journal_end();
		rt_journal_switch();
	}
	rt_journal_name(key, (uintptr_t)stack);
}
