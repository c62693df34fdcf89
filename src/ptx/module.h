// A parsed and linked PTX program. Every name is resolved; what an opcode means is not known here.
#pragma once

#include <algorithm>
#include <array>
#include <deque>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "ptx/type.h"
#include "support/diagnostic.h"

namespace heddle::ptx {

struct Function;
struct Variable;

// One PTX text.
struct Unit {
  std::string text;  // which all string_views in the module point into
  uint32_t architecture = 0;
  std::map<uint32_t, std::string> files;
  // The text between the braces, by "debug_info" and so on.
  std::map<std::string_view, std::string_view> sections;
};

// A position in the CUDA source, from .loc.
struct Origin {
  uint32_t file = 0, line = 0, column = 0;
};

// Part of an initial value that is an address, and so is known only once the module is loaded.
struct Relocation {
  uint64_t offset;
  unsigned bytes;
  const Variable* variable = nullptr;  // or
  const Function* function = nullptr;
  int64_t addend = 0;
  bool generic = false;
  unsigned shift = 0;  // 8 for 0xff00(name), which selects one byte
};

struct InitialRun {
  uint64_t offset;
  std::string bytes;
};

// Storage in any state space, registers included.
struct Variable {
  std::string_view name;
  Space space = Space::Generic;
  Type type;
  uint32_t vector = 1;
  uint64_t count = 1;  // array elements; zero for `name[]`
  uint32_t alignment = 1;
  bool defined = false;  // not merely .extern
  bool managed = false;
  bool weak = false;
  std::vector<InitialRun> initial;  // the rest is zero
  std::vector<Relocation> relocations;

  uint64_t bytes() const { return count * vector * type.bytes(); }
};

struct Label {
  std::string_view name;
  uint32_t position = 0;              // the instruction that follows it
  std::vector<const Label*> targets;  // for .branchtargets
};

struct Operand {
  enum class Kind : uint8_t {
    Integer,   // value
    Single,    // value holds a float's bits
    Double,    // value holds a double's bits
    Variable,  // variable, plus value; a register may have a selector, as in v.x or r.b0
    Special,   // name and selector, as in %tid.x
    Function,
    Label,
    Sink,     // _
    Vector,   // {parts...}
    List,     // (parts...)
    Pair,     // parts[0]|parts[1]
    Address,  // [parts[0] + value], or [parts...] for textures
  };

  Kind kind = Kind::Integer;
  bool negated = false;  // !p, or -r in a video instruction
  int64_t value = 0;
  const Variable* variable = nullptr;
  const Function* function = nullptr;
  const Label* label = nullptr;
  std::string_view name, selector;
  std::vector<Operand> parts;

  bool isRegister() const { return kind == Kind::Variable && variable->space == Space::Register; }
};

struct Instruction {
  std::string_view opcode;
  std::vector<std::string_view> modifiers;  // without their dots
  std::vector<Operand> operands;
  const Variable* guard = nullptr;
  bool guardNegated = false;
  uint32_t line = 0;  // in the PTX
  Origin origin;

  std::string spelling() const;  // "ld.global.f32"
  bool has(std::string_view modifier) const { return hasAny({modifier}); }
  bool hasAny(std::initializer_list<std::string_view> choices) const {
    return std::ranges::find_first_of(modifiers, choices) != modifiers.end();
  }
  // Of the modifiers that name a type, or a state space.
  std::optional<Type> type(unsigned index = 0) const;
  Space space(unsigned index = 0) const;
  unsigned vectorLength() const { return has("v2") ? 2 : has("v4") ? 4 : has("v8") ? 8 : 1; }
};

struct Function {
  std::string_view name;
  const Unit* unit = nullptr;
  bool kernel = false;
  bool defined = false;
  bool weak = false;
  bool addressTaken = false;
  uint32_t index = 0;               // in Module::functions
  const Function* alias = nullptr;  // the function that this name stands for
  std::vector<const Variable*> results, parameters;
  std::map<std::string_view, std::array<uint32_t, 3>> directives;  // .maxntid and the like
  std::deque<Variable> variables;
  std::deque<Label> labels;
  std::vector<Instruction> body;

  SourceLocation locate(const Instruction& instruction) const;
};

struct Module {
  std::deque<Unit> units;
  std::deque<Variable> variables;  // all global and constant ones, and the shared ones at module scope
  std::deque<Function> functions;
};

// Throws an Error that gives the line.
std::unique_ptr<Module> parse(std::span<const std::string_view> units);

}  // namespace heddle::ptx
