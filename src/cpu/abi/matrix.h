// The variants of the LaneFunctions behind the tensor-core instructions.
#pragma once

#include <cstdint>

namespace heddle::cpu {

enum class MatrixElement : uint8_t { F16, BF16, TF32, E4M3, E5M2, S8, U8, S4, U4, B1, F64 };

// "mmaFloat", "mmaInteger", "mmaBits", "mmaDouble": a lane's elements of C, then its registers of A and of B
// -> its elements of D. Accumulators of f16 travel as floats.
struct MatrixProduct {
  enum class Mode : uint8_t { Plain, HalfSums, Saturate, Xor, RoundToZero, RoundDown, RoundUp };

  MatrixElement a, b;
  uint8_t bands : 4;   // of eight rows in A
  uint8_t chunks : 4;  // the registers that a lane has of B, and of each band of A
  Mode mode;
};

// "wgmma": the thread's index, the offset of D in its warp's accumulators, whether to add to D, the
// descriptor of B, then the descriptor of A or its four registers. D is updated in place, a register after
// another.
struct WarpgroupProduct {
  MatrixElement a, b;
  uint8_t tiles;  // of eight columns
  uint8_t halfSums : 1;
  uint8_t saturates : 1;
  uint8_t negates : 1;
  uint8_t registersOfA : 1;
  uint8_t transposesA : 1;
  uint8_t transposesB : 3;
};

// "mmaQuadPairs", which is m8n8k4 on f16: the same operands, with every element as a float.
struct QuadPairProduct {
  bool columnMajorA, columnMajorB, halfC, halfD;
};

// "loadMatrices": the generic address of a row -> a register for each matrix.
// "storeMatrices": the address, then the registers. "transposeMatrix" has no variant: a register -> another.
struct MatrixTransfer {
  uint16_t count;
  uint16_t transposed;
};

}  // namespace heddle::cpu
