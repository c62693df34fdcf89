#include "library/back_end.h"

#include <dlfcn.h>

#include "library/failure.h"
#include "support/files.h"

namespace heddle::library {

const void* loadBackEnd(const BackEnd& backEnd) {
  auto path = ownBinary().replace_filename(backEnd.file);
  void* handle = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (void* address = handle ? dlsym(handle, backEnd.symbol) : nullptr) return address;
  std::string reason = dlerror();
  std::string remedy = backEnd.package && std::filesystem::exists(path)
                           ? format("install the Debian package {} or its equivalent", backEnd.package)
                           : format("copy {} from the toolkit's lib64", backEnd.file);
  throw Failure(Problem::NotInitialized,
                "cannot load the CPU's kernels ({}); {}, or set HEDDLE_LIBRARY_KERNELS=portable", reason,
                remedy);
}

}  // namespace heddle::library
