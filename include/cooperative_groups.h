/* Cooperative groups: blocks, tiles, coalesced threads and their collectives. */
#ifndef HEDDLE_COOPERATIVE_GROUPS_H
#define HEDDLE_COOPERATIVE_GROUPS_H

#if defined(__CUDA__)
#include "cuda_runtime.h"

/* clang-format off */
#include "heddle/names_hide.h"
#include "heddle/groups/groups.h"
#include "heddle/names_restore.h"
/* clang-format on */
#endif

#endif
