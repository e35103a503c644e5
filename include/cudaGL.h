/* Heddle has OpenGL interop only in the runtime API. */
#ifndef HEDDLE_CUDAGL_H
#define HEDDLE_CUDAGL_H

#include "cuda.h"
#include "heddle/missing.h"

#define __HEDDLE_GL "OpenGL interop through the driver API"
__HEDDLE_MISSING_CALL(__HEDDLE_GL, CUresult, cuGraphicsGLRegisterBuffer);
__HEDDLE_MISSING_CALL(__HEDDLE_GL, CUresult, cuGraphicsGLRegisterImage);

#endif
