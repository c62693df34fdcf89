// A weak definition of every function that the headers declare. Those that no other file defines say so.
#include "dnn/api/boundary.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

static cudnnStatus_t refuse(const char* name) {
  return heddle::dnn::entry([&] { heddle::library::unsupported(name); }, name);
}

#define HEDDLE_FUNCTION(name, symbol, plainName, since, parameters, arguments) \
  __attribute__((weak)) cudnnStatus_t name parameters { return refuse(#name); }
#include "dnn_functions.inc"
