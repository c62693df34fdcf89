// Warp collectives: votes, shuffles, matches and reductions.
#pragma once

#include "declare.h"

__HEDDLE_DEVICE unsigned int __activemask() { return __nvvm_activemask(); }

__HEDDLE_DEVICE int __all_sync(unsigned int mask, int predicate) {
  return __nvvm_vote_all_sync(mask, predicate);
}
__HEDDLE_DEVICE int __any_sync(unsigned int mask, int predicate) {
  return __nvvm_vote_any_sync(mask, predicate);
}
__HEDDLE_DEVICE int __uni_sync(unsigned int mask, int predicate) {
  return __nvvm_vote_uni_sync(mask, predicate);
}
__HEDDLE_DEVICE unsigned int __ballot_sync(unsigned int mask, int predicate) {
  return __nvvm_vote_ballot_sync(mask, predicate);
}

// PTX has had no collectives without a mask since sm_70, so the old forms take the lanes that are here.
__HEDDLE_REPLACEABLE __HEDDLE_DEVICE int __all(int predicate) {
  return __all_sync(__activemask(), predicate);
}
__HEDDLE_REPLACEABLE __HEDDLE_DEVICE int __any(int predicate) {
  return __any_sync(__activemask(), predicate);
}
__HEDDLE_REPLACEABLE __HEDDLE_DEVICE unsigned int __ballot(int predicate) {
  return __ballot_sync(__activemask(), predicate);
}

namespace __heddle {

enum class Shuffle { Index, Up, Down, Xor };

// shfl's last operand holds the lane bits that name a segment, above the lane at which to clamp.
template <Shuffle _Mode>
__HEDDLE_DEVICE int shuffleWord(unsigned int mask, int word, int lane, int width) {
  const int segment = (32 - width) << 8;
  return _Mode == Shuffle::Index  ? __nvvm_shfl_sync_idx_i32(mask, word, lane, segment | 31)
         : _Mode == Shuffle::Up   ? __nvvm_shfl_sync_up_i32(mask, word, lane, segment)
         : _Mode == Shuffle::Down ? __nvvm_shfl_sync_down_i32(mask, word, lane, segment | 31)
                                  : __nvvm_shfl_sync_bfly_i32(mask, word, lane, segment | 31);
}

// Shuffles any trivially copyable value, a word at a time.
template <Shuffle _Mode, class _Tp>
__HEDDLE_DEVICE _Tp shuffle(unsigned int mask, _Tp value, int lane, int width) {
  int words[(sizeof(_Tp) + 3) / 4] = {};
  __builtin_memcpy(words, static_cast<const void*>(&value), sizeof value);
  // Unoptimized, a loop would keep even a single word in local memory.
  words[0] = shuffleWord<_Mode>(mask, words[0], lane, width);
#pragma unroll
  for (unsigned int i = 1; sizeof words > 4 && i < sizeof words / 4; ++i)
    words[i] = shuffleWord<_Mode>(mask, words[i], lane, width);
  __builtin_memcpy(static_cast<void*>(&value), words, sizeof value);
  return value;
}

template <class _Tp>
__HEDDLE_DEVICE long long matchKey(_Tp value) {
  return __builtin_bit_cast(typename Conditional<sizeof(_Tp) == 4, int, long long>::type, value);
}

}  // namespace __heddle

#define __HEDDLE_SHUFFLE(name, mode, Type, Lane)                                                  \
  __HEDDLE_REPLACEABLE __HEDDLE_DEVICE Type name##_sync(unsigned int mask, Type value, Lane lane, \
                                                        int width = 32) {                         \
    return __heddle::shuffle<__heddle::Shuffle::mode>(mask, value, lane, width);                  \
  }                                                                                               \
  __HEDDLE_REPLACEABLE __HEDDLE_DEVICE Type name(Type value, Lane lane, int width = 32) {         \
    return __heddle::shuffle<__heddle::Shuffle::mode>(__activemask(), value, lane, width);        \
  }

// Overloads rather than one template, so that narrow integers and enums promote as they do in CUDA.
#define __HEDDLE_SHUFFLES(Type)                           \
  __HEDDLE_SHUFFLE(__shfl, Index, Type, int)              \
  __HEDDLE_SHUFFLE(__shfl_up, Up, Type, unsigned int)     \
  __HEDDLE_SHUFFLE(__shfl_down, Down, Type, unsigned int) \
  __HEDDLE_SHUFFLE(__shfl_xor, Xor, Type, int)

#define __HEDDLE_COLLECTIVES(Type, bits)                                                              \
  __HEDDLE_SHUFFLES(Type)                                                                             \
  __HEDDLE_REPLACEABLE __HEDDLE_DEVICE unsigned int __match_any_sync(unsigned int mask, Type value) { \
    return __nvvm_match_any_sync_i##bits(mask, __heddle::matchKey(value));                            \
  }                                                                                                   \
  __HEDDLE_REPLACEABLE __HEDDLE_DEVICE unsigned int __match_all_sync(unsigned int mask, Type value,   \
                                                                     int* same) {                     \
    return __nvvm_match_all_sync_i##bits##p(mask, __heddle::matchKey(value), same);                   \
  }

__HEDDLE_COLLECTIVES(int, 32)
__HEDDLE_COLLECTIVES(unsigned int, 32)
__HEDDLE_COLLECTIVES(float, 32)
__HEDDLE_COLLECTIVES(long, 64)
__HEDDLE_COLLECTIVES(unsigned long, 64)
__HEDDLE_COLLECTIVES(long long, 64)
__HEDDLE_COLLECTIVES(unsigned long long, 64)
__HEDDLE_COLLECTIVES(double, 64)

#undef __HEDDLE_COLLECTIVES

// redux.sync needs compute capability 8.0. Below it, each lane visits the others.
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800
#define __HEDDLE_REDUCE(name, Type, operation, identity, combined)                \
  __HEDDLE_REPLACEABLE __HEDDLE_DEVICE Type name(unsigned int mask, Type value) { \
    return __nvvm_redux_sync_##operation(value, mask);                            \
  }
#else
#define __HEDDLE_REDUCE(name, Type, operation, identity, combined)                \
  __HEDDLE_REPLACEABLE __HEDDLE_DEVICE Type name(unsigned int mask, Type value) { \
    Type a = identity;                                                            \
    for (unsigned int rest = mask; rest; rest &= rest - 1) {                      \
      const Type b = __shfl_sync(mask, value, __builtin_ctz(rest));               \
      a = combined;                                                               \
    }                                                                             \
    return a;                                                                     \
  }
#endif

__HEDDLE_REDUCE(__reduce_add_sync, int, add, 0, static_cast<unsigned int>(a) + b)
__HEDDLE_REDUCE(__reduce_min_sync, int, min, value, b < a ? b : a)
__HEDDLE_REDUCE(__reduce_max_sync, int, max, value, b > a ? b : a)
__HEDDLE_REDUCE(__reduce_add_sync, unsigned int, add, 0, a + b)
__HEDDLE_REDUCE(__reduce_min_sync, unsigned int, umin, value, b < a ? b : a)
__HEDDLE_REDUCE(__reduce_max_sync, unsigned int, umax, value, b > a ? b : a)
__HEDDLE_REDUCE(__reduce_and_sync, unsigned int, and, value, (a & b))
__HEDDLE_REDUCE(__reduce_or_sync, unsigned int, or, 0, a | b)
__HEDDLE_REDUCE(__reduce_xor_sync, unsigned int, xor, 0, a ^ b)

#undef __HEDDLE_REDUCE
