#include "cpu/lower/probes.h"

#include "cpu/lower/forms.h"
#include "cpu/lower/probe_plan.h"

namespace heddle::cpu {
namespace {

std::span<const ProbeSite> probeSitesOf(const Statement& s) {
  const ProbePlan* plan = s.scope.source.probes;
  return plan ? plan->sitesAt(s.instruction) : std::span<const ProbeSite>();
}

// An offset, where the observer gets one, so that the memory's own address does not escape.
Value* probedAddress(Statement& s, const ProbeSite& site) {
  const ptx::Operand& address = s.operand(site.addressOperand);
  if (site.space == MemorySpace::Shared || site.space == MemorySpace::Local)
    return s.b.CreateAdd(s.b.CreateSExt(s.read(address.parts[0], ptx::kB32), s.b.getInt64Ty()),
                         s.b.getInt64(address.value));
  ptx::Space space = site.space == MemorySpace::Constant ? ptx::Space::Constant : ptx::Space::Generic;
  return s.b.CreatePtrToInt(s.pointer(address, space), s.b.getInt64Ty());
}

Value* copiedBytes(Statement& s) {
  if (s.has("bulk")) return s.read(2, ptx::kB32);
  Value* whole = s.read(2, ptx::kB32);
  const ptx::Operand& limit = s.operand(3);
  if (limit.variable && limit.variable->type == ptx::kPred)
    return s.b.CreateSelect(s.read(limit, ptx::kPred), s.b.getInt32(0), whole);
  return s.b.CreateBinaryIntrinsic(llvm::Intrinsic::umin, s.read(limit, ptx::kB32), whole);
}

Value* storedBits(Statement& s, const ProbeSite& site) {
  Values parts;
  for (const ptx::Operand& source : s.members(s.operand(site.addressOperand + 1)))
    if (parts.empty() || (parts.size() + 1) * site.elementBytes <= 8)
      parts.push_back(source.kind == ptx::Operand::Kind::Sink ? s.b.getIntN(8 * site.elementBytes, 0)
                                                              : s.bitsOf(s.read(source, s.type())));
  return s.pack(parts);
}

void probeBefore(Statement& s, const ProbeSite& site) {
  using enum ProbeSite::Kind;
  Values operands;
  ProbeMoment moment = ProbeMoment::Before;
  switch (site.kind) {
    case Load:
    case Store:
    case Atomic:
      operands.push_back(probedAddress(s, site));
      if (site.sized) {
        operands.push_back(copiedBytes(s));
      } else if (s.scope.source.probes->wishes.checks && (s.is("st") || site.kind == Atomic)) {
        operands.push_back(storedBits(s, site));
        moment = ProbeMoment::Write;
      }
      break;
    case Barrier:
    case Arrive: {
      unsigned first = s.has("red");
      operands = {s.read(first, ptx::kB32),
                  s.operandCount() > 2 * first + 1 ? s.read(first + 1, ptx::kB32) : s.b.getInt32(0)};
      break;
    }
    case Collective:
      operands.push_back(s.has("sync") ? s.read(s.operandCount() - 1, ptx::kB32)
                                       : emitMarker(s.b, Marker::ActiveMask, s.b.getInt32Ty()));
      break;
    case Signal:
    case Wait: {
      if (s.is("barrier")) {
        operands.push_back(s.b.getInt64(0));
        break;
      }
      ptx::Space space = site.space == MemorySpace::Shared ? ptx::Space::Shared : ptx::Space::Generic;
      operands.push_back(
          s.b.CreatePtrToInt(s.pointer(s.operand(site.addressOperand), space), s.b.getInt64Ty()));
      break;
    }
    case Branch:
    case BasicBlock: return;
    default: break;
  }
  emitProbe(s.b, site.index, moment, operands);
}

}  // namespace

void probeControlFlow(Statement& s, Value* guard) {
  for (const ProbeSite& site : probeSitesOf(s)) {
    if (site.kind == ProbeSite::Kind::BasicBlock) emitProbe(s.b, site.index, ProbeMoment::Before, {});
    if (site.kind == ProbeSite::Kind::Branch) emitProbe(s.b, site.index, ProbeMoment::Before, guard);
  }
}

void lowerWithProbes(Statement& s) {
  using enum ProbeSite::Kind;
  std::span<const ProbeSite> sites = probeSitesOf(s);

  // Probes read operands that only a form which matches is sure to have.
  const Form& form = formOf(s);
  // A wait sees what was signalled by the time that it ends.
  for (const ProbeSite& site : sites)
    if (site.kind != Wait || !s.is("barrier")) probeBefore(s, site);
  form.lower(s);
  for (const ProbeSite& site : sites) {
    if (site.kind == Wait && s.is("barrier")) probeBefore(s, site);
    if (s.scope.source.probes->wishes.checks && (site.kind == Barrier || site.kind == Collective))
      emitProbe(s.b, site.index, ProbeMoment::After, {});
  }
}

}  // namespace heddle::cpu
