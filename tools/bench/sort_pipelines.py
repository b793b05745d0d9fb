"""Times the jobs of `lexrow sort` that people give to other tools, and checks the results.

Each figure is the median wall time of a command that writes a new file, and all programs get the
same number of threads. It needs DuckDB's command and Polars (pip install duckdb-cli polars).
The jobs on words need corpora/unpack.sh to have run, and the locale job needs Debian's `locales`.
"""

import argparse
import filecmp
import itertools
import json
import os
import random
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone
from pathlib import Path

from sort_command import ROOT, measure

BLOCK_LINES = 100_000


def random_words(rng: random.Random, count: int) -> list[str]:
    letters = "etaoinshrdlcumwfgypbvk"
    return ["".join(rng.choices(letters, k=rng.randint(3, 10))) for _ in range(count)]


def zipf(rng: random.Random, values: list[str]) -> str:
    return values[int((len(values) + 1) ** rng.random()) - 1]


def orders(rng: random.Random) -> tuple[str, Callable[[int], str]]:
    """5,000 cities, a fifth of them in quotes, and a quoted note that may hold a line end."""
    words = random_words(rng, 5000)
    cities = [word.title() if i % 5 else f'"{word.title()}, NY"' for i, word in enumerate(words)]
    gaps = [", "] * 8 + [' ""', ",\n"]
    notes = [rng.choice(gaps).join(rng.choices(words, k=4)) for _ in range(20_000)]

    def line(i: int) -> str:
        date = f"2024-{i % 12 + 1:02}-{i % 28 + 1:02}"
        return f'{i},{rng.choice(cities)},{rng.random() * 1000:.2f},{date},"{rng.choice(notes)}"\n'

    return "id,city,price,date,note\n", line


def access_log(rng: random.Random) -> tuple[str, Callable[[int], str]]:
    """A web server's log. Field 7 is one of a million pages, by Zipf's law."""
    words = random_words(rng, 1000)
    pages = [f"/{a}/{b}.html" for a, b in itertools.product(words, words)]
    rng.shuffle(pages)
    hosts = [".".join(map(str, rng.randbytes(4))) for _ in range(50_000)]

    def line(i: int) -> str:
        time = f"[10/Oct/2024:{i // 90_000 % 24:02}:{i // 1500 % 60:02}:{i // 25 % 60:02} +0000]"
        request = f'"GET {zipf(rng, pages)} HTTP/1.1" 200 {rng.getrandbits(15)}'
        return f'{zipf(rng, hosts)} - - {time} {request} "-" "Mozilla/5.0 (X11; Linux x86_64)"\n'

    return "", line


def urls(rng: random.Random) -> tuple[str, Callable[[int], str]]:
    """Hosts and folders by Zipf's law, and a random page."""
    hosts, folders = random_words(rng, 10_000), random_words(rng, 1000)

    def line(_: int) -> str:
        path = f"{zipf(rng, folders)}/{zipf(rng, folders)}/{rng.getrandbits(32):x}.html"
        return f"https://www.{zipf(rng, hosts)}.com/{path}\n"

    return "", line


def timestamps(rng: random.Random) -> tuple[str, Callable[[int], str]]:
    """Each is up to a second late, which is about 50 lines."""

    def line(i: int) -> str:
        time = datetime(2024, 1, 1, tzinfo=timezone.utc) + timedelta(seconds=i / 50 + rng.random())
        return f"{time.isoformat(timespec='microseconds')}\n"

    return "", line


def json_log(rng: random.Random) -> tuple[str, Callable[[int], str]]:
    """`req.path` is one of 100,000 pages, by Zipf's law."""
    words = random_words(rng, 1000)
    pages = [f"/{a}/{b}" for a, b in itertools.product(words, words[:100])]

    def line(i: int) -> str:
        request = {"method": "GET", "path": zipf(rng, pages), "agent": "Mozilla/5.0 (X11; Linux)"}
        time = f"2024-10-10T{i // 90_000 % 24:02}:{i // 1500 % 60:02}:{i // 25 % 60:02}Z"
        event = {"time": time, "user": rng.getrandbits(20), "req": request, "status": 200}
        event |= {"ms": round(rng.random() * 900, 2), "tags": rng.choices(words, k=2)}
        return json.dumps(event, separators=(",", ":")) + "\n"

    return "", line


def documents(rng: random.Random) -> tuple[str, Callable[[int], str]]:
    """Texts of about 850 bytes, with escapes. A fifth of them repeat an earlier one."""
    words = random_words(rng, 20_000)
    sentences = [" ".join(rng.choices(words, k=14)) + rng.choice(". \n") for _ in range(50_000)]

    def line(i: int) -> str:
        chooser = random.Random(i if rng.random() < 0.8 else rng.randrange(i + 1))
        text = " ".join(chooser.choices(sentences, k=chooser.randint(2, 14)))
        return json.dumps({"id": i, "text": text}, separators=(",", ":")) + "\n"

    return "", line


def numbered_urls(rng: random.Random) -> tuple[str, Callable[[int], str]]:
    """Of 5 million, so that two such files share many."""
    return "", lambda _: f"https://example.com/page/{rng.randrange(5_000_000) * 7919:011}\n"


INPUTS = {
    "orders.csv": (orders, 158e6),
    "access.log": (access_log, 260e6),
    "urls.txt": (urls, 100e6),
    "timestamps.txt": (timestamps, 100e6),
    "access.jsonl": (json_log, 230e6),
    "docs.jsonl": (documents, 250e6),
    "pages.txt": (numbered_urls, 129e6),
    "seen.txt": (numbered_urls, 92e6),
}


def make_input(name: str, folder: Path, options: argparse.Namespace) -> Path:
    path = folder / name
    if path.exists():
        return path
    if name == "words.txt":
        subprocess.run(["localedef", "-ipl_PL", "-fUTF-8", folder / "pl_PL.UTF-8"], check=True)
        with Path(options.corpora, "polish.txt").open("rb") as words:
            path.write_bytes(b"".join(itertools.islice(words, round(1e6 * options.scale))))
        return path
    if name == "tokens.txt":
        path.write_bytes(Path(options.corpora, "gcide-words.txt").read_bytes() * 5)
        return path
    kind, size = INPUTS[name]
    header, line = kind(random.Random(2 if name == "seen.txt" else 1))
    with path.open("w") as file:
        file.write(header)
        for first in itertools.count(0, BLOCK_LINES):
            if file.tell() >= size * options.scale:
                break
            file.write("".join(map(line, range(first, first + BLOCK_LINES))))
    return path


def duckdb(query: str) -> str:
    return 'duckdb -noheader -list -c "SET threads = {threads}; ' + query + '"'


@dataclass(frozen=True)
class Job:
    """The commands are for the shell. The peer writes `expected`, and lexrow writes `actual`."""

    input: str
    arguments: str
    peer_name: str
    peer: str
    check: str = ""  # It prints 0 if the results agree. Without one, they must be identical.
    second_input: str = ""


GNU = "sort --parallel={threads} -S 4G"
JOBS = {
    "csv": Job(
        "orders.csv",
        "--by city --by price:nr",
        "DuckDB",
        duckdb("COPY (FROM 'orders.csv' ORDER BY city, price DESC) TO 'expected' (FORMAT csv)"),
        # DuckDB orders ties its own way.
        duckdb(
            "CREATE TABLE a AS FROM read_csv('actual');"
            "CREATE TABLE b AS FROM read_csv('expected');"
            "SELECT count(*) + (SELECT count(*) FROM (FROM a EXCEPT ALL FROM b)) FROM a POSITIONAL "
            "JOIN b WHERE (a.city, a.price) IS DISTINCT FROM (b.city, b.price)"
        ),
    ),
    "frequent": Job(
        "access.log",
        "-t ' ' -k7,7 --frequent --top 20",
        "DuckDB",
        duckdb(
            "SELECT printf('%7d %s', count(*), #7) FROM read_csv('access.log', delim = ' ', "
            "quote = '', header = false, all_varchar = true) GROUP BY #7 ORDER BY count(*) DESC, "
            "min(#7) LIMIT 20"
        )
        + " > expected",
    ),
    "top": Job(
        "access.log",
        "--top 10",
        "wc -l",
        "wc -l access.log > expected",
        GNU + " access.log | head | cmp - actual && echo 0",
    ),
    "top-by-key": Job(
        "access.log",
        "-t ' ' -k10,10nr --top 10",
        "wc -l",
        "wc -l access.log > expected",
        GNU + " -t ' ' -k10,10nr access.log | head | cmp - actual && echo 0",
    ),
    "input-order": Job(
        "access.log", "-t ' ' -k7,7 -u --input-order", "awk", "awk '!s[$7]++' access.log > expected"
    ),
    "log-key": Job(
        "access.log", "-t ' ' -k7,7", "GNU", GNU + " -t ' ' -k7,7 access.log -o expected"
    ),
    "urls": Job("urls.txt", "", "GNU", GNU + " urls.txt -o expected"),
    "timestamps": Job("timestamps.txt", "", "GNU", GNU + " timestamps.txt -o expected"),
    "locale": Job(
        "words.txt",
        "--locale pl_PL.UTF-8",
        "GNU",
        "LC_ALL= LC_COLLATE=pl_PL.UTF-8 " + GNU + " words.txt -o expected",
    ),
    "json-sort": Job(
        "access.jsonl",
        "--by req.path",
        "DuckDB",
        duckdb(
            "COPY (SELECT json FROM read_ndjson_objects('access.jsonl') ORDER BY "
            "json->>'req'->>'path') TO 'expected' "
            "(FORMAT csv, HEADER false, QUOTE '', DELIMITER '|')"
        ),
        # DuckDB orders ties its own way.
        "for f in actual expected; do cut -d: -f8 $f | cksum; sort $f | cksum; done "
        "| sort | uniq -u | wc -l",
    ),
    "json-unique": Job(
        "docs.jsonl",
        "--by text -u --input-order",
        "Polars",
        "POLARS_MAX_THREADS={threads} " + sys.executable + " -c 'import polars; "
        'polars.scan_ndjson("docs.jsonl").unique("text", keep="first", maintain_order=True)'
        '.sink_ndjson("expected")\'',
    ),
    "json-top": Job(
        "access.jsonl",
        "--by req.path --frequent --top 20",
        "DuckDB",
        duckdb(
            "COPY (SELECT count(*) AS count, req.path AS \\\"req.path\\\" FROM 'access.jsonl' "
            "GROUP BY 2 ORDER BY 1 DESC, 2 LIMIT 20) TO 'expected' (FORMAT json)"
        ),
    ),
    "not-in": Job(
        "pages.txt",
        "--not-in seen.txt --input-order",
        "awk",
        "awk 'NR == FNR {{ s[$0]; next }} !($0 in s)' seen.txt pages.txt > expected",
        second_input="seen.txt",
    ),
    "distinct": Job(
        "urls.txt",
        "--frequent",
        "2 sorts",
        "{lexrow} --count urls.txt | {lexrow} -s -k1,1nr -o expected",
    ),
    "count-32M": Job(
        "tokens.txt",
        "--count -S 32M",
        "frequent",
        "{lexrow} --frequent -S 32M tokens.txt -o expected",
        "sort -k2 expected | cmp - actual && echo 0",
    ),
}


def run_job(name: str, options: argparse.Namespace) -> None:
    job = JOBS[name]
    for file in filter(None, [job.input, job.second_input]):
        make_input(file, Path.cwd(), options)
    lexrow = f"{shlex.quote(options.lexrow)} sort --threads {options.threads}"
    peer_command = job.peer.format(threads=options.threads, lexrow=lexrow)
    peer = measure(peer_command, Path("expected"), options.repeats)
    command = f"{lexrow} {job.arguments} {job.input} -o actual"
    ours = measure(command, Path("actual"), options.repeats)
    if job.check:
        check = "export LC_ALL=C; " + job.check.format(threads=options.threads)
        agrees = subprocess.getoutput(check) == "0"
    else:
        agrees = filecmp.cmp("expected", "actual", shallow=False)
    if not agrees:
        sys.exit(f"{name}: the result is wrong")
    for program, (seconds, mib) in {job.peer_name: peer, "lexrow": ours}.items():
        ratio = peer[0] / seconds
        print(f"{name:11} {program:8} {seconds:8.3f} s {ratio:6.2f}x {mib:7.0f} MiB", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    add = parser.add_argument
    add("--jobs", nargs="+", choices=JOBS, default=list(JOBS), help="what to run")
    add("--repeats", type=int, default=5, help="runs of each command")
    add("--threads", type=int, default=len(os.sched_getaffinity(0)), help="for all programs")
    add("--scale", type=float, default=1, help="multiplies the size of the inputs")
    add("--lexrow", type=os.path.abspath, default=str(ROOT / "build/bin/lexrow"), help="the binary")
    add("--corpora", type=os.path.abspath, default=ROOT / "corpora/real", help="the real data")
    add("--folder", help="keep generated inputs here, and reuse them")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        os.chdir(options.folder or temporary)
        os.environ["LOCPATH"] = str(Path.cwd())
        for name in options.jobs:
            run_job(name, options)


if __name__ == "__main__":
    main()
