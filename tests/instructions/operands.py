"""The values that instructions are given: edge values in all combinations, then seeded random ones."""

import itertools
import math
import random
from dataclasses import dataclass
from functools import cache

ROWS = 1024


@dataclass(frozen=True)
class FloatFormat:
    exponent_bits: int
    fraction_bits: int

    @property
    def bits(self):
        return 1 + self.exponent_bits + self.fraction_bits

    @property
    def bias(self):
        return (1 << self.exponent_bits - 1) - 1

    @property
    def sign(self):
        return 1 << self.bits - 1

    @property
    def infinity(self):
        return self.sign - (1 << self.fraction_bits)

    def encode(self, value):
        """Rounds towards zero, and overflows to infinity."""
        if value == 0:
            return 0
        exponent = max(math.frexp(value)[1] - 1, 1 - self.bias)
        digits = int(math.ldexp(abs(value), self.fraction_bits - exponent))
        magnitude = min((exponent + self.bias - 1 << self.fraction_bits) + digits, self.infinity)
        return magnitude | (self.sign if value < 0 else 0)

    def decode(self, bits):
        magnitude = bits & self.sign - 1
        if magnitude >= self.infinity:
            value = math.inf if magnitude == self.infinity else math.nan
        else:
            steps = max((magnitude >> self.fraction_bits) - 1, 0)
            digits = magnitude - (steps << self.fraction_bits)
            value = math.ldexp(digits, steps + 1 - self.bias - self.fraction_bits)
        return -value if bits & self.sign else value


FLOATS = {
    "f16": FloatFormat(5, 10),
    "bf16": FloatFormat(8, 7),
    "f32": FloatFormat(8, 23),
    "f64": FloatFormat(11, 52),
}


def canonical(kind):
    """Kinds of operand that get the same values share one name."""
    if kind.removesuffix("x2") in FLOATS or kind in ("pred", "count") or kind.startswith("whole_"):
        return kind
    if kind in ("e4m3x2", "e5m2x2") or kind[1:] in ("8", "16"):
        return "b16"
    return "b64" if kind[1:] == "64" else "b32"


def width(kind):
    """The size of the register that holds a canonical kind; 1 for a predicate."""
    kind = kind.removeprefix("whole_")
    return {"pred": 1, "b16": 16, "f16": 16, "bf16": 16, "b64": 64, "f64": 64}.get(kind, 32)


class Source(random.Random):
    """Uses only the generator's raw bits, which no version of Python changes."""

    def below(self, limit):
        return self.getrandbits(64) % limit

    def pick(self, values):
        return values[self.below(len(values))]


def float_edges(form):
    one, normal = form.encode(1), 1 << form.fraction_bits
    half_ulp = form.encode(2.0 ** -(form.fraction_bits + 1))
    positive = [0, one, form.infinity, 1, form.infinity - 1, normal, normal - 1, one + 1, one - 1, half_ulp]
    positive += [form.encode(3), form.encode(0.5), form.sign - 1]
    return [bits | sign for bits in positive for sign in (0, form.sign)] + [form.infinity + 1]


@cache
def float_limits(form):
    """Where a conversion ties, saturates, overflows or underflows, with a neighbour on each side."""
    values = [2.0**n for n in (7, 8, 15, 16, 23, 24, 31, 32, 52, 53, 63, 64, 126, 127, 128)]
    values += [2.0**-n for n in (6, 9, 10, 14, 16, 17, 24, 25, 126, 133, 134, 149, 150)]
    values += [0.5, 1.5, 2.5, 127.5, 255.5, 448, 464, 57344, 61440, 65504, 65520, 2**31 - 0.5, 2**32 - 0.5]
    values += [(2 - 2.0**-n) * 2.0**e for n in (7, 8, 10, 11, 23, 24) for e in (127, -127)]
    centres = {form.encode(value) for value in values}
    return sorted(
        {max(c + step, 0) | sign for c in centres for step in (-1, 0, 1) for sign in (0, form.sign)}
    )


def random_float(form, source):
    reach = min(source.pick([2, 8, 30, 160, 9999]), form.bias)
    exponent = form.bias - reach + source.below(2 * reach + 1)
    dropped = source.pick([0, source.below(form.fraction_bits)])
    fraction = source.getrandbits(form.fraction_bits) >> dropped << dropped
    return source.below(2) * form.sign | exponent << form.fraction_bits | fraction


def random_integer(bits, source):
    """Of any length, and sometimes with few digits, so that converting it to a float ties."""
    digits = source.pick([bits, bits, 1 + source.below(bits), source.pick([9, 12, 25, 54])])
    value = source.getrandbits(digits) << source.below(max(bits - digits, 0) + 1) * source.below(2)
    return value * source.pick([1, -1]) % (1 << bits)


def random_whole(kind, source):
    if kind == "bytes":  # Powers of two in both 8-bit float formats.
        return sum(source.pick([0, 0x38, 0x40, 0xB8, 0xC0]) << 8 * i for i in range(4))
    form = FLOATS[kind.removesuffix("x2")]
    return sum(form.encode(source.below(9) - 4) << 16 * i for i in range(1 + kind.endswith("x2")))


@cache
def edges(kind):
    if kind in FLOATS:
        return float_edges(FLOATS[kind])
    if kind.startswith("whole_"):
        return []
    if kind.endswith("x2"):
        halves = edges(kind[:-2])
        return [low | halves[(7 * i + 3) % len(halves)] << 16 for i, low in enumerate(halves)]
    if kind == "pred":
        return [0, 1]
    if kind == "count":
        return [0, 1, 31, 32, 0xFFFFFFFF, 8, 63, 64, 256, 33, 15, 16, 17, 65, 255, 257, 7, 24, 0x80000000]
    bits = width(kind)
    top, half = 1 << bits - 1, 1 << bits // 2
    values = [0, 1, -1, top, top - 1, 2, top + 1, half, half - 1, -2]
    values += [3, 7, -7, 127, 128, 255, 256, -128, -129]
    values += [half // 2, half // 2 - 1, -half // 2 - 1, 0x7FFFFF, 0x800000, 0x1000001, 0x807F80FF017F0080]
    return [value % (1 << bits) for value in values]


def random_value(kind, source):
    if kind.startswith("whole_"):
        return random_whole(kind.removeprefix("whole_"), source)
    if kind == "pred" or source.below(8) == 0:
        return source.pick(edges(kind))
    if kind.endswith("x2"):
        return random_value(kind[:-2], source) | random_value(kind[:-2], source) << 16
    if kind in FLOATS:
        return random_float(FLOATS[kind], source)
    return source.below(70) if kind == "count" else random_integer(width(kind), source)


@cache
def rows(kinds):
    """ROWS tuples, with a value for each of `kinds`."""
    source = Source(1)
    each = {3: 8, 4: 4}.get(len(kinds))
    table = list(itertools.product(*(edges(kind)[:each] for kind in kinds)))
    if len(kinds) == 1 and kinds[0] in FLOATS:
        table += [(bits,) for bits in float_limits(FLOATS[kinds[0]])]
    while len(table) < ROWS:
        table.append(tuple(random_value(kind, source) for kind in kinds))
    return table
