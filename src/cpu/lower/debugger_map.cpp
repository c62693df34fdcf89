// Under -G every variable of the source is in memory, and the PTX's DWARF says where: "__local_depot0 + 8",
// or a shared array's name. Each function here starts by writing the addresses of those places into a table
// in its native frame, and gdb is told to go through that. threadIdx and its kin are in the table too.
#include <llvm/ADT/StringSet.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Module.h>

#include "cpu/lower/debug_types.h"
#include "cpu/lower/source_map.h"

namespace heddle::cpu {

namespace dwarf = llvm::dwarf;

namespace {

constexpr std::pair<const char*, const char*> kBuiltins[] = {
    {"threadIdx", "%tid"}, {"blockIdx", "%ctaid"}, {"blockDim", "%ntid"}, {"gridDim", "%nctaid"}};
constexpr uint64_t kBuiltinBytes = 16;

class DebuggerMap final : public SourceMap {
 public:
  explicit DebuggerMap(llvm::Module& module) : SourceMap(module, false), types_(builder_) {
    llvm::DIType* word = builder_.createBasicType("unsigned int", 32, dwarf::DW_ATE_unsigned);
    llvm::SmallVector<llvm::Metadata*> members;
    for (const char* name : {"x", "y", "z"})
      members.push_back(builder_.createMemberType(nullptr, name, nullptr, 0, 32, 0, 32 * members.size(),
                                                  llvm::DINode::FlagZero, word));
    indexType_ = builder_.createStructType(nullptr, "", nullptr, 0, 96, 0, llvm::DINode::FlagZero, nullptr,
                                           builder_.getOrCreateArray(members));
  }

  // The rest has to wait for the function's frame.
  void describe(llvm::Function& target) override { target.addFnAttr("frame-pointer", "all"); }

  void declareVariables(Statement& s) override {
    const ptx::Function& function = s.scope.function;
    dwarf_ = &units_.try_emplace(function.unit, s.scope.source.module, *function.unit).first->second;
    llvm::DWARFDie entry = dwarf_->entryOf(function);
    Context whole{createFunction(s, entry)};
    s.scope.target.setSubprogram(llvm::cast<llvm::DISubprogram>(whole.scope));
    contexts_.assign(function.body.size(), whole);
    // The instructions that store the parameters have the function's own line, and no column.
    prologue_ = 0;
    while (entry && prologue_ < function.body.size() && !function.body[prologue_].origin.column &&
           function.body[prologue_].opcode != "call")
      ++prologue_;

    startTable(s);
    if (function.kernel) declareGlobals(s);
    declareImplicit(s, whole);
    if (entry) declareWithin(s, entry, whole);
    table_->setOperand(0, s.b.getInt64(tableBytes_));
  }

  void locate(Statement& s) override {
    const auto& body = s.scope.function.body;
    size_t position = &s.instruction - body.data();
    if (!s.scope.frame || position < prologue_) return;
    // gdb breaks at a line's lowest address, so the code must lie in the order of the source.
    llvm::Function& target = s.scope.target;
    llvm::BasicBlock* block = s.b.GetInsertBlock();
    if (block != &target.back() && !block->isEntryBlock()) block->moveAfter(&target.back());
    if (position + 1 == body.size()) s.scope.epilogue->moveAfter(&target.back());
    locateIn(s, contexts_[position].scope, contexts_[position].inlinedAt);
  }

 private:
  struct Context {
    llvm::DIScope* scope;
    llvm::DILocation* inlinedAt = nullptr;
  };

  llvm::DIFile* fileIn(const Statement& s, llvm::DWARFDie entry,
                       dwarf::Attribute attribute = dwarf::DW_AT_decl_file) {
    return fileOf(*s.scope.function.unit, numberIn(entry, attribute));
  }

  llvm::DISubprogram* createFunction(const Statement& s, llvm::DWARFDie entry) {
    llvm::SmallVector<llvm::Metadata*> signature{entry ? types_.typeOf(entry) : nullptr};
    auto create = [&](llvm::DIScope* scope, llvm::StringRef name, llvm::StringRef symbol, llvm::DIFile* file,
                      unsigned line) {
      return builder_.createFunction(scope ? scope : file, name, symbol, file, line,
                                     builder_.createSubroutineType(builder_.getOrCreateTypeArray(signature)),
                                     line, llvm::DINode::FlagPrototyped,
                                     llvm::DISubprogram::SPFlagDefinition);
    };
    if (entry)
      return create(types_.scopeOf(entry), nameIn(entry), entry.getLinkageName(), fileIn(s, entry),
                    numberIn(entry, dwarf::DW_AT_decl_line));
    const ptx::Function& function = s.scope.function;
    ptx::Origin origin = function.body.empty() ? ptx::Origin{} : function.body[0].origin;
    return create(nullptr, llvm::demangle(function.name), function.name, fileOf(*function.unit, origin.file),
                  origin.line);
  }

  void startTable(Statement& s) {
    table_ = s.b.CreateAlloca(s.b.getInt8Ty(), s.b.getInt64(0));
    table_->setAlignment(llvm::Align(8));
    table_->moveBefore(s.scope.target.getEntryBlock().begin());
    tableBytes_ = std::size(kBuiltins) * kBuiltinBytes;
    cells_.clear();
    for (auto [index, builtin] : llvm::enumerate(kBuiltins))
      for (unsigned axis = 0; axis < 3; ++axis) {
        ptx::Operand special{.kind = ptx::Operand::Kind::Special,
                             .name = builtin.second,
                             .selector = std::string_view("xyz").substr(axis, 1)};
        s.b.CreateStore(readSpecialRegister(s, special),
                        s.offsetBy(table_, index * kBuiltinBytes + 4 * axis));
      }
  }

  uint64_t addCell(Statement& s, Value* value) {
    s.b.CreateStore(value, s.offsetBy(table_, tableBytes_));
    return std::exchange(tableBytes_, tableBytes_ + 8);
  }

  // Before an instruction, since a record at the end of a block leaks if lowering stops there.
  void declare(Statement& s, llvm::DILocalVariable* variable, Context context,
               llvm::ArrayRef<uint64_t> expression) {
    builder_.insertDeclare(
        table_, variable, builder_.createExpression(expression),
        llvm::DILocation::get(s.b.getContext(), variable->getLine(), 0, context.scope, context.inlinedAt),
        s.b.GetInsertBlock()->back().getIterator());
  }

  // What every function sees, inlined or not: the built-in variables, and shared ones from outside it.
  void declareImplicit(Statement& s, Context context) {
    for (auto [index, builtin] : llvm::enumerate(kBuiltins))
      declare(s, builder_.createAutoVariable(context.scope, builtin.first, nullptr, 0, indexType_), context,
              {dwarf::DW_OP_plus_uconst, index * kBuiltinBytes});
    llvm::StringSet<> seen;
    for (llvm::DWARFDie entry : dwarf_->globals())
      if (const ptx::Variable* variable = dwarf_->placeOf(entry, s.scope.function).variable;
          variable && s.scope.layout.shared.contains(*variable) && seen.insert(nameIn(entry)).second)
        declareVariable(s, entry, context, 0);
  }

  static bool hasAddress(const Statement& s, const ptx::Variable& variable) {
    return s.scope.layout.frames.at(&s.scope.function).contains(variable) ||
           s.scope.layout.shared.contains(variable) || s.scope.parameters.contains(variable) ||
           s.scope.source.data.contains(variable);
  }

  // An `extern __shared__` array is as long as the launch made it.
  llvm::DIType* sizeDynamicArray(Statement& s, llvm::DWARFDie entry, Context context) {
    llvm::DWARFDie array = referenceIn(entry, dwarf::DW_AT_type);
    uint64_t bytes = isArray(array) ? bytesOfTypeOf(array) : 0;
    auto* unsized = llvm::dyn_cast_or_null<llvm::DICompositeType>(types_.typeOf(entry));
    if (!bytes || !unsized || unsized->getElements().empty()) return types_.typeOf(entry);
    llvm::SmallVector<llvm::Metadata*> ranges(unsized->getElements().begin(), unsized->getElements().end());
    for (llvm::DWARFDie range : array.children())
      bytes *= std::max<uint64_t>(1, numberIn(range, dwarf::DW_AT_count));
    auto* count = builder_.createAutoVariable(
        context.scope, "", nullptr, 0, builder_.createBasicType("unsigned int", 32, dwarf::DW_ATE_unsigned),
        false, llvm::DINode::FlagArtificial);
    // Nameless variables would otherwise be one and the same.
    count = llvm::MDNode::replaceWithDistinct(count->clone());
    declare(s, count, context,
            {dwarf::DW_OP_plus_uconst,
             addCell(s, s.b.CreateUDiv(readSpecialRegister(s, "%dynamic_smem_size"), s.b.getInt32(bytes)))});
    ranges[0] = builder_.getOrCreateSubrange(0, count);
    return builder_.createArrayType(0, 0, unsized->getBaseType(), builder_.getOrCreateArray(ranges));
  }

  // `argument` counts from one, and is zero for other variables. Without a place, gdb says "optimized out".
  void declareVariable(Statement& s, llvm::DWARFDie entry, Context context, unsigned argument) {
    auto [place, offset] = dwarf_->placeOf(entry, s.scope.function);
    // A structure that a kernel never copies may have no place but its parameter.
    const ptx::Function& function = s.scope.function;
    if (!place && function.kernel && !context.inlinedAt && argument - 1 < function.parameters.size())
      place = function.parameters[argument - 1];
    bool placed = place && hasAddress(s, *place);
    llvm::DIType* type = placed && place->space == ptx::Space::Shared && !place->defined
                             ? sizeDynamicArray(s, entry, context)
                             : types_.typeOf(entry);
    if (!type) return;
    unsigned line = numberIn(entry, dwarf::DW_AT_decl_line);
    auto flags = nameIn(entry) == "this" ? llvm::DINode::FlagArtificial | llvm::DINode::FlagObjectPointer
                                         : llvm::DINode::FlagZero;
    auto* variable = argument ? builder_.createParameterVariable(context.scope, nameIn(entry), argument,
                                                                 fileIn(s, entry), line, type, true, flags)
                              : builder_.createAutoVariable(context.scope, nameIn(entry), fileIn(s, entry),
                                                            line, type, true);
    if (!placed) return;
    if (!cells_.contains(place)) cells_[place] = addCell(s, s.pointerTo(*place));
    declare(s, variable, context,
            {dwarf::DW_OP_plus_uconst, cells_[place], dwarf::DW_OP_deref, dwarf::DW_OP_plus_uconst, offset});
  }

  Context enter(Statement& s, llvm::DWARFDie entry, Context outer) {
    Context inner = outer;
    if (entry.getTag() == dwarf::DW_TAG_lexical_block) {
      inner.scope = builder_.createLexicalBlock(outer.scope, outer.scope->getFile(), 0, 0);
      return inner;
    }
    llvm::DIScope* caller =
        builder_.createLexicalBlockFile(outer.scope, fileIn(s, entry, dwarf::DW_AT_call_file));
    inner = {createFunction(s, entry),
             llvm::DILocation::getDistinct(s.b.getContext(), numberIn(entry, dwarf::DW_AT_call_line), 0,
                                           caller, outer.inlinedAt)};
    declareImplicit(s, inner);
    return inner;
  }

  void declareWithin(Statement& s, llvm::DWARFDie parent, Context context) {
    unsigned arguments = 0;
    for (llvm::DWARFDie entry : parent.children()) {
      dwarf::Tag tag = entry.getTag();
      if (tag == dwarf::DW_TAG_formal_parameter) declareVariable(s, entry, context, ++arguments);
      if (tag == dwarf::DW_TAG_variable) declareVariable(s, entry, context, 0);
      if (tag != dwarf::DW_TAG_lexical_block && tag != dwarf::DW_TAG_inlined_subroutine) continue;
      auto [first, end] = dwarf_->rangeOf(entry, s.scope.function);
      Context inner = enter(s, entry, context);
      for (uint32_t position = first; position < end; ++position) contexts_[position] = inner;
      declareWithin(s, entry, inner);
    }
  }

  // __device__ and __constant__ variables are found through one pointer, which every thread sets alike.
  void declareGlobals(Statement& s) {
    llvm::PointerType* pointer = s.b.getPtrTy();
    auto* data = new llvm::GlobalVariable(*s.scope.target.getParent(), pointer, false,
                                          llvm::GlobalValue::ExternalLinkage,
                                          llvm::Constant::getNullValue(pointer), "data");
    s.b.CreateStore(s.windowOf(ptx::Space::Constant), data);
    const Segment& segment = s.scope.source.data;
    for (llvm::DWARFDie entry : dwarf_->globals()) {
      auto [place, offset] = dwarf_->placeOf(entry, s.scope.function);
      bool isBuiltin = llvm::is_contained(llvm::make_first_range(kBuiltins), nameIn(entry));
      if (!place || !segment.contains(*place) || isBuiltin || nameIn(entry).empty()) continue;
      auto* scope = llvm::dyn_cast_or_null<llvm::DINamespace>(types_.scopeOf(entry));
      data->addDebugInfo(builder_.createGlobalVariableExpression(
          scope, nameIn(entry), "", fileIn(s, entry), numberIn(entry, dwarf::DW_AT_decl_line),
          types_.typeOf(entry), true, true,
          builder_.createExpression(
              {dwarf::DW_OP_deref, dwarf::DW_OP_plus_uconst, segment.offset(*place) + offset})));
    }
  }

  std::map<const ptx::Unit*, PtxDwarf> units_;
  DebugTypes types_;
  llvm::DIType* indexType_;

  // For the function that is being lowered.
  const PtxDwarf* dwarf_ = nullptr;
  std::vector<Context> contexts_;  // for each instruction
  size_t prologue_ = 0;
  llvm::AllocaInst* table_ = nullptr;
  uint64_t tableBytes_ = 0;
  llvm::DenseMap<const ptx::Variable*, uint64_t> cells_;
};

}  // namespace

std::unique_ptr<SourceMap> makeDebuggerMap(llvm::Module& module) {
  return std::make_unique<DebuggerMap>(module);
}

}  // namespace heddle::cpu
