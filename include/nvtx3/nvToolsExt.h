/*
 * NVTX: annotations for profilers.  Marks and ranges show on the timeline of
 * heddle profile; domains, colours, payloads and names of resources do not.
 */
#ifndef HEDDLE_NVTX3_NVTOOLSEXT_H
#define HEDDLE_NVTX3_NVTOOLSEXT_H

#include <stddef.h>
#include <stdint.h>

#include "../heddle/api/annotate.h"

#define NVTX_VERSION 3
#define NVTX_SUCCESS 0
#define NVTX_NO_PUSH_POP_TRACKING (-2)
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))

typedef uint64_t nvtxRangeId_t;
typedef struct nvtxDomainRegistration_st *nvtxDomainHandle_t;
typedef struct nvtxStringRegistration_st *nvtxStringHandle_t;

typedef enum nvtxColorType_t {
	NVTX_COLOR_UNKNOWN,
	NVTX_COLOR_ARGB
} nvtxColorType_t;

typedef enum nvtxMessageType_t {
	NVTX_MESSAGE_UNKNOWN,
	NVTX_MESSAGE_TYPE_ASCII,
	NVTX_MESSAGE_TYPE_UNICODE,
	NVTX_MESSAGE_TYPE_REGISTERED
} nvtxMessageType_t;

typedef enum nvtxPayloadType_t {
	NVTX_PAYLOAD_UNKNOWN,
	NVTX_PAYLOAD_TYPE_UNSIGNED_INT64,
	NVTX_PAYLOAD_TYPE_INT64,
	NVTX_PAYLOAD_TYPE_DOUBLE,
	NVTX_PAYLOAD_TYPE_UNSIGNED_INT32,
	NVTX_PAYLOAD_TYPE_INT32,
	NVTX_PAYLOAD_TYPE_FLOAT
} nvtxPayloadType_t;

typedef union nvtxMessageValue_t {
	const char *ascii;
	const wchar_t *unicode;
	nvtxStringHandle_t registered;
} nvtxMessageValue_t;

typedef struct nvtxEventAttributes_v2 {
	uint16_t version;
	uint16_t size;
	uint32_t category;
	int32_t colorType;
	uint32_t color;
	int32_t payloadType;
	int32_t reserved0;
	union {
		uint64_t ullValue;
		int64_t llValue;
		double dValue;
		uint32_t uiValue;
		int32_t iValue;
		float fValue;
	} payload;
	int32_t messageType;
	nvtxMessageValue_t message;
} nvtxEventAttributes_t;

static __inline__ long long
__heddleNarrow(enum __heddleAnnotation what, const char *text,
    nvtxRangeId_t range)
{
	return __heddleAnnotate ? __heddleAnnotate(what, text, range)
				: NVTX_NO_PUSH_POP_TRACKING;
}

static __inline__ long long
__heddleWide(enum __heddleAnnotation what, const wchar_t *text)
{
	char narrow[256];
	size_t i;

	for (i = 0; text && text[i] && i < sizeof narrow - 1; i++)
		narrow[i] = (unsigned long)text[i] < 128 ? (char)text[i] : '?';
	narrow[i] = 0;
	return __heddleNarrow(what, narrow, 0);
}

/* A registered string's handle is the text that the profiler kept. */
static __inline__ long long
__heddleEvent(enum __heddleAnnotation what, const nvtxEventAttributes_t *event)
{
	if (event && event->messageType == NVTX_MESSAGE_TYPE_UNICODE)
		return __heddleWide(what, event->message.unicode);
	return __heddleNarrow(what,
	    event && event->messageType ? event->message.ascii : "", 0);
}

static __inline__ nvtxStringHandle_t
__heddleKept(long long address)
{
	return address > 0 ? (nvtxStringHandle_t)(uintptr_t)address : NULL;
}

#define __HEDDLE_NVTX(Result, result, name, ...) \
	static __inline__ Result nvtx##name(__VA_ARGS__) \
	{ \
		return result; \
	}
#define __HEDDLE_REPORT(Result, how, call, name, ...) \
	static __inline__ Result nvtx##name(__VA_ARGS__) \
	{ \
		how call; \
	}
#define __HEDDLE_IGNORED(Type, name) Type __##name __attribute__((unused))
#define __HEDDLE_DOMAIN __HEDDLE_IGNORED(nvtxDomainHandle_t, domain)
#define __HEDDLE_EVENT __HEDDLE_IGNORED(const nvtxEventAttributes_t *, event)
#define __HEDDLE_NARROW __HEDDLE_IGNORED(const char *, text)
#define __HEDDLE_WIDE __HEDDLE_IGNORED(const wchar_t *, text)
#define __HEDDLE_EVENTS(Result, how, what, name) \
	__HEDDLE_REPORT(Result, how, __heddleNarrow(what, __text, 0), name##A, \
	    __HEDDLE_NARROW) \
	__HEDDLE_REPORT(Result, how, __heddleWide(what, __text), name##W, \
	    __HEDDLE_WIDE) \
	__HEDDLE_REPORT(Result, how, __heddleEvent(what, __event), name##Ex, \
	    __HEDDLE_EVENT) \
	__HEDDLE_REPORT(Result, how, __heddleEvent(what, __event), \
	    Domain##name##Ex, __HEDDLE_DOMAIN, __HEDDLE_EVENT)
#define __HEDDLE_NAMED(Result, result, name, ...) \
	__HEDDLE_NVTX(Result, result, name##A, __VA_ARGS__, __HEDDLE_NARROW) \
	__HEDDLE_NVTX(Result, result, name##W, __VA_ARGS__, __HEDDLE_WIDE)
#define __HEDDLE_NAME(what, Type) \
	__HEDDLE_NAMED(void, , Name##what, __HEDDLE_IGNORED(Type, object))

struct CUctx_st;
struct CUevent_st;
struct CUstream_st;

__HEDDLE_EVENTS(void, , __HEDDLE_MARK, Mark)
__HEDDLE_EVENTS(nvtxRangeId_t, return (nvtxRangeId_t), __HEDDLE_RANGE_START,
    RangeStart)
__HEDDLE_EVENTS(int, return (int), __HEDDLE_RANGE_PUSH, RangePush)
__HEDDLE_REPORT(int, return (int), __heddleNarrow(__HEDDLE_RANGE_POP, "", 0),
    RangePop, void)
__HEDDLE_REPORT(int, return, nvtxRangePop(), DomainRangePop, __HEDDLE_DOMAIN)
__HEDDLE_REPORT(void, , __heddleNarrow(__HEDDLE_RANGE_END, "", __range),
    RangeEnd, nvtxRangeId_t __range)
__HEDDLE_REPORT(void, , nvtxRangeEnd(__range), DomainRangeEnd, __HEDDLE_DOMAIN,
    nvtxRangeId_t __range)
__HEDDLE_NVTX(void, , Initialize, __HEDDLE_IGNORED(const void *, reserved))
__HEDDLE_NVTX(nvtxDomainHandle_t, NULL, DomainCreateA, __HEDDLE_NARROW)
__HEDDLE_NVTX(nvtxDomainHandle_t, NULL, DomainCreateW, __HEDDLE_WIDE)
__HEDDLE_NVTX(void, , DomainDestroy, __HEDDLE_DOMAIN)
__HEDDLE_REPORT(nvtxStringHandle_t, return,
    __heddleKept(__heddleNarrow(__HEDDLE_KEEP_TEXT, __text, 0)),
    DomainRegisterStringA, __HEDDLE_DOMAIN, __HEDDLE_NARROW)
__HEDDLE_REPORT(nvtxStringHandle_t, return,
    __heddleKept(__heddleWide(__HEDDLE_KEEP_TEXT, __text)),
    DomainRegisterStringW, __HEDDLE_DOMAIN, __HEDDLE_WIDE)
__HEDDLE_NAMED(void, , DomainNameCategory, __HEDDLE_DOMAIN,
    __HEDDLE_IGNORED(uint32_t, category))
__HEDDLE_NAME(Category, uint32_t)
__HEDDLE_NAME(OsThread, uint32_t)
__HEDDLE_NAME(CudaDevice, int)
__HEDDLE_NAME(CudaStream, struct CUstream_st *)
__HEDDLE_NAME(CudaEvent, struct CUevent_st *)
__HEDDLE_NAME(CuDevice, int)
__HEDDLE_NAME(CuContext, struct CUctx_st *)
__HEDDLE_NAME(CuStream, struct CUstream_st *)
__HEDDLE_NAME(CuEvent, struct CUevent_st *)

#define nvtxMark nvtxMarkA
#define nvtxRangeStart nvtxRangeStartA
#define nvtxRangePush nvtxRangePushA
#define nvtxDomainCreate nvtxDomainCreateA
#define nvtxDomainRegisterString nvtxDomainRegisterStringA
#define nvtxDomainNameCategory nvtxDomainNameCategoryA
#define nvtxNameCategory nvtxNameCategoryA
#define nvtxNameOsThread nvtxNameOsThreadA
#define nvtxNameCudaDevice nvtxNameCudaDeviceA
#define nvtxNameCudaStream nvtxNameCudaStreamA
#define nvtxNameCudaEvent nvtxNameCudaEventA

#undef __HEDDLE_NAME
#undef __HEDDLE_NAMED
#undef __HEDDLE_EVENTS
#undef __HEDDLE_WIDE
#undef __HEDDLE_NARROW
#undef __HEDDLE_EVENT
#undef __HEDDLE_DOMAIN
#undef __HEDDLE_IGNORED
#undef __HEDDLE_REPORT
#undef __HEDDLE_NVTX

#endif
