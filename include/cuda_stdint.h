/* The integers of fixed width. */
#include <stdint.h>
