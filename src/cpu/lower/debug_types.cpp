#include "cpu/lower/debug_types.h"

#include <llvm/Support/DataExtractor.h>
#include <llvm/Support/SaveAndRestore.h>

namespace heddle::cpu {

namespace dwarf = llvm::dwarf;

namespace {

constexpr uint64_t kPointerBits = 64;

// What lies deeper is void. Only a circle, in garbled information, goes so far.
constexpr unsigned kMaxDepth = 500;

uint64_t bitsIn(llvm::DWARFDie type) { return 8 * numberIn(type, dwarf::DW_AT_byte_size); }

bool isRecord(llvm::DWARFDie entry) {
  return llvm::is_contained(
      {dwarf::DW_TAG_structure_type, dwarf::DW_TAG_class_type, dwarf::DW_TAG_union_type}, entry.getTag());
}

}  // namespace

llvm::DIScope* DebugTypes::scopeOf(llvm::DWARFDie entry) {
  llvm::SaveAndRestore deeper(depth_, depth_ + 1);
  if (depth_ > kMaxDepth) return nullptr;
  for (auto attribute : {dwarf::DW_AT_abstract_origin, dwarf::DW_AT_specification})
    if (llvm::DWARFDie earlier = entry.getAttributeValueAsReferencedDie(attribute)) entry = earlier;
  llvm::DWARFDie parent = entry.getParent();
  if (!parent) return nullptr;
  if (isRecord(parent)) return translate(parent);
  if (parent.getTag() != dwarf::DW_TAG_namespace) return nullptr;
  return builder_.createNameSpace(scopeOf(parent), nameIn(parent),
                                  numberIn(parent, dwarf::DW_AT_export_symbols));
}

llvm::DIType* DebugTypes::translate(llvm::DWARFDie type) {
  llvm::SaveAndRestore deeper(depth_, depth_ + 1);
  if (!type || depth_ > kMaxDepth) return nullptr;
  if (!types_.contains(type.getDebugInfoEntry())) types_.try_emplace(type.getDebugInfoEntry(), create(type));
  return types_.lookup(type.getDebugInfoEntry());
}

llvm::DIType* DebugTypes::create(llvm::DWARFDie type) {
  if (isRecord(type)) return createRecord(type);
  switch (dwarf::Tag tag = type.getTag()) {
    case dwarf::DW_TAG_base_type:
      return builder_.createBasicType(nameIn(type), bitsIn(type), numberIn(type, dwarf::DW_AT_encoding));
    case dwarf::DW_TAG_pointer_type: return builder_.createPointerType(typeOf(type), kPointerBits);
    case dwarf::DW_TAG_reference_type:
    case dwarf::DW_TAG_rvalue_reference_type:
      return builder_.createReferenceType(tag, typeOf(type), kPointerBits);
    case dwarf::DW_TAG_const_type:
    case dwarf::DW_TAG_volatile_type:
    case dwarf::DW_TAG_restrict_type: return builder_.createQualifiedType(tag, typeOf(type));
    case dwarf::DW_TAG_typedef:
      return builder_.createTypedef(typeOf(type), nameIn(type), nullptr, 0, scopeOf(type));
    case dwarf::DW_TAG_array_type: return createArray(type);
    case dwarf::DW_TAG_enumeration_type: return createEnumeration(type);
    case dwarf::DW_TAG_ptr_to_member_type: return builder_.createPointerType(nullptr, kPointerBits);
    case dwarf::DW_TAG_unspecified_type: return builder_.createNullPtrType();
    default: return nullptr;  // a function, whose address means nothing to gdb
  }
}

llvm::DIType* DebugTypes::createArray(llvm::DWARFDie type) {
  llvm::SmallVector<llvm::Metadata*> ranges;
  for (llvm::DWARFDie range : type.children())
    ranges.push_back(builder_.getOrCreateSubrange(0, dwarf::toUnsigned(range.find(dwarf::DW_AT_count), -1)));
  return builder_.createArrayType(0, 0, typeOf(type), builder_.getOrCreateArray(ranges));
}

llvm::DIType* DebugTypes::createEnumeration(llvm::DWARFDie type) {
  llvm::SmallVector<llvm::Metadata*> values;
  for (llvm::DWARFDie value : type.children())
    values.push_back(builder_.createEnumerator(nameIn(value), numberIn(value, dwarf::DW_AT_const_value)));
  return builder_.createEnumerationType(scopeOf(type), nameIn(type), nullptr, 0, bitsIn(type), 0,
                                        builder_.getOrCreateArray(values), typeOf(type), 0, "",
                                        numberIn(type, dwarf::DW_AT_enum_class));
}

// It is known before its members are, since they may lead back to it.
llvm::DIType* DebugTypes::createRecord(llvm::DWARFDie type) {
  llvm::DIScope* scope = scopeOf(type);
  if (llvm::DIType* known = types_.lookup(type.getDebugInfoEntry())) return known;
  llvm::DICompositeType* record =
      llvm::MDNode::replaceWithDistinct(llvm::TempDICompositeType(builder_.createReplaceableCompositeType(
          type.getTag(), nameIn(type), scope, nullptr, 0, 0, bitsIn(type), 0,
          type.find(dwarf::DW_AT_declaration) ? llvm::DINode::FlagFwdDecl : llvm::DINode::FlagZero)));
  types_[type.getDebugInfoEntry()] = record;
  llvm::SmallVector<llvm::Metadata*> members;
  for (llvm::DWARFDie entry : type.children())
    if (llvm::DIType* member = createMember(entry, record)) members.push_back(member);
  record->replaceElements(builder_.getOrCreateArray(members));
  return record;
}

// Null for what takes no fixed place in the object, and for the table of virtual functions.
llvm::DIType* DebugTypes::createMember(llvm::DWARFDie member, llvm::DIType* record) {
  llvm::DataExtractor place(expressionIn(member, dwarf::DW_AT_data_member_location), true, 8);
  uint64_t at = 0;
  if (place.getU8(&at) != dwarf::DW_OP_plus_uconst || numberIn(member, dwarf::DW_AT_artificial))
    return nullptr;
  uint64_t offset = 8 * place.getULEB128(&at), bits = numberIn(member, dwarf::DW_AT_bit_size);
  constexpr auto kPublic = llvm::DINode::FlagPublic;
  if (member.getTag() == dwarf::DW_TAG_inheritance)
    return builder_.createInheritance(record, typeOf(member), offset, 0, kPublic);
  if (!bits)
    return builder_.createMemberType(record, nameIn(member), nullptr, 0, uint64_t{0}, 0, offset, kPublic,
                                     typeOf(member));
  // DWARF 2 counts a bit field from the top of the word that holds it.
  uint64_t first = offset + bitsIn(member) - numberIn(member, dwarf::DW_AT_bit_offset) - bits;
  return builder_.createBitFieldMemberType(record, nameIn(member), nullptr, 0, bits, first, offset, kPublic,
                                           typeOf(member));
}

}  // namespace heddle::cpu
