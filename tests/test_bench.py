"""The benchmarks at small sizes. bench/run fails if a kernel's results differ from its OpenMP loop's."""

import sys
from pathlib import Path

BENCH = Path(__file__).parent.parent / "bench"


def test_kernels_run_wide_and_agree_with_openmp(toolkit, tmp_path):
    options = ["--scale=0.01", "--rounds=1", "--repeats=1", "--no-pocl", f"--folder={tmp_path}"]
    table = toolkit.run(sys.executable, BENCH / "run", f"--nvcc={toolkit.root}/bin/nvcc", *options).stdout
    rows = dict(line.split(maxsplit=1) for line in table.splitlines()[1:-1])
    assert sorted(rows) == sorted(source.stem for source in BENCH.glob("kernels/*.cu"))
    assert {name: row for name, row in rows.items() if "wide," not in row} == {}


def test_libraries_agree_with_direct_calls(toolkit, tmp_path):
    options = ["libraries", "--scale=0.01", "--rounds=1", "--repeats=1", "--no-pocl", f"--folder={tmp_path}"]
    table = toolkit.run(sys.executable, BENCH / "run", f"--nvcc={toolkit.root}/bin/nvcc", *options).stdout
    names = [line.split()[0] for line in table.splitlines()[1:]]
    assert names == sorted(source.stem for source in BENCH.glob("libraries/*.cpp"))


def test_many_allocations_streams_events_and_graph_nodes(toolkit, tmp_path):
    """Each case fails unless all its kernels ran."""
    options = ["growth", "objects", "--scale=0.03", "--rounds=1", f"--folder={tmp_path}"]
    table = toolkit.run(sys.executable, BENCH / "run", f"--nvcc={toolkit.root}/bin/nvcc", *options).stdout
    assert {"pool", "busy_streams", "graph_fan", "ptx_kernels"} < set(table.split())
