/* NVML's queries, answered about the OpenCL devices.  Link with -lnvidia-ml. */
#ifndef HEDDLE_NVML_H
#define HEDDLE_NVML_H

#include "host_defines.h"

#define NVML_API_VERSION 12
#define NVML_DEVICE_NAME_BUFFER_SIZE 64
#define NVML_DEVICE_NAME_V2_BUFFER_SIZE 96
#define NVML_DEVICE_UUID_BUFFER_SIZE 80
#define NVML_DEVICE_UUID_V2_BUFFER_SIZE 96
#define NVML_DEVICE_SERIAL_BUFFER_SIZE 30
#define NVML_DEVICE_PCI_BUS_ID_BUFFER_SIZE 32
#define NVML_DEVICE_PCI_BUS_ID_BUFFER_V2_SIZE 16
#define NVML_SYSTEM_DRIVER_VERSION_BUFFER_SIZE 80
#define NVML_SYSTEM_NVML_VERSION_BUFFER_SIZE 80
#define NVML_CUDA_DRIVER_VERSION_MAJOR(version) ((version) / 1000)
#define NVML_CUDA_DRIVER_VERSION_MINOR(version) ((version) % 1000 / 10)

#define nvmlInit nvmlInit_v2
#define nvmlDeviceGetCount nvmlDeviceGetCount_v2
#define nvmlDeviceGetHandleByIndex nvmlDeviceGetHandleByIndex_v2
#define nvmlDeviceGetHandleByPciBusId nvmlDeviceGetHandleByPciBusId_v2
#define nvmlDeviceGetPciInfo nvmlDeviceGetPciInfo_v3

/* X(name after NVML_, value, text) */
#define __HEDDLE_NVML_RESULTS(X) \
	X(SUCCESS, 0, "Success") \
	X(ERROR_UNINITIALIZED, 1, "Uninitialized") \
	X(ERROR_INVALID_ARGUMENT, 2, "Invalid Argument") \
	X(ERROR_NOT_SUPPORTED, 3, "Not Supported") \
	X(ERROR_NO_PERMISSION, 4, "Insufficient Permissions") \
	X(ERROR_ALREADY_INITIALIZED, 5, "Already Initialized") \
	X(ERROR_NOT_FOUND, 6, "Not Found") \
	X(ERROR_INSUFFICIENT_SIZE, 7, "Insufficient Size") \
	X(ERROR_INSUFFICIENT_POWER, 8, "Insufficient External Power") \
	X(ERROR_DRIVER_NOT_LOADED, 9, "Driver Not Loaded") \
	X(ERROR_TIMEOUT, 10, "Timeout") \
	X(ERROR_LIBRARY_NOT_FOUND, 12, "NVML Shared Library Not Found") \
	X(ERROR_FUNCTION_NOT_FOUND, 13, "Function Not Found") \
	X(ERROR_GPU_IS_LOST, 15, "GPU is lost") \
	X(ERROR_UNKNOWN, 999, "Unknown Error")

typedef enum nvmlReturn_enum {
#define __HEDDLE_RESULT(name, value, text) NVML_##name = (value),
	__HEDDLE_NVML_RESULTS(__HEDDLE_RESULT)
#undef __HEDDLE_RESULT
} nvmlReturn_t;

typedef struct nvmlDevice_st *nvmlDevice_t;

typedef struct nvmlMemory_st {
	unsigned long long total, free, used;
} nvmlMemory_t;

typedef struct nvmlPciInfo_st {
	char busIdLegacy[NVML_DEVICE_PCI_BUS_ID_BUFFER_V2_SIZE];
	unsigned domain, bus, device, pciDeviceId, pciSubSystemId;
	char busId[NVML_DEVICE_PCI_BUS_ID_BUFFER_SIZE];
} nvmlPciInfo_t;

typedef struct nvmlUtilization_st {
	unsigned gpu, memory;
} nvmlUtilization_t;

typedef enum nvmlClockType_enum {
	NVML_CLOCK_GRAPHICS,
	NVML_CLOCK_SM,
	NVML_CLOCK_MEM,
	NVML_CLOCK_VIDEO
} nvmlClockType_t;

typedef enum nvmlEnableState_enum {
	NVML_FEATURE_DISABLED,
	NVML_FEATURE_ENABLED
} nvmlEnableState_t;

typedef enum nvmlRestrictedAPI_enum {
	NVML_RESTRICTED_API_SET_APPLICATION_CLOCKS,
	NVML_RESTRICTED_API_SET_AUTO_BOOSTED_CLOCKS
} nvmlRestrictedAPI_t;

typedef enum nvmlComputeMode_enum {
	NVML_COMPUTEMODE_DEFAULT,
	NVML_COMPUTEMODE_EXCLUSIVE_THREAD,
	NVML_COMPUTEMODE_PROHIBITED,
	NVML_COMPUTEMODE_EXCLUSIVE_PROCESS
} nvmlComputeMode_t;

typedef enum nvmlTemperatureSensors_enum {
	NVML_TEMPERATURE_GPU
} nvmlTemperatureSensors_t;

typedef enum nvmlTemperatureThresholds_enum {
	NVML_TEMPERATURE_THRESHOLD_SHUTDOWN,
	NVML_TEMPERATURE_THRESHOLD_SLOWDOWN
} nvmlTemperatureThresholds_t;

typedef enum nvmlSamplingType_enum {
	NVML_TOTAL_POWER_SAMPLES,
	NVML_GPU_UTILIZATION_SAMPLES,
	NVML_MEMORY_UTILIZATION_SAMPLES
} nvmlSamplingType_t;

typedef enum nvmlValueType_enum {
	NVML_VALUE_TYPE_DOUBLE,
	NVML_VALUE_TYPE_UNSIGNED_INT,
	NVML_VALUE_TYPE_UNSIGNED_LONG,
	NVML_VALUE_TYPE_UNSIGNED_LONG_LONG
} nvmlValueType_t;

typedef union nvmlValue_st {
	double dVal;
	unsigned uiVal;
	unsigned long ulVal;
	unsigned long long ullVal;
} nvmlValue_t;

typedef struct nvmlSample_st {
	unsigned long long timeStamp;
	nvmlValue_t sampleValue;
} nvmlSample_t;

#define nvmlClocksThrottleReasonNone 0ULL
#define nvmlClocksThrottleReasonGpuIdle 0x1ULL
#define nvmlClocksThrottleReasonSwPowerCap 0x4ULL
#define nvmlClocksThrottleReasonHwSlowdown 0x8ULL
#define nvmlClocksThrottleReasonSwThermalSlowdown 0x20ULL
#define nvmlClocksThrottleReasonHwThermalSlowdown 0x40ULL
#define nvmlClocksThrottleReasonHwPowerBrakeSlowdown 0x80ULL
#define nvmlClocksThrottleReasonAll 0x1ffULL

/*
 * What OpenCL cannot be asked, or told.  These give NVML_ERROR_NOT_SUPPORTED,
 * as NVML does for a GPU without the sensor.
 * X(name after nvmlDevice, the types of its parameters after the device)
 */
#define __HEDDLE_NVML_UNKNOWN(X) \
	X(GetAPIRestriction, nvmlRestrictedAPI_t a, nvmlEnableState_t *b) \
	X(GetApplicationsClock, nvmlClockType_t a, unsigned *b) \
	X(GetClockInfo, nvmlClockType_t a, unsigned *b) \
	X(GetCurrentClocksThrottleReasons, unsigned long long *a) \
	X(GetEnforcedPowerLimit, unsigned *a) \
	X(GetFanSpeed, unsigned *a) \
	X(GetPowerManagementLimit, unsigned *a) \
	X(GetPowerUsage, unsigned *a) \
	X(GetSamples, nvmlSamplingType_t a, unsigned long long b, \
	    nvmlValueType_t *c, unsigned *d, nvmlSample_t *e) \
	X(GetSerial, char *a, unsigned b) \
	X(GetSupportedGraphicsClocks, unsigned a, unsigned *b, unsigned *c) \
	X(GetSupportedMemoryClocks, unsigned *a, unsigned *b) \
	X(GetTemperature, nvmlTemperatureSensors_t a, unsigned *b) \
	X(GetTemperatureThreshold, nvmlTemperatureThresholds_t a, unsigned *b) \
	X(GetTotalEnergyConsumption, unsigned long long *a) \
	X(GetUtilizationRates, nvmlUtilization_t *a) \
	X(SetApplicationsClocks, unsigned a, unsigned b) \
	X(SetComputeMode, nvmlComputeMode_t a)

__HEDDLE_BEGIN_C

nvmlReturn_t nvmlInit_v2(void);
nvmlReturn_t nvmlShutdown(void);
const char *nvmlErrorString(nvmlReturn_t result);
nvmlReturn_t nvmlSystemGetDriverVersion(char *version, unsigned size);
nvmlReturn_t nvmlSystemGetNVMLVersion(char *version, unsigned size);
nvmlReturn_t nvmlSystemGetCudaDriverVersion(int *version);
nvmlReturn_t nvmlSystemGetCudaDriverVersion_v2(int *version);

nvmlReturn_t nvmlDeviceGetCount_v2(unsigned *count);
nvmlReturn_t nvmlDeviceGetHandleByIndex_v2(unsigned index, nvmlDevice_t *device);
nvmlReturn_t nvmlDeviceGetHandleByUUID(const char *uuid, nvmlDevice_t *device);
nvmlReturn_t nvmlDeviceGetHandleByPciBusId_v2(const char *address,
    nvmlDevice_t *device);

nvmlReturn_t nvmlDeviceResetApplicationsClocks(nvmlDevice_t device);
nvmlReturn_t nvmlDeviceGetIndex(nvmlDevice_t device, unsigned *index);
nvmlReturn_t nvmlDeviceGetName(nvmlDevice_t device, char *name, unsigned size);
nvmlReturn_t nvmlDeviceGetUUID(nvmlDevice_t device, char *uuid, unsigned size);
nvmlReturn_t nvmlDeviceGetPciInfo_v3(nvmlDevice_t device, nvmlPciInfo_t *pci);
nvmlReturn_t nvmlDeviceGetMemoryInfo(nvmlDevice_t device, nvmlMemory_t *memory);
nvmlReturn_t nvmlDeviceGetMemoryBusWidth(nvmlDevice_t device, unsigned *bits);
nvmlReturn_t nvmlDeviceGetMaxClockInfo(nvmlDevice_t device, nvmlClockType_t type,
    unsigned *megahertz);
nvmlReturn_t nvmlDeviceGetCudaComputeCapability(nvmlDevice_t device, int *major,
    int *minor);
nvmlReturn_t nvmlDeviceGetComputeMode(nvmlDevice_t device,
    nvmlComputeMode_t *mode);

#define __HEDDLE_QUERY(name, ...) \
	nvmlReturn_t nvmlDevice##name(nvmlDevice_t device, __VA_ARGS__);
__HEDDLE_NVML_UNKNOWN(__HEDDLE_QUERY)
#undef __HEDDLE_QUERY

__HEDDLE_END_C

#endif
