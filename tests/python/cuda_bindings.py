"""Compiles, loads, launches and copies through NVIDIA's cuda-bindings."""

import numpy as np
from cuda.bindings import driver, nvrtc

SOURCE = b"""
template <class T> __global__ void scale(T* values, T factor) { values[threadIdx.x] *= factor; }
"""
NAME = b"scale<float>"


def checked(result):
    status, *values = result
    assert status == 0, status
    return values[0] if values else None


checked(driver.cuInit(0))
device = checked(driver.cuDeviceGet(0))
checked(driver.cuCtxSetCurrent(checked(driver.cuDevicePrimaryCtxRetain(device))))

program = checked(nvrtc.nvrtcCreateProgram(SOURCE, b"scale.cu", 0, [], []))
checked(nvrtc.nvrtcAddNameExpression(program, NAME))
checked(nvrtc.nvrtcCompileProgram(program, 1, [b"--gpu-architecture=sm_90"]))
image = b" " * checked(nvrtc.nvrtcGetCUBINSize(program))
checked(nvrtc.nvrtcGetCUBIN(program, image))
module = checked(driver.cuModuleLoadData(image))
kernel = checked(driver.cuModuleGetFunction(module, checked(nvrtc.nvrtcGetLoweredName(program, NAME))))

values = np.arange(4, dtype=np.float32)
stream = checked(driver.cuStreamCreate(0))
buffer = checked(driver.cuMemAlloc(values.nbytes))
checked(driver.cuMemcpyHtoDAsync(buffer, values, values.nbytes, stream))
arguments = [np.array(int(buffer), np.uint64), np.array(3, np.float32)]
addresses = np.array([argument.ctypes.data for argument in arguments], np.uint64)
checked(driver.cuLaunchKernel(kernel, 1, 1, 1, 4, 1, 1, 0, stream, addresses.ctypes.data, 0))
checked(driver.cuMemcpyDtoHAsync(values, buffer, values.nbytes, stream))
checked(driver.cuStreamSynchronize(stream))
print(values.tolist())
