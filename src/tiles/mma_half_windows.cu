// Apart from the other types, because sm_75 has this one too.
#include "tiles/mma_patch.h"
#include "tiles/staged_windows.h"

namespace heddle::tiles {

void launchHalfMmaWindows(const Product& product, const Plan& plan, const Output& output,
                          const Queue& queue) {
  staged::launchWindows<staged::MmaPatch<Type::Half, 128, 64, 64, 3>>(product, plan, output, queue);
}

}  // namespace heddle::tiles
