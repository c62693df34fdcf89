"""The `heddle` and `heddlecc` commands that pip installs. Each becomes the toolkit's program of that name.

They are outside the `heddle` package because importing that changes the environment.
"""

import os
import signal
import sys
from typing import NoReturn


def _become(name: str) -> NoReturn:
    program = os.path.join(os.path.dirname(__file__), "heddle", "toolkit", "bin", name)
    # Python ignores these, and programs would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    try:
        os.execv(program, [program, *sys.argv[1:]])
    except OSError as error:
        sys.exit(f"error: cannot run {program}: {error.strerror}; install Heddle again")


def heddle() -> NoReturn:
    os.environ.setdefault("HEDDLE_PYTHON", sys.executable)
    _become("heddle")


def heddlecc() -> NoReturn:
    _become("heddlecc")
