// Each engine launches one kernel that writes `output`, in which every split is a batch of its own.
#pragma once

#include "tiles/plan.h"

namespace heddle::tiles {

using Launcher = void(const Product& product, const Plan& plan, const Output& output, const Queue& queue);

// The operands are aligned, and tf32 on the right is so along its depth.
Launcher launchHopper;

// The operands are plain matrices. They are read fastest if aligned, and 16-bit ones must be so along their
// depth.
Launcher launchMma, launchHalfMma, launchFma;

// The left operand is windows, and both are aligned along their depth.
Launcher launchMmaWindows, launchHalfMmaWindows, launchFmaWindows;

// Whether runs of that many bytes along each row of the tensor are contiguous and aligned.
bool hasAlignedRows(const Tensor& tensor, int bytes);

// Whether a RowWriter may store the results of 16 bytes of sums at once: along a row, or down a column.
bool takesVectors(const Output& output, int columns);
bool takesVectorsDownColumns(const Output& output);

}  // namespace heddle::tiles
