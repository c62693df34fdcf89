// Works out where the lanes of one access point.
#pragma once

#include "cpu/simt/address.h"
#include "cpu/simt/lane_values.h"

namespace heddle::cpu {

class Locator {
 public:
  using LaneBody = llvm::function_ref<llvm::Value*(llvm::Value* pointer, llvm::Value* index)>;

  Locator(LaneValues& values, llvm::Value* pointer)
      : address(pointer, values.shapes), values_(values), b(values.b) {}

  std::optional<int64_t> likelyStride() const;
  bool isProved() const;

  // Whether the running lanes have the likely stride, counting from lane 0.
  llvm::Value* emitStrideHolds();

  llvm::Value* emitLane(llvm::Value* index);

  // As LaneValues::forEachLane.
  llvm::Value* forEachLane(llvm::ArrayRef<llvm::Value*> inputs, LaneBody body);
  // The same for a short body with no result, which is worth copying for each lane when all are running.
  void repeatForEachLane(llvm::ArrayRef<llvm::Value*> inputs, LaneBody body);

  // A pointer for each lane, or a vector of them. A lane that is not running borrows one that is.
  llvm::SmallVector<llvm::Value*, 32> emitSafePointers(bool asVector);

  const Address address;

 private:
  llvm::AllocaInst* spill(llvm::Value* vector, unsigned slot);
  llvm::Value* reload(llvm::AllocaInst* memory, unsigned lane);
  llvm::Value* integer(llvm::Value* value);
  llvm::Value* extend(llvm::Value* value, const Address::Term& term);
  llvm::Value* sum(llvm::function_ref<llvm::Value*(const Address::Term&)> valueOf);

  LaneValues& values_;
  Builder& b;
};

}  // namespace heddle::cpu
