"""`python -m heddle SCRIPT [ARGS]`, which is what `heddle run SCRIPT` runs.

The script finds Heddle, and the names that old tutorials use and today's packages have dropped.
"""

import importlib.abc
import importlib.machinery
import os
import runpy
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from importlib.util import find_spec, spec_from_file_location
from types import ModuleType
from typing import Any

# For each module, the names it has lost, and the module and name that each has now.
MOVED_NAMES = {
    "pycuda.driver": {"SourceModule": ("pycuda.compiler", "SourceModule")},
    "numpy": {"mat": ("numpy", "asmatrix")},
}


def restore_names(module: ModuleType, moved: dict[str, tuple[str, str]]) -> None:
    own: Callable[[str], Any] | None = vars(module).get("__getattr__")

    def look_up(name: str) -> Any:
        if name in moved:
            return getattr(import_module(moved[name][0]), moved[name][1])
        if own:
            return own(name)
        raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")

    vars(module)["__getattr__"] = look_up


class RestoringLoader(importlib.machinery.SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        restore_names(module, MOVED_NAMES[module.__name__])


class OldNames(importlib.abc.MetaPathFinder):
    """Acts as the script imports, so that it pays for no package that it does not use."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> importlib.machinery.ModuleSpec | None:
        if name == "pycublas" and (blas := find_spec("heddle.blas")):
            return spec_from_file_location(name, blas.origin)
        spec = importlib.machinery.PathFinder.find_spec(name, path) if name in MOVED_NAMES else None
        if not spec or not isinstance(spec.loader, importlib.machinery.SourceFileLoader):
            return None
        spec.loader = RestoringLoader(name, spec.loader.path)
        return spec


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit("usage: python -m heddle SCRIPT [ARGS]")
    del sys.argv[0]
    script = sys.argv[0]
    if not getattr(sys.flags, "safe_path", False):
        sys.path[0] = os.path.dirname(os.path.realpath(script))
    sys.meta_path.insert(0, OldNames())
    try:
        runpy.run_path(script, run_name="__main__")
    except Exception as error:
        # The traceback starts in the script, as it would without this runner.
        frames = error.__traceback__
        while frames and frames.tb_frame.f_code.co_filename != script:
            frames = frames.tb_next
        sys.excepthook(type(error), error.with_traceback(frames), frames)
        sys.exit(1)


if __name__ == "__main__":
    main()
