// Apart from the other types, because sm_75 has this one too.
#include "tiles/mma_patch.h"

namespace heddle::tiles {

void launchHalfMma(const Product& product, const Plan& plan, const Output& output, const Queue& queue) {
  staged::launch<staged::MmaPatch<Type::Half, 128, 128, 64, 2>>(product, plan, output, queue);
}

}  // namespace heddle::tiles
