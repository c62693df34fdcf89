#include "blas/cpu/work.h"

namespace heddle::blas::cpu {
namespace {

bool submitToBlas(const AnyProblem& problem, const Queue& queue) {
  return std::visit(
      [&](const auto& chosen) {
        if constexpr (requires { run(chosen, queue); })
          return run(chosen, queue);
        else
          return false;
      },
      problem);
}

}  // namespace
}  // namespace heddle::blas::cpu

extern "C" __attribute__((visibility("default"))) const heddle::blas::HostSubmit heddleBlasSubmit =
    heddle::blas::cpu::submitToBlas;
