"""How calls and commands are timed, and how their figures are stored. Times are in milliseconds."""

import contextlib
import functools
import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]

# What takes longer than these runs only once.
SLOW_PEER_CALL = 500
SLOW_PEER_COMMAND = 1000
SLOW_COMMAND = 6000

Figures = dict[str, Any]
Results = dict[str, Figures]  # By job.


@dataclass(frozen=True)
class Bench:
    """What a section is given. It runs in `folder`, which holds the generated inputs."""

    build: Path
    corpora: Path
    folder: Path
    results: Path
    scale: float
    cores: list[int]
    section: str = ""

    def scaled(self, size: float) -> int:
        return max(1, round(size * self.scale))

    def record(self, job: str, figures: Figures | None = None, error: str = "") -> None:
        """The job's name is that of its table, a slash, and that of its row."""
        entry = {"job": job, "scale": self.scale, "figures": figures, "error": error}
        with self.results.open("a") as file:
            file.write(json.dumps(entry) + "\n")
        if error or not job.startswith(("words_sweep", "strings_sweep", "row_lengths", "grid")):
            shown = json.dumps(figures), f"FAILED: {error}"
            print(f"{job}: {shown[bool(error)]}", flush=True)

    @contextlib.contextmanager
    def job(self, name: str) -> Iterator[Figures]:
        """Stores the figures that the block fills in, or else its exception."""
        figures: Figures = {}
        try:
            yield figures
        except Exception as error:
            self.record(name, error=f"{type(error).__name__}: {error}")
        else:
            self.record(name, figures)

    def race(
        self,
        job: str,
        entries: Mapping[str, Callable[[], Any]],
        is_right: Callable[[Any], object],
        runs: int = 5,
        restore: Callable[[], object] = lambda: None,
    ) -> None:
        """The first run of each entry warms up, and has its result checked."""

        def run(entry: Callable[[], Any]) -> tuple[float, Any]:
            restore()
            start = time.perf_counter()
            result = entry()
            return 1000 * (time.perf_counter() - start), result

        with self.job(job) as figures:
            for name, entry in entries.items():
                figures[name], result = run(entry)
                expect(is_right(result), name)
                del result
                if name.startswith("lexrow") or figures[name] < SLOW_PEER_CALL:
                    figures[name] = statistics.median(run(entry)[0] for _ in range(runs))

    def race_commands(
        self,
        ours: Mapping[str, str],
        peer: tuple[str, str] | None,
        check: Callable[[], object],
        input_file: str | Path = "",
    ) -> None:
        """Each of `ours` is a job that writes `actual`. The one peer writes `expected`."""
        time_peer = functools.cache(functools.partial(time_command, slow=SLOW_PEER_COMMAND))
        for job, command in ours.items():
            with self.job(job) as figures:
                if peer:
                    figures["peer"] = peer[0]
                    figures["peer_ms"], figures["peer_mib"] = time_peer(peer[1], "expected")
                figures["ms"], figures["mib"] = time_command(command, "actual")
                expect(check(), "lexrow or its peer")
                if input_file:
                    figures["input_bytes"] = Path(input_file).stat().st_size
        for output in "actual", "expected":
            remove(output)


def load(results: Path, scale: float) -> tuple[Results, dict[str, str]]:
    """The figures of the jobs whose latest run worked, and the errors of the others."""
    entries = map(json.loads, results.read_text().splitlines())
    latest = {entry["job"]: entry for entry in entries if entry["scale"] == scale}
    return (
        {job: entry["figures"] for job, entry in latest.items() if not entry["error"]},
        {job: entry["error"] for job, entry in latest.items() if entry["error"]},
    )


def under(results: Results, prefix: str) -> Results:
    return {job.removeprefix(prefix): results[job] for job in results if job.startswith(prefix)}


def lead_over_cub(figures: Figures) -> float:
    names = {"cached", "lsd", "cub_segmented", "cub_tuned", "cub_radix"} & figures.keys()
    return float(min(figures[name] for name in names) / figures["lexrow"])


def expect(is_right: object, who: str) -> None:
    if not is_right:
        raise RuntimeError(f"{who} gave a wrong result")


def shell(command: str) -> str:
    return _output_of(["bash", "-o", "pipefail", "-c", command], command)


def same_files(first: str = "actual", second: str = "expected") -> bool:
    return subprocess.run(["cmp", first, second], check=False).returncode == 0


def remove(output: str) -> None:
    """With any suffix. Pages of an old output that wait to be written would slow the next run."""
    for path in Path().glob(f"{output}*"):
        path.unlink()


# A child's peak memory starts at its parent's, so a small process does the measuring.
LAUNCHER = """import os, resource, sys, time
start = time.perf_counter()
status = os.system(sys.argv[1])
print(1000 * (time.perf_counter() - start))
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
sys.exit(status != 0)"""


def time_command(command: str, output: str, slow: float = SLOW_COMMAND) -> tuple[float, float]:
    """The median time of three runs, and the peak resident MiB of the largest process."""
    times: list[float] = []
    while not times or (len(times) < 3 and times[0] < slow):
        remove(output)
        printed = _output_of([sys.executable, "-S", "-c", LAUNCHER, command], command)
        milliseconds, mib = map(float, printed.split()[-2:])
        times.append(milliseconds)
    return statistics.median(times), mib


def _output_of(arguments: list[str], command: str) -> str:
    done = subprocess.run(arguments, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode != 0:
        raise RuntimeError(f"`{command}` failed: {done.stderr.strip()[-500:]}")
    return done.stdout
