/* OpenGL interop. */
#ifndef HEDDLE_CUDA_GL_INTEROP_H
#define HEDDLE_CUDA_GL_INTEROP_H

/* Programs test for CUDA's include guard. */
#define __CUDA_GL_INTEROP_H__

#include "heddle/api/gl_api.h"

/* Programs rely on this, but one that only names this header needs no OpenGL. */
#if __has_include(<GL/gl.h>)
#include <GL/gl.h>
#endif

#endif
