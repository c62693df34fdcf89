#include <gtest/gtest.h>

#include "files_in_memory.h"

namespace heddle::compiler {
namespace {

using namespace std::string_literals;

class CommandLine : public testing::Test {
 protected:
  Options parse(const Words& words) const { return parseCommandLine(words, files); }

  std::string errorOf(const Words& words) const {
    try {
      parse(words);
      return "no error";
    } catch (const Error& error) {
      return error.what();
    }
  }

  FilesInMemory files;
};

TEST_F(CommandLine, AnOptionsFileIsQuotedAsInAShell) {
  files.texts["flags"] =
      "\xef\xbb\xbf-D'A=$x y' \\\r\n -DB=:(\r\n-o \"a\\b \\\"\xc7\xd1\\\"\" -odir c\\ d\r\n";
  Options options = parse({"@flags"});
  EXPECT_EQ(options.macros, (Words{"-DA=$x y", "-DB=:("}));
  EXPECT_EQ(options.output, "a\\b \"\xc7\xd1\"");
  EXPECT_EQ(options.outputFolder, "c d");
}

TEST_F(CommandLine, ABadOptionsFileIsNamed) {
  files.texts = {{"wide", "-\0c\0"s}, {"binary", "-c \0"s}, {"loop", "@loop @loop"}, {"huge", {}}};
  files.texts["huge"].resize(17 << 20, ' ');
  EXPECT_EQ(errorOf({"@wide"}), "wide is encoded as UTF-16 or UTF-32; save it as UTF-8");
  EXPECT_EQ(errorOf({"@binary"}), "the options file binary is not text");
  EXPECT_EQ(errorOf({"@loop"}), "there are more than 1000 options files; does loop include itself?");
  EXPECT_EQ(errorOf({"@huge"}), "with huge, the options files hold more than 16 MB");
}

TEST_F(CommandLine, APathThatExistsIsNotSplit) {
  files.texts = {{"/a b", ""}, {"/c,d", ""}};
  Options options = parse({"-I/c,d", "-I/e,f", "-Xcompiler", "-B/a b", "-Xcompiler", "-B /c"});
  EXPECT_EQ(options.includeFolders, (Words{"/c,d", "/e", "f"}));
  EXPECT_EQ(options.hostFlags, (Words{"-B/a b", "-B", "/c"}));
}

TEST_F(CommandLine, AnInputIsKnownByTheEndOfItsName) {
  files.texts = {{"v.so.1/k.cu", ""}, {"and.so.on.cu", ""}, {"libk.so.1.2", ""}, {"k.ptx", ""}};
  Options options = parse({"v.so.1/k.cu", "and.so.on.cu", "libk.so.1.2"});
  EXPECT_EQ(options.inputs[0].language, Language::Cuda);
  EXPECT_EQ(options.inputs[1].language, Language::Cuda);
  EXPECT_EQ(options.inputs[2].language, std::nullopt);
  EXPECT_TRUE(errorOf({"k.ptx"}).starts_with("k.ptx is device code"));
}

}  // namespace
}  // namespace heddle::compiler
