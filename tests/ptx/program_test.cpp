// PTX that parses, but is far larger or stranger than a compiler would write.
#include "cpu/jit/program.h"

#include <gtest/gtest.h>

#include "cpu/abi/kernel_code.h"
#include "support/error.h"
#include "support/format.h"

namespace heddle::cpu {
namespace {

Program load(const std::string& body) {
  std::string text = ".version 8.0\n.target sm_90\n.address_size 64\n" + body;
  std::string_view unit = text;
  return Program({&unit, 1});
}

testing::AssertionResult isRefused(const std::string& body, std::string_view words) {
  try {
    load(body).code(0, {32, 1, 1}, false);
  } catch (const Error& error) {
    return testing::AssertionResult(std::string_view(error.what()).find(words) != std::string::npos)
           << error.what();
  }
  return testing::AssertionFailure() << "it compiles";
}

// Each function calls the one before it `calls` times.
std::string chain(int length, int calls, const std::string& innermost) {
  std::string text = ".func f0() { " + innermost + " }\n";
  for (int i = 1; i <= length; ++i) {
    text += format(".func f{}() {{", i);
    for (int call = 0; call < calls; ++call) text += format(" call f{};", i - 1);
    text += " }\n";
  }
  return text + format(".entry k() {{ call f{}; }}", length);
}

TEST(Program, LoadsAChainOfCallsDeeperThanTheStack) {
  EXPECT_EQ(load(chain(60000, 1, ".local .b8 a[32]; st.local.b8 [a], 0;")).kernels().at(0).localBytes, 32u);
}

TEST(Program, RefusesCallsThatMultiplyWithoutEnd) {
  EXPECT_TRUE(isRefused(chain(9, 3000, "bar.sync 0;"), "once its calls are inlined"));
}

TEST(Program, KeepsOnlyTheInitialValuesThatAreGiven) {
  EXPECT_GT(load(".global .u8 a[2][1 << 38] = {{1}, {2}};").dataBytes(), uint64_t{1} << 39);
}

TEST(Program, RefusesAbsurdVariables) {
  EXPECT_TRUE(isRefused(".global .v4 .b128 a[1 << 40];", "fit in no device's memory"));
  EXPECT_TRUE(isRefused(".const .b8 a[1 << 32];", "more than 2 GiB"));
  EXPECT_TRUE(isRefused(".entry k(.param .b8 a[40000]) { }", "the limit is 32764"));
  EXPECT_TRUE(isRefused(".entry k() { .local .b8 a[1 << 20]; st.b8 [a], 0; }", "the limit is 524288"));
}

TEST(Program, TypesKeepTheirOrder) {
  auto kernel = [](const std::string& name) { return ".entry k() { .reg .b32 r; " + name + " r, r; }"; };
  EXPECT_NE(load(kernel("cvt.s32.rni.f32")).code(0, {32, 1, 1}, false).entry, nullptr);
  EXPECT_TRUE(isRefused(kernel("cvt.rni.f32.s32"), "this form of the instruction is not supported"));
}

}  // namespace
}  // namespace heddle::cpu
