#include "support/container.h"

#include <gtest/gtest.h>

#include "support/error.h"

namespace heddle {
namespace {

using namespace std::string_literals;

TEST(Container, VersionOneKeepsItsLayout) {
  const std::string stored =
      "\x7fHEDDLE\n\1\0\0\0\1\0\0\0\x30\0\0\0\0\0\0\0"
      "\x5a\0\0\0\1\0\0\0\1\0\0\0\3\0\0\0\0\0\0\0ptx\0"s;
  ASSERT_TRUE(isContainer(stored.data()));
  auto images = unpackContainer(containerAt(stored.data()));
  ASSERT_EQ(images.size(), 1u);
  EXPECT_EQ(images[0].architecture, 90u);
  EXPECT_TRUE(images[0].specific);
  EXPECT_EQ(images[0].units, std::vector<std::string_view>{"ptx"});
  EXPECT_EQ(packContainer(images), stored);
}

TEST(Container, EveryTruncationIsAnError) {
  std::vector<PtxImage> images = {{75, false, {"a", "b"}}, {90, false, {"c"}}};
  std::string bytes = packContainer(images);
  for (size_t size = 0; size < bytes.size(); ++size)
    EXPECT_THROW(unpackContainer(std::string_view(bytes).substr(0, size)), Error);
}

TEST(Container, AWrongCountOrSizeIsAnError) {
  std::vector<PtxImage> images = {{75, false, {"a"}}, {90, false, {"c"}}};
  // The count of images, the size, the size's top byte, and the first image's count of units.
  for (auto [offset, value] : {std::pair{12, 0}, {12, 1}, {12, 3}, {16, 0}, {16, 50}, {23, 1}, {32, 0}}) {
    std::string bytes = packContainer(images);
    bytes[offset] = static_cast<char>(value);
    EXPECT_THROW(unpackContainer(containerAt(bytes.data())), Error) << offset << " " << value;
  }
}

TEST(Container, ChoosesTheNewestImageThatRuns) {
  std::vector<PtxImage> images = {{75, false}, {90, true}, {90, false}};
  EXPECT_EQ(chooseImage(images, 70), nullptr);
  EXPECT_EQ(chooseImage(images, 86), &images[0]);
  EXPECT_EQ(chooseImage(images, 90), &images[1]);
  EXPECT_EQ(chooseImage(images, 100), &images[2]);
}

}  // namespace
}  // namespace heddle
