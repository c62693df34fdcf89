#include "blas/cpu/work.h"

#include <algorithm>
#include <climits>

#include "library/device.h"
#include "support/rounding.h"

namespace heddle::blas::cpu {

bool fitBlas(std::initializer_list<int64_t> sizes) {
  return std::ranges::all_of(sizes, [](int64_t size) { return size >= -INT_MAX && size <= INT_MAX; });
}

Span pieceOf(int64_t total, int64_t piece, int64_t pieces) {
  // Whole cache lines, and whole tiles of BLAS's kernels.
  constexpr int64_t kGranule = 16;
  int64_t granules = ceilDivide(total, kGranule);
  auto boundary = [&](int64_t index) { return std::min(total, granules * index / pieces * kGranule); };
  return {boundary(piece), boundary(piece + 1) - boundary(piece)};
}

Division::Division(double cost, int64_t batchCount) : batchCount_(batchCount) {
  // Some tens of microseconds: less is not worth waking a thread for.
  constexpr double kLeastCost = 1 << 20, kCostOfCall = 1 << 12;
  // Several groups for each thread even out their speeds.
  constexpr int64_t kGroupsPerThread = 4;
  double worthwhile = (cost + kCostOfCall) * batchCount / kLeastCost;
  int64_t threads = worthwhile < 2 ? 1 : std::min<double>(worthwhile, library::multiprocessorCount());
  groups_ = threads == 1 ? 1 : std::min(batchCount, threads * kGroupsPerThread);
  pieces_ = ceilDivide(threads, groups_);
}

Span Division::membersOf(size_t part) const {
  int64_t group = part / pieces_, first = batchCount_ * group / groups_;
  return {first, batchCount_ * (group + 1) / groups_ - first};
}

Footprint& Footprint::add(Use use, const void* start, library::Extent extent) {
  if (use & Read) ranges_.reads(start, extent);
  if (use & Write) ranges_.writes(start, extent);
  return *this;
}

Footprint& Footprint::add(std::initializer_list<Scalar> scalars) {
  for (const Scalar& scalar : scalars) add(Read, scalar.pointer, bytesOf(scalar.type));
  return *this;
}

Footprint& Footprint::add(Use use, const Matrix& matrix, int64_t rows, int64_t columns, const Shape& shape) {
  if (!matrix.data || rows == 0 || columns == 0) return *this;
  incomplete_ |= matrix.indirect;
  if (matrix.indirect) return add(Read, matrix.data, batchCount_ * sizeof(void*));
  if (matrix.transposed) std::swap(rows, columns);
  int64_t bytes = bytesOf(matrix.type), members = matrix.batchStride ? batchCount_ : 1;
  if (members > 1 && !library::isWorthListing(1.0 * members * columns)) {
    int64_t reach = (columns - 1) * matrix.ld;
    return add(use, matrix.from(0, reach < 0 ? columns - 1 : 0).data,
               library::Extent((std::abs(reach) + rows) * bytes, members, matrix.batchStride * bytes));
  }
  if (!shape.isPlain() && !library::isWorthListing(columns))
    return add(
        use, matrix.data,
        (shape.indexOf(std::min(rows, columns + shape.below) - 1, columns - 1, matrix.ld) + 1) * bytes);

  for (int64_t member = 0; member < members; ++member) {
    const char* start = static_cast<const char*>(matrix.member(member));
    if (shape.isPlain()) {
      add(use, start, library::Extent(rows * bytes, columns, matrix.ld * bytes));
      continue;
    }
    for (int64_t column = 0; column < columns; ++column) {
      int64_t first = std::max<int64_t>(0, column - shape.above + (shape.unitDiagonal && !shape.upper));
      int64_t end = std::min(rows, column + shape.below + !(shape.unitDiagonal && shape.upper));
      if (first < end)
        add(use, start + shape.indexOf(first, column, matrix.ld) * bytes, (end - first) * bytes);
    }
  }
  return *this;
}

}  // namespace heddle::blas::cpu
