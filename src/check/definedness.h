// Which bytes of a region have been written.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <memory>
#include <string>

#include "check/reports.h"

namespace heddle::check {

// Zeroes, which take memory only where they are changed.
template <class T>
class ZeroedArray {
 public:
  explicit operator bool() const { return elements_ != nullptr; }
  T* get() const { return elements_.get(); }
  T& operator[](size_t index) const { return get()[index]; }

  T* allocate(size_t count) {
    if (!elements_) elements_.reset(static_cast<T*>(std::calloc(count + 1, sizeof(T))));
    if (!elements_) throw std::bad_alloc();
    return get();
  }

 private:
  struct Free {
    void operator()(T* elements) const { std::free(elements); }
  };

  std::unique_ptr<T, Free> elements_;
};

// Where a kernel read memory that nothing had written, and passed the value on.
struct UndefinedSource {
  uint32_t site = 0;
  std::string kernel, who, memory;
  Place allocated;
  CallSite launched;
  bool shared = false, managed = false;
  bool scalar = false;         // not a piece of a structure, whose padding is never written
  bool partlyDefined = false;  // of a global buffer, whose unused part a program may well copy
};

class Definedness {
 public:
  explicit Definedness(uint64_t bytes) : bytes_(bytes) {}

  bool all() const { return all_; }
  bool everDefined() const { return everDefined_; }

  // Whether every byte of the words that the range touches is defined: a quick test that may say no wrongly.
  bool surely(uint64_t offset, uint64_t bytes) const;
  bool any(uint64_t offset, uint64_t bytes) const;
  // Whether a kernel has copied an undefined scalar into the range.
  bool anyCopied(uint64_t offset, uint64_t bytes) const;

  void define(uint64_t offset, uint64_t bytes);
  // At each lane's address, in a region that begins at `start`.
  void defineEach(uint32_t lanes, const uint64_t* addresses, uint64_t start, uint64_t bytes);
  void undefine(uint64_t offset, uint64_t bytes, std::shared_ptr<const UndefinedSource> from);
  void undefineAll();
  void copy(uint64_t offset, const Definedness& from, uint64_t fromOffset, uint64_t bytes);

  // The latest, if any, whose value was copied here.
  std::shared_ptr<const UndefinedSource> source;

 private:
  // Each word has a byte: a bit for each of its own that is defined, and kCopied.
  static constexpr uint8_t kWhole = 15, kCopied = 16;

  uint8_t* states();
  bool anyHas(uint64_t offset, uint64_t bytes, bool copied) const;

  uint64_t bytes_;
  bool all_ = false, everDefined_ = false;
  ZeroedArray<uint8_t> states_;
};

// Calls visit(word, a bit for each of its bytes in the range).
template <class Visit>
[[gnu::always_inline]] inline void forEachWord(uint64_t offset, uint64_t bytes, Visit visit) {
  for (uint64_t end = offset + bytes; offset < end;) {
    uint64_t next = std::min(end, (offset | 3) + 1);
    visit(offset / 4, ((1u << (next - offset)) - 1) << offset % 4);
    offset = next;
  }
}

}  // namespace heddle::check
