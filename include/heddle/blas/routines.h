/* All the tables of cublas_api.h. A __HEDDLE_ROUTINE's symbol ends in _v2, and a __HEDDLE_EXTENSION's does
 * not. Both take a handle before the parameters that are listed. */
#include "batched_solvers.h"
#include "gemm.h"
#include "level1.h"
#include "level2.h"
#include "level3.h"
#include "transfers.h"
#include "unsupported.h"
