// Owns the objects behind one kind of handle, so that handles are looked up rather than trusted. Make it with
// `new` and never destroy it: programs call from static destructors.
#pragma once

#include <memory>
#include <unordered_map>

#include "library/failure.h"

namespace heddle::library {

// A handle is its object's address.
class UntypedRegistry {
 public:
  // `kind` is a noun for messages, and `problem` what a bad handle is.
  UntypedRegistry(const char* kind, Problem problem) : kind_(kind), problem_(problem) {}

  bool contains(const void* handle) const;

 protected:
  void* insert(std::shared_ptr<void> object);
  void* find(const void* handle, const char* name) const;
  void erase(const void* handle, const char* name);

 private:
  [[noreturn]] void refuse(const void* handle, const char* name) const;

  const char* kind_;
  Problem problem_;
  std::unordered_map<const void*, std::shared_ptr<void>> objects_;
};

// `name` is the argument's, for messages.
template <class Handle, class Object>
class Registry : public UntypedRegistry {
 public:
  using UntypedRegistry::UntypedRegistry;

  Handle add(std::shared_ptr<Object> object) { return static_cast<Handle>(insert(std::move(object))); }

  template <class... Args>
  Handle create(Args&&... arguments) {
    return add(std::make_shared<Object>(std::forward<Args>(arguments)...));
  }

  auto& at(const void* handle, const char* name = "handle") const {
    return *static_cast<Object*>(find(handle, name));
  }

  void remove(const void* handle, const char* name = "handle") { erase(handle, name); }
};

}  // namespace heddle::library
