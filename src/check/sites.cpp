#include "check/sites.h"

#include <algorithm>

#include "check/call_site.h"
#include "ptx/module.h"

namespace heddle::check {
namespace {

using ProbeKind = cpu::ProbeSite::Kind;

Site::Action actionOf(const cpu::ProbeSite& probe) {
  using enum Site::Action;
  if (probe.kind == ProbeKind::Store) return Write;
  if (probe.kind != ProbeKind::Atomic) return Read;
  if (probe.instruction->has("cas")) return Swap;
  return std::ranges::any_of(std::array{"add", "inc", "dec", "xor"},
                             [&](auto each) { return probe.instruction->has(each); })
             ? Accumulate
             : Settle;
}

}  // namespace

uint32_t Sites::numberOf(const cpu::ProbeSite& probe, Site::Manner manner) {
  using enum cpu::ProbeSite::Ordering;
  const SourceLocation& at = probe.location;
  auto [entry, isNewFile] = files_.try_emplace(at.file);
  File& file = entry->second;
  if (isNewFile) file = {shownPath(at.file), isLibraryFile(at.file)};
  uint32_t& line = file.lines[at.line];
  if (!line) line = ++lineCount_;

  // The compiler gives a library's code the line that called it, and no column.
  Site site{.line = line,
            .action = actionOf(probe),
            .manner = manner,
            .isVolatile = probe.ordering == Volatile,
            .strong = probe.ordering != Weak || probe.use.compared,
            .answers = probe.kind == ProbeKind::Atomic && probe.use.wanted,
            .blockScope = probe.scope == cpu::ProbeSite::Scope::Block,
            .inLibrary = file.isLibrary || (at.line && !at.column)};
  uint32_t traits = static_cast<uint32_t>(site.action) << 8 | static_cast<uint32_t>(manner) << 4 |
                    site.answers << 3 | site.isVolatile << 2 | site.strong << 1 | site.blockScope;
  auto [number, fresh] = numbers_.try_emplace({line, at.column, traits}, 0);
  if (fresh && sites_.size() < 1u << kBits) {
    number->second = sites_.size();
    site.location = {file.shown, at.line, at.column};
    sites_.push_back(site);
  }
  return number->second;
}

}  // namespace heddle::check
