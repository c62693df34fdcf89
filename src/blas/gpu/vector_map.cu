// The level-1 routines that change vectors, and the construction of rotations.
#include "blas/givens.h"
#include "blas/gpu/kernels.h"
#include "blas/gpu/packs.h"
#include "library/launch.h"

namespace heddle::blas::gpu {
namespace {

using Kind = VectorMap::Kind;

constexpr int kThreads = 256;

template <class T>
class Mapper {
 public:
  using W = WideOf<T>;

  __device__ __forceinline__ explicit Mapper(const VectorMap& p)
      : kind_(p.kind), xx_(valueOf<W>(p.factors[0])) {
    W one = fromParts<W>(1), flag = xx_;
    if (kind_ == Kind::Rotate) {
      yy_ = xx_;
      xy_ = valueOf<W>(p.factors[1]);
      yx_ = W{} - conjugate(xy_);
    } else if (kind_ == Kind::RotateModified) {
      idle_ = flag == fromParts<W>(-2);
      xx_ = isZero(flag) ? one : valueOf<W>(p.factors[1]);
      yx_ = flag == one ? W{} - one : valueOf<W>(p.factors[2]);
      xy_ = flag == one ? one : valueOf<W>(p.factors[3]);
      yy_ = isZero(flag) ? one : valueOf<W>(p.factors[4]);
    } else if (kind_ == Kind::Axpy) {
      idle_ = isZero(xx_);
    }
  }

  __device__ __forceinline__ bool isIdle() const { return idle_; }

  template <int kCount>
  __device__ __forceinline__ void operator()(T (&x)[kCount], T (&y)[kCount]) const {
    auto each = [&](auto change) {
#pragma unroll
      for (int i = 0; i < kCount; ++i) change(x[i], y[i], x[i], y[i]);
    };
    if (kind_ == Kind::Copy || kind_ == Kind::Swap)
      each([](T a, T b, T& first, T& second) { first = b, second = a; });
    else if (kind_ == Kind::Scale)
      each([&](W a, W, T& first, T&) { first = xx_ * a; });
    else if (kind_ == Kind::Axpy)
      each([&](W a, W b, T&, T& second) { second = xx_ * a + b; });
    else
      each([&](W a, W b, T& first, T& second) { first = xx_ * a + xy_ * b, second = yx_ * a + yy_ * b; });
  }

 private:
  Kind kind_;
  W xx_, xy_{}, yx_{}, yy_{};  // xy_ is what y adds to x
  bool idle_ = false;
};

// A thread has a pack, and one of the elements that are left over.
template <class T>
__global__ __launch_bounds__(kThreads) void mapVectors(VectorMap p, int64_t packs) {
  Mapper<T> map(p);
  if (map.isIdle()) return;
  int64_t index = int64_t{blockIdx.x} * kThreads + threadIdx.x;
  if (index < packs) {
    Pack<T> x = loadPack<T>(p.x.data, index), y = p.readsY() ? loadPack<T>(p.y.data, index) : Pack<T>{};
    map(x.at, y.at);
    if (p.writesX()) storePack(p.x.data, index, x);
    if (p.writesY()) storePack(p.y.data, index, y);
  }
  index += packs * Pack<T>::kSize;
  if (index < p.n) {
    auto at = [&](const Vector& vector) -> T& { return static_cast<T*>(vector.data)[index * vector.ld]; };
    T x[] = {at(p.x)}, y[] = {p.readsY() ? at(p.y) : T{}};
    map(x, y);
    if (p.writesX()) at(p.x) = x[0];
    if (p.writesY()) at(p.y) = y[0];
  }
}

template <class R>
__global__ void constructGivens(Givens p) {
  construct<R>(p);
}

}  // namespace

void run(const VectorMap& p, const Queue& queue) {
  int64_t packs = countPacks(p.n, p.x, p.y);
  library::launch(withFloatType(p.x.type, []<class T> { return mapVectors<T>; }),
                  {library::blocksFor(packs ? packs : p.n, kThreads), kThreads, queue.stream}, p, packs);
}

void run(const Givens& p, const Queue& queue) {
  library::launch(realTypeOf(p.type) == CUDA_R_32F ? constructGivens<float> : constructGivens<double>,
                  {1, 1, queue.stream}, p);
}

}  // namespace heddle::blas::gpu
