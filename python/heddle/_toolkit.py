"""Finds the toolkit, and makes this process use it."""

import ctypes
import os
import shlex
import subprocess
from pathlib import Path


class Error(RuntimeError):
    """A failure in one of Heddle's libraries or commands."""

    __module__ = "heddle"


def _find_toolkit() -> Path:
    package = Path(__file__).resolve().parent
    # The wheel has the toolkit inside the package. Elsewhere the package is in its share/heddle/python.
    for root in (package / "toolkit", *package.parents[3:4]):
        if (root / "bin/heddlecc").exists():
            return root
    raise ImportError(f"there is no toolkit with {package}; pip install Heddle, or run under `heddle exec`")


TOOLKIT = _find_toolkit()
"""The folder that holds bin, include and lib64."""


def load_library(name: str) -> ctypes.CDLL:
    """Loads one of the toolkit's libraries by its short name, such as "cudart"."""
    return ctypes.CDLL(str(TOOLKIT / f"lib64/libheddle_{name}.so.1"))


def activate() -> None:
    """Does for a running process what `heddle exec` does for a new one."""
    exports = subprocess.run([TOOLKIT / "bin/heddle", "env"], stdout=subprocess.PIPE, check=True).stdout
    for assignment in shlex.split(os.fsdecode(exports))[1::2]:
        name, _, value = assignment.partition("=")
        os.environ[name] = value

    # The loader has read LD_LIBRARY_PATH already, but it prefers a loaded library of the right name.
    for library in sorted(TOOLKIT.glob("lib64/compat/*.so.*")):
        ctypes.CDLL(str(library))
    # PyCUDA links this too, and may have been built when the toolkit was somewhere else.
    load_library("curand")
