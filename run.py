"""Start fslib from this folder, in an environment of its own that is made on first use.

python3 run.py              the app
python3 run.py prepare      install and compile, and start nothing
python3 run.py test         the quick tests; with --all, every test
python3 run.py select ...   any other fslib command

Under `uv run`, as in the launchers, uv does the installing. An old Python can still read this file.
"""

import hashlib
import os
import platform
import re
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
ENVIRONMENT = HERE / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

# Building one of these from source would take an hour, and then most likely fail.
NEVER_BUILT = ("numba", "llvmlite", "numpy", "scipy", "pandas", "pyarrow", "scikit-learn")

# What the installers print, and what it means. An installer that is offline also finds no package.
CAUSES = {
    "No space left|not enough space": "The disk is full. Free about 2 GB, and run this again.",
    "CERTIFICATE_VERIFY_FAILED|invalid peer certificate": (
        "The network's certificate was not trusted, as happens behind a hospital's proxy. "
        "Ask your IT staff, or run this once on another network."
    ),
    "ConnectionError|ConnectTimeout|ReadTimeout|ProxyError|Failed to fetch|Failed to download `|dns error": (
        "The packages could not be downloaded. Check the connection, and run this again."
    ),
    "ensurepip|No module named .?venv": (
        "This Python cannot make an environment. On Debian or Ubuntu, install python3-venv."
    ),
    "No matching distribution|ResolutionImpossible|No solution found|[Ff]ailed.to.build|Failed building"
    "|metadata-generation-failed|source distribution or wheel|no binary distribution": (
        "A package is not ready-made for Python {python} on {system}. Delete the folder .venv, and use "
        "64-bit Python 3.11 to 3.13; or, on Windows or macOS, the launcher beside this file."
    ),
    "Permission denied|Access is denied|Read-only file system": (
        "This folder cannot be written to. Move it to one of your own, such as Documents."
    ),
}


def explain(output: str) -> str:
    """Why an installation failed, judged by what it printed."""
    for pattern, cause in CAUSES.items():
        if re.search(pattern, output):
            system = f"{platform.system()} {platform.machine()}"
            advice = cause.format(python=platform.python_version(), system=system)
            return "fslib could not be installed. " + advice
    return "fslib could not be installed. The reason is above."


def attempt(command: list) -> None:
    done = subprocess.run(
        command, cwd=HERE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace"
    )
    if done.returncode:
        sys.exit(done.stdout + "\n" + explain(done.stdout))


def installer() -> list:
    """The command that installs into the environment, which is made first if need be."""
    uv = os.environ.get("UV")
    if uv:
        if not PYTHON.exists():
            attempt([uv, "venv", "--clear", "--python", sys.executable, str(ENVIRONMENT)])
        return [uv, "pip", "install", "--compile-bytecode", "--python", str(PYTHON)]
    if not PYTHON.exists() or not list(ENVIRONMENT.glob("*/pip*")):
        attempt([sys.executable, "-m", "venv", str(ENVIRONMENT)])
    return [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]


def install(extras: str) -> None:
    """Only if the requirements have changed since the last time."""
    wanted = b"".join((HERE / name).read_bytes() for name in ("requirements.txt", "pyproject.toml"))
    digest = hashlib.sha256(wanted + (extras + str(HERE)).encode()).hexdigest()
    stamp = ENVIRONMENT / ("installed-" + digest[:16])
    if stamp.exists() and PYTHON.exists():
        return
    print("Installing what fslib needs. This takes a few minutes, once.", file=sys.stderr)
    options = ["--only-binary=" + name for name in NEVER_BUILT]
    is_intel_mac = (sys.platform, platform.machine()) == ("darwin", "x86_64")
    if not is_intel_mac:  # The pinned numba has no wheel for it.
        options += ["--constraint", "requirements.txt"]
    attempt([*installer(), *options, "--editable", "." + extras])
    stamp.touch()


def pytest_options(given: list) -> list:
    """The slow tests are left out, unless --all is given."""
    chosen = [] if "--all" in given else ["-m", "not slow"]
    return ["-n", "auto", "--dist", "worksteal", *chosen, *[word for word in given if word != "--all"]]


def start(arguments: list) -> int:
    python = [str(PYTHON), "-m"]
    if arguments[:1] == ["test"]:
        install("[test]")
        return subprocess.call([*python, "pytest", *pytest_options(arguments[1:])], cwd=HERE)
    install("")
    if arguments == ["prepare"]:
        return subprocess.call([*python, "fslib.study.compiling"], cwd=HERE)
    if os.name == "nt":
        return subprocess.call([*python, "fslib", *arguments])
    return os.execv(PYTHON, [*python, "fslib", *arguments])


def main(arguments: list) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("fslib needs Python 3.11 or newer, and this is " + platform.python_version() + ".")
    try:
        return start(arguments)
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
