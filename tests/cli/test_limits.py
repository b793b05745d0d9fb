"""Past a limit of docs/limits.md the command refuses at once, with little memory and CPU time."""

import gzip
import resource

import pytest

pytestmark = pytest.mark.unsanitized


def cap():
    resource.setrlimit(resource.RLIMIT_AS, (256 << 20, 256 << 20))
    resource.setrlimit(resource.RLIMIT_CPU, (5, 5))


CAPPED = {"preexec_fn": cap}
ON_THE_CPU = ["--backend=cpu", "--threads=2"]


def npy_header(shape, fortran=False):
    text = str({"descr": "<f8", "fortran_order": fortran, "shape": shape}).encode()
    return b"\x93NUMPY\x01\x00" + len(text).to_bytes(2, "little") + text


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"\x93NUMPY\x02\x00\xff\xff\xff\xff", "longer than 1 MiB"),
        (npy_header((1,) * 65), "over 64 dimensions"),
        (npy_header((2**30, 2**30)), "larger than any file"),
        (npy_header((2**64,)), "its shape holds"),
        (npy_header((2**50, 4)), "truncated"),
        (npy_header((2**50, 4), fortran=True), "truncated"),
        (npy_header((2, 2**40)), "a row of 8.0 TiB does not fit"),
        (npy_header((2**27,)), "a row of 1.0 GiB does not fit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_npy_header_that_claims_too_much(lexrow, tmp_path, data, cause):
    data += bytes(100)
    assert cause in lexrow.error("rows", *ON_THE_CPU, stdin=data, **CAPPED)
    assert cause in lexrow.error("rows", *ON_THE_CPU, stdin=gzip.compress(data), **CAPPED)
    (tmp_path / "in").write_bytes(data)
    message = lexrow.error("rows", *ON_THE_CPU, tmp_path / "in", **CAPPED)
    assert cause in message or "truncated" in message


@pytest.mark.parametrize("shape", [(2**55, 0), (0, 2**55)])
def test_huge_empty_array(lexrow, shape):
    result = lexrow("rows", *ON_THE_CPU, stdin=npy_header(shape), **CAPPED)
    assert str(shape).encode() in result


def test_gzip_trailer_that_claims_too_much(lexrow):
    data = gzip.compress(b">a\nACGT\n")[:-4] + b"\xff" * 4
    assert "corrupt" in lexrow.error("kmers", *ON_THE_CPU, stdin=data, **CAPPED)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("sort --threads=4097", "from 1 to 4096"),
        ("sort -S16E", "too large"),
        (f"sort --record-size={2**40 + 1}", "is above 2^40"),
        (f"sort --record-size={2**40}", "not a whole number of records"),
        ("sort --record-size=1000", "not a whole number of records"),
        (f"rows --top={2**64}", "not a whole number"),
        ("rows", "neither a .npy file nor text"),
        ("kmers -k256", "from 1 to 255"),
        ("kmers", "record 1"),
    ],
)
def test_a_huge_file_is_refused_unread(lexrow, tmp_path, arguments, cause):
    with open(tmp_path / "sparse", "wb") as file:
        file.truncate(2**36 + 1)
    assert cause in lexrow.error(*arguments.split(), *ON_THE_CPU, file.name, **CAPPED)


def test_a_line_longer_than_memory(lexrow):
    assert "out of host memory" in lexrow.error("sort", *ON_THE_CPU, "/dev/zero", **CAPPED)


@pytest.mark.parametrize(
    ("command", "given", "expected"),
    [
        ("sort", b"b\na\n", b"a\nb\n"),
        ("rows", b"2,1\n", b"1,2\n"),
        ("kmers -k2", b">a\nAAA\n", b"AA\t2\n"),
    ],
)
def test_a_huge_buffer_size_is_only_a_bound(lexrow, command, given, expected):
    assert lexrow(*command.split(), "-S15E", *ON_THE_CPU, stdin=given, **CAPPED) == expected
