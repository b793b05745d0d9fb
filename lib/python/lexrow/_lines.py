"""Sorting files of lines, as `lexrow sort` does."""

import operator
import os
import re
from collections.abc import Iterable
from typing import Any

from lexrow import _native
from lexrow._context import Context, default_context
from lexrow._files import Path, native_path, reading

_INTEGER_TYPES = ("uint-be", "uint-le", "int-be", "int-le")

# The library's messages name its own options, in backticks.
_ARGUMENTS = {
    "column": "by",
    "fields": "keys",
    "is_list": "key_list",
    "merge_lines": "merge",
    "output = counts": "count",
    "output = frequencies": "frequent",
    "output = order": "order",
    "quotes = false": "quotes=False",
    "quotes = true": "quotes=True",
}


def sort_file(
    inputs: Path | Iterable[Path],
    output: Path,
    *,
    by: str | Iterable[str] = (),
    keys: str | Iterable[str] = (),
    modifiers: str = "",
    descending: bool = False,
    stable: bool = False,
    locale: str | None = None,
    date_format: str | None = None,
    shuffle: bool = False,
    seed: int | None = None,
    unique: bool = False,
    input_order: bool = False,
    count: bool = False,
    frequent: bool = False,
    order: bool = False,
    top: int | None = None,
    tab_counts: bool = False,
    only_in: Path | Iterable[Path] = (),
    not_in: Path | Iterable[Path] = (),
    key_list: bool = False,
    min_count: int | None = None,
    max_count: int | None = None,
    merge: bool = False,
    csv: bool = False,
    jsonl: bool = False,
    counted: bool = False,
    separator: str | None = None,
    decimal_mark: str | None = None,
    quotes: bool | None = None,
    header: int | None = None,
    comments: str | None = None,
    zero_terminated: bool = False,
    record_size: int | None = None,
    key_bytes: Iterable[tuple[int, int] | tuple[int, int, str]] = (),
    compress_runs: bool = False,
    context: Context | None = None,
) -> None:
    """Sorts the lines, CSV records or JSON Lines of files, which may be larger than memory.

    An argument that is not listed here is the option of `lexrow sort` that has its name.

    Args:
        inputs: One or more files. A suffix such as .gz or .zst names the compression.
        output: It changes only when all has gone well, so it may be one of the inputs.
        by: Keys by column name or JSON path, such as "price:nr".
        keys: Keys by position, as -k takes them, such as "2,2n". They follow those of `by`.
        modifiers: Letters such as "fV", for the keys that have none.
        key_bytes: Each is an offset, a length, and perhaps a type such as "int-le".
        compress_runs: Compresses temporary files, which is the default for a compressed input.
        context: Replaces `default_context`. Past its memory limit, the sort spills to disk.
    """
    given = locals()
    options: dict[str, Any] = {}
    if bool(count) + bool(frequent) + bool(order) > 1:
        raise ValueError("options `count`, `frequent` and `order` are incompatible")
    for name, annotation in sort_file.__annotations__.items():
        value = given.get(name)
        if annotation in (bool, bool | None):
            options[name] = None if value is None and annotation is not bool else bool(value)
        elif annotation == int | None:
            options[name] = None if value is None else _whole_number(name, value)
        elif annotation in (str, str | None):
            options[name] = None if value is None else os.fsencode(value)
    for name in "separator", "decimal_mark":
        if options[name] is not None and len(options[name]) != 1:
            raise ValueError(f"{name} must be a single byte, not {given[name]!r}")
    options |= {name: list(map(os.fsencode, _listed(given[name]))) for name in ("by", "keys")}
    options |= {
        name: list(map(native_path, _listed(given[name]))) for name in ("only_in", "not_in")
    }
    options["key_bytes"] = [_byte_key(*key) for key in key_bytes]
    if key_list and not options["only_in"] + options["not_in"]:
        raise ValueError("`key_list` needs `only_in` or `not_in`")
    paths = list(map(native_path, _listed(inputs)))
    if not paths:
        raise ValueError("inputs must name at least one file")
    try:
        with (context or default_context)._borrow() as native:
            target = native_path(output)
            read = map(os.fsdecode, paths + options["only_in"] + options["not_in"])
            reading(native, read, lambda: _native.sort_file(native, paths, target, options))
    except ValueError as error:
        error.args = (re.sub(r"(?<=`)[a-z_]+( = \S+?)?(?=`)", _in_python, str(error)),)
        raise


def _listed(items: Any) -> list[Any]:
    return [items] if isinstance(items, str | bytes | os.PathLike) else list(items)


def _whole_number(name: str, value: Any) -> int:
    number = operator.index(value)
    if not 0 <= number < 2**64:
        raise ValueError(f"{name} must be from 0 to 2**64 - 1, not {number}")
    return number


def _byte_key(offset: int, length: int, kind: str = "uint-be") -> tuple[int, int, bool, bool]:
    if kind not in _INTEGER_TYPES:
        raise ValueError(f"the type of a key must be one of {_INTEGER_TYPES}, not {kind!r}")
    offset, length = _whole_number("an offset", offset), _whole_number("a length", length)
    return offset, length, kind.startswith("int"), kind.endswith("le")


def _in_python(option: re.Match[str]) -> str:
    name, _, value = option[0].partition(" = ")
    if option[0] in _ARGUMENTS or not value:
        return _ARGUMENTS.get(option[0], name)
    return f"{name}={value if value.isdigit() else repr(value)}"
