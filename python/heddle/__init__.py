"""CUDA on any CPU or an NVIDIA GPU, without NVIDIA's toolkit.

Import this before PyCUDA or cuda-bindings, and they find Heddle. In Jupyter it also adds the `%%cuda` magic.
"""

import sys
from typing import Any

from heddle._toolkit import TOOLKIT, Error, activate

__all__ = ["TOOLKIT", "Error"]


def load_ipython_extension(shell: Any) -> None:
    """What `%load_ext heddle` calls."""
    from heddle._magic import CudaMagic

    shell.register_magic_function(CudaMagic().cuda, "cell")


activate()
if "IPython" in sys.modules and (_shell := sys.modules["IPython"].get_ipython()):
    load_ipython_extension(_shell)
