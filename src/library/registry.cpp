#include "library/registry.h"

#include <pthread.h>

#include <mutex>

namespace heddle::library {
namespace {

// Of all the registries. A fork holds it, so that the child does not find it held by a thread that it lacks.
std::mutex& mutex() {
  static std::mutex all;
  [[maybe_unused]] static int registered =
      pthread_atfork([] { all.lock(); }, [] { all.unlock(); }, [] { all.unlock(); });
  return all;
}

}  // namespace

bool UntypedRegistry::contains(const void* handle) const {
  std::lock_guard lock(mutex());
  return objects_.contains(handle);
}

void* UntypedRegistry::insert(std::shared_ptr<void> object) {
  void* handle = object.get();
  std::lock_guard lock(mutex());
  objects_.emplace(handle, std::move(object));
  return handle;
}

void* UntypedRegistry::find(const void* handle, const char* name) const {
  if (!contains(handle)) refuse(handle, name);
  return const_cast<void*>(handle);
}

void UntypedRegistry::erase(const void* handle, const char* name) {
  // The object dies outside the lock, since its destructor may wait for the device.
  std::unique_lock lock(mutex());
  auto removed = objects_.extract(handle);
  lock.unlock();
  if (!removed) refuse(handle, name);
}

void UntypedRegistry::refuse(const void* handle, const char* name) const {
  if (!handle) throw Failure(problem_, "`{}` is null, but must be a {}", name, kind_);
  throw Failure(problem_, "`{}` is no {}: it was never created, or has been destroyed", name, kind_);
}

}  // namespace heddle::library
