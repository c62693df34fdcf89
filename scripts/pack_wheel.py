"""Packs a finished build as a wheel that needs only g++ where it is installed. Runs on Debian or Ubuntu.

scikit-build-core makes the wheel, auditwheel adds the libraries that its binaries load, and the licence of
each package that went into it is added last.
"""

import argparse
import os
import re
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from collections.abc import Iterable
from contextlib import chdir
from pathlib import Path

from scikit_build_core.build import build_wheel
from wheel.wheelfile import WheelFile

ROOT = Path(__file__).resolve().parent.parent


def output_of(*command: str | Path) -> str:
    """Runs a command, found among this Python's first."""
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    result = subprocess.run(command, env=os.environ | {"PATH": path}, capture_output=True, text=True)
    if result.returncode != 0:
        sys.exit(f"error: {command[0]} failed:\n{result.stdout}{result.stderr}")
    return result.stdout


def make_plain_wheel(build: Path, scratch: Path) -> Path:
    """The wheel that `pip wheel .` would make, without compiling everything again."""
    stage = scratch / "stage"
    output_of("cmake", "--install", build, "--component", "wheel", "--prefix", stage)
    os.environ["SKBUILD_WHEEL_FORCE_INCLUDE"] = f"{stage}=."
    settings = {"wheel.cmake": "false", "wheel.platlib": "true", "build-dir": str(scratch / "unused")}
    with chdir(ROOT):
        return scratch / build_wheel(str(scratch), dict(settings))


def bundle_libraries(wheel: Path, scratch: Path) -> Path:
    output_of("auditwheel", "repair", "--zip-compression-level=0", "--wheel-dir", scratch / "bundled", wheel)
    return next((scratch / "bundled").glob("*.whl"))


def packages_of(patterns: Iterable[str]) -> set[str]:
    """Fails if no package owns one of the files, since its licence would then be unknown."""
    lines = output_of("dpkg-query", "--search", *patterns).splitlines()
    owners = (line.partition(": ")[0] for line in lines if not line.startswith("diversion"))
    return {name for names in owners for name in names.split(", ")}


def packages_within(wheel: zipfile.ZipFile, build: Path) -> set[str]:
    """Those whose libraries the wheel holds, and those whose headers were compiled into Heddle."""
    files = [Path(name) for name in wheel.namelist() if not name.endswith("/")]
    # auditwheel puts a hash in each name.
    libraries = {re.sub(r"-[0-9a-f]{8}\.", ".", file.name) for file in files if file.parent.suffix == ".libs"}
    libraries |= {file.name for file in files if file.parent.match("toolkit/llvm/lib")}
    inputs = {line.strip() for line in output_of("ninja", "-C", build, "-t", "deps").splitlines()}
    headers = {os.path.realpath(name) for name in inputs if name.startswith("/")}
    system_headers = {name for name in headers if name.startswith("/usr/") and ROOT not in Path(name).parents}
    return packages_of({f"/*lib*/{name}" for name in libraries} | system_headers)


def licence_files(packages: set[str]) -> dict[str, bytes]:
    files = {}
    for package in packages:
        name = package.partition(":")[0]
        copyright_file = Path("/usr/share/doc", name, "copyright")
        if not copyright_file.exists():
            sys.exit(f"error: {copyright_file} is missing, and the wheel must hold it; reinstall {name}")
        files[f"{name}/copyright"] = copyright_file.read_bytes()
    # Copyright files refer to these instead of quoting them.
    for text in Path("/usr/share/common-licenses").iterdir():
        files[f"common-licenses/{text.name}"] = text.read_bytes()
    row = "${Package} ${Version}, from the source package ${source:Package} ${source:Version}\n"
    index = output_of("dpkg-query", "--show", f"--showformat={row}", *packages)
    files["PACKAGES.txt"] = f"Parts of these system packages are in this wheel.\n\n{index}".encode()
    return files


def add_licences(wheel: Path, build: Path, output: Path, level: int) -> None:
    with zipfile.ZipFile(wheel) as source, WheelFile(output, "w") as target:
        for entry in source.infolist():
            if not entry.is_dir() and entry.filename != target.record_path:
                content = source.read(entry)
                entry.compress_type = zipfile.ZIP_DEFLATED
                entry._compresslevel = level  # type: ignore[attr-defined]  # WheelFile takes no level
                target.writestr(entry, content)
        for name, content in sorted(licence_files(packages_within(source, build)).items()):
            target.writestr(f"{target.dist_info_path}/licenses/bundled/{name}", content)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build folder")
    parser.add_argument("folder", type=Path, help="where the wheel goes")
    parser.add_argument("--compression", type=int, choices=range(10), default=6, help="0 is quickest")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        wheel = bundle_libraries(make_plain_wheel(arguments.build, scratch), scratch)
        arguments.folder.mkdir(parents=True, exist_ok=True)
        output = arguments.folder / wheel.name
        add_licences(wheel, arguments.build, output, arguments.compression)
    print(f"{output}: {output.stat().st_size / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
