"""`heddle debug`, with a real gdb."""

import re
import subprocess
from pathlib import Path

SOURCE = Path(__file__).parent / "debug/reverse.cu"
LINES = {
    line.rpartition("// ")[2]: number for number, line in enumerate(SOURCE.read_text().splitlines(), start=1)
}


def debug(toolkit, *steps, source=SOURCE, arguments=()):
    """Each step is a command, then patterns that its answer must match. {name} is a line of the source."""
    steps = [
        [re.sub(r"\{(\w+)\}", lambda name: str(LINES[name[1]]), text) for text in step] for step in steps
    ]
    result = subprocess.run(
        [toolkit.root / "bin/heddle", "debug", source, "--", *arguments],
        env=toolkit.environment,
        input="set width 0\n" + "".join(step[0] + "\n" for step in steps),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=600,
        check=False,
    )
    answers = result.stdout.split("(gdb) ")[2:-1]
    assert result.returncode == 0 and "Python Exception" not in result.stdout, result.stdout
    for (command, *patterns), answer in zip(steps, answers, strict=True):
        for pattern in patterns:
            assert re.search(pattern, answer, re.MULTILINE), f"{command}: {pattern}\n{result.stdout}"


def test_stepping_through_one_thread(toolkit):
    debug(
        toolkit,
        ("break {first}", "only at line {first}"),
        ("break {host}",),
        ("run", r"Breakpoint 2, main .*:{host}$"),
        ("continue", r"Breakpoint 1, reverse .*count=32.*:{first}$", r"thread \(0,0,0\) of block \(0,0,0\)"),
        ("cuda thread 3 block (2,0)",),
        ("continue", r"thread \(3,0,0\) of block \(2,0,0\)"),
        ("print threadIdx.x + 10 * blockIdx.x + 100 * blockDim.x + 1000 * gridDim.x", "= 4823$"),
        ("print scale", r"amount = 0.25\}, sign = shapes::.*Minus, low = 5, high = 100, next = 0x0"),
        ("next 4", r"^{barrier}\s+__syncthreads"),
        ("info locals", "^i = 19$", "^narrow = 19.5$"),
        # The other threads run meanwhile, past the breakpoint.
        ("next", r"^{after}\s"),
        ("print tile", r"\{16, 17, 18, 19, 20, 21, 22, 23\}"),
        ("print marks", r"\{-16, -17, -18, -19, -20, -21, -22, -23\}"),
        ("print table", r"\{10, 20, 30\}"),
        ("step", r"^mirror \(position=3\)"),
        ("next", r"^{mirror}\s"),
        ("print last + threadIdx.x", "= 10$"),
        ("tbreak reverse.cu:{transform}",),
        ("continue", r"transform<float> \(value=20"),
        ("step", r"Scale::apply \(this=0x\w+, value=20\) at .*:{apply}$"),
        ("print amount + this->high", "= 100.25$"),
        (
            "backtrace",
            r"#0 .*Scale::apply.*\n#1 .*transform<float>.*:{transform}\n#2 .* reverse .*:{loop}\n\Z",
        ),
        ("up 2",),
        ("print round + partner", "= 20$"),
        ("set var partner = 2",),
        ("continue", r"cudaSuccess, out\[19\] is 8.5$"),
        ("break {fault}", "Breakpoint 4"),
    )


def test_conditions_and_names_before_the_first_launch(toolkit):
    debug(
        toolkit,
        ("b reverse.cu:{loop} if threadIdx.x == 5 && i > 8 && round == 1",),
        ("tbreak shapes::Scale::apply",),
        ("run", r"Scale::apply \(this=0x\w+, value=7\) at .*:{apply}$"),
        ("continue", r"^{loop}\s", r"thread \(5,0,0\) of block \(1,0,0\)"),
        ("condition 1 i == 30",),
        ("continue", r"thread \(6,0,0\) of block \(3,0,0\)"),
        ("cuda thread x", "usage: cuda"),
        ("delete",),
        ("break mirror if position == 7",),
        ("run", r"mirror \(position=7\)"),
        ("run", r"mirror \(position=7\)"),
        ("delete",),
        ("continue", r"out\[19\] is -9.5$"),
    )


def test_a_fault_stops_at_its_line(toolkit):
    thread = r"thread \(0,2,0\) of block \(1,0,0\)"
    debug(
        toolkit,
        ("run null", "SIGSEGV", r"^{fault}\s+\*out = 1", thread),
        ("print out", r"\(float \*\) 0x0$"),
        ("continue", "cudaErrorIllegalAddress"),
        ("run assertion", "The kernel failed an assertion", r"^{assertion}\s", thread),
        ("print how", "'a'"),
        ("backtrace", r"\A#\d.* fail .*:{assertion}\n\Z"),
        ("continue", "cudaErrorAssert"),
    )


def test_a_path_with_spaces_and_quotes(toolkit, tmp_path):
    source = tmp_path / "내 $폴더 'a'" / "my kernel.cu"
    source.parent.mkdir()
    source.write_bytes(SOURCE.read_bytes().replace(b"\n", b"\r\n"))
    debug(
        toolkit,
        ("break {host}",),
        ("break {after}",),
        ("run", r"^{host}\s"),
        ("info proc cmdline", re.escape("$(id) a;b *")),
        ("continue", r"^{after}\s+float partner"),
        ("kill",),
        source=source,
        arguments=["$(id) a;b *"],
    )
