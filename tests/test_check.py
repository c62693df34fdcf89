"""`heddle check`: the planted bugs of tests/check, their fixed twins, and the command itself."""

import json
import os
import pty
import re
import subprocess
from pathlib import Path

import pytest

CHECK = Path(__file__).parent / "check"
MARK = re.compile(r"// (BUG|WARNING): ([a-z-]+)$")
CLEAN, NOT_COMPILED, ERRORS, PROGRAM_FAILED, TIMED_OUT = 0, 1, 2, 3, 124


def marks_by_case(source):
    """A mark belongs to the case that it is in, or else to the next one."""
    cases, marks, name = {}, [], None
    for number, line in enumerate(source.read_text().splitlines(), 1):
        if mark := MARK.search(line):
            marks.append((mark[2], "error" if mark[1] == "BUG" else "warning", number))
        if start := re.match(r"CASE\((\w+)\)", line):
            name = start[1]
        if name and (line == "}" or (start and line.endswith("}"))):
            cases[name], marks, name = marks, [], None
    return cases or {source.stem: marks}


CASES = {source: marks_by_case(source) for source in sorted(CHECK.glob("*.cu"))}


@pytest.fixture
def check(toolkit, tmp_path):
    def run(*words, **settings):
        report = tmp_path / "report.json"
        result = toolkit.run(
            "heddle", "check", "--json", report, *words, cwd=tmp_path, check=False, **settings
        )
        result.text = report.read_text() if report.exists() else "{}"
        result.findings = json.loads(result.text).get("findings")
        return result

    return run


@pytest.fixture(scope="session")
def built(toolkit, tmp_path_factory):
    programs = {}

    def build(source, mode="--checkable"):
        if (source, mode) not in programs:
            folder = tmp_path_factory.mktemp("check")
            programs[source, mode] = toolkit.build(source, folder, "-arch=sm_90", mode)
        return programs[source, mode]

    return build


def assert_reports(result, source, marks):
    found = {
        (finding["kind"], finding["severity"], location["line"])
        for finding in result.findings
        for location in finding["locations"]
        if Path(location["file"]).name == source.name
    }
    assert set(marks) <= found, result.stderr
    assert {(each["kind"], each["severity"]) for each in result.findings} == {mark[:2] for mark in marks}, (
        result.stderr
    )
    assert result.returncode == (ERRORS if any(mark[1] == "error" for mark in marks) else CLEAN), (
        result.stderr
    )


@pytest.mark.parametrize("source", sorted(CHECK.glob("beginners/*.cu")), ids=lambda source: source.stem)
def test_beginners_bug(check, source):
    assert_reports(check(source), source, marks_by_case(source)[source.stem])


@pytest.mark.parametrize(
    ("source", "case"),
    [
        pytest.param(source, case, id=f"{source.stem}/{case}")
        for source, cases in CASES.items()
        for case in cases
    ],
)
def test_case_and_its_twin(check, built, source, case):
    if marks := CASES[source][case]:
        assert_reports(check(built(source), "--", case, "bug"), source, marks)
    assert_reports(check(built(source), "--", case, "fixed"), source, [])


@pytest.mark.parametrize(("mode", "schedule"), [("-g", "wide"), ("-G", "wide"), ("--checkable", "stepped")])
@pytest.mark.parametrize(
    "case",
    [
        "between_lanes",
        "last_block_without_fence",
        "grid_sync",
        "shuffle_past_the_block",
        "compare_and_swap_loop",
        "collectives_in_branches",
    ],
)
def test_other_builds_and_schedules(check, built, mode, schedule, case):
    source = CHECK / "threads.cu"
    for twin, marks in (("bug", CASES[source][case]), ("fixed", [])):
        result = check(built(source, mode), "--", case, twin, HEDDLE_SCHEDULE=schedule)
        assert_reports(result, source, marks)
        assert ("build with -G" in result.stderr) == (mode == "-g")


@pytest.mark.parametrize(
    "case", ["local_into_next_array", "misaligned_vector", "shared_not_cleared", "padding_is_only_copied"]
)
def test_debug_build(check, built, case):
    source = CHECK / "memory.cu"
    assert_reports(check(built(source, "-G"), "--", case, "bug"), source, CASES[source][case])
    assert_reports(check(built(source, "-G"), "--", case, "fixed"), source, [])


@pytest.mark.parametrize("mistake", "234", ids=["not_committed", "too_few_groups", "barrier_before_wait"])
def test_other_mistakes_with_async_copies(check, built, mistake):
    source, case = CHECK / "threads.cu", "async_copy_not_waited_for"
    result = check(built(source), "--", case, "bug", MISTAKE=mistake)
    assert_reports(result, source, CASES[source][case])
    assert "while an asynchronous copy may still be writing it" in result.stderr


def test_report_and_json(check, built):
    program = built(CHECK / "memory.cu")
    result = check(program, "--", "no_guard", "bug")
    for expected in (
        "error[out-of-bounds]: kernel `scale` wrote 4 bytes past the end of a buffer\n",
        "out[INDEX] = 2 * in[INDEX];",
        "^ offset 4000 in a buffer of 4000 bytes\n",
        "note: thread (232,0,0) of block (3,0,0), and 23 more at this line\n",
        "help: the launch has 1024 threads for 1000 elements\n",
        "heddle check: 1 error\n",
    ):
        assert expected in result.stderr
    assert re.search(r"note: allocated at \S+, launched at \S+memory.cu:\d+\n", result.stderr)
    assert "\033" not in result.stderr
    assert json.loads(result.text)["version"] == 1
    assert [finding["kernel"] for finding in result.findings] == ["scale"]
    for case in ("no_guard", "swapped_direction", "double_free"):
        assert len({check(program, "--", case, "bug").text for _ in range(2)}) == 1


def test_colour_on_a_terminal(toolkit, built):
    screen, terminal = pty.openpty()
    command = [toolkit.root / "bin/heddle", "check", built(CHECK / "memory.cu"), "--", "leak", "bug"]
    subprocess.run(
        command,
        stderr=terminal,
        env=toolkit.environment | {"TERM": "xterm", "NO_COLOR": ""},
        timeout=600,
        check=True,
    )
    assert b"\033[1;33mwarning[leak]" in os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)


def test_a_program_with_address_sanitizer(toolkit, check, tmp_path):
    if toolkit.sanitizer:
        pytest.skip("a process has room for one sanitizer")
    source = CHECK.parent.parent / "examples/scale.cu"
    runtime = toolkit.run("g++", "-print-file-name=libasan.so").stdout.strip()
    result = check(
        toolkit.build(source, tmp_path, "--checkable"), LD_PRELOAD=runtime, ASAN_OPTIONS="detect_leaks=0"
    )
    assert [each["kind"] for each in result.findings] == ["out-of-bounds"], result.stderr


def test_strict_makes_warnings_errors(check, built):
    result = check("--strict", built(CHECK / "memory.cu"), "--", "leak", "bug")
    assert (result.returncode, [finding["severity"] for finding in result.findings]) == (ERRORS, ["error"])


ENDINGS = r"""
#include <cstdio>
#include <cstdlib>
__global__ void spin(volatile int* flag) {
  while (*flag == 0) continue;
}
__global__ void tile(int* out, int at) { out[at] = 1; }
int main(int, char** words) {
  int* data;
  cudaMalloc(&data, 4);
  cudaMemset(data, 0, 4);
  puts("started");
  if (*words[1] == 's') spin<<<1, 1>>>(data);
  if (*words[1] == 'c') tile<<<1, 1>>>(data, 1), cudaDeviceSynchronize(), abort();
  if (*words[1] == 'l') {
    cudaFuncSetAttribute(tile, cudaFuncAttributeMaxDynamicSharedMemorySize, 100 << 10);
    tile<<<1, 1, 100 << 10>>>(data, 0);
  }
  cudaFree(data);
  return *words[1] == 'f';
}
"""


def test_endings(toolkit, check, tmp_path):
    source = tmp_path / "프로그램 $1.cu"
    source.write_bytes(b"\xef\xbb\xbf// \xc7\xd1" + ENDINGS.replace("\n", "\r\n").encode())
    assert check(source, "--", "fail").returncode == PROGRAM_FAILED

    crashed = check(source, "--", "crash")
    assert crashed.returncode == ERRORS and "ended abnormally" in crashed.stderr
    assert crashed.findings[0]["locations"][0] == {"file": source.name, "line": 7}

    assert check("--gpu=a100", source, "--", "large").returncode == CLEAN
    assert {each["kind"] for each in check("--gpu", "t4", source, "--", "large").findings} == {
        "api-error",
        "bad-launch",
    }

    late = check("--timeout", "3", source, "--", "spin")
    assert (late.returncode, late.stdout) == (TIMED_OUT, "started\n")
    assert (late.findings[0]["kind"], late.findings[0]["locations"][0]["line"]) == ("timeout", 5)
    late = toolkit.run(
        "heddle", "run", "--timeout=3", "--checkable", source, "--", "spin", cwd=tmp_path, check=False
    )
    assert late.returncode == TIMED_OUT and "while (*flag == 0)" in late.stderr

    source.write_text("int main( {")
    broken = check(source)
    assert (broken.returncode, broken.findings) == (NOT_COMPILED, [])


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--json", "a.cu", "b.cu"], "named like a source"),
        (["--json", "no/such/folder.json", "a.cu"], "cannot write"),
        (["--gpu", "v100", "a.cu"], "rtx4090"),
        (["--timeout", "soon", "a.cu"], "positive number"),
        (["a.cu", "--timeout"], "needs a value"),
        (["--strict"], "name a source file"),
    ],
)
def test_bad_usage(toolkit, tmp_path, words, message):
    result = toolkit.run("heddle", "check", *words, cwd=tmp_path, check=False)
    assert result.returncode == 1 and message in result.stderr
