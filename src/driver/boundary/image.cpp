#include "driver/boundary/image.h"

#include <cstring>

#include "driver/boundary/failure.h"
#include "support/container.h"
#include "support/encoding.h"
#include "support/files.h"

namespace heddle::driver {
namespace {

bool startsWith(const void* image, std::string_view magic) {
  return std::strncmp(static_cast<const char*>(image), magic.data(), magic.size()) == 0;
}

bool embedsImages(CUjitInputType type) { return type == CU_JIT_INPUT_OBJECT || type == CU_JIT_INPUT_LIBRARY; }

std::vector<std::string_view> unitsOfContainer(std::string_view container, uint32_t architecture) {
  std::vector<PtxImage> images;
  try {
    images = unpackContainer(container);
  } catch (const Error& error) {
    throw Failure(CUDA_ERROR_INVALID_IMAGE, "{}", error.what());
  }
  if (const PtxImage* image = chooseImage(images, architecture)) return image->units;
  std::string targets;
  for (const PtxImage& image : images)
    targets +=
        format("{}sm_{}{}", targets.empty() ? "" : ", ", image.architecture, image.specific ? "a" : "");
  failAloud(CUDA_ERROR_NO_BINARY_FOR_GPU,
            format("the device code was built for {}, but the device is sm_{}; rebuild it with -arch=sm_{}",
                   targets, architecture, architecture));
}

}  // namespace

bool holdsPtx(const void* image) {
  return !startsWith(image, "\177ELF") && !startsWith(image, "\x50\xed\x55\xba") &&
         !startsWith(image, "\xb1\x43\x62\x46");
}

std::string_view imageAt(const void* image) {
  return isContainer(image) ? containerAt(image) : static_cast<const char*>(image);
}

std::string readImage(const char* path) {
  try {
    return readFile(&at(path));
  } catch (const Failure&) {
    throw;
  } catch (const Error& error) {
    throw Failure(CUDA_ERROR_FILE_NOT_FOUND, "{}", error.what());
  }
}

std::vector<std::string_view> unitsOfImage(std::string_view image, uint32_t architecture) {
  if (isContainer(image.data())) return unitsOfContainer(image, architecture);
  if (isWideText(image)) throw Failure(CUDA_ERROR_INVALID_IMAGE, "{}", describeWideText("the image"));
  image = withoutByteOrderMark(image);
  return {image.substr(0, image.find('\0'))};
}

std::vector<std::string_view> unitsOfLinkInput(CUjitInputType type, const std::string& input,
                                               uint32_t architecture) {
  if (!embedsImages(type)) return unitsOfImage(input, architecture);
  std::vector<std::string_view> units;
  for (size_t offset = 0; offset < input.size(); ++offset) {
    if (!isContainer(&input[offset])) continue;
    auto more = unitsOfContainer(std::string_view(input).substr(offset), architecture);
    units.insert(units.end(), more.begin(), more.end());
  }
  return units;
}

bool isForeignLinkInput(CUjitInputType type, const std::string& input) {
  if (embedsImages(type)) return input.find("\x50\xed\x55\xba") != std::string::npos;
  return type == CU_JIT_INPUT_NVVM || !holdsPtx(input.c_str());
}

}  // namespace heddle::driver
