"""The measurements. Each prints a table whose ratios come from runs that took turns on one machine."""

import math
import os
import statistics
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from programs import BENCH, LIBRARY_PROGRAMS, Command, Failure, Programs, System, execute, read_values

COMPUTE_BOUND = ["black_scholes", "mandelbrot", "matmul", "nbody"]
OBJECTS = "objects"
TOOLS = ["check", "profile"]


@dataclass(frozen=True)
class Plan:
    programs: Programs
    names: Sequence[str]
    rounds: int
    repeats: int
    scale: float
    reference_nvcc: Path | None

    def sized(self, factor: float = 1) -> list[str]:
        return [f"--scale={self.scale * factor}", f"--repeats={self.repeats}"]

    def seconds(self, name: str, system: System, *options: str, **settings: str) -> float:
        return self.programs.run(name, system, *options, **settings).values["seconds"]

    def medians(self, *trials: Callable[[], float]) -> list[float]:
        """The trials take turns, so that a slow spell of the machine falls on all of them."""
        rounds = [[trial() for trial in trials] for _ in range(self.rounds)]
        return [statistics.median(column) for column in zip(*rounds, strict=True)]

    def median_values(self, *trials: Callable[[], dict[str, float]]) -> list[dict[str, float]]:
        """The same, for trials that each give several values."""
        rounds = [[trial() for trial in trials] for _ in range(self.rounds)]
        return [
            {key: statistics.median(run[key] for run in runs) for key in runs[0]}
            for runs in zip(*rounds, strict=True)
        ]


def row(name: str, *cells: float | str, note: str = "") -> None:
    text = "".join(f"{cell:>13}" if isinstance(cell, str) else f"{cell:13.2f}" for cell in cells)
    print(f"{name:<16}{text}  {note}".rstrip(), flush=True)


def kernels(plan: Plan) -> None:
    """kernel times against OpenMP and PoCL, after checking that the results agree (the default)"""
    pocl: list[System] = ["pocl"] if plan.programs.pocl else []
    systems: list[System] = ["cuda", "openmp", *pocl]
    plan.programs.build(plan.names)
    headings = (
        ["CUDA ms", "OpenMP ms", "PoCL ms"][: len(systems)],
        ["CUDA/OpenMP", "PoCL/CUDA"][: 1 + len(pocl)],
    )
    row("", *headings[0], *headings[1], note="schedule")
    ratios = []
    for name in plan.names:
        check = f"--scale={plan.scale}", "--repeats=1", "--check"
        schedule = plan.programs.run(name, "cuda", *check).schedule
        if pocl:
            plan.programs.run(name, "pocl", *check)
        times = plan.medians(*(partial(plan.seconds, name, system, *plan.sized()) for system in systems))
        ratios.append([times[0] / times[1], *(other / times[0] for other in times[2:])])
        row(name, *(1e3 * seconds for seconds in times), *ratios[-1], note=schedule)
    row("geometric mean", *[""] * len(systems), *map(statistics.geometric_mean, zip(*ratios, strict=True)))


def scaling(plan: Plan) -> None:
    """one worker against two, and the CPU time that idle workers use"""
    plan.programs.build(plan.names)
    row("", "1 worker ms", "2 workers ms", "speed-up", "idle CPU %")
    for name in plan.names:
        trial = partial(plan.seconds, name, "cuda", *plan.sized())
        one, two = plan.medians(*(partial(trial, HEDDLE_CPU_THREADS=count) for count in "12"))
        idle = plan.programs.run(name, "cuda", *plan.sized(), "--idle").values["idle_share"]
        row(name, 1e3 * one, 1e3 * two, one / two, 100 * idle)


def launch(plan: Plan) -> None:
    """an empty launch plus synchronise, against PoCL's"""
    if not plan.programs.pocl:
        raise Failure("this compares with PoCL: give --pocl PREFIX, or set OCL_ICD_VENDORS")
    plan.programs.build(["empty"])
    trial = partial(plan.seconds, "empty")
    cuda, pocl = plan.medians(
        partial(trial, "cuda", "--repeats=20000"), partial(trial, "pocl", "--repeats=20000")
    )
    row("", "CUDA us", "PoCL us", "CUDA/PoCL")
    row("empty launch", 1e6 * cuda, 1e6 * pocl, cuda / pocl)


def turnaround(plan: Plan) -> None:
    """`heddle run` of a 50-line program, against the time NVIDIA's nvcc takes only to compile it"""
    if not plan.reference_nvcc:
        raise Failure("this compares with NVIDIA's compiler: give --reference-nvcc PATH")
    reference = plan.reference_nvcc
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder) / "program.cu"
        source.write_text((BENCH / "turnaround.cu").read_text())
        settings = {"HEDDLE_DEVICE": os.environ.get("HEDDLE_DEVICE", "cpu")}

        def timed(command: Command) -> float:
            started = time.perf_counter()
            execute(command, settings)
            return time.perf_counter() - started

        def again() -> float:
            return timed([plan.programs.nvcc.with_name("heddle"), "run", source])

        def cold() -> float:
            settings["XDG_CACHE_HOME"] = tempfile.mkdtemp(dir=folder)
            return again()

        def edited() -> float:
            source.write_text(source.read_text().replace("float mine = 0;", "float mine = 0; mine += 1e-9f;"))
            return again()

        nvcc, *times = plan.medians(
            partial(timed, [reference, source, "-o", f"{folder}/a.out"]), cold, again, edited
        )
    row("", "Heddle s", "nvcc s", "Heddle/nvcc")
    for name, seconds in zip(("cold caches", "run again", "kernel edited"), times, strict=True):
        row(name, f"{seconds:.3f}", nvcc, f"{seconds / nvcc:.3f}")


def growth(plan: Plan) -> None:
    """time and memory for ten times the data, or with `objects`, the allocations, streams, nodes and PTX"""
    row("", "small ms", "tenfold ms", "ratio", "small +MB", "tenfold +MB")
    if OBJECTS in plan.names:
        object_growth(plan)
    if names := [name for name in plan.names if name != OBJECTS]:
        data_growth(plan, names)


def object_growth(plan: Plan) -> None:
    program = plan.programs.build_alone(BENCH / "many_objects.cpp")

    def run(case: str, factor: int) -> dict[str, float]:
        with tempfile.TemporaryDirectory() as cache:
            settings = {"HEDDLE_DEVICE": "cpu", "XDG_CACHE_HOME": cache}
            return read_values(execute([program, case, str(plan.scale * factor)], settings).stdout)

    for case in execute([program]).stdout.split():
        small, large = plan.median_values(partial(run, case, 1), partial(run, case, 10))
        times = 1e3 * small["cpu_seconds"], 1e3 * large["cpu_seconds"]
        note = f"{small['count']:.0f} and {large['count']:.0f}; CPU time"
        row(case, *times, times[1] / times[0], small["bytes"] / 1e6, large["bytes"] / 1e6, note=note)


def data_growth(plan: Plan, names: Sequence[str]) -> None:
    plan.programs.build(names)
    for name in names:
        sizes = plan.sized(0.5), plan.sized(5)
        small, large = plan.medians(*(partial(plan.seconds, name, "cuda", *size) for size in sizes))
        extra = []
        for size in sizes:
            # With an empty cache, so that compiling the kernel counts.
            with tempfile.TemporaryDirectory() as cache:
                values = plan.programs.run(name, "cuda", *size, "--repeats=1", XDG_CACHE_HOME=cache).values
            extra.append((values["peak_bytes"] - values["own_bytes"]) / 1e6)
        row(name, 1e3 * small, 1e3 * large, large / small, *extra)


def tools(plan: Plan) -> None:
    """the kernels' CPU time under each of Heddle's tools, against their time alone"""
    plan.programs.build(plan.names)
    row("", "alone ms", *(f"{tool} x" for tool in TOOLS), "shadow x")
    ratios = []
    for name in plan.names:

        def cpu_seconds(tool: str | None, name: str = name) -> float:
            return plan.programs.run_under(tool, name, *plan.sized())["cpu_seconds"]

        alone, *others = plan.medians(*(partial(cpu_seconds, tool) for tool in (None, *TOOLS)))
        ratios.append([seconds / alone for seconds in others])
        plain, checked = (plan.programs.run_under(tool, name, *plan.sized()) for tool in (None, "check"))
        # Half of a program's own bytes are on the device.
        shadow = (checked["peak_bytes"] - plain["peak_bytes"]) / (plain["own_bytes"] / 2)
        row(name, 1e3 * alone, *ratios[-1], shadow)
    row("geometric mean", "", *map(statistics.geometric_mean, zip(*ratios, strict=True)))


def libraries(plan: Plan) -> None:
    """cuBLAS and cuDNN on the CPU device, against calling OpenBLAS and oneDNN directly"""
    row("", "Heddle ms", "direct ms", "speed", "per CPU time")

    def run(*command: str | Path) -> dict[str, float]:
        return read_values(execute([*command, *plan.sized()], {"HEDDLE_DEVICE": "cpu"}).stdout)

    for source in LIBRARY_PROGRAMS:
        program = plan.programs.build_alone(source)
        ours, direct = plan.median_values(partial(run, program), partial(run, program, "--direct"))
        if not math.isclose(ours["checksum"], direct["checksum"], rel_tol=1e-4):
            raise Failure(
                f"{source.stem}'s checksum is {ours['checksum']}, but directly {direct['checksum']}"
            )
        speeds = (direct[key] / ours[key] for key in ("seconds", "cpu_seconds"))
        row(source.stem, 1e3 * ours["seconds"], 1e3 * direct["seconds"], *speeds)


def build(plan: Plan) -> None:
    """only build the programs, to run by hand or under a profiler"""
    plan.programs.build(plan.names)
    for name in plan.names:
        print(plan.programs.folder / name)


MEASUREMENTS = {
    action.__name__: action
    for action in (kernels, scaling, launch, turnaround, growth, tools, libraries, build)
}
