// The runtime works in whatever context is current, so it mixes with the Driver API. With none current, it
// binds the primary context of the thread's device.
#pragma once

#include "runtime/entry.h"

namespace heddle::runtime {

// Throws the same failure every time if there is no usable device.
void initializeDriver();

// Makes sure that a live context is current, and sets thisThread.context.
void bindContext();

// These need initializeDriver().
int deviceCount();
void checkDevice(int device);
CUcontext primaryContext(int device);
void selectDevice(int device);
int currentDevice();
void resetDevice();

// These need bindContext().
CUcontext currentContext();
int currentDeviceAttribute(cudaDeviceAttr attribute);

// Changes when a device is reset or a shared object unloaded. Whatever is cached across calls must not
// outlive that.
uint64_t cacheEpoch();
void expireCaches();

}  // namespace heddle::runtime
