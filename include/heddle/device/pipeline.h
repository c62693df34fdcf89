// cuda::pipeline. A thread's own stages are groups of cp.async; a shared stage is a pair of barriers.
#pragma once

#include <cuda/__barrier/async_contract_fulfillment.h>

#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/std/chrono>

#include "cuda_pipeline_primitives.h"
#include "heddle/device/declare.h"

namespace __heddle {

__HEDDLE_HOST_DEVICE void commitCopies() {
#ifdef __CUDA_ARCH__
  __pipeline_commit();
#endif
}

__HEDDLE_HOST_DEVICE void awaitCopies(unsigned int __pending __attribute__((unused))) {
#ifdef __CUDA_ARCH__
  __pipeline_wait_prior(__pending);
#endif
}

// Keeps the barrier's phase from ending before this thread's copies have.
template <class _Barrier>
__HEDDLE_HOST_DEVICE void bindCopies(_Barrier&) {
  commitCopies();
  awaitCopies(0);
}

#if __CUDA_ARCH__ >= 800
__HEDDLE_HOST_DEVICE void bindCopies(cuda::barrier<cuda::thread_scope_block>& __barrier) {
  if (!__isShared(&__barrier)) return bindCopies<>(__barrier);
  __pipeline_arrive_on(cuda::device::barrier_native_handle(__barrier));
}
#endif

// Only a block's barrier has a public way to ask.
template <class _Barrier>
__HEDDLE_HOST_DEVICE bool hasPassed(_Barrier& __barrier, bool __parity) {
  return cuda::std::__call_try_wait_parity(__barrier, __parity);
}

__HEDDLE_HOST_DEVICE bool hasPassed(cuda::barrier<cuda::thread_scope_block>& __barrier, bool __parity) {
  return __barrier.try_wait_parity_for(__parity, cuda::std::chrono::nanoseconds(0));
}

// What the type of an argument of memcpy_async promises.
template <class _Type>
constexpr size_t kPromisedAlignment = 1;
template <class _Type>
constexpr size_t kPromisedAlignment<_Type*> =
    alignof(cuda::std::conditional_t<cuda::std::is_void<_Type>::value, char, _Type>);
template <size_t _Bytes>
constexpr size_t kPromisedAlignment<cuda::aligned_size_t<_Bytes>> = _Bytes;

// Of `threads` that share a copy, this one moves the pieces that fall to its `rank`.
template <class _To, class _From, class _Size>
__HEDDLE_HOST_DEVICE cuda::async_contract_fulfillment copyShare(size_t __rank, size_t __threads, _To* __to,
                                                                const _From* __from, _Size __size) {
  constexpr size_t __either = kPromisedAlignment<_To*> | kPromisedAlignment<_From*> | 16;
  constexpr size_t __typed = __either & -__either, __sized = kPromisedAlignment<_Size>;
  constexpr size_t __piece = __sized > 16 ? 16 : __sized > __typed ? __sized : __typed;
  char* const __target = static_cast<char*>(static_cast<void*>(__to));
  const char* const __source = static_cast<const char*>(static_cast<const void*>(__from));
  const size_t __bytes = __size, __whole = __sized >= __piece ? __bytes : __bytes / __piece * __piece;
  if (__whole != __bytes && __rank == 0)
    __builtin_memcpy(__target + __whole, __source + __whole, __bytes - __whole);
#if __CUDA_ARCH__ >= 800
  if (__piece >= 4 && __isShared(__target) && __isGlobal(__source)) {
    for (size_t __at = __rank * __piece; __at < __whole; __at += __threads * __piece)
      __pipeline_memcpy_async(__target + __at, __source + __at, __piece);
    return cuda::async_contract_fulfillment::async;
  }
#endif
  for (size_t __at = __rank * __piece; __at < __whole; __at += __threads * __piece)
    __builtin_memcpy(__builtin_assume_aligned(__target + __at, __piece),
                     __builtin_assume_aligned(__source + __at, __piece), __piece);
  return cuda::async_contract_fulfillment::none;
}

template <cuda::thread_scope _Scope>
struct PipelineStage {
  cuda::barrier<_Scope> produced, consumed;
};

// A place in a ring of stages, and the parity of the barriers' phase in this round.
struct PipelineCursor {
  unsigned char stage;
  bool parity;

  __HEDDLE_HOST_DEVICE void advance(unsigned char __stages) {
    if (++stage < __stages) return;
    stage = 0;
    parity = !parity;
  }
};

}  // namespace __heddle

_LIBCUDACXX_BEGIN_NAMESPACE_CUDA

enum class pipeline_role { producer, consumer };

template <thread_scope _Scope, unsigned char _Stages>
struct pipeline_shared_state {
  pipeline_shared_state() = default;
  pipeline_shared_state(const pipeline_shared_state&) = delete;
  pipeline_shared_state& operator=(const pipeline_shared_state&) = delete;

  __heddle::PipelineStage<_Scope> __stages[_Stages];
  unsigned int __owners;
};

template <thread_scope _Scope>
class pipeline {
 public:
  // For make_pipeline.
  template <class _Group, unsigned char _Stages>
  __HEDDLE_HOST_DEVICE pipeline(const _Group& __group, pipeline_shared_state<_Scope, _Stages>* __state,
                                size_t __producers, size_t __consumers)
      : stages_(__state->__stages), owners_(&__state->__owners), count_(_Stages) {
    if (__group.thread_rank() == 0) {
      for (auto& __stage : __state->__stages) {
        init(&__stage.produced, __producers);
        init(&__stage.consumed, __consumers);
      }
      *owners_ = __group.size();
    }
    __group.sync();
  }
  __HEDDLE_HOST_DEVICE pipeline(pipeline&& __other)
      : stages_(__other.stages_),
        owners_(__other.owners_),
        count_(__other.count_),
        head_(__other.head_),
        tail_(__other.tail_) {
    __other.owners_ = nullptr;
  }
  pipeline& operator=(const pipeline&) = delete;
  __HEDDLE_HOST_DEVICE ~pipeline() { quit(); }

  // In the first round this asks for the phase before a new barrier's first, which counts as complete.
  __HEDDLE_HOST_DEVICE void producer_acquire() { stages_[head_.stage].consumed.wait_parity(!head_.parity); }
  __HEDDLE_HOST_DEVICE void producer_commit() {
    __heddle::bindCopies(stages_[head_.stage].produced);
    (void)stages_[head_.stage].produced.arrive();
    head_.advance(count_);
  }

  __HEDDLE_HOST_DEVICE void consumer_wait() { stages_[tail_.stage].produced.wait_parity(tail_.parity); }
  template <class _Rep, class _Period>
  __HEDDLE_HOST_DEVICE bool consumer_wait_for(const ::cuda::std::chrono::duration<_Rep, _Period>& __time) {
    return consumer_wait_until(::cuda::std::chrono::system_clock::now() + __time);
  }
  template <class _Clock, class _Duration>
  __HEDDLE_HOST_DEVICE bool consumer_wait_until(
      const ::cuda::std::chrono::time_point<_Clock, _Duration>& __end) {
    do {
      if (__heddle::hasPassed(stages_[tail_.stage].produced, tail_.parity)) return true;
    } while (_Clock::now() < __end);
    return false;
  }
  __HEDDLE_HOST_DEVICE void consumer_release() {
    (void)stages_[tail_.stage].consumed.arrive();
    tail_.advance(count_);
  }

  // Whether this thread was the last, after which the shared state's memory may be put to other use.
  __HEDDLE_HOST_DEVICE bool quit() {
    if (!owners_) return false;
    const bool __last =
        atomic_ref<unsigned int, _Scope>(*owners_).fetch_sub(1, ::cuda::std::memory_order_acq_rel) == 1;
    owners_ = nullptr;
    for (unsigned int __i = 0; __last && __i < count_; ++__i) stages_[__i].~PipelineStage();
    return __last;
  }

 private:
  __heddle::PipelineStage<_Scope>* stages_;
  unsigned int* owners_;  // null once it has quit
  unsigned char count_;
  __heddle::PipelineCursor head_ = {}, tail_ = {};
};

template <>
class pipeline<thread_scope_thread> {
 public:
  pipeline() = default;
  pipeline(pipeline&&) = default;
  pipeline& operator=(const pipeline&) = delete;

  __HEDDLE_HOST_DEVICE void producer_acquire() {}
  __HEDDLE_HOST_DEVICE void producer_commit() {
    __heddle::commitCopies();
    ++pending_;
  }

  __HEDDLE_HOST_DEVICE void consumer_wait() { __await(pending_ ? pending_ - 1 : 0); }
  template <class _Time>
  __HEDDLE_HOST_DEVICE bool consumer_wait_for(const _Time&) {
    return consumer_wait(), true;
  }
  template <class _Time>
  __HEDDLE_HOST_DEVICE bool consumer_wait_until(const _Time&) {
    return consumer_wait(), true;
  }
  __HEDDLE_HOST_DEVICE void consumer_release() {
    pending_ -= !waited_ && pending_;
    waited_ = false;
  }
  __HEDDLE_HOST_DEVICE bool quit() { return true; }

  __HEDDLE_HOST_DEVICE void __await(unsigned int __left) {
    __heddle::awaitCopies(__left);
    if (__left < pending_) pending_ = __left;
    waited_ = true;
  }

 private:
  unsigned int pending_ = 0;  // stages that are committed, and neither waited for nor released
  bool waited_ = false;
};

__HEDDLE_HOST_DEVICE pipeline<thread_scope_thread> make_pipeline() { return {}; }

template <class _Group, unsigned char _Stages>
__HEDDLE_HOST_DEVICE pipeline<thread_scope_thread> make_pipeline(
    const _Group&, pipeline_shared_state<thread_scope_thread, _Stages>*) {
  return {};
}

template <class _Group, thread_scope _Scope, unsigned char _Stages>
__HEDDLE_HOST_DEVICE pipeline<_Scope> make_pipeline(const _Group& __group,
                                                    pipeline_shared_state<_Scope, _Stages>* __state) {
  return pipeline<_Scope>(__group, __state, __group.size(), __group.size());
}

template <class _Group, thread_scope _Scope, unsigned char _Stages>
__HEDDLE_HOST_DEVICE pipeline<_Scope> make_pipeline(const _Group& __group,
                                                    pipeline_shared_state<_Scope, _Stages>* __state,
                                                    size_t __producers) {
  return pipeline<_Scope>(__group, __state, __producers, __group.size() - __producers);
}

// The count of owners first serves to count the producers.
template <class _Group, thread_scope _Scope, unsigned char _Stages>
__HEDDLE_HOST_DEVICE pipeline<_Scope> make_pipeline(const _Group& __group,
                                                    pipeline_shared_state<_Scope, _Stages>* __state,
                                                    pipeline_role __role) {
  const bool __first = __group.thread_rank() == 0;
  if (__first) __state->__owners = 0;
  __group.sync();
  if (__role == pipeline_role::producer)
    atomic_ref<unsigned int, _Scope>(__state->__owners).fetch_add(1, ::cuda::std::memory_order_relaxed);
  __group.sync();
  return make_pipeline(__group, __state, size_t{__first ? __state->__owners : 0});
}

template <unsigned char _Prior>
__HEDDLE_HOST_DEVICE void pipeline_consumer_wait_prior(pipeline<thread_scope_thread>& __pipeline) {
  __pipeline.__await(_Prior);
}

template <thread_scope _Scope>
__HEDDLE_HOST_DEVICE void pipeline_producer_commit(pipeline<thread_scope_thread>&,
                                                   barrier<_Scope>& __barrier) {
  __heddle::bindCopies(__barrier);
}

template <class _To, class _From, class _Size, thread_scope _Scope>
__HEDDLE_HOST_DEVICE async_contract_fulfillment memcpy_async(_To* __to, const _From* __from, _Size __size,
                                                             pipeline<_Scope>&) {
  return __heddle::copyShare(0, 1, __to, __from, __size);
}

template <class _Group, class _To, class _From, class _Size, thread_scope _Scope>
__HEDDLE_HOST_DEVICE async_contract_fulfillment memcpy_async(const _Group& __group, _To* __to,
                                                             const _From* __from, _Size __size,
                                                             pipeline<_Scope>&) {
  return __heddle::copyShare(__group.thread_rank(), __group.size(), __to, __from, __size);
}

_LIBCUDACXX_END_NAMESPACE_CUDA
