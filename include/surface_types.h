/* Surfaces share their types with textures. */
#include "texture_types.h"
