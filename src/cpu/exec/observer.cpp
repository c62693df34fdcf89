#include "cpu/exec/observer.h"

#include "cpu/exec/faults.h"
#include "support/error.h"
#include "support/failed_call.h"
#include "support/settings.h"

namespace heddle::cpu {

Observer* observer = nullptr;

void loadObserver() {
  auto path = setting("HEDDLE_OBSERVER");
  if (observer || !path) return;
  auto create = reinterpret_cast<decltype(&heddleCreateObserver)>(observerSymbol("heddleCreateObserver"));
  if (!create) throw Error("HEDDLE_OBSERVER is `{}`, which defines no heddleCreateObserver", *path);
  observer = create();
  if (isChecked()) catchMemoryFaults();
}

}  // namespace heddle::cpu
