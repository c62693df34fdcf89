#include "tiles/fma_patch.h"
#include "tiles/staged_windows.h"

namespace heddle::tiles {

void launchFmaWindows(const Product& product, const Plan& plan, const Output& output, const Queue& queue) {
  using staged::launchWindows, staged::FmaPatch;
  auto* chosen = product.type == Type::Double ? launchWindows<FmaPatch<double, 64, 64, 8, 4, 4, 2>>
                 : plan.tileColumns == 64     ? launchWindows<FmaPatch<float, 128, 64, 16, 8, 8, 3>>
                                              : launchWindows<FmaPatch<float, 128, 32, 16, 8, 4, 4>>;
  chosen(product, plan, output, queue);
}

}  // namespace heddle::tiles
