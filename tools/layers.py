"""Checks that includes point one way: python tools/layers.py FILE..."""

import re
import sys
from pathlib import Path

# What the files under a folder may include, besides the public headers and their own folder. The
# longest folder that matches a file counts. Includes are relative to lib/ or tools/.
ALLOWED = {
    "examples": [],
    "lib/include": [],
    "lib/base": [],
    "lib/jobs": ["base"],
    "lib/csv": ["base"],
    "lib/json": ["base"],
    "lib/keys": ["base", "jobs", "csv", "json"],
    "lib/runs": ["base", "jobs", "csv", "keys"],
    "lib/columns": ["base", "jobs"],
    "lib/cpu": ["base", "jobs", "columns"],
    "lib/cuda": ["base", "jobs", "columns", "kmers"],
    "lib/cuda/block": ["base", "jobs", "cuda/launch.cuh"],
    "lib/cuda/sort": ["base", "cuda/block", "cuda/launch.cuh", "cuda/workspace.hpp"],
    "lib/exec": ["base", "jobs", "cpu", "cuda/engine.hpp", "cuda/tuning.hpp"],
    "lib/tables": ["base", "jobs", "keys", "exec"],
    "lib/api": ["base", "jobs", "exec", "tables", "cpu", "kmers", "cuda/engine.hpp"],
    "lib/kmers": ["base", "keys", "runs", "cpu"],
    "lib/lines": ["base", "jobs", "csv", "json", "keys", "runs", "exec"],
    "lib/io": ["base", "jobs", "csv", "keys", "runs", "lines", "exec", "api", "kmers"],
    "lib/python": [],
    "tools/cli": [],
    "tools/bench": ["base", "jobs", "cuda"],
}
INCLUDE = re.compile(r'#\s*include "(.+)"')


def faults(file: Path) -> list[str]:
    folder = max((name for name in ALLOWED if file.is_relative_to(name)), key=len, default=None)
    if folder is None:
        return [f"{file}: its folder is missing from tools/layers.py"]
    allowed = [*ALLOWED[folder], folder.split("/", 1)[-1]]
    return [
        f"{file}:{number}: {folder} may not include {match[1]}"
        for number, line in enumerate(file.read_text().splitlines(), 1)
        if (match := INCLUDE.match(line))
        and (".." in match[1] or not any(map(Path(match[1]).is_relative_to, allowed)))
    ]


if __name__ == "__main__":
    sys.exit("\n".join(fault for name in sys.argv[1:] for fault in faults(Path(name))) or None)
