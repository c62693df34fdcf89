#include <utility>

#include "dnn/api/boundary.h"

using namespace heddle::dnn;

cudnnStatus_t cudnnCreate(cudnnHandle_t* handle) { return kSessions.create(handle); }
cudnnStatus_t cudnnDestroy(cudnnHandle_t handle) { return kSessions.destroy(handle); }

cudnnStatus_t cudnnSetStream(cudnnHandle_t handle, cudaStream_t stream) {
  return entry([&] { sessionOf(handle).stream = stream; });
}

cudnnStatus_t cudnnGetStream(cudnnHandle_t handle, cudaStream_t* stream) {
  return entry([&] { required(stream, "stream") = streamOf(handle); });
}

const char* cudnnGetErrorString(cudnnStatus_t status) {
  static constexpr std::pair<cudnnStatus_t, const char*> kNames[] = {
#define HEDDLE_ENUMERATOR(name) {name, #name},
#include "dnn_enumerators.inc"
  };
  for (auto [known, name] : kNames)
    if (known == status) return name;
  return "CUDNN_UNKNOWN_STATUS";
}

// It reports overflow in the persistent kind of batch normalisation, which here is the ordinary kind.
cudnnStatus_t cudnnQueryRuntimeError(cudnnHandle_t handle, cudnnStatus_t* status, cudnnErrQueryMode_t mode,
                                     cudnnRuntimeTag_t*) {
  return entry([&] {
    cudaStream_t stream = streamOf(handle);
    cudnnStatus_t& answer = required(status, "status");
    if (enumerator(mode, CUDNN_ERRQUERY_BLOCKING, "mode") == CUDNN_ERRQUERY_BLOCKING)
      heddle::library::check(cudaStreamSynchronize(stream));
    bool isBusy = mode == CUDNN_ERRQUERY_NONBLOCKING && cudaStreamQuery(stream) == cudaErrorNotReady;
    answer = isBusy ? CUDNN_STATUS_RUNTIME_IN_PROGRESS : CUDNN_STATUS_SUCCESS;
  });
}

size_t cudnnGetVersion() { return CUDNN_VERSION; }
size_t cudnnGetCudartVersion() { return CUDART_VERSION; }
size_t cudnnGetMaxDeviceVersion() { return CUDNN_MAX_DEVICE_VERSION; }

cudnnStatus_t cudnnGetProperty(libraryPropertyType type, int* value) {
  return entry([&] {
    constexpr int kParts[] = {CUDNN_MAJOR, CUDNN_MINOR, CUDNN_PATCHLEVEL};
    required(value, "value") = kParts[enumerator(type, PATCH_LEVEL, "type")];
  });
}

cudnnStatus_t cudnnGraphVersionCheck() { return CUDNN_STATUS_SUCCESS; }
cudnnStatus_t cudnnOpsVersionCheck() { return CUDNN_STATUS_SUCCESS; }
cudnnStatus_t cudnnCnnVersionCheck() { return CUDNN_STATUS_SUCCESS; }
cudnnStatus_t cudnnAdvVersionCheck() { return CUDNN_STATUS_SUCCESS; }
