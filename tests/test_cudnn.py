"""cuDNN from outside. tests/programs/dnn has the programs with fixed output."""

import re
import shutil
from pathlib import Path

import pytest

TESTS = Path(__file__).parent
# What examples/train_digits.cu prints when built by nvcc 13.0, with cuDNN 9.19, on an H200.
FIRST_LOSSES = [
    2.435889,
    2.846649,
    2.933423,
    2.463361,
    2.191493,
    2.117713,
    2.069156,
    2.173662,
    2.049088,
    2.025150,
]


@pytest.fixture(scope="module")
def random_shapes(toolkit, tmp_path_factory):
    return toolkit.build(TESTS / "dnn/random_shapes.cu", tmp_path_factory.mktemp("dnn"))


@pytest.fixture(scope="module")
def mistakes(toolkit, tmp_path_factory):
    return toolkit.build(TESTS / "dnn/mistakes.c", tmp_path_factory.mktemp("dnn"))


# Many cases reach over a hundred kernels, which the stepped schedule compiles much sooner.
@pytest.mark.parametrize(
    ("kernels", "schedule", "arguments"),
    [
        ("portable", "stepped", ["30", "1"]),
        ("auto", "wide", ["2", "2"]),
        ("auto", "wide", ["40", "3", "convolution"]),
        ("gpu", "stepped", ["15", "4", "convolution"]),
    ],
)
def test_random_shapes_agree_with_sums_in_double(toolkit, random_shapes, kernels, schedule, arguments):
    # Three threads cut the work unevenly, on any machine.
    settings = {"HEDDLE_LIBRARY_KERNELS": kernels, "HEDDLE_SCHEDULE": schedule, "HEDDLE_CPU_THREADS": "3"}
    output = toolkit.run(random_shapes, *arguments, **settings).stdout
    assert len(re.findall(r": ([1-9]\d*) of \1 agree$", output, re.M)) == (1 if arguments[2:] else 13)


def test_the_example_learns_as_it_does_on_nvidias_libraries(toolkit, tmp_path):
    # Without -lcublas, as in some makefiles.
    result = toolkit.run(toolkit.build(TESTS.parent / "examples/train_digits.cu", tmp_path, "-O2", "-lcudnn"))
    losses = [float(loss) for loss in re.findall(r"loss (\S+)", result.stdout)]
    assert losses[:10] == pytest.approx(FIRST_LOSSES, abs=1e-4)
    assert not result.stderr


def test_the_log_names_each_bad_argument(toolkit, mistakes):
    result = toolkit.run(mistakes, HEDDLE_LOG="api")
    shapes = "`yDesc` is 1 x 2 x 5 x 5, but the convolution gives 1 x 2 x 3 x 3"
    assert result.stdout.splitlines() == [
        "CUDNN_STATUS_BAD_PARAM",
        f"cudnnConvolutionForward: {shapes}",
        "CUDNN_STATUS_BAD_PARAM",
        "CUDNN_STATUS_NOT_SUPPORTED",
        "CUDNN_STATUS_SUCCESS",
        "CUDNN_STATUS_SUCCESS",
    ]
    assert f"cudnnConvolutionForward returned CUDNN_STATUS_BAD_PARAM: {shapes}" in result.stderr
    assert "`xDesc` is no tensor descriptor: it was never created, or has been destroyed" in result.stderr


def test_unasked_only_the_first_mistake_and_what_is_missing_are_printed(toolkit, mistakes):
    printed = toolkit.run(mistakes).stderr
    assert re.findall(r"`\w+Desc`|\w+ is not supported", printed) == [
        "`yDesc`",
        "cudnnCreateCTCLossDescriptor is not supported",
    ]


def test_only_the_cpu_needs_its_back_end(toolkit, mistakes, tmp_path):
    shutil.copy(toolkit.root / "lib64/libheddle_cudnn.so.1", tmp_path)
    settings = {"HEDDLE_DEVICE": "cpu", "LD_LIBRARY_PATH": f"{tmp_path}:{toolkit.root}/lib64"}
    result = toolkit.run(mistakes, HEDDLE_LOG="api", **settings)
    assert result.stdout.splitlines()[4] == "CUDNN_STATUS_NOT_INITIALIZED"
    assert "libheddle_cudnn_cpu.so.1" in result.stderr
    result = toolkit.run(mistakes, HEDDLE_LIBRARY_KERNELS="portable", **settings)
    assert result.stdout.splitlines()[4] == "CUDNN_STATUS_SUCCESS"
