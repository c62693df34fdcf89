// A destructor cannot be withdrawn once it is registered, so libLLVM's calls of __cxa_atexit are pointed at a
// filter.
#include "cpu/jit/llvm_statics.h"

#include <cxxabi.h>
#include <dlfcn.h>
#include <link.h>
#include <llvm-c/Core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <span>
#include <string_view>

namespace heddle::cpu {
namespace {

thread_local bool isKeeping = false;

int registerUnlessOurs(void (*destroy)(void*), void* object, void* library) {
  return isKeeping ? 0 : abi::__cxa_atexit(destroy, object, library);
}

// The one that this library was linked with, whatever others the process has.
const link_map* ownLlvm() {
  Dl_info unused;
  void* map = nullptr;
  dladdr1(reinterpret_cast<void*>(LLVMContextCreate), &unused, &map, RTLD_DL_LINKMAP);
  return static_cast<const link_map*>(map);
}

template <class T>
T dynamicEntry(const link_map& library, int tag) {
  const ElfW(Dyn)* entry = library.l_ld;
  while (entry->d_tag != DT_NULL && entry->d_tag != tag) ++entry;
  return (T)entry->d_un.d_val;
}

// Where the library keeps the address of a function that it calls, or null.
void** importSlot(const link_map& library, std::string_view name) {
  if (dynamicEntry<int>(library, DT_PLTREL) != DT_RELA) return nullptr;
  const auto* symbols = dynamicEntry<const ElfW(Sym)*>(library, DT_SYMTAB);
  const auto* names = dynamicEntry<const char*>(library, DT_STRTAB);
  for (const ElfW(Rela) & import : std::span(dynamicEntry<const ElfW(Rela)*>(library, DT_JMPREL),
                                             dynamicEntry<size_t>(library, DT_PLTRELSZ) / sizeof(ElfW(Rela))))
    if (names + symbols[ELF64_R_SYM(import.r_info)].st_name == name)
      return reinterpret_cast<void**>(library.l_addr + import.r_offset);
  return nullptr;
}

bool installFilter() {
  const link_map* library = ownLlvm();
  void** slot = library ? importSlot(*library, "__cxa_atexit") : nullptr;
  if (!slot) return false;
  size_t pageBytes = getpagesize();
  auto* page = reinterpret_cast<void*>(reinterpret_cast<uintptr_t>(slot) / pageBytes * pageBytes);
  // A library that is bound when it loads has its table made read-only.
  if (mprotect(page, pageBytes, PROT_READ | PROT_WRITE) != 0) return false;
  *slot = reinterpret_cast<void*>(registerUnlessOurs);
  return true;
}

}  // namespace

void keepLlvmStatics(bool keep) {
  [[maybe_unused]] static const bool installed = installFilter();
  isKeeping = keep;
}

}  // namespace heddle::cpu
