/* What programs expect of this header is part of vector_functions.h. */
#include "vector_functions.h"
