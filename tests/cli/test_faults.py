"""Fails each allocation, read and write of a small run in turn, with fail_nth.cpp preloaded.

The outcome is the right answer, or status 2 with the cause and every file as it was.
LEXROW_ALL_FAULTS adds the trials that a quick run leaves out.
"""

import gzip
import io
import os
import random
import re
import subprocess
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

pytestmark = pytest.mark.unsanitized

ALL_FAULTS = "LEXROW_ALL_FAULTS" in os.environ
FOR_EVER = 2**62
CAUSES = {
    "memory": r"out of (host )?memory|[Cc]annot allocate|cannot start a thread",
    "read": r"cannot read .*: Input/output error",
    "write": r"cannot write .*: No space left on device",
}


def npy(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


def csv(array):
    return b"".join(b",".join(b"%d" % value for value in row) + b"\n" for row in array)


def kmer_job(options, repeats=1, encode=bytes):
    read = "".join(random.Random(1).choices("ACGT", k=100))
    counts = Counter(read[i : i + 21] for i in range(80))
    results = {"out": "".join(f"{x}\t{n * repeats}\n" for x, n in sorted(counts.items())).encode()}
    if "--histogram" in options:
        results["other"] = b"%d 80\n" % repeats
    text = f"@read\n{read}\n+\n{'I' * 100}\n".encode() * repeats
    return f"kmers -k21 --forward in -o out {options}", {"in": encode(text)}, results


LINES = [b"%d\n" % number for number in random.Random(1).sample(range(10**9), 300)]
TEXT, SORTED = b"".join(LINES), b"".join(sorted(LINES))
MATRIX = np.random.default_rng(1).integers(0, 1000, (20, 30))

# The arguments, the input files, and the files that a success changes.
JOBS = {
    "sort": ("sort in -o new", {"in": TEXT}, {"new": SORTED}),
    "sort spilling": ("sort -k1,1 -S20K in -o out", {"in": TEXT}, {"out": SORTED}),
    "sort onto its input": ("sort in -o in", {"in": TEXT}, {"in": SORTED}),
    "sort gzip": ("sort in.gz -o out", {"in.gz": gzip.compress(TEXT)}, {"out": SORTED}),
    "rows npy": ("rows in -o out", {"in": npy(MATRIX)}, {"out": npy(np.sort(MATRIX))}),
    "rows npy spilling": (
        "rows -S1K in -o out",
        {"in": npy(np.asfortranarray(MATRIX))},
        {"out": npy(np.sort(MATRIX))},
    ),
    "rows text": ("rows in -o out", {"in": b"a,b\n" + csv(MATRIX)}, {"out": csv(np.sort(MATRIX))}),
    "kmers": kmer_job(""),
    "kmers gzip": kmer_job("", encode=gzip.compress),
    "kmers spilling": kmer_job("-S1K", repeats=1500),
    "kmers histogram": kmer_job("--histogram other --verbose"),
}


@pytest.fixture(scope="module")
def shim(tmp_path_factory):
    path = tmp_path_factory.mktemp("shim") / "fail_nth.so"
    source = Path(__file__).with_name("fail_nth.cpp")
    subprocess.check_call([os.environ.get("CXX", "c++"), "-shared", "-fPIC", source, "-o", path])
    return path


class Trials:
    """Runs one job again and again in a folder that is also its -T."""

    def __init__(self, lexrow, shim, folder, job):
        arguments, inputs, results = JOBS[job]
        self.lexrow, self.shim, self.folder = lexrow, shim, folder
        self.arguments = [*arguments.split(), "--backend=cpu", "--threads=2", "-T."]
        self.before = {"out": b"old\n", "other": b"old\n", **inputs}
        self.after = {**self.before, **results}
        self.restore()

    def restore(self):
        for path in self.folder.iterdir():
            path.unlink()
        for name, data in self.before.items():
            (self.folder / name).write_bytes(data)

    def check(self, kind, first, last):
        """Returns the finished process, in which those calls failed."""
        failures = {"FAIL_KIND": kind, "FAIL_FIRST": str(first), "FAIL_LAST": str(last)}
        environment = {**failures, "LD_PRELOAD": str(self.shim)}
        result = self.lexrow.run(*self.arguments, cwd=self.folder, env=environment)
        files = {path.name: path.read_bytes() for path in self.folder.iterdir()}
        trial = f"calls {first} to {last} failed: {result.stderr}"
        if result.returncode == 0:
            assert files == self.after, trial
            self.restore()
        else:
            assert result.returncode == 2, trial
            message = result.stderr.decode().splitlines()[-1]
            assert re.match(f"lexrow: .*({CAUSES[kind]})", message), trial
            assert files == self.before, trial
        return result

    def count_calls(self, kind):
        result = self.check(kind, FOR_EVER, FOR_EVER)
        assert result.returncode == 0
        return int(result.stdout)


@pytest.mark.parametrize("kind", ["read", "write"])
@pytest.mark.parametrize("job", JOBS)
def test_each_read_and_write(lexrow, shim, tmp_path, job, kind):
    trials = Trials(lexrow, shim, tmp_path, job)
    assert 2 in [trials.check(kind, n, n).returncode for n in range(trials.count_calls(kind))]


@pytest.mark.parametrize("job", JOBS)
def test_each_allocation(lexrow, shim, tmp_path, job):
    """Memory runs out once, or for good. Most allocations are for the options, where a failure ends
    the process before main() returns and the shim prints. One job goes through those for all."""
    trials = Trials(lexrow, shim, tmp_path, job)
    statuses = set()
    for n in reversed(range(trials.count_calls("memory"))):
        result = trials.check("memory", n, n)
        statuses.add(result.returncode)
        if ALL_FAULTS or n % 8 == 0:
            trials.check("memory", n, FOR_EVER)
        if not (result.stdout or ALL_FAULTS or job == "kmers"):
            break
    assert 2 in statuses
