#include "support/cache.h"

#include <gtest/gtest.h>

#include "support/files.h"
#include "support/scratch_folder.h"

namespace heddle {
namespace {

namespace fs = std::filesystem;

class CacheTest : public testing::Test {
 protected:
  CacheTest() { setenv("XDG_CACHE_HOME", root.c_str(), 1); }

  static void age(const fs::path& file) {
    fs::last_write_time(file, fs::file_time_type::clock::now() - std::chrono::hours(1));
  }

  ScratchFolder scratch;
  const fs::path& root = scratch.path();
};

TEST_F(CacheTest, DamagedEntryMisses) {
  Cache cache("code", 1000);
  cache.store("key", "bytes");
  EXPECT_EQ(cache.load("key"), "bytes");
  const std::string entry = readFile(cache.folder() / "key");
  for (const std::string& damaged : {entry + "!", entry.substr(0, entry.size() - 1), std::string()}) {
    writeFile(cache.folder() / "key", damaged);
    EXPECT_EQ(cache.load("key"), std::nullopt);
  }
}

TEST_F(CacheTest, DamagedFileMissesUntilItIsReplaced) {
  Cache cache("code", 1000);
  writeFile(root / "program", "bytes");
  fs::permissions(root / "program", fs::perms::owner_all);
  const fs::path copy = cache.storeCopy("key", root / "program").value();
  EXPECT_EQ(cache.find("key"), copy);
  EXPECT_EQ(fs::status(copy).permissions(), fs::perms::owner_all);
  writeFile(copy, "bytez");
  EXPECT_EQ(cache.find("key"), std::nullopt);
  cache.storeCopy("key", root / "program");
  EXPECT_EQ(readFile(cache.find("key").value()), "bytes");
}

TEST_F(CacheTest, OldestEntriesGoPastTheLimit) {
  Cache cache("code", 1000);
  for (const char* key : {"old", "new"}) cache.store(key, std::string(600, 'x'));
  age(cache.folder() / "old");
  cache.store("newest", "");
  EXPECT_FALSE(cache.load("old"));
  EXPECT_TRUE(cache.load("new"));
}

TEST_F(CacheTest, WhatAKilledWriterLeftIsRemoved) {
  Cache cache("code", 1000);
  for (const char* name : {"killed.partial", "busy.partial"}) writeFile(cache.folder() / name, "half");
  age(cache.folder() / "killed.partial");
  cache.store("key", "");
  EXPECT_FALSE(fs::exists(cache.folder() / "killed.partial"));
  EXPECT_TRUE(fs::exists(cache.folder() / "busy.partial"));
}

TEST_F(CacheTest, FolderThatOthersCanWriteIsNotUsed) {
  Cache("code", 1000).store("key", "bytes");
  EXPECT_EQ(fs::status(root / "heddle").permissions(), fs::perms::owner_all);
  fs::permissions(root / "heddle", fs::perms::all);
  EXPECT_EQ(Cache("code", 1000).load("key"), std::nullopt);
}

TEST_F(CacheTest, UnusableFolderOnlyMisses) {
  writeFile(root / "heddle", "a file in the way");
  Cache cache("code", 1000);
  cache.store("key", "bytes");
  EXPECT_EQ(cache.load("key"), std::nullopt);
}

}  // namespace
}  // namespace heddle
