/*
 * A stand-in between the runtime and both its OpenCL driver and malloc.  It
 * counts what is held, and makes one chosen call fail.
 */
#ifndef TESTS_RUNTIME_STAND_IN_H
#define TESTS_RUNTIME_STAND_IN_H

/* After the runtime has found its devices. */
void stand_in_install(void);
/* Makes the nth call from now fail; none for 0. */
void stand_in_fail(long n);
/* The name of the call that it made fail, or null. */
const char *stand_in_failed(void);
/* How many OpenCL objects and blocks from malloc the runtime holds. */
long stand_in_objects(void);
long stand_in_blocks(void);

#endif
