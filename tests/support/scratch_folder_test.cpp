#include "support/scratch_folder.h"

#include <gtest/gtest.h>

#include <csignal>

#include "support/files.h"

namespace heddle {
namespace {

namespace fs = std::filesystem;

class ScratchFolderDeathTest : public testing::Test {
 protected:
  ScratchFolderDeathTest() { setenv("TMPDIR", parent.path().c_str(), 1); }
  ~ScratchFolderDeathTest() override { setenv("TMPDIR", parent.path().parent_path().c_str(), 1); }

  static void dieWithAFolder(int signal) {
    tidyUpOnTermination();
    ScratchFolder folder;
    fs::create_directories(folder.path() / "a/b");
    writeFile(folder.path() / "a/b/c", "");
    std::raise(signal);
  }

  size_t entries() const { return std::distance(fs::directory_iterator(parent.path()), {}); }

  ScratchFolder parent;
};

TEST_F(ScratchFolderDeathTest, GoesWhenASignalEndsTheProcess) {
  EXPECT_EXIT(dieWithAFolder(SIGTERM), testing::KilledBySignal(SIGTERM), "");
  EXPECT_EQ(entries(), 0u);
}

TEST_F(ScratchFolderDeathTest, OnlyAnAbandonedOneIsRemovedByTheNext) {
  ScratchFolder inUse;
  fs::create_directory(parent.path() / "heddle-master");
  EXPECT_EXIT(dieWithAFolder(SIGKILL), testing::KilledBySignal(SIGKILL), "");
  EXPECT_EQ(entries(), 3u);
  {
    ScratchFolder next;
    fs::create_directory_symlink(parent.path(), next.path() / "link");
  }
  EXPECT_EQ(entries(), 2u);
  EXPECT_TRUE(fs::exists(inUse.path()) && fs::exists(parent.path() / "heddle-master"));
}

}  // namespace
}  // namespace heddle
