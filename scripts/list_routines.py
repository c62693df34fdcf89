#!/usr/bin/env python3
"""Turns a table of include/heddle/blas into one from which its entry points can be defined.

    __HEDDLE_ROUTINE(__X(scal), __Index n, __Value* x)
    HEDDLE_ROUTINE(__X(scal), scal, (__Index n, __Value* x), (n, x))

The second column is the function that does the work: the name without `cublas` and the type's letter.
"""

import argparse
import re
from pathlib import Path


def rewrite(row: re.Match[str]) -> str:
    kind, name, rest = row.groups()
    function = re.sub(r"^__\w+\(|\)$|^cublas", "", name)
    columns = [name, function[0].lower() + function[1:]]
    parameters = " ".join(rest.split())
    if kind == "LEGACY":
        result, parameters = parameters.split(", ", 1)
        columns.append(result)
    arguments = ", ".join(re.findall(r"(\w+)(?:\[\])?(?:,|$)", parameters))
    return f"HEDDLE_{kind}({', '.join(columns)}, ({parameters}), ({arguments}))"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("table", type=Path)
    parser.add_argument("output", type=Path)
    options = parser.parse_args()
    rows = re.compile(r"^__HEDDLE_([A-Z]+)\(([^,]+),([^()]*)\)$", re.M)
    options.output.write_text(rows.sub(rewrite, options.table.read_text()))


if __name__ == "__main__":
    main()
