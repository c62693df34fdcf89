"""A matrix product through cuBLAS.

heddle run cublas_matrix.py
"""

import sys

import numpy as np
from heddle.blas import CUBLASMatrix

random = np.random.default_rng(1)
a = random.standard_normal((300, 200), dtype=np.float32)
b = random.standard_normal((200, 100), dtype=np.float32)

product = (CUBLASMatrix(a) * CUBLASMatrix(b)).np_mat()

error = np.abs(product - a.astype(np.float64) @ b).max()
print(f"a {product.shape[0]}x{product.shape[1]} product, off by at most {error:.1e}")
sys.exit(0 if error < 1e-3 else 1)
