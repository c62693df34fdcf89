#include "support/diagnostic.h"

#include <gtest/gtest.h>

#include "support/files.h"
#include "support/scratch_folder.h"

namespace heddle {
namespace {

// The quoted line and the caret's.
std::string excerptOf(const std::string& source, uint32_t line, uint32_t column) {
  ScratchFolder scratch;
  writeFile(scratch.path() / "k.cu", source);
  std::string text = render({.location = {scratch.path() / "k.cu", line, column}});
  return text.substr(text.find('\n', text.find("-->")) + 1);
}

TEST(Diagnostic, HasEachPartInItsPlace) {
  ScratchFolder scratch;
  const std::string file = scratch.path() / "scale.cu";
  writeFile(file, "first\n\tout[i] = 0;\n");
  Diagnostic diagnostic{.kind = "out-of-bounds",
                        .headline = "wrote past the end",
                        .location = {file, 2, 2},
                        .label = "here",
                        .notes = {"thread 3"},
                        .help = "launch fewer threads"};
  EXPECT_EQ(render(diagnostic), "error[out-of-bounds]: wrote past the end\n  --> " + file +
                                    ":2:2\n 2 | \tout[i] = 0;\n   | \t^ here\n"
                                    "  note: thread 3\n  help: launch fewer threads\n");
}

TEST(Diagnostic, CountsLinesAsACompilerDoes) {
  for (const char* source : {"a\n\nb", "a\r\n\r\nb\r\n", "a\r\rb\r"})
    EXPECT_EQ(excerptOf(source, 3, 1), " 3 | b\n   | ^\n");
  EXPECT_EQ(excerptOf("a\n", 2, 1), "");
  EXPECT_EQ(render({.location = {"/dev/zero", 1}}), "error: \n  --> /dev/zero:1\n");
}

TEST(Diagnostic, PutsTheCaretUnderItsColumnInAnyEncoding) {
  EXPECT_EQ(excerptOf("\xef\xbb\xbfx = y;", 1, 8), " 1 | x = y;\n   |     ^\n");
  EXPECT_EQ(excerptOf("/*한é*/ y;", 1, 11), " 1 | /*한é*/ y;\n   |         ^\n");
  // In CP949. A terminal would take its first byte for the start of a command.
  EXPECT_EQ(excerptOf("/*\x9b\xd1*/ y;", 1, 8), " 1 | /*��*/ y;\n   |        ^\n");
}

TEST(Diagnostic, QuotesALongLineAroundTheCaret) {
  const std::string many(5000, 'a'), few(100, 'a');
  EXPECT_EQ(excerptOf(many + "X" + many, 1, 5001),
            " 1 | ..." + few + "X" + few.substr(1) + "...\n   | " + std::string(103, ' ') + "^\n");
}

TEST(Diagnostic, NoPartCanSteerATerminal) {
  EXPECT_EQ(render({.headline = "a\033[2J\nb", .notes = {"\xc2\x9b\a"}, .help = "\xed\xa0\x80한\r"}),
            "error: a?[2J\nb\n  note: ??\n  help: ���한?\n");
}

}  // namespace
}  // namespace heddle
