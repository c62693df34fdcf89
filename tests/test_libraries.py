"""What cuBLAS, cuDNN and cuRAND have in common: absurd sizes, threads, and the life of a process."""

from pathlib import Path

import pytest


@pytest.fixture(scope="module")
def strain(toolkit, tmp_path_factory):
    return toolkit.build(Path(__file__).parent / "libraries/strain.cu", tmp_path_factory.mktemp("libraries"))


@pytest.mark.parametrize("way", ["absurd", "overrun", "reset", "threads", "forks", "queued", "late"])
def test_the_libraries_bear_it(toolkit, strain, way):
    assert toolkit.run(strain, way).stdout == "done\n"


@pytest.mark.parametrize("way", ["absurd", "reset", "full"])
def test_the_tuned_kernels_bear_it(toolkit, strain, way):
    assert toolkit.run(strain, way, HEDDLE_LIBRARY_KERNELS="gpu").stdout == "done\n"
