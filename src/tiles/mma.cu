// The types that tensor cores take from sm_80 on.
#include "tiles/mma_patch.h"
#include "tiles/staged_matrices.h"

namespace heddle::tiles {

void launchMma(const Product& product, const Plan& plan, const Output& output, const Queue& queue) {
  using staged::launchMatrices, staged::MmaPatch;
  auto* chosen = product.type == Type::Half       ? launchHalfMma
                 : product.type == Type::Bfloat16 ? launchMatrices<MmaPatch<Type::Bfloat16, 128, 128, 64, 2>>
                 : product.type == Type::Tf32     ? launchMatrices<MmaPatch<Type::Tf32, 128, 128, 64, 2>>
                 : plan.tileColumns == 128        ? launchMatrices<MmaPatch<Type::Double, 128, 128, 64, 1>>
                                                  : launchMatrices<MmaPatch<Type::Double, 64, 64, 32, 3>>;
  chosen(product, plan, output, queue);
}

}  // namespace heddle::tiles
