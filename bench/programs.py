"""Builds the benchmarks' programs, each step only when its command or inputs changed, and runs them."""

import os
import re
import subprocess
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

BENCH = Path(__file__).resolve().parent
HARNESS = BENCH / "harness"
KERNELS = sorted(source.stem for source in (BENCH / "kernels").glob("*.cu"))
LIBRARY_PROGRAMS = sorted((BENCH / "libraries").glob("*.cpp"))
# The others gain nothing from it, and with it g++ gathers for the sparse product, which is slower.
FAST_MATH = {"black_scholes", "nbody", "softmax"}

System = Literal["cuda", "openmp", "pocl"]
Command = Sequence[str | Path]


class Failure(Exception):
    """A command that failed, with what it printed."""


def execute(command: Command, settings: Mapping[str, str] | None = None) -> subprocess.CompletedProcess[str]:
    environment = {**os.environ, **(settings or {})}
    try:
        result = subprocess.run(command, env=environment, capture_output=True, text=True, errors="replace")
    except OSError as error:
        raise Failure(f"cannot run {command[0]}: {error.strerror}") from error
    if result.returncode != 0:
        words = " ".join(map(str, command))
        raise Failure(f"`{words}` ended with status {result.returncode}\n{result.stderr}".rstrip())
    return result


def make(output: Path, command: Command, inputs: Iterable[Path]) -> Path:
    stamp = output.with_name(f".{output.name}.stamp")
    state = repr((command, [(path, path.stat().st_mtime_ns) for path in inputs]))
    if not (output.exists() and stamp.exists() and stamp.read_text() == state):
        stamp.unlink(missing_ok=True)
        execute([*command, "-o", output])
        stamp.write_text(state)
    return output


def read_values(output: str) -> dict[str, float]:
    return {key: float(value) for key, value in map(str.split, output.splitlines())}


@dataclass(frozen=True)
class Report:
    """What one run of a program printed."""

    values: dict[str, float]
    schedule: str


@dataclass(frozen=True)
class Programs:
    nvcc: Path
    folder: Path
    pocl: Path | None  # the prefix it is installed under
    flags: Sequence[str] = ()  # for nvcc

    def build(self, names: Sequence[str]) -> None:
        """Leaves NAME, which runs the CUDA kernel or the OpenMP loop, and with PoCL NAME-pocl."""
        objects = self.folder / "objects"
        objects.mkdir(parents=True, exist_ok=True)
        toolkit = self.nvcc.parent.parent
        headers = sorted(HARNESS.glob("*.h"))
        patterns = ("include/*.h", "include/heddle/**/*.h", "nvvm/libdevice/*.bc")
        compiler = [self.nvcc, *sorted(path for pattern in patterns for path in toolkit.glob(pattern))]

        def with_gcc(source: Path, name: str, *flags: str) -> Path:
            command: Command = ["g++", "-std=c++17", f"-I{HARNESS}", *flags, "-c", "-x", "c++", source]
            return make(objects / f"{name}.o", command, [source, *headers])

        def with_nvcc(source: Path) -> Path:
            command: Command = [self.nvcc, "-std=c++17", "-O2", *self.flags, f"-I{HARNESS}", "-c", source]
            return make(objects / f"{source.stem}.o", command, [source, *headers, *compiler])

        def link(name: str, parts: list[Path], *flags: str) -> None:
            # By its file name, since nvcc takes -lgomp to mean LLVM's OpenMP runtime.
            make(self.folder / name, [self.nvcc, *self.flags, *parts, "-l:libgomp.so.1", *flags], parts)

        main = with_gcc(HARNESS / "main.cpp", "main", "-O2")
        cuda = with_nvcc(HARNESS / "cuda.cu")
        opencl = self.pocl and with_gcc(HARNESS / "opencl.cpp", "opencl", "-O2", f"-I{self.pocl}/include")

        def build_one(name: str) -> None:
            source = BENCH / ("kernels" if name in KERNELS else "") / f"{name}.cu"
            math = ["-ffast-math"] if name in FAST_MATH else []
            loop = with_gcc(source, f"{name}-loop", "-O3", "-march=native", "-fopenmp", *math)
            parts = [with_nvcc(source), loop, main]
            link(name, [*parts, cuda])
            if opencl:
                library = f"{self.pocl}/lib"
                link(
                    f"{name}-pocl", [*parts, opencl], f"-L{library}", "-lOpenCL", f"-Xlinker=-rpath={library}"
                )

        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            list(pool.map(build_one, names))

    def build_alone(self, source: Path) -> Path:
        """A program without the harness. Its first line, `// flags: ...`, names its libraries."""
        self.folder.mkdir(parents=True, exist_ok=True)
        flags = source.read_text().partition("\n")[0].split()[2:]
        command: Command = [self.nvcc, "-std=c++17", "-O2", source, *flags]
        return make(self.folder / source.stem, command, [source, *source.parent.glob("*.h"), self.nvcc])

    def run(self, name: str, system: System, *options: str, **settings: str) -> Report:
        """Each system gets a process of its own, so no idle thread of another takes a core from it."""
        command: list[str | Path] = [self.folder / name, *options]
        if system == "cuda":
            settings |= {"HEDDLE_LOG": "jit", "HEDDLE_DEVICE": os.environ.get("HEDDLE_DEVICE", "cpu")}
        elif system == "openmp":
            command.append("--openmp")
            settings |= {"OMP_PROC_BIND": "true"}
        else:
            command[0] = self.folder / f"{name}-pocl"
            settings |= {"OCL_ICD_VENDORS": f"{self.pocl}/etc/OpenCL/vendors"}
        result = execute(command, settings)
        schedule = re.search(r"kernel `.*`, block \S+: (.*); (?:compiled|loaded)", result.stderr)
        return Report(read_values(result.stdout), schedule[1] if schedule else "")

    def run_under(self, tool: str | None, name: str, *options: str) -> dict[str, float]:
        """On the CPU device, through a subcommand of `heddle` or with none watching."""
        command: Command = [self.nvcc.with_name("heddle"), tool or "run", self.folder / name, "--", *options]
        return read_values(execute(command, {"HEDDLE_DEVICE": "cpu"}).stdout)
