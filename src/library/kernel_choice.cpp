#include "library/kernel_choice.h"

#include <heddle/driver/extensions.h>

#include "library/failure.h"
#include "support/settings.h"

namespace heddle::library {

Kernels chosenKernels() {
  static const Kernels chosen = [] {
    std::string_view wanted;
    try {
      wanted = choiceSetting("HEDDLE_LIBRARY_KERNELS", {"auto", "gpu", "portable"});
    } catch (const Error& error) {
      throw Failure(Problem::NotInitialized, "{}", error.what());
    }
    if (wanted == "portable") return Kernels::Portable;
    return wanted == "auto" && heddleGetDeviceKind() == HEDDLE_DEVICE_KIND_CPU ? Kernels::Host
                                                                               : Kernels::Fastest;
  }();
  return chosen;
}

}  // namespace heddle::library
