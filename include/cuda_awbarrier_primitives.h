// The arrive-wait barrier in shared memory, as plain functions.
#pragma once

#include "cuda_runtime.h"

typedef __UINT64_TYPE__ __mbarrier_t;
typedef __UINT64_TYPE__ __mbarrier_token_t;

#if defined(__CUDACC__)
extern "C++" {

__HEDDLE_HOST_DEVICE unsigned int __mbarrier_maximum_count() { return (1u << 20) - 1; }

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800

#define __HEDDLE_ADDRESS "r"(__nvvm_get_smem_pointer(barrier))

__HEDDLE_DEVICE void __mbarrier_init(__mbarrier_t* barrier, unsigned int expected) {
  __asm__ __volatile__("mbarrier.init.shared.b64 [%0], %1;" ::__HEDDLE_ADDRESS, "r"(expected) : "memory");
}
__HEDDLE_DEVICE void __mbarrier_inval(__mbarrier_t* barrier) {
  __asm__ __volatile__("mbarrier.inval.shared.b64 [%0];" ::__HEDDLE_ADDRESS : "memory");
}
__HEDDLE_DEVICE __mbarrier_token_t __mbarrier_arrive(__mbarrier_t* barrier) {
  __mbarrier_token_t token;
  __asm__ __volatile__("mbarrier.arrive.shared.b64 %0, [%1];" : "=l"(token) : __HEDDLE_ADDRESS : "memory");
  return token;
}
__HEDDLE_DEVICE __mbarrier_token_t __mbarrier_arrive_and_drop(__mbarrier_t* barrier) {
  __mbarrier_token_t token;
  __asm__ __volatile__("mbarrier.arrive_drop.shared.b64 %0, [%1];"
                       : "=l"(token)
                       : __HEDDLE_ADDRESS
                       : "memory");
  return token;
}

#define __HEDDLE_TEST(form, operand)                                                                       \
  unsigned int done;                                                                                       \
  __asm__ __volatile__("{ .reg .pred p; mbarrier." form ".shared.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }" \
                       : "=r"(done)                                                                        \
                       : __HEDDLE_ADDRESS, operand                                                         \
                       : "memory");                                                                        \
  return done

__HEDDLE_DEVICE bool __mbarrier_test_wait(__mbarrier_t* barrier, __mbarrier_token_t token) {
  __HEDDLE_TEST("test_wait", "l"(token));
}
__HEDDLE_DEVICE bool __mbarrier_test_wait_parity(__mbarrier_t* barrier, bool parity) {
  __HEDDLE_TEST("test_wait.parity", "r"(static_cast<unsigned int>(parity)));
}

#undef __HEDDLE_TEST
#undef __HEDDLE_ADDRESS

#else

// Without the instructions, the word holds the pending count, the expected count from bit 24, and the
// phase in its top bit. A token is the word as it was.
namespace __heddle {
__HEDDLE_DEVICE __mbarrier_token_t arrive(__mbarrier_t* barrier, unsigned long long dropped) {
  unsigned long long* const word = reinterpret_cast<unsigned long long*>(barrier);
  __threadfence_block();
  const unsigned long long before = atomicAdd(word, 0 - (1 + (dropped << 24)));
  if ((before & 0xffffff) == 1) atomicAdd(word, (1ull << 63) + (before >> 24 & 0xffffff) - dropped);
  return before;
}
}  // namespace __heddle

__HEDDLE_DEVICE void __mbarrier_init(__mbarrier_t* barrier, unsigned int expected) {
  *barrier = static_cast<__mbarrier_t>(expected) << 24 | expected;
}
__HEDDLE_DEVICE void __mbarrier_inval(__mbarrier_t*) {}
__HEDDLE_DEVICE __mbarrier_token_t __mbarrier_arrive(__mbarrier_t* barrier) {
  return __heddle::arrive(barrier, 0);
}
__HEDDLE_DEVICE __mbarrier_token_t __mbarrier_arrive_and_drop(__mbarrier_t* barrier) {
  return __heddle::arrive(barrier, 1);
}
__HEDDLE_DEVICE bool __mbarrier_test_wait_parity(__mbarrier_t* barrier, bool parity) {
  const bool done = *static_cast<volatile __mbarrier_t*>(barrier) >> 63 != parity;
  __threadfence_block();
  return done;
}
__HEDDLE_DEVICE bool __mbarrier_test_wait(__mbarrier_t* barrier, __mbarrier_token_t token) {
  return __mbarrier_test_wait_parity(barrier, token >> 63);
}

#endif

// The time is an upper limit on the wait, which may end sooner.
__HEDDLE_DEVICE bool __mbarrier_try_wait(__mbarrier_t* barrier, __mbarrier_token_t token, unsigned int) {
  return __mbarrier_test_wait(barrier, token);
}
__HEDDLE_DEVICE bool __mbarrier_try_wait_parity(__mbarrier_t* barrier, bool parity, unsigned int) {
  return __mbarrier_test_wait_parity(barrier, parity);
}
}
#endif
