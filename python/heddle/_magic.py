"""The `%%cuda` cell magic."""

import html
import os
import shlex
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from IPython.core.error import UsageError
from IPython.core.magic import no_var_expand
from IPython.display import display

from heddle._toolkit import TOOLKIT, Error

# What `heddle check` exits with when the program ran and it has errors to report.
FOUND_ERRORS = 2
GRACE_SECONDS = 1


class CellFailed(Error):
    def _render_traceback_(self) -> list[str]:
        """The cause is in the cell's output, so IPython need show no Python frames."""
        return [str(self)]


def stream(command: list[str], hidden: str) -> int:
    """Runs a command, and prints its output as it comes, less the text `hidden`. Returns its status."""
    with subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
    ) as process:
        assert process.stdout
        try:
            for line in process.stdout:
                sys.stdout.write(line.decode(errors="replace").replace(hidden, ""))
            return process.wait()
        except BaseException:
            # Interrupting the cell must not leave a kernel spinning. The first signal lets Heddle tidy up.
            with suppress(ProcessLookupError, subprocess.TimeoutExpired):
                os.killpg(process.pid, signal.SIGTERM)
                process.wait(GRACE_SECONDS)
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            raise


def show_page(page: str) -> None:
    """The frame keeps the page's styles and the notebook's apart."""
    frame = (
        f'<iframe sandbox="allow-scripts" srcdoc="{html.escape(page)}" title="Profile"'
        ' style="width: 100%; height: 40em; border: 0; resize: vertical"></iframe>'
    )
    display({"text/html": frame, "text/plain": ""}, raw=True)


class CudaMagic:
    def __init__(self) -> None:
        # One name for the whole session lets `heddle run` find an unchanged cell in its cache.
        self._folder = tempfile.TemporaryDirectory(prefix="heddle-")

    @no_var_expand  # type: ignore[untyped-decorator]
    def cuda(self, line: str, cell: str) -> None:
        """Compiles the cell as a CUDA program, and runs it.

            %%cuda [--check | --profile] [FLAGS] [-- ARGS]

        --check looks for bugs, and --profile shows how the kernels would behave on a GPU.
        FLAGS are nvcc's, or those of `heddle check` or `heddle profile`.
        """
        try:
            words = shlex.split(line)
        except ValueError as error:
            raise UsageError(f"cannot read the words after %%cuda: {error}") from None
        divider = words.index("--") if "--" in words else len(words)
        flags, arguments = words[:divider], words[divider:]
        tools = {flag for flag in flags if flag in ("--check", "--profile")}
        if len(tools) > 1:
            raise UsageError("give --check or --profile, not both")
        flags = [flag for flag in flags if flag not in tools]
        subcommand = tools.pop().removeprefix("--") if tools else "run"

        folder = Path(self._folder.name)
        source, page = folder / "cell.cu", folder / "profile.html"
        # The magic's own line is the first, so reports number the lines as the notebook does.
        source.write_text("\n" + cell, encoding="utf-8")
        page.unlink(missing_ok=True)
        if subcommand == "profile":
            flags = ["--html", str(page), *flags]
        command = [str(TOOLKIT / "bin/heddle"), subcommand, *flags, "-I.", str(source), *arguments]
        status = stream(command, hidden=f"{folder}/")

        if page.exists():
            show_page(page.read_text(encoding="utf-8", errors="replace").replace(f"{folder}/", ""))
        if status < 0:
            raise CellFailed(f"the program ended abnormally: {signal.strsignal(-status)}")
        if status != 0 and (subcommand, status) != ("check", FOUND_ERRORS):
            raise CellFailed(f"heddle {subcommand} ended with status {status}")
