"""An element-wise product with PyCUDA.

heddle exec pip install pycuda
heddle run pycuda_multiply.py
"""

import sys

import numpy as np
import pycuda.autoinit
import pycuda.driver as cuda
from pycuda.compiler import SourceModule

SOURCE = """
__global__ void multiply(float* product, const float* a, const float* b, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) product[i] = a[i] * b[i];
}
"""
COUNT, THREADS = 100_000, 256

a, b = np.random.default_rng(1).standard_normal((2, COUNT), dtype=np.float32)
product = np.empty_like(a)

multiply = SourceModule(SOURCE).get_function("multiply")
blocks = (COUNT + THREADS - 1) // THREADS
multiply(cuda.Out(product), cuda.In(a), cuda.In(b), np.int32(COUNT), block=(THREADS, 1, 1), grid=(blocks, 1))

wrong = np.count_nonzero(product != a * b)
print(f"{COUNT} products on {pycuda.autoinit.device.name()}, {wrong} wrong")
sys.exit(1 if wrong else 0)
