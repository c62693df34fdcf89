"""What `heddle check` and `heddle profile` share: odd names, failing disks, and the ways a run ends."""

import json
import os
import re
import signal
import stat
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent
both_tools = pytest.mark.parametrize("tool", ["check", "profile"])
ERRORS = 2


@pytest.fixture(scope="session")
def program(toolkit, tmp_path_factory):
    return toolkit.build(HERE / "lifetimes.cu", tmp_path_factory.mktemp("lifetimes"), "-g")


@pytest.fixture
def run(toolkit, tmp_path):
    def run_tool(tool, *words, before=(), **settings):
        command = [*before, toolkit.root / "bin/heddle", tool, *words]
        return toolkit.run(
            *map(str, command), cwd=tmp_path, check=False, **{"HEDDLE_DEVICE": "cpu"} | settings
        )

    return run_tool


def kernels_in(report):
    """Those with errors, or those that were launched."""
    found = json.loads(report.read_text())
    entries = found.get("launches") or [each for each in found["findings"] if each["severity"] == "error"]
    return [entry["kernel"] for entry in entries]


@both_tools
@pytest.mark.parametrize(
    ("mode", "output", "status", "errors", "launches"),
    [
        ("queued", "", 0, 1, 1),
        ("fork", "child 0\n", 0, 1, 1),
        ("fork-first", "", 0, 1, 2),
        ("reset", "", 0, 1, 2),
        ("exec", "", 0, 1, 3),
        ("handlers", "unharmed\nhandled\n", 9, 1, 2),
    ],
)
def test_lifetimes(run, program, tmp_path, tool, mode, output, status, errors, launches):
    result = run(tool, "--json", "report", program, "--", mode)
    assert (result.returncode, result.stdout) == (ERRORS if tool == "check" else status, output), (
        result.stderr
    )
    assert kernels_in(tmp_path / "report") == ["spill"] * (errors if tool == "check" else launches)


@both_tools
def test_ctrl_c_in_an_endless_kernel(toolkit, program, tmp_path, tool):
    command = [toolkit.root / "bin/heddle", tool, "--json", tmp_path / "report", program, "--", "endless"]
    environment = toolkit.environment | {"HEDDLE_DEVICE": "cpu"}
    with subprocess.Popen(
        command,
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # noqa: PLW1509
    ) as process:
        assert process.stdout.readline() == "launched\n"
        os.killpg(process.pid, signal.SIGINT)
        _, text = process.communicate(timeout=60)
    assert "ended abnormally: Interrupt" in text
    assert (process.returncode, kernels_in(tmp_path / "report")) == (
        (ERRORS, ["spill", "spin"]) if tool == "check" else (130, ["spill"])
    )


def test_a_fault_that_recurs_is_counted_in_little_space(run, program):
    result = run(
        "check", program, "--", "often", before=["prlimit", "--fsize=200000"], XDG_CACHE_HOME="/proc"
    )
    assert result.returncode == ERRORS
    assert "and 5000 more at this line" in result.stderr


def test_ranges_that_are_never_popped(run, program, tmp_path):
    run("profile", "--json", "report", program, "--", "often")
    report = json.loads((tmp_path / "report").read_text())
    (ranges,) = report["ranges"]
    each = report["launches"][-1]["estimated_seconds"]
    assert ranges["count"] == 5000
    assert ranges["estimated_device_seconds"] == pytest.approx(each * 5000 * 5001 / 2)


ODD_FOLDER = "a 'b' \"c\" $d <script> 한글 \x1b[2J"
ODD_SOURCE = "__global__ void spill(int* out) { /* 한글 */ out[threadIdx.x * 32] = 1; }\n"
ODD_MAIN = "int main() { int* p; cudaMalloc(&p, 3968); spill<<<1, 32>>>(p); cudaFree(p); }\n"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp949"])
def test_odd_names_and_sources(run, tmp_path, encoding):
    folder = tmp_path / ODD_FOLDER
    folder.mkdir()
    source = folder / f"{ODD_FOLDER}.cu"
    source.write_bytes((ODD_SOURCE + ODD_MAIN).replace("\n", "\r\n").encode(encoding))
    homeless = {"HOME": "/proc/no such home", "XDG_CACHE_HOME": ""}

    checked = run("check", "--json", folder / "$x.json", source, **homeless)
    (finding,) = json.loads((folder / "$x.json").read_text())["findings"]
    assert finding["locations"][0] == {"file": str(source.relative_to(tmp_path)), "line": 1}
    assert finding["kernel"] == "spill"
    line, caret = re.search(r"^ 1 \| (.*)\n   \| ( *)\^", checked.stderr, re.M).groups()
    before = line[: line.index("= 1")]
    assert len(caret) == len(before) + len(re.findall("[가-힣]", before)), checked.stderr

    paths = {option: folder / f"{option} $y" for option in ("--json", "--html", "--trace")}
    profiled = run("profile", *(word for pair in paths.items() for word in pair), source, **homeless)
    report = json.loads(paths["--json"].read_text())
    assert (report["findings"][0]["file"], report["findings"][0]["kernel"]) == (str(source), "spill")
    assert "spill" in [event["name"] for event in json.loads(paths["--trace"].read_text())["traceEvents"]]
    page = json.loads(re.search(r'id="profile">([^<]*)</script>', paths["--html"].read_text())[1])
    assert re.fullmatch(r"__global__ .* = 1; }", page["sources"][str(source)][0])
    assert not re.search("[\x1b\r\ufeff]", checked.stderr + profiled.stderr)


REPORTS = [("check", "--json"), ("profile", "--json"), ("profile", "--html"), ("profile", "--trace")]


@pytest.mark.parametrize(("tool", "option"), REPORTS)
def test_a_full_disk_loses_no_report(run, program, tmp_path, tool, option):
    if subprocess.run(["unshare", "--mount", "true"], capture_output=True, check=False).returncode:
        pytest.skip("cannot make a mount namespace")
    (tmp_path / "disk").mkdir()
    script = """mount -t tmpfs -o size=16k none disk && echo kept >disk/report && eval "$0"
        "$@"; echo "status $?"; cat disk/report; ls -A disk"""
    fill = "cat /dev/zero >disk/filler 2>/dev/null"
    (tmp_path / "fills").write_text(f'#!/bin/sh\n{fill}; echo ran; exec "$@"\n')
    (tmp_path / "fills").chmod(0o755)
    for setup, output in ((fill, ""), ("true", "ran\n")):
        inside = ["unshare", "--mount", "sh", "-c", script, setup]
        result = run(tool, option, "disk/report", "./fills", "--", program, "plain", before=inside)
        assert "cannot write disk/report: No space left on device" in result.stderr
        assert result.stdout == f"{output}status 1\nkept\nfiller\nreport\n"


def test_lost_findings_are_not_a_clean_check(run, program, tmp_path):
    (tmp_path / "limited").write_text('#!/bin/sh\ntrap "" XFSZ; exec prlimit --fsize=100 "$@"\n')
    (tmp_path / "limited").chmod(0o755)
    result = run("check", "--json", "report", "./limited", "--", program, "plain")
    assert result.returncode == 1 and "this check is incomplete" in result.stderr
    assert not (tmp_path / "report").exists()


@both_tools
def test_reports_go_through_links_and_to_streams(run, program, tmp_path, tool):
    (tmp_path / "private").touch(0o600)
    (tmp_path / "link").symlink_to("private")
    run(tool, "--json", "link", program, "--", "plain")
    assert kernels_in(tmp_path / "private") == ["spill"]
    assert stat.S_IMODE((tmp_path / "private").stat().st_mode) == 0o600
    assert sorted(path.name for path in tmp_path.iterdir()) == ["link", "private"]
    assert json.loads(run(tool, "--json", "/dev/stdout", program, "--", "plain").stdout)["version"] == 1
    full = run(tool, "--json", "/dev/full", program, "--", "plain")
    assert full.returncode == 1 and "cannot write /dev/full: No space left on device" in full.stderr
