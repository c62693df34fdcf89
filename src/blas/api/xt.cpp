// cublasXt's GEMM. It works on the first of the selected devices, a tile at a time, so the matrices may be
// anywhere and larger than the device's memory.
#include <cublasXt.h>

#include <algorithm>

#include "blas/api/arguments.h"
#include "library/registry.h"
#include "library/scratch.h"

namespace heddle::blas::xt {
namespace {

struct Settings {
  int device = -1;
  int blockDim = 1024;
  cublasXtPinnedMemMode_t pinning = CUBLASXT_PINNING_DISABLED;
};

auto& handles() {
  static auto& all =
      *new library::Registry<cublasXtHandle_t, Settings>("cublasXt handle", Problem::NotInitialized);
  return all;
}

class OnDevice {
 public:
  explicit OnDevice(int device) {
    library::check(cudaGetDevice(&former_));
    library::check(cudaSetDevice(device));
  }
  OnDevice(const OnDevice&) = delete;
  OnDevice& operator=(const OnDevice&) = delete;
  ~OnDevice() { cudaSetDevice(former_); }

 private:
  int former_ = 0;
};

// A part of an operand, in device memory.
class Tile {
 public:
  Tile(const Matrix& source, int64_t rows, int64_t columns, bool wanted)
      : source_(source),
        copy_(source),
        columns_(source.transposed ? rows : columns),
        memory_(rows * columns * bytesOf(source.type), nullptr) {
    copy_.data = memory_.data();
    copy_.ld = std::max<int64_t>(1, source.transposed ? columns : rows);
    if (wanted && copy_.data) transfer(source_, copy_);
  }

  const Matrix& matrix() const { return copy_; }
  void writeBack() const { transfer(copy_, source_); }

 private:
  void transfer(const Matrix& from, const Matrix& to) const {
    size_t bytes = bytesOf(from.type);
    library::check(cudaMemcpy2D(to.data, to.ld * bytes, from.data, from.ld * bytes, copy_.ld * bytes,
                                columns_, cudaMemcpyDefault));
  }

  Matrix source_, copy_;
  int64_t columns_;
  library::Scratch memory_;
};

void multiplyInTiles(const GemmProblem& p, int64_t side, const Queue& queue) {
  for (int64_t left = 0; left < p.n; left += side)
    for (int64_t top = 0; top < p.m; top += side) {
      int64_t m = std::min(side, p.m - top), n = std::min(side, p.n - left);
      Tile c(p.c.from(top, left), m, n, !p.beta.is(0));
      for (int64_t start = 0; start == 0 || start < p.k; start += side) {
        int64_t k = std::min(side, p.k - start);
        Tile a(p.a.from(top, start), m, k, true), b(p.b.from(start, left), k, n, true);
        submitGemm({m, n, k, 1, a.matrix(), b.matrix(), c.matrix(), c.matrix(), p.compute, p.alpha,
                    start ? Scalar{1} : p.beta},
                   queue);
      }
      c.writeBack();
    }
  library::check(cudaStreamSynchronize(queue.stream));
}

cublasStatus_t gemm(const char* name, cublasXtHandle_t handle, cublasOperation_t transa,
                    cublasOperation_t transb, int64_t m, int64_t n, int64_t k, Data alpha, Data A,
                    int64_t lda, Data B, int64_t ldb, Data beta, Data C, int64_t ldc) {
  // Smaller tiles, which programs ask for to share the work among devices, would only be slower.
  constexpr int kLeastSide = 4096;
  return kApi.enter(name, [&] {
    const Settings& settings = handles().at(handle);
    if (settings.device < 0)
      throw Failure(Problem::NotInitialized, "cublasXtDeviceSelect has not been called");
    Call call(name, {});
    GemmProblem p = describeGemm(call, transa, transb, m, n, k, alpha.address, {A, lda}, {B, ldb},
                                 beta.address, {C, ldc}, 1, alpha.type);
    if (p.alpha.is(0)) p.k = 0;
    if (m == 0 || n == 0 || (p.k == 0 && p.beta.is(1))) return;
    OnDevice selected(settings.device);
    multiplyInTiles(p, std::max(settings.blockDim, kLeastSide), call);
  });
}

}  // namespace
}  // namespace heddle::blas::xt

using namespace heddle::blas;

cublasStatus_t cublasXtCreate(cublasXtHandle_t* handle) {
  return entry([&] {
    cublasXtHandle_t& result = required(handle, "handle");
    initializeLibrary();
    result = xt::handles().create();
  });
}

cublasStatus_t cublasXtDestroy(cublasXtHandle_t handle) {
  return entry([&] { xt::handles().remove(handle); });
}

cublasStatus_t cublasXtDeviceSelect(cublasXtHandle_t handle, int count, int devices[]) {
  return entry([&] {
    xt::Settings& settings = xt::handles().at(handle);
    require(count > 0, "`nbDevices` is {}, but must be positive", count);
    required(devices, "deviceId");
    int present = 0;
    heddle::library::check(cudaGetDeviceCount(&present));
    for (int i = 0; i < count; ++i)
      require(devices[i] >= 0 && devices[i] < present, "there is no device {}", devices[i]);
    settings.device = devices[0];
  });
}

cublasStatus_t cublasXtSetBlockDim(cublasXtHandle_t handle, int blockDim) {
  return entry([&] {
    xt::Settings& settings = xt::handles().at(handle);
    require(blockDim > 0, "`blockDim` is {}, but must be positive", blockDim);
    settings.blockDim = blockDim;
  });
}

cublasStatus_t cublasXtGetBlockDim(cublasXtHandle_t handle, int* blockDim) {
  return entry([&] { required(blockDim, "blockDim") = xt::handles().at(handle).blockDim; });
}

cublasStatus_t cublasXtSetPinningMemMode(cublasXtHandle_t handle, cublasXtPinnedMemMode_t mode) {
  return entry([&] {
    xt::Settings& settings = xt::handles().at(handle);
    require(static_cast<unsigned>(mode) <= CUBLASXT_PINNING_ENABLED, "`mode` is {}, which is no pinning mode",
            static_cast<int>(mode));
    settings.pinning = mode;
  });
}

cublasStatus_t cublasXtGetPinningMemMode(cublasXtHandle_t handle, cublasXtPinnedMemMode_t* mode) {
  return entry([&] { required(mode, "mode") = xt::handles().at(handle).pinning; });
}

#define HEDDLE_XT_GEMM(name, T)                                                                              \
  cublasStatus_t name(cublasXtHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, size_t m, \
                      size_t n, size_t k, const T* alpha, const T* A, size_t lda, const T* B, size_t ldb,    \
                      const T* beta, T* C, size_t ldc) {                                                     \
    return xt::gemm(#name, handle, transa, transb, m, n, k, alpha, A, lda, B, ldb, beta, C, ldc);            \
  }
HEDDLE_XT_GEMM(cublasXtSgemm, float)
HEDDLE_XT_GEMM(cublasXtDgemm, double)
HEDDLE_XT_GEMM(cublasXtCgemm, cuComplex)
HEDDLE_XT_GEMM(cublasXtZgemm, cuDoubleComplex)
