// OpenBLAS is linked into this library and exports nothing from it, so a program's own BLAS, and that one's
// settings, are left alone. This copy starts no threads: the device's workers each call it for a part of the
// work.
#include <string_view>

// The linker sends this library's calls of getenv here.
extern "C" char* __real_getenv(const char* name);
extern "C" char* __wrap_getenv(const char* name) {
  static char one[] = "1";
  return std::string_view(name) == "OPENBLAS_NUM_THREADS" ? one : __real_getenv(name);
}
