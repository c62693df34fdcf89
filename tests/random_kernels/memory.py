"""Statements that use memory. They are race-free because each array has a rule:

- The input is only read.
- Each cell of a thread's own arrays, local or global, is touched by that thread alone.
- The block's common array, shared or global, may be read anywhere outside an exchange. An exchange lies
  between two barriers, and in it each cell has one owner or takes one kind of atomic.
- A counter takes one commutative kind of atomic, whose result is unused, or is changed under its lock.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial

from control import counting
from writer import Kind, Level, Operand, Scope, Writer

INPUT_BYTES = 1 << 16
COMMON_BYTES = 16  # for each thread
WIDTHS = (1, 2, 4, 4, 4, 4, 8, 16)
ATOMICS = "add.u32 add.u32 min.s32 max.u32 or.b32 and.b32 xor.b32 add.u64 max.s64 inc.u32".split()


@dataclass(frozen=True)
class Array:
    space: str
    base: str  # a register: 32 bits for shared memory, else 64
    size: int


@dataclass(frozen=True)
class Place:
    space: str  # as a modifier; empty for a generic address
    address: str


INPUT = Array("global", "%d_input", INPUT_BYTES)
LOCAL = Array("local", "%d_local", 32)


def output(w: Writer, name: str, size: int) -> Array:
    return Array("global", w.op("add.s64", "%d_output", w.launch.region(name, size), into="%d"), size)


def common(w: Writer) -> Array:
    size = w.launch.threads * COMMON_BYTES
    return (
        Array("shared", "%r_common", size)
        if "%r_common" in w.function.set_up
        else Array("global", "%d_common", size)
    )


def locate(w: Writer, array: Array, index: str, width: int, sign: str = "", bias: int = 0) -> Place:
    """The cell at `index` - `bias`, by one of the ways in which compilers widen an index."""
    sign = sign or w.pick("s", "u")
    if array.space == "shared":
        address = w.op("mad.lo.s32", w.op("sub.s32", index, bias) if bias else index, width, array.base)
        if w.chance(0.85):
            return Place(".shared", f"[{address}]")
        address = w.op("cvt.u64.u32", address, into="%d")
    else:
        if w.chance(0.6):
            offset = w.op(f"mul.wide.{sign}32", index, width, into="%d")
        else:
            offset = w.op(
                "shl.b64", w.op(f"cvt.{sign}64.{sign}32", index, into="%d"), width.bit_length() - 1, into="%d"
            )
        base = w.op("sub.s64", array.base, bias * width, into="%d") if bias else array.base
        address = w.op("add.s64", base, offset, into="%d")
        if w.chance(0.85):
            return Place(f".{array.space}", f"[{address}]")
    return Place("", f"[{w.op(f'cvta.{array.space}.u64', address, into='%d')}]")


@contextmanager
def any_cell(w: Writer, scope: Scope, array: Array, width: int) -> Iterator[Place]:
    """Some cell of the array. Lanes that skip the access may hold an index far outside it."""
    cells = array.size // width
    start = w.pick("%r_thread", "%r_thread", "%r_global", "%r_x", w.value(scope), w.value(scope, w.level()))
    shift = w.pick_operand(0, 0, 1, -1, -3, -17, w.launch.threads - 1, w.small(scope, Level.BLOCK, 15))
    index = w.op("mad.lo.s32", start, w.pick(1, 1, 1, 1, -1, -1, 2, 3, 32), shift)
    limit = min(cells, w.pick(cells, cells, w.launch.threads, 13))
    guard, sign, bias = None, "", 0
    match w.random.randrange(8):
        case 0:
            index = w.op("min.s32", w.op("max.s32", index, 0), limit - 1)
        case 1:
            index = w.op("min.u32", index, limit - 1)
        case 2:
            index = w.op("rem.u32", index, limit)
        case 3 | 4:
            index = w.op("and.b32", index, min(w.pick(7, 31, 255, 4095), (1 << cells.bit_length() - 1) - 1))
        case 5:
            guard = w.test("lt.u32", index, limit)
        case 6:
            guard = w.op("and.pred", w.test("ge.s32", index, 0), w.test("lt.s32", index, limit), into="%p")
        case 7:  # the index overflows between neighbouring lanes
            sign, bias, room = w.pick(
                ("s", 2**31 - 5, 5), ("s", -(2**31), limit), ("u", 2**32 - 5, 5), ("u", 2**31 - 5, limit)
            )
            guard = w.test("lt.u32", index, min(limit, room))
            index = w.op("add.s32", index, bias)
    with w.when(guard):
        yield locate(w, array, index, width, sign, bias)


def access_form(w: Writer, width: int) -> tuple[str, int, int]:
    """Modifiers for an access of `width` bytes, with the count and bits of its elements."""
    count = w.pick(*(count for count in (1, 1, 2, 4) if count <= width <= 8 * count))
    bits = 8 * width // count
    return f"{f'.v{count}' if count > 1 else ''}.{w.pick('u', 's')}{bits}", count, bits


def listed(registers: list[str]) -> str:
    return registers[0] if len(registers) == 1 else f"{{{', '.join(registers)}}}"


def load(w: Writer, place: Place, width: int) -> None:
    form, count, bits = access_form(w, width)
    registers = [w.fresh("%d" if bits == 64 else "%r") for _ in range(count)]
    w.emit(f"ld{place.space}{form}", listed(registers), place.address)
    value, *others = (w.fold(register) if bits == 64 else register for register in registers)
    for other in others:
        value = w.op("mad.lo.s32", value, 5, other)
    w.assign(value)


def store(w: Writer, scope: Scope, place: Place, width: int) -> None:
    form, count, bits = access_form(w, width)
    values = [w.value(scope, w.pick(Level.THREAD, Level.THREAD, w.level())) for _ in range(count)]
    if bits == 64:
        values = [w.op("mul.wide.s32", value, 0x12345679, into="%d") for value in values]
    guard = f"@{w.condition(scope, w.level())} " if w.chance(0.15) else ""
    w.emit(f"{guard}st{place.space}{form}", place.address, listed(values))


def load_or_store(w: Writer, scope: Scope, place: Place, width: int) -> None:
    for stores in w.pick([True], [True], [False], [False, True]):
        store(w, scope, place, width) if stores else load(w, place, width)


def ownership(
    w: Writer, array: Callable[[], Array], thread: str, threads: int, scope: Scope
) -> Callable[[], None]:
    """Gives each thread a cell of an array of COMMON_BYTES for each, and returns what accesses it."""
    width = w.pick(*WIDTHS)
    stride = min(w.pick(2, 3, 4), COMMON_BYTES // width)
    mapping, shift, chosen = w.random.randrange(8), w.random.randrange(threads), w.random.randrange(threads)

    def update() -> None:
        index, guard = thread, None
        match mapping:
            case 0:
                index = w.op("sub.s32", threads - 1, thread)
            case 1:
                index = w.op("mul.lo.s32", thread, stride)
            case 2:
                index = w.op("rem.u32", w.op("add.s32", thread, shift), threads)
            case 3:
                index = (
                    w.op("sub.s32", thread, shift % 19) if shift % 2 else w.op("xor.b32", thread, shift % 19)
                )
                guard = w.test("lt.u32", index, threads)
            case 4:
                index = w.op("mad.lo.s32", thread, stride, w.op("rem.u32", w.value(scope), stride))
            case 5:  # one thread and a uniform address
                index, guard = w.op("mov.b32", shift), w.test("eq.u32", thread, chosen)
        with w.when(guard):
            load_or_store(w, scope, locate(w, array(), index, width), width)

    return update


def read(array: Callable[[Writer], Array]) -> Callable[[Writer, Scope], None]:
    def write(w: Writer, scope: Scope) -> None:
        width = w.pick(*WIDTHS)
        with any_cell(w, scope, array(w), width) as place:
            load(w, place, width)

    return write


def use_local(w: Writer, scope: Scope) -> None:
    width = w.pick(*WIDTHS)
    with any_cell(w, scope, LOCAL, width) as place:
        load_or_store(w, scope, place, width)


def update_own(w: Writer, scope: Scope) -> None:
    w.pick(*scope.updates, scope.updates[-1])()


def stride_loop(w: Writer, scope: Scope, array: Array, first: str, step: str, threads: int) -> None:
    """for (i = first; i < n; i += step), where cell i is the thread's own."""
    width = w.pick(1, 2, 4, 4, 4, 8)
    count = min(array.size // width, w.pick(2 * threads, w.random.randint(1, 4 * threads)))
    bound = w.pick_operand(count, w.op("add.s32", "%r_three", count - 3))
    comparison = w.pick("lt.s32", "lt.u32")
    index, top, advance, end = w.op("mov.b32", first), w.fresh("L"), w.fresh("L"), w.fresh("L")
    inner = counting(scope, Level.THREAD, index, advance, end)

    def update() -> None:
        load_or_store(w, inner, locate(w, array, index, width), width)

    with w.when(w.test(comparison, index, bound)):
        w.place(top)
        with w.removable():
            load(w, locate(w, INPUT, index, 4), 4)
        if w.chance(0.5):
            w.block(replace(inner, updates=(*inner.updates, update)), 2)
        with w.removable():
            update()
        w.place(advance)
        w.emit("add.s32", index, index, step)
        w.emit(f"@{w.test(comparison, index, bound)} bra", top)
    w.place(end)


def grid_stride_loop(w: Writer, scope: Scope) -> None:
    threads = w.launch.all_threads
    stride_loop(w, scope, output(w, w.fresh("loop"), 16 * threads), "%r_global", "%r_all_threads", threads)
    if scope.level == Level.BLOCK and w.chance(0.5):
        w.emit("bar.sync", 0)


def emit_atomic(w: Writer, scope: Scope, array: Array, operation: str) -> None:
    wide = operation.endswith("64")
    value: Operand = w.value(scope, w.level())
    if wide:
        value = w.op("mul.wide.s32", value, 0x10001, into="%d")
    elif operation == "inc.u32":
        value = 11
    elif operation == "add.f32":  # small integers add exactly, in any order
        value = w.op("cvt.rn.f32.u32", w.small(scope, w.level()), into="%f")
    with any_cell(w, scope, array, 8 if wide else 4) as place:
        if w.chance(0.3):
            w.emit(f"red{place.space}.{operation}", place.address, value)
        else:
            w.op(f"atom{place.space}.{operation}", place.address, value, into="%d" if wide else "%r")


def update_counter(w: Writer, scope: Scope) -> None:
    operation = w.pick(*(name for name in ATOMICS if name != "and.b32"), "add.f32")
    emit_atomic(w, scope, output(w, operation, 256), operation)


def spin_lock(w: Writer, scope: Scope) -> None:
    if w.chance(0.5):
        which = w.small(scope, w.level())
        lock, total = (locate(w, output(w, name, 16), which, 4) for name in ("locks", "totals"))
    else:
        totals = output(w, "block totals", 4 * w.launch.all_threads)
        lock, total = Place(".shared", "[%r_lock]"), locate(w, totals, "%r_block", 4)
    value, top = w.value(scope), w.fresh("L")

    def critical_section() -> None:
        w.emit("membar.gl")
        old = w.op(f"ld.volatile{total.space}.u32", total.address)
        w.emit(f"st.volatile{total.space}.u32", total.address, w.op("add.s32", old, value))
        w.emit("membar.gl")
        w.op(f"atom{lock.space}.exch.b32", lock.address, 0)

    w.place(top)
    taken = w.test("eq.u32", w.op(f"atom{lock.space}.cas.b32", lock.address, 0, 1), 0)
    if w.chance(0.5):
        w.emit(f"@!{taken} bra", top)
        critical_section()
    else:
        with w.when(taken):
            critical_section()
        w.emit(f"@!{taken} bra", top)


def exchange(w: Writer, scope: Scope) -> None:
    array, threads = common(w), w.launch.threads
    inner = replace(scope, depth=scope.depth + 1, exits=(), exchanging=True)
    form = w.random.randrange(6)
    update = ownership(w, lambda: array, "%r_thread", threads, inner)
    if form == 0:
        update = partial(emit_atomic, w, inner, array, w.pick(*ATOMICS))

    def fill(within: Scope, barrier: str) -> None:
        if form == 1:
            stride_loop(w, within, array, "%r_thread", "%r_threads", threads)
        else:
            with w.removable():
                update()
            if w.chance(0.6):
                w.block(replace(within, updates=(*within.updates, update)), 2)
        w.emit(barrier, 0)
        with w.removable():
            read(common)(w, scope)

    w.emit("bar.sync", 0)
    if form != 1 and w.chance(0.2):
        arm = partial(fill, inner.under(Level.THREAD), "barrier.sync")
        w.either(w.condition(scope, w.level()), arm, arm)
    else:
        fill(inner, "bar.sync")


def reduce_or_scan(w: Writer, scope: Scope) -> None:
    """The textbook reductions and scan over the common array, as a loop or unrolled."""
    array, threads = common(w), w.launch.threads
    form, opcode = w.pick("halves", "halves", "pairs", "scan"), w.pick("add.s32", "max.s32", "xor.b32")
    less = w.pick("lt.u32", "lt.s32")
    spans = [1 << power for power in range(max(1, (threads - 1).bit_length()))]
    if form == "halves":
        spans.reverse()

    def fetch(index: str) -> str:
        place = locate(w, array, index, 4)
        return w.op(f"ld{place.space}.u32", place.address)

    def put(value: str) -> None:
        place = locate(w, array, "%r_thread", 4)
        w.emit(f"st{place.space}.u32", place.address, value)

    def step(span: str) -> None:
        if form == "scan":
            before = w.op("mov.b32", 0)
            with w.when(w.test(less.replace("lt", "ge"), "%r_thread", span)):
                w.emit("mov.b32", before, fetch(w.op("sub.s32", "%r_thread", span)))
            w.emit("bar.sync", 0)
            put(w.op(opcode, fetch("%r_thread"), before))
        else:
            if form == "halves":
                active = w.test(less, "%r_thread", span)
            else:
                active = w.test("eq.u32", w.op("rem.u32", "%r_thread", w.op("shl.b32", span, 1)), 0)
            with w.when(active):  # the array has room past the last thread
                put(w.op(opcode, fetch("%r_thread"), fetch(w.op("add.s32", "%r_thread", span))))
        w.emit("bar.sync", 0)

    w.emit("bar.sync", 0)
    put(w.value(scope))
    w.emit("bar.sync", 0)
    if w.chance(0.25):
        for constant in spans[:3]:
            with w.removable():
                step(w.op("mov.b32", constant))
    else:
        span, top = w.op("mov.b32", spans[0]), w.fresh("L")
        w.place(top)
        step(span)
        w.emit("shr.u32" if form == "halves" else "shl.b32", span, span, 1)
        w.emit(
            f"@{w.test('ne.u32', span, 0) if form == 'halves' else w.test(less, span, '%r_threads')} bra", top
        )
    w.assign(fetch(w.pick("%r_thread", w.op("mov.b32", 0))))


def set_up_arrays(w: Writer) -> None:
    threads = w.launch.threads
    with w.setting_up("%d_local"):
        w.emit(f".local .align 16 .b8 own[{LOCAL.size}]")
        w.emit("mov.u64", "%d_local", "own")
        for offset in range(0, LOCAL.size, 16):
            w.emit("st.local.v4.u32", f"[%d_local+{offset}]", "{%r_global, %r_three, %r_lane, %r_block}")
    with w.setting_up("%r_lock"):
        w.emit(".shared .align 4 .b8 lock[4]")
        w.emit("mov.u32", "%r_lock", "lock")
        w.emit(f"@{w.test('eq.u32', '%r_thread', 0)} st.shared.u32", "[%r_lock]", 0)
        w.emit("bar.sync", 0)
    if w.chance(0.25):
        with w.setting_up("%d_common"):
            array = output(w, "common", w.launch.all_threads * COMMON_BYTES)
            w.emit("mad.wide.u32", "%d_common", "%r_block", threads * COMMON_BYTES, array.base)
        return
    with w.setting_up("%r_common"):
        w.emit(f".shared .align 16 .b8 common[{threads * COMMON_BYTES}]")
        w.emit("mov.u32", "%r_common", "common")
        address = w.op("mad.lo.s32", "%r_thread", COMMON_BYTES, "%r_common")
        w.emit("st.shared.v4.u32", f"[{address}]", "{%r_global, %r_three, %r_lane, %r_thread}")
        w.emit("bar.sync", 0)


def outside_exchange(scope: Scope) -> bool:
    return not scope.exchanging


KINDS = [
    Kind(read(lambda w: INPUT), 3),
    Kind(read(common), 1, allowed=outside_exchange),
    Kind(use_local, 1.5),
    Kind(update_own, 3),
    Kind(grid_stride_loop, 1, nests=True),
    Kind(update_counter, 1),
    Kind(spin_lock, 0.25),
    Kind(exchange, 4, Level.BLOCK, nests=True, allowed=outside_exchange),
    Kind(reduce_or_scan, 1.2, Level.BLOCK, allowed=outside_exchange),
]
