"""Finds or installs an engine's packages. It is run by the engine's own Python.

missing LINE...          prints the lines of a requirements file that are not satisfied
install FOLDER LINE...   installs those into FOLDER, and changes no other environment
"""

from __future__ import annotations

import sys

# The engine's own modules must not stand in for the standard ones.
sys.path = [entry for entry in sys.path if entry]

import importlib  # noqa: E402
import os  # noqa: E402
import re  # noqa: E402
from importlib import metadata  # noqa: E402
from typing import Any  # noqa: E402


def parse(line: str) -> Any:
    """The line as a Requirement, or None if it is not one or nothing here can tell."""
    for package in "pip._vendor.packaging", "packaging":
        try:
            return importlib.import_module(package + ".requirements").Requirement(line)
        except Exception:
            continue
    return None


def is_satisfied(line: str, extra: str = "") -> bool:
    wanted = parse(line)
    if wanted and wanted.marker and not wanted.marker.evaluate({"extra": extra}):
        return True
    try:
        found = metadata.distribution(re.split(r"[^\w.-]", line)[0] or line)
        if not wanted:
            return True
        needs = [need for need in found.requires or [] if "extra" in need and not extra]
        return wanted.specifier.contains(found.version, prereleases=True) and all(
            is_satisfied(need, name) for name in wanted.extras for need in needs
        )
    except (metadata.PackageNotFoundError, ValueError):
        return False


def is_option(line: str) -> bool:
    return line.startswith("-")


def missing(lines: list[str]) -> list[str]:
    bare = (line.split(" --")[0].strip() for line in lines if not is_option(line))
    return [line for line in bare if not is_satisfied(line)]


def install(folder: str, lines: list[str]) -> None:
    import importlib.util
    import shutil
    import subprocess
    import venv
    from pathlib import Path

    # From a virtual environment that sees this one, pip adds only what is lacking.
    home = Path(folder + ".tmp").resolve()
    shutil.rmtree(home, ignore_errors=True)
    try:
        venv.create(home, symlinks=os.name != "nt", with_pip=not importlib.util.find_spec("pip"))
        python = home / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
        site = next(home.glob("[Ll]ib/**/site-packages"))
        (site / "outer.pth").write_text("\n".join([os.path.abspath(folder), *sys.path]))
        before = set(site.iterdir())

        def pip(wanted: list[str]) -> bool:
            (home / "list.txt").write_text("\n".join(wanted), encoding="utf-8-sig")
            flags = [
                "--quiet",
                "--no-input",
                "--no-user",
                "--retries",
                "2",
                "--disable-pip-version-check",
            ]
            command = [str(python), "-I", "-m", "pip", "--disable-pip-version-check", "install"]
            return subprocess.call([*command, *flags, "-r", str(home / "list.txt")]) == 0

        # A list from `pip freeze` on another system has lines that cannot be met here.
        options = [line for line in lines if is_option(line)]
        failed = [] if pip(lines) else missing(lines)
        if len(lines) - len(options) > 1:
            failed = [line for line in failed if not pip([*options, line])]
        os.makedirs(folder, exist_ok=True)
        for made in set(site.iterdir()) - before:
            target = Path(folder, made.name)
            if target.is_dir():
                shutil.copytree(made, target, dirs_exist_ok=True)
            else:
                shutil.move(str(made), target)
    finally:
        shutil.rmtree(home, ignore_errors=True)
    if failed:
        sys.exit("pip could not install " + ", ".join(failed))


if sys.argv[1] == "install":
    install(sys.argv[2], sys.argv[3:])
else:
    print("python", sys.prefix, sys.implementation.cache_tag)
    for line in missing(sys.argv[2:]):
        print("missing", line)
