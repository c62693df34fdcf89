// How a problem becomes host work: the parts that the device's threads share, and the memory that they touch.
#pragma once

#include <initializer_list>

#include "blas/problems.h"
#include "library/host_work.h"

namespace heddle::blas::cpu {

// Each returns false, having queued nothing, if BLAS cannot do the problem.
bool run(const GemmProblem& problem, const Queue& queue);
bool run(const VectorMap& problem, const Queue& queue);
bool run(const Reduction& problem, const Queue& queue);
bool run(const MatrixVector& problem, const Queue& queue);
bool run(const RankUpdate& problem, const Queue& queue);
bool run(const MatrixSum& problem, const Queue& queue);
bool run(const DiagonalProduct& problem, const Queue& queue);
bool run(const ShapedProduct& problem, const Queue& queue);
bool run(const RankKUpdate& problem, const Queue& queue);
bool run(const Solve& problem, const Queue& queue);
bool run(const Factorization& problem, const Queue& queue);

// BLAS counts in 32 bits.
bool fitBlas(std::initializer_list<int64_t> sizes);

struct Span {
  int64_t first, count;

  int64_t end() const { return first + count; }
};

// One of `pieces` nearly equal pieces of `total`. It may be empty.
Span pieceOf(int64_t total, int64_t piece, int64_t pieces);

// The batch is cut into groups of members. If there are too few for the threads, each is cut into pieces.
class Division {
 public:
  // The cost is of one member, in multiplications; an element that streams through memory counts as
  // kStreamed.
  Division(double cost, int64_t batchCount = 1);
  static constexpr double kStreamed = 16;

  size_t parts() const { return groups_ * pieces_; }
  int64_t pieces() const { return pieces_; }
  int64_t pieceOf(size_t part) const { return part % pieces_; }
  Span membersOf(size_t part) const;
  Span share(int64_t total, size_t part) const { return cpu::pieceOf(total, pieceOf(part), pieces_); }

 private:
  int64_t batchCount_, groups_, pieces_;
};

class Footprint {
 public:
  enum Use { Read = 1, Write = 2, Update = 3 };

  explicit Footprint(int64_t batchCount = 1) : batchCount_(batchCount) {}

  // The sizes are the operand's. Of an indirect matrix, only the array of pointers can be named.
  Footprint& add(Use use, const Matrix& matrix, int64_t rows, int64_t columns, const Shape& shape = {});
  Footprint& add(Use use, const void* start, library::Extent extent);
  Footprint& add(std::initializer_list<Scalar> scalars);

  // For a result that is added to `beta` times itself. One in device memory may turn out to be zero.
  static Use scaledBy(const Scalar& beta) { return beta.pointer || beta.is(0) ? Write : Update; }

  template <class Work>
  bool launch(const Queue& queue, size_t parts, Work work) const {
    if (incomplete_ && library::rangesAreChecked()) return false;
    library::launchHostWork(queue.name, queue.stream, ranges_, parts, std::move(work));
    return true;
  }

 private:
  int64_t batchCount_;
  library::Ranges ranges_;
  bool incomplete_ = false;
};

}  // namespace heddle::blas::cpu
