#include <algorithm>
#include <bit>

#include "ptx/constants.h"
#include "ptx/parser.h"
#include "support/rounding.h"

namespace heddle::ptx {
namespace {

constexpr uint64_t kMaxElements = uint64_t{1} << 40;

}  // namespace

bool Parser::atDeclaration() const {
  return lexer_.at(Token::Kind::Dotted) && spaceNamed(lexer_.peek().text);
}

Variable Parser::parseVariableType() {
  if (!atDeclaration()) lexer_.failExpected("a state space");
  Variable variable{.space = *spaceNamed(lexer_.take().text), .defined = true};
  bool pointee = false;  // what follows .ptr describes the memory pointed at
  while (lexer_.at(Token::Kind::Dotted)) {
    std::string_view word = lexer_.take().text;
    if (auto type = typeNamed(word)) {
      variable.type = *type;
    } else if (word == "align") {
      uint32_t alignment = parseCount(lexer_);
      if (!std::has_single_bit(alignment)) lexer_.fail("the alignment {} is not a power of two", alignment);
      if (!pointee) variable.alignment = alignment;
    } else if (word == "v2" || word == "v4") {
      variable.vector = word[1] - '0';
    } else if (word == "attribute") {
      lexer_.expect("(");
      if (!lexer_.acceptDotted("managed")) lexer_.failExpected("`.managed`");
      lexer_.expect(")");
      variable.managed = true;
    } else if (word == "ptr") {
      pointee = true;
    } else if (!pointee || !spaceNamed(word)) {
      lexer_.fail("`.{}` is not a type", word);
    }
  }
  if (!variable.type.bits) lexer_.failExpected("a type");
  variable.alignment = std::max<uint32_t>(variable.alignment, variable.bytes());
  return variable;
}

// Returns the extent of each level of braces that an initializer would have.
std::vector<uint64_t> Parser::parseDeclarator(Variable& variable) {
  variable.name = lexer_.expect(Token::Kind::Name, "a name");
  std::vector<uint64_t> extents;
  for (uint64_t elements = 1; lexer_.accept("[");) {
    uint64_t extent = lexer_.at("]") ? 0 : parseInteger(lexer_);
    if (!extent && !extents.empty()) lexer_.fail("only the first extent of `{}` may be empty", variable.name);
    if (extent > kMaxElements / elements) lexer_.fail("the array `{}` is too large", variable.name);
    elements *= std::max<uint64_t>(extent, 1);
    variable.count *= extents.emplace_back(extent);
    lexer_.expect("]");
  }
  if (variable.space == Space::Register && !extents.empty()) lexer_.fail("a register cannot be an array");
  if (variable.vector > 1) extents.push_back(variable.vector);
  return extents;
}

void Parser::parseDeclaration(Scope& scope, Linkage linkage) {
  Variable model = parseVariableType();
  model.defined = linkage != Linkage::Extern;
  model.weak = linkage == Linkage::Weak;
  do {
    Variable variable = model;
    std::vector<uint64_t> extents = parseDeclarator(variable);
    if (scope.function() && lexer_.accept("<")) {
      scope.declareRange(variable, parseCount(lexer_));
      lexer_.expect(">");
      continue;
    }
    // Declared before its initializer, which may take its address.
    Variable& declared =
        scope.function() ? declareInFunction(scope, variable) : declareInModule(variable, linkage);
    if (lexer_.accept("=")) {
      if (variable.space != Space::Global && variable.space != Space::Constant)
        lexer_.fail("only global and constant variables can have initial values");
      uint64_t elements = parseInitializer(scope, variable, extents, 0);
      if (!variable.count) variable.count = ceilDivide(elements, variable.vector);
    }
    if (variable.defined && declared.defined == variable.defined && declared.weak == variable.weak)
      declared = std::move(variable);
  } while (lexer_.accept(","));
  lexer_.expect(";");
}

Variable& Parser::declareInFunction(Scope& scope, Variable variable) {
  Symbol& symbol = scope[variable.name];
  if (symbol && variable.name != "_") lexer_.fail("`{}` is declared twice", variable.name);
  bool isStatic = variable.space == Space::Global || variable.space == Space::Constant;
  auto& owner = isStatic ? module_.variables : scope.function()->variables;
  return *(symbol.variable = &owner.emplace_back(std::move(variable)));
}

Variable& Parser::declareInModule(const Variable& variable, Linkage linkage) {
  if (variable.space != Space::Global && variable.space != Space::Constant && variable.space != Space::Shared)
    lexer_.fail("`{}` must be declared inside a function", variable.name);
  Symbol& symbol = linkedSymbol(variable.name, linkage);
  if (symbol.function) lexer_.fail("`{}` is already a function", variable.name);
  if (!symbol.variable) {
    symbol.variable = &module_.variables.emplace_back(variable);
  } else if (variable.space != symbol.variable->space) {
    lexer_.fail("`{}` is declared in two state spaces", variable.name);
  } else if (variable.defined) {
    if (symbol.variable->defined && !symbol.variable->weak && !variable.weak)
      lexer_.fail("`{}` is defined twice", variable.name);
    if (!symbol.variable->defined || !variable.weak) *symbol.variable = variable;
  }
  return *(names_[variable.name] = symbol).variable;
}

// Returns the index past the last element given.
uint64_t Parser::parseInitializer(Scope& scope, Variable& variable, std::span<const uint64_t> extents,
                                  uint64_t element) {
  Lexer::Nesting nesting(lexer_);
  if (!lexer_.accept("{")) {
    parseInitialElement(scope, variable, element);
    return element + 1;
  }
  if (extents.empty()) lexer_.fail("the initial value of `{}` has too many braces", variable.name);
  uint64_t stride = 1;
  for (uint64_t extent : extents.subspan(1)) stride *= extent;
  for (bool first = true; !lexer_.accept("}"); first = false) {
    if (!first) lexer_.expect(",");
    uint64_t least = lexer_.at("{") ? element + stride : 0;
    element = std::max(least, parseInitializer(scope, variable, extents.subspan(1), element));
    if (element > (variable.count ? variable.count : kMaxElements) * variable.vector)
      lexer_.fail("`{}` has too many initial values", variable.name);
  }
  return element;
}

void Parser::parseInitialElement(Scope& scope, Variable& variable, uint64_t element) {
  unsigned bytes = variable.type.bytes();
  Relocation relocation{.offset = element * bytes, .bytes = std::min(bytes, 8u)};
  if (lexer_.at(Token::Kind::Name))
    return parseInitialAddress(scope, variable.relocations.emplace_back(relocation));
  uint64_t bits = constantBits(parseConstant(lexer_), variable.type);
  if (lexer_.accept("(")) {
    relocation.shift = std::countr_zero(bits) & 56;
    parseInitialAddress(scope, variable.relocations.emplace_back(relocation));
    return lexer_.expect(")");
  }
  std::vector<InitialRun>& runs = variable.initial;
  if (runs.empty() || runs.back().offset + runs.back().bytes.size() != relocation.offset)
    runs.push_back({relocation.offset});
  runs.back().bytes.append(reinterpret_cast<const char*>(&bits), relocation.bytes);
}

void Parser::parseInitialAddress(Scope& scope, Relocation& relocation) {
  std::string_view name = lexer_.expect(Token::Kind::Name, "a name");
  relocation.generic = name == "generic" && lexer_.accept("(");
  if (relocation.generic) {
    name = lexer_.expect(Token::Kind::Name, "a name");
    lexer_.expect(")");
  }
  Symbol symbol = scope.find(name);
  if (!symbol) lexer_.fail("`{}` is not declared", name);
  if (symbol.function)
    symbol.function->addressTaken = true;
  else if (symbol.variable->space != Space::Global && symbol.variable->space != Space::Constant)
    lexer_.fail("the address of `{}` cannot be an initial value", name);
  relocation.variable = symbol.variable;
  relocation.function = symbol.function;
  if (lexer_.at("+") || lexer_.at("-")) relocation.addend = parseInteger(lexer_);
}

}  // namespace heddle::ptx
