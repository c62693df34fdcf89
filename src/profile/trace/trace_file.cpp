#include "profile/trace/trace_file.h"

#include "support/error.h"

namespace heddle::profile {
namespace {

struct Encoder {
  void number(uint64_t& value) {
    uint64_t rest = value;
    for (; rest >= 0x80; rest >>= 7) bytes += static_cast<char>(rest | 0x80);
    bytes += static_cast<char>(rest);
  }

  std::string& bytes;
};

struct Decoder {
  void number(uint64_t& value) {
    value = 0;
    for (unsigned shift = 0, byte = 0x80; byte & 0x80 && shift < 64; shift += 7) {
      int got = file.sbumpc();
      ended |= got == EOF;
      byte = ended ? 0 : got;
      value |= uint64_t{byte & 0x7f} << shift;
    }
    if (ended) value = 0;
  }

  std::filebuf& file;
  bool ended = false;
};

template <class Coder, class T>
void code(Coder& coder, T& value) {
  if constexpr (std::is_scalar_v<T>) {
    auto number = static_cast<uint64_t>(std::conditional_t<sizeof(T) == 1, uint8_t, T>(value));
    coder.number(number);
    value = static_cast<T>(number);
  } else if constexpr (requires { value.fields(); }) {
    std::apply([&](auto&... fields) { (code(coder, fields), ...); }, value.fields());
  } else {
    if constexpr (requires { value.resize(0); }) {
      uint64_t size = value.size();
      coder.number(size);
      value.resize(size);
    }
    for (auto& element : value) code(coder, element);
  }
}

template <size_t kIndex = 0>
Record emptyRecord(uint64_t index) {
  if constexpr (kIndex == std::variant_size_v<Record>)
    throw Error("the profiled program left a damaged trace");
  else
    return index == kIndex ? Record(std::in_place_index<kIndex>) : emptyRecord<kIndex + 1>(index);
}

}  // namespace

void appendRecord(std::string& bytes, Record record) {
  Encoder encoder{bytes};
  uint64_t index = record.index();
  encoder.number(index);
  std::visit([&](auto& chosen) { code(encoder, chosen); }, record);
}

TraceReader::TraceReader(const std::filesystem::path& path) {
  if (!file_.open(path, std::ios::in | std::ios::binary)) throw Error("cannot read {}", path.string());
}

std::optional<Record> TraceReader::next() {
  Decoder decoder{file_};
  uint64_t index = 0;
  decoder.number(index);
  Record record = emptyRecord(index);
  std::visit([&](auto& chosen) { code(decoder, chosen); }, record);
  if (decoder.ended) return std::nullopt;
  return record;
}

}  // namespace heddle::profile
