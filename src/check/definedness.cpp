#include "check/definedness.h"

#include <cstring>
#include <utility>

#include "check/lanes.h"

namespace heddle::check {

uint8_t* Definedness::states() {
  uint8_t* states = states_.allocate(bytes_ / 4 + 1);
  if (std::exchange(all_, false)) std::memset(states, kWhole, bytes_ / 4 + 1);
  return states;
}

bool Definedness::surely(uint64_t offset, uint64_t bytes) const {
  if (all_ || !states_) return all_;
  constexpr uint64_t kEightWhole = 0x0101010101010101 * kWhole;
  const uint8_t *next = &states_[offset / 4], *end = &states_[(offset + bytes + 3) / 4];
  uint64_t differences = 0, eight = 0;
  for (; next + 8 <= end; next += 8) {
    std::memcpy(&eight, next, 8);
    differences |= eight ^ kEightWhole;
  }
  for (; next < end; ++next) differences |= *next ^ kWhole;
  return !differences;
}

bool Definedness::anyHas(uint64_t offset, uint64_t bytes, bool copied) const {
  constexpr uint64_t kStep = 4096;
  bool found = false;
  for (uint64_t done = 0; states_ && done < bytes && !found; done += kStep)
    forEachWord(offset + done, std::min(kStep, bytes - done), [&](uint64_t word, uint32_t mask) {
      found |= (states_[word] & (copied ? kCopied : mask)) != 0;
    });
  return found;
}

bool Definedness::any(uint64_t offset, uint64_t bytes) const { return all_ || anyHas(offset, bytes, false); }

bool Definedness::anyCopied(uint64_t offset, uint64_t bytes) const {
  return !all_ && source && anyHas(offset, bytes, true);
}

void Definedness::define(uint64_t offset, uint64_t bytes) {
  everDefined_ = true;
  all_ |= bytes == bytes_;
  if (all_) return;
  uint8_t* words = states();
  if ((offset | bytes) % 4 == 0)
    std::memset(words + offset / 4, kWhole, bytes / 4);
  else
    forEachWord(offset, bytes,
                [&](uint64_t word, uint32_t mask) { words[word] = (words[word] | mask) & kWhole; });
}

void Definedness::defineEach(uint32_t lanes, const uint64_t* addresses, uint64_t start, uint64_t bytes) {
  everDefined_ = true;
  uint8_t* words = states();
  forEachLane(lanes, [&](unsigned lane) {
    uint64_t offset = addresses[lane] - start;
    if (bytes == 4 && offset % 4 == 0)
      words[offset / 4] = kWhole;
    else
      define(offset, bytes);
  });
}

void Definedness::undefine(uint64_t offset, uint64_t bytes, std::shared_ptr<const UndefinedSource> from) {
  uint8_t* words = states();
  forEachWord(offset, bytes, [&](uint64_t word, uint32_t mask) {
    words[word] = (words[word] & ~mask) | (from->scalar ? kCopied : 0);
  });
  if (!source || from->scalar || !source->scalar) source = std::move(from);
}

void Definedness::undefineAll() {
  all_ = everDefined_ = false;
  source = nullptr;
  if (states_) std::memset(states_.get(), 0, bytes_ / 4 + 1);
}

void Definedness::copy(uint64_t offset, const Definedness& from, uint64_t fromOffset, uint64_t bytes) {
  if (from.all_ || (offset | fromOffset | bytes) % 4 != 0) return define(offset, bytes);
  everDefined_ |= from.everDefined_;
  if (from.source) source = from.source;
  if (from.states_)
    std::memmove(states() + offset / 4, &from.states_[fromOffset / 4], bytes / 4);
  else
    std::memset(states() + offset / 4, 0, bytes / 4);
}

}  // namespace heddle::check
