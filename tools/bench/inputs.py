"""Makes the input files of the commands, all at once and from fixed seeds."""

import functools
import itertools
import json
import multiprocessing
import multiprocessing.pool
import random
import shlex
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from measuring import ROOT, Bench, shell
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

BLOCK_LINES = 50_000
BLOCK_BASES = 7_500_000
BASES = np.frombuffer(b"ACGT", np.uint8)

# A kind of text is given a generator for its vocabulary, and returns what makes a line.
Line = Callable[[random.Random, int], str]


def random_words(rng: random.Random, count: int) -> list[str]:
    letters = "etaoinshrdlcumwfgypbvk"
    return ["".join(rng.choices(letters, k=rng.randint(3, 10))) for _ in range(count)]


def zipf(rng: random.Random, count: int) -> int:
    return int((count + 1) ** rng.random()) - 1


def clock(i: int) -> str:
    return f"{i // 90_000 % 24:02}:{i // 1500 % 60:02}:{i // 25 % 60:02}"


def orders(source: random.Random) -> Line:
    """5,000 cities, a fifth of them in quotes, and a quoted note that may hold a line end."""
    words = random_words(source, 5000)
    cities = [word.title() if i % 5 else f'"{word.title()}, NY"' for i, word in enumerate(words)]
    gaps = [", "] * 8 + [' ""', ",\n"]
    notes = [source.choice(gaps).join(source.choices(words, k=4)) for _ in range(20_000)]
    dates = [f"2024-{i % 12 + 1:02}-{i % 28 + 1:02}" for i in range(84)]

    def line(rng: random.Random, i: int) -> str:
        city, note = cities[int(rng.random() * 5000)], notes[int(rng.random() * 20_000)]
        record = f'{i},{city},{rng.random() * 1000:.2f},{dates[i % 84]},"{note}"\n'
        return record if i else "id,city,price,date,note\n"

    return line


def access_log(source: random.Random) -> Line:
    """A web server's log. Field 7 is one of a million pages, by Zipf's law."""
    words = random_words(source, 1000)
    hosts = [".".join(map(str, source.randbytes(4))) for _ in range(50_000)]

    def line(rng: random.Random, i: int) -> str:
        folder, page = divmod(zipf(rng, 1_000_000) * 387_421 % 1_000_000, 1000)
        request = f'"GET /{words[folder]}/{words[page]}.html HTTP/1.1" 200 {rng.getrandbits(15)}'
        visit = f"{hosts[zipf(rng, len(hosts))]} - - [10/Oct/2024:{clock(i)} +0000]"
        return f'{visit} {request} "-" "Mozilla/5.0 (X11; Linux x86_64)"\n'

    return line


def json_log(source: random.Random) -> Line:
    """`req.path` is one of 100,000 pages, by Zipf's law."""
    words = random_words(source, 1000)
    pages = [f"/{a}/{b}" for a, b in itertools.product(words, words[:100])]

    def line(rng: random.Random, i: int) -> str:
        path = pages[zipf(rng, len(pages))]
        request = {"method": "GET", "path": path, "agent": "Mozilla/5.0 (X11; Linux)"}
        event = {"time": f"2024-10-10T{clock(i)}Z", "user": rng.getrandbits(20), "req": request}
        event |= {"status": 200, "ms": round(rng.random() * 900, 2)}
        return json.dumps(event | {"tags": rng.choices(words, k=2)}, separators=(",", ":")) + "\n"

    return line


def documents(source: random.Random) -> Line:
    """Texts of about 850 bytes, with escapes. A fifth of them repeat an earlier one."""
    words = random_words(source, 20_000)
    phrases = [" ".join(source.choices(words, k=14)) + source.choice(". \n") for _ in range(50_000)]

    def line(rng: random.Random, i: int) -> str:
        chooser = random.Random(i if rng.random() < 0.8 else rng.randrange(i + 1))
        text = " ".join(chooser.choices(phrases, k=chooser.randint(2, 14)))
        return json.dumps({"id": i, "text": text}, separators=(",", ":")) + "\n"

    return line


def numbered_urls(_: random.Random) -> Line:
    """Of 5 million, so that two such files share many."""
    return lambda rng, _: f"https://example.com/page/{rng.randrange(5_000_000) * 7919:011}\n"


TEXTS = {
    "orders.csv": (orders, 28_100_000),
    "access.log": (access_log, 2_000_000),
    "access.jsonl": (json_log, 1_300_000),
    "docs.jsonl": (documents, 300_000),
    "pages.txt": (numbered_urls, 3_500_000),
    "seen.txt": (numbered_urls, 2_500_000),
}


@functools.cache
def line_of(name: str) -> Line:
    return TEXTS[name][0](random.Random(1))


def text_block(name: str, count: int, first: int) -> bytes:
    line, rng = line_of(name), random.Random(f"{name} {first}")
    return "".join([line(rng, i) for i in range(first, min(first + BLOCK_LINES, count))]).encode()


def letter_blocks(count: int) -> Iterator[bytes]:
    rng = np.random.default_rng(1)
    for first in range(0, count, BLOCK_LINES):
        shape = min(BLOCK_LINES, count - first), 32
        block = rng.integers(ord("a"), ord("z") + 1, shape, np.uint8)
        block[:, -1] = ord("\n")
        yield block.tobytes()


@dataclass(frozen=True)
class Reads:
    """From both strands of the genomes in turn, with substitutions."""

    count: int
    length: int
    error_rate: float
    genomes: tuple[str, ...] = ()  # Otherwise a random one, which the reads cover 15 times.


E_COLI, OTHER_E_COLI = "MG1655-K12.fasta", "DH1.fasta"
READS = {
    "reads.fq": Reads(6_666_667, 150, 0.005),
    "large.fa": Reads(66_666_667, 150, 0.005),
    "short.fq": Reads(100_000, 150, 0.005, (E_COLI,)),
    "parents.fa": Reads(6000, 15_500, 0.001, (E_COLI, OTHER_E_COLI)),
    "deep50.fq": Reads(14_967, 15_500, 0.001, (E_COLI,)),
    "deep100.fq": Reads(29_934, 15_500, 0.0003, (E_COLI,)),
}


def load_genome(path: Path) -> NDArray[np.uint8]:
    """The bases as 0 to 3."""
    lines = path.read_bytes().splitlines()
    letters = np.frombuffer(b"".join(line for line in lines if line[:1] != b">"), np.uint8)
    return np.searchsorted(BASES, letters[np.isin(letters, BASES)]).astype(np.uint8)


def read_blocks(bench: Bench, name: str) -> Iterator[bytes]:
    reads = READS[name]
    count, length = bench.scaled(reads.count), reads.length
    genomes = [load_genome(bench.corpora / "genomes" / genome) for genome in reads.genomes]
    if not genomes:
        genomes = [np.random.default_rng(0).integers(0, 4, count * length // 15, np.uint8)]
    strands = [BASES[np.concatenate([genome, 3 - genome[::-1]])] for genome in genomes]
    is_fastq = name.endswith(".fq")
    title = b"@read/1\n" if is_fastq else b">read\n"
    qualities = b"+\n" + b"I" * length + b"\n" if is_fastq else b""
    record = np.frombuffer(title + b"A" * length + b"\n" + qualities, np.uint8)
    step = BLOCK_BASES // length

    def block(first: int) -> bytes:
        rng = np.random.default_rng(first + 1)
        windows = sliding_window_view(strands[first // step % len(strands)], length)
        bases = windows[rng.integers(0, len(windows), min(step, count - first))].ravel()
        errors = rng.integers(0, bases.size, int(bases.size * reads.error_rate))
        shifts = rng.integers(1, 4, errors.size)
        bases[errors] = BASES[(np.searchsorted(BASES, bases[errors]) + shifts) % 4]
        records = np.tile(record, (bases.size // length, 1))
        records[:, len(title) : len(title) + length] = bases.reshape(-1, length)
        return records.tobytes()

    with ThreadPoolExecutor(len(bench.cores)) as pool:
        yield from pool.map(block, range(0, count, step))


def blocks_of(bench: Bench, name: str, pool: multiprocessing.pool.Pool) -> Iterator[bytes]:
    if name in READS:
        return read_blocks(bench, name)
    if name == "letters.txt":
        return letter_blocks(bench.scaled(20_000_000))
    count = bench.scaled(TEXTS[name][1])
    return pool.imap(functools.partial(text_block, name, count), range(0, count, BLOCK_LINES))


def commands(bench: Bench) -> dict[str, str]:
    """For the inputs that are made from other files."""
    tokens = f"head -{bench.scaled(5_500_000)} {shlex.quote(f'{bench.corpora}/gcide-words.txt')}"
    return {
        "source-text": shlex.quote(f"{ROOT}/corpora/source_text.sh") + " .",
        "tokens.txt": f"for i in 1 2 3 4 5; do {tokens}; done > tokens.txt",
        "phrases.txt": "paste -d' ' "
        + " ".join(f"<({tokens} | tail -n+{i})" for i in range(1, 6))
        + " > phrases.txt",
        "locale": "localedef -i pl_PL -f UTF-8 ./pl_PL.UTF-8",
        "reads.fq.gz": "pigz -1 -kf reads.fq",
        "orders.csv.gz": "pigz -1 -kf orders.csv",
    }


def make(bench: Bench, names: list[str]) -> None:
    def make_one(name: str) -> None:
        done = Path(f".{name}.done")
        if done.exists():
            return
        if name.endswith(".gz"):
            make_one(name.removesuffix(".gz"))
        if command := commands(bench).get(name):
            shell(command)
        else:
            with Path(name).open("wb") as file:
                file.writelines(blocks_of(bench, name, processes))
        done.touch()

    def make_and_record(name: str) -> None:
        with bench.job(f"input/{name}"):
            make_one(name)

    # The processes are forked before there is any thread.
    with (
        multiprocessing.get_context("fork").Pool(len(bench.cores)) as processes,
        ThreadPoolExecutor(len(names) + 1) as threads,
    ):
        list(threads.map(make_and_record, names))
