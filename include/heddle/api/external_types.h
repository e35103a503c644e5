/* The types of external memory and semaphores.  Part of driver_types.h. */
#ifndef HEDDLE_API_EXTERNAL_TYPES_H
#define HEDDLE_API_EXTERNAL_TYPES_H

typedef struct CUexternalMemory_st *cudaExternalMemory_t;
typedef struct CUexternalSemaphore_st *cudaExternalSemaphore_t;

#define cudaExternalMemoryDedicated 0x1

/* Only file descriptors can be imported; programs name the rest in branches. */
enum cudaExternalMemoryHandleType {
	cudaExternalMemoryHandleTypeOpaqueFd = 1,
	cudaExternalMemoryHandleTypeOpaqueWin32 = 2,
	cudaExternalMemoryHandleTypeOpaqueWin32Kmt = 3,
	cudaExternalMemoryHandleTypeD3D12Heap = 4,
	cudaExternalMemoryHandleTypeD3D12Resource = 5,
	cudaExternalMemoryHandleTypeD3D11Resource = 6,
	cudaExternalMemoryHandleTypeD3D11ResourceKmt = 7,
	cudaExternalMemoryHandleTypeNvSciBuf = 8
};

enum cudaExternalSemaphoreHandleType {
	cudaExternalSemaphoreHandleTypeOpaqueFd = 1,
	cudaExternalSemaphoreHandleTypeOpaqueWin32 = 2,
	cudaExternalSemaphoreHandleTypeOpaqueWin32Kmt = 3,
	cudaExternalSemaphoreHandleTypeD3D12Fence = 4,
	cudaExternalSemaphoreHandleTypeD3D11Fence = 5,
	cudaExternalSemaphoreHandleTypeNvSciSync = 6,
	cudaExternalSemaphoreHandleTypeKeyedMutex = 7,
	cudaExternalSemaphoreHandleTypeKeyedMutexKmt = 8,
	cudaExternalSemaphoreHandleTypeTimelineSemaphoreFd = 9,
	cudaExternalSemaphoreHandleTypeTimelineSemaphoreWin32 = 10
};

union __heddle_external_handle {
	int fd;
	struct {
		void *handle;
		const void *name;
	} win32;
};

struct cudaExternalMemoryHandleDesc {
	enum cudaExternalMemoryHandleType type;
	union __heddle_external_handle handle;
	unsigned long long size;
	unsigned int flags, reserved[16];
};

struct cudaExternalMemoryBufferDesc {
	unsigned long long offset, size;
	unsigned int flags, reserved[16];
};

struct cudaExternalSemaphoreHandleDesc {
	enum cudaExternalSemaphoreHandleType type;
	union __heddle_external_handle handle;
	unsigned int flags, reserved[16];
};

/* Only a timeline semaphore uses the value. */
struct __heddle_semaphore_value {
	struct {
		unsigned long long value;
	} fence;
	unsigned int reserved[16];
};

/* Kind is Signal or Wait. */
#define __HEDDLE_SEMAPHORE_NODE(Kind, Name) \
	struct cudaExternalSemaphore##Kind##Name { \
		cudaExternalSemaphore_t *extSemArray; \
		const struct cudaExternalSemaphore##Kind##Params *paramsArray; \
		unsigned int numExtSems; \
	}

struct cudaExternalSemaphoreSignalParams {
	struct __heddle_semaphore_value params;
	unsigned int flags, reserved[16];
};

struct cudaExternalSemaphoreWaitParams {
	struct __heddle_semaphore_value params;
	unsigned int flags, reserved[16];
};

__HEDDLE_SEMAPHORE_NODE(Signal, NodeParams);
__HEDDLE_SEMAPHORE_NODE(Signal, NodeParamsV2);
__HEDDLE_SEMAPHORE_NODE(Wait, NodeParams);
__HEDDLE_SEMAPHORE_NODE(Wait, NodeParamsV2);

#undef __HEDDLE_SEMAPHORE_NODE

#endif
