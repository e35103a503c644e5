/*
 * The facts about a driver that OpenCL cannot be asked for.  The table in quirks.c
 * says which driver has which, and how that is known.
 */
#ifndef HEDDLE_RUNTIME_QUIRKS_H
#define HEDDLE_RUNTIME_QUIRKS_H

#include <stdint.h>

#define RT_QUIRK(number) ((uint64_t)1 << (number))

/* Calls itself every type of device, and behaves as a GPU. */
#define RT_QUIRK_SIMULATOR RT_QUIRK(0)
/* Gets barriers wrong in a switch in a loop, and in some branches. */
#define RT_QUIRK_SIMPLE_BARRIERS RT_QUIRK(1)
/* Generates a kernel's machine code when it is first about to run. */
#define RT_QUIRK_LATE_COMPILE RT_QUIRK(2)
/* Must be given source every time. */
#define RT_QUIRK_NO_BINARIES RT_QUIRK(3)
/* Starts a kernel without clFlush. */
#define RT_QUIRK_EAGER RT_QUIRK(4)
/* Kernels reach SVM that clSetKernelExecInfo has not named. */
#define RT_QUIRK_RESIDENT_SVM RT_QUIRK(5)
/*
 * A buffer keeps the address at which a kernel first saw it, and
 * kernels reach a mapped host buffer at its host address.
 */
#define RT_QUIRK_FLAT_ADDRESSES RT_QUIRK(6)
/* Has a cache of its own, and compiles again to produce a binary. */
#define RT_QUIRK_COSTLY_BINARIES RT_QUIRK(7)
/* Lists only the devices that CUDA_VISIBLE_DEVICES names. */
#define RT_QUIRK_SELF_SELECTING RT_QUIRK(8)
/* Runs optimised code wrongly. */
#define RT_QUIRK_NO_OPTIMIZER RT_QUIRK(9)
/* Cannot be called at all once exit() has begun. */
#define RT_QUIRK_GONE_AT_EXIT RT_QUIRK(10)
/* Reads arguments, and nothing else, through the constant cache. */
#define RT_QUIRK_CONSTANT_ARGUMENTS RT_QUIRK(11)
/* Finds a kernel's code with dlsym: see guard_stub.c. */
#define RT_QUIRK_KERNEL_LIBRARIES RT_QUIRK(12)
/* Loading a kernel may wait for those that are running. */
#define RT_QUIRK_LOADS_WAIT RT_QUIRK(13)
/* Gives a compute capability, and takes -cl-nv-maxrregcount. */
#define RT_QUIRK_NV_EXTENSIONS RT_QUIRK(14)
/* Its GPUs have warps, and barriers that let returned threads go. */
#define RT_QUIRK_HARDWARE_WARPS RT_QUIRK(15)
/*
 * Compiles through Mesa's NIR: has no vectors wider than 16, has 64-bit
 * atomics without saying so, and launches a group that is too large.
 */
#define RT_QUIRK_NIR RT_QUIRK(16)
/* Its fast atomics do nothing to the host's memory. */
#define RT_QUIRK_NO_BUS_ATOMICS RT_QUIRK(17)
/* Aborts on inline assembly, unless the work-group is one item. */
#define RT_QUIRK_NO_ASSEMBLY RT_QUIRK(18)
/* Offers less than the vendor's own driver for the same GPU. */
#define RT_QUIRK_SECOND_CHOICE RT_QUIRK(19)
/* Submits nothing more after a clFlush until the device has drained. */
#define RT_QUIRK_FLUSH_DRAINS RT_QUIRK(20)
/* Fails clFinish if a command has failed. */
#define RT_QUIRK_FINISH_REPORTS RT_QUIRK(21)
/* A queued launch sees later calls of clSetKernelExecInfo. */
#define RT_QUIRK_LIVE_EXEC_INFO RT_QUIRK(22)
/* Takes CUDA's 4 KB of arguments, though it reports less. */
#define RT_QUIRK_LARGE_ARGUMENTS RT_QUIRK(23)
/* Times commands by CLOCK_MONOTONIC_RAW, and wakes a thread for a marker. */
#define RT_QUIRK_HOST_CLOCK RT_QUIRK(24)
/* Reads all of clang's opencl-c.h for each build, unless its guard is set. */
#define RT_QUIRK_SLOW_HEADER RT_QUIRK(25)
/* Its clFinish also waits for commands that are queued meanwhile. */
#define RT_QUIRK_FINISH_DRAINS RT_QUIRK(26)
/* A kernel may declare more local memory than the device reports. */
#define RT_QUIRK_HIDDEN_LOCAL_MEMORY RT_QUIRK(27)
/* Cuts the offset of a fill or a rectangle to 32 bits, with no error. */
#define RT_QUIRK_NARROW_OFFSETS RT_QUIRK(28)
/* Parses all its library, and then finds functions there only by name. */
#define RT_QUIRK_WHOLE_LIBRARY RT_QUIRK(29)
/* A kernel may reach any memory as an offset from a null argument. */
#define RT_QUIRK_NULL_BASE RT_QUIRK(30)
/* Is slow to time a command, but lets a queue's timing be switched at any time. */
#define RT_QUIRK_TIMING_SWITCH RT_QUIRK(31)
/* Writes a few bytes in less time than it fills them. */
#define RT_QUIRK_SLOW_FILLS RT_QUIRK(32)

#endif
