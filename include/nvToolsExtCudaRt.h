/* An older name for the NVTX header. */
#include "nvtx3/nvToolsExt.h"
