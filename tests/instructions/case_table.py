r"""Reads cases/*.txt. A line there is some PTX statements, which turn %a, %b, %c and %e into %d.

    (add|sub).u32 %d, %a, %b        a case for each alternative; \( and \) are plain parentheses
    popc.b64 %d, %a : d=b32         %d has the first type named and inputs the last, unless stated here
    $name = text                    a macro, for later files too
    $T, $B                          the first type named, and the bits type of %d
    ~ statements                    approximate: held to the bounds in bounds.py, not to a recording
    ? statement                     cannot be run in this harness: only compiled, to see if it is refused
    ? statement : tested=PATH       the same, naming the test that covers it once it is implemented
    ## Title                        the family of the lines below

kernels.py declares the other names that statements use.
"""

import re
from dataclasses import dataclass
from pathlib import Path

import operands

TYPE = re.compile(r"\.(pred|[busf]\d+(?:x2)?|bf16(?:x2)?|tf32|e[45]m[23]x2)\b")
INNERMOST_GROUP = re.compile(r"(?<!\\)\(([^()]*)\)")


@dataclass(frozen=True)
class Case:
    family: str
    mark: str
    text: str
    result: str
    inputs: tuple[tuple[str, str], ...]
    tested: str

    @property
    def name(self):
        return f"{self.text} : {self.result}"

    @property
    def kinds(self):
        return tuple(kind for _, kind in self.inputs)

    @property
    def instructions(self):
        """The opcode and modifiers of each statement."""
        return re.findall(r"(?:^|; |: )(?:@\S+ )?([a-z][\w.:]*\w)(?= |;|$)", self.text)


def alternatives(text):
    group = INNERMOST_GROUP.search(text)
    if not group:
        return [text.replace("\\", "")]
    before, after = text[: group.start()], text[group.end() :]
    return list(
        dict.fromkeys(
            each for choice in group[1].split("|") for each in alternatives(before + choice + after)
        )
    )


def make_case(family, mark, line):
    text, _, stated = line.partition(" : ")
    first, *others = next(filter(None, map(TYPE.findall, text.split(";"))), ["b32"])
    kinds = {"d": first} | dict.fromkeys("abce", [first, *others][-1])
    kinds |= dict(entry.split("=") for entry in stated.replace("$T", first).split())
    tested = kinds.pop("tested", "")
    kinds = {name: operands.canonical(kind) for name, kind in kinds.items()}
    text = text.replace("$T", first).replace("$B", f"b{operands.width(kinds['d'])}")
    inputs = tuple((name, kinds[name]) for name in "abce" if re.search(rf"%{name}\b", text))
    return Case(family, mark, text, kinds["d"], inputs, tested)


def read_cases():
    cases, macros, family = [], {}, ""
    for path in sorted((Path(__file__).parent / "cases").glob("*.txt")):
        for line in path.read_text().splitlines():
            name, value = re.fullmatch(r"(?:\$(\w+) = )?(.*)", line).groups()
            value = re.sub(r"\$([a-z]\w*)", lambda use: macros[use[1]], value)
            if name:
                macros[name] = value
            elif line.startswith("## "):
                family = line[3:]
            elif line and not line.startswith("#"):
                mark = line[0] if line[0] in "~?" else ""
                cases += [make_case(family, mark, each) for each in alternatives(value.lstrip("~? "))]
    return cases
