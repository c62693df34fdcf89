"""What PyCUDA asks of the compiler, the driver and cuRAND. Run with warnings as errors: PyCUDA makes one of
anything that a successful compilation prints."""

import heddle  # noqa: F401

# isort: split
import numpy as np
import pycuda.autoinit  # noqa: F401
import pycuda.driver as cuda
from pycuda import cumath, curandom, gpuarray
from pycuda.compiler import DynamicSourceModule, SourceModule
from pycuda.scan import InclusiveScanKernel

values = np.arange(5000, dtype=np.float32)
array = gpuarray.to_gpu(values)
assert np.allclose(cumath.sqrt(2 * array + 1).get(), np.sqrt(2 * values + 1))
assert gpuarray.sum(array).get() == values.sum()
assert gpuarray.dot(gpuarray.to_gpu(np.full(3, 1j)), gpuarray.to_gpu(np.full(3, 2j))).get() == -6

counts = np.arange(5000, dtype=np.int32) % 7
assert (InclusiveScanKernel(np.int32, "a+b")(gpuarray.to_gpu(counts)).get() == counts.cumsum()).all()

uniform = curandom.XORWOWRandomNumberGenerator().gen_uniform(100_000, np.float32).get()
assert uniform.min() >= 0 and uniform.max() <= 1 and abs(uniform.mean() - 0.5) < 0.01

module = SourceModule("""
texture<float, 2> image;
__global__ void diagonal(float* out) { out[threadIdx.x] = tex2D(image, threadIdx.x, threadIdx.x); }""")
image, out = values[:16].reshape(4, 4), np.empty(4, np.float32)
cuda.matrix_to_texref(image, reference := module.get_texref("image"), order="C")
module.get_function("diagonal")(cuda.Out(out), block=(4, 1, 1), texrefs=[reference])
assert (out == image.diagonal()).all()

module = DynamicSourceModule("""
__global__ void child(float* out) { out[threadIdx.x] = 7; }
__global__ void parent(float* out) { child<<<1, 4>>>(out); }""")
module.get_function("parent")(cuda.Out(out), block=(1, 1, 1))
assert (out == 7).all()

try:
    SourceModule("__global__ void broken() { undeclared = 1; }")
except cuda.CompileError as error:
    print("refused" if "undeclared" in error.stderr else error)
