"""PyCUDA, cuda-bindings, the `heddle` package and its magic. scripts/test installs what they need."""

import sys
from pathlib import Path

import pytest

SCRIPTS = Path(__file__).parent / "python"
EXAMPLES = Path(__file__).parent.parent / "examples"


@pytest.fixture
def plain_python(toolkit):
    """Runs a Python that can import `heddle`, and has nothing else of Heddle's environment."""
    folder = str(toolkit.root / "share/heddle/python")
    return lambda *words, **settings: toolkit.run(sys.executable, *words, PYTHONPATH=folder, **settings)


def run_script(toolkit, *words, **options):
    return toolkit.run("heddle", "run", *words, HEDDLE_PYTHON=sys.executable, **options)


@pytest.mark.parametrize("script", sorted(EXAMPLES.glob("*.py")), ids=lambda path: path.stem)
def test_example(toolkit, script):
    result = run_script(toolkit, script)
    assert result.stdout and not result.stderr


def test_importing_heddle_serves_pycuda(plain_python, tmp_path):
    result = plain_python("-Werror::UserWarning", SCRIPTS / "pycuda_features.py", TMPDIR=str(tmp_path))
    assert result.stdout.endswith("refused\n")


def test_cuda_bindings_with_the_wrapper_or_the_import(toolkit, plain_python):
    script, expected = SCRIPTS / "cuda_bindings.py", "[0.0, 3.0, 6.0, 9.0]\n"
    assert toolkit.run("heddle", "exec", sys.executable, script).stdout == expected
    assert (
        plain_python("-c", "import heddle, runpy, sys; runpy.run_path(sys.argv[1])", script).stdout
        == expected
    )


def test_matrices(toolkit):
    assert run_script(toolkit, SCRIPTS / "matrices.py").stdout == "multiplied\n"


def test_a_script_runs_as_python_would_run_it(toolkit, tmp_path):
    folder = tmp_path / "it's a $폴더"
    folder.mkdir()
    (folder / "neighbour.py").write_text("")
    script = folder / "old.py"
    lines = [
        "import sys, neighbour, pycuda.driver, pycuda.compiler",
        "print(__name__, sys.argv[1:], pycuda.driver.SourceModule is pycuda.compiler.SourceModule)",
        "sys.exit(int(sys.argv[1]))",
    ]
    script.write_text("\r\n".join(lines), encoding="utf-8-sig")

    for divider in ([], ["--"]):
        result = run_script(toolkit, script, *divider, "3", "a b", check=False)
        assert (result.stdout, result.returncode) == ("__main__ ['3', 'a b'] True\n", 3)
    result = run_script(toolkit, script, "three", check=False)
    assert result.returncode == 1 and "ValueError" in result.stderr and "runpy" not in result.stderr
    assert "cannot read absent.py" in run_script(toolkit, "absent.py", check=False).stderr


def test_the_magic_takes_flags_and_arguments_and_reports_failures(plain_python, tmp_path):
    (tmp_path / "value.h").write_text("#define VALUE 6\n")
    session = r"""
from IPython.core.interactiveshell import InteractiveShell
shell = InteractiveShell.instance(colors="nocolor")
main = '#include "value.h"\nint main(int, char** words) { printf("%d %s\\n", VALUE * FACTOR, words[1]); }'
cells = ["%load_ext heddle", "%%cuda -DFACTOR=7 -- '$HOME {x}'\n" + main, "%%cuda\n" + main]
print([shell.run_cell(cell).success for cell in [*cells, "%%cuda --check --profile\n" + main]])
"""
    result = plain_python("-c", session, cwd=tmp_path, IPYTHONDIR=str(tmp_path))
    assert result.stdout.startswith("42 $HOME {x}\ncell.cu:3:")
    assert result.stdout.endswith("[True, True, False, False]\n")
    assert "not both" in result.stderr


def test_the_notebook_finds_the_race(toolkit, tmp_path, monkeypatch):
    import nbclient
    import nbformat

    settings = {"PYTHONPATH": str(toolkit.root / "share/heddle/python"), "IPYTHONDIR": str(tmp_path)}
    for name, value in (toolkit.environment | settings).items():
        monkeypatch.setenv(name, value)
    notebook = nbformat.read(EXAMPLES / "first_kernel.ipynb", as_version=4)
    nbclient.execute(notebook, cwd=tmp_path, timeout=600, startup_timeout=600)

    cells = [cell.outputs for cell in notebook.cells if cell.source.startswith("%%cuda")]
    first, racy, cured, _ = ("".join(output.get("text", "") for output in cell) for cell in cells)
    assert "thread 2 of block 1" in first
    assert "error[race]" in racy and "cell.cu:7" in racy
    assert "first 63, last 0" in cured and "error[" not in cured
    assert "reverse" in cells[-1][-1].data["text/html"]
