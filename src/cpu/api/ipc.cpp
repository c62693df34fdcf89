// Memory, pools and events shared between processes. A handle names a SharedFile that its process keeps open.
#include <sys/mman.h>
#include <unistd.h>
#include <cstring>

#include "cpu/api/entry.h"
#include "cpu/device/allocation.h"
#include "cpu/device/device.h"
#include "cpu/device/event.h"
#include "cpu/device/pool.h"
#include "cpu/device/range_allocator.h"

using namespace heddle;
using namespace heddle::cpu;

namespace {

enum class Kind : uint64_t { Memory = 0x316d656d'6c646468, Event };

struct Exported {
  Kind kind;
  SharedFile::Reference file;
  uint64_t offset, bytes;
};

template <class Handle>
void pack(Handle& handle, const Exported& exported) {
  static_assert(sizeof exported <= sizeof handle);
  handle = {};
  std::memcpy(&handle, &exported, sizeof exported);
}

template <class Handle>
Exported unpack(const Handle& handle, Kind kind) {
  Exported exported;
  std::memcpy(&exported, &handle, sizeof exported);
  requireValue(exported.kind == kind, "the handle is not one of this kind from the CPU device");
  return exported;
}

Exported exportBuffer(const Allocation& allocation) {
  auto [file, offset] = allocation.buffer->share();
  return {Kind::Memory, file.reference(), offset, allocation.bytes};
}

// The whole file is mapped, so that the buffer keeps its readable slack.
struct Import {
  explicit Import(const Exported& exported) : exported(exported) {
    SharedFile file(exported.file);
    bytes = file.bytes();
    requireValue(exported.bytes > 0 && exported.offset < bytes && exported.bytes <= bytes - exported.offset,
                 "the handle is damaged");
    start = file.map(nullptr, bytes, 0, PROT_READ | PROT_WRITE);
  }
  Import(const Import&) = delete;
  ~Import() { munmap(start, bytes); }

  Exported exported;
  std::byte* start;
  size_t bytes;
  unsigned opens = 1;
};

Allocation& importBuffer(const Exported& exported, Context* context, CUdevice device) {
  auto import = std::make_shared<Import>(exported);
  return addAllocation({.source = Allocation::Source::Imported,
                        .start = addressOf(import->start + exported.offset),
                        .bytes = exported.bytes,
                        .context = context,
                        .device = device,
                        .keeper = import});
}

// Opening a handle again gives the same address.
auto& openImports() {
  static auto& imports = *new std::map<std::tuple<Context*, uint64_t, uint64_t>, std::weak_ptr<Import>>;
  return imports;
}

}  // namespace

CUresult cuIpcGetMemHandle(CUipcMemHandle* handle, CUdeviceptr pointer) {
  return entry([&] {
    CUipcMemHandle& result = at(handle);
    Context::current();
    auto exportable = [&]() -> Allocation& {
      Allocation& allocation = allocationHolding(pointer, 1, "pointer");
      requireValue(allocation.source == Allocation::Source::Plain && !allocation.managed,
                   "only plain device memory can be shared in this way");
      return allocation;
    };
    if (observer) observer->exported(exportable().start);
    if (!exportable().buffer->isShared()) Context::drainAll();
    pack(result, exportBuffer(exportable()));
  });
}

CUresult cuIpcOpenMemHandle_v2(CUdeviceptr* pointer, CUipcMemHandle handle, unsigned int flags) {
  return entry([&] {
    requireFlags(flags, CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS);
    CUdeviceptr& result = at(pointer);
    Context& context = Context::current();
    Exported exported = unpack(handle, Kind::Memory);
    require(exported.file.process != getpid(), CUDA_ERROR_INVALID_CONTEXT,
            "a process cannot open its own handle");
    std::erase_if(openImports(), [](const auto& open) { return open.second.expired(); });
    auto& known = openImports()[{&context, exported.file.inode, exported.offset}];
    if (auto import = known.lock()) {
      ++import->opens;
      result = addressOf(import->start + exported.offset);
      return;
    }
    Allocation& allocation = importBuffer(exported, &context, context.device);
    known = std::static_pointer_cast<Import>(allocation.keeper);
    result = allocation.start;
  });
}

CUresult cuIpcCloseMemHandle(CUdeviceptr pointer) {
  return entry([&] {
    Context::current().drain();
    const Allocation& allocation = allocationStartingAt(pointer);
    requireValue(allocation.source == Allocation::Source::Imported && !allocation.pool,
                 "the pointer is not from another process's handle");
    if (--static_cast<Import*>(allocation.keeper.get())->opens == 0) removeAllocation(pointer);
  });
}

CUresult cuIpcGetEventHandle(CUipcEventHandle* handle, CUevent event) {
  return entry([&] { pack(at(handle), {Kind::Event, resolve<Event>(event)->exported()}); });
}

CUresult cuIpcOpenEventHandle(CUevent* event, CUipcEventHandle handle) {
  return entry([&] {
    CUevent& result = at(event);
    result = handleOf(*create<Event>(&Context::current(), unpack(handle, Kind::Event).file));
  });
}

// Each pointer is exported with its own file, so a pool's descriptor carries only its properties.
CUresult cuMemPoolExportToShareableHandle(void* shareable, CUmemoryPool pool, CUmemAllocationHandleType type,
                                          unsigned long long flags) {
  return entry([&] {
    requireFlags(flags, 0);
    const CUmemPoolProps& properties = resolve<Pool>(pool)->properties;
    requireValue(shareable && type != CU_MEM_HANDLE_TYPE_NONE && type == properties.handleTypes,
                 "the pool was not created for that type of handle");
    SharedFile file(sizeof properties);
    file.write(0, &properties, sizeof properties);
    store(shareable, file.duplicateDescriptor());
  });
}

CUresult cuMemPoolImportFromShareableHandle(CUmemoryPool* pool, void* shareable,
                                            CUmemAllocationHandleType type, unsigned long long flags) {
  return entry([&] {
    requireFlags(flags, 0);
    CUmemoryPool& result = at(pool);
    if (type != CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR) unsupported("handles other than file descriptors");
    SharedFile file(SharedFile::referenceTo(static_cast<int>(addressOf(shareable))));
    CUmemPoolProps properties;
    requireValue(file.bytes() == sizeof properties, "the descriptor is not a pool's");
    file.read(0, &properties, sizeof properties);
    auto imported = create<Pool>(properties);
    imported->isImported = true;
    result = handleOf(*imported);
  });
}

CUresult cuMemPoolExportPointer(CUmemPoolPtrExportData* data, CUdeviceptr pointer) {
  return entry([&] {
    const Allocation& allocation = allocationStartingAt(pointer);
    requireValue(allocation.source == Allocation::Source::Pool && allocation.pool->properties.handleTypes,
                 "the pointer is not from a pool that can be shared");
    pack(at(data), exportBuffer(allocation));
  });
}

CUresult cuMemPoolImportPointer(CUdeviceptr* pointer, CUmemoryPool pool, CUmemPoolPtrExportData* data) {
  return entry([&] {
    CUdeviceptr& result = at(pointer);
    auto owner = resolve<Pool>(pool);
    requireValue(owner->isImported, "the pool was not imported");
    Allocation& allocation =
        importBuffer(unpack(at(data), Kind::Memory), nullptr, owner->properties.location.id);
    allocation.pool = owner;
    result = allocation.start;
  });
}
