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

  static constexpr bool ended = false;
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
  } else if constexpr (requires { value.resize(0); }) {
    uint64_t size = value.size();
    coder.number(size);
    // A list grows only as its elements are read, since its size may be garbage.
    for (uint64_t i = 0; i < size && !coder.ended; ++i) {
      if (i == value.size()) value.resize(i + 1);
      code(coder, value[i]);
    }
  } else {
    for (auto& element : value) code(coder, element);
  }
}

template <size_t kIndex = 0>
std::optional<Record> emptyRecord(uint64_t index) {
  if constexpr (kIndex == std::variant_size_v<Record>)
    return std::nullopt;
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
  std::optional<Record> record = emptyRecord(index);
  if (record) std::visit([&](auto& chosen) { code(decoder, chosen); }, *record);
  if (decoder.ended) return std::nullopt;
  damaged_ |= !record || !std::visit([this](const auto& chosen) { return this->isSound(chosen); }, *record);
  if (damaged_) return std::nullopt;
  kernels_ += std::holds_alternative<KernelRecord>(*record);
  measured_ |= std::holds_alternative<GpuRecord>(*record);
  return record;
}

bool TraceReader::isSound(const LineRecord& line) const {
  return line.kernel < kernels_ && std::ranges::all_of(
                                       line.line.samples,
                                       [](const Sample& sample) {
                                         return sample.kind <= AccessKind::SharedAtomic && sample.ideal > 0 &&
                                                sample.ideal <= sample.cost;
                                       });
}

bool TraceReader::isSound(const CallRecord& call) {
  return call.kind <= CallRecord::Kind::NameThread && call.streamKind <= CallRecord::StreamKind::Independent;
}

// A GPU's launch may not say what its block is.
bool TraceReader::isSound(const WorkRecord& work) const {
  if (work.kind > WorkRecord::Kind::Opaque || std::max(work.from, work.to) > Memory::Device) return false;
  return work.kind != WorkRecord::Kind::Kernel ||
         (work.kernel < kernels_ && (measured_ || (work.blocks() && work.threads())));
}

}  // namespace heddle::profile
