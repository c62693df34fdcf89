#include "support/failed_call.h"

#include <dlfcn.h>

#include "support/error.h"
#include "support/settings.h"

namespace heddle {

void* observerSymbol(const char* name) {
  auto path = setting("HEDDLE_OBSERVER");
  if (!path) return nullptr;
  void* library = dlopen(path->c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (!library) throw Error("cannot load what HEDDLE_OBSERVER names: {}", dlerror());
  return dlsym(library, name);
}

bool observeFailure(const FailedCall& call) {
  static const auto observe = []() -> decltype(&heddleObserveFailure) {
    try {
      return reinterpret_cast<decltype(&heddleObserveFailure)>(observerSymbol("heddleObserveFailure"));
    } catch (const Error&) {
      return nullptr;  // cuInit reports it
    }
  }();
  if (observe) observe(call);
  return observe != nullptr;
}

}  // namespace heddle
