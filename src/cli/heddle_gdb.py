"""Teaches gdb about the threads of kernels on Heddle's CPU device. `heddle debug` loads it."""

from __future__ import annotations

import json
import re
import struct
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import dropwhile, takewhile
from typing import Any

import gdb
from gdb.FrameDecorator import FrameDecorator

Index = tuple[int, ...]


def callers(frame: gdb.Frame | None) -> Iterator[gdb.Frame]:
    while frame:
        yield frame
        frame = frame.older()


def is_device_code(frame: gdb.Frame) -> bool:
    function = frame.function()
    return bool(function and function.symtab and function.symtab.producer == "Heddle")


def is_heddle(code: int) -> bool:
    return bool(re.search(r"/lib(heddle_cpu|LLVM)[^/]*$", gdb.solib_name(code) or ""))


def index_in(frame: gdb.Frame, name: str) -> Index:
    value = frame.read_var(name)
    return tuple(int(value[axis]) for axis in "xyz")


def spell(noun: str, index: Index | None) -> str:
    return f"{noun} ({','.join(map(str, index))})" if index else f"any {noun}"


def describe(thread: Index | None, block: Index | None) -> str:
    return f"{spell('thread', thread)} of {spell('block', block)}"


def thread_of(frame: gdb.Frame) -> str:
    return describe(index_in(frame, "threadIdx"), index_in(frame, "blockIdx"))


class Focus(gdb.Command):
    """Choose the CUDA thread in which breakpoints in device code stop.

    cuda thread X[,Y[,Z]] block X[,Y[,Z]]    that thread; either part may be left out
    cuda all                                 every thread
    cuda                                     show the choice, and the current thread"""

    def __init__(self) -> None:
        super().__init__("cuda", gdb.COMMAND_BREAKPOINTS)
        self.chosen: dict[str, Index] = {}

    def invoke(self, argument: str, from_tty: bool) -> None:
        part = r"(thread|block)\s*\(?\s*(\d+(?:\s*,\s*\d+){0,2})\s*\)?\s*"
        if not re.fullmatch(f"all|({part})*", argument):
            raise gdb.GdbError("usage: cuda [thread X[,Y[,Z]]] [block X[,Y[,Z]]], or cuda all")
        if argument:
            self.chosen = {
                noun: (*map(int, numbers.split(",")), 0, 0)[:3]
                for noun, numbers in re.findall(part, argument)
            }
        print(f"Breakpoints stop in {describe(self.chosen.get('thread'), self.chosen.get('block'))}.")
        if not argument and gdb.selected_thread() and is_device_code(gdb.selected_frame()):
            print(f"This is {thread_of(gdb.selected_frame())}.")

    def includes(self, frame: gdb.Frame) -> bool:
        return all(index_in(frame, f"{noun}Idx") == index for noun, index in self.chosen.items())


def is_stand_in(code: int, line: int) -> bool:
    """Until a kernel is first launched its lines have no code, and gdb breaks at the next that has some."""
    if is_heddle(code):
        return True
    block, function = gdb.block_for_pc(code), None
    while block:
        function = block.function or function
        block = block.superblock
    if not function:
        return False
    if "__device_stub__" in function.name:
        return line != 0
    return 0 < line < function.line and gdb.find_pc_line(code).line != line


class Stops(gdb.Function):
    """$_cuda_stops(LINE[, "CONDITION"]): whether a breakpoint that was asked for at LINE should stop here."""

    def __init__(self, focus: Focus) -> None:
        super().__init__("_cuda_stops")
        self.focus = focus

    def invoke(self, *arguments: gdb.Value) -> bool:
        frame = gdb.newest_frame()
        if is_stand_in(frame.pc(), int(arguments[0])):
            return False
        if is_device_code(frame) and not self.focus.includes(frame):
            return False
        return all(gdb.parse_and_eval(condition.string()) for condition in arguments[1:])


def requested_line(location: str | None) -> int:
    found = re.search(r"(?:^|:|-line )(\d+)$", location or "")
    return int(found[1]) if found else 0


class Guards:
    """Gives each breakpoint $_cuda_stops as its condition, but not while it is pending: gdb would drop it."""

    def __init__(self) -> None:
        self.conditions: dict[int, str | None] = {}

    def add(self, point: gdb.Breakpoint, condition: str | None) -> None:
        self.conditions[point.number] = condition
        self.update(point)

    def update(self, point: gdb.Breakpoint) -> None:
        is_plain = point.visible and point.type == gdb.BP_BREAKPOINT and not point.pending
        if not is_plain or (point.condition or "").startswith("$_cuda_stops("):
            return
        condition = self.conditions.pop(point.number, None)
        condition = point.condition or condition
        quoted = f", {json.dumps(condition, ensure_ascii=False)}" if condition else ""
        point.condition = f"$_cuda_stops({requested_line(point.location)}{quoted})"


def has_code(point: gdb.Breakpoint) -> bool:
    with suppress(gdb.error):
        return bool(point.location and gdb.decode_line(point.location)[1])
    return False


class Reviver:
    """A kernel's code ends with its process. The next run fails to find it, and disables its breakpoints."""

    def __init__(self) -> None:
        self.wanted: set[int] = set()

    def note(self, *_: object) -> None:
        """A breakpoint that is off although it has code was switched off by the user."""
        for point in gdb.breakpoints():
            if point.enabled:
                self.wanted.add(point.number)
            elif has_code(point) or not gdb.selected_inferior().pid:
                self.wanted.discard(point.number)

    def loaded(self, _: gdb.NewObjFileEvent) -> None:
        for point in gdb.breakpoints():
            if point.number in self.wanted and not point.enabled and has_code(point):
                point.enabled = True


def quoted_file(path: str) -> str:
    """gdb's quotes have no escapes. It finds a file by the end of its path too, so awkward folders can go."""
    path = re.sub(r""".*['"].*?/""", "", path)
    return f'"{path}"' if "'" in path else f"'{path}'"


class Break(gdb.Command):
    """Set a breakpoint in host or device code: break [LOCATION] [thread N] [if CONDITION]

    This is gdb's own command, except that it reads the condition only when the breakpoint is reached,
    so that it may name the variables of a kernel that has not been launched yet."""

    def __init__(self, name: str, guards: Guards) -> None:
        super().__init__(name, gdb.COMMAND_BREAKPOINTS, gdb.COMPLETE_LOCATION)
        self.guards = guards
        self.temporary = name == "tbreak"

    def invoke(self, argument: str, from_tty: bool) -> None:
        self.dont_repeat()
        parts = re.fullmatch(
            r"(.*?)\s*(?:\bthread (\d+)\s*)?(?:-force-condition\s*)?(?:\bif\b\s*(.*))?", argument
        )
        assert parts
        location, thread, condition = parts.groups()
        try:
            if location.isdigit():
                # Left to itself, gdb may look in the source of a kernel that is gone, and crash.
                source = (gdb.decode_line(location)[1] or ())[0].symtab.filename
                location = f"{quoted_file(source)}:{location}"
            point = gdb.Breakpoint(location or f"*{gdb.selected_frame().pc()}", temporary=self.temporary)
            self.guards.add(point, condition)
            if thread:
                point.thread = int(thread)
            places = () if point.pending or not location else gdb.decode_line(location)[1] or ()
        except RuntimeError as error:
            raise gdb.GdbError(str(error)) from None
        line = requested_line(location)
        if line and places and all(is_stand_in(place.pc, line) for place in places):
            print(f"It will stop only at line {line}, which has no code until a kernel is launched.")


class Reporter:
    """Says which thread gdb has stopped in, and shows a fault at the kernel's line."""

    def __init__(self) -> None:
        self.last = ""
        self.failure: gdb.Breakpoint | None = None

    def loaded(self, event: gdb.NewObjFileEvent) -> None:
        if not self.failure and "libheddle_cpu" in (event.new_objfile.filename or ""):
            self.failure = gdb.Breakpoint("heddleKernelFailed", internal=True)
            self.failure.silent = True

    def stopped(self, event: gdb.StopEvent) -> None:
        newest = gdb.newest_frame()
        failed = self.failure in getattr(event, "breakpoints", ())
        faulted = failed or getattr(event, "stop_signal", "") in ("SIGSEGV", "SIGBUS")
        if failed:
            problem = gdb.parse_and_eval("*(char**)&heddleKernelProblem").string(errors="replace")
            print(f"\nThe kernel {problem}.")
        frame = next(filter(is_device_code, callers(newest) if faulted else [newest]), None)
        current = thread_of(frame) if frame else ""
        if frame and frame != newest:
            frame.select()
            gdb.execute("frame")
        if current and (faulted or current != self.last):
            print(f"[CUDA {current}]")
        self.last = current


class KernelFrame(FrameDecorator):
    def function(self) -> str:
        return self.inferior_frame().name() or "??"


class KernelFrames:
    """Leaves the CPU device's own frames out of a kernel's backtrace."""

    name, priority, enabled = "heddle", 100, True

    def filter(self, frames: Iterable[Any]) -> Iterator[Any]:
        if not any(map(is_device_code, callers(gdb.newest_frame()))):
            return iter(frames)
        rest = dropwhile(lambda frame: not is_device_code(frame.inferior_frame()), frames)
        return map(KernelFrame, takewhile(lambda frame: is_device_code(frame.inferior_frame()), rest))


class NarrowFloat:
    def __init__(self, value: gdb.Value, is_half: bool) -> None:
        bits = int(value[value.type.strip_typedefs().fields()[0]]).to_bytes(2, "little")
        (self.number,) = struct.unpack("<e", bits) if is_half else struct.unpack("<f", b"\0\0" + bits)

    def to_string(self) -> str:
        return f"{self.number:.5g}"


def find_printer(value: gdb.Value) -> NarrowFloat | None:
    tag = value.type.strip_typedefs().tag
    return NarrowFloat(value, tag == "__half") if tag in ("__half", "__nv_bfloat16") else None


def install() -> None:
    Stops(Focus())
    guards = Guards()
    Break("break", guards)
    Break("tbreak", guards)
    reporter, reviver = Reporter(), Reviver()
    gdb.events.before_prompt.connect(reviver.note)
    gdb.events.new_objfile.connect(reviver.loaded)
    gdb.events.new_objfile.connect(reporter.loaded)
    gdb.events.stop.connect(reporter.stopped)
    gdb.events.breakpoint_modified.connect(guards.update)
    gdb.frame_filters[KernelFrames.name] = KernelFrames()
    gdb.pretty_printers.append(find_printer)
    gdb.execute("set breakpoint pending on")
    gdb.execute("set print thread-events off")
    print('Break on any line of a kernel, then "run". "cuda thread X block X" stops in that thread only.')


install()
