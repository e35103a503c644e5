/* Heddle has no NPP.  heddle/missing.h says why this much is declared. */
#ifndef HEDDLE_NPP_H
#define HEDDLE_NPP_H

#include "heddle/missing.h"

typedef enum { NPP_SUCCESS, NPP_NO_ERROR = NPP_SUCCESS } NppStatus;
typedef unsigned char Npp8u;
typedef signed char Npp8s;
typedef unsigned short Npp16u;
typedef short Npp16s;
typedef unsigned int Npp32u;
typedef int Npp32s;
typedef float Npp32f;
typedef double Npp64f;

/* Programs take their limits from here, and nothing else. */
#define NPP_MAX_32S 2147483647
#define NPP_MIN_32S (-NPP_MAX_32S - 1)
#define NPP_MAX_32U 4294967295U
#define NPP_MAXABS_32F __FLT_MAX__
#define NPP_MINABS_32F __FLT_MIN__
#define NPP_MAXABS_64F __DBL_MAX__
#define NPP_MINABS_64F __DBL_MIN__

__HEDDLE_MISSING_CALL("NPP", const void *, nppGetLibVersion);

#endif
