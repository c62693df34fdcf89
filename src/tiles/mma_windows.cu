// The types that tensor cores take from sm_80 on.
#include "tiles/mma_patch.h"
#include "tiles/staged_windows.h"

namespace heddle::tiles {

void launchMmaWindows(const Product& product, const Plan& plan, const Output& output, const Queue& queue) {
  using staged::launchWindows, staged::MmaPatch;
  auto* chosen = product.type == Type::Half       ? launchHalfMmaWindows
                 : product.type == Type::Bfloat16 ? launchWindows<MmaPatch<Type::Bfloat16, 128, 64, 64, 3>>
                 : product.type == Type::Tf32     ? launchWindows<MmaPatch<Type::Tf32, 128, 64, 64, 3>>
                                                  : launchWindows<MmaPatch<Type::Double, 64, 64, 32, 3>>;
  chosen(product, plan, output, queue);
}

}  // namespace heddle::tiles
