"""Writes one function, and knows what may be written at each point of it.

Registers say their type by their first letter: %p predicates, %r 32 bits, %d 64, %f and %g floats.
Those are set once. The variables that statements assign are %v (32 bits), %w (64), %f_ and %g_ (floats)
and %u, which is assigned only where the whole block agrees on its value.
"""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from enum import IntEnum
from random import Random
from typing import TypeVar

from tree import Function, Statement

T = TypeVar("T")
Operand = str | int
Dim3 = tuple[int, int, int]

VARYING = ["%v0", "%v1", "%v2", "%v3"]
UNIFORM = ["%u0", "%u1"]


class Level(IntEnum):
    """Which threads agree on a value, or reach a point together."""

    THREAD = 0
    WARP = 1
    BLOCK = 2


@dataclass(frozen=True)
class Scope:
    level: Level
    depth: int = 0
    members: Operand = -1  # at WARP level and above, the lanes that are here unless they have returned
    counters: tuple[tuple[str, Level], ...] = ()
    exits: tuple[tuple[str, Level], ...] = ()  # labels, and who must jump to each together
    updates: tuple[Callable[[], None], ...] = ()  # each writes an access to memory that the thread owns
    exchanging: bool = False  # the block's common array is being written, so it may not be read

    def under(self, level: Level) -> "Scope":
        """The scope inside a condition that holds alike at `level`."""
        exits = tuple(exit for exit in self.exits if exit[1] <= level)
        return replace(self, level=min(self.level, level), depth=self.depth + 1, exits=exits)


@dataclass(frozen=True)
class Kind:
    """A kind of statement."""

    write: Callable[["Writer", Scope], None]
    weight: float
    needs: Level = Level.THREAD
    nests: bool = False
    allowed: Callable[[Scope], bool] = lambda scope: True


@dataclass
class Launch:
    grid: Dim3
    block: Dim3
    returns: bool  # whether threads may return early
    output_bytes: int = 0
    regions: dict[str, int] = field(default_factory=dict)
    callees: list[tuple[str, Level]] = field(default_factory=list)

    @property
    def threads(self) -> int:
        return math.prod(self.block)

    @property
    def all_threads(self) -> int:
        return math.prod(self.grid) * self.threads

    def region(self, name: str, size: int) -> int:
        """The offset of a part of the output buffer."""
        if name not in self.regions:
            self.regions[name] = self.output_bytes
            self.output_bytes += -(-size // 32) * 32
        return self.regions[name]


class Writer:
    def __init__(
        self, random: Random, launch: Launch, function: Function, kinds: Sequence[Kind], budget: int
    ):
        self.random, self.launch, self.function = random, launch, function
        self.kinds, self.budget = kinds, budget
        self.statement = function.body
        self.numbers = itertools.count()

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def pick(self, *choices: T) -> T:
        return self.random.choice(choices)

    def pick_operand(self, *choices: Operand) -> Operand:
        return self.random.choice(choices)

    def fresh(self, prefix: str = "%r") -> str:
        return f"{prefix}{next(self.numbers)}"

    def emit(self, opcode: str, *operands: Operand) -> None:
        self.statement.parts.append(f"{opcode} {', '.join(map(str, operands))}".rstrip())

    def op(self, opcode: str, *operands: Operand, into: str = "%r") -> str:
        result = self.fresh(into)
        self.emit(opcode, result, *operands)
        return result

    def test(self, comparison: str, left: Operand, right: Operand) -> str:
        return self.op(f"setp.{comparison}", left, right, into="%p")

    def place(self, label: str) -> None:
        self.emit(f"{label}:")

    @contextmanager
    def when(self, predicate: str | None) -> Iterator[None]:
        if predicate is None:
            yield
            return
        end = self.fresh("L")
        self.emit(f"@!{predicate} bra", end)
        yield
        self.place(end)

    def either(self, predicate: str, then: Callable[[], None], otherwise: Callable[[], None]) -> None:
        end = self.fresh("L")
        with self.when(predicate):
            then()
            self.emit("bra", end)
        otherwise()
        self.place(end)

    @contextmanager
    def into(self, statement: Statement) -> Iterator[None]:
        outer, self.statement = self.statement, statement
        yield
        self.statement = outer

    @contextmanager
    def removable(self) -> Iterator[None]:
        statement = Statement()
        self.statement.parts.append([statement])
        with self.into(statement):
            yield

    @contextmanager
    def setting_up(self, name: str) -> Iterator[None]:
        statement = Statement()
        with self.into(statement):
            yield
        self.function.set_up[name] = statement

    def block(self, scope: Scope, most: int = 3) -> None:
        """Up to `most` random statements."""
        statements: list[Statement] = []
        self.statement.parts.append(statements)
        may_nest = scope.depth < 4
        for _ in range(self.random.randint(1 + most // 3, most) if self.budget > 0 else 1):
            self.budget -= 1
            kinds = [
                kind
                for kind in self.kinds
                if kind.needs <= scope.level
                and kind.allowed(scope)
                and (not kind.nests or may_nest and self.budget > 0)
            ]
            statements.append(Statement())
            with self.into(statements[-1]):
                self.random.choices(kinds, [kind.weight for kind in kinds])[0].write(self, scope)

    def level(self) -> Level:
        return self.pick(Level.THREAD, Level.THREAD, Level.WARP, Level.BLOCK, Level.BLOCK)

    def constant(self) -> int:
        return self.pick(
            0, 1, 1, 2, 3, 4, 7, 8, 16, 31, 32, 33, 255, -1, -5, 0x7FFFFFF0, self.random.getrandbits(31)
        )

    def value(self, scope: Scope, level: Level = Level.THREAD) -> str:
        """A 32-bit register on which the threads of `level` agree."""
        names = [name for name, own in scope.counters if own >= level] * 2
        if level == Level.THREAD:
            names += [*VARYING * 3, "%r_thread", "%r_global", "%r_lane", "%r_x", "%r_y", "%r_z"]
        if level == Level.WARP:
            names += ["%r_warp"] * 6
        return self.pick(*names, *UNIFORM, self.pick("%r_block", "%r_three"))

    def operand(self, scope: Scope, level: Level = Level.THREAD) -> Operand:
        return self.constant() if self.chance(0.35) else self.value(scope, level)

    def small(self, scope: Scope, level: Level, mask: int = 3) -> str:
        return self.op("and.b32", self.value(scope, level), mask)

    def condition(self, scope: Scope, level: Level) -> str:
        """A predicate on which the threads of `level` agree, and which is seldom constant."""
        order = f"{self.pick('lt', 'le', 'gt', 'ge', 'lt', 'eq', 'ne')}.{self.pick('s32', 'u32')}"
        threads = self.launch.threads
        form = self.random.random()
        if form < 0.1:
            both = self.condition(scope, level), self.condition(scope, max(level, self.level()))
            return self.op(f"{self.pick('and', 'or', 'xor')}.pred", *both, into="%p")
        if form < 0.5 and level == Level.THREAD:
            name, limit = self.pick(
                ("%r_thread", threads), ("%r_global", self.launch.all_threads), ("%r_lane", 32),
                ("%r_x", self.launch.block[0]), ("%r_y", self.launch.block[1]),
            )  # fmt: skip
            if self.chance(0.3):
                name = self.op("add.s32", name, self.pick(-9, -1, 5, 0x7FFFFFFC))
            bound = self.random.randint(0, limit)
            return self.test(
                order, name, self.pick_operand(bound, bound & ~7, self.small(scope, Level.BLOCK, 31))
            )
        if form < 0.4 and level == Level.WARP:
            return self.test(self.pick("lt.u32", "ge.s32"), "%r_thread", self.pick(32, 64))
        if form < 0.85:
            return self.test(
                self.pick("eq.u32", "ne.u32"), self.small(scope, level, self.pick(1, 2, 3, 5)), 0
            )
        return self.test(order, self.value(scope, level), self.value(scope, level))

    def assign(self, value: str) -> None:
        """Puts a 32-bit value in a variable, and often in the checksum so that it cannot be lost."""
        variable = self.pick(*VARYING)
        if self.chance(0.6):
            self.emit("mov.b32", variable, value)
        else:
            self.emit(self.pick("add.s32", "xor.b32"), variable, variable, value)
        if self.chance(0.6):
            self.emit("mad.lo.s32", "%v_sum", "%v_sum", 31, value)

    def fold(self, wide: str) -> str:
        """32 bits that depend on all 64."""
        low, high = self.fresh(), self.fresh()
        self.emit("mov.b64", f"{{{low}, {high}}}", wide)
        return self.op("mad.lo.s32", high, 7, low)
