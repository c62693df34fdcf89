#include "cpu/lower/probe_plan.h"

#include <llvm/Demangle/Demangle.h>

#include <algorithm>
#include <set>

#include "cpu/lower/frame_arrays.h"
#include "cpu/lower/value_flow.h"
#include "support/checkable.h"

namespace heddle::cpu {
namespace {

using ProbeKind = ProbeSite::Kind;

MemorySpace namedSpace(const ptx::Instruction& instruction, unsigned index = 0) {
  switch (instruction.space(index)) {
    case ptx::Space::Generic: return MemorySpace::Generic;
    case ptx::Space::Global: return MemorySpace::Global;
    case ptx::Space::Shared: return MemorySpace::Shared;
    case ptx::Space::Local: return MemorySpace::Local;
    default: return MemorySpace::Constant;
  }
}

ProbeSite::Ordering orderingOf(const ptx::Instruction& instruction, ProbeSite::Ordering otherwise) {
  using enum ProbeSite::Ordering;
  return instruction.hasAny({"volatile", "cv", "mmio"}) ? Volatile
         : instruction.has("relaxed")                   ? Relaxed
         : instruction.has("acquire")                   ? Acquire
         : instruction.has("release")                   ? Release
         : instruction.has("acq_rel")                   ? AcquireRelease
                                                        : otherwise;
}

// Memory that only a descriptor names, and asynchronous stores and reductions, are beyond the probes' sight.
bool isUnseen(const ptx::Instruction& instruction) {
  return instruction.opcode == "tensormap" ||
         (instruction.opcode == "cp" && instruction.hasAny({"tensor", "reduce"})) ||
         (instruction.opcode != "cp" && instruction.opcode != "fence" && instruction.opcode != "membar" &&
          instruction.has("async"));
}

class SiteFinder {
 public:
  SiteFinder(const ptx::Function& function, ProbePlan& plan)
      : function_(function), wishes_(plan.wishes), sites_(plan.probes.sites) {}

  void run() {
    size_t first = sites_.size();
    std::set<size_t> leaders = findLeaders();
    for (size_t position = 0; position < function_.body.size(); ++position) {
      instruction_ = &function_.body[position];
      if (auto leader = leaders.find(position); wishes_.counts && leader != leaders.end())
        add(ProbeKind::BasicBlock).instructions = *std::next(leader) - position;
      if (!isUnseen(*instruction_) && !addAccesses()) addOthers();
    }
    if (wishes_.checks) followLoads(std::span(sites_).subspan(first));
  }

 private:
  bool is(std::string_view opcode) const { return instruction_->opcode == opcode; }
  bool has(std::initializer_list<std::string_view> choices) const { return instruction_->hasAny(choices); }
  bool isAddress(size_t operand) const {
    return operand < instruction_->operands.size() &&
           instruction_->operands[operand].kind == ptx::Operand::Kind::Address;
  }

  std::set<size_t> findLeaders() const {
    std::set<size_t> leaders = {0, function_.body.size()};
    for (const ptx::Label& label : function_.labels)
      for (const ptx::Label* target : label.targets) leaders.insert(target->position);
    for (size_t position = 0; position < function_.body.size(); ++position) {
      const ptx::Instruction& each = function_.body[position];
      if (each.opcode == "bra" || each.opcode == "brx" || each.opcode == "ret" || each.opcode == "exit")
        leaders.insert(position + 1);
      if (!each.operands.empty() && each.operands[0].label) leaders.insert(each.operands[0].label->position);
    }
    return leaders;
  }

  ProbeSite& add(ProbeKind kind, ProbeSite::Ordering ordering = ProbeSite::Ordering::Weak) {
    using enum ProbeSite::Scope;
    return sites_.emplace_back(ProbeSite{.kind = kind,
                                         .ordering = orderingOf(*instruction_, ordering),
                                         .scope = has({"cta"})   ? Block
                                                  : has({"sys"}) ? System
                                                                 : Device,
                                         .index = static_cast<uint32_t>(sites_.size()),
                                         .function = &function_,
                                         .instruction = instruction_,
                                         .location = function_.locate(*instruction_)});
  }

  ProbeSite& addAccess(ProbeKind kind, uint8_t operand, MemorySpace space, uint32_t bytes) {
    ProbeSite& site =
        add(kind, kind == ProbeKind::Atomic ? ProbeSite::Ordering::Relaxed : ProbeSite::Ordering::Weak);
    site.addressOperand = operand;
    site.space = space;
    site.bytes = site.elementBytes = bytes;
    return site;
  }

  bool addAccesses() {
    MemorySpace space = namedSpace(*instruction_);
    bool loads = is("ld") || is("ldu") || is("ldmatrix");
    uint8_t operand = loads || is("atom");
    if (!isAddress(operand)) return false;
    if (is("ldmatrix") || is("stmatrix")) {
      uint32_t lanes = has({"x1"}) ? 0xff : has({"x2"}) ? 0xffff : ~0u;
      addAccess(loads ? ProbeKind::Load : ProbeKind::Store, operand, space, 16).lanes = lanes;
    } else if (is("cp") && isAddress(1) && instruction_->operands.size() > 2) {
      addAsyncCopy();
    } else if (loads || is("st") || is("atom") || is("red")) {
      auto type = instruction_->type();
      if (!type || instruction_->space() == ptx::Space::Parameter ||
          (!wishes_.counts && isFrameSlot(instruction_->operands[operand])))
        return true;
      ProbeKind kind = loads ? ProbeKind::Load : is("st") ? ProbeKind::Store : ProbeKind::Atomic;
      addAccess(kind, operand, space, type->bytes()).bytes *= instruction_->vectorLength();
    } else {
      return false;
    }
    return true;
  }

  void addAsyncCopy() {
    bool bulk = has({"bulk"});
    uint32_t bytes = bulk ? 16 : instruction_->operands[2].value;
    addAccess(ProbeKind::Load, 1, namedSpace(*instruction_, 1), bytes).sized =
        bulk || instruction_->operands.size() > (has({"L2::cache_hint"}) ? 4u : 3u);
    addAccess(ProbeKind::Store, 0, namedSpace(*instruction_), bytes).sized = bulk;
    if (bulk && isAddress(3)) addSignal(ProbeKind::Signal, 3, MemorySpace::Shared);
  }

  void addSignal(ProbeKind kind, uint8_t operand, MemorySpace space) {
    ProbeSite& site = add(kind);
    site.addressOperand = operand;
    site.space = space;
  }

  void addOthers() {
    const auto& operands = instruction_->operands;
    if (is("bar") || is("barrier")) {
      if (has({"cluster"}))
        add(has({"arrive"}) ? ProbeKind::Signal : ProbeKind::Wait);
      else
        add(has({"warp"}) ? ProbeKind::Collective : has({"arrive"}) ? ProbeKind::Arrive : ProbeKind::Barrier);
    } else if (is("shfl") || is("vote") || is("match") || is("redux") || is("elect")) {
      add(ProbeKind::Collective);
    } else if (is("membar") || is("fence")) {
      if (!has({"proxy", "mbarrier_init"})) add(ProbeKind::Fence, ProbeSite::Ordering::AcquireRelease);
    } else if (is("cp") && has({"commit_group", "wait_group", "wait_all"})) {
      // These fence only the thread's own asynchronous copies.
      if (wishes_.checks && !has({"bulk"})) add(ProbeKind::Fence);
    } else if (is("mbarrier") || (is("cp") && has({"mbarrier"}))) {
      if (has({"arrive", "arrive_drop", "complete_tx", "test_wait", "try_wait"}))
        addSignal(has({"test_wait", "try_wait"}) ? ProbeKind::Wait : ProbeKind::Signal, !isAddress(0),
                  namedSpace(*instruction_));
    } else if (is("call")) {
      auto isHeap = [](const ptx::Operand& each) {
        return each.function && !each.function->defined &&
               (each.function->name == "malloc" || each.function->name == "free");
      };
      if (std::ranges::any_of(operands, isHeap)) add(ProbeKind::Heap);
    } else if (is("bra") && instruction_->guard && wishes_.counts) {
      add(ProbeKind::Branch);
    }
  }

  static bool samePlace(const ptx::Instruction& a, const ptx::Instruction& b) {
    return a.origin.file == b.origin.file && a.origin.line == b.origin.line &&
           a.origin.column == b.origin.column;
  }

  static bool sameAddress(const ptx::Instruction& load, const ptx::Instruction& store) {
    const ptx::Operand &from = load.operands[1], &to = store.operands[0];
    return from.value == to.value && !to.parts.empty() && from.parts[0].variable == to.parts[0].variable;
  }

  // The copy of a structure is several loads from one address and one place in the source.
  static bool hasSibling(std::span<const ProbeSite> sites, size_t index) {
    constexpr size_t kNear = 4;
    const ptx::Instruction& own = *sites[index].instruction;
    for (size_t i = index - std::min(index, kNear); i < std::min(sites.size(), index + kNear); ++i) {
      const ptx::Instruction& other = *sites[i].instruction;
      if (i != index && other.opcode == own.opcode && sites[i].kind == ProbeKind::Load &&
          samePlace(own, other) && own.operands[1].parts[0].variable == other.operands[1].parts[0].variable)
        return true;
    }
    return false;
  }

  void followLoads(std::span<ProbeSite> sites) const {
    ValueFlow flow(function_);
    std::unordered_map<const ptx::Instruction*, ProbeSite*> stores;
    for (ProbeSite& site : sites)
      if (site.kind == ProbeKind::Store) stores[site.instruction] = &site;
    for (size_t index = 0; index < sites.size(); ++index) {
      ProbeSite& site = sites[index];
      const ptx::Instruction& load = *site.instruction;
      if (site.kind != ProbeKind::Load && site.kind != ProbeKind::Atomic) continue;
      if (load.opcode == "cp") {
        if (!site.sized) site.use.copy = stores[&load]->use.copy = site.index + 1;
        site.use.aggregate = true;
      } else if (load.opcode != "red" && load.opcode != "ldmatrix") {
        site.use.aggregate =
            site.bytes > site.elementBytes || (site.kind == ProbeKind::Load && hasSibling(sites, index));
        followLoad(site, flow, stores);
      }
    }
  }

  static void followLoad(ProbeSite& site, const ValueFlow& flow,
                         const std::unordered_map<const ptx::Instruction*, ProbeSite*>& stores) {
    const ptx::Operand& destination = site.instruction->operands[0];
    std::span elements =
        destination.parts.empty() ? std::span(&destination, 1) : std::span(destination.parts);
    std::map<const ptx::Instruction*, size_t> copied;
    for (size_t element = 0; element < elements.size(); ++element) {
      ValueFlow::Fate fate = flow.fateOf(elements[element]);
      // A block's scan runs a whole warp over the sums of fewer warps, and leaves the spare results unread.
      if (auto scanned = flow.storesOfScan(elements[element]); !scanned.empty())
        fate = {.wanted = true, .stores = scanned};
      site.use.wanted |= fate.wanted;
      site.use.compared |= fate.compared;
      // A scalar in a variable of unoptimised code cannot be followed further. One that is masked and put
      // back is the word around a bit field.
      bool setsField = !fate.shifted && std::ranges::any_of(fate.changedStores, [&](auto* store) {
        return sameAddress(*site.instruction, *store);
      });
      bool scalarUse = fate.keptLocally || (!fate.changedStores.empty() && !setsField);
      if (fate.computed || (scalarUse && !site.use.aggregate)) site.use.computed |= 1 << element;
      for (const ptx::Instruction* store : fate.stores) ++copied[store];
    }
    for (auto [store, count] : copied) {
      site.use.aggregate |= samePlace(*site.instruction, *store);
      auto found = stores.find(store);
      if (found == stores.end() || count != elements.size() || found->second->bytes != site.bytes) continue;
      uint32_t& shared = found->second->use.copy;
      if (!site.use.copy) site.use.copy = shared ? shared : site.index + 1;
      if (!shared) shared = site.use.copy;
    }
  }

  const ptx::Function& function_;
  Wishes wishes_;
  std::vector<ProbeSite>& sites_;
  const ptx::Instruction* instruction_ = nullptr;
};

// An index that is wrong by less than half a gap cannot reach another variable.
Spacing chooseSpacing(const KernelLayout& packed, bool clustered) {
  constexpr uint64_t kSharedGap = (200 << 10) + 320, kLocalGap = 4096 + 64, kLocalGaps = 96 << 10;
  bool staysPacked = clustered;  // a cluster's windows are small, and descriptors hold 18 bits of an address
  size_t locals = 1;
  for (const ptx::Function* function : packed.functions) {
    locals += packed.frames.at(function).offsets().size();
    for (const ptx::Instruction& each : function->body)
      staysPacked |= isUnseen(each) || each.opcode == "wgmma";
  }
  uint64_t shared = std::min(kSharedGap, kSharedWindowBytes / 2 / (packed.shared.offsets().size() + 1));
  bool roomy = !packed.growsStack && packed.localBytes < 256 << 10;
  return {staysPacked ? 0 : shared, roomy ? std::clamp<uint64_t>(kLocalGaps / locals, 1, kLocalGap) : 0};
}

// "tile", from the mangled name of `kernel(int*)::tile`.
std::string variableName(std::string_view symbol) {
  if (symbol.starts_with(kLocalVariablePrefix)) return std::string(symbol.substr(symbol.find('$') + 1));
  if (symbol.starts_with("__local_depot")) return "";
  std::string name = llvm::demangle(symbol);
  size_t scope = name.rfind("::");
  return scope == std::string::npos ? name : name.substr(scope + 2);
}

std::vector<KernelVariable> listVariables(const KernelLayout& layout) {
  std::vector<KernelVariable> variables;
  auto list = [&](const Segment& segment, MemorySpace space, uint64_t start) {
    for (auto [variable, offset] : segment.offsets())
      variables.push_back({variable->space == ptx::Space::Parameter ? "" : variableName(variable->name),
                           space, static_cast<uint32_t>(start + offset),
                           static_cast<uint32_t>(variable->bytes()),
                           space == MemorySpace::Shared && !variable->defined});
  };
  list(layout.shared, MemorySpace::Shared, 0);
  for (auto [function, start] : layout.fixedFrames)
    list(layout.frames.at(function), MemorySpace::Local, start);
  std::ranges::sort(variables, {},
                    [](const KernelVariable& each) { return std::tie(each.space, each.offset, each.name); });
  return variables;
}

}  // namespace

ProbePlan::ProbePlan(const ptx::Module& module, const ptx::Function& kernel, Wishes wanted, bool clustered)
    : wishes(wanted) {
  if (wishes.checks) spacing = chooseSpacing(layOutKernel(module, kernel), clustered);
  KernelLayout layout = layOutKernel(module, kernel, spacing);
  probes.kernel = &kernel;
  probes.sharedGap = spacing.shared;
  probes.variables = listVariables(layout);
  bool debug = kernel.unit->text.find(", debug\n") != std::string::npos;
  probes.optimized = !debug && kernel.unit->text.find(kCheckableMark) == std::string::npos;
  for (const ptx::Function* function : layout.functions) {
    SiteFinder(*function, *this).run();
    probes.hidesWrites |= std::ranges::any_of(function->body, isUnseen);
  }
  if (debug && wishes.checks) findFrameArrays(module, layout, probes);
  for (const ProbeSite& site : probes.sites) firstSites_.try_emplace(site.instruction, site.index);
}

std::span<const ProbeSite> ProbePlan::sitesAt(const ptx::Instruction& instruction) const {
  auto found = firstSites_.find(&instruction);
  if (found == firstSites_.end()) return {};
  auto first = probes.sites.begin() + found->second;
  return {first, std::find_if(first, probes.sites.end(),
                              [&](const ProbeSite& site) { return site.instruction != &instruction; })};
}

}  // namespace heddle::cpu
