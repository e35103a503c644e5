/* For the files of this folder that ask a driver about a device. */
#ifndef HEDDLE_RUNTIME_QUERY_H
#define HEDDLE_RUNTIME_QUERY_H

#include "runtime/device/device.h"

/* Whether the driver answered, into the variable or array. */
#define QUERY(device, what, field) \
	(rt_cl.GetDeviceInfo((device)->id, what, sizeof(field), &(field), \
	     NULL) == CL_SUCCESS)

#endif
