// Moves between registers, and addresses between state spaces.
#include "cpu/lower/forms.h"

namespace heddle::cpu {
namespace {

// With braces on one side only, mov packs or unpacks.
void lowerMove(Statement& s) {
  auto destinations = s.members(s.operand(0)), sources = s.members(s.operand(1));
  ptx::Type type = s.type();
  Values values;
  if (destinations.size() == sources.size()) {
    for (const ptx::Operand& source : sources) values.push_back(s.read(source, type));
  } else {
    size_t count = destinations.size() * sources.size();
    if ((destinations.size() > 1 && sources.size() > 1) || (count != 2 && count != 4) ||
        type.bits < 8 * count)
      s.fail("its operands have different sizes");
    for (const ptx::Operand& source : sources)
      values.push_back(s.read(source, ptx::kB32.withBits(type.bits / sources.size())));
    values = s.unpack(s.pack(values), destinations.size());
  }
  for (auto [destination, value] : llvm::zip(destinations, values)) s.write(destination, value, type);
}

Value* windowStart(Statement& s) {
  Value* window = s.windowOf(s.space());
  return window ? s.b.CreatePtrToInt(window, s.b.getInt64Ty()) : s.b.getInt64(0);
}

void lowerConvertAddress(Statement& s) {
  Value* address = s.read(1, ptx::kB64);
  if (s.has("to")) return s.write(s.b.CreateSub(address, windowStart(s)));
  // A block of lower rank has negative addresses, whose sign a 32-bit register loses.
  if (s.scope.source.clustered && s.space() == ptx::Space::Shared)
    address = s.b.CreateSExt(s.read(1, ptx::kB32), s.b.getInt64Ty());
  s.write(s.b.CreateAdd(address, windowStart(s)));
}

Value* isInWindow(Statement& s, ptx::Space space) {
  Builder& b = s.b;
  Value* size = b.getInt32(space == ptx::Space::Shared      ? kSharedWindowBytes
                           : space == ptx::Space::Parameter ? s.scope.parameters.end()
                                                            : s.scope.source.data.end());
  if (space == ptx::Space::Local) size = emitBlockField(b, b.getInt32Ty(), offsetof(BlockState, localBytes));
  if (space == ptx::Space::Constant) {
    uint64_t end = 0;
    for (const ptx::Variable& variable : s.scope.source.module.variables)
      if (variable.space == space && variable.defined)
        end = s.scope.source.data.offset(variable) + variable.bytes();
    size = b.getInt32(end);
  }
  Value* offset = b.CreateSub(s.read(1, ptx::kB64), b.CreatePtrToInt(s.windowOf(space), b.getInt64Ty()));
  return b.CreateICmpULT(offset, b.CreateZExt(size, b.getInt64Ty()));
}

Value* isInCluster(Statement& s) {
  if (!s.scope.source.clustered) return isInWindow(s, ptx::Space::Shared);
  Builder& b = s.b;
  auto wide = [&](std::string_view name) {
    return b.CreateZExt(readSpecialRegister(s, name), b.getInt64Ty());
  };
  Value* offset =
      b.CreateSub(s.read(1, ptx::kB64), b.CreatePtrToInt(s.windowOf(ptx::Space::Shared), b.getInt64Ty()));
  Value* rank =
      b.CreateAdd(b.CreateAShr(offset, llvm::Log2_32(kSharedWindowBytes)), wide("%cluster_ctarank"));
  return b.CreateICmpULT(rank, wide("%cluster_nctarank"));
}

void lowerIsSpace(Statement& s) {
  using enum ptx::Space;
  if (s.has("shared::cluster")) return s.write(isInCluster(s));
  if (s.space() != Global) return s.write(isInWindow(s, s.space()));
  s.write(s.b.CreateNot(s.b.CreateOr({isInCluster(s), isInWindow(s, Local), isInWindow(s, Constant)})));
}

constexpr Form kMoveForms[] = {
    {"mov{.v2|v4}.pred|b128|$scalar d,a", lowerMove},
    {"cvta{.to}.$space.u32|u64 d,a", lowerConvertAddress},
    {"isspacep.$space p,a", lowerIsSpace},
};

}  // namespace

std::span<const Form> moveForms() { return kMoveForms; }

}  // namespace heddle::cpu
