// Each engine launches one kernel that writes `output`, in which every split is a batch of its own.
#pragma once

#include "tiles/plan.h"

namespace heddle::tiles {

// The operands are aligned, and tf32 on the right is so along its depth.
void launchHopper(const Product& product, const Plan& plan, const Output& output, const Queue& queue);

// The operands are plain matrices. They are read fastest if aligned, and 16-bit ones must be so along their
// depth.
void launchMma(const Product& product, const Plan& plan, const Output& output, const Queue& queue);
void launchHalfMma(const Product& product, const Plan& plan, const Output& output, const Queue& queue);
void launchFma(const Product& product, const Plan& plan, const Output& output, const Queue& queue);

// Whether runs of that many bytes along each row of the tensor are contiguous and aligned.
bool hasAlignedRows(const Tensor& tensor, int bytes);

// Whether a RowWriter may store the results of 16 bytes of sums at once.
bool takesVectors(const Output& output, int columns);

}  // namespace heddle::tiles
