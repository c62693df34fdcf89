/* As each_type.h, twice: `__Index` is int, and then int64_t for the routines whose names end in _64. */

#define __Index int
#define __HEDDLE_WIDE(name) name
#define __HEDDLE_IF_WIDE 0
#include "each_type.h"
#undef __Index
#undef __HEDDLE_WIDE
#undef __HEDDLE_IF_WIDE

#define __Index int64_t
#define __HEDDLE_WIDE(name) __HEDDLE_JOIN(name, _64)
#define __HEDDLE_IF_WIDE 1
#include "each_type.h"
#undef __Index
#undef __HEDDLE_WIDE
#undef __HEDDLE_IF_WIDE

#undef __HEDDLE_TABLE
