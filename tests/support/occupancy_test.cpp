#include "support/occupancy.h"

#include <gtest/gtest.h>

#include <fstream>

#include "support/error.h"

namespace heddle {
namespace {

TEST(Occupancy, EqualsWhatNvidiasCalculatorAnswered) {
  std::ifstream recorded(HEDDLE_RECORDED_OCCUPANCY);
  int cases = 0;
  for (std::string line; std::getline(recorded, line);) {
    if (line.starts_with('#')) continue;
    std::string card;
    BlockNeeds block;
    uint32_t blocks, byWarps, byRegisters, byShared;
    std::istringstream(line) >> card >> block.threads >> block.registers >> block.sharedBytes >>
        block.barriers >> block.carveout >> blocks >> byWarps >> byRegisters >> byShared;
    Occupancy occupancy = computeOccupancy(cardNamed(card).multiprocessor, block);
    EXPECT_EQ(occupancy.blocks, blocks) << line;
    EXPECT_EQ(occupancy.allowed[occupancy.limiter], blocks) << line;
    EXPECT_EQ(occupancy.allowed[Occupancy::Warps], byWarps) << line;
    EXPECT_EQ(occupancy.allowed[Occupancy::Registers], byRegisters) << line;
    EXPECT_EQ(occupancy.allowed[Occupancy::SharedMemory], byShared) << line;
    ++cases;
  }
  EXPECT_EQ(cases, 240);
}

TEST(Cards, AreNamedInEitherCase) {
  EXPECT_EQ(&cardNamed("RTX4090"), &kRtx4090);
  EXPECT_THROW(cardNamed("h1000"), Error);
}

}  // namespace
}  // namespace heddle
