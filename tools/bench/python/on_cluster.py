"""Dask with lexrow beside Dask alone, on a LocalCluster with a process for each core.

    python tools/bench/python/on_cluster.py [strings] [more_strings] [rows] [kmers]

Input and result are held by the workers. It also prints the bytes that the workers sent each other
for each byte of input.
"""

import gc
import logging
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
from distributed import Client, LocalCluster, get_client, wait
from on_host import RNG, polish_words
from race import race

import lexrow
import lexrow.dask

PARTITIONS = 8


def held(collection: Any) -> Any:
    result = collection.persist()
    wait(result)
    return result


def forget_results() -> None:
    """Waits until only the input is held. Dask would hand back a result that it still has."""
    gc.collect()
    while len(get_client().who_has()) > PARTITIONS:
        time.sleep(0.01)


def print_traffic(job: str, make: Callable[[], Any], input_bytes: int) -> None:
    def sent() -> int:
        totals = get_client().run(lambda dask_worker: dask_worker.transfer_outgoing_bytes_total)
        return int(sum(totals.values()))

    forget_results()
    before = sent()
    held(make())
    print(f"{job}: {(sent() - before) / input_bytes:.2f} bytes sent for each byte of input")


def time_strings(count: int) -> None:
    words = pd.Series(polish_words(count), dtype="string[pyarrow]")
    source = pd.DataFrame({"word": words, "row": range(len(words))})
    frame = held(dd.from_pandas(source, npartitions=PARTITIONS))
    expected = source.sort_values("word")["row"]
    race(
        f"`sort_values`, {count:,} rows",
        {
            "lexrow": lambda: held(lexrow.dask.sort_values(frame, "word")),
            # Dask remembers the quantiles of a frame, so only its first run pays for them.
            "Dask": lambda: held(frame.sort_values("word")),
        },
        lambda result: np.array_equal(result.compute()["row"], expected),
        prepare=forget_results,
    )
    size = int(source.memory_usage().sum())
    print_traffic("sort_values", lambda: lexrow.dask.sort_values(frame, "word"), size)


def time_rows() -> None:
    rows = 400_000
    generator = da.random.default_rng(1)
    array = held(generator.random((rows, 100), np.float32, chunks=(rows // PARTITIONS, -1)))
    expected = np.sort(array.compute())
    race(
        "`sort_rows`",
        {
            "lexrow": lambda: held(lexrow.dask.sort_rows(array)),
            "`map_blocks(np.sort)`": lambda: held(array.map_blocks(np.sort)),
        },
        lambda result: np.array_equal(result.compute(), expected),
        prepare=forget_results,
    )
    print_traffic("sort_rows", lambda: lexrow.dask.sort_rows(array), array.nbytes)


def time_kmers() -> None:
    """Dask alone counts no k-mers. Each file holds reads that cover a random genome twice."""
    genome = RNG.choice(np.frombuffer(b"ACGT", np.uint8), 500_000).tobytes()
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{i}.fa") for i in range(PARTITIONS)]
        for path in paths:
            starts = RNG.integers(len(genome), size=len(genome) // 75)
            path.write_bytes(b"".join(b">\n%s\n" % genome[i : i + 150] for i in starts))
        counts = lexrow.dask.count_kmers(paths).compute()["count"]
        if not np.array_equal(counts, lexrow.count_kmers(paths).counts):
            raise SystemExit("count_kmers gave a wrong result")
        size = sum(path.stat().st_size for path in paths)
        print_traffic("count_kmers", lambda: lexrow.dask.count_kmers(paths), size)


if __name__ == "__main__":
    parts: dict[str, Callable[[], None]] = {
        "strings": lambda: time_strings(1_000_000),
        "more_strings": lambda: time_strings(4_000_000),
        "rows": time_rows,
        "kmers": time_kmers,
    }
    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(silence_logs=logging.ERROR, **options) as cluster, Client(cluster):
        for name in sys.argv[1:] or parts:
            parts[name]()
