"""What `lexrow kmers` reads besides plain reads, and what it refuses to overwrite."""

import gzip
import os
import random
import resource
import struct
import subprocess
import threading
import time
from pathlib import Path

import pytest
from test_compression import bgzf
from test_kmers import COMPLEMENT, READS, count, fasta, fastq, random_reads, require, table

BAM = READS.with_name("combined_reads.bam.gz")


def bam(records):
    """Each record is its flags, bases and qualities, and perhaps a name of one letter."""
    data = b"BAM\1" + struct.pack("<ii", 0, 0)
    for flags, bases, qualities, *name in records:
        codes = ["=ACMGRSVTWYHKDBN".index(base) for base in bases + "="]
        body = struct.pack("<iiBBHHHiiii", -1, -1, 2, 0, 4680, 0, flags, len(bases), -1, -1, 0)
        body += (name[0] if name else b"r") + b"\0"
        body += bytes(codes[i] << 4 | codes[i + 1] for i in range(0, len(bases), 2))
        data += struct.pack("<i", len(body) + len(bases)) + body + bytes(qualities)
    return data


@pytest.fixture(scope="module")
def with_bam(lexrow):
    if b"without htslib" in lexrow.run("kmers", stdin=bgzf(bam([]))).stderr:
        pytest.skip("this build has no htslib")


def with_qualities(reads):
    """Returns the qualities, and the reads with N for each base below 20."""
    source = random.Random(3)
    qualities = [source.choices([2, 19, 20, 41], [1, 1, 30, 30], k=len(read)) for read in reads]
    masked = [
        "".join("N" if q < 20 else base for base, q in zip(*pair, strict=True))
        for pair in zip(reads, qualities, strict=True)
    ]
    return qualities, masked


@pytest.mark.parametrize("width", [100, 7])
def test_quality(lexrow, tmp_path, width):
    def wrap(line):
        return "".join(line[i : i + width] + "\n" for i in range(0, len(line), width))

    reads = random_reads(300)
    qualities, masked = with_qualities(reads)
    text = "".join(
        f"@r\n{wrap(read)}+\n{wrap(''.join(chr(33 + q) for q in quality))}"
        for read, quality in zip(reads, qualities, strict=True)
    )
    (tmp_path / "reads").write_text(text * 20)
    printed = lexrow("kmers", "-k15", "--quality=20", "--threads=3", "-S4M", tmp_path / "reads")
    assert printed == table({kmer: 20 * n for kmer, n in count(masked, 15).items()})
    assert lexrow("kmers", "--quality=93", stdin=fasta(reads)) == table(count(reads, 31))


def test_bam_holds_the_reads_as_they_were_sequenced(lexrow, with_bam):
    reads = [read[: 100 - i % 2] for i, read in enumerate(random_reads(300))]
    qualities, masked = with_qualities(reads)
    records = [(4, "", []), (4, "ACGTTGCAAG", [255] * 10)]
    for i, (read, quality) in enumerate(zip(reads, qualities, strict=True)):
        other_strand = 16, read.translate(COMPLEMENT)[::-1], quality[::-1]
        records += [
            other_strand if i % 3 else (0, read, quality),
            (256 << 3 * (i % 2), read, quality),
        ]
    printed = lexrow("kmers", "-k9", "--forward", "--quality=20", stdin=bgzf(bam(records)))
    assert printed == table(count([*masked, "ACGTTGCAAG"], 9, canonical=False))


def test_phred_64(lexrow, with_bam):
    def kmers(quality, *options):
        text = f"@r\nAACCG\n+\n{quality}\n".encode()
        return lexrow.run("kmers", "-k4", "--quality=20", *options, stdin=text)

    assert b"looks like Phred+64" in kmers("Bhhhh").stderr
    assert kmers("Bhhhh", "--phred-offset=64").stdout == kmers("#hhhh").stdout == b"ACCG\t1\n"
    assert b"too low for Phred+64" in kmers("#IIII", "--phred-offset=64").stderr
    for same_either_way in kmers("Thhhh"), kmers("B~~~~"), kmers("Bhhhh", "--phred-offset=33"):
        assert same_either_way.stdout == b"AACC\t1\nACCG\t1\n"
    high = bgzf(bam([(4, "AACC", [33, 60, 60, 60])]))
    assert lexrow("kmers", "-k4", "--quality=20", stdin=high) == b"AACC\t1\n"


def test_filter_judges_the_mates_of_bam_together(lexrow, with_bam, tmp_path):
    def read(flags, bases, name):
        return flags, bases, [40] * 5, name

    lexrow("kmers", "-k5", "-o", tmp_path / "t.kff", stdin=b">a\nACGTA\n")
    hit, mate = read(77, "ACGTA", b"a"), read(141, "CCCCC", b"a")
    others = [read(77, "CCCCC", b"b"), read(4, "GGGGG", b"c")]
    arguments = "kmer-table", "filter", tmp_path / "t.kff", "-"
    printed = lexrow(*arguments, stdin=bgzf(bam([*others, mate, hit])))
    assert printed == b"@a/2\nCCCCC\n+\nIIIII\n@a/1\nACGTA\n+\nIIIII\n"
    assert "samtools collate" in lexrow.error(*arguments, stdin=bgzf(bam([hit, *others, mate])))


def test_damaged_bam(lexrow, with_bam):
    data = bam([(4, read, [30] * 100) for read in random_reads(3000)])
    assert "BAM record is truncated" in lexrow.error("kmers", stdin=bgzf(data[:-5]))
    assert "BAM header" in lexrow.error("kmers", stdin=bgzf(data[:6]))
    assert "stream is truncated" in lexrow.error("kmers", stdin=bgzf(data)[:-99])
    assert "stream is truncated" in lexrow.error("kmers", stdin=bgzf(data)[:-28])
    assert "samtools" in lexrow.error("kmers", stdin=b"CRAM\3\0")


@pytest.mark.parametrize("header", [b"@HD\tVN:1.6\n", b"@SQ\tSN:chr1\tLN:9\n"])
def test_sam_is_named(lexrow, header):
    assert "this is SAM" in lexrow.error("kmers", stdin=header)


def test_a_wrong_name_is_found_before_any_file_is_read(lexrow, tmp_path):
    message = lexrow.error("kmers", "--threads=1", "-", tmp_path / "absent", stdin=b"damaged")
    assert "cannot open" in message


def test_real_bam(lexrow, with_bam):
    require(BAM)
    assert lexrow("kmers", stdin=gzip.decompress(BAM.read_bytes())).count(b"\n") == 374_381


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_files_from(lexrow, tmp_path, encoding):
    (tmp_path / "a b").write_bytes(b">a\nAAA\n")
    (tmp_path / "c").write_bytes(b">c\nACC\n")
    (tmp_path / "list").write_bytes("a b\r\n\r\nc".encode(encoding))
    options = {"cwd": tmp_path, "stdin": b">unread\nGGG\n"}
    assert lexrow("kmers", "-k3", "--files-from=list", **options) == b"AAA\t1\nACC\t1\n"
    assert lexrow("kmers", "-k3", "--files-from=list", "c", **options) == b"AAA\t1\nACC\t2\n"
    assert "names no file" in lexrow.error("kmers", "--files-from=-", stdin=b"\n")
    assert "the input" in lexrow.error("kmers", "--files-from=list", "-o", "list", **options)


def test_line_ends_and_titles_of_other_tools(lexrow):
    reads = random_reads(2000)
    expected = table(count(reads, 31))
    for spell in fasta, fastq:
        assert lexrow("kmers", "-S1M", stdin=spell(reads).replace(b"\n", b"\r")) == expected
    assert lexrow("kmers", "-k4", stdin=b"@r1 merged_4_2\nACGT\n+r1\nIIII\n") == b"ACGT\t1\n"


@pytest.mark.parametrize("text", [b"", b"\n\n", gzip.compress(b"")], ids=len)
def test_no_record_gets_a_warning(lexrow, text):
    result = lexrow.run("kmers", stdin=text)
    assert (result.returncode, result.stdout) == (0, b"")
    assert b"warning: standard input holds no record" in result.stderr


@pytest.mark.parametrize("option", ["--histogram", "-o"])
@pytest.mark.parametrize(
    "data",
    [
        gzip.compress(b"@r\nACGT\n+\nIIII\n"),
        gzip.compress(fastq(random_reads(2000)))[:-50],
        "\r\n>a\r\nAC\r\n".encode("utf-16"),
        bgzf(bam([])),
    ],
    ids=len,
)
def test_no_output_replaces_sequences(lexrow, tmp_path, option, data):
    (tmp_path / "r_1.fq.gz").write_bytes(data)
    (tmp_path / "r_2.fq").write_bytes(b">a\nACGT\n")
    assert "holds sequences" in lexrow.error("kmers", option, "r_1.fq.gz", "r_2.fq", cwd=tmp_path)
    assert (tmp_path / "r_1.fq.gz").read_bytes() == data


@pytest.mark.parametrize("option", ["--histogram", "-o"])
def test_no_output_replaces_an_input(lexrow, tmp_path, option):
    (tmp_path / "empty").write_bytes(b"\n")
    os.link(tmp_path / "empty", tmp_path / "link")
    assert "the input" in lexrow.error("kmers", option, "link", "empty", cwd=tmp_path)
    (tmp_path / "r.FQ").write_bytes(b"@r\nAC\n+\nII\n")
    assert "will not replace" in lexrow.error("kmers", "r.FQ", option, "r.FQ", cwd=tmp_path)


def test_only_the_histogram_with_and_without_a_cap(lexrow):
    text = b">a\n" + b"A" * 20_001 + b"CC"
    options = ["-k2", "--format=none", "--histogram=-"]
    assert lexrow("kmers", *options, stdin=text) == b"1 2\n20000 1\n"
    assert lexrow("kmers", *options, "--histogram-max=10000", stdin=text) == b"1 2\n10001 1\n"


@pytest.mark.parametrize("threads", [1, 2, 4])
def test_one_writer_may_fill_many_pipes_unevenly(lexrow, tmp_path, threads):
    paths = [tmp_path / name for name in "123"]
    for path in paths:
        os.mkfifo(path)

    def write():
        with paths[0].open("wb") as first, paths[1].open("wb") as second:
            paths[2].write_bytes(b">g\nGAA\n")
            first.write(b">a\nAAA\n" * 1_000_000)
            second.write(b">c\nCCC\n")

    threading.Thread(target=write, daemon=True).start()
    printed = lexrow("kmers", "-k3", "--threads", threads, "-S4M", *paths)
    assert printed == b"AAA\t1000000\nCCC\t1\nGAA\t1\n"


def test_threads_are_as_many_as_asked_for(lexrow):
    command = lexrow.command("kmers", "--backend=cpu", "--threads=8")
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write(b">a\n" + "".join(random.Random(1).choices("ACGT", k=10**6)).encode())
        process.stdin.close()
        process.stdout.read(1)  # It now waits to write the rest.
        time.sleep(0.05)
        threads = list(Path(f"/proc/{process.pid}/task").iterdir())
        assert len(threads) == 8 + 1  # One feeds the pipe.
        process.kill()


def test_a_table_that_outruns_the_queue_of_a_pipe_arrives_whole(lexrow, tmp_path):
    text = b">a\n" + "".join(random.Random(2).choices("ACGT", k=400_000)).encode()
    lexrow("kmers", "-o", tmp_path / "table", stdin=text)
    assert lexrow("kmers", "--threads=3", "-S48M", stdin=text) == (tmp_path / "table").read_bytes()


def test_temporary_files_take_under_a_byte_for_each_base(lexrow, backend, tmp_path):
    """A file cannot outgrow RLIMIT_FSIZE, and the reads have one file."""
    source = random.Random(4)
    text = b">a\n" + source.randbytes(4_000_000).translate(b"ACGT" * 64)

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(text) // 2,) * 2)

    options = ["kmers", "--backend", backend, "--min-count=2", "-k15", "--histogram=/dev/stderr"]
    limited = lexrow.run(*options, "-S3M", "-T", tmp_path, stdin=text, preexec_fn=limit_file_size)
    whole = lexrow.run(*options, stdin=text)
    assert (limited.returncode, limited.stdout, limited.stderr) == (0, whole.stdout, whole.stderr)
    assert "temporary file" in lexrow.error(*options, "-S3M", "-T", tmp_path / "no", stdin=text)
