"""Files and machines as users have them: other encodings, odd paths, no home, a full disk, Ctrl-C."""

import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

ODD_NAME = """한글 it's "a" $(x) \\b,c#d"""
HEADER = "// 값 똠\n#define VALUE \\\n  42\n"
KERNEL = """#include "value.h"  // 한글 주석 똠
__global__ void show(int* out) { /* 커널 */ printf("값 %d\\n", VALUE); *out = 1; }
"""
SOURCE = KERNEL + "int main() { show<< <1, 1>> >(nullptr); cudaDeviceSynchronize(); }\n"
QUIET = '__global__ void k() { printf("ran"); } int main() { k<<<1, 1>>>(); return cudaDeviceSynchronize(); }'


def save(folder, encoding="utf-8", source=SOURCE):
    folder.mkdir(exist_ok=True)
    for name, text in (("value.h", HEADER), ("k.cu", source)):
        (folder / name).write_text(text, encoding=encoding, newline="\r\n")
    return folder / "k.cu"


@pytest.fixture
def mounted(toolkit, tmp_path):
    """Runs a script where the folder `disk` is a tmpfs with these options."""
    if subprocess.run(["unshare", "--mount", "true"], check=False).returncode != 0:
        pytest.skip("needs the right to make a mount namespace")
    (tmp_path / "disk").mkdir()
    (tmp_path / "k.cu").write_text(QUIET)

    def run(options, script, **settings):
        script = f"mount -t tmpfs -o {options} none disk; {script}"
        command = ["heddle", "exec", "unshare", "--mount", "sh", "-c", script]
        return toolkit.run(*command, cwd=tmp_path, check=False, **settings)

    return run


@pytest.mark.parametrize(("encoding", "comment"), [("utf-8-sig", "/* 커널 */"), ("cp949", "/* Ŀ�� */")])
def test_a_program_runs_and_its_fault_is_quoted(toolkit, tmp_path, encoding, comment):
    folder = tmp_path / (ODD_NAME + ":e")
    source = save(folder, encoding)
    places = {"TMPDIR": str(folder), "XDG_CACHE_HOME": str(folder)}
    result = toolkit.run("heddle", "run", source, **places)
    assert result.stdout == "값 42\n".encode(encoding.removesuffix("-sig")).decode(errors="replace")
    headline, place, line = result.stderr.splitlines()[:3]
    assert "used a null pointer" in headline
    assert place.startswith(f"  --> {source}:2:")
    assert comment in line and line.endswith("*out = 1; }")

    (folder / "value.h").write_text("#define VALUE 43\n")
    assert "43" in toolkit.run("heddle", "run", source, **places).stdout
    assert {path.name for path in folder.iterdir()} == {"heddle", "k.cu", "value.h"}


def test_make_understands_the_rules(toolkit, tmp_path):
    source = save(tmp_path / (ODD_NAME + "\\ e:f"))
    toolkit.run("nvcc", "-MM", "-MP", source, "-MT", "k.o", "-MF", "k.d", cwd=tmp_path)
    (tmp_path / "Makefile").write_text("include k.d\nk.o: ; touch $@\n")
    toolkit.run("make", cwd=tmp_path)
    toolkit.run("make", "--question", cwd=tmp_path)
    os.utime(source.with_name("value.h"), (time.time() + 9,) * 2)
    assert toolkit.run("make", "--question", cwd=tmp_path, check=False).returncode == 1


def test_the_toolkit_may_be_in_an_odd_folder(toolkit, tmp_path):
    root = tmp_path / ODD_NAME
    shutil.copytree(
        toolkit.root, root, symlinks=True, ignore=shutil.ignore_patterns("cccl", "*blas*", "*dnn*")
    )
    (tmp_path / "k.cu").write_text(QUIET)
    assert toolkit.run(root / "bin/heddle", "run", "k.cu", cwd=tmp_path).stdout == "ran"
    where = "import heddle, os; print(os.environ['CUDA_HOME'])"
    assert toolkit.run(root / "bin/heddle", "exec", sys.executable, "-c", where).stdout == f"{root}\n"
    root = root.rename(tmp_path / "a:b")
    assert "cannot hold a colon" in toolkit.run(root / "bin/heddle", "env", check=False).stderr
    shutil.rmtree(root)


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "utf-32-le"])
def test_wide_text_is_named(toolkit, tmp_path, encoding):
    for name in ("wide.cu", "wide.cpp", "wide.py", "wide.h"):
        (tmp_path / name).write_text(HEADER, encoding=encoding)
    (tmp_path / "k.cu").write_text('#include "wide.h"\nint main() { return VALUE; }\n')
    for name in ("wide.cu", "wide.cpp", "wide.py", "k.cu"):
        result = toolkit.run("heddle", "run", name, cwd=tmp_path, check=False)
        assert result.returncode == 1 and result.stderr.count("error") == 1
        assert "wide." in result.stderr and "UTF-16" in result.stderr and "as UTF-8" in result.stderr


def test_nvrtc_takes_the_same(toolkit, tmp_path):
    program = toolkit.build(Path(__file__).parent / "compiler/runtime_compilation.cpp", tmp_path, "-lnvrtc")
    folder = tmp_path / ODD_NAME

    def compile_as(encoding, text=KERNEL):
        return toolkit.run(
            program, save(folder, encoding, text), folder / "value.h", TMPDIR=str(folder)
        ).stdout

    assert compile_as("utf-8-sig") == compile_as("cp949") == "NVRTC_SUCCESS\n"
    assert compile_as("cp949", KERNEL + "bad;").startswith(
        f"NVRTC_ERROR_COMPILATION\n{folder}/k.cu:3:1: error"
    )
    assert "is encoded as UTF-16" in compile_as("utf-16")


def test_a_missing_home_is_not_made(toolkit, tmp_path):
    (tmp_path / "k.cu").write_text(QUIET)
    for home in (tmp_path / "absent", ""):
        result = toolkit.run("heddle", "run", "k.cu", cwd=tmp_path, HOME=str(home), XDG_CACHE_HOME="")
        assert (result.stdout, result.stderr) == ("ran", "")
    assert [path.name for path in tmp_path.iterdir()] == ["k.cu"]


@pytest.mark.parametrize("options", ["ro", "size=4k"])
def test_a_home_that_cannot_be_written(mounted, tmp_path, options):
    script = "heddle run -DNDEBUG k.cu && find disk -name '*.partial'"
    result = mounted(options, script, HOME=str(tmp_path / "disk"), XDG_CACHE_HOME="")
    assert (result.stdout, result.stderr, result.returncode) == ("ran", "", 0)


@pytest.mark.parametrize(
    "command",
    [
        "nvcc -c k.cu -o disk/k.o",
        "nvcc -ptx k.cu -o disk/k.ptx",
        "nvcc k.cu -o disk/k",
        "nvcc -M k.cu >/dev/full",
        "TMPDIR=disk nvcc -c k.cu",
    ],
)
def test_a_full_disk_is_named_and_gets_no_half_output(mounted, command):
    result = mounted("size=4k", f"echo >disk/filler; {command}; echo $?; ls disk")
    assert result.stdout == "1\nfiller\n"
    assert "No space left on device" in result.stderr


@pytest.mark.parametrize(
    ("command", "number", "send"),
    [
        ("nvcc", signal.SIGTERM, os.kill),
        ("heddle run", signal.SIGTERM, os.kill),
        ("heddle run", signal.SIGINT, os.killpg),
    ],
)
def test_an_interrupted_compile_leaves_nothing(toolkit, tmp_path, command, number, send):
    (tmp_path / "k.cu").write_text('#include "pipe"\n')
    os.mkfifo(tmp_path / "pipe")
    name, *words = command.split()
    process = subprocess.Popen(
        [toolkit.root / "bin" / name, *words, "k.cu"],
        cwd=tmp_path,
        env=toolkit.environment | {"TMPDIR": str(tmp_path)},
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    with open(tmp_path / "pipe", "w"):  # which waits until a pass is reading it
        send(process.pid, number)
        assert process.communicate(timeout=60)[1] == b""  # and this until every pass has gone
    assert process.returncode == -number
    assert {path.name for path in tmp_path.iterdir()} == {"k.cu", "pipe"}


def test_a_bad_setting_is_named(toolkit, tmp_path):
    (tmp_path / "k.cu").write_text(QUIET)
    program = toolkit.build(tmp_path / "k.cu", tmp_path)
    for name in "DEVICE LOG DEBUG SCHEDULE CPU_DEVICES CPU_LIMITS CPU_THREADS DUMP OBSERVER DEADLINE".split():
        assert "/no/such" in toolkit.run(program, check=False, **{f"HEDDLE_{name}": "/no/such"}).stderr, name
    (tmp_path / "k.c").write_text("int main(void) {}")
    for name in ("HEDDLE_CUDA_VERSION", "NVCC_CCBIN", "NVCC_APPEND_FLAGS", "NVCC_PREPEND_FLAGS", "TMPDIR"):
        result = toolkit.run("heddle", "run", tmp_path / "k.c", check=False, **{name: "/no/such"})
        assert result.returncode == 1 and "/no/such" in result.stderr, name
