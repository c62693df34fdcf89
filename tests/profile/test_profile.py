"""`heddle profile`, against what Nsight Compute counted on an H100 and what the programs are known to do."""

import csv
import json
import os
import pty
import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote

import pytest

HERE = Path(__file__).parent
TRANSPOSE = HERE.parent.parent / "examples/transpose.cu"
COUNTERS = [
    "global_load_requests",
    "global_load_sectors",
    "global_store_requests",
    "global_store_sectors",
    "shared_load_wavefronts",
    "shared_store_wavefronts",
]
FINDINGS = ["-rdc=true", HERE / "findings.cu"]


@pytest.fixture
def profile(toolkit, tmp_path):
    def run(*words, **options):
        result = toolkit.run("heddle", "profile", "--json", tmp_path / "profile.json", *words, **options)
        return json.loads((tmp_path / "profile.json").read_text()), result

    return run


def counts(launch):
    return [launch[name] for name in COUNTERS]


def by_kernel(report):
    return {kernel["kernel"]: kernel for kernel in report["kernels"]}


def end(work):
    return work["estimated_start"] + work["estimated_seconds"]


def browse(page, *flags):
    used = page.with_name("used.html")
    used.write_bytes(page.read_bytes() + b"<script>" + (HERE / "use_page.js").read_bytes() + b"</script>")
    offline = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
    browser = [
        "chromium",
        "--headless",
        "--no-sandbox",
        "--disable-gpu",
        f"--user-data-dir={page.parent}/browser",
    ]
    command = [*browser, *offline, "--enable-logging=stderr", *flags, "--dump-dom", used.as_uri()]
    result = subprocess.run(
        command, capture_output=True, text=True, errors="replace", timeout=300, check=True
    )
    assert "CONSOLE" not in result.stderr
    seen = json.loads(unquote(re.search(r"<body>SEEN (\S+) SEEN", result.stdout)[1]))
    assert (seen["foreign"], seen["requests"], seen["notNumbers"], seen["zooms"]) == (0, 0, False, True)
    return seen


def test_kernels_count_as_in_nsight_compute(profile):
    report, _ = profile("--gpu", "h100", "-arch=sm_90", HERE / "patterns.cu")
    with (HERE / "patterns.csv").open() as file:
        recorded = {row["kernel"]: [int(count) for count in counts(row)] for row in csv.DictReader(file)}
    assert {launch["kernel"]: counts(launch) for launch in report["launches"]} == recorded
    assert report["version"] == 1

    kernels = by_kernel(report)
    for kernel in kernels.values():
        assert [sum(column) for column in zip(*map(counts, kernel["lines"]), strict=True)] == counts(kernel)
    assert kernels["broadcast"]["global_load_ideal_sectors"] == 32
    assert kernels["misaligned"]["global_store_ideal_sectors"] == 128
    assert kernels["transpose_tiled"]["shared_load_bank_conflicts"] == 128 * 31
    assert kernels["transpose_tiled"]["barriers"] == 32
    assert kernels["tiled_matmul"]["fp32_operations"] == 2 * 48**3
    assert kernels["tiled_matmul"]["roofline"]["bytes"] == 3 * 4 * 48**2
    assert kernels["tensor_tile"]["tensor_operations"] == 2 * 16**3
    assert kernels["load_matrix"]["shared_matrix_wavefronts"] == 32 * 16
    assert kernels["async_words"]["shared_async_wavefronts"] == 32 * 2
    assert kernels["histogram"]["shared_atomic_operations"] == 1024
    assert kernels["histogram"]["global_atomic_operations"] == 256
    assert kernels["partial_warps"]["divergent_branches"] == 1
    assert kernels["odd_blocks"]["active_lanes_per_warp"] == 22.5
    assert kernels["local_array"]["local_requests"] > 0


def test_single_warps_count_as_in_nsight_compute(profile):
    report, _ = profile("--gpu", "h100", HERE / "lanes.cu", "--", HERE / "lanes.txt", "1")
    rows = [line.split() for line in (HERE / "lanes.txt").read_text().splitlines() if line[0] != "#"]
    differences = [
        (row[0], [ours - int(theirs) for ours, theirs in zip(counts(launch), row[33:], strict=True)])
        for row, launch in zip(rows, report["launches"], strict=True)
    ]
    # docs/profile.md describes these six.
    assert sorted(entry for entry in differences if any(entry[1])) == [
        *[("16", [0, 0, 0, 0, -1, 0])] * 5,
        ("16", [0, 0, 0, 0, 1, 0]),
    ]


def test_tutorial_and_its_page(profile, tmp_path):
    report, result = profile("--gpu", "h100", "--html", tmp_path / "page.html", TRANSPOSE)
    assert result.stdout == "0 wrong elements\n"
    assert result.stderr.strip() in (HERE.parent.parent / "docs/transpose-tutorial.md").read_text()
    assert [counts(launch) for launch in report["launches"]] == [
        [131072, 524288, 131072, 4194304, 0, 0],
        [131072, 524288, 131072, 524288, 4194304, 131072],
        [131072, 524288, 131072, 524288, 131072, 131072],
    ]

    seen = browse(tmp_path / "page.html")
    assert [kernel["name"] for kernel in seen["kernels"]] == ["naive", "coalesced", "conflictFree"]
    assert "32-way bank conflict" in seen["findings"][1]
    assert {"naive", "conflict-free", "copy host to device"} <= {
        span.split("\n")[0] for span in seen["spans"]
    }
    assert seen["background"] == "rgb(246, 247, 249)"

    def picture(kernel, code):
        line = next(line for line in seen["kernels"][kernel]["lines"].values() if code in line["code"])
        return [len(set(axis)) for axis in zip(*line["lanes"], strict=True)], line["heat"]

    assert picture(0, "out[") == ([1, 32], 1)
    assert picture(0, "= in[") == ([32, 1], 0.125)
    assert picture(1, "= tile[") == ([1, 32], 1)
    assert picture(2, "= tile[")[0] == [32, 1]
    assert seen["kernels"][0]["points"] == 3


def test_users_text_stays_text(profile, tmp_path):
    markup = "</script><img src=x onerror='window.ran=1'><!-- <marquee> &amp; $& @style.css@ PROFILE_AS_JSON"
    source = tmp_path / "a <b> 'c' $d \uac00.cu"
    lines = [
        b"\xef\xbb\xbf#include <nvtx3/nvToolsExt.h>",
        b"template <class T> struct img {};",
        b"template <class T> __global__ void marquee(float* out) {",
        b"  out[threadIdx.x * 32] = 1;  // \x1b[2J \xb0\xa1 " + markup.encode(),
        b"}",
        b"int main() { float* p; cudaMalloc(&p, 4096);",
        b'nvtxRangePushA("' + markup.encode() + b'"); marquee<img<int>><<<1, 32>>>(p); }',
    ]
    source.write_bytes(b"\r\n".join(lines))
    report, result = profile(
        "--gpu", "t4", "--html", tmp_path / "page.html", "--trace", tmp_path / "trace", source
    )
    assert "line 4: uncoalesced global store" in result.stderr
    assert "\x1b" not in result.stderr
    assert report["launches"][0]["range"] == markup
    assert markup in [event["name"] for event in json.loads((tmp_path / "trace").read_text())["traceEvents"]]

    seen = browse(tmp_path / "page.html", "--blink-settings=preferredColorScheme=0")
    assert seen["title"].startswith(source.name)
    assert seen["kernels"][0]["name"] == "marquee<img<int> >"
    assert seen["kernels"][0]["lines"]["4"]["code"].endswith(markup)
    assert any(span.startswith(markup) for span in seen["spans"])
    assert seen["background"] == "rgb(17, 21, 28)"


def test_findings_name_their_lines(profile):
    report, result = profile("--gpu", "t4", "--registers", "128", *FINDINGS)
    marked = enumerate((HERE / "findings.cu").read_text().splitlines(), 1)
    expected = {(number, line.split()[-1]) for number, line in marked if "// finding:" in line}
    assert {
        (finding["line"], finding["kind"]) for finding in report["findings"] if "line" in finding
    } == expected
    assert (report["findings"][0]["kind"], report["findings"][0]["kernel"]) == ("does-not-fit", "hungry")
    assert result.stderr.count("try: ") == 3
    assert re.findall(r"note: `(\w+)` calls recursive", result.stderr) == ["recursive"]

    assert [launch["kernel"] for launch in report["launches"][-2:]] == ["parent", "child"]
    members = by_kernel(report)["members"]
    assert (members["occupancy"]["fraction"], members["occupancy"]["limiter"]) == (0.5, "registers")
    assert not members["registers_are_estimated"]


def test_timeline(profile, tmp_path):
    report, result = profile("--gpu", "a100", "--trace", tmp_path / "trace", HERE / "traffic.cu")
    assert result.stdout == "262144 written\n"

    def within(name, kind):
        return [work for work in report[kind] if work.get("range") == name]

    def moved(name):
        return [(work["name"], work["bytes"]) for work in within(name, "transfers")]

    assert moved("pageable") == [
        ("copy host to device, pageable", 4 << 20),
        ("copy device to host, pageable", 12800),
    ]
    up, down, second_up, _ = within("pipeline", "transfers")
    first, _ = within("pipeline", "launches")
    assert end(up) <= first["estimated_start"] < end(first) <= down["estimated_start"]
    assert end(up) <= second_up["estimated_start"]
    first, second = within("small kernels", "launches")
    assert (first["stream"], second["stream"]) == (1, 2)
    assert second["estimated_start"] < end(first)
    first, second = within("event", "launches")
    assert second["estimated_start"] >= end(first)
    assert moved("graph") == [("fill", 1024), ("copy device to host", 1024)] * 2
    assert len(within("graph", "launches")) == 2

    names, sizes = zip(*moved("managed"), strict=True)
    assert names == ("migration host to device", "migration device to host", "prefetch host to device")
    assert sizes[0] == 4 << 20
    assert 1 << 20 <= sizes[1] == sizes[2] <= (1 << 20) + (128 << 10)
    assert report["launches"][-1]["grid"] == [3, 1, 1]

    events = json.loads((tmp_path / "trace").read_text())["traceEvents"]
    phases = {(event["ph"], event["name"]) for event in events}
    assert {
        ("X", "add"),
        ("X", "pipeline"),
        ("i", "read back"),
        ("b", "whole \uac00"),
        ("e", "whole \uac00"),
    } <= phases
    on_device = sorted(
        (e["tid"], e["ts"], e["ts"] + e["dur"]) for e in events if e["pid"] == 1 and e["ph"] == "X"
    )
    assert all(a[0] != b[0] or a[2] <= b[1] for a, b in zip(on_device, on_device[1:], strict=False))


def test_times_are_measured_on_a_gpu(profile, toolkit, tmp_path):
    """The CPU device, under the name of NVIDIA's driver, stands in for one."""
    (tmp_path / "libcuda.so.1").symlink_to(toolkit.root / "lib64/libheddle_cpu.so.1")
    settings = {"HEDDLE_DEVICE": "gpu", "LD_LIBRARY_PATH": str(tmp_path)}
    report, result = profile("--html", tmp_path / "page.html", HERE / "traffic.cu", **settings)
    assert report["measured"]
    assert "~" not in result.stderr
    assert len(report["launches"]) == 10
    assert all(work["seconds"] > 0 for work in report["launches"] + report["transfers"])
    first, second = (launch for launch in report["launches"] if launch.get("range") == "event")
    assert second["start"] > first["start"] + 0.99 * first["seconds"]
    assert [work["name"] for work in report["transfers"]].count("graph") == 2
    assert any(span.startswith("pipeline") for span in browse(tmp_path / "page.html")["spans"])


@pytest.mark.parametrize(("mode", "status"), [("crash", 139), ("fault", 7)])
def test_a_failed_run_keeps_its_profile_and_status(profile, mode, status):
    report, result = profile("--gpu", "h100", *FINDINGS, "--", mode, check=False)
    assert result.returncode == status
    assert report["launches"][0]["shared_store_wavefronts"] == 32
    assert "32-way bank conflict" in result.stderr


def test_memory_does_not_grow_with_launches(toolkit, tmp_path):
    program = toolkit.build(HERE / "findings.cu", tmp_path)
    measure = "import os, sys; print(os.wait4(os.spawnv(os.P_NOWAIT, sys.argv[1], sys.argv[1:]), 0)[2][2])"

    def peak(launches):
        command = [
            toolkit.root / "bin/heddle",
            "profile",
            "--gpu=h100",
            "--html",
            tmp_path / "page.html",
            program,
        ]
        result = toolkit.run(sys.executable, "-c", measure, *command, "--", "launches", str(launches))
        assert re.search(rf"tick +{launches} ", result.stderr)
        return int(result.stdout)

    peak(2)  # compiles the kernel
    assert peak(150_000) < peak(30_000) + 24 * 1024
    assert (tmp_path / "page.html").stat().st_size < 3 << 20


def test_a_long_run_shows_progress_and_can_be_stopped(toolkit):
    ours, theirs = pty.openpty()
    command = [toolkit.root / "bin/heddle", "profile", "--gpu=h100", *FINDINGS, "--", "rounds", "10000000"]
    with subprocess.Popen(command, stderr=theirs, env=toolkit.environment | {"TERM": "xterm"}) as process:
        os.close(theirs)
        with os.fdopen(ours, "rb", buffering=0) as terminal:
            shown = terminal.read(4096)
            process.terminate()
            assert process.wait(60) == 143
            assert b"fill" in terminal.read(4096)
    assert re.search(rb"profiling launch 1, alternate: \d+%", shown)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--gpu", "v100", "a.cu"], "choose one of t4, a100, h100, rtx4090"),
        (["a.cu", "--json"], "--json needs a value"),
        (["--html", "a.cu", "b.cu"], "named like a source file"),
        (["--json", "missing/report", "a.cu"], "cannot write missing/report: No such file"),
        (["--json", "report", "--html", "./report", "a.cu"], "two reports are named"),
        (["--registers", "300", "a.cu"], "from 1 to 255"),
        (["--json", "report"], "name a source file"),
    ],
)
def test_bad_options_lose_nothing(toolkit, tmp_path, words, message):
    for name in ("a.cu", "report"):
        (tmp_path / name).write_text("kept")
    result = toolkit.run("heddle", "profile", *words, cwd=tmp_path, check=False)
    assert result.returncode == 1
    assert message in result.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["kept", "kept"]
