"""What `pip install .` calls (PEP 517). It needs no package, so it works without an index.

The wheel holds an installed tree of the simulator, which Python reaches by ctypes. So it suits every Python 3.
"""

import base64
import csv
import hashlib
import io
import os
import re
import subprocess
import sysconfig
import tarfile
import tempfile
import zipfile
from collections.abc import Mapping
from pathlib import Path

Settings = Mapping[str, str] | None

PACKAGES = Path("runtime/python")
STANDINS = ("pypto", "pypto_pro", "torch_npu")
SOURCES = (
    "CMakeLists.txt",
    "README.md",
    "pyproject.toml",
    "configs",
    "docs",
    "isa",
    "kernels",
    "runtime",
    "sim",
    "tools",
)
VERSION = re.findall(r"project\(aivsim VERSION (\S+)", Path("CMakeLists.txt").read_text(encoding="utf-8"))[0]
NAME = f"aivsim-{VERSION}"
TAG = "py3-none-" + re.sub(r"\W", "_", sysconfig.get_platform())
METADATA = f"""\
Metadata-Version: 2.1
Name: aivsim
Version: {VERSION}
Summary: Cycle-approximate simulator of the Ascend 950 vector core, with a front end for PyPTO Pro
Requires-Python: >=3.10
Requires-Dist: numpy
Classifier: Typing :: Typed
"""
ENTRY_POINTS = """\
[console_scripts]
aivsim = aivsim._commands:simulator
aivsim-c++ = aivsim._commands:driver
"""


def _built(settings: Settings) -> Path:
    """The build folder is kept, and one that is there keeps its options."""
    folder = Path((settings or {}).get("build-dir", "build")).absolute()
    options = [] if (folder / "build.ninja").exists() else ["-G", "Ninja", "-DAIVSIM_BUILD_TESTS=OFF"]
    jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or str(len(os.sched_getaffinity(0)))
    try:
        subprocess.run(["cmake", "-S", ".", "-B", folder, *options], check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        raise SystemExit(f"{error}\nThe build needs the packages that tools/quickstart installs.") from None
    subprocess.run(["cmake", "--build", folder, "--parallel", jobs, "--target", "aivsim", "aivsim_python"], check=True)
    return folder


def _files_under(folder: Path, name: str) -> dict[str, Path]:
    """A wheel cannot hold links, so it lacks the library's other names."""
    files = (path for path in sorted(folder.rglob("*")) if path.is_file() and not path.is_symlink())
    return {f"{name}/{path.relative_to(folder)}": path for path in files if path.suffix != ".pyc"}


def _write_wheel(folder: str, files: Mapping[str, Path | str]) -> str:
    """A string is the file's text."""
    info = f"{NAME}.dist-info"
    wheel = f"Wheel-Version: 1.0\nGenerator: aivsim\nRoot-Is-Purelib: false\nTag: {TAG}\n"
    files = {**files, f"{info}/METADATA": METADATA, f"{info}/WHEEL": wheel, f"{info}/entry_points.txt": ENTRY_POINTS}
    record = io.StringIO()
    rows = csv.writer(record)
    with zipfile.ZipFile(Path(folder, f"{NAME}-{TAG}.whl"), "w") as archive:
        for name, source in files.items():
            data = source.encode() if isinstance(source, str) else source.read_bytes()
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100644 if isinstance(source, str) else source.stat().st_mode) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
            digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
            rows.writerow([name, f"sha256={digest}", len(data)])
        rows.writerow([f"{info}/RECORD", "", ""])
        archive.writestr(f"{info}/RECORD", record.getvalue())
    return f"{NAME}-{TAG}.whl"


def build_wheel(wheel_directory: str, config_settings: Settings = None, metadata_directory: str | None = None) -> str:
    files: dict[str, Path | str] = {
        "aivsim.pth": "aivsim/standins\nimport aivsim_standins\n",
        "aivsim_standins.py": PACKAGES / "aivsim_standins.py",
        **_files_under(PACKAGES / "aivsim", "aivsim"),
    }
    for name in STANDINS:
        files |= _files_under(PACKAGES / name, f"aivsim/standins/{name}")
    with tempfile.TemporaryDirectory() as tree:
        install = ["cmake", "--install", str(_built(config_settings)), "--prefix", tree, "--strip"]
        subprocess.run(install, check=True, stdout=subprocess.DEVNULL)
        return _write_wheel(wheel_directory, files | _files_under(Path(tree), "aivsim/native"))


def build_editable(
    wheel_directory: str, config_settings: Settings = None, metadata_directory: str | None = None
) -> str:
    return _write_wheel(wheel_directory, {"aivsim.pth": f"{_built(config_settings) / 'python'}\n"})


def build_sdist(sdist_directory: str, config_settings: Settings = None) -> str:
    with tarfile.open(Path(sdist_directory, f"{NAME}.tar.gz"), "w:gz") as archive:
        for name in SOURCES:
            archive.add(name, f"{NAME}/{name}", filter=lambda entry: None if "__pycache__" in entry.name else entry)
        entry = tarfile.TarInfo(f"{NAME}/PKG-INFO")
        entry.size = len(METADATA)
        archive.addfile(entry, io.BytesIO(METADATA.encode()))
    return f"{NAME}.tar.gz"
