"""The command line of bench/run."""

import argparse
import os
import sys
from pathlib import Path

from measurements import COMPUTE_BOUND, MEASUREMENTS, OBJECTS, Plan
from programs import BENCH, KERNELS, Failure, Programs


def make_parser() -> argparse.ArgumentParser:
    listing = "".join(f"  {name:<12}{action.__doc__}\n" for name, action in MEASUREMENTS.items())
    parser = argparse.ArgumentParser(
        usage="bench/run [MEASUREMENT] [BENCHMARK...] [options]",
        description=f"measurements:\n{listing}\nbenchmarks:\n  {' '.join(KERNELS)}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("words", nargs="*", help=argparse.SUPPRESS)
    add("--rounds", type=int, default=3, help="processes for each system, taking turns (default 3)")
    add("--repeats", type=int, default=5, help="timed runs in each process (default 5)")
    add("--scale", type=float, default=1, help="multiplies the work (default 1)")
    add(
        "--pocl",
        type=Path,
        metavar="PREFIX",
        help="where PoCL is installed (default: around OCL_ICD_VENDORS)",
    )
    add("--no-pocl", action="store_true", help="leave PoCL out")
    add("--nvcc", type=Path, help="builds the CUDA side (default: Heddle's, from HEDDLE_BUILD or build/)")
    add("--reference-nvcc", type=Path, metavar="NVCC", help="NVIDIA's compiler, for turnaround")
    add("--folder", type=Path, help="where the programs go (default: bench/ in the build folder)")
    return parser


def find_pocl(given: Path | None) -> Path | None:
    """PoCL's prefix holds etc/OpenCL/vendors, and OpenCL's headers and loader."""
    if given:
        if not (given / "include/CL/cl.h").exists():
            raise Failure(f"{given} has no include/CL/cl.h; install pocl-cpu and opencl-headers there")
        return given.resolve()
    vendors = os.environ.get("OCL_ICD_VENDORS")
    around = Path(vendors).resolve().parents if vendors else ()
    return next((prefix for prefix in around if (prefix / "include/CL/cl.h").exists()), None)


def main() -> None:
    parser = make_parser()
    options = parser.parse_intermixed_args()
    names = options.words
    measurement = names.pop(0) if names and names[0] in MEASUREMENTS else "kernels"
    known = [OBJECTS, *KERNELS] if measurement == "growth" else KERNELS
    if unknown := set(names) - set(known):
        parser.error(f"there is no benchmark {min(unknown)}; there are {', '.join(known)}")
    if min(options.rounds, options.repeats, options.scale) <= 0:
        parser.error("--rounds, --repeats and --scale must be positive")
    build = Path(os.environ.get("HEDDLE_BUILD", BENCH.parent / "build"))
    nvcc = (options.nvcc or build / "toolkit/bin/nvcc").absolute()
    if not nvcc.exists():
        parser.error(f"there is no {nvcc}; scripts/build makes Heddle's")
    names = names or (COMPUTE_BOUND if measurement == "scaling" else known)
    try:
        pocl = None if options.no_pocl else find_pocl(options.pocl)
        programs = Programs(nvcc, (options.folder or build / "bench").absolute(), pocl)
        plan = Plan(programs, names, options.rounds, options.repeats, options.scale, options.reference_nvcc)
        MEASUREMENTS[measurement](plan)
    except Failure as failure:
        sys.exit(f"bench/run: {failure}")
