"""Heddle outside its checkout: the wheel, `cmake --install`, and what a broken set-up says."""

import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
EXAMPLES = ROOT / "examples"

# Runs a command with files hidden: those before `--`, and then the command.
HIDE = """
while [[ $1 != -- ]]; do
  if [[ -d $1 ]]; then mount -t tmpfs none "$1"; else mount --bind /dev/null "$1"; fi
  shift
done
exec "${@:2}"
"""

OPENMP_AND_THRUST = """#include <omp.h>
#include <thrust/version.h>
int main() {
  int threads = 0;
#pragma omp parallel num_threads(3) reduction(+ : threads)
  threads += omp_in_parallel();
  printf("%d %d\\n", threads, THRUST_MAJOR_VERSION);
}
"""


def system_files_of(toolkit, names):
    """The system's copies of those of `names` that the toolkit's binaries load."""
    listing = toolkit.run("ldd", toolkit.root / "bin/heddlecc", *toolkit.root.glob("lib64/*.so.1")).stdout
    paths = {
        Path(word).resolve() for word in listing.split() if word.startswith("/usr/") or word[:4] == "/lib"
    }
    return [path for path in paths if path.name.startswith(names)]


def test_the_wheel_needs_neither_llvm_nor_the_checkout(toolkit, tmp_path):
    if toolkit.sanitizer:
        pytest.skip("a sanitizer's runtime is part of the LLVM that this test hides")
    build = toolkit.root.parent
    toolkit.run(sys.executable, ROOT / "scripts/pack_wheel.py", build, tmp_path, "--compression=0")
    [wheel] = tmp_path.glob("heddle-*-py3-none-manylinux_*.whl")
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
    for package in ("libllvm22", "libclang-cpp22", "libfmt-dev", "libopenblas", "libdnnl"):
        assert any(f"/licenses/bundled/{package}" in name for name in names)
    assert not any("/cccl/" in name for name in names)

    home = tmp_path / "an environment"
    toolkit.run(sys.executable, "-m", "venv", "--without-pip", home)
    toolkit.run(
        sys.executable, "-m", "pip", "--python", home / "bin/python", "install", "--no-compile", wheel
    )
    wheel.unlink()
    assert not (home / "bin/nvcc").exists()

    work = shutil.copytree(EXAMPLES, tmp_path / "examples")
    (work / "parallel.cu").write_text(OPENMP_AND_THRUST)
    hiding = []
    if subprocess.run(["unshare", "--mount", "true"], check=False).returncode == 0:
        libraries = system_files_of(toolkit, ("libLLVM", "libclang", "libopenblas", "libdnnl"))
        hidden = [*libraries, *Path("/usr/lib").glob("llvm-*"), ROOT]
        hiding = ["unshare", "--mount", "bash", "-ec", HIDE, "hide", *hidden, "--"]

    def run(command, *words):
        return toolkit.run(*hiding, home / "bin" / command, *words, cwd=work, XDG_CACHE_HOME=str(home)).stdout

    assert "builds and runs" in run("heddle", "devices")
    assert run("heddle", "run", "vector_add.cu")
    assert run("heddle", "run", "cublas_matrix.py")
    run("heddlecc", "-Xcompiler", "-fopenmp", "parallel.cu", "-o", "parallel")
    assert run("heddle", "run", "./parallel") == "3 3\n"
    assert run("python", "-c", "import heddle, shutil; print(shutil.which('nvcc'))").startswith(str(home))
    shutil.rmtree(home)


@pytest.fixture
def prefix(toolkit, tmp_path):
    toolkit.run("cmake", "--install", toolkit.root.parent, "--prefix", tmp_path / "first")
    yield (tmp_path / "first").rename(tmp_path / "moved here")
    shutil.rmtree(tmp_path / "moved here")


def test_an_installation_can_move_and_shadows_nothing(toolkit, prefix):
    assert sorted(path.name for path in prefix.glob("*/*")) == ["heddle", "heddle", "heddlecc"]
    assert toolkit.run(prefix / "bin/heddle", "run", EXAMPLES / "vector_add.cu").stdout
    where = ["exec", sys.executable, "-c", "import heddle; print(heddle.TOOLKIT)"]
    assert toolkit.run(prefix / "bin/heddle", *where).stdout == f"{prefix}/lib/heddle\n"


def test_a_missing_package_is_named(toolkit, prefix):
    def problems(*words, **settings):
        result = toolkit.run(prefix / "bin/heddle", *words, check=False, **settings)
        assert result.returncode == 1
        return result.stdout + result.stderr

    assert "cannot run g++: No such file or directory; install the package g++" in problems(
        "devices", PATH="/x"
    )

    # The binaries are made to ask for a release of LLVM that is not installed.
    for name in ("bin/heddlecc", "lib64/libheddle_cpu.so.1"):
        binary = prefix / "lib/heddle" / name
        binary.write_bytes(binary.read_bytes().replace(b"libLLVM.so.22", b"libLLVM.so.00"))
    lines = [line for line in problems("devices").splitlines() if "install the package libllvm22" in line]
    assert len(lines) == 3  # the CPU device, the compiler, and the library
    assert "`heddle devices` says what to install" in problems("run", EXAMPLES / "vector_add.cu")


def test_configuring_names_every_missing_package(toolkit, tmp_path):
    absent = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("fmt", "LLVM")]
    result = toolkit.run("cmake", "-S", ROOT, "-B", tmp_path, *absent, check=False)
    assert result.returncode != 0
    assert "libfmt-dev" in result.stderr and "llvm-22-dev" in result.stderr
