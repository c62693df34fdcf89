"""Drives the PTX instruction forms in cases/ with edge values, through a Driver API library.

drive.py record LIBRARY      on an sm_90 GPU: writes a digest of each case's results to recorded.txt
drive.py check LIBRARY       prints each case that differs from its digest or is outside its bounds
drive.py check LIBRARY TEXT  the same for the cases containing TEXT
drive.py page LIBRARY        on the CPU device: writes the forms that it refuses to docs/ptx.md
drive.py show LIBRARY TEXT   prints the operands and results of the cases containing TEXT, to diff two devices
"""

import hashlib
import re
import sys
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import bounds
import operands
from case_table import read_cases
from kernels import Device

RECORDING = Path(__file__).parent / "recorded.txt"
ROOT = Path(__file__).resolve().parents[2]
PAGE = ROOT / "docs/ptx.md"
PAGE_START = """\
# PTX on the CPU device

<!-- Written by `tests/instructions/drive.py page`. -->

The CPU device runs PTX 8 for sm_90, except for the instructions below. Using one is an error that names it
and its source line.

"""
PAGE_END = """
## How it is checked

`tests/instructions/cases/` lists about 2,000 instruction forms. Each runs on 1024 rows of edge and random
values under both schedules, and must match a digest recorded on an NVIDIA H200. Approximate instructions are
held to PTX's error bounds instead. The table above lists the forms that the device refuses.

## Known differences from a GPU

- The sign and payload of an `f64` NaN may differ, and those of an `f32` NaN until it is stored to global
  memory or printed.
- In a kernel that mixes `.ftz` with doubles or unflushed floats, an `f32` result that rounds to nearest up to
  the least normal number is kept. A GPU may flush it.
- `atom.add.f32` and `red.add.f32` keep subnormal numbers, which a GPU flushes in global memory.
- The scalar video instructions (`vadd`, `vshl`, `vmad`, ...) follow the PTX manual. A Hopper GPU departs
  from it when results pass 32 bits before `.sat`, `.min`, `.max` or a shift, and when merging into `.h1`.
"""


def digest(case, results):
    """Blind to the first two of the page's known differences: a NaN's bits, and the least normal product."""
    form = operands.FLOATS.get(case.result)
    if operands.width(case.result) == 16:  # a GPU's driver has been seen to leave the upper half uncleared
        results = [bits & 0xFFFF for bits in results]
    if form and form.bits >= 32:
        results = [-1 if bits & ~form.sign > form.infinity else bits for bits in results]
    if re.match(r"mul(\.rn)?\.ftz(\.sat)?\.f32", case.text):
        results = [bits & form.sign if bits & ~form.sign == 1 << 23 else bits for bits in results]
    return hashlib.sha256(repr(list(results)).encode()).hexdigest()[:8]


def key(case):
    return hashlib.sha256(repr((case.name, case.inputs)).encode()).hexdigest()[:8]


def recording(results):
    return "".join(sorted(f"{key(case)} {digest(case, rows)}\n" for case, rows in results.items()))


def blame(device, case, working):
    """The instructions of a refused case that are refused alone too, or else the whole case."""
    statements = [replace(case, mark="?", text=text) for text in case.text.split("; ")]
    alone = device.run(each for each in statements if set(each.instructions) - working)
    return [each.instructions[0] for each, rows in alone.items() if rows is None] or [case.text]


def page(device, results):
    """Every refused case shows on the page, so a form that stops compiling makes it out of date."""
    working = {name for case, rows in results.items() if rows is not None for name in case.instructions}
    lacking = defaultdict(set)
    for case, rows in results.items():
        if rows is None:
            lacking[case.family].update(blame(device, case, working))
    table = "".join(
        f"| {family} | `{'`<br>`'.join(sorted(names))}` |\n" for family, names in sorted(lacking.items())
    )
    return f"{PAGE_START}| Family | Not supported |\n|---|---|\n{table}{PAGE_END}"


def faults(results):
    recorded = dict(line.split() for line in RECORDING.read_text().splitlines())
    for case, rows in results.items():
        if rows is None:
            continue
        if case.mark == "?":
            if not (case.tested and (ROOT / case.tested).exists()):
                yield f"implemented, so it needs a case that runs, or `: tested=PATH`: {case.text}"
        elif case.mark == "~":
            for arguments, got in list(bounds.violations(case, rows))[:1]:
                yield f"out of bounds: {case.text} gives {got} for {arguments}"
        elif key(case) not in recorded:
            yield f"not recorded: {case.name}"
        elif recorded[key(case)] != digest(case, rows):
            yield f"differs from a GPU: {case.name}"


def main(command, library, text=""):
    cases = [case for case in read_cases() if text in case.name and (command != "record" or not case.mark)]
    if not cases:
        sys.exit(f"no case contains `{text}`")
    device = Device(library)
    results = device.run(cases)
    if command == "record":
        RECORDING.write_text(recording(results))
    elif command == "page":
        PAGE.write_text(page(device, results))
    elif command == "show":
        for case, rows in results.items():
            for row, result in zip(operands.rows(case.kinds), rows or [], strict=False):
                print(case.text, *(f"{value:#x}" for value in row), "->", f"{result:#x}")
    else:
        # Apart from the rest, these get kernels in which the processor's mode does the flushing.
        flushing = [case for case in cases if re.match(r"(?!\S*\.(r[zmp]|f64)\b)\S*\.ftz\S*\.f32", case.text)]
        found = [*faults(results), *faults(device.run(flushing))]
        if not text and page(device, results) != PAGE.read_text():
            found.append(f"{PAGE.name} is out of date: run `{__file__} page {library}`")
        sys.exit("\n".join(found) or None)


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["record" | "check" | "page" | "show", _] | ["check" | "show", _, _]:
            main(*sys.argv[1:])
        case _:
            sys.exit(__doc__)
