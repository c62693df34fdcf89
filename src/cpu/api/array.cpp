#include "cpu/device/array.h"
#include "cpu/api/entry.h"
#include "cpu/device/capture.h"

using namespace heddle;
using namespace heddle::cpu;

namespace {

// Queued kernels may still sample it.
void destroy(const Array& array) {
  array.context->releaseWhenIdle(resolve<Array>(handleOf(array)));
  removeHandle(array);
}

}  // namespace

CUresult cuArrayCreate_v2(CUarray* array, const CUDA_ARRAY_DESCRIPTOR* descriptor) {
  if (!descriptor) return cuArray3DCreate_v2(array, nullptr);
  CUDA_ARRAY3D_DESCRIPTOR solid{descriptor->Width, descriptor->Height, 0, descriptor->Format,
                                descriptor->NumChannels};
  return cuArray3DCreate_v2(array, &solid);
}

CUresult cuArray3DCreate_v2(CUarray* array, const CUDA_ARRAY3D_DESCRIPTOR* descriptor) {
  return entry([&] {
    CUarray& result = at(array);
    Capture::checkUnsafeCall("creating an array");
    result = handleOf(*create<Array>(&Context::current(), at(descriptor)));
  });
}

CUresult cuArrayGetDescriptor_v2(CUDA_ARRAY_DESCRIPTOR* descriptor, CUarray array) {
  return entry([&] {
    const CUDA_ARRAY3D_DESCRIPTOR& solid = resolve<Array>(array)->descriptor;
    at(descriptor) = {solid.Width, solid.Height, solid.Format, solid.NumChannels};
  });
}

CUresult cuArray3DGetDescriptor_v2(CUDA_ARRAY3D_DESCRIPTOR* descriptor, CUarray array) {
  return entry([&] { at(descriptor) = resolve<Array>(array)->descriptor; });
}

CUresult cuArrayDestroy(CUarray array) {
  return entry([&] {
    auto destroyed = resolve<Array>(array);
    // A level goes with its mipmapped array.
    if (!destroyed->isMipmapLevel) destroy(*destroyed);
  });
}

CUresult cuMipmappedArrayCreate(CUmipmappedArray* array, const CUDA_ARRAY3D_DESCRIPTOR* descriptor,
                                unsigned int levels) {
  return entry([&] {
    CUmipmappedArray& result = at(array);
    result = handleOf(*create<MipmappedArray>(&Context::current(), at(descriptor), levels));
  });
}

CUresult cuMipmappedArrayGetLevel(CUarray* levelArray, CUmipmappedArray array, unsigned int level) {
  return entry([&] {
    const auto& all = resolve<MipmappedArray>(array)->levels;
    requireValue(level < all.size(), "the array has only {} levels", all.size());
    at(levelArray) = handleOf(*all[level]);
  });
}

CUresult cuMipmappedArrayDestroy(CUmipmappedArray array) {
  return entry([&] {
    auto destroyed = resolve<MipmappedArray>(array);
    for (const auto& level : destroyed->levels) destroy(*level);
    removeHandle(*destroyed);
  });
}
