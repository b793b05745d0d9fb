"""Nothing is lost when a file is replaced, the command is killed or an input changes."""

import os
import stat
import struct
import subprocess

import pytest

ACL = "system.posix_acl_access"


def acl(user):
    """Lets that user read and write, and gives the file's group nothing."""
    entries = [(1, 6, -1), (2, 6, user), (4, 0, -1), (16, 6, -1), (32, 0, -1)]
    return struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)


def set_attribute(path, name, value):
    try:
        os.setxattr(path, name, value)
    except OSError as error:
        pytest.skip(f"the file system refuses {name}: {error}")


def describe(path):
    attributes = {name: os.getxattr(path, name) for name in os.listxattr(path)}
    return stat.S_IMODE(path.stat().st_mode), attributes


@pytest.mark.parametrize("has_acl", [True, False])
def test_a_replaced_file_keeps_its_permissions_and_attributes(lexrow, tmp_path, has_acl):
    path = tmp_path / "file"
    path.write_bytes(b"b\na\n")
    path.chmod(0o640)
    set_attribute(path, "user.origin", b"lab")
    if has_acl:
        set_attribute(path, ACL, acl(1234))
    set_attribute(tmp_path, "system.posix_acl_default", acl(4321))
    before = describe(path)
    lexrow("sort", path, "-o", path)
    assert (path.read_bytes(), describe(path)) == (b"a\nb\n", before)


@pytest.mark.unsanitized
def test_a_whole_copy_outlives_a_kill_at_any_write(lexrow, shim, tmp_path):
    lines = [b"%06d\n" % number for number in range(30_000)]
    old, new = b"".join(reversed(lines)), b"".join(lines)
    mixed = 0
    for call in range(100):
        folder = tmp_path / str(call)
        folder.mkdir()
        (folder / "one").write_bytes(old)
        os.link(folder / "one", folder / "two")
        kill = {"FAIL_KIND": "kill", "FAIL_FIRST": str(call), "FAIL_LAST": str(call)}
        environment = {**kill, "LD_PRELOAD": str(shim)}
        result = lexrow.run("sort", "one", "-o", "one", cwd=folder, env=environment)
        assert {old, new} & {path.read_bytes() for path in folder.iterdir()}
        mixed += (folder / "two").read_bytes() not in (old, new)
        if result.returncode == 0:
            break
    assert mixed > 0
    assert sorted(path.name for path in folder.iterdir()) == ["one", "two"]


@pytest.mark.unsanitized
@pytest.mark.parametrize("input_name", ["file", "-"])
def test_a_result_is_synced_before_it_replaces_an_input(lexrow, shim, tmp_path, input_name):
    path = tmp_path / "file"
    path.write_bytes(b"b\na\n")
    environment = {"FAIL_KIND": "sync", "FAIL_FIRST": "0", "FAIL_LAST": "9", "LD_PRELOAD": shim}
    with path.open("rb") as file:
        options = {"stdin": file, "cwd": tmp_path, "env": environment}
        assert "Input/output error" in lexrow.error("sort", input_name, "-o", path, **options)
    assert path.read_bytes() == b"b\na\n"


@pytest.mark.parametrize(
    ("arguments", "line"),
    [
        ("sort -S100K", b"1,2\n"),
        ("sort -m", b"1,2\n"),
        ("rows", b"1,2\n"),
        ("kmers", b">\nA\n"),
    ],
)
@pytest.mark.unsanitized
def test_an_input_that_shrinks_is_an_error(lexrow, shim, tmp_path, arguments, line):
    """The shim cuts the file in half before the second read."""
    path = tmp_path / "in"
    path.write_bytes(line * 50_000)
    cut = {"FAIL_KIND": "shrink", "FAIL_FIRST": "1", "FAIL_LAST": "1", "LD_PRELOAD": str(shim)}
    assert "shrank" in lexrow.error(*arguments.split(), path, env=cut, stdout=subprocess.DEVNULL)
