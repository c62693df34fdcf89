"""CUBLASMatrix, under the names that old tutorials use."""

import copy

import numpy as np
import pytest
from pycublas import CUBLASMatrix

a, b = np.mat([[1, 2, 3], [4, 5, 6]]), np.mat([[2, 3, 1, 0], [4, 5, 0, 1], [6, 7, -1, 2]])
for dtype, unit in [(int, 1), ("f4", 1), (">f8", 1), ("c8", 1 + 2j), ("c16", 1j)]:
    x, y = (a * unit).astype(dtype), (b * unit).astype(dtype)
    product = (CUBLASMatrix(x) * CUBLASMatrix(y)).np_mat()
    assert isinstance(product, np.matrix) and product.shape == (2, 4) and (product == x * y).all()

chain = CUBLASMatrix(b.T[::2]) @ CUBLASMatrix(a.T) @ copy.deepcopy(CUBLASMatrix(a))
assert (chain.np_mat() == b.T[::2] * a.T * a).all()
assert (CUBLASMatrix(np.ones((2, 0))) * CUBLASMatrix(np.ones((0, 3)))).np_mat().tolist() == [[0] * 3] * 2
assert (CUBLASMatrix(np.ones((0, 2))) * CUBLASMatrix(np.ones((2, 3)))).np_mat().shape == (0, 3)

with pytest.raises(ValueError, match="a 2x3 matrix by a 2x3 one"):
    CUBLASMatrix(a) * CUBLASMatrix(a)
with pytest.raises(TypeError, match="float32 by float64"):
    CUBLASMatrix(a.astype("f4")) * CUBLASMatrix(b)
with pytest.raises(TypeError, match="the elements are str"):
    CUBLASMatrix([["a"]])
with pytest.raises(TypeError):
    a * CUBLASMatrix(b)
print("multiplied")
