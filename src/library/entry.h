// The boundary of a library's entry points, where failures become its statuses:
//
//   constexpr Api<cublasStatus_t> kApi{statusOf, cublasGetStatusName};
//   template <class Body>
//   cublasStatus_t entry(const Body& body, const char* name = __builtin_FUNCTION()) {
//     return kApi.enter(name, body);
//   }
#pragma once

#include "library/failure.h"

namespace heddle::library {

// The exception being handled, as a Failure.
Failure currentFailure();

// Prints on the Api channel. The first failure that is `watched` is printed regardless.
void explainFailure(const char* function, const char* status, const char* reason, bool watched) noexcept;

// Success is status 0.
template <class Status>
struct Api {
  Status (*statusOf)(Problem);
  const char* (*nameOf)(Status);
  // Unchecked, a refused call leaves a program with wrong numbers and no clue.
  bool printsFirstFailure = true;

  // `body` may throw a Failure, or an ApiError<Status> for a status that no Problem stands for.
  template <class Body>
  Status enter(const char* name, const Body& body) const {
    return enter(name, [](const void* erased) { (*static_cast<const Body*>(erased))(); }, &body);
  }

  [[gnu::noinline]] Status enter(const char* name, void (*run)(const void*), const void* body) const {
    try {
      run(body);
      return Status{};
    } catch (const ApiError<Status>& failure) {
      return refuse(name, failure.status(), failure.what());
    } catch (const std::bad_alloc&) {
      return refuse(name, statusOf(Problem::AllocationFailed), "the host is out of memory");
    } catch (const std::exception&) {
      Failure failure = currentFailure();
      return refuse(name, statusOf(failure.status()), failure.what());
    }
  }

  Status refuse(const char* name, Status status, const char* reason) const {
    explainFailure(name, nameOf(status), reason,
                   printsFirstFailure && status != statusOf(Problem::NotSupported));
    return status;
  }
};

}  // namespace heddle::library
