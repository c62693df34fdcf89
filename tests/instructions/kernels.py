"""Turns cases into kernels and runs them through the Driver API, on whichever device it gives."""

import ctypes
from array import array
from collections import defaultdict

import operands
from operands import ROWS

BLOCK = 64
CASES_PER_KERNEL = 48
SLOT_BYTES = 32

# %global, %shared and %local address a slot of the thread's own. %never is false.
PROLOGUE = f"""\
.address_size 64
.const .align 4 .b32 table[4] = {{0x80, 0x8000, 0x12345678, -1}};
.shared .align 1024 .b8 slots[{BLOCK * SLOT_BYTES}];
.func (.param .b32 y) twice(.param .b32 x) {{
  .reg .b32 %r;
  ld.param.b32 %r, [x]; add.u32 %r, %r, %r; st.param.b32 [y], %r; ret;
}}
.entry run(.param .u64 inputs, .param .u64 results, .param .u64 scratch) {{
  .local .align 16 .b8 frame[{SLOT_BYTES}];
  .reg .b64 %inputs, %input, %narrow, %wide, %global, %shared, %local, %u, %v, %w;
  .reg .b32 %t<24>;
  .reg .b128 %x;
  .reg .pred %q, %never;
  mov.u32 %t0, %tid.x; mov.u32 %t1, %ctaid.x; mad.lo.u32 %t1, %t1, {BLOCK}, %t0;
  ld.param.u64 %inputs, [inputs]; mad.wide.u32 %input, %t1, 8, %inputs; setp.eq.u64 %never, %inputs, 0;
  ld.param.u64 %w, [results]; mad.wide.u32 %narrow, %t1, 4, %w; mad.wide.u32 %wide, %t1, 8, %w;
  ld.param.u64 %w, [scratch]; mad.wide.u32 %global, %t1, {SLOT_BYTES}, %w;
  mov.u64 %w, slots; mad.wide.u32 %shared, %t0, {SLOT_BYTES}, %w;
  mov.u64 %local, frame;
"""
STORES = {
    1: "selp.b32 %t0, 1, 0, %d; st.global.b32 [%narrow+{}], %t0",
    16: "cvt.u32.u16 %t0, %d; st.global.b32 [%narrow+{}], %t0",
    32: "st.global.b32 [%narrow+{}], %d",
    64: "st.global.b64 [%wide+{}], %d",
}


def declare(name, kind):
    bits = operands.width(kind)
    return f".reg .{'pred' if bits == 1 else f'b{bits}'} %{name};"


def kernel(cases):
    """The PTX for cases that have the same inputs."""
    lines = [".version 8.4", f".target {'sm_90a' if cases[0].mark == '?' else 'sm_90'}", PROLOGUE]
    for column, (name, kind) in enumerate(cases[0].inputs):
        bits = operands.width(kind)
        take = f"setp.ne.b64 %{name}, %w, 0" if bits == 1 else f"cvt.u{bits}.u64 %{name}, %w"
        lines.append(f"{declare(name, kind)} ld.global.b64 %w, [%input+{column * ROWS * 8}]; {take};")
    for index, case in enumerate(cases):
        if case.mark == "?":
            lines.append(f"{declare('d', case.result)} @%never {case.text};")
        else:
            store = STORES[operands.width(case.result)].format(index * ROWS * 8)
            end = "" if case.text.endswith(":") else ";"
            lines.append(f"{{ {declare('d', case.result)} {case.text}{end} {store}; }}")
    return "\n".join([*lines, "ret;", "}", ""])


def batches(cases):
    groups = defaultdict(list)
    for case in cases:
        groups[case if case.mark == "?" else case.inputs].append(case)
    return [
        group[start : start + CASES_PER_KERNEL]
        for group in groups.values()
        for start in range(0, len(group), CASES_PER_KERNEL)
    ]


class DriverError(Exception):
    pass


class Device:
    # CUDA_ERROR_INVALID_PTX and CUDA_ERROR_NOT_SUPPORTED.
    REFUSALS = (218, 801)

    def __init__(self, library):
        self.driver = ctypes.CDLL(str(library))
        context = ctypes.c_void_p()
        self.call("cuInit", 0)
        self.call("cuDevicePrimaryCtxRetain", ctypes.byref(context), 0)
        self.call("cuCtxSetCurrent", context)
        self.buffers = [ctypes.c_uint64() for _ in range(3)]
        for buffer in self.buffers:
            self.call("cuMemAlloc_v2", ctypes.byref(buffer), ctypes.c_size_t(CASES_PER_KERNEL * ROWS * 8))

    def call(self, function, *arguments):
        status = getattr(self.driver, function)(*arguments)
        if status:
            raise DriverError(status, function)

    def run(self, cases):
        """Each case's ROWS results, or None for a case that the device refuses to compile."""
        results = {}
        for batch in batches(cases):
            results |= self.run_or_split(batch)
        return results

    def run_or_split(self, batch):
        try:
            return self.launch(batch)
        except DriverError as error:
            if error.args[0] not in self.REFUSALS:
                raise DriverError(*error.args, [case.name for case in batch]) from None
        if len(batch) == 1:
            return {batch[0]: None}
        return self.run_or_split(batch[: len(batch) // 2]) | self.run_or_split(batch[len(batch) // 2 :])

    def launch(self, batch):
        inputs, results, _ = self.buffers
        columns = zip(*operands.rows(batch[0].kinds), strict=True)
        # A case without operands may load from %inputs itself.
        given = b"".join(array("Q", column).tobytes() for column in columns) or bytes(range(8))
        self.call("cuMemcpyHtoD_v2", inputs, given, ctypes.c_size_t(len(given)))
        module, function = ctypes.c_void_p(), ctypes.c_void_p()
        self.call("cuModuleLoadData", ctypes.byref(module), kernel(batch).encode())
        self.call("cuModuleGetFunction", ctypes.byref(function), module, b"run")
        parameters = (ctypes.c_void_p * 3)(*map(ctypes.addressof, self.buffers))
        self.call("cuLaunchKernel", function, ROWS // BLOCK, 1, 1, BLOCK, 1, 1, 0, None, parameters, None)
        taken = ctypes.create_string_buffer(len(batch) * ROWS * 8)
        self.call("cuMemcpyDtoH_v2", taken, results, ctypes.c_size_t(len(taken)))
        self.call("cuModuleUnload", module)
        return {
            case: array(
                "Q" if operands.width(case.result) == 64 else "I", taken[i * ROWS * 8 : (i + 1) * ROWS * 8]
            )[:ROWS]
            for i, case in enumerate(batch)
        }
