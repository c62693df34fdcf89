// Feeds a fuzz target each file in the folder INPUTS. The target aborts if one of its own checks fails.
#include <gtest/gtest.h>

#include "support/files.h"
#include "support/settings.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size);

TEST(Replay, EveryInputIsSurvived) {
  int inputs = 0;
  for (const auto& file : std::filesystem::directory_iterator(heddle::setting("INPUTS").value_or(""))) {
    std::string bytes = heddle::readFile(file);
    EXPECT_EQ(LLVMFuzzerTestOneInput(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()), 0)
        << file;
    ++inputs;
  }
  EXPECT_GT(inputs, 0);
}
