#include "ptx/parser.h"

#include <algorithm>
#include <charconv>

#include "ptx/constants.h"

namespace heddle::ptx {
namespace {

// Parsed, a text takes many times its size.
constexpr size_t kMaxUnitBytes = size_t{1} << 30;

// Assemblers write bytes outside ASCII in octal.
std::string unescape(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    size_t length = 1;
    unsigned code = static_cast<unsigned char>(text[0]);
    if (code == '\\' && text.size() > 1) {
      code = static_cast<unsigned char>(text[1]);
      const char* end =
          std::from_chars(&text[1], text.data() + std::min<size_t>(4, text.size()), code, 8).ptr;
      length = std::max<size_t>(2, end - text.data());
    }
    result += static_cast<char>(code);
    text.remove_prefix(length);
  }
  return result;
}

}  // namespace

std::unique_ptr<Module> parse(std::span<const std::string_view> units) {
  auto module = std::make_unique<Module>();
  Scope linked;
  for (std::string_view text : units) {
    if (text.size() > kMaxUnitBytes)
      throw Error("the PTX is {} bytes long, and the limit is {}", text.size(), kMaxUnitBytes);
    Unit& unit = module->units.emplace_back(Unit{.text = std::string(text)});
    Parser(*module, unit, linked).parseUnit();
  }
  return module;
}

void Parser::parseUnit() {
  parseHeader();
  while (!lexer_.at(Token::Kind::End)) {
    if (parseDebugDirective() || lexer_.accept(";")) continue;
    Linkage linkage = parseLinkage();
    if (lexer_.acceptDotted("entry"))
      parseFunction(linkage, true);
    else if (lexer_.acceptDotted("func"))
      parseFunction(linkage, false);
    else if (lexer_.acceptDotted("pragma"))
      parsePragma();
    else if (lexer_.acceptDotted("alias"))
      parseAlias();
    else if (atDeclaration())
      parseDeclaration(names_, linkage);
    else
      lexer_.failExpected("a function or a variable");
  }
}

void Parser::parseHeader() {
  if (!lexer_.acceptDotted("version")) lexer_.failExpected("`.version`");
  lexer_.expect(Token::Kind::Number, "a version");
  if (!lexer_.acceptDotted("target")) lexer_.failExpected("`.target`");
  do {
    std::string_view target = lexer_.expect(Token::Kind::Name, "a target");
    if (target.starts_with("sm_") || target.starts_with("compute_"))
      std::from_chars(target.data() + target.find('_') + 1, target.data() + target.size(),
                      unit_.architecture);
  } while (lexer_.accept(","));
  if (!unit_.architecture) lexer_.fail("`.target` names no architecture");
  if (!lexer_.acceptDotted("address_size") || parseCount(lexer_) != 64)
    lexer_.fail("only `.address_size 64` is supported");
}

bool Parser::parseDebugDirective() {
  uint32_t line = lexer_.peek().line;
  if (lexer_.acceptDotted("loc")) {
    origin_ = {parseCount(lexer_), parseCount(lexer_), parseCount(lexer_)};
    if (lexer_.at(",")) lexer_.skipLine(line);
  } else if (lexer_.acceptDotted("file")) {
    std::string& path = unit_.files[parseCount(lexer_)];
    path = unescape(lexer_.expect(Token::Kind::String, "a file name"));
    if (lexer_.at(Token::Kind::String)) path += "/" + unescape(lexer_.take().text);
    if (lexer_.at(",")) lexer_.skipLine(line);
  } else if (lexer_.acceptDotted("section")) {
    std::string_view name = lexer_.take().text;
    lexer_.expect("{");
    const char* start = lexer_.peek().text.data();
    while (!lexer_.at("}"))
      if (lexer_.take().kind == Token::Kind::End) lexer_.failExpected("`}`");
    unit_.sections[name] = {start, &lexer_.take().text.front()};
  } else {
    return false;
  }
  return true;
}

void Parser::parsePragma() {
  do lexer_.expect(Token::Kind::String, "a string");
  while (lexer_.accept(","));
  lexer_.expect(";");
}

void Parser::parseAlias() {
  Function* name = names_.find(lexer_.expect(Token::Kind::Name, "a function")).function;
  lexer_.expect(",");
  const Function* target = names_.find(lexer_.expect(Token::Kind::Name, "a function")).function;
  if (!name || !target || !target->defined || name->defined)
    lexer_.fail("`.alias` takes a declared function and a defined one");
  name->alias = target;
  lexer_.expect(";");
}

Linkage Parser::parseLinkage() {
  if (lexer_.acceptDotted("extern")) return Linkage::Extern;
  if (lexer_.acceptDotted("visible")) return Linkage::Visible;
  if (lexer_.acceptDotted("weak") || lexer_.acceptDotted("common")) return Linkage::Weak;
  return Linkage::Private;
}

Symbol& Parser::linkedSymbol(std::string_view name, Linkage linkage) {
  Symbol& own = names_[name];
  return own || linkage == Linkage::Private ? own : linked_[name];
}

void Parser::parseFunction(Linkage linkage, bool kernel) {
  Function parsed{.unit = &unit_, .kernel = kernel, .weak = linkage == Linkage::Weak};
  Scope scope(names_, parsed);
  if (lexer_.at("(")) parsed.results = parseParameters(scope);
  parsed.name = lexer_.expect(Token::Kind::Name, "a function's name");
  if (lexer_.at("(")) parsed.parameters = parseParameters(scope);
  parseFunctionDirectives(parsed);

  Symbol& symbol = linkedSymbol(parsed.name, linkage);
  if (symbol.variable) lexer_.fail("`{}` is already a variable", parsed.name);
  bool first = !symbol.function;
  if (first) {
    symbol.function = &module_.functions.emplace_back();
    symbol.function->index = module_.functions.size() - 1;
  }
  Function& function = *(names_[parsed.name] = symbol).function;

  if (lexer_.accept("{")) {
    parsed.defined = true;
    origin_ = {};
    auto unresolved = parseBlock(scope);
    if (!unresolved.empty())
      throw Error("PTX line {}: `{}` is not declared", unresolved[0].line, unresolved[0].name);
    if (function.defined && !function.weak && !parsed.weak) lexer_.fail("`{}` is defined twice", parsed.name);
  } else {
    lexer_.accept(";");
  }
  if (first || (parsed.defined && (!function.defined || !parsed.weak))) {
    parsed.index = function.index;
    parsed.addressTaken = function.addressTaken;
    function = std::move(parsed);
  }
}

std::vector<const Variable*> Parser::parseParameters(Scope& scope) {
  std::vector<const Variable*> parameters;
  lexer_.expect("(");
  while (!lexer_.accept(")")) {
    if (!parameters.empty()) lexer_.expect(",");
    Variable variable = parseVariableType();
    if (variable.space != Space::Parameter && variable.space != Space::Register)
      lexer_.fail("a parameter must be `.param` or `.reg`");
    parseDeclarator(variable);
    parameters.push_back(&declareInFunction(scope, variable));
  }
  return parameters;
}

void Parser::parseFunctionDirectives(Function& function) {
  constexpr std::string_view kDirectives[] = {
      "maxntid",        "reqntid",  "minnctapersm",      "maxnctapersm",    "maxnreg",
      "maxclusterrank", "noreturn", "reqnctapercluster", "explicitcluster", "blocksareclusters"};
  while (lexer_.at(Token::Kind::Dotted)) {
    if (lexer_.acceptDotted("pragma")) {
      parsePragma();
      continue;
    }
    if (std::ranges::count(kDirectives, lexer_.peek().text) == 0) return;
    auto& values = function.directives[lexer_.take().text] = {1, 1, 1};
    for (uint32_t& value : values) {
      if (!lexer_.at(Token::Kind::Number)) break;
      value = parseCount(lexer_);
      lexer_.accept(",");
    }
  }
}

}  // namespace heddle::ptx
