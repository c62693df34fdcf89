"""How libcuda chooses a device, against a stand-in for NVIDIA's driver, and the CPU device's settings."""

import os
from pathlib import Path

import pytest

SOURCES = Path(__file__).parent / "driver"


@pytest.fixture(scope="module")
def probe(toolkit, tmp_path_factory):
    program = tmp_path_factory.mktemp("probe") / "probe"
    libraries = toolkit.root / "lib64"
    flags = ["-std=c99", "-pedantic", "-Wall", "-Werror", f"-I{toolkit.root / 'include'}", f"-L{libraries}"]
    toolkit.run("cc", SOURCES / "probe.c", *flags, "-lcuda", f"-Wl,-rpath,{libraries}", "-o", program)
    return program


def fake_driver(toolkit, folder, version=12020, gpus=1, major=8):
    defines = [f"-DVERSION={version}", f"-DGPUS={gpus}", f"-DMAJOR={major}"]
    flags = ["-shared", "-fPIC", "-Wl,-soname,libcuda.so.1"]
    toolkit.run("cc", SOURCES / "fake_nvidia_driver.c", *defines, *flags, "-o", folder / "libcuda.so.1")
    return str(folder)


def test_an_older_driver_is_used_and_its_limit_named(toolkit, probe, tmp_path):
    # Heddle's own libcuda.so.1 comes first on the path, and must be skipped.
    path = f"{toolkit.root / 'lib64/compat'}:{fake_driver(toolkit, tmp_path)}"
    result = toolkit.run(probe, HEDDLE_DEVICE="auto", LD_LIBRARY_PATH=path)
    assert result.stdout == "Fake GPU; devices 1; cores 0; context 0; load 222\n"
    assert "needs a driver for CUDA 12.8" in result.stderr
    assert "supports CUDA 12.2" in result.stderr


@pytest.mark.parametrize(
    ("driver", "reason"),
    [({"version": 11040}, "supports CUDA 11.4, and Heddle needs driver 525"), ({"gpus": 0}, "sees no GPU")],
)
def test_an_unusable_gpu_is_passed_over_or_explained(toolkit, probe, tmp_path, driver, reason):
    path = fake_driver(toolkit, tmp_path, **driver)
    result = toolkit.run(probe, HEDDLE_DEVICE="auto", LD_LIBRARY_PATH=path)
    assert result.stdout.startswith("Heddle CPU") and result.stderr == ""
    result = toolkit.run(probe, HEDDLE_DEVICE="gpu", LD_LIBRARY_PATH=path)
    assert result.stdout == "cuInit 100\n" and reason in result.stderr


def test_an_old_gpu_is_used_only_on_request(toolkit, probe, tmp_path):
    path = fake_driver(toolkit, tmp_path, major=6)
    assert toolkit.run(probe, HEDDLE_DEVICE="auto", LD_LIBRARY_PATH=path).stdout.startswith("Heddle CPU")
    assert toolkit.run(probe, HEDDLE_DEVICE="gpu", LD_LIBRARY_PATH=path).stdout.startswith("Fake GPU")


def test_a_prebuilt_program_runs_on_the_cpu(toolkit, tmp_path):
    program = tmp_path / "prebuilt"
    driver = Path(fake_driver(toolkit, tmp_path, version=13000)) / "libcuda.so.1"
    toolkit.run("cc", SOURCES / "probe.c", driver, f"-I{toolkit.root / 'include'}", "-o", program)
    result = toolkit.run(program, HEDDLE_DEVICE="cpu", LD_LIBRARY_PATH=str(toolkit.root / "lib64/compat"))
    assert result.stdout.startswith("Heddle CPU") and result.stdout.endswith("context 0; load 0\n")


def test_openmp_binding_does_not_hide_cores(toolkit, tmp_path):
    program, libraries = tmp_path / "probe", toolkit.root / "lib64"
    flags = [f"-I{toolkit.root / 'include'}", f"-L{libraries}", f"-Wl,-rpath,{libraries},--no-as-needed"]
    toolkit.run("cc", SOURCES / "probe.c", *flags, "-lcuda", "-lgomp", "-o", program)
    unbound = toolkit.run(program, HEDDLE_DEVICE="cpu").stdout
    assert toolkit.run(program, HEDDLE_DEVICE="cpu", OMP_PROC_BIND="true").stdout == unbound


def test_cpu_settings(toolkit, probe):
    def run(**settings):
        return toolkit.run(probe, HEDDLE_DEVICE="cpu", **settings)

    assert "devices 3; cores 5;" in run(HEDDLE_CPU_DEVICES="3", HEDDLE_CPU_THREADS="5").stdout
    assert "cores 1;" in run(OMPI_COMM_WORLD_LOCAL_SIZE=str(os.cpu_count())).stdout
    result = run(HEDDLE_CPU_THREADS="many")
    assert result.stdout == "cuInit 100\n" and "HEDDLE_CPU_THREADS is `many`" in result.stderr
    assert "HEDDLE_DEVICE is `tpu`" in toolkit.run(probe, HEDDLE_DEVICE="tpu").stderr
    assert "HEDDLE_CPU_LIMITS" in run(HEDDLE_CPU_LIMITS="voodoo").stderr
