// The types and functions of one 16-bit format. cuda_fp16.h and cuda_bf16.h each include this, having
// defined:
//
//   __H, __H2                    the scalar and the pair: __half, __half2
//   __HEDDLE_RAW, __HEDDLE_RAW2  their plain C forms
//   __HEDDLE_FORMAT              the encoding, from formats.h
//   __HEDDLE_NAME(before, after) a function's name: (__float2, _rn) gives __float2half_rn
//   __HEDDLE_PTX                 the type's name in PTX
//   __HEDDLE_SINCE_*             the first targets that have ADD (and multiply), FMA and ATOMIC add
//   __HEDDLE_NO_*                set if the program turned off CONVERSIONS, OPERATORS or PAIR_OPERATORS

extern "C++" {
#include "formats.h"

#include "types.h"

#include "conversions.h"

#include "arithmetic.h"

#include "comparisons.h"

#if defined(__CUDACC__)
#include "device_functions.h"
#endif
}

#undef __H
#undef __H2
#undef __HEDDLE_RAW
#undef __HEDDLE_RAW2
#undef __HEDDLE_FORMAT
#undef __HEDDLE_NAME
#undef __HEDDLE_PTX
#undef __HEDDLE_SINCE_ADD
#undef __HEDDLE_SINCE_FMA
#undef __HEDDLE_SINCE_ATOMIC
#undef __HEDDLE_NO_CONVERSIONS
#undef __HEDDLE_NO_OPERATORS
#undef __HEDDLE_NO_PAIR_OPERATORS
#undef __HEDDLE_BITS
#undef __HEDDLE_FROM_BITS
#undef __HEDDLE_FLOAT
