"""Heddle against NVIDIA's toolkit on a GPU. Each source is built twice, and the two take turns on one card.

The steps are apart because a GPU machine may lack what Heddle's compiler needs.
"""

import argparse
import math
import shutil
import statistics
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from programs import BENCH, HARNESS, KERNELS, Command, Failure, Programs, execute, make

SOURCES = sorted((BENCH / "gpu").glob("*.cu"))
# What follows a colon is the program's argument.
SETS = ["gemm:held-out", *(f"convolution:{name}" for name in ("held-out", "depthwise", "grouped", "exact"))]
PROGRAMS = [*sorted([*(source.stem for source in SOURCES), *SETS]), "kernels"]
SIDES = ("nvidia", "heddle")
LIBRARIES = ("cuda", "cudart", "cublas", "cudnn")
# Of the distance between the two outputs over their length. It allows for bfloat16's last place.
TOLERANCE = 0.01


@dataclass(frozen=True)
class Case:
    group: str
    name: str
    microseconds: float
    samples: list[float]


def build(folder: Path, nvccs: dict[str, Path]) -> None:
    toolkit = nvccs["heddle"].parent.parent
    headers = [*(BENCH / "gpu").glob("*.h"), *HARNESS.glob("*.h")]
    for side, nvcc in nvccs.items():
        flags = ["-arch=sm_90", "-cudart=shared"]
        Programs(nvcc, folder / side, None, flags).build(KERNELS)
        for source in SOURCES:
            command: Command = [
                nvcc,
                "-std=c++17",
                "-O2",
                *flags,
                f"-I{HARNESS}",
                source,
                "-lcublas",
                "-lcudnn",
            ]
            make(folder / side / source.stem, command, [source, nvcc, *headers])
    for name in LIBRARIES:
        shutil.copy(toolkit / f"lib64/libheddle_{name}.so.1", folder / "heddle")


def run(folder: Path, program: str) -> list[Case]:
    settings = {"HEDDLE_DEVICE": "gpu"}
    if program == "kernels":
        outputs = {
            name: execute([folder / name, "--scale=4", "--events", "--check"], settings).stdout
            for name in KERNELS
        }
        return [Case("kernels", name, 1e6 * float(text.split()[1]), []) for name, text in outputs.items()]
    file, *arguments = program.split(":")
    lines = (line.split("\t") for line in execute([folder / file, *arguments], settings).stdout.splitlines())
    return [
        Case(group, name, float(time), list(map(float, samples.split())))
        for group, name, time, samples in lines
    ]


def compare(folder: Path, programs: list[str], rounds: int) -> None:
    ratios: dict[str, list[float]] = defaultdict(list)
    disagreements = []
    print(f"{'':<56}{'NVIDIA us':>11}{'Heddle us':>11}{'speed':>8}{'distance':>10}")
    for program in programs:
        turns = [run(folder / side, program) for _ in range(rounds) for side in SIDES]
        for cases in zip(*turns, strict=True):
            theirs, ours = (min(cases[i::2], key=lambda case: case.microseconds) for i in (0, 1))
            distance = math.dist(theirs.samples, ours.samples) / (math.hypot(*theirs.samples) or 1)
            speed = theirs.microseconds / ours.microseconds
            ratios[ours.group].append(speed)
            if not distance <= TOLERANCE:
                disagreements.append(ours.name)
            times = f"{theirs.microseconds:11.1f}{ours.microseconds:11.1f}"
            print(
                f"{ours.name:<56}{times}{speed:8.2f}{f'{distance:10.0e}' if ours.samples else ''}", flush=True
            )
    print(f"\n{'':<40}{'cases':>6}{'mean':>8}{'median':>8}{'least':>8}")
    for group, speeds in ratios.items():
        figures = statistics.geometric_mean(speeds), statistics.median(speeds), min(speeds)
        print(f"{group:<40}{len(speeds):6}{''.join(f'{figure:8.2f}' for figure in figures)}")
    if disagreements:
        raise Failure(f"the outputs disagree for {', '.join(disagreements)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    steps = parser.add_subparsers(dest="step", required=True)
    building = steps.add_parser("build", help="leave both sides' programs in a folder")
    building.add_argument("folder", type=Path)
    building.add_argument(
        "--nvcc", type=Path, default=BENCH.parent / "build/toolkit/bin/nvcc", help="Heddle's"
    )
    building.add_argument("--reference-nvcc", type=Path, required=True, help="NVIDIA's")
    comparing = steps.add_parser("compare", help="run them on this machine's GPU")
    comparing.add_argument("folder", type=Path)
    comparing.add_argument("--only", nargs="+", choices=PROGRAMS, default=PROGRAMS)
    comparing.add_argument("--rounds", type=int, default=2, help="processes for each side (default 2)")
    options = parser.parse_args()
    try:
        if options.step == "build":
            build(
                options.folder.absolute(),
                {"nvidia": options.reference_nvcc, "heddle": options.nvcc.absolute()},
            )
        else:
            compare(options.folder.absolute(), options.only, max(options.rounds, 1))
    except Failure as failure:
        sys.exit(f"{parser.prog}: {failure}")


if __name__ == "__main__":
    main()
