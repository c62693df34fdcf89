#include "tiles/fma_patch.h"
#include "tiles/staged_matrices.h"

namespace heddle::tiles {

void launchFma(const Product& product, const Plan& plan, const Output& output, const Queue& queue) {
  using staged::launchMatrices, staged::FmaPatch;
  auto* chosen = product.type == Type::Double ? launchMatrices<FmaPatch<double, 64, 64, 8, 4, 4, 2>>
                 : plan.tileColumns == 256    ? launchMatrices<FmaPatch<float, 128, 256, 16, 8, 16, 1>>
                 : plan.tileRows == 128       ? launchMatrices<FmaPatch<float, 128, 64, 16, 8, 8, 3>>
                                              : launchMatrices<FmaPatch<float, 64, 64, 16, 8, 4, 4>>;
  chosen(product, plan, output, queue);
}

}  // namespace heddle::tiles
