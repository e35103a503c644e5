/* cuProfilerStart and cuProfilerStop are part of the driver API. */
#include "cuda.h"
