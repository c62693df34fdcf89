#include "support/make_rule.h"

#include <gtest/gtest.h>

namespace heddle {
namespace {

using Paths = std::vector<std::string>;

TEST(MakeRule, EscapesWhatMakeWouldMisread) {
  const Paths paths = {"a b\tc", "$x#y:z", R"(a\b\ c\)", "한'\""};
  const std::string rule = writeMakeRule("k.o", paths, true);
  EXPECT_TRUE(rule.starts_with("k.o : a\\ b\\\tc \\\n    $$x\\#y\\:z \\\n    a\\b\\\\\\ c\\\\ \\\n")) << rule;
  EXPECT_EQ(readMakeRules(rule), paths);
}

TEST(MakeRule, ReadsWhatGccWrites) {
  EXPECT_EQ(readMakeRules("k.o: k.c c:d/a\\ b.h \\\n e.h\ne.h:\nm.o: m.c"),
            (Paths{"k.c", "c:d/a b.h", "e.h", "m.c"}));
}

}  // namespace
}  // namespace heddle
