#include "cpu/lower/frame_arrays.h"

#include <map>

#include "cpu/lower/ptx_dwarf.h"

namespace heddle::cpu {
namespace {

// The instruction that last wrote the register, in the straight code before `user`.
const ptx::Instruction* writerOf(const ptx::Operand& value, const ptx::Instruction* user,
                                 const ptx::Function& function) {
  constexpr ptrdiff_t kFurthest = 64;
  for (const ptx::Instruction* each = user;
       value.isRegister() && each != function.body.data() && user - each < kFurthest;) {
    --each;
    if (!each->operands.empty() && each->operands[0].variable == value.variable) return each;
  }
  return nullptr;
}

// The place in the frame that an address was computed from.
std::optional<uint64_t> frameOffsetOf(const ptx::Operand& value, const ptx::Instruction* user,
                                      const ptx::Function& function, unsigned depth = 0) {
  const ptx::Instruction* sum = depth < 4 ? writerOf(value, user, function) : nullptr;
  if (!sum || sum->opcode != "add" || sum->operands.size() != 3) return std::nullopt;
  if (sum->operands[1].variable && sum->operands[1].variable->name == "%SP")
    return sum->operands[2].kind == ptx::Operand::Kind::Integer ? std::optional(sum->operands[2].value)
                                                                : std::nullopt;
  auto offset = frameOffsetOf(sum->operands[1], sum, function, depth + 1);
  return offset ? offset : frameOffsetOf(sum->operands[2], sum, function, depth + 1);
}

llvm::DWARFDie arrayAt(const PtxDwarf& dwarf, llvm::DWARFDie scope, const ptx::Function& function,
                       uint64_t offset) {
  for (llvm::DWARFDie entry : scope.children()) {
    if (entry.getTag() == llvm::dwarf::DW_TAG_variable) {
      PtxDwarf::Place place = dwarf.placeOf(entry, function);

      if (place.variable && place.variable->space == ptx::Space::Local && place.offset == offset &&
          isArray(referenceIn(entry, llvm::dwarf::DW_AT_type)))
        return entry;
    } else if (llvm::DWARFDie inner = arrayAt(dwarf, entry, function, offset)) {
      return inner;
    }
  }
  return {};
}

}  // namespace

void findFrameArrays(const ptx::Module& module, const KernelLayout& layout, KernelProbes& probes) {
  std::map<const ptx::Unit*, PtxDwarf> units;
  for (ProbeSite& site : probes.sites) {
    const ptx::Function& function = *site.function;
    if (site.kind > ProbeSite::Kind::Atomic || site.space != MemorySpace::Generic ||
        !layout.fixedFrames.contains(&function))
      continue;
    auto offset =
        frameOffsetOf(site.instruction->operands[site.addressOperand].parts[0], site.instruction, function);
    if (!offset) continue;
    const PtxDwarf& dwarf = units.try_emplace(function.unit, module, *function.unit).first->second;
    llvm::DWARFDie scope = dwarf.entryOf(function),
                   array = scope ? arrayAt(dwarf, scope, function, *offset) : scope;
    uint64_t bytes = array ? bytesOfTypeOf(array) : 0;
    if (!bytes) continue;
    const Segment& locals = layout.frames.at(&function);
    const ptx::Variable& depot = *dwarf.placeOf(array, function).variable;
    if (!locals.contains(depot)) continue;
    uint64_t frame = layout.fixedFrames.at(&function) + locals.offset(depot);
    site.frameArray = static_cast<int32_t>(probes.frameArrays.size());
    probes.frameArrays.push_back({nameIn(array).str(), MemorySpace::Local,
                                  static_cast<uint32_t>(frame + *offset), static_cast<uint32_t>(bytes)});
  }
}

}  // namespace heddle::cpu
