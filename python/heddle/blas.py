"""Matrices in device memory, multiplied by cuBLAS.

product = CUBLASMatrix(a) * CUBLASMatrix(b)
print(product.np_mat())
"""

from __future__ import annotations

import weakref
from ctypes import byref, c_char_p, c_size_t, c_void_p
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from heddle._toolkit import Error, load_library

__all__ = ["CUBLASMatrix"]

_runtime = load_library("cudart")
_runtime.cudaGetErrorString.restype = c_char_p
_cublas = load_library("cublas")
_cublas.cublasGetStatusString.restype = c_char_p

_GEMMS = {
    "float32": "cublasSgemm_v2",
    "float64": "cublasDgemm_v2",
    "complex64": "cublasCgemm_v2",
    "complex128": "cublasZgemm_v2",
}
_HOST_TO_DEVICE, _DEVICE_TO_HOST = 1, 2
_NO_TRANSPOSE = 0
_MOST_ROWS_OR_COLUMNS = 2**31 - 1


def _call_runtime(name: str, *arguments: object) -> None:
    if status := getattr(_runtime, name)(*arguments):
        raise Error(f"{name} failed: {_runtime.cudaGetErrorString(status).decode()}")


def _call_cublas(name: str, *arguments: object) -> None:
    if status := getattr(_cublas, name)(*arguments):
        raise Error(f"{name} failed: {_cublas.cublasGetStatusString(status).decode()}")


def _host_pointer(array: np.ndarray[Any, Any]) -> c_void_p:
    return c_void_p(array.ctypes.data)


class CUBLASMatrix:
    """A copy of a matrix on the device. `*` and `@` multiply two of them there.

    The elements are float32, float64, complex64 or complex128. Integers become float64.
    """

    shape: tuple[int, int]
    dtype: np.dtype[Any]
    __array_ufunc__ = None  # so that `array * matrix` is an error, not an array of objects

    def __init__(self, matrix: ArrayLike) -> None:
        values = np.atleast_2d(np.asarray(matrix))
        if values.ndim != 2 or max(values.shape) > _MOST_ROWS_OR_COLUMNS:
            raise ValueError(f"a matrix has two dimensions, each below 2**31, not the shape {values.shape}")
        name = "float64" if values.dtype.kind in "biu" else values.dtype.name
        if name not in _GEMMS:
            raise TypeError(f"the elements are {name}, but must be integers or one of {', '.join(_GEMMS)}")
        values = np.asfortranarray(values, dtype=name)  # cuBLAS stores columns
        self._allocate((values.shape[0], values.shape[1]), values.dtype)
        self._copy(self._pointer, _host_pointer(values), _HOST_TO_DEVICE)

    def _allocate(self, shape: tuple[int, int], dtype: np.dtype[Any]) -> None:
        self.shape, self.dtype = shape, dtype
        self._bytes = c_size_t(shape[0] * shape[1] * dtype.itemsize)
        self._pointer = c_void_p()
        _call_runtime("cudaMalloc", byref(self._pointer), self._bytes)
        # At exit the context may be gone, and the memory goes anyway.
        weakref.finalize(self, _runtime.cudaFree, self._pointer).atexit = False

    def _copy(self, destination: c_void_p, source: c_void_p, direction: int) -> None:
        _call_runtime("cudaMemcpy", destination, source, self._bytes, direction)

    def np_mat(self) -> np.matrix[Any, Any]:
        """Copies the matrix back from the device."""
        values = np.empty(self.shape, self.dtype, order="F")
        self._copy(_host_pointer(values), self._pointer, _DEVICE_TO_HOST)
        return values.view(np.matrix)

    def __mul__(self, other: CUBLASMatrix) -> CUBLASMatrix:
        if not isinstance(other, CUBLASMatrix):
            return NotImplemented
        (m, k), (other_rows, n) = self.shape, other.shape
        if k != other_rows:
            raise ValueError(f"cannot multiply a {m}x{k} matrix by a {other_rows}x{n} one")
        if self.dtype != other.dtype:
            raise TypeError(f"cannot multiply {self.dtype} by {other.dtype}; give both matrices one type")
        product = CUBLASMatrix.__new__(CUBLASMatrix)
        product._allocate((m, n), self.dtype)
        one, zero = np.ones(1, self.dtype), np.zeros(1, self.dtype)
        # A handle belongs to a context, and PyCUDA may change that between two products.
        handle = c_void_p()
        _call_cublas("cublasCreate_v2", byref(handle))
        try:
            _call_cublas(
                _GEMMS[self.dtype.name],
                *(handle, _NO_TRANSPOSE, _NO_TRANSPOSE, m, n, k),
                *(_host_pointer(one), self._pointer, max(m, 1), other._pointer, max(k, 1)),
                *(_host_pointer(zero), product._pointer, max(m, 1)),
            )
        finally:
            _cublas.cublasDestroy_v2(handle)
        return product

    __matmul__ = __mul__

    def __reduce__(self) -> tuple[type[CUBLASMatrix], tuple[ArrayLike]]:
        """A copy or a pickle gets memory of its own."""
        return CUBLASMatrix, (self.np_mat(),)

    def __repr__(self) -> str:
        return f"<CUBLASMatrix {self.shape[0]}x{self.shape[1]} of {self.dtype}>"
