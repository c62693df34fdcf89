#include <gtest/gtest.h>

#include "ptx/module.h"
#include "support/error.h"

namespace heddle::ptx {
namespace {

using namespace std::string_literals;

const std::string kHeader = ".version 8.0\n.target sm_90\n.address_size 64\n";

std::unique_ptr<Module> parseUnits(std::vector<std::string> bodies) {
  std::vector<std::string_view> units;
  for (std::string& body : bodies) units.push_back(body.insert(0, kHeader));
  return parse(units);
}

std::string errorOf(std::vector<std::string> bodies) {
  try {
    parseUnits(std::move(bodies));
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

TEST(Parser, ReadsOperandsOfEveryKind) {
  auto module = parseUnits({R"(.entry k() { .reg .b32 %r<4>; .reg .pred p, q;
    @!p frob.L2::128B.v2 %r1|q, {%r2, _}, [%r3+-4], %tid.x, 0f3F800000, (1 << 4) + 0x2, !q, NEXT;
    NEXT: })"});
  const Instruction& instruction = module->functions[0].body.at(0);
  EXPECT_EQ(instruction.spelling(), "frob.L2::128B.v2");
  EXPECT_TRUE(instruction.guardNegated);
  const auto& operands = instruction.operands;
  ASSERT_EQ(operands.size(), 8u);
  EXPECT_EQ(operands[0].parts.at(1).variable->name, "q");
  EXPECT_EQ(operands[1].parts.at(1).kind, Operand::Kind::Sink);
  EXPECT_EQ(operands[2].value, -4);
  EXPECT_EQ(operands[3].selector, "x");
  EXPECT_EQ(operands[4].value, 0x3f800000);
  EXPECT_EQ(operands[5].value, 18);
  EXPECT_TRUE(operands[6].negated);
  EXPECT_EQ(operands[7].label->position, 1u);
}

TEST(Parser, NamesBelongToTheirBraces) {
  auto module = parseUnits({".entry k() { { .reg .b32 r; L: op r, L; } { .reg .b32 r; L: op r, L; } }"});
  const auto& body = module->functions[0].body;
  EXPECT_NE(body[0].operands[0].variable, body[1].operands[0].variable);
  EXPECT_EQ(body[1].operands[1].label->position, 1u);
}

TEST(Parser, ReadsInitialValues) {
  auto module =
      parseUnits({".global .u16 a[][2] = {{1}, {2, 3}}; .global .u8 b[2] = {7, 0xff00(generic(a)+4)};"});
  const auto& runs = module->variables[0].initial;
  EXPECT_EQ(std::pair(runs.at(0).offset, runs.at(0).bytes), std::pair(0ul, "\1\0"s));
  EXPECT_EQ(std::pair(runs.at(1).offset, runs.at(1).bytes), std::pair(4ul, "\2\0\3\0"s));
  EXPECT_EQ(module->variables[0].count, 4u);
  const Relocation& relocation = module->variables[1].relocations.at(0);
  EXPECT_EQ(std::tuple(relocation.offset, relocation.shift, relocation.addend), std::tuple(1u, 8u, 4));
}

TEST(Parser, LinksVisibleNamesAndKeepsOthersApart) {
  auto module = parseUnits({".extern .func f(); .func own() { ret; } .entry k() { call f; call own; }",
                            ".visible .func f() { ret; } .func own() { ret; ret; }"});
  const auto& body = module->functions[2].body;
  EXPECT_TRUE(body[0].operands[0].function->defined);
  EXPECT_EQ(body[1].operands[0].function->body.size(), 1u);
  EXPECT_EQ(errorOf({".visible .func f() { }", ".visible .func f() { }"}),
            "PTX line 4: `f` is defined twice");
}

TEST(Parser, TakesAByteOrderMarkAndCarriageReturns) {
  std::string_view text =
      "\xef\xbb\xbf.version 8.0\r\n.target sm_75\r\n.address_size 64\r\n// \xed\x95\x9c\r\n"
      ".file 1 \"\\355\\225\\234.cu\"\r\n.entry k() {\r\n.loc 1 7 2\r\nret;\r\n}\r\n";
  auto module = parse({&text, 1});
  const Function& kernel = module->functions[0];
  EXPECT_EQ(kernel.body[0].line, 8u);
  EXPECT_EQ(kernel.locate(kernel.body[0]).file, "\xed\x95\x9c.cu");
}

TEST(Parser, ErrorsGiveTheLine) {
  EXPECT_EQ(errorOf({".entry k() {\n bra nowhere; }"}), "PTX line 5: `nowhere` is not declared");
  EXPECT_EQ(errorOf({".global .u8 a[1] = {1, 2};"}), "PTX line 4: `a` has too many initial values");
  EXPECT_EQ(errorOf({".entry k() " + std::string(1000, '{')}), "PTX line 4: nested more than 256 deep");
}

TEST(Parser, RefusesAbsurdArrays) {
  EXPECT_EQ(errorOf({".global .u8 a[][1<<40][1<<40];"}), "PTX line 4: the array `a` is too large");
  EXPECT_EQ(errorOf({".global .u8 a[][1<<40] = {{}, {}};"}), "PTX line 4: `a` has too many initial values");
  EXPECT_EQ(errorOf({".global .u8 a[2][];"}), "PTX line 4: only the first extent of `a` may be empty");
}

TEST(Parser, EveryTruncationOfAFunctionIsAnError) {
  std::string text = "{ .reg .b32 r; /* c */ ld.u32 r, [r+4]; call (r), k, (r); }";
  for (size_t size = 1; size < text.size(); ++size)
    EXPECT_NE(errorOf({".func k() " + text.substr(0, size)}), "no error") << size;
}

}  // namespace
}  // namespace heddle::ptx
