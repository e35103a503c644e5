/*
 * groups/ holds cooperative groups, for <cooperative_groups.h>.  It may use all
 * that a .cu file sees without an #include (../device.h).  Each file relies on
 * those above it.
 */
#ifndef HEDDLE_GROUPS_GROUPS_H
#define HEDDLE_GROUPS_GROUPS_H

/* clang-format off */
#include "block.h"
#include "grid.h"
#include "warp.h"
#include "tile.h"
#include "collectives.h"
#include "updates.h"
/* clang-format on */

#endif
