"""What `lexrow sort` does beyond GNU sort, its messages, and its limits."""

import gzip
import random
import resource
import subprocess
import sys

import pytest

IN_MEMORY_AND_SPILLING = pytest.mark.parametrize("memory", ["1G", "20K"])


def lines(items):
    return b"".join(b"%d\n" % item if isinstance(item, int) else item + b"\n" for item in items)


def random_words(count, width, alphabet=b"ab\0\xff"):
    rng = random.Random(count)
    return [bytes(rng.choices(alphabet, k=width)) for _ in range(count)]


@pytest.mark.parametrize(
    ("arguments", "given", "expected"),
    [
        ("", b"", b""),
        ("", b"b\na", b"a\nb\n"),
        ("", b"a\0\na\na\t\n", b"a\na\0\na\t\n"),
        ("", b"b\r\nB\r\na\r\n", b"B\r\na\r\nb\r\n"),
        ("", b"\xef\xbb\xbfa\r\nb\r\n", b"b\r\n\xef\xbb\xbfa\r\n"),
        ("", b"\xff\xfeb\0\n\0a\0\n\0", b"\0\n\0a\0\n\xff\xfeb\0\n"),
        ("-k2", b"x a\ny  b\n", b"y  b\nx a\n"),
        ("-k2", b"x\ra\nw\rb\n", b"w\rb\nx\ra\n"),
        ("-n -k1.2", b"19\n21\n", b"21\n19\n"),
        ("-n", b"+5\n1e3\n2\n-0\n", b"+5\n-0\n1e3\n2\n"),
        ("-r -k1,1n", b"2 a\n1 a\n1 b\n", b"1 b\n1 a\n2 a\n"),
        ("-ru -k1,1", b"a 1\nb 1\na 2\nb 2\n", b"b 1\na 1\n"),
        ("-g", b"1\n-nan\n-inf\nnan\nx\n", b"x\nnan\n-nan\n-inf\n1\n"),
        ("-r -r -t= -k2", b"b=1\na=2\n", b"a=2\nb=1\n"),
        ("--parallel=99999", b"b\na\n", b"a\nb\n"),
        ("--sort=hum --rev", b"2K\n1M\n", b"1M\n2K\n"),
        ("-k99999999999999999999999", b"b\na\n", b"a\nb\n"),
        ("-m - -", b"a\nb\n", b"a\nb\n"),
        ("--count", b"b\na\nb\n", b"      1 a\n      2 b\n"),
        ("--header 1", b"name\nb\na", b"name\na\nb\n"),
        ("--header 5", b"b\na", b"b\na\n"),
        ("--header 1 --count", b"z\na\na\n", b"z\n      2 a\n"),
        ("--header 1 --order", b"z\nb\na\n", b"0\n2\n1\n"),
        ("--header 1 -m", b"z\na\nb\n", b"z\na\nb\n"),
        ("--header 1 -c", b"z\na\nb\n", b""),
        ("--order -z", b"b\0a\0", b"1\n0\n"),
        ("--batch-size=2 --compress-program=none-such", b"b\na\n", b"a\nb\n"),
        ("--locale C", b"a\nB\n", b"B\na\n"),
        ("--comments #", b"#z\n#a\nb\n#c\n!\n", b"#z\n#a\n!\n#c\nb\n"),
        ("--comments #", b"#z\n#a", b"#z\n#a\n"),
        ("--comments # -r", b"\xef\xbb\xbf#z\r\na\r\nb\r\n", b"\xef\xbb\xbf#z\r\nb\r\na\r\n"),
        ("--comments ## --header 1", b"##z\n#h\nb\n!\n", b"##z\n#h\n!\nb\n"),
        ("--comments # --order", b"#z\nb\na\n", b"0\n2\n1\n"),
        ("--comments # -c", b"#z\n#a\n!\n", b""),
        ("--header 1 --top 1", b"z\nb\na\n", b"z\na\n"),
        ("--header 1 --top 0", b"z\nb\na\n", b"z\n"),
        ("--record-size 2 --top 1 --header 1", b"zzb1a2", b"zza2"),
        ("--frequent -k3b,3 -k1,1", b"a b c\na x c\n", b"      2 c a\n"),
        ("--frequent -f", b"b\na\nB\n", b"      2 b\n      1 a\n"),
        ("--record-size 2", b"b\na\0", b"a\0b\n"),
    ],
)
def test_example(lexrow, arguments, given, expected):
    assert lexrow("sort", *arguments.split(), stdin=given) == expected


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("-nR", "the modifiers n and R are incompatible"),
        ("--batch-size=1", "'1' is not a whole number"),
        ("--files0-from=- a", "'a' is one too many"),
        ("--record-size 2 --key-bytes 0,2,le", "'le' is not uint-be"),
        ("--no-quotes", "--no-quotes needs --csv"),
        ("+1 -2", "obsolete +POS syntax"),
        ("-k0", "invalid key '0': fields count from 1"),
        ("-k1,2x", "'x' is not a modifier"),
        ("-t ab", "'ab' is not a single byte"),
        ("-t, -t:", "only one"),
        ("-nM", "M and n are incompatible"),
        ("-S 1X", "'1X' is not a size"),
        ("-S 99999999E", "too large"),
        ("--threads 0", "'0' is not a whole number from 1 to 4096"),
        ("--backend tpu", "'tpu' is not auto, cpu or cuda"),
        ("--devices 0,", "'' is not a whole number"),
        ("--header -1", "'-1' is not a whole number"),
        ("--unheard-of", "'--unheard-of'"),
        ("--order --count", "incompatible"),
        ("--order -m", "incompatible"),
        ("--key-bytes 0,1", "needs --record-size"),
        ("--record-size 4 --key-bytes 2,3", "ends at byte 5 of a record of 4"),
        ("--record-size 4 -n", "--record-size and -n are incompatible"),
        ("--record-size 4", "10 bytes are not a whole number of records of 4 bytes: record 3 has"),
        ("--locale xx_XX", "the locale 'xx_XX' is not installed"),
        ("--input-order", "--input-order needs -u"),
        ("--input-order -ur", "--input-order and -r are incompatible"),
        ("--input-order -um", "--input-order and -m are incompatible"),
        ("--frequent -u", "--frequent and -u are incompatible"),
        ("--frequent --count", "--count, --frequent and --order are incompatible"),
        ("--top 1 -c", "-c and --top are incompatible"),
        ("--csv -z", "--csv and -z are incompatible"),
        ("--by a --header 0", "--by and --header 0 are incompatible"),
        ("--record-size 2 --comments a", "--record-size and --comments are incompatible"),
        ("--decimal ,", "--decimal needs --csv"),
        ("-c - -", "-c checks one file"),
        ("no-such-file", "cannot read 'no-such-file': No such file"),
        (".", "cannot read '.': Is a directory"),
    ],
)
def test_refusal_names_the_cause(lexrow, arguments, message):
    assert message in lexrow.error("sort", *arguments.split(), stdin=b"0123456789")


def test_help_shows_defaults_and_the_byte_order(lexrow):
    text = " ".join(lexrow("sort", "--help").decode().split())
    assert "by bytes, whatever the locale" in text
    assert "(default: half of the usable memory)" in text


@pytest.mark.parametrize("option", ["-c", "-C", "--check", "--check=quiet"])
def test_check_takes_a_file(lexrow, tmp_path, option):
    (tmp_path / "file").write_bytes(b"b\na\n")
    result = lexrow.run("sort", option, "file", cwd=tmp_path)
    message = b"lexrow: file:2: disorder: a\n" if option in {"-c", "--check"} else b""
    assert (result.returncode, result.stderr) == (1, message)


@IN_MEMORY_AND_SPILLING
@pytest.mark.parametrize("flags", ["", "-r", "-u", "-ru"])
def test_order_is_the_stable_permutation(lexrow, memory, flags):
    words = random_words(5000, 5)
    order = sorted(range(len(words)), key=words.__getitem__, reverse="r" in flags)
    if "u" in flags:
        order = list({words[i]: i for i in reversed(order)}.values())[::-1]
    arguments = ["sort", "--order", "-S", memory, *flags.split()]
    assert lexrow(*arguments, stdin=lines(words)) == lines(order)
    assert lexrow(*arguments, "--record-size", 5, stdin=b"".join(words)) == lines(order)


@IN_MEMORY_AND_SPILLING
def test_records_sort_by_their_key_bytes(lexrow, memory):
    records = random_words(4000, 7, b"\0\n\x01z")

    def run(*arguments):
        return lexrow("sort", "--record-size=7", "-S", memory, *arguments, stdin=b"".join(records))

    def expected(key, reverse=False):
        return b"".join(sorted(records, key=key, reverse=reverse))

    assert run("--key-bytes=2,3") == expected(lambda r: (r[2:5], r))
    assert run("--key-bytes=0,3") == expected(lambda r: r)
    assert run("--key-bytes=0,3", "-s") == expected(lambda r: r[:3])
    assert run("--key-bytes=6,1", "--key-bytes=1,2", "-sr") == expected(
        lambda r: (r[6], r[1:3]), reverse=True
    )


@IN_MEMORY_AND_SPILLING
@pytest.mark.parametrize("kind", ["uint-be", "uint-le", "int-be", "int-le"])
@pytest.mark.parametrize("offset", [0, 2])
def test_records_sort_by_an_integer(lexrow, memory, kind, offset):
    records = random_words(2000, 7, b"\0\x01\x7f\x80\xff")
    order = "little" if kind.endswith("le") else "big"

    def key(record):
        return int.from_bytes(record[offset : offset + 3], order, signed=kind[0] == "i"), record

    arguments = ["sort", "--record-size=7", f"--key-bytes={offset},3,{kind}", "-S", memory]
    assert lexrow(*arguments, stdin=b"".join(records)) == b"".join(sorted(records, key=key))


@pytest.mark.parametrize("width", [1, 33])
def test_records_on_each_back_end(lexrow, backend, width):
    records = random_words(20_000, width)
    result = lexrow("sort", "--backend", backend, "--record-size", width, stdin=b"".join(records))
    assert result == b"".join(sorted(records))


def test_each_file_ends_its_own_last_line_and_record(lexrow, tmp_path):
    for name, text in {"1": b"c\nb", "2": b"", "3": b"a"}.items():
        (tmp_path / name).write_bytes(text)
    assert lexrow("sort", "1", "2", "-", "3", stdin=b"d", cwd=tmp_path) == b"a\nb\nc\nd\n"
    assert "'1': 3 bytes" in lexrow.error("sort", "--record-size=2", "1", "3", cwd=tmp_path)


@pytest.mark.parametrize("task", [[], ["-m"]])
def test_each_file_has_its_own_comments(lexrow, tmp_path, task):
    (tmp_path / "1").write_bytes(b"#z\n!b\n")
    (tmp_path / "2").write_bytes(b"#y\n!a\n")
    assert lexrow("sort", *task, "--comments=#", "1", "2", cwd=tmp_path) == b"#z\n#y\n!a\n!b\n"
    assert lexrow("sort", "--order", "--comments=#", "1", "2", cwd=tmp_path) == lines([0, 2, 3, 1])


@pytest.mark.parametrize("task", [[], ["-m"]])
def test_what_later_files_repeat_is_written_once(lexrow, tmp_path, task):
    files = {"1": b"##a\n#CHROM\nh\ny\n", "2": b"##a\r\n##b\n#CHROM\nh\r\nx\n", "3": b"w\nz\n"}
    for name, text in files.items():
        (tmp_path / name).write_bytes(text)
    arguments = ["sort", "--comments=#", "--header=1", *files]
    assert lexrow(*arguments, *task, cwd=tmp_path) == b"##a\n##b\n#CHROM\nh\nw\nx\ny\nz\n"
    assert lexrow(*arguments, "--order", cwd=tmp_path) == lines([0, 4, 1, 2, 6, 5, 3, 7])


def test_many_files_and_names_from_a_file(lexrow, tmp_path):
    (tmp_path / "a\nb").write_bytes(b"2\n")
    (tmp_path / "c").write_bytes(b"1\n")
    many = ["c", "--key=1", "-k", "1"] * 99
    assert lexrow("sort", *many, "--", "a\nb", cwd=tmp_path) == b"1\n" * 99 + b"2\n"
    assert lexrow("sort", "--files0-from=-", stdin=b"a\nb\0c", cwd=tmp_path) == b"1\n2\n"
    for names, message in [(b"", "names no file"), (b"c\0\0", "is empty"), (b"-", "holds the")]:
        assert message in lexrow.error("sort", "--files0-from=-", stdin=names, cwd=tmp_path)


@pytest.mark.parametrize("arguments", ["in.gz", "in --compress-program=gzip", "in.gz --order"])
def test_runs_of_a_compressed_input_are_compressed(lexrow, tmp_path, arguments):
    words = [
        b"GET /index.html HTTP/1.1 200 Mozilla/5.0 (X11) " + w for w in random_words(60_000, 8)
    ]
    (tmp_path / "in").write_bytes(lines(words))
    (tmp_path / "in.gz").write_bytes(gzip.compress(lines(words), 1))

    def limit_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(lines(words)) // 3,) * 2)

    options = {"cwd": tmp_path, "preexec_fn": limit_size}
    order = sorted(range(len(words)), key=words.__getitem__)
    expected = lines(order if "order" in arguments else sorted(words))
    assert lexrow("sort", "-S300K", *arguments.split(), **options) == expected
    assert "too large" in lexrow.error("sort", "-S300K", "in", **options)


@pytest.mark.parametrize("mode", ["ab", "r+b"])
def test_merge_into_one_of_its_inputs(lexrow, tmp_path, mode):
    words = sorted(random_words(20_000, 6))
    path = tmp_path / "a"
    path.write_bytes(lines(words))

    def limit_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20))

    with path.open(mode) as output:
        lexrow("sort", "-m", "-S50K", path, path, stdout=output, preexec_fn=limit_size)
    assert path.read_bytes() == lines(words * (mode == "ab") + sorted(words * 2))


def test_header_longer_than_memory(lexrow):
    words = random_words(30_000, 6)
    result = lexrow("sort", "--header=20000", "-S20K", stdin=lines(words))
    assert result == lines(words[:20_000] + sorted(words[20_000:]))


def test_count_wider_than_its_column(lexrow):
    assert lexrow("sort", "--count", "-S50M", stdin=b"\n" * 10_000_001) == b"10000001 \n"


@pytest.mark.parametrize("arguments", ["", "-k1,1", "-S100K", "-k1,1 -S100K"])
def test_long_lines_among_short_ones(lexrow, arguments):
    words = random_words(20_000, 4, b"abc") + [b"b" * 3_000_000 + b"%d" % i for i in range(4)]
    random.Random(1).shuffle(words)
    assert lexrow("sort", *arguments.split(), stdin=lines(words)) == lines(sorted(words))


def test_more_files_and_runs_than_descriptors(lexrow, tmp_path):
    words = random_words(6000, 8)
    paths = [tmp_path / str(i) for i in range(150)]
    for i, path in enumerate(paths):
        path.write_bytes(lines(sorted(words[i :: len(paths)])))

    def limit_files():
        resource.setrlimit(resource.RLIMIT_NOFILE, (16, 16))

    for arguments in [["-m"], ["-S1b"], ["-m", "-S1b"]]:
        lexrow("sort", *arguments, *paths, "-o", tmp_path / "out", preexec_fn=limit_files)
        assert (tmp_path / "out").read_bytes() == lines(sorted(words))


# A child's peak starts at its parent's, so a small process stands between it and pytest.
PRINT_PEAK_KIB = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


def peak_mib(lexrow, folder, *arguments):
    command = lexrow.command("sort", "--backend=cpu", *arguments, "in", "-o", "in")
    peak = subprocess.check_output([sys.executable, "-c", PRINT_PEAK_KIB, *command], cwd=folder)
    return int(peak) / 1024


@pytest.mark.unsanitized
@pytest.mark.parametrize("arguments", ["", "--frequent", "-k1,1V -k2n", "--count --threads=16"])
def test_peak_memory_follows_the_limit(lexrow, tmp_path, arguments):
    short_lines = lines(random_words(10_000, 4, b"abcdefgh12")) * 150
    long_lines = lines(random_words(50, 20_000, b"abcdefghijklmnopqrstuvwxyz")) * 70
    (tmp_path / "in").write_bytes(short_lines + long_lines)
    assert peak_mib(lexrow, tmp_path, "-S32M", *arguments.split()) < 1.25 * 32 + 32


@pytest.mark.unsanitized
@pytest.mark.parametrize(("arguments", "copies"), [("-u", 4), ("-k1,1", 16)])
@pytest.mark.parametrize("threads", ["--threads=2", "--threads=64"])
def test_peak_memory_with_lines_longer_than_the_limit(lexrow, tmp_path, arguments, copies, threads):
    (tmp_path / "in").write_bytes(lines(b"%d" % (i * 3 % 5) * (8 << 20) for i in range(5)))
    assert peak_mib(lexrow, tmp_path, "-S4M", threads, arguments) < 1.25 * 4 + 32 + copies * 8


@pytest.mark.unsanitized
def test_peak_memory_with_many_open_ended_keys(lexrow, tmp_path):
    (tmp_path / "in").write_bytes(lines(random_words(100, 600, b"abcd ")) * 30)
    keys = [f"-k{field}" for field in range(100, 0, -1)]
    assert peak_mib(lexrow, tmp_path, "-S32M", *keys) < 1.25 * 32 + 32


@pytest.mark.unsanitized
@pytest.mark.parametrize(
    ("arguments", "mib"),
    [("-k1.9,1.12", 100), ("--top 9", 32), ("--top 9 --count", 32), ("--frequent -k1.1,1.4", 32)],
)
def test_peak_memory_for_a_file_of_60_mib(lexrow, tmp_path, arguments, mib):
    (tmp_path / "in").write_bytes(lines(random_words(240, 1023)) * 256)
    assert peak_mib(lexrow, tmp_path, "--threads=2", *arguments.split()) < mib


@pytest.mark.unsanitized
@pytest.mark.parametrize("mib", [200, 500, 1000])
def test_sixteen_threads_in_a_small_address_space(lexrow, mib):
    def limit_memory():
        resource.setrlimit(resource.RLIMIT_AS, (mib << 20, mib << 20))

    words = random_words(20_000, 12, b"abcdefgh")
    arguments = ["sort", "--backend=cpu", "--threads=16", "-k1.2"]
    result = lexrow(*arguments, stdin=lines(words) * 100, preexec_fn=limit_memory)
    assert result == b"".join(lines([w]) * 100 for w in sorted(words, key=lambda w: (w[1:], w)))


@pytest.mark.unsanitized
def test_default_memory_follows_the_address_space_limit(lexrow):
    def limit_memory():
        resource.setrlimit(resource.RLIMIT_AS, (300 << 20, 300 << 20))

    arguments = ["sort", "--backend=cpu", "--threads=2", "--verbose"]
    result = lexrow.run(*arguments, stdin=b"b\na\n" * 3_000_000, preexec_fn=limit_memory)
    assert result.stdout == b"a\n" * 3_000_000 + b"b\n" * 3_000_000
    assert b"merging" in result.stderr
