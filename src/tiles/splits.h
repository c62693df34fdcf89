// A product with few tiles and a long depth is split along the depth, so that every multiprocessor has work.
// The parts are added in a fixed order, which keeps the result the same from run to run.
#pragma once

#include "tiles/product.h"
#include "tiles/queue.h"

namespace heddle::tiles {

// Room for the plain sums of each split, which are batch `batch * splits + split`.
Output takePartialSums(const Product& product, int splits, Queue& queue);

// Adds them up into the product's output. With no splits, that is the result for an empty depth.
void addPartialSums(const Product& product, const Output& partial, int splits, const Queue& queue);

}  // namespace heddle::tiles
