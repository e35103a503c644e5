/*
 * How NVTX calls reach heddle profile.  The reference is weak, since a program
 * may use NVTX and not the runtime.
 */
#ifndef HEDDLE_API_ANNOTATE_H
#define HEDDLE_API_ANNOTATE_H

enum __heddleAnnotation {
	__HEDDLE_MARK,
	__HEDDLE_RANGE_PUSH,
	__HEDDLE_RANGE_POP,
	__HEDDLE_RANGE_START,
	__HEDDLE_RANGE_END,
	__HEDDLE_KEEP_TEXT
};

#ifdef __cplusplus
extern "C"
#endif
/* A depth, a range's number or a copy's address; negative if none listens. */
__attribute__((weak)) long long
__heddleAnnotate(enum __heddleAnnotation what, const char *text,
    unsigned long long range);

#endif
