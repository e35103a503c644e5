/* Sharing the process with the program and with the drivers. */
#ifndef HEDDLE_RUNTIME_PROCESS_H
#define HEDDLE_RUNTIME_PROCESS_H

#include <signal.h>

#include "runtime/base/base.h"

/* process.c */
/* Around the loading of the drivers, once. */
void rt_process_before_drivers(void);
void rt_process_after_drivers(void);
/* Around later driver calls that may change signal handlers.  These nest. */
void rt_process_save(void);
void rt_process_restore(void);
/* Around a time in which a driver may run its linker.  These nest too. */
void rt_process_expect_children(void);
void rt_process_forget_children(void);
/* From the first call on, the second fails in the child of a fork. */
cudaError_t rt_process_watch_forks(void);
cudaError_t rt_process_check_fork(void);
bool rt_process_forked(void);
/* Returns whether it had been called before. */
bool rt_process_begin_exit(void);
bool rt_process_exiting(void);

/* exit.c: has exit() see to the devices before it tears the drivers down. */
void rt_process_watch_exit(void);
/* Once the drivers have loaded: the same, even in the middle of a build. */
void rt_process_watch_drivers_exit(void);

/* imports.c */
struct rt_import {
	const char *name;
	void *replacement;
	void **original; /* may be null; gets what a filled slot held */
	bool redirected;
};

/* Shared objects that are loaded after this are taken for the drivers'. */
void rt_objects_note_program(void);
bool rt_address_is_drivers(const void *address);
/* In the objects with this in their path; if it is null, in the drivers'. */
void rt_imports_redirect(const char *library, struct rt_import *imports,
    size_t count);

/* fault_signals.c: SIGSEGV and SIGBUS */
struct rt_fault {
	const siginfo_t *info;
	const ucontext_t *context;
	void *frame;	/* the handler's return address */
	bool unhandled; /* the program has no handler */
};

/* Sees each signal first.  If it returns false, the program gets it. */
typedef bool (*rt_fault_filter)(const struct rt_fault *fault);

void rt_fault_signals_take(rt_fault_filter filter);
/* Puts back the handlers that the program had, if any. */
void rt_fault_signals_return(void);

#endif
