#include "support/container.h"

#include <bit>
#include <cstring>
#include <tuple>

#include "support/error.h"

namespace heddle {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view kMagic = "\x7fHEDDLE\n";
constexpr uint32_t kVersion = 1;
constexpr uint32_t kSpecific = 1;
constexpr size_t kSizeOffset = 16, kHeaderBytes = 24;
constexpr uint64_t kMostBytes = 1ull << 31;

template <class T>
void append(std::string& bytes, T value) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

std::string_view take(std::string_view& bytes, uint64_t size) {
  if (size > bytes.size()) throw Error("the device code is cut short");
  std::string_view taken = bytes.substr(0, size);
  bytes.remove_prefix(size);
  return taken;
}

void expect(bool sound) {
  if (!sound) throw Error("the device code is damaged");
}

template <class T>
T take(std::string_view& bytes) {
  T value;
  take(bytes, sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value);
  return value;
}

}  // namespace

std::string packContainer(std::span<const PtxImage> images) {
  std::string body;
  for (const PtxImage& image : images) {
    append<uint32_t>(body, image.architecture);
    append<uint32_t>(body, image.specific ? kSpecific : 0);
    append<uint32_t>(body, image.units.size());
    for (std::string_view unit : image.units) {
      append<uint64_t>(body, unit.size());
      body.append(unit).push_back('\0');
    }
  }
  std::string bytes(kMagic);
  append<uint32_t>(bytes, kVersion);
  append<uint32_t>(bytes, images.size());
  append<uint64_t>(bytes, kHeaderBytes + body.size());
  return bytes + body;
}

bool isContainer(const void* bytes) {
  const char* text = static_cast<const char*>(bytes);
  return std::string_view(text, strnlen(text, kMagic.size())) == kMagic;
}

std::string_view containerAt(const void* bytes) {
  const char* start = static_cast<const char*>(bytes);
  uint64_t size;
  std::memcpy(&size, start + kSizeOffset, sizeof size);
  // Unpacking the header alone reports the damage.
  return {start, size < kHeaderBytes || size > kMostBytes ? kHeaderBytes : size};
}

std::vector<PtxImage> unpackContainer(std::string_view bytes) {
  if (take(bytes, kMagic.size()) != kMagic) throw Error("this is not device code built by Heddle");
  if (auto version = take<uint32_t>(bytes); version != kVersion)
    throw Error("the device code has format version {}, and this Heddle reads version {}", version, kVersion);
  auto count = take<uint32_t>(bytes);
  auto size = take<uint64_t>(bytes);
  expect(count > 0 && size >= kHeaderBytes);
  bytes = take(bytes, size - kHeaderBytes);
  std::vector<PtxImage> images;
  while (count--) {
    PtxImage& image = images.emplace_back();
    image.architecture = take<uint32_t>(bytes);
    image.specific = take<uint32_t>(bytes) & kSpecific;
    for (auto units = take<uint32_t>(bytes); units; --units) {
      image.units.push_back(take(bytes, take<uint64_t>(bytes)));
      expect(take<char>(bytes) == '\0');
    }
    expect(!image.units.empty());
  }
  expect(bytes.empty());
  return images;
}

const PtxImage* chooseImage(std::span<const PtxImage> images, uint32_t architecture) {
  const PtxImage* best = nullptr;
  for (const PtxImage& image : images) {
    if (image.specific ? image.architecture != architecture : image.architecture > architecture) continue;
    if (!best || std::tie(image.architecture, image.specific) > std::tie(best->architecture, best->specific))
      best = &image;
  }
  return best;
}

}  // namespace heddle
