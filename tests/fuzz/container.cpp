// The container of PTX images, and the other parsers of src/support: make's rules, and text for a terminal.

#include "support/container.h"

#include <algorithm>
#include <cstdlib>

#include "support/diagnostic.h"
#include "support/encoding.h"
#include "support/error.h"
#include "support/make_rule.h"
#include "support/system_packages.h"

namespace heddle {
namespace {

void require(bool holds) {
  if (!holds) std::abort();
}

void readContainer(std::string_view bytes) {
  std::vector<PtxImage> images;
  try {
    images = unpackContainer(bytes);
  } catch (const Error&) {
    return;
  }
  const std::string_view whole = containerAt(bytes.data());
  require(isContainer(bytes.data()) && whole.size() <= bytes.size());
  const std::string packed = packContainer(images);
  require(packed.size() == whole.size() && packContainer(unpackContainer(packed)) == packed);
  for (const PtxImage& image : images) {
    const PtxImage* chosen = chooseImage(images, image.architecture);
    require(chosen && chosen->architecture == image.architecture && !chosen->units.empty());
    for (std::string_view unit : image.units) require(*(unit.data() + unit.size()) == '\0');
  }
}

void readRules(std::string_view text) {
  std::vector<std::string> paths = readMakeRules(text);
  // A line's end is all that a rule cannot hold.
  if (std::string_view line = text.substr(0, text.find('\n')); !line.empty()) paths.emplace_back(line);
  require(readMakeRules(writeMakeRule("target", paths, true)) == paths);
}

void readText(std::string_view text) {
  const std::string safe = printable(withoutByteOrderMark(text));
  require(printable(safe) == safe && !isWideText(safe));
  require(std::ranges::none_of(safe, [](unsigned char c) { return c < ' ' && c != '\t'; }));
  require(isWideText(text) == isWideText(text.substr(0, kWideTextSample)));
  explainLoadFailure(text);
}

}  // namespace
}  // namespace heddle

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  heddle::readContainer(bytes);
  heddle::readRules(bytes);
  heddle::readText(bytes);
  return 0;
}
