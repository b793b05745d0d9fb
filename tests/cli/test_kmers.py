"""`lexrow kmers`, against a count in Python, KMC and Jellyfish."""

import gzip
import hashlib
import random
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from test_sort import PRINT_PEAK_KIB

E_COLI = Path("/usr/share/doc/ragout/examples/E.Coli/references/MG1655-K12.fasta.gz")
READS = Path("/usr/share/doc/bowtie2/examples/reads/reads_1.fq.gz")
LONG_READS = READS.with_name("longreads.fq.gz")
COMPLEMENT = str.maketrans("ACGT", "TGCA")


def count(sequences, k, canonical=True):
    counts = Counter()
    for sequence in sequences:
        text = sequence.upper().replace("U", "T")
        for kmer in (text[i : i + k] for i in range(len(text) - k + 1)):
            if not kmer.strip("ACGT"):
                counts[min(kmer, kmer.translate(COMPLEMENT)[::-1]) if canonical else kmer] += 1
    return counts


def table(counts):
    return "".join(f"{kmer}\t{n}\n" for kmer, n in sorted(counts.items())).encode()


def random_reads(number, seed=1):
    source = random.Random(seed)
    genome = "".join(source.choices("ACGTN", weights=[50, 50, 50, 50, 1], k=5000))
    return [genome[start : start + 100] for start in source.choices(range(4900), k=number)]


def fastq(reads):
    return "".join(f"@r{i}\n{r}\n+\n{'I' * len(r)}\n" for i, r in enumerate(reads)).encode()


def fasta(reads):
    return "".join(f">r{i}\n{r[:60]}\n{r[60:]}\n" for i, r in enumerate(reads)).encode()


def records_of(path):
    """The sequences of a valid file."""
    text = path.read_text()
    if text.startswith(">"):
        return ["".join(record.split("\n")[1:]) for record in text.split("\n>")]
    sequences = []
    lines = iter(text.split("\n"))
    for _title in filter(None, lines):
        sequence = quality = ""
        while not (line := next(lines)).startswith("+"):
            sequence += line
        while len(quality) < len(sequence):
            quality += next(lines)
        sequences.append(sequence)
    return sequences


def require(*things):
    for thing in things:
        if not (thing.exists() if isinstance(thing, Path) else shutil.which(thing)):
            pytest.skip(f"{thing} is not installed")


def test_defaults(lexrow, backend):
    reads = random_reads(300)
    assert lexrow("kmers", "--backend", backend, stdin=fastq(reads)) == table(count(reads, 31))


def test_an_empty_read_before_a_real_one(lexrow):
    text = b"@a\n\n+\n\n@b\nACGT\n+\n@III\n"
    assert lexrow("kmers", "-k3", "--forward", stdin=text) == b"ACG\t1\nCGT\t1\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("spell", [fasta, fastq])
def test_text_as_windows_saves_it(lexrow, spell, encoding):
    reads = random_reads(400)
    text = "\ufeff" + spell(reads).decode().replace("\n", "\t\r\n").replace("r1", "\U0001f600")
    assert lexrow("kmers", "-S1M", stdin=text.encode(encoding)) == table(count(reads, 31))


def test_empty_input(lexrow):
    assert lexrow("kmers") == b""


def test_bounds_and_histogram(lexrow, tmp_path):
    reads = [*random_reads(200), "A" * 10_100, "C" * 20_000]
    counts = count(reads, 9)
    histogram = tmp_path / "histogram"
    options = ["-k9", "--min-count=2", "--max-count=5", "--histogram", histogram]
    wanted = {kmer: n for kmer, n in counts.items() if 2 <= n <= 5}
    assert lexrow("kmers", *options, stdin=fasta(reads)) == table(wanted)
    spectrum = Counter(counts.values())
    assert histogram.read_text() == "".join(f"{n} {m}\n" for n, m in sorted(spectrum.items()))


@pytest.mark.parametrize("threads", [1, 4])
def test_many_files_of_every_kind(lexrow, tmp_path, threads):
    reads = random_reads(100)
    plain = fastq(reads)
    members = b"".join(gzip.compress(plain[i : i + 999]) for i in range(0, len(plain), 999))
    contents = [plain * 250, fasta(reads), gzip.compress(plain), members + gzip.compress(b""), b""]
    paths = [tmp_path / f"file{i}" for i in range(len(contents))]
    for path, content in zip(paths, contents, strict=True):
        path.write_bytes(content)
    printed = lexrow("kmers", "-k21", "--threads", threads, *paths, "-", stdin=members)
    assert printed == table({kmer: 254 * n for kmer, n in count(reads, 21).items()})


@pytest.mark.parametrize("edge", [1 << 16, 1 << 20])
@pytest.mark.parametrize("miss", [-1, 0, 1])
def test_a_record_and_a_member_end_on_the_edge_of_a_buffer(lexrow, edge, miss):
    first = b">a\n" + b"A" * (edge + miss - 4) + b"\n"
    second = b">b\nCCCC\n"
    expected = f"AAA\t{edge + miss - 6}\nCCC\t2\n".encode()
    for text in first + second, gzip.compress(first) + gzip.compress(second):
        assert lexrow("kmers", "-k3", "--threads=1", f"-S{16 * edge}b", stdin=text) == expected


def test_damaged_gzip_keeps_the_old_output(lexrow, tmp_path):
    whole = gzip.compress(fastq(random_reads(300)))
    flipped = bytearray(whole)
    flipped[-6] ^= 1
    source, output = tmp_path / "reads.gz", tmp_path / "table"
    output.write_text("old")
    for damaged in whole[: len(whole) // 2], whole[:-1], bytes(flipped), whole + b"junk":
        source.write_bytes(damaged)
        message = lexrow.error("kmers", source, "-o", output)
        assert "reads.gz" in message
        assert "record" in message
    assert output.read_text() == "old"
    assert sorted(tmp_path.iterdir()) == [source, output]


def test_an_error_names_its_record_on_any_thread(lexrow, tmp_path):
    good = fastq(random_reads(100))
    path = tmp_path / "reads.fq"
    path.write_bytes(good * 70 + b"@bad\nACGT\n+\nIIIII\n" + good * 30)
    assert "reads.fq': record 7001: " in lexrow.error("kmers", "--threads=4", path)


def test_protein_gets_a_warning(lexrow):
    result = lexrow.run("kmers", "-k2", stdin=b">p\nMKTAYIAKQRQISFVKSHFSRQLEERLGLIEVQ\n")
    assert (result.returncode, result.stdout) == (0, b"TA\t1\n")
    assert b"looks like protein" in result.stderr


def test_verbose(lexrow):
    notes = lexrow.run("kmers", "-k2", "--verbose", stdin=b">a\nAANAA\n>b\nAC\n").stderr
    assert b"2 records, 7 bases, 1 skipped bases" in notes
    assert b"2 distinct k-mers, 3 in total" in notes


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["-k0"], "255"),
        (["-k256"], "255"),
        (["--min-count=3", "--max-count=2"], "--min-count"),
        (["--histogram=same", "-o", "./same"], "separate"),
        (["-", "-"], "more than once"),
        (["missing.fq"], "missing.fq"),
        (["-S1", "-T", "missing"], "temporary file in 'missing'"),
    ],
)
def test_bad_arguments(lexrow, tmp_path, arguments, cause):
    text = b">a\n" + b"A" * 2_000_000
    assert cause in lexrow.error("kmers", *arguments, stdin=text, cwd=tmp_path)


def test_outside_cases(lexrow, outside_cases):
    valid = sorted(outside_cases.glob("sequences/valid/*"))
    invalid = sorted(outside_cases.glob("sequences/invalid/*"))
    assert (len(valid), len(invalid)) == (23, 17)
    for path in valid:
        assert lexrow("kmers", "-k5", path) == table(count(records_of(path), 5)), path
    for path in invalid:
        assert f"{path.name}': record " in lexrow.error("kmers", path)


def test_e_coli(lexrow, backend):
    require(E_COLI)
    printed = lexrow("kmers", "--backend", backend, E_COLI)
    digest = "337d655edb51f18cd059645198a58e9671678ca5fd7c5e5a682befaaf36c9ae4"
    assert hashlib.sha256(printed).hexdigest() == digest


@pytest.mark.parametrize("k", [21, 31, 32, 33, 64, 101])
def test_agrees_with_jellyfish(lexrow, backend, tmp_path, k):
    require(READS, "jellyfish")
    plain, database, histogram = (tmp_path / name for name in ["reads.fq", "db", "histogram"])
    plain.write_bytes(gzip.decompress(READS.read_bytes()))
    subprocess.check_call(["jellyfish", "count", "-C", f"-m{k}", "-s1M", "-o", database, plain])
    lines = subprocess.check_output(["jellyfish", "dump", "-ct", database]).splitlines(True)
    expected = b"".join(sorted(lines))
    for options in ["--threads=1"], ["--threads=5"], ["--threads=2", "-S4M"]:
        options += ["--backend", backend, "--histogram", histogram]
        assert lexrow("kmers", "-k", k, *options, READS) == expected
    assert histogram.read_bytes() == subprocess.check_output(["jellyfish", "histo", database])


@pytest.mark.parametrize("k", [31, 101])
def test_agrees_with_kmc(lexrow, tmp_path, k):
    require(LONG_READS, "kmc", "kmc_tools")
    uncapped = ["-ci1", "-cs4294967295", "-cx4294967295"]
    for command in (
        ["kmc", "-t1", "-m2", "-r", f"-k{k}", *uncapped, "-fq", LONG_READS, "db", "."],
        ["kmc_tools", "-t1", "transform", "db", "dump", "-s", "table"],
    ):
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    assert lexrow("kmers", "-k", k, LONG_READS) == (tmp_path / "table").read_bytes()


@pytest.mark.unsanitized
def test_long_kmers_in_many_passes_keep_near_the_memory_limit(lexrow):
    require(E_COLI)
    options = ["-k255", "-S16M", "--threads=2", "--backend=cpu", "-o/dev/null", "--histogram=-"]
    command = [
        sys.executable,
        "-c",
        PRINT_PEAK_KIB,
        *lexrow.command("kmers", *options, *[E_COLI] * 4),
    ]
    *spectrum, peak = subprocess.check_output(command).splitlines()
    assert sum(int(line.split()[1]) for line in spectrum) == 4_591_300
    assert int(peak) < 36 << 10
