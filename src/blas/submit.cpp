#include "blas/submit.h"

#include "blas/gpu/kernels.h"
#include "library/back_end.h"
#include "library/kernel_choice.h"

namespace heddle::blas {
namespace {

HostSubmit hostBackEnd() {
  if (library::chosenKernels() != library::Kernels::Host) return nullptr;
  static const auto loaded = *static_cast<const HostSubmit*>(
      library::loadBackEnd({"libheddle_cublas_cpu.so.1", "heddleBlasSubmit", nullptr}));
  return loaded;
}

}  // namespace

void prepareKernels() { hostBackEnd(); }

void submit(const AnyProblem& problem, const Queue& queue) {
  if (HostSubmit host = hostBackEnd(); host && host(problem, queue)) return;
  std::visit([&](const auto& chosen) { gpu::run(chosen, queue); }, problem);
}

void submitGemm(GemmProblem p, const Queue& queue) {
  if (p.m == 0 || p.n == 0 || p.batchCount == 0) return;
  if (p.d.transposed) {
    std::swap(p.m, p.n);
    std::swap(p.a, p.b);
    for (Matrix* each : {&p.a, &p.b, &p.c, &p.d}) *each = each->transpose();
  }
  if (p.k == 0 || p.alpha.is(0)) {
    if (p.beta.is(1) && p.c.data == p.d.data && p.epilogue.isEmpty()) return;
    p.k = 0;
    p.alpha = {};
  }
  if (p.beta.is(0)) p.c = {.type = p.d.type};
  submit(p, queue);
}

}  // namespace heddle::blas
