// Loads and stores of global memory that say how to cache it.
#pragma once

#include "../../vector_types.h"
#include "address_spaces.h"
#include "declare.h"

namespace __heddle {

typedef unsigned int Words4 __attribute__((ext_vector_type(4)));

// The type in which a value of this size moves as one access.
template <int _Bytes>
struct Unit;
template <>
struct Unit<1> : Identity<unsigned char> {};
template <>
struct Unit<2> : Identity<unsigned short> {};
template <>
struct Unit<4> : Identity<unsigned int> {};
template <>
struct Unit<8> : Identity<unsigned long long> {};
template <>
struct Unit<16> : Identity<Words4> {};

template <class _Tp>
using UnitOf = typename Unit<sizeof(_Tp)>::type;

__HEDDLE_DEVICE unsigned char loadReadOnly(const unsigned char* from) { return __nvvm_ldg_uc(from); }
__HEDDLE_DEVICE unsigned short loadReadOnly(const unsigned short* from) { return __nvvm_ldg_us(from); }
__HEDDLE_DEVICE unsigned int loadReadOnly(const unsigned int* from) { return __nvvm_ldg_ui(from); }
__HEDDLE_DEVICE unsigned long long loadReadOnly(const unsigned long long* from) {
  return __nvvm_ldg_ull(from);
}
__HEDDLE_DEVICE Words4 loadReadOnly(const Words4* from) { return __nvvm_ldg_ui4(from); }

template <class _Tp>
__HEDDLE_DEVICE _Tp loadValueReadOnly(const _Tp* from) {
  return __builtin_bit_cast(_Tp, loadReadOnly(reinterpret_cast<const UnitOf<_Tp>*>(from)));
}

}  // namespace __heddle

// Overloads rather than one template, because programs add a generic __ldg of their own.
#define __HEDDLE_LDG(Type)                                            \
  __HEDDLE_REPLACEABLE __HEDDLE_DEVICE Type __ldg(const Type* from) { \
    return __heddle::loadValueReadOnly(from);                         \
  }

__HEDDLE_LDG(char)
__HEDDLE_LDG(signed char)
__HEDDLE_LDG(char2)
__HEDDLE_LDG(char4)
__HEDDLE_LDG(unsigned char)
__HEDDLE_LDG(uchar2)
__HEDDLE_LDG(uchar4)
__HEDDLE_LDG(short)
__HEDDLE_LDG(short2)
__HEDDLE_LDG(short4)
__HEDDLE_LDG(unsigned short)
__HEDDLE_LDG(ushort2)
__HEDDLE_LDG(ushort4)
__HEDDLE_LDG(int)
__HEDDLE_LDG(int2)
__HEDDLE_LDG(int4)
__HEDDLE_LDG(unsigned int)
__HEDDLE_LDG(uint2)
__HEDDLE_LDG(uint4)
__HEDDLE_LDG(long)
__HEDDLE_LDG(long long)
__HEDDLE_LDG(longlong2)
__HEDDLE_LDG(unsigned long)
__HEDDLE_LDG(unsigned long long)
__HEDDLE_LDG(ulonglong2)
__HEDDLE_LDG(float)
__HEDDLE_LDG(float2)
__HEDDLE_LDG(float4)
__HEDDLE_LDG(double)
__HEDDLE_LDG(double2)

#define __HEDDLE_HINTED_LOAD(hint)                                                                      \
  template <class _Tp, class _Unit = __heddle::UnitOf<_Tp>>                                             \
  __HEDDLE_DEVICE _Tp __ld##hint(const _Tp* from) {                                                     \
    const auto at = __cvta_generic_to_global(from);                                                     \
    unsigned long long wide[2] = {};                                                                    \
    unsigned int word = 0;                                                                              \
    switch (sizeof(_Tp)) {                                                                              \
      case 1:                                                                                           \
        __asm__ __volatile__("ld.global." #hint ".u8 %0, [%1];" : "=r"(word) : "l"(at) : "memory");     \
        break;                                                                                          \
      case 2:                                                                                           \
        __asm__ __volatile__("ld.global." #hint ".u16 %0, [%1];" : "=r"(word) : "l"(at) : "memory");    \
        break;                                                                                          \
      case 4:                                                                                           \
        __asm__ __volatile__("ld.global." #hint ".u32 %0, [%1];" : "=r"(word) : "l"(at) : "memory");    \
        break;                                                                                          \
      case 8:                                                                                           \
        __asm__ __volatile__("ld.global." #hint ".u64 %0, [%1];" : "=l"(wide[0]) : "l"(at) : "memory"); \
        break;                                                                                          \
      default:                                                                                          \
        __asm__ __volatile__("ld.global." #hint ".v2.u64 {%0, %1}, [%2];"                               \
                             : "=l"(wide[0]), "=l"(wide[1])                                             \
                             : "l"(at)                                                                  \
                             : "memory");                                                               \
    }                                                                                                   \
    _Unit unit;                                                                                         \
    __builtin_memcpy(&unit, sizeof unit > 4 ? static_cast<void*>(wide) : &word, sizeof unit);           \
    return __builtin_bit_cast(_Tp, unit);                                                               \
  }

#define __HEDDLE_HINTED_STORE(hint)                                                                   \
  template <class _Tp, class = __heddle::UnitOf<_Tp>>                                                 \
  __HEDDLE_DEVICE void __st##hint(_Tp* to, typename __heddle::Identity<_Tp>::type value) {            \
    const auto at = __cvta_generic_to_global(to);                                                     \
    unsigned long long wide[2] = {};                                                                  \
    __builtin_memcpy(wide, static_cast<const void*>(&value), sizeof value);                           \
    const unsigned int word = static_cast<unsigned int>(wide[0]);                                     \
    switch (sizeof(_Tp)) {                                                                            \
      case 1: __asm__ __volatile__("st.global." #hint ".u8 [%0], %1;" ::"l"(at), "r"(word)            \
                                   : "memory");                                                       \
          break;                                                                                      \
      case 2:                                                                                         \
        __asm__ __volatile__("st.global." #hint ".u16 [%0], %1;" ::"l"(at), "r"(word) : "memory");    \
        break;                                                                                        \
      case 4:                                                                                         \
        __asm__ __volatile__("st.global." #hint ".u32 [%0], %1;" ::"l"(at), "r"(word) : "memory");    \
        break;                                                                                        \
      case 8:                                                                                         \
        __asm__ __volatile__("st.global." #hint ".u64 [%0], %1;" ::"l"(at), "l"(wide[0]) : "memory"); \
        break;                                                                                        \
      default:                                                                                        \
        __asm__ __volatile__("st.global." #hint ".v2.u64 [%0], {%1, %2};" ::"l"(at), "l"(wide[0]),    \
                             "l"(wide[1])                                                             \
                             : "memory");                                                             \
    }                                                                                                 \
  }

__HEDDLE_HINTED_LOAD(ca)
__HEDDLE_HINTED_LOAD(cg)
__HEDDLE_HINTED_LOAD(cs)
__HEDDLE_HINTED_LOAD(lu)
__HEDDLE_HINTED_LOAD(cv)
__HEDDLE_HINTED_STORE(wb)
__HEDDLE_HINTED_STORE(cg)
__HEDDLE_HINTED_STORE(cs)
__HEDDLE_HINTED_STORE(wt)

#undef __HEDDLE_HINTED_LOAD
#undef __HEDDLE_HINTED_STORE
