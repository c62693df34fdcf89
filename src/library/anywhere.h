#pragma once

#include <host_defines.h>

// For small functions that kernels and the host share.
#define HEDDLE_ANYWHERE __host__ __device__ __forceinline__
