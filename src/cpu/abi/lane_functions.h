// The variants of the LaneFunctions that lowering asks for by name, and the words that each one takes.
// A 64-bit operand takes two words, the low one first.
#pragma once

#include <cstdint>

namespace heddle::cpu {

// "reduce": a value -> the reduction over the lanes.
enum class Reduction : uint16_t { Add, MinSigned, MaxSigned, MinUnsigned, MaxUnsigned, And, Or, Xor };

// "roundDouble": the operands -> the result.
struct DirectedOperation {
  enum class Operation : uint16_t { Add, Multiply, Fma, Divide, SquareRoot };
  enum class Direction : uint16_t { Zero, Down, Up };

  Operation operation;
  Direction direction;
};

// "deferUpdate": an address and a value, for an atomic update that may be applied later.
struct DeferredUpdate {
  enum class Type : uint16_t { Word, DoubleWord, Float, Double };

  Type type;
  Reduction reduction;
};

// "sample": a texture's handle, a layer, three coordinates, then a level of detail or two gradients of
// three components each -> four channels.
struct SampleRequest {
  enum class Geometry : uint8_t { Line, Plane, Volume, Cube, LayeredLine };
  enum class Kind : uint8_t { Base, Level, Gradients, Gather };

  Geometry geometry;
  Kind kind;
  bool integerCoordinates;
  uint8_t gatheredChannel;
};

// "mbarrier": the object's generic address, then a count or a parity -> its state before, or for Test
// whether that phase is complete, and from the third word on the address again, for reports.
enum class BarrierObjectOperation : uint32_t { Initialize, Arrive, ArriveAndDrop, Expect, Complete, Test };

// "clusterBarrier": nothing -> for Test, whether all have arrived since this thread did.
enum class ClusterBarrierOperation : uint32_t { Arrive, Test };

// The 64-bit state of an mbarrier object.
struct BarrierObject {
  uint64_t pending : 20;
  uint64_t expected : 20;
  int64_t transactions : 23;
  uint64_t phase : 1;
};

}  // namespace heddle::cpu
