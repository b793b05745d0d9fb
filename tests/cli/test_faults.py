"""Fails each allocation, read and write of a small run in turn, with fail_nth.cpp preloaded.

The outcome is the right answer, or status 2 with the cause and every file as it was.
LEXROW_ALL_FAULTS adds the trials that a quick run leaves out.
"""

import bz2
import gzip
import io
import lzma
import os
import random
import re
from collections import Counter

import numpy as np
import pytest

pytestmark = pytest.mark.unsanitized

ALL_FAULTS = "LEXROW_ALL_FAULTS" in os.environ
FOR_EVER = 2**62
CAUSES = {
    "memory": r"out of (host )?memory|[Cc]annot allocate|cannot start a thread|cannot load lib"
    r"|cannot be loaded",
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
    "sort csv spilling": (
        "sort --by=n -u --input-order -S8K in -o out",
        {"in": b"n\n" + b"".join(LINES[:90]) * 2},
        {"out": b"n\n" + b"".join(LINES[:90])},
    ),
    "sort csv top": (
        "sort --csv -k1,1n --decimal=, --comments=# --top=2 in in -o out",
        {"in": b"sep=;\n#\nn;x\n" + b"7,5;a\n1,5;b\n" * 150},
        {"out": b"sep=;\n#\nn;x\n" + b"1,5;b\n" * 2},
    ),
    "sort jsonl by a list": (
        "sort --jsonl --by=k:D --frequent --not-in=list --key-list in -o out",
        {"in": b'{"k":"2024-01-02"}\n{"k":"2024-01-01"}\n' * 2, "list": b"1 Jan 2024\n"},
        {"out": b'{"count":2,"k":"2024-01-02"}\n'},
    ),
    "sort csv utf-16": (
        "sort --by=N in -o out",
        {"in": "n\n2\n1\n".encode("utf-16")},
        {"out": "\ufeffn\n1\n2\n".encode()},
    ),
    "sort frequent spilling": (
        "sort --frequent --locale=C.UTF-8 -S2K in -o out",
        {"in": b"".join(LINES[:20]) * 2},
        {"out": b"".join(b"      2 " + line for line in sorted(LINES[:20]))},
    ),
    "sort merge compressed": (
        "sort -mu in.xz in.bz2 -o new.gz",
        {"in.xz": lzma.compress(SORTED, preset=0), "in.bz2": bz2.compress(SORTED, 1)},
        {"new.gz": SORTED},
    ),
    "rows npy": ("rows in -o out", {"in": npy(MATRIX)}, {"out": npy(np.sort(MATRIX))}),
    "rows npy spilling": (
        "rows -S1K in -o out",
        {"in": npy(np.asfortranarray(MATRIX))},
        {"out": npy(np.sort(MATRIX))},
    ),
    "rows text": ("rows in -o out", {"in": b"a,b\n" + csv(MATRIX)}, {"out": csv(np.sort(MATRIX))}),
    "rows text without rules": (
        "rows --no-header --no-labels --no-comments --keep-empty in -o out",
        {"in": f",\n{10**18 + 1},{10**18}\n".encode("utf-16")},
        {"out": f",\n{10**18},{10**18 + 1}\n".encode()},
    ),
    "kmers": kmer_job(""),
    "kmers gzip": kmer_job("", encode=gzip.compress),
    "kmers spilling": kmer_job("-S1K", repeats=15_000),
    "kmer-table union": (
        "kmer-table union in in -o out",
        {"in": b"AAC\t1\nACG\t4\n"},
        {"out": b"AAC\t2\nACG\t8\n"},
    ),
    "kmer-table filter": (
        "kmer-table filter --canonical table in -o out",
        {"in": b">a\nCC\n>b\nGTT\n", "table": b"AAC\t1\n"},
        {"out": b">b\nGTT\n"},
    ),
    "kmers histogram": kmer_job("--histogram other --verbose"),
}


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
        environment = {**os.environ, **failures, "LD_PRELOAD": str(self.shim)}
        result = self.lexrow.run(*self.arguments, cwd=self.folder, env=environment)
        files = {path.name: path.read_bytes() for path in self.folder.iterdir()}
        trial = f"calls {first} to {last} failed: {result.stderr}"
        if result.returncode == 0:
            if "new.gz" in files:
                files["new.gz"] = gzip.decompress(files["new.gz"])
            assert files == self.after, trial
            self.restore()
        else:
            assert result.returncode == 2, trial
            message = result.stderr.decode().splitlines()[-1]
            assert re.match(f"lexrow: .*({CAUSES[kind]})", message), trial
            assert files == self.before, trial
        return result

    def choose_calls(self, kind):
        """All of them, but only some of a job whose input has to be large."""
        result = self.check(kind, FOR_EVER, FOR_EVER)
        assert result.returncode == 0
        calls = int(result.stdout)
        is_large = len(self.before.get("in", b"")) > 10**6 and not ALL_FAULTS
        return range(0, calls, 1 + calls // 30 if is_large else 1)


@pytest.mark.parametrize("kind", ["read", "write"])
@pytest.mark.parametrize("job", JOBS)
def test_each_read_and_write(lexrow, shim, tmp_path, job, kind):
    trials = Trials(lexrow, shim, tmp_path, job)
    assert 2 in [trials.check(kind, n, n).returncode for n in trials.choose_calls(kind)]


@pytest.mark.parametrize("job", JOBS)
def test_each_allocation(lexrow, shim, tmp_path, job):
    """Memory runs out once, or for good. Most allocations are for the options, where a failure ends
    the process before main() returns and the shim prints. One job goes through those for all."""
    trials = Trials(lexrow, shim, tmp_path, job)
    statuses = set()
    for n in reversed(trials.choose_calls("memory")):
        result = trials.check("memory", n, n)
        statuses.add(result.returncode)
        if ALL_FAULTS or n % 8 == 0:
            trials.check("memory", n, FOR_EVER)
        if not (result.stdout or ALL_FAULTS or job == "kmers"):
            break
    assert 2 in statuses
