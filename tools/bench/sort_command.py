"""`lexrow sort` beside GNU sort, DuckDB, Polars and awk. All get the same number of threads."""

import shlex
import sys
from collections.abc import Callable
from typing import Any

from measuring import Bench, same_files, shell


def gnu_sort(bench: Bench, arguments: str, memory: str = "4G") -> tuple[str, str]:
    return "GNU sort", f"sort --parallel={len(bench.cores)} -S {memory} {arguments}"


def duckdb(bench: Bench, query: str, options: str) -> tuple[str, str]:
    sql = f"SET threads = {len(bench.cores)}; COPY ({query}) TO 'expected' ({options})"
    return "DuckDB", f"duckdb -c {shlex.quote(sql)}"


def same_but_for_ties(read: str, keys: Callable[[Any], Any]) -> Callable[[], bool]:
    """DuckDB orders ties its own way, so this compares the keys in order and the rows in any."""

    def summary(path: str) -> tuple[int, Any]:
        import polars

        table = getattr(polars, read)(path)
        return table.hash_rows().sum(), keys(table)

    def check() -> bool:
        ours, theirs = summary("actual"), summary("expected")
        return ours[0] == theirs[0] and bool(ours[1].equals(theirs[1]))

    return check


def on_all_cores(bench: Bench) -> None:
    def race(job: str, file: str, options: str, peer: tuple[str, str], check: Any) -> None:
        command = f"lexrow sort {options} {file} -o actual"
        bench.race_commands({f"sort/{job}": command}, peer, check, file)

    command = "lexrow sort letters.txt -o actual"
    bench.race_commands(
        {
            "sort/20M lines of 31 letters": command,
            "sort/The same with `--backend cuda`": f"{command} --backend cuda",
        },
        gnu_sort(bench, "letters.txt -o expected"),
        same_files,
        "letters.txt",
    )
    query = (
        "SELECT count(*) AS count, city FROM 'orders.csv' GROUP BY 2 ORDER BY 1 DESC, 2 LIMIT 20"
    )
    race(
        "CSV, the 20 commonest values of a column",
        "orders.csv",
        "--by city --frequent --top 20",
        duckdb(bench, query, "FORMAT csv"),
        same_files,
    )
    for job, file in ("CSV by two columns", "orders.csv"), ("The same, gzipped", "orders.csv.gz"):
        race(
            job,
            file,
            "--by city --by price:nr",
            duckdb(bench, f"FROM '{file}' ORDER BY city, price DESC", "FORMAT csv"),
            same_but_for_ties("read_csv", lambda table: table.select("city", "price")),
        )


def on_two_cores(bench: Bench) -> None:
    ours = "lexrow sort --backend cpu"

    def race(
        job: str, file: str, options: str, peer: tuple[str, str], check: Any = same_files
    ) -> None:
        command = f"LOCPATH=. {ours} {options} {shlex.quote(file)} -o actual"
        bench.race_commands({f"sort_2/{job}": command}, peer, check, file)

    def race_gnu(job: str, file: str, options: str = "", memory: str = "4G") -> None:
        peer = gnu_sort(bench, f"{options} {shlex.quote(file)} -o expected", memory)
        race(job, file, options, peer)

    polish = shlex.quote(f"{bench.corpora}/polish.txt")
    shell(f"head -{bench.scaled(4_400_000)} {polish} > polish.txt")
    race_gnu("Shuffled Polish words", "polish.txt")
    race_gnu("A web server's log, `-k7,7`", "access.log", "-t ' ' -k7,7")
    race_gnu("The same under `-S 32M`", "access.log", "-t ' ' -k7,7 -S 32M", memory="32M")
    shell(f"head -{bench.scaled(1_000_000)} {polish} > words.txt")
    name, command = gnu_sort(bench, "words.txt -o expected")
    race(
        "1M Polish words, `--locale pl_PL.UTF-8`",
        "words.txt",
        "--locale pl_PL.UTF-8",
        (name, f"LOCPATH=. LC_ALL= LC_COLLATE=pl_PL.UTF-8 {command}"),
    )

    by_path = "SELECT json FROM read_ndjson_objects('access.jsonl') ORDER BY json->>'req'->>'path'"
    race(
        "A log of JSON Lines, `--by req.path`",
        "access.jsonl",
        "--by req.path",
        duckdb(bench, by_path, "FORMAT csv, HEADER false, QUOTE '', DELIMITER '|'"),
        same_but_for_ties("read_ndjson", lambda table: table["req"].struct.field("path")),
    )
    counts = """SELECT count(*) AS count, req.path AS "req.path" FROM 'access.jsonl' GROUP BY 2"""
    race(
        "Its 20 commonest paths",
        "access.jsonl",
        "--by req.path --frequent --top 20",
        duckdb(bench, f"{counts} ORDER BY 1 DESC, 2 LIMIT 20", "FORMAT json"),
    )
    unique = """import polars; polars.scan_ndjson("docs.jsonl").unique(
        "text", keep="first", maintain_order=True).sink_ndjson("expected")"""
    race(
        "JSON documents, `--by text -u --input-order`",
        "docs.jsonl",
        "--by text -u --input-order",
        ("Polars", f"POLARS_MAX_THREADS={len(bench.cores)} {sys.executable} -c '{unique}'"),
    )
    race(
        "5.4M mostly distinct lines, `--frequent`",
        "phrases.txt",
        "--frequent",
        ("`--count` and a sort", f"{ours} --count phrases.txt | {ours} -s -k1,1nr -o expected"),
    )
    race(
        "27M English words, `--count -S 32M`",
        "tokens.txt",
        "--count -S 32M",
        ("`--frequent -S 32M`", f"{ours} --frequent -S 32M tokens.txt -o expected"),
        lambda: shell("sort -k2 expected") == shell("cat actual"),
    )
    race(
        "3.5M URLs, `--not-in` a list of 2.5M, `--input-order`",
        "pages.txt",
        "--not-in seen.txt --input-order",
        ("mawk", "mawk 'NR == FNR { s[$0]; next } !($0 in s)' seen.txt pages.txt > expected"),
    )
