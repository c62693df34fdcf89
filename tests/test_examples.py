"""Every example checks its own results, and ends with a failure status if they are wrong."""

from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parent.parent / "examples"
NEED_MORE = {"mpi_ring", "train_digits"}  # tested with what they need, or more closely


@pytest.mark.parametrize(
    "source",
    sorted(path for path in EXAMPLES.glob("*.cu") if path.stem not in NEED_MORE),
    ids=lambda path: path.stem,
)
def test_example(toolkit, tmp_path, source):
    result = toolkit.run("heddle", "run", *toolkit.flags_of(source), source, cwd=tmp_path)
    assert result.stdout
    assert not result.stderr
