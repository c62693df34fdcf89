"""Fixtures for the tests that drive the built toolkit from outside, as a user does."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent


class Toolkit:
    def __init__(self, root, cache):
        self.root = root
        self.environment = {
            name: value for name, value in os.environ.items() if not name.startswith("HEDDLE_")
        } | {"XDG_CACHE_HOME": str(cache), "HEDDLE_DEVICE": os.environ.get("HEDDLE_DEVICE", "cpu")}
        self.sanitizer = None
        if runtime := os.environ.get("HEDDLE_SANITIZER_RUNTIME"):
            self.sanitizer = re.search(r"\.([at]san)", runtime)[1]
            self.environment["LD_PRELOAD"] = runtime

    def run(self, *command, cwd=None, check=True, **settings):
        """Runs a command, found in the toolkit first, with `settings` added to its environment."""
        program = shutil.which(command[0], path=self.root / "bin") or command[0]
        result = subprocess.run(
            [program, *command[1:]],
            cwd=cwd,
            env=self.environment | settings,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=600,
            check=False,
        )
        if self.sanitizer:  # the linker frowns on functions that its runtime wraps
            result.stderr = re.sub(r".*libclang_rt.* is dangerous.*\n", "", result.stderr)
        if check:
            assert result.returncode == 0, result.stdout + result.stderr
        return result

    @staticmethod
    def flags_of(source):
        """The flags on a program's first line, `// flags: ...`."""
        first = source.read_text(errors="replace").partition("\n")[0]
        return first.split()[2:] if first.startswith("// flags:") else []

    def build(self, source, folder, *flags):
        """Builds a program with its own flags too, and returns its path."""
        program = folder / source.stem
        self.run("nvcc", *flags, source, *self.flags_of(source), "-o", program)
        return program


@pytest.fixture(scope="session")
def toolkit():
    build = Path(os.environ.get("HEDDLE_BUILD", ROOT / "build"))
    return Toolkit(build / "toolkit", build / "test-cache")


@pytest.fixture(autouse=True)
def sanitizer_reports(toolkit, tmp_path_factory):
    """Fails a test if any process that it started made a report, even one that was expected to fail."""
    if not toolkit.sanitizer:
        yield
        return
    folder = tmp_path_factory.mktemp("reports")
    for name in ("ASAN_OPTIONS", "TSAN_OPTIONS", "UBSAN_OPTIONS"):
        toolkit.environment[name] = f"{os.environ.get(name, '')}:log_path={folder}/report"
    # The host's compiler and the tests' own programs get the runtime too, and they leak.
    toolkit.environment["ASAN_OPTIONS"] += ":detect_leaks=0"
    yield
    reports = [report.read_text(errors="replace") for report in folder.iterdir()]
    assert not [text for text in reports if re.search("SUMMARY|runtime error", text)], "\n".join(reports)
