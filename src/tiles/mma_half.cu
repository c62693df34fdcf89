// Apart from the other types, because sm_75 has this one too.
#include "tiles/mma_patch.h"
#include "tiles/staged_matrices.h"

namespace heddle::tiles {

void launchHalfMma(const Product& product, const Plan& plan, const Output& output, const Queue& queue) {
  staged::launchMatrices<staged::MmaPatch<Type::Half, 128, 128, 64, 2>>(product, plan, output, queue);
}

}  // namespace heddle::tiles
