"""Fixtures for the tests of the command, which run the built binary.

LEXROW names the binary (default: build/bin/lexrow). With LEXROW_REQUIRE_GPU set, a test that
needs a GPU fails instead of being skipped where there is none. For a binary built with ASan,
pass -m "not unsanitized".
"""

import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


def pytest_configure(config):
    config.addinivalue_line(
        "markers",
        "unsanitized: caps, measures or replaces the allocator, so it cannot run under ASan",
    )


class Lexrow:
    """Runs the command. Arguments may be paths or numbers; streams are bytes."""

    def __init__(self, path):
        self.path = path

    def command(self, *arguments):
        return [str(self.path), *(a if isinstance(a, bytes) else str(a) for a in arguments)]

    def run(self, *arguments, stdin=b"", **options):
        """Returns the finished process, whatever its exit status."""
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": 120, **options}
        options["input" if isinstance(stdin, bytes) else "stdin"] = stdin
        return subprocess.run(self.command(*arguments), check=False, **options)

    def __call__(self, *arguments, **options):
        """Returns the standard output of a run that has to succeed."""
        result = self.run(*arguments, **options)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def error(self, *arguments, **options):
        """Returns the message of a run that has to exit 2."""
        result = self.run(*arguments, **options)
        assert result.returncode == 2, (result.returncode, result.stderr)
        assert result.stderr.startswith(b"lexrow: ")
        return result.stderr.decode(errors="replace")


@pytest.fixture(scope="session")
def lexrow():
    path = Path(os.environ.get("LEXROW", ROOT / "build/bin/lexrow")).resolve()
    if not path.is_file():
        pytest.exit(f"{path} does not exist: build it, or name the binary in LEXROW", returncode=2)
    return Lexrow(path)


@pytest.fixture(scope="session", params=["cpu", "cuda"])
def backend(request, lexrow):
    """A value for --backend. Starting CUDA takes half a second a process, so use it sparingly."""
    if request.param == "cuda":
        info = dict(line.split(": ", 1) for line in lexrow("info").decode().splitlines())
        if info["back end cuda"] != "usable":
            stop = pytest.fail if os.environ.get("LEXROW_REQUIRE_GPU") else pytest.skip
            stop(f"the cuda back end is {info['back end cuda']}")
    return request.param


@pytest.fixture(scope="session")
def shim(tmp_path_factory):
    """fail_nth.cpp, built to be preloaded."""
    path = tmp_path_factory.mktemp("shim") / "fail_nth.so"
    source = Path(__file__).with_name("fail_nth.cpp")
    subprocess.check_call([os.environ.get("CXX", "c++"), "-shared", "-fPIC", source, "-o", path])
    return path


@pytest.fixture(scope="session")
def outside_cases():
    """The folder of test cases from other projects, which is optional and lies outside this one."""
    path = Path(os.environ.get("LEXROW_CASES", ROOT.parent / "shared/cases"))
    if not path.is_dir():
        pytest.skip(f"{path} is not present")
    return path
