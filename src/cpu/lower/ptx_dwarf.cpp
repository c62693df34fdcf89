#include "cpu/lower/ptx_dwarf.h"

#include <llvm/Support/DataExtractor.h>
#include <llvm/Support/MemoryBuffer.h>

#include "ptx/constants.h"

namespace heddle::cpu {

namespace dwarf = llvm::dwarf;

namespace {

// A structure that is passed by value is described as what a register points at. That register comes from the
// parameter by moves and conversions of its address.
PtxDwarf::Place followRegister(PtxDwarf::Place place, const ptx::Function& function) {
  for (const ptx::Instruction& instruction : llvm::reverse(function.body)) {
    const auto& operands = instruction.operands;
    if (operands.size() < 2 || !operands[0].isRegister() || operands[0].variable != place.variable) continue;
    bool adds = instruction.opcode == "add" && operands.back().kind == ptx::Operand::Kind::Integer;
    if (!adds && instruction.opcode != "mov" && instruction.opcode != "cvta") break;
    place = {operands[1].variable, place.offset + operands.back().value};
    if (!operands[1].isRegister()) return place;
  }
  return {};
}

}  // namespace

PtxDwarf::PtxDwarf(const ptx::Module& module, const ptx::Unit& unit) : module_(module), symbols_(1) {
  for (const char* name : {"debug_abbrev", "debug_info"})
    if (auto text = unit.sections.find(name); text != unit.sections.end())
      sections_[name] = llvm::MemoryBuffer::getMemBufferCopy(assemble(text->second));
  auto ignore = [](llvm::Error error) { llvm::consumeError(std::move(error)); };
  context_ = llvm::DWARFContext::create(sections_, 8, true, ignore, ignore);
  for (const auto& compiled : context_->compile_units())
    if (llvm::DWARFDie root = compiled->getUnitDIE(false)) index(root, false, 0);
}

// The name of a section stands for its start.
std::string PtxDwarf::assemble(std::string_view section) {
  std::string bytes;
  ptx::Lexer lexer(section);
  while (!lexer.at(ptx::Token::Kind::End)) {
    unsigned bits = 0;
    if (llvm::StringRef(lexer.take().text).drop_front().getAsInteger(10, bits) || bits > 64) continue;
    do {
      uint64_t value = 0;
      if (lexer.at(ptx::Token::Kind::Name)) {
        value = symbols_.size();
        symbols_.push_back(lexer.take().text);
      } else if (lexer.at(ptx::Token::Kind::Dotted)) {
        lexer.take();
      } else {
        value = ptx::parseInteger(lexer);
      }
      bytes.append(reinterpret_cast<const char*>(&value), bits / 8);
    } while (lexer.accept(","));
  }
  return bytes;
}

void PtxDwarf::index(llvm::DWARFDie parent, bool inFunction, unsigned depth) {
  if (depth > ptx::kMaxNesting)
    throw Error("the PTX's debug information is nested more than {} deep", ptx::kMaxNesting);
  for (llvm::DWARFDie entry : parent.children()) {
    if (!entry) throw Error("the PTX's debug information is cut short");
    if (auto start = dwarf::toAddress(entry.find(dwarf::DW_AT_low_pc)); start && entry.isSubprogramDIE())
      functions_[symbolAt(*start)] = entry;
    if (entry.getTag() == dwarf::DW_TAG_variable && !inFunction) globals_.push_back(entry);
    index(entry, inFunction || entry.isSubprogramDIE(), depth + 1);
  }
}

std::string_view PtxDwarf::symbolAt(uint64_t address) const {
  return symbols_[address < symbols_.size() ? address : 0];
}

llvm::DWARFDie PtxDwarf::entryOf(const ptx::Function& function) const {
  return function.labels.empty() ? llvm::DWARFDie() : functions_.lookup(function.labels.front().name);
}

std::pair<uint32_t, uint32_t> PtxDwarf::rangeOf(llvm::DWARFDie scope, const ptx::Function& function) const {
  auto position = [&](dwarf::Attribute attribute) {
    auto label = std::ranges::find(function.labels, symbolAt(dwarf::toAddress(scope.find(attribute), 0)),
                                   &ptx::Label::name);
    return label == function.labels.end() ? 0 : label->position;
  };
  return {position(dwarf::DW_AT_low_pc), position(dwarf::DW_AT_high_pc)};
}

const ptx::Variable* PtxDwarf::variableNamed(std::string_view name, const ptx::Function& function) const {
  for (const auto* variables : {&function.variables, &module_.variables})
    if (auto found = std::ranges::find(*variables, name, &ptx::Variable::name); found != variables->end())
      return &*found;
  return nullptr;
}

PtxDwarf::Place PtxDwarf::placeOf(llvm::DWARFDie variable, const ptx::Function& function) const {
  llvm::ArrayRef<uint8_t> expression = expressionIn(variable, dwarf::DW_AT_location);
  llvm::DataExtractor data(expression, true, 8);
  uint64_t at = 0;
  uint8_t operation = data.getU8(&at);
  if (operation == dwarf::DW_OP_bregx) {
    // A register's number spells its name.
    std::string name;
    for (uint64_t letters = data.getULEB128(&at); letters; letters >>= 8)
      name.insert(name.begin(), static_cast<char>(letters));
    Place place{variableNamed(name, function), static_cast<uint64_t>(data.getSLEB128(&at))};
    return at == expression.size() ? followRegister(place, function) : Place{};
  }
  if (operation != dwarf::DW_OP_addr) return {};
  Place place{variableNamed(symbolAt(data.getU64(&at)), function)};
  while (at < expression.size()) {
    if (data.getU8(&at) != dwarf::DW_OP_plus_uconst) return {};
    place.offset += data.getULEB128(&at);
  }
  return place.variable && place.variable->space != ptx::Space::Register ? place : Place{};
}

uint64_t numberIn(llvm::DWARFDie entry, dwarf::Attribute attribute) {
  auto value = entry.findRecursively(attribute);
  return value ? value->getRawUValue() : 0;
}

llvm::DWARFDie referenceIn(llvm::DWARFDie entry, dwarf::Attribute attribute) {
  auto value = entry.findRecursively(attribute);
  return value ? entry.getAttributeValueAsReferencedDie(*value) : llvm::DWARFDie();
}

uint64_t bytesOfTypeOf(llvm::DWARFDie entry) {
  llvm::DWARFDie type = referenceIn(entry, dwarf::DW_AT_type);
  return type ? type.getTypeSize(sizeof(void*)).value_or(0) : 0;
}

llvm::ArrayRef<uint8_t> expressionIn(llvm::DWARFDie entry, dwarf::Attribute attribute) {
  return dwarf::toBlock(entry.find(attribute)).value_or(llvm::ArrayRef<uint8_t>());
}

}  // namespace heddle::cpu
