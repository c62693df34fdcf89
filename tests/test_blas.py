"""cuBLAS from outside. tests/programs/blas has the programs with fixed output."""

import re
import shutil
from pathlib import Path

import pytest

SOURCES = Path(__file__).parent / "blas"


@pytest.fixture(scope="module")
def random_shapes(toolkit, tmp_path_factory):
    program = tmp_path_factory.mktemp("blas") / "random_shapes"
    sources = sorted(SOURCES.glob("random_shapes/*.cpp"))
    toolkit.run("nvcc", "-std=c++17", "-O1", *sources, "-lcublas", "-lcublasLt", "-o", program)
    return program


@pytest.fixture(scope="module")
def mistakes(toolkit, tmp_path_factory):
    return toolkit.build(SOURCES / "mistakes.cu", tmp_path_factory.mktemp("blas"))


@pytest.mark.parametrize(("kernels", "seed"), [("auto", "1"), ("portable", "2")])
def test_random_shapes_agree_with_sums_in_double(toolkit, random_shapes, kernels, seed):
    # Three threads cut the work unevenly, on any machine.
    output = toolkit.run(random_shapes, seed, HEDDLE_LIBRARY_KERNELS=kernels, HEDDLE_CPU_THREADS="3").stdout
    assert len(re.findall(r"\d+ cases, 0 failures, 0 declined", output)) == 14


def test_complex_and_one_column_products_become_other_problems(toolkit, random_shapes):
    settings = {"HEDDLE_LIBRARY_KERNELS": "gpu", "HEDDLE_SCHEDULE": "stepped"}
    assert "0 failures" in toolkit.run(random_shapes, "3", "1", "gemm", **settings).stdout.split(", ")


def test_kernels_keep_stream_order_and_can_be_captured(toolkit, tmp_path):
    source = SOURCES.parent / "programs/blas/interface.cu"
    result = toolkit.run(toolkit.build(source, tmp_path), HEDDLE_LIBRARY_KERNELS="portable")
    assert result.stdout == source.with_suffix(".expected").read_text()


def test_the_first_bad_argument_is_named_and_the_log_names_all(toolkit, mistakes):
    result = toolkit.run(mistakes, "leading-dimension")
    assert result.stdout == "CUBLAS_STATUS_INVALID_VALUE cudaSuccess\n"
    assert re.findall(r"cublasSgemm failed: `lda` is (\d), but must be at least 512", result.stderr) == ["7"]
    logged = toolkit.run(mistakes, "leading-dimension", HEDDLE_LOG="api").stderr
    assert re.findall(r"cublasSgemm returned CUBLAS_STATUS_INVALID_VALUE: `lda` is (\d)", logged) == [
        "7",
        "9",
    ]
    assert toolkit.run(mistakes, "leading-dimension", HEDDLE_LOG="off").stderr == ""


@pytest.mark.parametrize(
    ("mistake", "statuses", "message"),
    [
        ("destroyed", "NOT_INITIALIZED cudaSuccess", "has been destroyed"),
        ("missing", "NOT_SUPPORTED cudaSuccess", "cublasLoggerConfigure is not supported"),
        ("wild", "SUCCESS cudaErrorIllegalAddress", "`cublasSgemm` accessed memory outside every allocation"),
    ],
)
def test_a_mistake_explains_itself_once(toolkit, mistakes, mistake, statuses, message):
    result = toolkit.run(mistakes, mistake, HEDDLE_DEVICE="cpu")
    assert result.stdout == f"CUBLAS_STATUS_{statuses}\n"
    assert result.stderr.count(message) == 1


def test_exit_with_work_queued(toolkit, mistakes):
    assert toolkit.run(mistakes, "queued").stderr == ""


def test_a_bad_setting_is_named(toolkit, mistakes):
    result = toolkit.run(mistakes, "", HEDDLE_LIBRARY_KERNELS="fast")
    assert result.stdout == "CUBLAS_STATUS_NOT_INITIALIZED\n"
    assert "HEDDLE_LIBRARY_KERNELS is `fast`, but must be one of auto, gpu, portable" in result.stderr


def test_only_the_cpu_needs_its_back_end(toolkit, mistakes, tmp_path):
    shipped = shutil.copy(mistakes, tmp_path)
    shutil.copy(toolkit.root / "lib64/libheddle_cublas.so.1", tmp_path)
    settings = {"HEDDLE_DEVICE": "cpu", "LD_LIBRARY_PATH": f"{tmp_path}:{toolkit.root}/lib64"}
    result = toolkit.run(shipped, "", **settings)
    assert result.stdout == "CUBLAS_STATUS_NOT_INITIALIZED\n"
    assert "copy libheddle_cublas_cpu.so.1 from the toolkit's lib64" in result.stderr
    result = toolkit.run(shipped, "", HEDDLE_LIBRARY_KERNELS="portable", **settings)
    assert result.stdout == "CUBLAS_STATUS_SUCCESS cudaSuccess\n"


def test_a_programs_own_blas_is_left_alone(toolkit, tmp_path):
    program = toolkit.build(SOURCES / "own_blas.c", tmp_path, "-lcublas", "-lopenblas")
    result = toolkit.run(program, HEDDLE_DEVICE="cpu", OPENBLAS_NUM_THREADS="2")
    assert result.stdout == "0 new threads\nnorm 15 on 3 threads\n"
