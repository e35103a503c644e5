/* Cooperative groups: blocks, tiles, coalesced threads and their collectives. */
#ifndef HEDDLE_COOPERATIVE_GROUPS_H
#define HEDDLE_COOPERATIVE_GROUPS_H

/* Programs test for CUDA's include guard. */
#define _COOPERATIVE_GROUPS_H_

#if defined(__CUDA__)
/* Programs rely on CUDA's header including these. */
#include <cfloat>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstring>

#include "cuda_runtime.h"

/* clang-format off */
#include "heddle/names_hide.h"
#include "heddle/groups/groups.h"
#include "heddle/names_restore.h"
/* clang-format on */
#endif

#endif
