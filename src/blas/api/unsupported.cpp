// A weak definition of every function that the headers declare. Those that no other file defines say so.
#include <cublasLt.h>
#include <cublasXt.h>

#include "blas/api/call.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

namespace {

[[gnu::noinline]] cublasStatus_t refuse(const char* name) {
  return heddle::blas::entry([&] { heddle::library::unsupported(name); }, name);
}

}  // namespace

#define HEDDLE_FUNCTION(name, symbol, plainName, since, parameters, arguments) \
  __attribute__((weak)) cublasStatus_t name parameters { return refuse(#plainName); }
#define HEDDLE_PER_THREAD_FUNCTION(...)
#include "blas_functions.inc"
