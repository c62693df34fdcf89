// Defines the entry points of the table __HEDDLE_TABLE, a product of scripts/list_routines.py.

#define HEDDLE_LIST(...) __VA_ARGS__
#define HEDDLE_DEFINE(symbol, name, function, parameters, arguments)                      \
  cublasStatus_t __HEDDLE_WIDE(symbol)(cublasHandle_t handle, HEDDLE_LIST parameters) {   \
    return heddle::blas::invoke(__HEDDLE_SPELL(__HEDDLE_WIDE(name)), handle,              \
                                heddle::blas::routines::function, HEDDLE_LIST arguments); \
  }
#define HEDDLE_ROUTINE(name, ...) HEDDLE_DEFINE(__HEDDLE_JOIN(name, _v2), name, __VA_ARGS__)
#define HEDDLE_EXTENSION(name, ...) HEDDLE_DEFINE(name, name, __VA_ARGS__)
#define HEDDLE_TRANSFER(name, function, parameters, arguments)                       \
  cublasStatus_t __HEDDLE_WIDE(name) parameters {                                    \
    return heddle::blas::entry([&] { heddle::blas::routines::function arguments; }); \
  }
#include <heddle/blas/each_width.h>
