// Copies of operands that a kernel cannot read as they lie.
#pragma once

#include "tiles/product.h"
#include "tiles/queue.h"

namespace heddle::tiles {

enum class Along { Depth, Lines };

// Whether the matrices are contiguous in that direction, in runs that all start at a multiple of 16 bytes.
bool isAligned(const Matrices& matrices, Type type, Along direction);

// `to` has the same sizes, is contiguous in one direction, and is not listed.
void copyMatrices(const Matrices& from, const Matrices& to, Type type, const Queue& queue);

// The matrices themselves if they are aligned that way, or else a copy that is.
Matrices aligned(const Matrices& matrices, Type type, Along direction, Queue& queue);

}  // namespace heddle::tiles
