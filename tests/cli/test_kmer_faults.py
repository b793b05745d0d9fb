"""The trials of test_faults.py, for the other k-mer commands and options.

The right answer is that of an undisturbed run, which the other test files check.
"""

import gzip

import pytest
import test_faults
from kff_files import Kff
from test_compression import bgzf
from test_kmer_inputs import bam

pytestmark = pytest.mark.unsanitized

FILES = {
    "a": bytes(Kff().table([("AAC", 1), ("ACG", 4)])),
    "sections": bytes(Kff().table([("AAC", 2), ("CCA", 1)]).table([("ACC", 3)])),
    "unsorted": gzip.compress(bytes(Kff(unique=False).section(3, [("TTGA", [1, 2])], most=2))),
    "wide": bytes(Kff().table([("AAC", 2**40)], data_size=8)),
    "1.fq": b"@a\nCCCC\n+\nIII#\n@b\nGTT\n+\nIII\n",
    "2.fq": b"@a\nGGGG\n+\nIIII\n@b\nAAA\n+\nIII\n",
    "list": b"1.fq\n",
    "bam": bgzf(bam([(4, "ACGTT", [30] * 5)])),
}

JOBS = [
    "kmers -k3 --files-from=list --quality=20 --format=kff -o out",
    "kmers -k3 bam --format=none --histogram=out --histogram-max=1",
    "kmer-table dump unsorted --min-count=2 --histogram=other -o out",
    "kmer-table dump wide -o new.kff.gz",
    "kmer-table stats sections -o out",
    "kmer-table intersect a sections --format=kff -o out",
    "kmer-table subtract --counts=difference sections a -o out",
    "kmer-table compare a sections -o out",
    "kmer-table query sections --kmer=GGT 1.fq -o out",
    "kmer-table filter --invert a 1.fq 2.fq -o out --mate-output=other",
    "kmer-table matrix a sections --min-count-of=a=2 -o out",
    "kmer-table hits a --table=sections 1.fq --median --bed=other -o out",
]


@pytest.fixture(params=JOBS)
def job(request, lexrow, tmp_path, monkeypatch):
    """Adds the job to those of test_faults.py, and returns its name."""
    arguments = request.param
    for name, data in FILES.items():
        (tmp_path / name).write_bytes(data)
    result = lexrow.run(*arguments.split(), cwd=tmp_path)
    if b"without htslib" in result.stderr:
        pytest.skip("this build has no htslib")
    assert result.returncode == 0, result.stderr
    results = {path.name: path.read_bytes() for path in tmp_path.iterdir()}
    monkeypatch.setitem(test_faults.JOBS, arguments, (arguments, FILES, results))
    return arguments


@pytest.mark.parametrize("kind", ["read", "write"])
def test_each_read_and_write(lexrow, shim, tmp_path, job, kind):
    test_faults.test_each_read_and_write(lexrow, shim, tmp_path, job, kind)


def test_each_allocation(lexrow, shim, tmp_path, job):
    test_faults.test_each_allocation(lexrow, shim, tmp_path, job)
